// The Judge tab: what each control does to its state, and the tab drawn from that state.

import { Board, element, write } from "./board.js";
import { Camera } from "./camera.js";
import { contentsOf, listenForPictures, shortened } from "./incoming.js";
import {
  BLANK_SHEET, doubtsOf, isCorrected, judgementOf, marksOf, photoFrom, pickedIn, questionOf, sheetFrom, sourceOf, withPicked,
} from "./judge_state.js";
import { slowerWins, wordsFor } from "./judge_words.js";
import { Overlay } from "./overlay.js";
import { startGame } from "./play.js";
import { Latest, Refusal, ask } from "./server.js";
import { Sketch } from "./sketch.js";
import { Store } from "./store.js";

const PASSING = {
  camera: null, // "starting" or "on"
  reading: null, // the name of the picture that the server is reading
  answer: null, // { question, judgement }
  error: null, // { title, message, retry }
  history: [], // the sheet and the photo before each of the user's latest changes
};
const MOST_UNDONE = 100;
const [judging, reading, filming] = [new Latest(), new Latest(), new Latest()];
const camera = new Camera(element("live"));
const view = new Board(element("judge-board"), correct);
const overlay = new Overlay(element("found"), correct, pick);
const sketch = new Sketch(element("sketch"), addStroke, (tap) => overlay.press(tap));
const store = new Store("judge", { sheet: BLANK_SHEET, photo: null }, PASSING, draw);
const { state } = store;

// Makes a change, and has the board judged if it is now another one.
async function change(changes) {
  const signal = judging.start();
  store.set({ error: null, ...changes });
  if (judgementOf(state)) return;
  const question = questionOf(state);
  try {
    const judgement = await ask("judge", question, { signal });
    if (!signal.aborted) store.set({ answer: { question, judgement } });
  } catch ({ message }) {
    if (!signal.aborted && !state.error && !state.reading && !state.camera) {
      store.set({ error: { title: "No verdict.", message, retry: () => change({}) } });
    }
  }
}

const undoable = (changes) => ({ ...changes, history: [...state.history, { sheet: state.sheet, photo: state.photo }].slice(-MOST_UNDONE) });
const withSource = (source) => ({ [state.photo ? "photo" : "sheet"]: source });
const editPicked = (changes) => change(undoable(withSource(withPicked(sourceOf(state), changes))));

function pick(picked) {
  change(withSource({ ...sourceOf(state), picked }));
}

function addStroke(stroke) {
  change(undoable({ sheet: { ...state.sheet, strokes: [...state.sheet.strokes, stroke] } }));
}

function correct(cell) {
  const picked = pickedIn(sourceOf(state));
  const mark = { ".": "X", X: "O", O: "." }[marksOf(picked)[cell]];
  editPicked({ edits: { ...picked.edits, [cell]: { mark, strokes: state.sheet.strokes.length } } });
}

// Ends any reading and turns the camera off, and then makes the change.
function interrupt(changes) {
  reading.cancel();
  filming.cancel();
  change({ camera: null, reading: null, ...changes });
}

// `picture` may still be on its way. `keep` says where its reading goes.
async function read(picture, name, keep = (answer) => undoable({ photo: photoFrom(answer, pickedIn(sourceOf(state)).first) })) {
  location.hash = "judge";
  interrupt({ reading: name });
  const signal = reading.start();
  try {
    const answer = await ask("read", await contentsOf(await picture, name), { name, signal, seconds: 60 });
    if (!signal.aborted) change({ reading: null, ...keep(answer) });
  } catch (error) {
    const retry = error instanceof Refusal ? null : () => read(picture, name, keep);
    const message = retry ? `${name}: ${error.message}` : `${error.message}.`;
    if (!signal.aborted) change({ reading: null, error: { title: "Not read.", message, retry } });
  }
}

function readDrawing() {
  const strokes = state.sheet.strokes.length;
  read(sketch.picture(), "your drawing", (answer) => ({ sheet: sheetFrom(answer, state.sheet, strokes) }));
}

async function startCamera() {
  interrupt({ camera: "starting" });
  const signal = filming.start();
  const fail = (message) => signal.aborted || interrupt({ error: { title: "No camera.", message } });
  try {
    await camera.start(signal, () => fail("It was switched off or unplugged."));
    if (!signal.aborted) store.set({ camera: "on" });
  } catch ({ message }) {
    fail(message);
  }
}

const putAway = (changes) => interrupt(undoable(changes));

