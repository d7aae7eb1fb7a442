"use strict";
const byId = id => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = byId("filters");
const rules = all(".rule");

const texts = new WeakMap();
function has(element, words) {
  if (!words.length) return true;
  if (!texts.has(element)) {
    const parts = element.cells ? [...element.cells].map(cell => cell.textContent + " " + cell.title) : [element.textContent];
    texts.set(element, parts.join(" ").toLowerCase());
  }
  return words.every(word => texts.get(element).includes(word));
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const id = byId("rule").value, kind = byId("severity").value;
  const chosen = rule => (!id || rule.dataset.id === id) && (!kind || rule.dataset.kind === kind);
  let shown = 0;
  for (const rule of rules) {
    const named = all("summary, code", rule).some(part => has(part, words));
    const findings = all("tbody tr", rule);
    for (const row of findings) row.hidden = !named && !has(row, words);
    rule.hidden = !chosen(rule) || !named && findings.every(row => row.hidden);
    if (!rule.hidden && ++shown <= 10 && (id || !named)) rule.open = true;
  }
  const narrowed = Boolean(id || kind);
  const concerns = cell => (cell.dataset.rules ?? "").split(" ").some(n => n && chosen(rules[n]));
  for (const dataset of all(".dataset")) {
    const rows = all("tbody tr", dataset);
    for (const row of rows) {
      const wanted = kind === "clean" ? !id && !row.cells[0].dataset.rules : !narrowed || concerns(row.cells[0]);
      row.hidden = !wanted || !has(row, words);
    }
    for (const cell of all(".marked:not(.changed)", dataset)) cell.classList.toggle("muted", narrowed && !concerns(cell));
    dataset.hidden = (narrowed || words.length > 0) && rows.every(row => row.hidden);
    if (!dataset.hidden) shown++;
  }
  byId("nothing").hidden = shown > 0;
  form.classList.toggle("active", narrowed || words.length > 0);
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());

// A title shows only under a mouse, so the keyboard and a finger get it here.
document.addEventListener("focusin", event => { byId("comment").textContent = event.target.title ?? ""; });
document.addEventListener("focusout", () => { byId("comment").textContent = ""; });

// A finding leads to its own cell, even in a record that the filters hide.
document.addEventListener("click", event => {
  const link = event.target.closest(".findings a");
  if (!link) return;
  const row = byId(link.hash.slice(1)), id = link.closest(".rule").dataset.id;
  row.hidden = row.closest(".dataset").hidden = false;
  const own = all(".marked", row).filter(cell => cell.dataset.rules.split(" ").includes(id));
  setTimeout(() => (own[1] ?? own[0])?.focus());
});

// Paper does not scroll, so a wide record wraps, and each of its cells names its field.
function labelWideTables() {
  const mostColumns = 13;
  for (const table of all(".records")) {
    const names = all("thead th", table).map(head => head.textContent);
    if (names.length <= mostColumns) continue;
    table.classList.add("wide");
    for (const row of table.tBodies[0].rows) names.forEach((name, i) => { row.cells[i].dataset.field = name; });
  }
}

let closed = [];
addEventListener("beforeprint", () => {
  labelWideTables();
  closed = rules.filter(rule => !rule.open && rule.dataset.kind !== "clean");
  for (const rule of closed) rule.open = true;
});
addEventListener("afterprint", () => {
  for (const rule of closed) rule.open = false;
});
