// The assessor's page. All text from the server goes in as text nodes.

import { Clock } from "./clock.js";
import { Outbox, post } from "./outbox.js";

const RENEW_MILLISECONDS = 20000;
const $ = (id) => document.getElementById(id);
const gradeButtons = [...document.querySelectorAll("[data-grade]")];
const same = (a, b) => a.topic === b.topic && a.docid === b.docid;
const pairOf = ({ topic, docid }) => ({ topic, docid });
const gradeOf = (button) => (button.dataset.grade === "" ? null : Number(button.dataset.grade));

const clock = new Clock(Number(document.body.dataset.idleSeconds));
const outbox = new Outbox(received);
let state = null; // the server's last word
let card = null; // in view; only the assessor's own action replaces it
let refused = false;

function labelOf(grade) {
  const button = gradeButtons.find((each) => gradeOf(each) === grade);
  return button ? button.lastElementChild.textContent : String(grade);
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function complain(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}

function unsaved() {
  return outbox.items.filter(({ action }) => action === "answer" || action === "undo").length;
}

function received(item, reply) {
  if (reply instanceof Error) {
    refused = Boolean(reply.final);
    const start = unsaved() ? "Not saved yet" : "Waiting";
    complain(
      refused
        ? `Not saved: ${reply.message} Reload the page.`
        : `${start}: ${reply.message} This page keeps trying.`,
    );
  } else {
    state = reply;
    if (!refused) complain("");
    if (item.action === "answer") {
      $("saved").textContent = `Saved ${item.body.docid}: ${labelOf(item.body.grade)}`;
    } else if (item.action === "undo") {
      $("saved").textContent = `Undone ${item.body.docid}`;
    }
  }
  update();
}

function update() {
  const undoing = outbox.items.some(({ action }) => action === "undo");
  const waiting = (each) => outbox.items.some(({ body }) => same(body, each));
  if (!card && !undoing) {
    const next = state?.hand.find((each) => !waiting(each));
    if (next) show(next);
  }
  const finished = !card && state !== null && !state.hand.length && !unsaved();
  if (finished || card) {
    $("work").hidden = finished;
    $("finished").hidden = !finished;
  }
  if (unsaved()) $("saved").textContent = "Saving…";
  if (card) showProgress(state?.hand.find((each) => each.topic === card.topic) ?? card);
  $("done").textContent = (state?.done ?? 0).toLocaleString("en");
  for (const button of [...gradeButtons, $("skip")]) button.disabled = !card;
  $("undo").disabled = undoing || !lastAnswer();
  clock.run(Boolean(card));
}

function show(next) {
  card = next;
  $("new-topic").hidden = ["", card.topic].includes($("topic").textContent);
  for (const id of ["topic", "title", "description", "narrative", "docid"]) {
    $(id).textContent = card[id];
  }
  const text = document.createDocumentFragment();
  (card.text ?? ["The text of this document is not at hand."]).forEach((stretch, at) => {
    text.append(at % 2 ? element("mark", stretch) : stretch);
  });
  $("text").replaceChildren(text);
  const context = [
    card.opinions && `The assessors said: ${card.opinions.map(labelOf).join(" · ")}.`,
    card.own && `You said: ${labelOf(card.own.grade)}. Choose again, or skip to keep it.`,
  ].filter(Boolean);
  $("context").textContent = context.join(" ");
  $("context").hidden = !context.length;
  $("note").value = card.own?.note ?? "";
  for (const button of gradeButtons) {
    button.setAttribute("aria-pressed", String(card.own?.grade === gradeOf(button)));
  }
  $("work").hidden = false;
  $("document").scrollTop = 0;
  $("document").focus();
}

function showProgress({ judged, left }) {
  $("progress").hidden = judged === undefined;
  Object.assign($("progress"), { max: (judged ?? 0) + left || 1, value: judged ?? 0 });
  $("left").textContent =
    judged === undefined
      ? `${left} to adjudicate`
      : `This topic: ${judged} judged, up to ${left} to come`;
}

function lastAnswer() {
  return outbox.items.findLast(({ action }) => action === "answer")?.body ?? state?.latest;
}

function send(action, body) {
  card = null;
  refused = false;
  outbox.add(action, body);
  update();
}

for (const button of gradeButtons) {
  button.onclick = (event) => {
    if (event.detail > 1 && performance.now() - button.clicked < 350) return; // a double click
    button.clicked = performance.now();
    const said = { grade: gradeOf(button), note: $("note").value, seconds: clock.take() };
    send("answer", { ...pairOf(card), ...said });
  };
}
$("undo").onclick = () => send("undo", { ...pairOf(lastAnswer()), seconds: clock.take() });
$("skip").onclick = () => send(card.own ? "hand" : "skip", pairOf(card));
$("close-history").onclick = () => $("history").close();
$("open-history").onclick = async () => {
  try {
    $("answers").replaceChildren(...(await post("history")).map(historyButton));
    $("history").showModal();
    $("answers").firstElementChild?.focus();
  } catch (error) {
    complain(`No history: ${error.message}`);
  }
};

function historyButton(answer) {
  const button = element("button", "");
  const words = [`Topic ${answer.topic}`, answer.docid, answer.note].filter(Boolean);
  button.append(element("span", words.join(" · ")), element("strong", labelOf(answer.grade)));
  button.onclick = async () => {
    const earlier = await post("revisit", pairOf(answer)).catch((error) => complain(error.message));
    $("history").close();
    if (earlier) show(earlier);
    update();
  };
  return button;
}

addEventListener("keydown", (event) => {
  // A held key must not grade one unread document after another.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || $("history").open) return;
  const key = event.key.toLowerCase();
  if (event.target === $("note")) {
    if (key === "enter" || key === "escape") $("document").focus();
  } else if (key === "n") {
    event.preventDefault();
    $("note").focus();
  } else {
    [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.click();
  }
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
setInterval(() => {
  if (!outbox.items.length && !document.hidden && !(card && clock.idle)) outbox.add("hand");
}, RENEW_MILLISECONDS);

outbox.add("hand");
update();
