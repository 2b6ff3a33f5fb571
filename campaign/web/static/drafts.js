// The note and the reading time of each pair that have not been sent yet. All tabs share them.

import { keyOf } from "./pairs.js";
import { Store } from "./storage.js";

const MOST_SECONDS = 86400; // the server refuses more
const store = new Store("draft");

function change(pair, changes) {
  store.set(keyOf(pair), { ...store.get(keyOf(pair)), ...changes });
}

export function noteOf(pair) {
  return store.get(keyOf(pair))?.note;
}

export function setNote(pair, note) {
  change(pair, { note });
}

export function addSeconds(pair, seconds) {
  change(pair, { seconds: secondsOf(pair) + seconds });
}

// They leave the draft as they are taken, so they are sent once.
export function takeSeconds(pair) {
  const seconds = secondsOf(pair);
  if (noteOf(pair) === undefined) discard(pair);
  else change(pair, { seconds: 0 });
  return Math.min(seconds, MOST_SECONDS);
}

export function discard(pair) {
  store.delete(keyOf(pair));
}

function secondsOf(pair) {
  return store.get(keyOf(pair))?.seconds ?? 0;
}
