// The assessor's page: joins the session to the screen and the controls.

import { Clock } from "./clock.js";
import { control } from "./controls.js";
import { $, gradeButtons, gradeOf } from "./dom.js";
import * as drafts from "./drafts.js";
import { openHistory } from "./history.js";
import { dismissWarnings, showSaving, showWarning } from "./messages.js";
import * as reader from "./reader.js";
import { Session } from "./session.js";
import { Sight } from "./sight.js";
import { Store } from "./storage.js";

const RENEW_MILLISECONDS = 20000;
const settings = document.body.dataset;
const remembered = new Store("page");
const otherTabs = new BroadcastChannel(settings.tag);
const clock = new Clock(Number(settings.idleSeconds));
const sight = new Sight(showControls);
const session = new Session(update);
let shown = null;

const covered = () => Boolean(document.querySelector("dialog[open]"));

function update(event) {
  const { card, state, outbox } = session;
  const finished = !card && state?.hand.length === 0 && !outbox.unsaved.length;
  if (finished || card) {
    $("work").hidden = finished;
    $("finished").hidden = !finished;
  }
  $("work").setAttribute("aria-busy", String(!card));
  for (const ending of $("finished").children) ending.hidden = ending.id !== `end-${state?.idle}`;
  if (card !== shown) changeTo(card);
  if (card) reader.showProgress(state?.hand.find(({ topic }) => topic === card.topic) ?? card);
  $("done").textContent = (state?.done ?? 0).toLocaleString("en");
  $("hint").hidden = state?.done !== 0 || Boolean(settings.guidelines);
  showSaving(session, event);
  showWarning(event);
  showControls();
  if (event?.token) otherTabs.postMessage("saved");
}

function changeTo(card) {
  shown = card;
  if (card) reader.showCard(card);
  $("note").value = card ? (drafts.noteOf(card) ?? card.own?.note ?? "") : "";
  sight.restart();
}

function showControls() {
  const dead = Boolean(session.failure?.dead);
  for (const each of [...gradeButtons, $("skip"), $("note")]) each.disabled = dead || !session.card;
  $("undo").disabled = dead || !session.canUndo;
  // Not `disabled`, which would make the buttons flicker with every document.
  for (const button of [...gradeButtons, $("skip"), $("undo")]) {
    button.setAttribute("aria-disabled", String(button.disabled || !sight.seen));
  }
  clock.follow(covered() || dead ? null : session.card);
}

function onceSeen(button, action) {
  const act = () => {
    clock.tick();
    action();
    sight.restart();
  };
  control(button, act, sight);
}

function openGuidelines() {
  $("guidelines").showModal();
  showControls();
}

function refresh() {
  // If the page moved on in the middle of a note, the rest of it would be taken for keys.
  if (!document.hidden) session.refresh(document.activeElement === $("note"));
}

for (const button of gradeButtons) {
  onceSeen(button, () => session.answer(gradeOf(button), $("note").value));
}
onceSeen($("skip"), () => session.skip($("note").value));
onceSeen($("undo"), () => session.undo());
control($("open-history"), () => {
  openHistory(session);
  showControls();
});
control($("open-guidelines"), openGuidelines);
control($("open-topic"), reader.toggleTopic);
control($("original"), reader.toggleOriginal);
control($("next-mark"), reader.nextHighlight);
control($("dismiss"), dismissWarnings);
$("note").oninput = () => drafts.setNote(session.card, $("note").value);

for (const dialog of document.querySelectorAll("dialog")) {
  const close = () => dialog.close();
  control($(`close-${dialog.id}`), close);
  // The `close` event comes late, and a key pressed before it would find the document "seen".
  new MutationObserver(() => {
    sight.restart();
    if (!covered()) $("document").focus();
  }).observe(dialog, { attributeFilter: ["open"] });
}
$("guidelines").onclose = () => remembered.set("guidelines", settings.guidelines);

otherTabs.onmessage = refresh;
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
setInterval(() => {
  // Asking keeps the pairs in hand, so someone who has walked away stops asking.
  if (!session.card || !clock.idle) refresh();
}, RENEW_MILLISECONDS);
addEventListener("beforeunload", (event) => {
  const { outbox, failure } = session;
  const leavingForNewLink = failure?.dead && outbox.durable;
  if (outbox.unsaved.length && !leavingForNewLink) event.preventDefault();
});

if (settings.guidelines && settings.guidelines !== remembered.get("guidelines")) openGuidelines();
session.refresh();
sight.restart();
update();
