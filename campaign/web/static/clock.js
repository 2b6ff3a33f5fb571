// Reading time: a pause counts up to a limit, and a hidden page not at all.

import { addSeconds } from "./drafts.js";
import { randomToken, Store } from "./storage.js";

const TICK_MILLISECONDS = 1000;
const ACTIVITY = ["keydown", "pointerdown", "pointermove", "wheel", "scroll", "focus"];

export class Clock {
  #pair = null;
  #counted = performance.now(); // up to this moment
  #active = performance.now();
  #visible = !document.hidden;
  #limit;
  // Of two windows side by side, only the one that was used last counts.
  #shared = new Store("clock");
  #tab = randomToken();

  constructor(idleSeconds) {
    this.#limit = 1000 * idleSeconds;
    const use = () => this.#use();
    for (const name of ACTIVITY) addEventListener(name, use, { capture: true, passive: true });
    document.addEventListener("visibilitychange", () => {
      this.tick();
      this.#use();
    });
    addEventListener("pagehide", () => this.tick());
    setInterval(() => this.tick(), TICK_MILLISECONDS);
    this.#use();
  }

  get idle() {
    return performance.now() - this.#active > this.#limit;
  }

  // From now on the time goes to this pair's draft, or with null to none.
  follow(pair) {
    if (pair === this.#pair) return;
    this.tick();
    if (!this.#pair) this.#active = performance.now(); // waiting for a document is not a pause
    this.#pair = pair;
  }

  tick() {
    const now = performance.now();
    const worked = Math.min(now, this.#active + this.#limit) - this.#counted;
    if (worked > 0 && this.#pair && this.#visible && this.#usedLast) {
      addSeconds(this.#pair, worked / 1000);
    }
    this.#counted = now;
    this.#visible = !document.hidden;
  }

  get #usedLast() {
    return (this.#shared.get("tab") ?? this.#tab) === this.#tab;
  }

  #use() {
    // A spell that does not count ends here. Ticking at every move of the pointer would be slow.
    if (this.idle || !this.#usedLast) this.tick();
    this.#active = performance.now();
    if (!document.hidden && this.#shared.get("tab") !== this.#tab) {
      this.#shared.set("tab", this.#tab);
    }
  }
}
