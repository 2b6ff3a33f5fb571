// Shared by all that draws. Text from the server only ever goes in as text nodes.

export const $ = (id) => document.getElementById(id);
export const gradeButtons = [...document.querySelectorAll("[data-grade]")];

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// null is "cannot judge".
export function gradeOf(button) {
  return button.dataset.grade === "" ? null : Number(button.dataset.grade);
}

export function labelOf(grade) {
  const button = gradeButtons.find((each) => gradeOf(each) === grade);
  return button ? button.lastElementChild.textContent : String(grade);
}

// An element with nothing to say is hidden. A screen reader would repeat a text that is set again.
export function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
  $(id).hidden = !text;
}
