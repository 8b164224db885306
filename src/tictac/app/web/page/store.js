// A tab's whole state, in one place. Every change draws the tab anew, so that no part of it can fall behind.

export class Store {
  // `kept` is the part that survives a reload, and `passing` the part that does not.
  constructor(name, kept, passing, draw) {
    Object.assign(this, { name: `tictac-${name}-2`, keys: Object.keys(kept), draw });
    this.state = { ...kept, ...this.#load(), ...passing };
  }

  set(changes) {
    Object.assign(this.state, changes);
    if (this.keys.some((key) => key in changes)) this.#save();
    this.draw(this.state);
  }

  #load() {
    try {
      return JSON.parse(sessionStorage.getItem(this.name));
    } catch {
      return {};
    }
  }

  #save() {
    try {
      sessionStorage.setItem(this.name, JSON.stringify(Object.fromEntries(this.keys.map((key) => [key, this.state[key]]))));
    } catch {
      // Storage may be full or switched off. The page works without it.
    }
  }
}
