// What the page says about saving, and about answers that did not count.

import { $, labelOf, say } from "./dom.js";

const ELSEWHERE = "in another tab or browser";

export function showSaving({ outbox, failure }, event) {
  const count = outbox.unsaved.length;
  say("trouble", failure ? troubleOf(failure, count) : "");
  if (count) $("saved").textContent = failure ? `${count} not saved` : "Saving…";
  else if (event && event.kind !== "hand") $("saved").textContent = outcomeOf(event);
}

// A warning stays until it is dismissed, since the assessor is by then reading something else.
export function showWarning(event) {
  const warning = event && warningOf(event);
  if (!warning) return;
  $("warnings").append(Object.assign(document.createElement("p"), { textContent: warning }));
  $("notice").hidden = false;
}

export function dismissWarnings() {
  $("warnings").replaceChildren();
  $("notice").hidden = true;
}

function troubleOf(failure, count) {
  if (failure.dead) {
    const kept = count ? " Open it in this browser, and what is not saved yet will be sent." : "";
    return `This link no longer works. Ask the organiser for your new one.${kept}`;
  }
  return `${count ? "Not saved yet" : "Waiting"}: ${failure.message} This page keeps trying.`;
}

function outcomeOf({ kind, docid, grade }) {
  const outcomes = {
    answer: `Saved ${docid}: ${labelOf(grade)}`,
    undo: `Undone ${docid}`,
    skip: `Skipped ${docid}`,
    resume: `Back to ${docid}`,
    "changed elsewhere": `${docid} was judged ${ELSEWHERE}`,
  };
  return outcomes[kind] ?? "";
}

function warningOf({ kind, docid, grade, own, cause }) {
  const stands = own ? `“${labelOf(own.grade)}” stands` : "no answer stands";
  const changed = `you changed it ${ELSEWHERE}, and ${stands}`;
  const warnings = {
    "stale answer": `“${labelOf(grade)}” for ${docid} does not count: ${changed}. See History.`,
    "stale undo": `Nothing was undone for ${docid}: ${changed}.`,
    refused: `Not saved${docid ? ` for ${docid}` : ""}: ${cause} Reload the page.`,
  };
  return warnings[kind];
}
