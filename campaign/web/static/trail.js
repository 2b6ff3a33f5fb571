// This tab's actions, for Undo to take back from the last. They outlast a reload.

import { pairOf } from "./pairs.js";
import { Store } from "./storage.js";

const MOST_ACTIONS = 200;

export class Trail {
  #store = new Store("trail", "sessionStorage");
  #steps = this.#store.get("steps") ?? [];

  get last() {
    return this.#steps.at(-1);
  }

  // `card` is the document as it was shown, which lets Undo bring it back without the server.
  add(action, card, token, note) {
    this.#keep([...this.#steps, { action, ...pairOf(card), token, note, card }]);
  }

  remove(token) {
    this.#keep(this.#steps.filter((step) => step.token !== token));
  }

  #keep(steps) {
    this.#steps = steps.slice(-MOST_ACTIONS);
    // Documents would fill the storage. After a reload the server sends them again.
    this.#store.set("steps", this.#steps.map(({ card, ...step }) => step));
  }
}
