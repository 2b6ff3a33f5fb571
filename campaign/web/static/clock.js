// Working time: a pause counts up to a limit, and a hidden page not at all.

export class Clock {
  #worked = 0;
  #since = performance.now();
  #running = false;
  #limit;

  constructor(idleSeconds) {
    this.#limit = idleSeconds;
    for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "scroll"]) {
      addEventListener(name, () => this.#tick(), { capture: true, passive: true });
    }
    document.addEventListener("visibilitychange", () => this.#tick(document.hidden));
  }

  get idle() {
    return document.hidden || performance.now() - this.#since > 1000 * this.#limit;
  }

  // It runs only while there is a document to read.
  run(running) {
    if (running === this.#running) return;
    this.#tick();
    this.#running = running;
  }

  take() {
    this.#tick();
    const seconds = Math.min(this.#worked, 86400);
    this.#worked = 0;
    return seconds;
  }

  #tick(wasVisible = !document.hidden) {
    const now = performance.now();
    if (this.#running && wasVisible) {
      this.#worked += Math.min((now - this.#since) / 1000, this.#limit);
    }
    this.#since = now;
  }
}
