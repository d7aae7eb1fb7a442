// The editor is a text area with invisible letters, over a coloured copy of its text.

import { api, element } from "./forms.js";
import { graph } from "./graph.js";
import { highlighter } from "./highlight.js";

const byId = id => document.getElementById(id);
const form = byId("editor"), area = form.elements.text, { path, name, language } = form.dataset;
const piecesOf = highlighter(language);
const longestPainted = 300_000;

const draft = () => ({ text: area.value, uses: [...form.querySelectorAll("[name=uses]:checked")].map(box => box.value) });
let saved = JSON.stringify(draft()), revision = form.dataset.revision;
const isUnsaved = () => JSON.stringify(draft()) !== saved;

// offsetOf returns where a diagnostic is in the text. Its column counts characters, not UTF-16 units.
function offsetOf({ line, column }) {
  const lines = area.value.split("\n", line);
  const last = lines.pop();
  return lines.reduce((sum, text) => sum + text.length + 1, 0) + [...last].slice(0, column - 1).join("").length;
}

function paint(mistakes = []) {
  const text = area.value, parts = document.createDocumentFragment();
  const marks = mistakes.slice(0, 100).map(offsetOf).map(at => ["mistake", at, at + (text.slice(at, at + 80).match(/^[\p{L}\d_]+/u)?.[0].length ?? 1)]);
  const colours = (text.length > longestPainted ? [] : piecesOf(text)).filter(([, start, end]) => !marks.some(([, from, to]) => from < end && start < to));
  let done = 0;
  for (const [kind, start, end] of [...marks, ...colours].sort((a, b) => a[1] - b[1])) {
    if (start < done) continue;
    parts.append(text.slice(done, start), element("span", kind, text.slice(start, end)));
    done = end;
  }
  byId("painted").replaceChildren(parts, text.slice(done) + "\n");
  byId("numbers").textContent = text.split("\n").map((_, i) => i + 1).join("\n");
  byId("unsaved").hidden = !isUnsaved();
  scroll();
}

function scroll() {
  byId("painted").style.translate = `${-area.scrollLeft}px ${-area.scrollTop}px`;
  byId("numbers").style.translate = `0 ${-area.scrollTop}px`;
}

function goTo(diagnostic) {
  const at = offsetOf(diagnostic);
  area.focus();
  area.setSelectionRange(at, at);
  area.scrollTop = (diagnostic.line - 5) * parseFloat(getComputedStyle(area).lineHeight);
}

function showProblem(error) {
  byId("diagnostics").replaceChildren(element("p", "notice bad", error.message));
}

function showDiagnostics(all) {
  const items = all.map(d => {
    const item = element("button", "notice bad", element("code", "", `${d.file === name ? "" : d.file + ":"}${d.line}:${d.column}`), " " + d.message);
    item.type = "button";
    if (d.file === name) item.onclick = () => goTo(d);
    return item;
  });
  byId("diagnostics").replaceChildren(...items.length ? items : [element("p", "notice good", byId("diagnostics").dataset.none)]);
  paint(all.filter(d => d.file === name));
}

function show(id, children) {
  byId(id).replaceChildren(...children);
  byId(id).parentElement.hidden = children.length === 0;
}

function structures(id, datasets = {}, scalars = {}) {
  const open = new Set([...byId(id).querySelectorAll("[open] b")].map(title => title.textContent));
  const row = (...cells) => element("tr", "", ...cells.map(text => element("td", "", text)));
  const tables = Object.entries(datasets).map(([title, { fields }]) => {
    const details = element("details", "", element("summary", "", element("b", "", title), element("small", "", fields.map(f => f.name).join(", "))),
      element("table", "", ...fields.map(f => row(f.name, f.type, f.role))));
    details.open = open.has(title);
    return details;
  });
  const values = Object.entries(scalars).map(([title, { type }]) => row(title, type));
  show(id, values.length ? [...tables, element("table", "", ...values)] : tables);
}

function showAnalysis({ diagnostics, programs, formats, summary, graph: edges }) {
  showDiagnostics(diagnostics);
  form.querySelector("aside").classList.toggle("stale", diagnostics.length > 0);
  if (diagnostics.length) return;
  const chosen = byId("program").value;
  show("program", programs.length > 1 ? programs.map(program => new Option(program, program, false, program === chosen)) : []);
  show("graph", edges ? [graph(edges)] : []);
  structures("inputs", summary?.inputs);
  structures("results", summary?.datasets, summary?.scalars);
  show("formats", formats.map(format => element("code", "", format)));
  byId("run").hidden = programs.length === 0;
}

// check has one request under way at most, and shows an answer only if it is about the text as it is now.
let checking = false, outdated = false;
async function check() {
  if (outdated = checking || !("compiled" in form.dataset)) return;
  checking = true;
  const program = byId("program").value, text = area.value;
  try {
    const analysis = await (area.readOnly
      ? api("GET", `${path}/analysis?${new URLSearchParams({ program })}`)
      : api("POST", `${path}/analysis`, { ...draft(), program }));
    if (text === area.value) showAnalysis(analysis);
  } catch (error) {
    showProblem(error);
  }
  checking = false;
  if (outdated) check();
}

let pause;
form.oninput = () => {
  paint();
  clearTimeout(pause);
  pause = setTimeout(check, 300);
};

form.onsubmit = async event => {
  event.preventDefault();
  const sent = draft();
  try {
    ({ revision } = await api("PUT", path, { ...sent, revision }));
    saved = JSON.stringify(sent);
    byId("unsaved").hidden = !isUnsaved();
  } catch (error) {
    showProblem(error);
  }
};

area.onkeydown = event => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey) && !area.readOnly) {
    event.preventDefault();
    form.requestSubmit();
  }
};

// A new line is indented like the last. Tab is left to move the focus, for those who have only a keyboard.
area.oninput = event => {
  if (event.inputType !== "insertLineBreak") return;
  const [indent] = area.value.slice(0, area.selectionStart).split("\n").at(-2).match(/^[ \t]*/);
  if (indent) document.execCommand("insertText", false, indent); // the only way that can be undone
};

area.onscroll = scroll;
addEventListener("beforeunload", event => isUnsaved() && event.preventDefault());
paint();
check();
