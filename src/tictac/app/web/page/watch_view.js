// The Watch tab, drawn from its state.

import { Board, EMPTY_BOARD, element, fill, write } from "./board.js";

const view = new Board(element("watch-board"));

export function boardAfter(moves, { names }) {
  const marks = names.map(() => ".");
  moves.forEach((cell, turn) => (marks[cell] = "XO"[turn % 2]));
  return marks.join("");
}

export function drawWatch(state) {
  const { game, at, isRunning, error } = state;
  write("watch-status", game ? headline(game, at) : "Choose a game to watch.");
  write("watch-note", error ?? (game?.players ? `X is ${game.players[0]}, and O is ${game.players[1]}.` : ""));
  element("watch-note").className = error ? "problem" : "";
  write("run", isRunning ? "Pause" : "Run");
  Object.assign(element("position"), { max: game?.moves.length ?? 0, value: at });
  if (game) drawBoard(state);
  else view.show(EMPTY_BOARD, () => ({}));
  drawReview(state);
  drawTournament(state);
  if (state.live) drawLive(state);
}

function headline({ shape, moves, verdict, forfeited_by }, at) {
  const move = at ? `Move ${at}: ${"OX"[at % 2]} takes ${shape.names[moves[at - 1]]}.` : `${shape.title}.`;
  if (at < moves.length) return move;
  if (forfeited_by) return `${move} ${forfeited_by} forfeits.`;
  return verdict ? `${move} ${verdict === "draw" ? "A draw" : `${verdict} wins`}.` : move;
}

function drawBoard({ game: { shape, moves, winning_cells }, at, review }) {
  const hasJustLost = review?.losing_move === at;
  view.show(boardAfter(moves.slice(0, at), shape), (cell) => {
    if (at === moves.length && winning_cells.includes(cell)) return { style: "good" };
    if (cell === moves[at - 1]) return hasJustLost ? { style: "picked bad", spoken: "lost the game" } : { style: "picked latest" };
    return hasJustLost && review.better_moves.includes(cell) ? { style: "picked good", spoken: "better" } : {};
  }, shape);
}

function drawReview({ source, review }) {
  element("lost").hidden = !source;
  write("lost-note", review?.words ?? "Looking for the move that lost…");
  write("lost-button", review?.hasFailed ? "Try again" : "Show that move");
  element("lost-button").hidden = !review?.hasFailed && !review?.losing_move;
}

function drawTournament({ tournaments, tournament, agent, games, chosen }) {
  element("saved").hidden = !tournaments.length;
  if (!tournaments[tournament]) return;
  const { standings } = tournaments[tournament];
  element("tournament-field").hidden = tournaments.length < 2;
  fill("tournament", tournaments.map(({ name }, index) => [index, name]), tournament);
  fill("games-of", standings.map((row, index) => [index, row.agent]), agent);
  fill("saved-game", [["", "Choose a game"], ...games.map((game, index) => [index, titleOf(game)])], chosen);

  const signed = (elo) => `${elo < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;
  const rows = standings.filter((row) => "points" in row).map((row, place) => [
    place + 1,
    row.agent,
    `${Math.round(10 * row.points) / 10} of ${row.games}`,
    row.forfeits,
    `${signed(row.elo)} (${signed(row.elo_low)} to ${signed(row.elo_high)})`,
  ]);
  const line = (cells, tag) => {
    const row = document.createElement("tr");
    row.append(...cells.map((text) => Object.assign(document.createElement(tag), { textContent: text })));
    return row;
  };
  element("standings").hidden = !rows.length;
  element("standings").replaceChildren(line(["", "Agent", "Points", "Forfeits", "Elo"], "th"), ...rows.map((row) => line(row, "td")));
}

function titleOf({ opening, players: [x, o], winner }) {
  return `Opening ${opening}: ${x} – ${o}, ${{ X: "1–0", O: "0–1" }[winner] ?? "½–½"}`;
}

function drawLive({ options: { sizes, agents }, live: { size, x, o } }) {
  const able = agents.filter((each) => each.sizes.includes(size)).map(({ name }) => [name, name]);
  const games = Object.entries(sizes).map(([key, { title }]) => [key, title]);
  fill("live-x", able, x);
  fill("live-o", able, o);
  fill("live-size", games, size);
  fill("usual-sizes", games);
}
