// Which document is in view, and what the assessor's actions and the server's replies do to that.
//
// A card is a pair with its topic, its text and `own`, the assessor's standing answer. Every answer
// and undo names the answer that it was made in sight of, so it never replaces a newer one.

import * as drafts from "./drafts.js";
import { Outbox } from "./outbox.js";
import { pairOf, same } from "./pairs.js";
import { Trail } from "./trail.js";

const TAKE_BACK = ["undo", "resume"]; // of an answer, and of a skip

export class Session {
  card = null; // in view
  state = null; // the server's latest reply
  failure = null; // why the latest request failed
  outbox = new Outbox((item, reply) => this.#received(item, reply));
  #trail = new Trail();
  #listener;

  // `listener` is called after every change, with what happened if that is worth saying.
  constructor(listener) {
    this.#listener = listener;
  }

  get canUndo() {
    return Boolean(this.#lastAction()) && !this.#awaitsReturn();
  }

  // With `stay`, the document in view stays even if it has been judged elsewhere.
  refresh(stay = false) {
    this.outbox.refresh(this.card && !stay ? pairOf(this.card) : null);
  }

  answer(grade, note) {
    const { card } = this;
    const token = this.#send("answer", card, { grade, note, seen: card.own?.number ?? 0 });
    drafts.discard(card);
    this.#trail.add("answer", card, token, note);
    this.open(null);
  }

  skip(note) {
    const { own, overruled } = this.card;
    // Keeping a grade must still save a note that was added to it.
    if (own && !overruled && note !== own.note) return this.answer(own.grade, note);
    this.#trail.add("skip", this.card, this.#send("skip", this.card), note);
    this.open(null);
  }

  undo() {
    const last = this.#lastAction();
    this.#trail.remove(last.token);
    drafts.setNote(last, last.note);
    if (last.action === "skip") this.outbox.add("resume", pairOf(last));
    else this.#send("undo", last, { seen: last.token ?? last.number });
    this.open(last.card ?? null);
  }

  // With null, the next in hand.
  open(card) {
    this.card = card ?? this.#next();
    this.#listener();
  }

  #send(action, pair, more) {
    return this.outbox.add(action, { ...pairOf(pair), seconds: drafts.takeSeconds(pair), ...more });
  }

  // Before this tab's first action comes the latest answer in the ledger.
  #lastAction() {
    return this.#trail.last ?? (this.outbox.unsaved.length ? null : this.state?.latest);
  }

  #waiting(pair) {
    return this.outbox.unsaved.findLast(({ body }) => same(body, pair))?.action;
  }

  // A document was taken back, and only the server has its text.
  #awaitsReturn() {
    return !this.card && TAKE_BACK.includes(this.outbox.unsaved.at(-1)?.action);
  }

  #next() {
    if (TAKE_BACK.includes(this.outbox.unsaved.at(-1)?.action)) return null;
    const open = (card) => !["answer", "skip"].includes(this.#waiting(card));
    return this.state?.hand.find(open) ?? null;
  }

  #received({ action, body }, reply) {
    if (reply instanceof Error) return this.#failed(action, body, reply);
    this.failure = null;
    this.state = reply;
    let event = { kind: reply.stale ? `stale ${action}` : action, ...body, own: reply.pair?.own };
    if (TAKE_BACK.includes(action) && !this.outbox.unsaved.length) {
      if (!this.card || this.#outdates(reply.pair)) this.card = reply.pair;
      if (reply.stale && drafts.noteOf(body) !== undefined) drafts.setNote(body, undefined);
    } else if (this.#outdates(reply.pair)) {
      // Under a stale reply the warning about that matters more.
      if (!reply.stale) event = { kind: "changed elsewhere", ...reply.pair };
      this.card = null;
    }
    this.card ??= this.#next();
    this.#listener(event);
  }

  // Whether the standing answer to the document in view is no longer the one that it shows.
  #outdates(pair) {
    if (!same(pair, this.card) || this.#waiting(pair)) return false;
    return pair.own?.number !== this.card.own?.number;
  }

  #failed(action, body, error) {
    if (!error.refused) {
      this.failure = error;
      return this.#listener();
    }
    this.#trail.remove(body.token);
    if (body.note) drafts.setNote(body, body.note);
    if (action === "hand") this.card = null; // the pair in view has left the pool
    this.state &&= { ...this.state, hand: this.state.hand.filter((card) => !same(card, body)) };
    if (action !== "hand" || body.showing) this.refresh();
    this.#listener({ kind: "refused", ...(body.showing ?? body), cause: error.message });
  }
}
