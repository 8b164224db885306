// A tab's whole state, in one place. Every change draws the tab anew, so that no part of it can fall behind.

export class Store {
  // `kept` is the part that survives a reload, and `passing` the part that does not. If it `isLasting`, a new tab
  // starts from it too, which is how a phone opens the new link of a server that was started again.
  constructor(name, kept, passing, draw, isLasting = false) {
    const places = isLasting ? ["sessionStorage", "localStorage"] : ["sessionStorage"];
    Object.assign(this, { name: `tictac-${name}-2`, keys: Object.keys(kept), draw, places });
    this.state = { ...kept, ...this.#load(), ...passing };
  }

  set(changes) {
    Object.assign(this.state, changes);
    if (this.keys.some((key) => key in changes)) this.#save();
    this.draw(this.state);
  }

  #load() {
    try {
      return JSON.parse(this.places.map((place) => window[place].getItem(this.name)).find(Boolean) ?? "{}");
    } catch {
      return {};
    }
  }

  #save() {
    try {
      const text = JSON.stringify(Object.fromEntries(this.keys.map((key) => [key, this.state[key]])));
      this.places.forEach((place) => window[place].setItem(this.name, text));
    } catch {
      // Storage may be full or switched off. The page works without it.
    }
  }
}
