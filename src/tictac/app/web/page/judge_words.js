// What the Judge tab says in each state.

import { EMPTY_BOARD, listed } from "./board.js";
import { doubtsOf, judgementOf, marksOf, pickedIn, sourceOf } from "./judge_state.js";

const outcome = (verdict) => (verdict === "draw" ? "a draw" : `${verdict} wins`);
const cells = (numbers, type) => `${numbers.length > 1 && !type ? "cells" : "cell"} ${listed(numbers, type)}`;

export const slowerWins = ({ verdict, to_move, best_moves, quickest_moves }) =>
  (verdict === to_move ? best_moves.filter((cell) => !quickest_moves.includes(cell)) : []);

// A `headline`, `details` and a `doubt`. The `judgement` comes along only if the headline is its verdict.
export function wordsFor(state) {
  const source = sourceOf(state);
  const { error, camera, reading } = state;
  if (error) return { headline: error.title, error: error.message };
  if (camera === "starting") return { headline: "Starting the camera…", details: "Your browser may ask you to allow it." };
  if (camera) return { headline: "Hold a board in view.", details: "Then press Take it." };
  if (reading) return { headline: "Reading…", details: reading };
  if (marksOf(pickedIn(source)) === EMPTY_BOARD && !pickedIn(source).grid) {
    if (source.strokes?.length > source.strokesRead) return { headline: "Go on drawing.", details: "When the board is finished, press Read it." };
    return source.found === false
      ? { headline: "No board found.", details: "Show a whole 3×3 grid, or press the cells to set them." }
      : { headline: "Show me a board.", details: "Draw one, or drop, paste or take a photo, or press the cells to set them." };
  }
  const judgement = judgementOf(state);
  return { ...(judgement ? verdict(judgement) : { headline: "Judging…" }), doubt: doubt(source), judgement };
}

function doubt(source) {
  const picked = pickedIn(source);
  if (source.strokes?.length > source.strokesRead) return "The drawing has changed: press Read it.";
  if (source.found === false) return "No board found in the picture; this is the one that you had set.";
  const unsure = doubtsOf(picked).length ? `Unsure: check ${cells(doubtsOf(picked))}.` : "";
  return `${source.crowded ? "There may be more boards: crop to read them." : ""} ${unsure}`.trim();
}

function verdict(judgement) {
  const { board, to_move, verdict, quickest_moves, moves_to_end, problem, vision } = judgement;
  if (problem) return { headline: "No game leads here.", details: `${problem[0].toUpperCase()}${problem.slice(1)}.` };
  const opinion = `The vision network says: ${outcome(vision.verdict)} (${Math.round(100 * vision.chance)}%).`;
  if (!to_move) return { headline: `The game is over: ${outcome(verdict)}.`, details: opinion };
  const when = moves_to_end === 1 ? "at once" : `in ${moves_to_end} moves`;
  const lead = verdict === "draw" ? "Keeps the draw" : verdict === to_move ? `Wins ${when}` : `Holds out longest, losing ${when}`;
  const anywhere = quickest_moves.length > 1 && quickest_moves.length === board.split(".").length - 1;
  const best = `${lead}: ${anywhere ? "any cell" : cells(quickest_moves, "disjunction")}.`;
  const slower = slowerWins(judgement).length ? ` Slower wins: ${cells(slowerWins(judgement), "disjunction")}.` : "";
  return { headline: `With perfect play, ${outcome(verdict)}.`, details: `${to_move} to move. ${best}${slower} ${opinion}` };
}
