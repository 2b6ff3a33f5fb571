// Sends what the organiser asks for, puts the server's question, and shows the outcome.

import { $, say } from "./dom.js";

const OUTCOME = "organiser-outcome";
let busy = false;

// `verb` is written on the button that confirms. One request runs at a time, so a double click
// acts once.
export async function act(action, fields, verb = "") {
  if (busy) return;
  busy = true;
  let reply = await post(action, fields);
  if (reply.question && !reply.link && !reply.failed) {
    const confirmed = await ask(reply, verb);
    reply = confirmed ? await post(action, { ...fields, confirmed }) : {};
  }
  if (reply.question) await ask(reply);
  if (reply.next) location.replace(reply.next);
  else if (reply.done || reply.link) reload(reply.done ?? "");
  else busy = false;
}

export function showLastOutcome() {
  say("outcome", sessionStorage.getItem(OUTCOME) ?? "");
  sessionStorage.removeItem(OUTCOME);
  $("outcome").onclick = () => say("outcome", "");
}

function reload(outcome) {
  sessionStorage.setItem(OUTCOME, outcome);
  location.reload();
}

// A failure comes back as something to show, like any other reply.
async function post(action, fields) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(action, { method: "POST", headers, body: JSON.stringify(fields) });
    const reply = await response.json();
    if (response.ok) return reply;
    return { question: "That was not done", detail: `The reason: ${reply.detail}`, failed: true };
  } catch {
    const detail = "Reload the page to see whether it was done.";
    return { question: "The server did not answer", detail, failed: true };
  }
}

// Resolves to whether the organiser confirmed.
function ask({ question, detail = "", link = "" }, verb = "") {
  say("question", question);
  say("detail", detail);
  say("confirm", verb);
  say("close", verb ? "Cancel" : "Close");
  say("copy", link && "Copy");
  Object.assign($("link"), { value: link, hidden: !link });
  $("copy").onclick = copyLink;
  // The second click of a double click may land on the dialog that the first one opened.
  $("confirm").onclick = (event) => event.detail > 1 || $("dialog").close("confirmed");
  $("close").onclick = () => $("dialog").close();
  $("dialog").returnValue = "";
  $("dialog").showModal();
  return new Promise((resolve) => {
    $("dialog").onclose = () => resolve($("dialog").returnValue === "confirmed");
  });
}

async function copyLink() {
  $("link").select();
  try {
    await navigator.clipboard.writeText($("link").value);
    say("copy", "Copied");
  } catch {
    // Browsers offer the clipboard only over HTTPS and on localhost.
    say("detail", "The link is selected. Copy it with the keyboard or the menu.");
  }
}
