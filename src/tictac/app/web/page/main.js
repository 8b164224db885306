// Shows the section that the address names.

import { element } from "./board.js";
import "./judge.js";
import "./play.js";
import "./watch.js";

function route() {
  const current = ["#judge", "#watch"].includes(location.hash) ? location.hash.slice(1) : "play";
  for (const link of document.querySelectorAll("nav a")) {
    const name = link.hash.slice(1);
    link.ariaCurrent = String(name === current);
    element(`${name}-view`).hidden = name !== current;
  }
}

window.addEventListener("hashchange", route);
route();
