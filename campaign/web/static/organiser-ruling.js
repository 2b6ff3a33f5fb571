// The organiser's ruling on the pair that is open.

import { $, gradeButtons, gradeOf } from "./dom.js";
import { act } from "./organiser-requests.js";

export function connectRuling() {
  const { pair, idleSeconds } = $("ruling").dataset;
  const send = (action, fields) => {
    // The time since the page opened counts as work, up to the track's limit for a pause.
    const seconds = Math.min(performance.now() / 1000, Number(idleSeconds));
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    act(action, { ...JSON.parse(pair), seconds, token, ...fields });
  };
  for (const button of gradeButtons) {
    button.onclick = (event) => {
      // The page may have reloaded between the two clicks of a double click.
      if (event.detail < 2) send("rule", { grade: gradeOf(button), note: $("note").value });
    };
  }
  $("undo-ruling")?.addEventListener("click", (event) => {
    if (event.detail < 2) send("undo-ruling", {});
  });
}
