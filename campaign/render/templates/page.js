// The page is whole without this script, which adds instant tooltips and sorting.
const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
document.body.append(tip);

document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
  const title = target.closest?.("svg") && target.querySelector(":scope > title");
  if (title) {
    target.dataset.tip = title.textContent;
    title.remove(); // or the browser shows its own as well
  }
  tip.textContent = target.dataset?.tip ?? "";
  tip.hidden = !tip.textContent;
  tip.style.left = `${Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${clientY + 16}px`;
});

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const header = button.parentElement;
    const body = header.closest("table").tBodies[0];
    const isText = header.classList.contains("text");
    const ascending = header.ariaSort ? header.ariaSort === "descending" : isText;
    const text = (row) => row.cells[header.cellIndex].textContent;
    const number = (row) => parseFloat(text(row).replaceAll(",", "")) || 0;
    const compare = isText
      ? (a, b) => text(a).localeCompare(text(b), undefined, { numeric: true })
      : (a, b) => number(a) - number(b);
    body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = ascending ? "ascending" : "descending";
  });
}
