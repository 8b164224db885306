// What the Judge tab knows, and what follows from that. Nothing here touches the page.
//
// A source is the sheet or a photo. It has the `boards` that were found in it, of which one is `picked`. Each keeps
// what was read apart from the user's `edits` and choice of who began, so that neither overwrites the other.

import { EMPTY_BOARD } from "./board.js";

const NOTHING_READ = { board: EMPTY_BOARD, doubtful_cells: [], sure: true, edits: {}, first: "X" };

export const BLANK_SHEET = { boards: [NOTHING_READ], picked: 0, strokes: [], strokesRead: 0, found: null };

export const sourceOf = (state) => state.photo ?? state.sheet;
export const pickedIn = (source) => source.boards[source.picked];
export const marksOf = ({ board, edits }) => [...board].map((mark, cell) => edits[cell] ?? mark).join("");
export const doubtsOf = ({ doubtful_cells, edits }) => doubtful_cells.filter((cell) => !(cell in edits));

export function questionOf(state) {
  const picked = pickedIn(sourceOf(state));
  return { board: marksOf(picked), first: picked.first };
}

// The server's judgement, but only if it is about the board that is shown.
export function judgementOf(state) {
  return JSON.stringify(state.answer?.question) === JSON.stringify(questionOf(state)) ? state.answer.judgement : null;
}

export function withPicked(source, changes) {
  return { ...source, boards: source.boards.with(source.picked, { ...pickedIn(source), ...changes }) };
}

export function photoFrom({ board, confidence, boards, picture, size }) {
  const picked = Math.max(0, boards.findIndex((each) => each.board === board && each.confidence === confidence));
  const all = (boards.length ? boards : [{}]).map((each) => ({ ...NOTHING_READ, ...each }));
  return { boards: all, picked, found: boards.length > 0, picture, size };
}

// The sheet after another reading. An edit stays, unless the user has since drawn something else in its cell.
export function sheetFrom(reading, sheet, strokesRead) {
  if (!reading.board) return { ...sheet, strokesRead, found: false };
  const { boards, picked, size } = photoFrom(reading);
  const carried = boards.map((now, index) => {
    const before = sheet.boards.find((old) => (old.grid ? inOnePlace(old, now) : index === picked));
    if (!before) return now;
    const edits = Object.entries(before.edits).filter(([cell]) => !before.grid || before.board[cell] === now.board[cell]);
    return { ...now, edits: Object.fromEntries(edits), first: before.first };
  });
  return { ...sheet, boards: carried, picked, size, strokesRead, found: true };
}

function inOnePlace({ labels }, other) {
  const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
  return apart(labels[4], other.labels[4]) < apart(labels[4], labels[5]);
}
