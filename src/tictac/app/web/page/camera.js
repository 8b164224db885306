// A live view of the camera, and a still from it.

const ADVICE = {
  NotAllowedError: "Allow the camera for this page, with the icon beside its address, and press Camera again. Or open a file.",
  NotFoundError: "No camera was found. Connect one, or open a file.",
  NotReadableError: "Another program may be using the camera. Close it, and press Camera again.",
};

export class Camera {
  constructor(video) {
    this.video = video;
  }

  // It stays on until `signal` aborts, even if that happens while it is starting.
  async start(signal, onLost) {
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } });
      const stop = () => {
        stream.getTracks().forEach((track) => track.stop());
        if (this.video.srcObject === stream) this.video.srcObject = null;
      };
      if (signal.aborted) return stop();
      signal.addEventListener("abort", stop);
      stream.getVideoTracks()[0].onended = onLost;
      this.video.srcObject = stream;
      await this.video.play();
    } catch ({ name, message }) {
      throw new Error(ADVICE[name] ?? `${message}. Open a file instead.`);
    }
  }

  picture() {
    const still = new OffscreenCanvas(this.video.videoWidth, this.video.videoHeight);
    still.getContext("2d").drawImage(this.video, 0, 0);
    return still.convertToBlob({ type: "image/jpeg", quality: 0.92 });
  }
}
