// Sorts and filters the table of students.
"use strict";

const table = document.getElementById("students");
const search = document.getElementById("search");
const show = document.getElementById("show");
const headers = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

function filter() {
  const text = search.value.trim().toLowerCase();
  for (const row of rows) {
    const tagged = !show.value || row.dataset.tags.split(" ").includes(show.value);
    row.hidden = !(tagged && row.cells[0].textContent.toLowerCase().includes(text));
  }
  const count = rows.filter((row) => !row.hidden).length;
  const shown = document.getElementById("shown");
  shown.textContent = count === rows.length ? "" : shown.dataset.words.replace("{shown}", count);
}

function sort(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[header.cellIndex].textContent.trim();
  // Whoever has no score sorts below a zero.
  const number = (row) => (Number.isNaN(Number(text(row))) ? -1 : Number(text(row)));
  const compare = header.classList.contains("num")
    ? (a, b) => number(a) - number(b)
    : (a, b) => collator.compare(text(a), text(b));
  table.tBodies[0].append(...[...rows].sort((a, b) => sign * compare(a, b)));
}

search.addEventListener("input", filter);
show.addEventListener("change", filter);
for (const header of headers) {
  header.querySelector("button").addEventListener("click", () => sort(header));
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => {
    show.value = button.dataset.show;
    filter();
    show.focus({ preventScroll: true });
    table.closest("section").scrollIntoView();
  });
}
// Going back to the page restores the controls, but not what they did.
addEventListener("pageshow", filter);
