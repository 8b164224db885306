// Reading a drawing or a photo, correcting the reading, and the verdict.

import { Camera } from "./camera.js";
import { Board, EMPTY_BOARD, ask, element, latestOnly, withMark } from "./common.js";
import { startGame } from "./play.js";
import { Sketch } from "./sketch.js";

const MAX_UPLOAD_MEGABYTES = 50;
const run = latestOnly();
const sketch = new Sketch(element("sketch"));
const camera = new Camera(element("live"));
const view = new Board(element("judge-board"), correct);
let board = EMPTY_BOARD;
let doubtful = [];

const outcome = (verdict) => (verdict === "draw" ? "a draw" : `${verdict} wins`);

function correct(cell) {
  board = withMark(board, cell, { ".": "X", X: "O", O: "." }[board[cell]]);
  doubtful = doubtful.filter((other) => other !== cell);
  run(judge);
}

function showBoard(options) {
  view.show(board, { doubtful, ...options });
  [...element("labels").children].forEach((label, cell) => {
    label.textContent = board[cell].replace(".", "–");
    label.className = doubtful.includes(cell) ? "doubtful" : "";
  });
  element("first-field").hidden = board === EMPTY_BOARD || board.split("X").length !== board.split("O").length;
}

function say(verdict, details) {
  element("verdict").textContent = verdict;
  element("details").textContent = details;
  element("play-on").disabled = true;
}

async function judge(outdated) {
  showBoard();
  const answer = await ask("judge", { board, first: element("first").value });
  if (outdated()) return;
  const { first, to_move, verdict, best_moves, quickest_moves, moves_to_end, winning_cells, problem, vision } = answer;
  const slower = verdict === to_move ? best_moves.filter((cell) => !quickest_moves.includes(cell)) : [];
  const captions = [...board].map((_, cell) => (quickest_moves.includes(cell) ? "best" : slower.includes(cell) ? "slower" : ""));
  showBoard({ good: to_move ? quickest_moves : winning_cells, captions });
  if (problem) return say("No game leads here.", `${problem[0].toUpperCase()}${problem.slice(1)}.`);
  const opinion = `The vision network says: ${outcome(vision.verdict)} (${Math.round(100 * vision.chance)}%).`;
  if (!to_move) return say(`The game is over: ${outcome(verdict)}.`, opinion);
  const when = moves_to_end === 1 ? "at once" : `in ${moves_to_end} moves`;
  const lead = verdict === "draw" ? "Best" : verdict === to_move ? `Wins ${when}` : `Holds out longest, losing ${when}`;
  const others = slower.length ? ` Slower wins: cell ${slower.join(" or ")}.` : "";
  say(`With perfect play, ${outcome(verdict)}.`, `${to_move} to move. ${lead}: cell ${quickest_moves.join(" or ")}.${others} ${opinion}`);
  element("play-on").disabled = false;
  element("play-on").onclick = () => {
    startGame(answer.board, first, to_move);
    location.hash = "play";
  };
}

function showSource(name) {
  for (const other of ["sketch", "live", "shown"]) element(other).hidden = other !== name;
  element("read").hidden = name === "shown";
  element("read").textContent = name === "live" ? "Take the photo" : "Read it";
  element("camera").hidden = name === "live";
  if (name !== "live") camera.stop();
}

function showPicture(reading) {
  showSource(reading ? "shown" : "sketch");
  if (reading) element("picture").src = reading.picture;
  element("found-grid").replaceChildren(...(reading?.grid ?? []).map(([[x1, y1], [x2, y2]]) => {
    const line = document.createElementNS(element("found-grid").namespaceURI, "line");
    Object.entries({ x1, y1, x2, y2 }).forEach(([name, value]) => line.setAttribute(name, value));
    return line;
  }));
  element("labels").replaceChildren(...(reading?.labels ?? []).map(([x, y], cell) => {
    const label = document.createElement("button");
    Object.assign(label, { onclick: () => correct(cell), tabIndex: -1, ariaLabel: `Change cell ${cell}` });
    Object.assign(label.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    return label;
  }));
}

function read(picture, { drawn = false } = {}) {
  if (!picture) return;
  location.hash = "judge";
  run(async (outdated) => {
    if (picture.size > MAX_UPLOAD_MEGABYTES * 1e6) throw new Error(`The limit for a picture is ${MAX_UPLOAD_MEGABYTES} MB.`);
    element("reading-note").textContent = "Reading…";
    const reading = await ask("read", picture).finally(() => (element("reading-note").textContent = ""));
    if (outdated()) return;
    showPicture(drawn && !reading.board ? null : reading); // an unfinished drawing can be carried on
    board = reading.board ?? EMPTY_BOARD;
    doubtful = reading.doubtful_cells;
    if (!reading.board) {
      showBoard();
      return say("No board found.", "Show one whole 3×3 grid, or set the cells below by hand.");
    }
    const doubt = doubtful.length ? `Unsure: check cell ${doubtful.join(" and ")}. ` : reading.sure ? "" : "Unsure of this board. ";
    element("reading-note").textContent = `${doubt}Press a cell to correct it.`;
    await judge(outdated);
  });
}

function blankSheet() {
  run(async () => {}); // drops any answer that is on its way
  sketch.clear();
  showPicture(null);
  board = EMPTY_BOARD;
  doubtful = [];
  showBoard();
  say("Show me a board.", "Draw one on the sheet, or drop, paste or take a photo.");
  element("reading-note").textContent = "Or press the cells to set them by hand.";
}

element("read").onclick = async () => read(await (camera.isOn ? camera : sketch).picture(), { drawn: !camera.isOn });
element("clear").onclick = blankSheet;
element("first").onchange = () => run(judge);
element("choose").onclick = () => element("file").click();
element("file").onchange = ({ target }) => {
  read(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
element("camera").onclick = () => run(async (outdated) => {
  await camera.start(outdated);
  if (!camera.isOn) return;
  showSource("live");
  element("read").focus();
});
window.addEventListener("hashchange", () => camera.isOn && location.hash !== "#judge" && showSource("sketch"));
document.addEventListener("paste", (event) => read(event.clipboardData.files[0]));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  read(event.dataTransfer.files[0]);
});
blankSheet();
