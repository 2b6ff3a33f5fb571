// Draws a topic and a document.

import { $, element, gradeButtons, gradeOf, labelOf, say } from "./dom.js";

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;
let shown = null;
let markAt = -1;

export function showCard(card) {
  const newTopic = Boolean(shown) && shown.topic !== card.topic;
  shown = card;
  $("new-topic").hidden = !newTopic;
  for (const id of ["topic", "title", "description", "narrative", "docid"]) {
    $(id).textContent = card[id];
    $(id).dir = directionOf(card[id]);
  }
  if (newTopic) $("about").scrollTop = 0;
  const context = [
    card.opinions && `The assessors said: ${card.opinions.map(labelOf).join(" · ")}.`,
    card.own && `You said: ${labelOf(card.own.grade)}.`,
    card.overruled && `A later ruling stands: ${labelOf(card.overruled.grade)}.`,
    card.own && "Choose again, or skip to keep it.",
  ];
  say("context", context.filter(Boolean).join(" "));
  for (const button of gradeButtons) {
    button.setAttribute("aria-pressed", String(card.own?.grade === gradeOf(button)));
  }
  $("original").hidden = !card.original;
  showText(false);
  showTopic(false);
  $("document").focus();
}

export function showProgress({ judged, left }) {
  const adjudicating = judged === undefined;
  $("progress").hidden = adjudicating;
  Object.assign($("progress"), { max: (judged ?? 0) + left || 1, value: judged ?? 0 });
  const inTopic = `This topic: ${judged} judged, up to ${left} to come`;
  say("left", adjudicating ? `${left} to adjudicate` : inTopic);
}

export function toggleOriginal() {
  showText($("original").getAttribute("aria-pressed") !== "true");
}

// On a small screen the topic is folded to its title.
export function toggleTopic() {
  showTopic($("open-topic").getAttribute("aria-expanded") !== "true");
}

export function nextHighlight() {
  const marks = $("text").querySelectorAll("mark");
  if (!marks.length) return;
  marks[markAt]?.classList.remove("current");
  markAt = (markAt + 1) % marks.length;
  marks[markAt].classList.add("current");
  marks[markAt].scrollIntoView({ block: "center" });
}

function showTopic(whole) {
  $("open-topic").setAttribute("aria-expanded", String(whole));
}

function showText(original) {
  const stretches = shown.text ?? ["The text of this document is not at hand."];
  const blank = stretches.length === 1 && !stretches[0];
  if (original) $("text").replaceChildren(element("pre", shown.original, { dir: "auto" }));
  else $("text").replaceChildren(paragraphsOf(blank ? ["This document has no text."] : stretches));
  $("original").setAttribute("aria-pressed", String(original));
  $("next-mark").hidden = original || stretches.length === 1;
  $("document").scrollTop = 0;
  markAt = -1;
}

// `stretches` are plain and marked in turn.
function paragraphsOf(stretches) {
  const all = document.createDocumentFragment();
  all.append(element("p"));
  stretches.forEach((stretch, at) => {
    const [first, ...others] = stretch.split("\n\n");
    all.lastChild.append(at % 2 ? element("mark", first) : first);
    for (const text of others) all.append(element("p", text));
  });
  for (const paragraph of all.children) paragraph.dir = directionOf(paragraph.textContent);
  return all;
}

// By most of its letters. The browser would go by the first, which may be a Latin name.
function directionOf(text) {
  const rightToLeft = text.match(RIGHT_TO_LEFT)?.length;
  return rightToLeft && 2 * rightToLeft > (text.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}
