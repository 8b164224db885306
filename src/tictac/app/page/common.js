// Talking to the server, and the board that both sections show.

export const EMPTY_BOARD = ".........";
export const element = (id) => document.getElementById(id);
export const withMark = (board, cell, mark) => board.slice(0, cell) + mark + board.slice(cell + 1);

export async function ask(route, question) {
  const request = question instanceof Blob
    ? { body: question }
    : { body: JSON.stringify(question), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${route}`, { method: "POST", ...request }).catch(() => {
    throw new Error("The server does not answer. Is tictac serve still running?");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? `The server answered: ${response.statusText}`);
  return answer;
}

// Gives a function that runs tasks, shows their errors, and tells each whether a later one has begun.
export function latestOnly() {
  let started = 0;
  return async (task) => {
    const own = ++started;
    element("error").textContent = "";
    try {
      await task(() => own !== started);
    } catch (error) {
      if (own === started) element("error").textContent = error.message;
    }
  };
}

export class Board {
  constructor(container, onPress) {
    this.cells = [...EMPTY_BOARD].map((_, cell) => {
      const button = container.appendChild(document.createElement("button"));
      button.dataset.cell = cell;
      button.onclick = () => button.ariaDisabled === "true" || onPress(cell);
      return button;
    });
    container.onkeydown = (event) => {
      if (event.ctrlKey || event.altKey || event.metaKey) return;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 }[event.key];
      const numbered = /^[0-8]$/.test(event.key);
      if (!step && !numbered) return;
      event.preventDefault();
      const target = this.cells[numbered ? event.key : this.cells.indexOf(event.target) + step];
      target?.focus();
      if (numbered) target.click();
    };
  }

  show(board, { captions = [], good = [], doubtful = [], locked = () => false }) {
    this.cells.forEach((button, cell) => {
      const mark = board[cell];
      const caption = mark === "." ? captions[cell] ?? "" : "";
      const doubt = doubtful.includes(cell);
      button.dataset.mark = mark;
      button.textContent = mark === "." ? caption : mark;
      button.className = doubt ? "doubtful" : good.includes(cell) ? "good" : "";
      button.ariaLabel = `Cell ${cell}: ${mark === "." ? "empty" : mark} ${caption}${doubt ? " doubtful" : ""}`.trim();
      button.ariaDisabled = String(locked(cell)); // not `disabled`, which would drop the keyboard's focus
    });
  }
}
