// The Play tab, drawn from its state.

import { Board, element, fill, listed, write } from "./board.js";

const lastView = new Board(element("last-board"), null, (name, caption) => write("last-value", caption ? `${name} has the value ${caption}.` : ""));
const reviewView = new Board(element("review-board"));
const LEGENDS = {
  solved: "Each cell has the agent's value above the result with perfect play. Its choice is framed: in green if it keeps the best result, in red if not, and in grey if every move loses.",
  heat: "The stronger a cell's colour, the higher the agent values it. Its choice is framed. Point at a cell, or tap it, to read its value.",
};
const LEAST_SPAN = 0.25; // of the heat map, in values from -1 to 1. Without it a trifle would go from no colour to full

export function drawPlay(state, view) {
  const { options, size, board, you, standing, advice, moves, error } = state;
  write("play-status", error ? `${error.replace(/[^.?]$/, "$&.")} Your game is kept.` : status(state));
  element("play-status").className = error ? "problem" : "headline";
  element("play-retry").hidden = !error;
  element("show-values").checked = state.showValues;
  const shape = options?.sizes[size];
  if (!shape) return;
  drawHint(state);

  const look = valued(advice, (move) => move.chance > 0);
  view.show(board, (cell) => ({
    ...look(cell),
    ...(board.length > 9 && cell === moves.at(-1) && { style: "latest" }),
    ...(standing?.winning_cells.includes(cell) && { style: standing.verdict === you ? "good" : "bad" }),
    locked: !standing?.to_move || board[cell] !== ".",
  }), shape);
  drawChoices(state);
  drawReview(state, shape);
  drawReasons(state, shape);
}

// The line below the status, which is in view on any screen. `pointed` is the cell under the pointer or the finger.
export function drawHint({ options, size, standing, review, notice, error }, pointed = {}) {
  const { name, caption, isAimed } = pointed;
  const shape = options?.sizes[size];
  const isFiddly = matchMedia("(pointer: coarse)").matches && Math.max(shape?.rows, shape?.cols) > 7;
  const value = caption && shape.names.length > 9 ? `${name} has the value ${caption}.` : "";
  let hint = value || notice || (isFiddly && standing?.to_move ? "Tap a cell to aim, and again to take it." : "");
  if (isAimed) hint = value ? `${value} Tap again to take it.` : `Tap again to take ${name}.`;
  if (review) hint = review.words.split(/(?<=\.) /)[0];
  write("hint", error ? "" : hint);
}

function status({ options, size, standing, you, last, opponents }) {
  if (!standing) return "Thinking…";
  if (standing.to_move) return `${last ? `The agent took ${options.sizes[size].names[last.move]}. ` : ""}Your move, as ${you}.`;
  const result = standing.verdict === "draw" ? "A draw" : standing.verdict === you ? "You win" : "You lose";
  return opponents.length ? `${result} against ${listed(opponents)}.` : `${result}.`;
}

// How each cell shows the agent's value of that move: with the truth below it on 3×3, and otherwise as a heat map.
function valued(answer, isPicked) {
  const { values, explanation } = answer || {};
  if (!explanation) return () => ({});
  const byCell = new Map(explanation.moves.map((move) => [move.cell, move]));
  const known = values.filter((value) => value !== null);
  const [lowest, highest] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(highest - lowest, LEAST_SPAN * Math.max(1, highest, -lowest));
  return (cell) => {
    const move = byCell.get(cell);
    if (!move) return {};
    const style = isPicked(move) ? `picked ${{ true: "good", false: "bad" }[move.sound] ?? ""}` : "";
    const look = { caption: move.value, style, spoken: isPicked(move) ? "its choice" : "" };
    if (explanation.comparison) return { ...look, remark: move.truth.replace(" moves", "") };
    return { ...look, heat: values[cell] === null ? 0 : (values[cell] - lowest) / span };
  };
}

function drawChoices({ options, size, agent, board }) {
  const able = options.agents.filter((each) => each.sizes.includes(size));
  fill("agent", able.map(({ name }) => [name, name]), agent);
  fill("size", Object.entries(options.sizes).map(([key, { title }]) => [key, title]), size);
  write("about", able.find((each) => each.name === agent)?.about ?? "");
  write("keys", board.length === 9 ? "The keys 0 to 8 take a cell; so do the arrows and Enter." : "The arrows and Enter take a cell.");
}

function drawReview({ review }, shape) {
  element("review").hidden = element("to-review").hidden = !review;
  if (!review) return;
  element("review-retry").hidden = !review.hasFailed;
  write("review-note", review.words);
  element("review-board").hidden = element("replay").hidden = !review.board || review.had === "loss";
  if (!review.board) return;
  reviewView.show(review.board, (cell) => {
    if (cell === review.move) return { style: "picked bad", spoken: "taken" };
    return review.better_moves.includes(cell) ? { style: "good", spoken: "better" } : {};
  }, shape);
}

function drawReasons({ showValues, advice, last, board }, shape) {
  const reason = ({ choice, comparison }) => `${choice} ${comparison}`.trim();
  element("values").hidden = !showValues;
  element("advice").hidden = !advice;
  write("advice-note", advice?.explanation ? reason(advice.explanation) : advice?.message ?? "");
  const notes = new Set([advice, last].flatMap((each) => each?.explanation?.notes ?? []));
  write("legend", [board.length > 9 ? LEGENDS.heat : LEGENDS.solved, ...notes].join(" "));
  element("last").hidden = !last;
  if (!last) return;
  lastView.show(last.board, valued(last, (move) => move.cell === last.move), shape);
  write("last-value", "");
  write("last-title", `Why ${last.agent} took ${shape.names[last.move]}`);
  write("last-note", reason(last.explanation));
}
