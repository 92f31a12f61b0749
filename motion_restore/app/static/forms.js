// Sends every form in the background, so that a refusal keeps what was typed. See page.py.

const error = document.getElementById("error");
const question = document.getElementById("question");
const shown = new Map(), held = {};

/** Fill elements by id, but for those that would not change, or in which somebody is typing. */
export function showParts(parts) {
  for (const [id, html] of Object.entries(parts)) {
    const element = document.getElementById(id);
    if (element?.querySelector(".pop[open]")) {
      held[id] = html;
      continue;
    }
    delete held[id];
    if (element && shown.get(id) !== html) element.innerHTML = html;
    shown.set(id, html);
  }
}

function tell(text, tone = "bad") {
  error.textContent = text;
  error.className = tone;
  error.hidden = false;
  if (tone === "good") setTimeout(() => (error.hidden ||= error.textContent === text), 6000);
}

function ask(text) {
  question.querySelector("p").textContent = text;
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => {
    question.addEventListener("close", () => resolve(question.returnValue === "yes"), { once: true });
  });
}

function post(path, values, progress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // fetch does not tell an upload's progress
    request.upload.onprogress = (sent) => {
      if (progress) Object.assign(progress, { hidden: false, value: sent.loaded / sent.total });
    };
    request.onloadend = () => {
      if (progress) progress.hidden = true;
      const json = request.getResponseHeader("Content-Type") === "application/json";
      const text = request.responseText;
      resolve(json ? JSON.parse(text) : { error: text || document.body.dataset.offline });
    };
    request.open("POST", path);
    request.send(values);
  });
}

async function send(form, values) {
  const bytes = [...values.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > Number(form.dataset.limit)) return { error: form.dataset.tooLarge };
  const attempt = () => post(form.getAttribute("action"), values, form.querySelector("progress"));
  // A question that is known beforehand spares sending a large file twice.
  const answer = form.dataset.ask ? { ask: form.dataset.ask } : await attempt();
  if (!answer.ask) return answer;
  if (!(await ask(answer.ask))) return {};
  values.set("confirmed", "1");
  return attempt();
}

async function submit(form, pressed = {}) {
  if (form.ariaBusy) return;
  const values = new FormData(form);
  if (pressed.name) values.set(pressed.name, pressed.value);
  error.hidden = true;
  form.ariaBusy = "true";
  const answer = await send(form, values);
  if (answer.error) tell(answer.error);
  else form.closest(".pop")?.removeAttribute("open");
  if (answer.download) location.assign(answer.download);
  if (answer.done) tell(answer.done, "good");
  if (answer.parts) showParts(answer.parts);
  if (answer.go === location.pathname + location.search) location.reload(); // keeps the scroll
  else if (answer.go) location.assign(answer.go);
  if (!answer.go) form.ariaBusy = null;
}

function nameFiles() {
  for (const input of document.querySelectorAll(".file input")) {
    input.parentElement.lastElementChild.textContent = [...input.files].map((file) => file.name).join(", ");
  }
}

async function poll(path) {
  try {
    const state = await (await fetch(path)).json();
    showParts(state.parts);
    error.hidden ||= error.textContent === document.body.dataset.offline;
    if (!state.running) return;
  } catch {
    tell(document.body.dataset.offline);
  }
  setTimeout(poll, 300, path);
}

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") !== "post") return; // a field can hide `.method`
  event.preventDefault();
  submit(event.target, event.submitter ?? {});
});
for (const name of ["change", "pageshow"]) addEventListener(name, nameFiles); // Back keeps the files
document.addEventListener("toggle", () => showParts(held), true);
document.addEventListener("change", ({ target }) => {
  target.closest(".cameras")?.classList.toggle("many", new FormData(target.form).getAll("source").length > 1);
  if ("submits" in target.dataset) target.form.requestSubmit();
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset.name) submit(target.closest("form"), target.dataset);
  const { copies, done } = target.closest("[data-copies]")?.dataset ?? {};
  document.getElementById(copies)?.select();
  if (copies && document.execCommand("copy")) tell(done, "good"); // the newer way needs HTTPS
  if (target === error) error.hidden = true;
});
for (const zone of document.querySelectorAll(".drop")) {
  zone.addEventListener("dragover", (event) => event.preventDefault());
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.control.files = event.dataTransfer.files;
    nameFiles();
  });
}
for (const element of document.querySelectorAll("[data-poll]")) poll(element.dataset.poll);
// A run that has ended stays up only while a page is open.
if ("keepAlive" in document.body.dataset) setInterval(() => fetch("/alive").catch(() => {}), 1500);
