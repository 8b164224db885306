// What the Judge tab knows, and what follows from that. Nothing here touches the page.
//
// A source is the sheet or a photo. It has the `boards` that were found in it, of which one is `picked`. Each keeps
// what was read apart from the user's `edits` and choice of who began, so that neither overwrites the other. An
// edit has its `mark`, and the number of `strokes` that the sheet had when it was made.

import { EMPTY_BOARD } from "./board.js";

const NOTHING_READ = { board: EMPTY_BOARD, doubtful_cells: [], sure: true, edits: {}, first: "X" };

export const BLANK_SHEET = { boards: [NOTHING_READ], picked: 0, strokes: [], strokesRead: 0, found: null };

export const sourceOf = (state) => state.photo ?? state.sheet;
export const pickedIn = (source) => source.boards[source.picked];
export const marksOf = ({ board, edits }) => [...board].map((mark, cell) => edits[cell]?.mark ?? mark).join("");
export const doubtsOf = ({ doubtful_cells, edits }) => doubtful_cells.filter((cell) => !(cell in edits));
export const isCorrected = (picked, cell) => marksOf(picked)[cell] !== picked.board[cell];

// The middle of each cell of a board that was found, and the distance between two, in pixels of a picture of that size.
export function cellsOf({ labels }, size) {
  const places = labels.map(([x, y]) => [x * size[0], y * size[1]]);
  // A label lies toward its cell's top left corner.
  const middles = places.map((place) => place.map((at, axis) => at + 0.27 * (places[8][axis] - places[4][axis])));
  return { labels: places, middles, pitch: apart(places[4], places[5]) };
}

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

// `first` is who the user has said began.
export function photoFrom({ board, confidence, boards, picture, size, crowded }, first) {
  const picked = Math.max(0, boards.findIndex((each) => each.board === board && each.confidence === confidence));
  const all = (boards.length ? boards : [{}]).map((each) => ({ ...NOTHING_READ, ...each, first }));
  return { boards: all, picked, found: boards.length > 0, picture, size, crowded };
}

// The sheet after another reading. The board that was picked stays so, and so do the edits that still apply.
export function sheetFrom(reading, sheet, strokesRead) {
  if (!reading.board) return { ...sheet, strokesRead, found: false };
  const { boards, picked: clearest, size, crowded } = photoFrom(reading, pickedIn(sheet).first);
  const earlier = boards.map((now, index) => sheet.boards.find((old) => (old.grid ? inOnePlace(old, now) : index === clearest)));
  const carried = boards.map((now, index) => {
    const before = earlier[index];
    if (!before) return now;
    const applies = ([cell, { mark, strokes }]) => {
      // An edit that came back to what was read corrects nothing, and has no say against a new reading.
      if (!isCorrected(before, cell)) return mark === now.board[cell];
      // It yields only if something has been drawn since, and the reader now sees another thing in that cell.
      return strokes >= strokesRead || now.board[cell] === before.board[cell];
    };
    return { ...now, edits: Object.fromEntries(Object.entries(before.edits).filter(applies)), first: before.first };
  });
  const picked = earlier.includes(pickedIn(sheet)) ? earlier.indexOf(pickedIn(sheet)) : clearest;
  return { ...sheet, boards: carried, picked, size, crowded, strokesRead, found: true };
}

const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const inOnePlace = ({ labels }, other) => apart(labels[4], other.labels[4]) < apart(labels[4], labels[5]);
