// A sheet to draw on with a mouse, a pen or a finger.

export class Sketch {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    Object.assign(this.pen, { lineWidth: 7, lineCap: "round", strokeStyle: "#1d2433", fillStyle: "white" });
    let last = null;
    canvas.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      last = this.place(event);
    };
    canvas.onpointermove = (event) => {
      if (!last || !event.isPrimary) return;
      this.pen.beginPath();
      this.pen.moveTo(...last);
      this.pen.lineTo(...(last = this.place(event)));
      this.pen.stroke();
    };
    canvas.onpointerup = canvas.onpointercancel = () => (last = null);
    this.clear();
  }

  place({ offsetX, offsetY }) {
    const scale = this.canvas.width / this.canvas.clientWidth;
    return [offsetX * scale, offsetY * scale];
  }

  clear() {
    this.pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  picture() {
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }
}
