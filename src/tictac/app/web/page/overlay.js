// The boards that were found, drawn over their picture. Sizes go by the cell, so that a small board stays visible.

import { doubtsOf, marksOf } from "./judge_state.js";

export function drawOverlay(svg, { boards, picked, size = [1, 1] }, { onCell, onBoard }) {
  const add = (parent, tag, attributes, properties) => {
    const child = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    Object.entries(attributes).forEach(([name, value]) => child.setAttribute(name, value));
    return Object.assign(child, properties);
  };
  const inPixels = ([x, y]) => [x * size[0], y * size[1]];
  svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  svg.replaceChildren();
  boards.forEach((board, index) => {
    if (!board.grid) return;
    const group = add(svg, "g", { class: index === picked ? "picked" : "other" });
    const labels = board.labels.map(inPixels);
    const pitch = Math.hypot(labels[4][0] - labels[5][0], labels[4][1] - labels[5][1]);
    for (const [[x1, y1], [x2, y2]] of board.grid.map((ends) => ends.map(inPixels))) add(group, "line", { x1, y1, x2, y2 });
    const badge = ([x, y], radius, text, style) => {
      add(group, "circle", { cx: x, cy: y, r: radius, class: `badge ${style}` });
      add(group, "text", { x, y, "font-size": 1.4 * radius }, { textContent: text });
    };
    if (index !== picked) badge(labels[0], 0.4 * pitch, index + 1, "");
    labels.forEach(([x, y], cell) => {
      if (index === picked) badge([x, y], 0.14 * pitch, marksOf(board)[cell].replace(".", "–"), doubtsOf(board).includes(cell) ? "doubtful" : "");
      // A label lies toward its cell's top left corner. The whole cell can be pressed.
      const middle = [0, 1].map((axis) => [x, y][axis] + 0.27 * (labels[8][axis] - labels[4][axis]));
      const onclick = () => (index === picked ? onCell(cell) : onBoard(index));
      add(group, "circle", { cx: middle[0], cy: middle[1], r: 0.55 * pitch, class: "target" }, { onclick });
    });
  });
}
