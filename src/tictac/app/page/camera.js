// A live view of the camera, and a still from it.

export class Camera {
  constructor(video) {
    this.video = video;
  }

  get isOn() {
    return Boolean(this.video.srcObject);
  }

  async start(outdated) {
    const wanted = { video: { facingMode: "environment", width: { ideal: 1280 } } };
    const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(({ message }) => {
      throw new Error(`The camera cannot be used: ${message}.`);
    });
    if (outdated()) return stream.getTracks().forEach((track) => track.stop());
    this.video.srcObject = stream;
    await this.video.play();
  }

  stop() {
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
    this.video.srcObject = null;
  }

  picture() {
    const still = new OffscreenCanvas(this.video.videoWidth, this.video.videoHeight);
    still.getContext("2d").drawImage(this.video, 0, 0);
    return still.convertToBlob();
  }
}
