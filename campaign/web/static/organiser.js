// Connects the organiser's buttons and forms. The server draws the pages themselves.

import { $ } from "./dom.js";
import { act, showLastOutcome } from "./organiser-requests.js";
import { connectRuling } from "./organiser-ruling.js";

showLastOutcome();
if ($("ruling")) connectRuling();

for (const button of document.querySelectorAll("button[data-action]")) {
  const { action, fields } = button.dataset;
  button.onclick = () => act(action, JSON.parse(fields), button.textContent);
}

// The content security policy lets no form be submitted, so each is sent from here.
for (const form of document.querySelectorAll("form[data-action]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const filled = new FormData(form);
    const scope = { topics: filled.getAll("topics"), since: filled.get("since") };
    const fields = { ...JSON.parse(form.dataset.fields), ...scope };
    act(form.dataset.action, fields, form.querySelector("button").textContent);
  };
}

$("search")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
  location.search = new URLSearchParams(filled.filter(([, value]) => value));
});
