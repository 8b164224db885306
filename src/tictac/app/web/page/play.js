// A game against an agent.

import { Board, EMPTY_BOARD, element, listed, withMark, write } from "./board.js";
import { Latest, ask } from "./server.js";
import { Store } from "./store.js";

const NEW_GAME = {
  board: EMPTY_BOARD,
  first: "X",
  you: "X",
  opponents: [], // the agents that have moved in this game
  last: null, // the agent's last move: { agent, board, move, explanation }
};
const UNANSWERED = { judgement: null, advice: null, error: null }; // what the server says of the present board

const latest = new Latest();
const view = new Board(element("play-board"), (cell) => change({ board: withMark(state.board, cell, state.you) }));
const lastView = new Board(element("last-board"));
const store = new Store("play", { ...NEW_GAME, agent: "unbeatable", showValues: false }, UNANSWERED, draw);
const { state } = store;

export function startGame(board, first, you) {
  change({ ...NEW_GAME, board, first, you });
}

// Makes a change, lets the agent move if it is its turn, and fetches what is to be shown.
async function change(changes) {
  const signal = latest.start();
  store.set({ ...changes, ...UNANSWERED });
  const { board, first, you, agent } = state;
  try {
    const judgement = await ask("judge", { board, first }, { signal });
    const agentsTurn = judgement.to_move && judgement.to_move !== you;
    const wanted = agentsTurn || (judgement.to_move && state.showValues);
    const { move, explanation } = wanted ? await ask("move", { board, first, agent }, { signal }) : {};
    if (signal.aborted) return;
    if (!agentsTurn) return store.set({ judgement, advice: explanation });
    const opponents = [...new Set([...state.opponents, agent])];
    change({ board: withMark(board, move, judgement.to_move), opponents, last: { agent, board, move, explanation } });
  } catch (error) {
    if (!signal.aborted) store.set({ error: error.message });
  }
}

function status({ judgement, you, last, opponents }) {
  if (!judgement) return "Thinking…";
  if (judgement.to_move) return `${last ? `The agent took ${last.move}. ` : ""}Your move, as ${you}.`;
  const result = judgement.verdict === "draw" ? "A draw" : judgement.verdict === you ? "You win" : "You lose";
  return opponents.length ? `${result} against ${listed(opponents)}.` : `${result}.`;
}

// How a cell shows the agent's value of that move, with the truth below it.
function valued(explanation, cell, isPicked) {
  const move = explanation?.moves.find((each) => each.cell === cell);
  if (!move) return {};
  const style = isPicked(move) ? `picked ${move.sound ? "good" : "bad"}` : "";
  return { caption: move.value, remark: move.truth.replace(" moves", ""), style, spoken: isPicked(move) ? "its choice" : "" };
}

function draw(state) {
  const { board, you, agent, showValues, judgement, advice, last, error } = state;
  element("agent").value = agent;
  element("show-values").checked = showValues;
  write("about", element("agent").selectedOptions[0].dataset.about);
  write("play-status", error ? `${error} Your game is kept.` : status(state));
  element("play-status").className = error ? "problem" : "headline";
  element("play-retry").hidden = !error;
  view.show(board, (cell) => ({
    ...valued(advice, cell, (move) => move.chance > 0),
    ...(judgement?.winning_cells.includes(cell) && { style: judgement.verdict === you ? "good" : "bad" }),
    locked: !judgement?.to_move || board[cell] !== ".",
  }));

  element("values").hidden = !showValues;
  element("advice").hidden = !advice;
  write("advice-note", advice ? `${advice.comparison} ${advice.notes.join(" ")}` : "");
  element("last").hidden = !last;
  if (!last) return;
  lastView.show(last.board, (cell) => valued(last.explanation, cell, (move) => move.cell === last.move));
  write("last-title", `Why ${last.agent} took ${last.move}`);
  const unsaid = last.explanation.notes.filter((note) => !advice?.notes.includes(note));
  write("last-note", [last.explanation.comparison, ...unsaid].join(" "));
}

element("you-first").onclick = () => startGame(EMPTY_BOARD, "X", "X");
element("agent-first").onclick = () => startGame(EMPTY_BOARD, "X", "O");
element("play-retry").onclick = () => change({});
element("show-values").onchange = ({ target }) => change({ showValues: target.checked });
element("agent").onchange = ({ target }) => {
  const isOver = state.judgement && !state.judgement.to_move;
  change({ ...(isOver && { ...NEW_GAME, you: state.you === state.first ? "X" : "O" }), agent: target.value });
};
window.addEventListener("pageshow", () => change({})); // on loading, and on coming back
