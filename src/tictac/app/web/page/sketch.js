// A sheet to draw on with a mouse, a pen or a finger. A stroke is a list of points.

const SLIP = 14; // pixels of the canvas; a stroke that strays less from its start is a tap

export class Sketch {
  #shown = [];

  constructor(canvas, onStroke, onTap) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    Object.assign(this.pen, { lineWidth: 7, lineCap: "round", lineJoin: "round", strokeStyle: "#1d2433", fillStyle: "white" });
    this.stroke = null; // the one under the pen
    canvas.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.stroke = [this.#place(event)];
    };
    canvas.onpointermove = (event) => {
      if (!this.stroke || !event.isPrimary) return;
      this.stroke.push(this.#place(event));
      this.#trace(this.stroke.slice(-2));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (!this.stroke || !event.isPrimary) return;
      const done = this.stroke;
      this.stroke = null;
      if (done.some(([x, y]) => Math.hypot(x - done[0][0], y - done[0][1]) >= SLIP)) return onStroke(done);
      this.show(this.#shown);
      if (event.type === "pointerup") onTap(event);
    };
    // A browser takes a fast stroke for a fling, and spends the next tap on stopping it.
    canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  }

  show(strokes) {
    this.#shown = strokes;
    this.pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    [...strokes, this.stroke ?? []].forEach((stroke) => this.#trace(stroke));
  }

  picture() {
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  #place({ offsetX, offsetY }) {
    const scale = this.canvas.width / this.canvas.clientWidth;
    return [Math.round(offsetX * scale), Math.round(offsetY * scale)];
  }

  #trace(points) {
    this.pen.beginPath();
    points.forEach((point) => this.pen.lineTo(...point));
    this.pen.stroke();
  }
}