// A reading that is under way is the latest thing that the user did.
function undo() {
  if (state.reading) interrupt({});
  else if (state.history.length) interrupt({ ...state.history.at(-1), history: state.history.slice(0, -1) });
}

// Sets a button's text and action; without an action it is disabled. A double click counts once, since its first half
// may have given the button another meaning.
function offer(id, text, action, repeats = false) {
  write(id, text);
  element(id).ariaDisabled = String(!action);
  element(id).onclick = (event) => (repeats || event.detail < 2) && action?.();
}

function draw(state) {
  const words = wordsFor(state);
  write("verdict", words.headline);
  write("details", words.details ?? "");
  write("doubt", words.doubt ?? "");
  write("judge-error", words.error ?? "");
  drawStage(state);
  drawBoard(state, words.judgement);
  drawButtons(state, words.judgement);
}

function drawStage({ camera, photo, sheet }) {
  element("live").hidden = !camera;
  element("picture").hidden = Boolean(camera) || !photo;
  element("sketch").hidden = Boolean(camera || photo);
  if (photo && element("picture").src !== photo.picture) element("picture").src = photo.picture;
  sketch.show(sheet.strokes);
  element("found").classList.toggle("pressable", Boolean(photo));
  overlay.show(camera ? BLANK_SHEET : photo ?? sheet);
}

function drawBoard(state, judgement) {
  const source = sourceOf(state);
  const picked = pickedIn(source);
  const marks = marksOf(picked);
  element("reading").inert = Boolean(state.camera);
  view.show(marks, (cell) => {
    const isBest = judgement?.quickest_moves.includes(cell);
    const caption = isBest ? "best" : judgement && slowerWins(judgement).includes(cell) ? "slower" : "";
    if (doubtsOf(picked).includes(cell)) return { caption, style: "doubtful", spoken: "doubtful" };
    const style = isBest || (judgement?.verdict && judgement.winning_cells.includes(cell)) ? "good" : "";
    return isCorrected(picked, cell) ? { caption, style: `${style} corrected`, spoken: "set by you" } : { caption, style };
  });

  // The marks leave open who began only if both sides have as many, and nobody has won.
  const isOpen = judgement?.to_move && marks.split("X").length === marks.split("O").length;
  Object.assign(element("first"), { value: judgement?.first ?? picked.first, disabled: Boolean(judgement) && !isOpen });
  element("which-field").hidden = source.boards.length < 2;
  if (element("which").length !== source.boards.length) {
    element("which").replaceChildren(...source.boards.map((_, index) => new Option(`${index + 1} of ${source.boards.length}`)));
  }
  element("which").selectedIndex = source.picked;
}

function drawButtons({ camera: filmed, photo, reading, error, history }, judgement) {
  if (filmed) offer("read", "Take it", filmed === "on" ? () => read(camera.picture(), "the photo") : null);
  else if (photo) offer("read", "Draw", () => putAway({ photo: null }));
  else offer("read", "Read it", reading ? null : readDrawing);
  offer("choose", "Open a file", () => element("file").click());
  if (filmed) offer("camera", "Cancel", () => interrupt({}));
  // Browsers give no live view to a page that came over plain HTTP from another computer.
  else offer("camera", "Camera", navigator.mediaDevices ? startCamera : () => element("snapshot").click());
  offer("clear", "Clear", filmed ? null : () => putAway({ sheet: BLANK_SHEET, photo: null }));
  offer("undo", "Undo", (history.length || reading) && !filmed ? undo : null, true);

  if (error) offer("next", error.retry ? "Try again" : "Go back", error.retry ?? (() => change({})));
  else if (reading) offer("next", "Stop reading", () => interrupt({}));
  else offer("next", "Play on from here", judgement?.to_move ? () => playOn(judgement) : null);
}

function playOn({ board, first, to_move }) {
  startGame(board, first, to_move);
  location.hash = "play";
}

element("first").onchange = ({ target }) => editPicked({ first: target.value });
element("which").onchange = ({ target }) => pick(target.selectedIndex);
document.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && location.hash === "#judge") undo();
});
listenForPictures([element("file"), element("snapshot")], (file) => read(file, shortened(file.name)), (message) => {
  location.hash = "judge";
  interrupt({ error: { title: "Not read.", message } });
});
const stopIfUnseen = () => state.camera && (document.hidden || location.hash !== "#judge") && interrupt({});
window.addEventListener("hashchange", stopIfUnseen);
document.addEventListener("visibilitychange", stopIfUnseen);
window.addEventListener("pageshow", () => change({})); // on loading, and on coming back
