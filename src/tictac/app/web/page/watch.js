// The Watch tab: a game from a saved tournament, from pasted text or between two agents, shown a move at a time.

import { element } from "./board.js";
import { Latest, ask } from "./server.js";
import { Store } from "./store.js";
import { boardAfter, drawWatch } from "./watch_view.js";

const PACE = 800; // milliseconds for which a move is shown
const NO_GAME = {
  game: null, // { size, shape, moves, players, verdict, forfeited_by, winning_cells }
  source: null, // { text, size }, from which the server can read it again; null while it is being played
  at: 0, // how many of its moves are shown
  isRunning: false,
  review: null,
  error: null,
};
const CHOICES = { options: null, tournaments: [], tournament: 0, agent: 0, games: [], chosen: "", live: null };
const store = new Store("watch", {}, { ...NO_GAME, ...CHOICES }, drawWatch);
const { state } = store;
const [loading, listing, running] = [new Latest(), new Latest(), new Latest()];

const pause = () => new Promise((resolve) => setTimeout(resolve, PACE));
const showing = (signal) => ({ message }) => signal.aborted || store.set({ error: message, isRunning: false });

function begin(changes) {
  running.cancel();
  store.set({ ...NO_GAME, chosen: "", ...changes });
  return loading.start();
}

async function load(source, chosen = "") {
  const signal = begin({ chosen });
  const game = await ask("record", source, { signal }).catch(showing(signal));
  if (signal.aborted || state.error) return;
  store.set({ game, source });
  review(signal);
}

async function review(signal = loading.start()) {
  store.set({ review: null });
  const found = await ask("lost", state.source, { signal }).catch(({ message }) => ({ words: message, hasFailed: true }));
  if (!signal.aborted) store.set({ review: found });
}

function show(at) {
  running.cancel();
  if (state.game) store.set({ at: Math.min(Math.max(at, 0), state.game.moves.length), isRunning: false });
}

// Goes on by itself. A live game gets each further move from the agent whose turn it is.
async function run() {
  const signal = running.start();
  store.set({ isRunning: true, error: null, at: state.source && state.at === state.game.moves.length ? 0 : state.at });
  try {
    while (!signal.aborted && (state.at < state.game.moves.length || !state.source)) {
      await Promise.all([pause(), state.at === state.game.moves.length && nextMove(signal)]);
      if (!signal.aborted) store.set({ at: state.at + 1 });
    }
    if (!signal.aborted) store.set({ isRunning: false });
  } catch (error) {
    showing(signal)(error);
  }
}

async function nextMove(signal) {
  const { size, shape, moves, players } = state.game;
  const agent = players[moves.length % 2];
  const { seconds } = state.options.agents.find((each) => each.name === agent);
  const { move } = await ask("move", { board: boardAfter(moves, shape), size, agent }, { signal, seconds });
  const source = { text: [...moves, move].join(" "), size };
  const game = { ...(await ask("record", source, { signal })), players };
  if (signal.aborted) return;
  store.set({ game, source: game.verdict && source });
  if (game.verdict) review();
}

function goLive() {
  const { size, x, o } = state.live;
  begin({ game: { size, shape: state.options.sizes[size], moves: [], players: [x, o], winning_cells: [] } });
  run();
}

// The two agents stay if they play that game.
function chooseLive({ size, x, o }) {
  const able = state.options.agents.filter((each) => each.sizes.includes(size)).map(({ name }) => name);
  store.set({ live: { size, x: able.includes(x) ? x : able[0], o: able.includes(o) ? o : able[1] } });
}

async function listGames(tournament, agent) {
  const signal = listing.start();
  store.set({ tournament, agent, games: [], chosen: "" });
  const answer = await ask("games", { tournament, agent }, { signal }).catch(showing(signal));
  if (!signal.aborted && answer?.games) store.set({ games: answer.games });
}

// Each time that the tab is opened, since a tournament may have gone on meanwhile.
async function open() {
  if (location.hash !== "#watch") return show(state.at);
  try {
    const [options, { tournaments }] = await Promise.all([ask("options", {}), ask("tournaments", {})]);
    const isFirst = !state.options;
    store.set({ options, tournaments, error: null });
    chooseLive(state.live?.size in options.sizes ? state.live : { size: options.first_size });
    if (isFirst) element("pasted-size").value = options.first_size;
    if (isFirst && !tournaments.length) element("live-game").open = true;
    if (tournaments.length) await listGames(0, 0);
    if (isFirst && state.games.length) load({ text: state.games[0].text }, "0");
  } catch ({ message }) {
    store.set({ error: message });
  }
}

element("to-start").onclick = () => show(0);
element("step-back").onclick = () => show(state.at - 1);
element("step-on").onclick = () => show(state.at + 1);
element("to-end").onclick = () => show(Infinity);
element("run").onclick = () => (state.isRunning ? show(state.at) : state.game && run());
element("position").oninput = ({ target }) => show(target.valueAsNumber);
element("lost-button").onclick = () => (state.review.hasFailed ? review() : show(state.review.losing_move));
element("tournament").onchange = ({ target }) => listGames(target.selectedIndex, 0);
element("games-of").onchange = ({ target }) => listGames(state.tournament, target.selectedIndex);
element("saved-game").onchange = ({ target: { value } }) => value && load({ text: state.games[value].text }, value);
element("live-x").onchange = ({ target }) => chooseLive({ ...state.live, x: target.value });
element("live-o").onchange = ({ target }) => chooseLive({ ...state.live, o: target.value });
element("live-size").onchange = ({ target }) => chooseLive({ ...state.live, size: target.value });
element("go-live").onclick = () => state.live && goLive();
element("show-pasted").onclick = () => load({ text: element("pasted").value, size: element("pasted-size").value });
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key]; // a presenter's clicker sends the pages
  if (!step || location.hash !== "#watch" || event.altKey || event.target.matches("input, textarea")) return;
  event.preventDefault();
  show(state.at + step);
});
window.addEventListener("hashchange", open);
window.addEventListener("pageshow", open);
