// Pictures that are chosen, dropped or pasted, and what to say of anything else.

import { Refusal } from "./server.js";

const MAX_UPLOAD_MEGABYTES = 50;

// A long name would push the rest of a message out of its box.
export const shortened = (name) => (name.length > 24 ? `${[...name].slice(0, 13).join("")}…${[...name].slice(-10).join("")}` : name);

export function listenForPictures(choosers, onPicture, onOther) {
  const receive = (data) => {
    const entry = [...data.items].find((item) => item.kind === "file")?.webkitGetAsEntry();
    if (entry?.isDirectory) return onOther(`${shortened(entry.name)} is a folder. Open it, and drop one picture.`);
    if (data.files.length > 1) return onOther(`Those are ${data.files.length} files. Take one picture at a time.`);
    if (data.files.length) return onPicture(data.files[0]);
    const isLink = data.types.includes("text/uri-list") || /^https?:/.test(data.getData("text/plain"));
    onOther(isLink ? "That is a link, and this page fetches nothing. Save the picture, and drop the file." : "That is text, not a picture.");
  };
  for (const chooser of choosers) {
    chooser.onchange = () => {
      if (chooser.files.length) onPicture(chooser.files[0]);
      chooser.value = ""; // so that the same file can be chosen again
    };
  }
  document.addEventListener("paste", ({ clipboardData }) => {
    if (clipboardData.files.length || location.hash === "#judge") receive(clipboardData);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer);
  });
}

// Read here, since an upload that fails on the file looks just like one that fails on the server.
export async function contentsOf(file, name) {
  if (file.size > MAX_UPLOAD_MEGABYTES * 1e6) throw new Refusal(`${name}: larger than the limit of ${MAX_UPLOAD_MEGABYTES} MB`);
  return new Blob([await file.arrayBuffer().catch(() => {
    throw new Refusal(`${name}: cannot be opened. It may be a folder, or have been moved`);
  })]);
}
