// The Play tab: a game against an agent, and what each control does to it.

import { Board, EMPTY_BOARD, element, withMark } from "./board.js";
import { drawHint, drawPlay } from "./play_view.js";
import { Latest, ask } from "./server.js";
import { Store } from "./store.js";

const newGame = (board, first, you) => ({
  start: board,
  board,
  first,
  you,
  moves: [], // the cells that were taken since the start
  hasMoved: false, // whether the user has
  opponents: [], // the agents that have moved in this game
  last: null, // the agent's last move: { agent, board, move, values, explanation }
});
const UNANSWERED = { standing: null, advice: null, review: null, error: null }; // what the server says of this board

const latest = new Latest();
const view = new Board(element("play-board"), (cell) => change({ ...moved(cell, state.you), hasMoved: true, notice: null }), point);
// `firstSize` is the game that the server opened on when the page last asked.
const kept = { ...newGame(EMPTY_BOARD, "X", "X"), size: "3x3x3", firstSize: "3x3x3", agent: null, showValues: false };
const passing = { ...UNANSWERED, options: null, notice: null };
const store = new Store("play", kept, passing, (state) => drawPlay(state, view), true);
const { state } = store;

const moved = (cell, mark) => ({ board: withMark(state.board, cell, mark), moves: [...state.moves, cell] });
const emptyBoard = (size = state.size) => ".".repeat(state.options?.sizes[size].names.length ?? state.board.length);

function point(name, caption, isAimed) {
  drawHint(state, { name, caption, isAimed });
}

export function startGame(board, first, you, size = "3x3x3") {
  change({ ...newGame(board, first, you), size, notice: null });
}

// The game and the opponent must be among those on offer, which differ from one start of the server to the next.
function offered({ sizes, agents, first_size: firstSize }) {
  const isKept = state.size in sizes && firstSize === state.firstSize;
  const size = isKept ? state.size : firstSize;
  const able = agents.filter((each) => each.sizes.includes(size));
  const { name: agent } = able.find((each) => each.name === state.agent && isKept) ?? able[0];
  const changes = { size, firstSize, agent };
  if (size !== state.size) {
    const notice = state.moves.length ? `The server now opens on ${sizes[size].title}, so this is a new game.` : null;
    return { ...changes, ...newGame(".".repeat(sizes[size].names.length), "X", "X"), notice };
  }
  const isGone = state.agent && !agents.some((each) => each.name === state.agent);
  return isGone ? { ...changes, notice: `${state.agent} is no longer on offer, so ${agent} takes over.` } : changes;
}

// Makes a change, lets the agent move if it is its turn, and fetches what is to be shown.
async function change(changes, knownOptions = state.options) {
  const signal = latest.start();
  store.set({ ...changes, ...UNANSWERED });
  try {
    const options = knownOptions ?? await ask("options", {}, { signal });
    if (signal.aborted) return;
    store.set({ options, ...offered(options) });
    const { start, board, first, size, you, agent, moves } = state;
    const standing = await ask("state", { board, first, size }, { signal });
    const agentsTurn = standing.to_move && standing.to_move !== you;
    const { seconds } = options.agents.find((each) => each.name === agent);
    if (signal.aborted) return;
    if (agentsTurn) {
      const { move, values, explanation } = await ask("move", { board, first, size, agent }, { signal, seconds });
      const opponents = [...new Set([...state.opponents, agent])];
      if (!signal.aborted) change({ ...moved(move, standing.to_move), opponents, last: { agent, board, move, values, explanation } });
    } else if (standing.to_move) {
      store.set({ standing }); // at once: an agent that is slow to say what it would do must not keep the user waiting
      if (!state.showValues) return;
      const asked = ask("move", { board, first, size, agent }, { signal, seconds });
      const advice = await asked.then(({ values, advice }) => ({ values, explanation: advice }), ({ message }) => ({ message }));
      if (!signal.aborted) store.set({ advice });
    } else {
      store.set({ standing });
      if (standing.verdict === "draw" || !moves.length) return;
      const review = await ask("review", { board: start, first, size, moves }, { signal }).catch(({ message }) => ({ words: message, hasFailed: true }));
      if (!signal.aborted) store.set({ review });
    }
  } catch (error) {
    if (!signal.aborted) store.set({ error: error.message });
  }
}

// Until the user has moved, another opponent gets the game from its start, so that the opening move is its own.
function changeOpponent(agent) {
  const { standing, start, first, you, hasMoved } = state;
  const isOver = standing && !standing.to_move;
  const game = isOver ? newGame(emptyBoard(), "X", you === first ? "X" : "O") : hasMoved ? {} : newGame(start, first, you);
  change({ ...game, agent, notice: null });
}

element("you-first").onclick = () => startGame(emptyBoard(), "X", "X", state.size);
element("agent-first").onclick = () => startGame(emptyBoard(), "X", "O", state.size);
element("show-values").onchange = ({ target }) => change({ showValues: target.checked });
element("agent").onchange = ({ target }) => changeOpponent(target.value);
element("size").onchange = ({ target }) => startGame(emptyBoard(target.value), "X", "X", target.value);
element("to-review").onclick = () => element("review").scrollIntoView({ block: "nearest" });
// These buttons vanish when they are pressed, and would take the focus with them.
element("play-retry").onclick = element("review-retry").onclick = () => {
  change({}, null); // the server may have been started again, with other agents
  view.focus();
};
element("replay").onclick = () => {
  const { review, first, standing, size } = state;
  startGame(review.board, first, standing.verdict === "X" ? "O" : "X", size);
  view.focus();
};
window.addEventListener("pageshow", () => change({})); // on loading, and on coming back
