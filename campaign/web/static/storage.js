// What the page keeps in the browser, apart for each person in each campaign.

export class Store {
  #area;
  #prefix;
  #spare = new Map(); // holds what the browser would not, until the page closes

  // `area` is "localStorage", which all tabs share, or "sessionStorage", which is this tab's.
  constructor(name, area = "localStorage") {
    this.#area = area;
    // The tag starts the link's secret, so this also finds what was filed under a whole secret.
    this.#prefix = `${name} ${document.body.dataset.tag}`;
  }

  get(key) {
    if (this.#spare.has(key)) return this.#spare.get(key);
    return this.#use((area) => JSON.parse(area.getItem(this.#prefix + key)));
  }

  // Returns whether the value will outlast the page.
  set(key, value) {
    this.#spare.set(key, value);
    this.#use((area) => {
      area.setItem(this.#prefix + key, JSON.stringify(value));
      this.#spare.delete(key);
    });
    return !this.#spare.has(key);
  }

  delete(key) {
    this.#spare.delete(key);
    this.#use((area) => area.removeItem(this.#prefix + key));
  }

  // Each stored object, with its `key`.
  all() {
    const own = (this.#use(Object.keys) ?? []).filter((key) => key.startsWith(this.#prefix));
    const keys = own.map((key) => key.slice(this.#prefix.length));
    return keys.map((key) => ({ ...this.get(key), key }));
  }

  #use(action) {
    try {
      return action(window[this.#area]);
    } catch {
      return null; // storage is off or full
    }
  }
}

export function randomToken() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
