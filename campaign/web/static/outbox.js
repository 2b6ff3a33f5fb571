// Actions wait here, and in the browser's storage, until the server has them on disk.
// Each has a token, so sending one again is harmless.

import { randomToken, Store } from "./storage.js";

const RETRY_MILLISECONDS = 2000;
const TIMEOUT_MILLISECONDS = 90000;

// An error is `refused` if sending the same again cannot help, and `dead` if the link has stopped.
export async function post(action, body = {}) {
  const response = await fetch(action, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
  }).catch(() => {
    throw new Error("the server cannot be reached.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const error = new Error(reply?.detail ?? `the server answered ${response.status}.`);
  throw Object.assign(error, { refused: response.status === 422, dead: Boolean(reply?.dead) });
}

export class Outbox {
  items = [];
  durable = true; // every waiting action would outlast the page
  #store = new Store("outbox"); // one key an action, so that two tabs never overwrite each other's
  #listener;
  #sending = null;
  #wake = () => {};

  // `listener` is given each item with the server's reply, or with an Error.
  constructor(listener) {
    this.#listener = listener;
    this.items = this.#stored().sort((a, b) => a.at - b.at);
    addEventListener("online", () => this.#wake());
  }

  get unsaved() {
    return this.items.filter(({ action }) => action !== "hand");
  }

  // Returns the action's token.
  add(action, body) {
    const token = randomToken();
    // Its place is after all that waits in any tab. A clock could be set back.
    const at = 1 + Math.max(0, ...[...this.#stored(), ...this.unsaved].map((each) => each.at));
    const item = { action, body: { ...body, token }, at, key: token };
    this.durable = this.#store.set(item.key, item) && this.durable;
    this.#push(item);
    return token;
  }

  // Asks what to judge, after all that waits. `showing` is the pair in view, if any.
  refresh(showing) {
    // One that is already on its way may have been answered before the change that prompts this.
    if (this.items.length > 1 && this.items.at(-1).action === "hand") this.items.pop();
    this.#push({ action: "hand", body: { showing } });
  }

  // Resolves when nothing waits, or after `milliseconds`.
  settled(milliseconds) {
    this.#wake();
    return Promise.race([this.#sending, new Promise((go) => setTimeout(go, milliseconds))]);
  }

  // Another tab may remove one while they are being read.
  #stored() {
    return this.#store.all().filter(({ action }) => action);
  }

  #push(item) {
    this.items.push(item);
    this.#sending ??= this.#send();
  }

  async #send() {
    while (this.items.length) {
      const [item] = this.items;
      const reply = await post(item.action, item.body).catch((error) => error);
      const again = reply instanceof Error && !reply.refused;
      if (!again) {
        this.items.shift();
        if (item.key) this.#store.delete(item.key);
      }
      try {
        this.#listener(item, reply);
      } catch (error) {
        reportError(error); // a fault in showing a reply must not hold up later answers
      }
      if (reply.dead) return; // the rest stays in storage, for the person's next link
      if (again) await this.#pause();
    }
    this.#sending = null;
  }

  #pause() {
    return new Promise((go) => {
      this.#wake = go;
      setTimeout(go, RETRY_MILLISECONDS);
    });
  }
}
