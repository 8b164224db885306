// A game against an agent.

import { Board, EMPTY_BOARD, ask, element, latestOnly, withMark } from "./common.js";

const run = latestOnly();
const view = new Board(element("play-board"), (cell) => advance({ ...game, board: withMark(game.board, cell, game.you) }));
let game;

export function startGame(board, first, you) {
  advance({ board, first, you });
}

// Lets the agent move if it is its turn, and shows the result.
function advance(next) {
  game = next;
  const agent = element("agent").value;
  element("about").textContent = element("agent").selectedOptions[0].dataset.about;
  view.show(game.board, { locked: () => true });
  element("play-status").textContent = "Thinking…";
  run(async (outdated) => {
    let { board, first, you } = next;
    let judgement = await ask("judge", { board, first });
    let moved = "";
    if (judgement.to_move && judgement.to_move !== you) {
      const { move } = await ask("move", { board, first, agent });
      board = withMark(board, move, judgement.to_move);
      moved = `The agent took ${move}. `;
      judgement = await ask("judge", { board, first });
    }
    const wantsValues = judgement.to_move && element("show-values").checked;
    const values = wantsValues ? (await ask("move", { board, first, agent })).values : [];
    if (outdated()) return;
    game = { board, first, you };
    show(judgement, values, moved);
  });
}

function show({ to_move, verdict, winning_cells }, values, moved) {
  const known = values.filter((value) => value !== null);
  view.show(game.board, {
    captions: values.map((value) => value?.toFixed(2)),
    good: to_move ? [...values.keys()].filter((cell) => values[cell] === Math.max(...known)) : winning_cells,
    locked: (cell) => !to_move || game.board[cell] !== ".",
  });
  const result = verdict === "draw" ? "A draw." : verdict === game.you ? "You win!" : "The agent wins.";
  element("play-status").textContent = to_move ? `${moved}Your move, as ${game.you}.` : result;
  const note = known.length ? "As if it were in your place; higher is better." : "It has no values here.";
  element("values-note").textContent = values.length ? note : "";
}

element("you-first").onclick = () => startGame(EMPTY_BOARD, "X", "X");
element("agent-first").onclick = () => startGame(EMPTY_BOARD, "X", "O");
element("agent").onchange = element("show-values").onchange = () => advance(game);
startGame(EMPTY_BOARD, "X", "X");
