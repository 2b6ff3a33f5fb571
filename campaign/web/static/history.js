// The list of the assessor's latest answers.

import { $, element, labelOf, say } from "./dom.js";
import { post } from "./outbox.js";
import { pairOf } from "./pairs.js";

const SAVING_MILLISECONDS = 3000;

// The dialog opens at once, so that keys typed while it loads cannot grade the document behind it.
export async function openHistory(session) {
  $("answers").replaceChildren();
  $("find").value = "";
  say("history-state", "Loading…");
  $("history").showModal();
  try {
    await session.outbox.settled(SAVING_MILLISECONDS);
    if (session.outbox.unsaved.length) throw new Error("your latest answers are not saved yet.");
    const answers = await post("history");
    $("answers").replaceChildren(...answers.map((answer) => buttonFor(answer, session)));
    say("history-state", answers.length ? "Choose one to revise it." : "You have no answers yet.");
    if (document.activeElement !== $("find")) $("answers").firstElementChild?.focus();
  } catch (error) {
    say("history-state", `No history: ${error.message}`);
  }
}

function buttonFor(answer, session) {
  const button = element("button");
  button.append(
    element("span", `Topic ${answer.topic} · ${answer.docid}`, { className: "muted small" }),
    element("strong", labelOf(answer.grade)),
    element("span", answer.line, { className: "line", dir: "auto" }),
  );
  if (answer.note) button.append(element("em", answer.note, { className: "line", dir: "auto" }));
  button.onclick = async () => {
    try {
      const card = await post("revisit", pairOf(answer));
      if (!$("history").open) return;
      $("history").close();
      session.open(card);
    } catch (error) {
      say("history-state", `It cannot be opened: ${error.message}`);
    }
  };
  return button;
}

$("find").oninput = () => {
  const sought = $("find").value.toLowerCase();
  for (const button of $("answers").children) {
    button.hidden = !button.textContent.toLowerCase().includes(sought);
  }
};

$("history").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [$("find"), ...$("answers").querySelectorAll("button:not([hidden])")];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});
