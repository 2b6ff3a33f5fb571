// Turns clicks, taps and keys into actions, and lets through only those that were meant.

import { $ } from "./dom.js";
import { meaningOf } from "./keys.js";

const actions = new Map();
let pressedAt = 0;

// With `sight`, the action counts only if it began after the screen had been seen.
export function control(button, action, sight = null) {
  const act = (moment) => {
    if (!button.disabled && !button.hidden && (!sight || sight.seenAt(moment))) action();
  };
  actions.set(button, act);
  button.addEventListener("click", ({ detail: clicks, timeStamp }) => {
    if (sight && clicks > 1) return; // the rest of a double click, however slow
    act(clicks ? pressedAt : timeStamp);
  });
}

addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), { capture: true });

addEventListener("keydown", (event) => {
  if (event.target === $("note")) {
    const done = ["Enter", "Escape"].includes(event.key) && !event.isComposing;
    if (done) $("document").focus();
    return;
  }
  // A held Enter would click the button under it again and again.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.target instanceof HTMLInputElement) return;
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("#page");
  const key = meaningOf(event);
  const target = [...scope.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  if (event.repeat) return;
  if (actions.has(target)) actions.get(target)(event.timeStamp);
  else target.focus();
});
