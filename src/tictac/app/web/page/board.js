// The board that every tab shows, and small helpers for drawing.

export const EMPTY_BOARD = ".........";
export const element = (id) => document.getElementById(id);
export const withMark = (board, cell, mark) => board.slice(0, cell) + mark + board.slice(cell + 1);
export const listed = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items.map(String));

const CLASSIC = { rows: 3, cols: 3, names: [..."012345678"] };
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const FINGER = 40; // pixels; a narrower cell takes two taps, one to aim and one to press

// A screen reader would read out a status again each time that it was set.
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

// A list is filled again only if its entries have changed, since that closes it under the user's hand.
export function fill(id, entries, chosen) {
  const list = element(id);
  if (String([...list.options].map(({ value, text }) => [value, text])) !== String(entries)) {
    list.replaceChildren(...entries.map(([value, text]) => new Option(text, value)));
  }
  list.value = chosen;
}

export class Board {
  // Without `onPress` it is only a picture. `onPoint` gets a cell's name and caption, which a small cell cannot show,
  // and whether a finger has aimed at it.
  constructor(container, onPress, onPoint) {
    Object.assign(this, { container, onPress, onPoint, captions: [] });
    this.#build(CLASSIC);
    if (onPress) document.addEventListener("keydown", (event) => this.#type(event));
  }

  // `look` gives, for a cell: a `caption` and a `remark` if it is empty, its `style`, a `heat` from 0 to 1, words
  // `spoken`, and `locked`.
  show(board, look, shape = CLASSIC) {
    if (shape.rows !== this.shape.rows || shape.cols !== this.shape.cols) this.#build(shape);
    if (board !== this.board) this.aimed = null;
    this.board = board;
    this.cells.forEach((square, cell) => {
      const mark = board[cell];
      const { caption = "", remark = "", style = "", heat, spoken = "", locked = false } = look(cell);
      const small = Object.assign(document.createElement("small"), { textContent: remark });
      square.replaceChildren(...(mark === "." ? [caption, small] : [mark]));
      square.dataset.mark = mark;
      square.className = `${style} ${heat === undefined ? "" : "heat"} ${cell === this.aimed ? "aimed" : ""}`.trim();
      this.captions[cell] = caption;
      square.style.setProperty("--heat", heat ?? 0);
      const words = [`Cell ${shape.names[cell]}:`, ...(mark === "." ? ["empty", caption, remark] : [mark]), spoken];
      square.ariaLabel = words.filter(Boolean).join(" ");
      square.title = this.container.classList.contains("dense") ? `${shape.names[cell]} ${caption}` : "";
      square.ariaDisabled = String(locked); // not `disabled`, which would drop the keyboard's focus
    });
  }

  // Tab stops at one cell only: the last that had the focus.
  focus(cell = this.current) {
    this.#makeCurrent(cell);
    this.cells[cell].focus();
  }

  #makeCurrent(cell) {
    this.current = cell;
    this.cells.forEach((square, other) => (square.tabIndex = other === cell ? 0 : -1));
  }

  #build(shape) {
    const { container, onPress } = this;
    const isDense = Math.max(shape.rows, shape.cols) > 7; // too small for text in a cell
    this.shape = shape;
    this.cells = shape.names.map((name, cell) => {
      const square = document.createElement(onPress ? "button" : "div");
      // A dense board names only its columns and rows, along two edges.
      const edge = (cell < shape.cols ? name[0] : "") + (cell % shape.cols ? "" : name.slice(1));
      Object.assign(square.dataset, { cell, label: isDense ? edge : name });
      square.onpointerenter = square.onfocus = () => this.onPoint?.(name, this.captions[cell], cell === this.aimed);
      if (!onPress) return Object.assign(square, { role: "img" });
      square.onpointerdown = ({ pointerType }) => (this.isTouched = pointerType === "touch");
      return Object.assign(square, { onclick: (event) => this.#press(cell, event) });
    });
    container.replaceChildren(...this.cells);
    container.classList.toggle("dense", isDense);
    container.classList.toggle("large", shape.names.length > 9);
    container.style.setProperty("--rows", shape.rows);
    container.style.setProperty("--cols", shape.cols);
    if (onPress) this.#makeCurrent(Math.floor(shape.rows / 2) * shape.cols + Math.floor(shape.cols / 2));
  }

  #press(cell, event) {
    const square = this.cells[cell];
    this.#makeCurrent(cell);
    if (square.ariaDisabled !== "false") return;
    const needsAim = event.detail > 0 && this.isTouched && square.offsetWidth < FINGER && this.aimed !== cell;
    if (!needsAim) return this.onPress(cell);
    this.aimed = cell;
    this.cells.forEach((other) => other.classList.toggle("aimed", other === square));
    this.onPoint?.(this.shape.names[cell], this.captions[cell], true);
  }

  #type(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.altKey || event.metaKey || this.container.closest("[hidden], [inert]")) return;
    const { rows, cols } = this.shape;
    // A list has a use of its own for the arrows, and for digits if its entries start with one. In the list of games
    // a digit would start another game, so there it has none.
    const options = [...(target.options ?? [])];
    const isDigit = /^\d$/.test(key);
    const ignoresDigits = "ignoresDigits" in (target.dataset ?? {});
    if (isDigit && ignoresDigits) event.preventDefault();
    const isForTheList = !ignoresDigits && options.some(({ text }) => /^\d/.test(text));
    if (STEPS[key] && !options.length) {
      event.preventDefault();
      const [down, right] = this.cells.includes(target) ? STEPS[key] : [0, 0];
      const within = (place, count) => Math.min(Math.max(place, 0), count - 1);
      this.focus(within(Math.floor(this.current / cols) + down, rows) * cols + within((this.current % cols) + right, cols));
    } else if (isDigit && rows * cols <= 9 && key < rows * cols && !event.repeat && !isForTheList) {
      event.preventDefault();
      this.focus(Number(key));
      this.cells[key].click();
    }
  }
}
