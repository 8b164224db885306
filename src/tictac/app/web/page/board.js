// The board that both tabs show, and small helpers for drawing.

export const EMPTY_BOARD = ".........";
export const element = (id) => document.getElementById(id);
export const withMark = (board, cell, mark) => board.slice(0, cell) + mark + board.slice(cell + 1);
export const listed = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items.map(String));

// A screen reader would read out a status again each time that it was set.
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export class Board {
  // Without `onPress` it is only a picture.
  constructor(container, onPress) {
    this.cells = [...EMPTY_BOARD].map((_, cell) => {
      const square = container.appendChild(document.createElement(onPress ? "button" : "div"));
      square.dataset.cell = cell;
      if (onPress) square.onclick = () => square.ariaDisabled === "true" || onPress(cell);
      else square.role = "img";
      return square;
    });
    if (!onPress) return;
    container.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 }[event.key];
      if (!step || isShortcut(event)) return;
      event.preventDefault();
      this.cells[this.cells.indexOf(event.target) + step]?.focus();
    };
    document.addEventListener("keydown", (event) => {
      if (!/^[0-8]$/.test(event.key) || isShortcut(event) || event.repeat || container.closest("[hidden], [inert]")) return;
      event.preventDefault();
      this.cells[event.key].focus();
      this.cells[event.key].click();
    });
  }

  // `look` gives, for a cell: a `caption` and a `remark` if it is empty, its `style`, words `spoken`, and `locked`.
  show(board, look) {
    this.cells.forEach((square, cell) => {
      const mark = board[cell];
      const { caption = "", remark = "", style = "", spoken = "", locked = false } = look(cell);
      const small = Object.assign(document.createElement("small"), { textContent: remark });
      square.replaceChildren(...(mark === "." ? [caption, small] : [mark]));
      square.dataset.mark = mark;
      square.className = style;
      square.ariaLabel = [`Cell ${cell}:`, ...(mark === "." ? ["empty", caption, remark] : [mark]), spoken].filter(Boolean).join(" ");
      square.ariaDisabled = String(locked); // not `disabled`, which would drop the keyboard's focus
    });
  }
}

const isShortcut = (event) => event.ctrlKey || event.altKey || event.metaKey;
