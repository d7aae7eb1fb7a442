// Sends forms to the JSON API. A form says how in its attributes:
//
//   data-api      the method and the path, in which {name} takes the field of that name
//   data-then     the page to show next, in which {name} takes a part of the answer; by default, this one again
//   data-say      a text to show instead, filled in the same way
//   data-confirm  a question to ask first
//
// A field named a[b] is an entry of an object, and a[] an item of a list. A file is the body, and the rest then the query.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// api returns the answer to a request, or throws an Error with the server's words.
export function api(method, path, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, "api/v1/" + path);
    request.responseType = "json";
    request.upload.onprogress = onProgress;
    request.onload = request.onerror = () => {
      if (request.status >= 200 && request.status < 300) resolve(request.response);
      else reject(new Error(request.response?.error ?? document.body.dataset.offline));
    };
    if (body instanceof File) return request.send(body);
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}

// say shows a text at the end of a form, in place of any earlier one.
function say(form, kind, text) {
  form.querySelector(".said")?.remove();
  const notice = element("p", `said notice ${kind}`, text);
  notice.role = "alert";
  form.append(notice);
}

function valuesOf(form) {
  const values = {};
  for (const field of form.elements) {
    const [, name, key] = field.name?.match(/^(\w+)(?:\[(.*)\])?$/s) ?? [];
    if (!name || field.value === "" && field.type !== "hidden") continue;
    if (key === "") {
      values[name] ??= [];
      if ("words" in field.dataset) values[name].push(...field.value.match(/[^\s,;]+/g) ?? []);
      else if (field.type !== "checkbox" || field.checked) values[name].push(field.value);
    } else if (key) {
      (values[name] ??= {})[key] = field.value;
    } else {
      values[name] = { checkbox: field.checked, number: field.valueAsNumber, file: field.files?.[0]?.name }[field.type] ?? field.value;
    }
  }
  return values;
}

const fill = (text, valueOf) => text.replace(/\{(\w+)\}/g, (_, name) => valueOf(name));

// A form's own dataset is hidden by a field of that name.
const setting = (form, name) => form.getAttribute("data-" + name);

async function send(form) {
  const values = valuesOf(form), picker = form.querySelector("[type=file]"), file = picker?.files[0];
  const [, method, pattern] = setting(form, "api").match(/(\S+) (.*)/);
  const path = fill(pattern, name => {
    const value = values[name];
    delete values[name];
    return encodeURIComponent(value);
  });
  if (!file) return api(method, path, values);
  if (file.size > picker.dataset.most) throw new Error(picker.dataset.over);
  const bar = form.appendChild(element("progress", ""));
  return api(method, `${path}?${new URLSearchParams(values)}`, file, e => bar.value = e.loaded / e.total || 0).finally(() => bar.remove());
}

document.addEventListener("submit", async event => {
  const form = event.target, [then, text, question] = ["then", "say", "confirm"].map(name => setting(form, name));
  if (!setting(form, "api")) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  const button = form.querySelector("button");
  button.disabled = true;
  try {
    const answer = await send(form);
    if (text) {
      form.reset();
      say(form, "good", fill(text, name => answer[name]));
    } else if (then) {
      location.assign(new URL(fill(then, name => encodeURIComponent(answer[name])), document.baseURI));
    } else {
      location.reload();
    }
  } catch (error) {
    if (form.closest("td, .heading, nav")) alert(error.message); // there is no room beside it
    else say(form, "bad", error.message);
  }
  button.disabled = false;
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-instant]")) target.form.submit();
  const name = target.dataset.names && target.files[0]?.name;
  if (name) target.form.elements.name.value = target.dataset.names === "whole" ? name : name.split(".")[0].replace(/[^\p{L}\p{N}]+/gu, "_");
});

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});

for (const button of document.querySelectorAll("[data-lang]")) {
  button.onclick = () => {
    document.cookie = `edit_lang=${button.dataset.lang}; path=${new URL(document.baseURI).pathname}; max-age=31536000; samesite=lax`;
    location.reload();
  };
}

const lang = document.documentElement.lang;
const clock = new Intl.DateTimeFormat(lang === "en" ? "en-GB" : lang, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) time.textContent = clock.format(new Date(time.dateTime));

// follow shows a job's progress, and the page again once its state has changed.
async function follow(card) {
  for (const bar = card.querySelector("progress"); ;) {
    const job = await api("GET", card.dataset.follow + "?wait=1").catch(() => new Promise(resolve => setTimeout(resolve, 2000)));
    if (job && job.state !== card.dataset.state) return location.reload();
    if (!job?.progress) continue;
    const { stage, done, total } = job.progress;
    card.querySelector("[role=status]").textContent = stage.replace(/^\w+/, word => card.dataset[word] ?? word) + "…";
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }
}

document.querySelectorAll("[data-follow]").forEach(follow);
if (document.querySelector("[data-refresh]")) setTimeout(() => location.reload(), 3000);
