// Whether what is on screen has been there long enough to see. Input before that was meant for
// the document before it.

const SIGHT_MILLISECONDS = 300;

export class Sight {
  #since = Infinity;
  #attempt = 0;
  #listener;

  // `listener` is called whenever `seen` may have changed.
  constructor(listener) {
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.restart());
  }

  get seen() {
    return this.#since < Infinity;
  }

  // `moment` is an event's time stamp: a busy page handles a key long after it was pressed.
  seenAt(moment) {
    return moment >= this.#since;
  }

  async restart() {
    const attempt = ++this.#attempt;
    this.#since = Infinity;
    this.#listener();
    // The second frame starts only once the first is painted. A hidden page gets no frames.
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    await new Promise((go) => setTimeout(go, SIGHT_MILLISECONDS));
    if (attempt !== this.#attempt || document.hidden) return;
    this.#since = performance.now();
    this.#listener();
  }
}
