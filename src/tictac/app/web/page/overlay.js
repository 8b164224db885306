// The boards that were found, drawn over their picture. Sizes go by the cell, so that a small board stays visible.

import { cellsOf, doubtsOf, isCorrected, marksOf } from "./judge_state.js";

const DOUBLE_CLICK = { milliseconds: 700, pixels: 30 };

export class Overlay {
  #targets = []; // [circle, what a press on it does]
  #picking = null; // the last press that picked a board

  constructor(svg, onCell, onBoard) {
    Object.assign(this, { svg, onCell, onBoard });
    svg.onclick = (event) => this.press(event);
  }

  // The sheet lies under the overlay and takes every touch, so it passes its taps on to here.
  press(event) {
    const distanceTo = (x, y) => Math.hypot(event.clientX - x, event.clientY - y);
    const last = this.#picking;
    // The second half of a double click would land on a cell of the board that the first half picked.
    if (last && event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds && distanceTo(last.clientX, last.clientY) < DOUBLE_CLICK.pixels) return;
    const reaches = this.#targets.map(([circle]) => circle.getBoundingClientRect()).map(({ x, y, width }) => distanceTo(x + width / 2, y + width / 2) / (width / 2));
    this.#targets[reaches.indexOf(Math.min(...reaches, 1))]?.[1](event);
  }

  show({ boards, picked, size = [1, 1] }) {
    this.svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.svg.replaceChildren();
    this.#targets = [];
    boards.forEach((board, index) => board.grid && this.#showBoard(board, index, index === picked, size));
  }

  #showBoard(board, index, isPicked, size) {
    const group = this.#add(this.svg, "g", { class: isPicked ? "picked" : "other" });
    const { labels, middles, pitch } = cellsOf(board, size);
    for (const [[x1, y1], [x2, y2]] of board.grid.map((ends) => ends.map(([x, y]) => [x * size[0], y * size[1]]))) {
      this.#add(group, "line", { x1, y1, x2, y2 });
    }
    const badge = ([x, y], radius, text, style) => {
      this.#add(group, "circle", { cx: x, cy: y, r: radius, class: `badge ${style}` });
      this.#add(group, "text", { x, y, "font-size": 1.4 * radius }).textContent = text;
    };
    const pick = (event) => {
      this.#picking = event;
      this.onBoard(index);
    };
    if (!isPicked) badge(labels[0], 0.4 * pitch, index + 1, "");
    middles.forEach(([cx, cy], cell) => {
      const style = isCorrected(board, cell) ? "corrected" : doubtsOf(board).includes(cell) ? "doubtful" : "";
      if (isPicked) badge(labels[cell], 0.14 * pitch, marksOf(board)[cell].replace(".", "–"), style);
      const target = this.#add(group, "circle", { cx, cy, r: 0.6 * pitch, class: "target" });
      this.#targets.push([target, isPicked ? () => this.onCell(cell) : pick]);
    });
  }

  #add(parent, tag, attributes) {
    const child = parent.appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    Object.entries(attributes).forEach(([name, value]) => child.setAttribute(name, value));
    return child;
  }
}
