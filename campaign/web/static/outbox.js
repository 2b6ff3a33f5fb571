// Answers wait here, and in the browser's storage, until the server has them on disk.
// Each has a token, so sending one again is harmless.

const RETRY_MILLISECONDS = 2000;

export async function post(action, body = {}) {
  const response = await fetch(action, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(90000),
  }).catch(() => {
    throw new Error("the server cannot be reached.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const cause = reply?.detail ?? `the server answered ${response.status}.`;
  throw Object.assign(new Error(cause), { final: response.status === 422 });
}

export class Outbox {
  items = [];
  #prefix;
  #sending = false;
  #listener;

  // One storage key an item, so that two tabs never overwrite each other's.
  constructor(listener) {
    this.#listener = listener;
    this.#prefix = `outbox ${location.pathname.split("/")[2]} `;
    stored(() => {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      this.items = keys.map((key) => JSON.parse(localStorage.getItem(key)));
      this.items.sort((a, b) => a.at - b.at);
    });
  }

  add(action, body = {}) {
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const at = Math.max(Date.now(), (this.items.at(-1)?.at ?? 0) + 1);
    const item = { action, body: { ...body, token }, at };
    this.items.push(item);
    if (action === "answer" || action === "undo") {
      stored(() => localStorage.setItem(this.#prefix + token, JSON.stringify(item)));
    }
    this.#send();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.items.length) {
      const [item] = this.items;
      const reply = await post(item.action, item.body).catch((error) => error);
      const failed = reply instanceof Error;
      if (!failed || reply.final) {
        this.items.shift();
        stored(() => localStorage.removeItem(this.#prefix + item.body.token));
      }
      this.#listener(item, reply);
      if (failed && !reply.final) await new Promise((go) => setTimeout(go, RETRY_MILLISECONDS));
    }
    this.#sending = false;
  }
}

function stored(use) {
  try {
    use();
  } catch {
    // Storage is off or full. The answers still wait in memory.
  }
}
