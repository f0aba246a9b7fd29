// Keys act on the page at once. Requests follow in order behind them, and are retried.
import { Unsent, newName } from "./unsent.js";

const part = (id) => document.getElementById(id);
const bench = part("bench");
const frame = part("frame");
const LONGEST_PAUSE = 30;
const RETRY_MS = 3000;
const SIGN_OUT_WAIT_MS = 2000;
const unsent = new Unsent(bench.dataset.secret);

let tasks = [];
let place = 0;
let coded = 0;
let lastKeyAt = performance.now();
let line = Promise.resolve();
// Finished or passed over here, though the server may not have heard yet.
const leaving = new Set();
// Tasks with a key that the server has not confirmed.
const unconfirmed = new Set();
const refused = new Set();

function post(action, body) {
  // Read each time, since signing in again in another tab changes it.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  return fetch(bench.dataset.api.replace("tasks", action), {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf, "X-Coder": bench.dataset.coder },
    body: JSON.stringify(body),
    keepalive: true,
  });
}

function warn(message) {
  part("trouble").textContent = message;
  part("trouble").hidden = !message;
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

// Tries until the server has accepted or refused it. `body` is asked for afresh each time.
async function deliver(action, body) {
  for (let tries = 0; ; tries += 1) {
    const response = await post(action, body()).catch(() => null);
    const signedOut = [401, 403].includes(response?.status);
    const answered = response && response.status < 500 && response.status !== 429 && !signedOut;
    const reply = answered && (response.status === 204 ? {} : await response.json().catch(() => null));
    part("signed-out").hidden = !signedOut;
    if (reply) {
      if (tries) warn("");
      if (!response.ok) warn(`That was not saved. ${reply.detail}`);
      return { reply, ok: response.ok, status: response.status, headers: response.headers };
    }
    warn(signedOut ? "" : "Mugbook cannot be reached. You can go on, and your work will be sent when it can.");
    await pause(RETRY_MS);
  }
}

const inTurn = (work) => (line = line.then(work));
const valuesOf = (task) => ({ photo: task.photo, values: { ...task.values }, seconds: Math.round(task.seconds) });
const draftOf = (task) => ({ ...valuesOf(task), features: task.features.map((feature) => feature.key) });
const codingOf = (task) => ({ ...valuesOf(task), catalogue: task.catalogue });

function settle(task) {
  unconfirmed.delete(task);
  unsent.forget(task.name);
}

async function sendDraft(task) {
  if (!unconfirmed.has(task) || task !== tasks[0]) return;
  let sentAt;
  const { ok } = await deliver("draft", () => {
    sentAt = task.keys;
    return draftOf(task);
  });
  if (ok && sentAt === task.keys) settle(task);
}

// What an earlier page could not send. It comes back among the tasks, and is finished if it is full.
async function recover() {
  for (const [name, draft] of await unsent.found()) {
    const { status } = await deliver("draft", () => draft);
    // While another coder holds the photo, the draft waits here for a later visit.
    if (status === 409) warn("Another coder now has a photo that you had started. Your values for it are kept for later.");
    else unsent.forget(name);
  }
}

async function topUp() {
  const { ok, reply, headers } = await deliver("tasks", () => ({ quick: bench.dataset.quick === "true" }));
  const before = tasks[0];
  for (const task of ok ? reply : []) {
    if (leaving.has(task.photo) || tasks.some((known) => known.photo === task.photo)) continue;
    task.picture = Object.assign(new Image(), { src: task.image, alt: "The photo to code", draggable: false });
    tasks.push({ ...task, name: newName(), keys: 0, catalogue: Number(headers.get("Catalogue-Version")) });
  }
  if (!before) begin();
  part("empty").hidden = tasks.length > 0 || leaving.size > 0;
}

function begin() {
  const task = tasks[0];
  bench.hidden = !task;
  if (!task) return;
  frame.className = "";
  frame.replaceChildren(task.picture);
  part("list").replaceChildren(...task.features.map((feature, index) => {
    const button = Object.assign(document.createElement("button"), { type: "button", onclick: () => show(index) });
    button.append(Object.assign(document.createElement("span"), { textContent: feature.label }), document.createElement("b"));
    const item = document.createElement("li");
    item.append(button);
    return item;
  }));
  lastKeyAt = performance.now();
  const open = firstOpen(task, 0);
  // A full draft is one whose last request was lost.
  if (open < 0) leave("finish");
  else show(open);
}

function firstOpen(task, from) {
  const open = task.features.map((feature) => !(feature.key in task.values));
  return open.includes(true, from) ? open.indexOf(true, from) : open.indexOf(true);
}

function show(index) {
  const { features, values } = tasks[0];
  place = Math.max(0, Math.min(index, features.length - 1));
  const feature = features[place];
  part("place").textContent = [`Feature ${place + 1} of ${features.length}`, feature.group].filter(Boolean).join(" · ");
  Object.assign(part("along"), { max: features.length, value: Object.keys(values).length });
  part("feature").textContent = feature.label;
  const words = feature.points.length ? feature.points : [feature.low, "", "", "", feature.high];
  part("words").replaceChildren(...words.map((textContent) => Object.assign(document.createElement("span"), { textContent })));
  const digit = (key) => (key in values ? String(values[key] ?? 0) : "");
  for (const button of bench.querySelectorAll("[data-key]")) {
    if (/\d/.test(button.dataset.key)) button.setAttribute("aria-pressed", button.dataset.key === digit(feature.key));
  }
  const list = part("list");
  list.querySelectorAll("button").forEach((button, at) => {
    button.setAttribute("aria-current", at === place);
    button.lastChild.textContent = digit(features[at].key).replace("0", "not visible");
  });
  list.scrollTop = list.children[place].offsetTop - list.clientHeight / 2;
}

function answer(value) {
  const task = tasks[0];
  // No one may rate a face that is not on the screen.
  if (!task.picture.naturalWidth) {
    if (task.picture.complete) warn("This photo did not load. Reload the page, or pass the photo over.");
    return;
  }
  const now = performance.now();
  task.seconds += Math.min((now - lastKeyAt) / 1000, LONGEST_PAUSE);
  lastKeyAt = now;
  task.values[task.features[place].key] = value || null;
  task.keys += 1;
  unconfirmed.add(task);
  unsent.keep(task.name, draftOf(task));
  if (firstOpen(task, place) < 0) return leave("finish");
  show(place + 1 < task.features.length ? place + 1 : firstOpen(task, 0));
  inTurn(() => sendDraft(task));
}

function leave(action) {
  const task = tasks.shift();
  leaving.add(task.photo);
  if (action === "skip") settle(task);
  warn("");
  inTurn(async () => {
    const { ok, reply, status } = await deliver(action, () => (action === "finish" ? codingOf(task) : { photo: task.photo }));
    if (ok || status === 404) settle(task);
    leaving.delete(task.photo);
    if (reply.coding) {
      coded += 1;
      part("tally").textContent = `${coded} ${coded === 1 ? "photo" : "photos"} saved in this sitting.`;
      Object.assign(part("correct"), { href: `${bench.dataset.codings}${reply.coding}/change/`, hidden: false });
    }
    // A full draft comes straight back, so one that is refused twice would be refused without end.
    if (!ok && refused.has(task.photo)) await deliver("skip", () => ({ photo: task.photo }));
    if (!ok) refused.add(task.photo);
    await topUp();
  });
  begin();
}

function press(key) {
  if (/^[0-5]$/.test(key)) answer(Number(key));
  else if (key === "n") answer(0);
  else if (["Backspace", "ArrowUp", "ArrowLeft"].includes(key)) show(place - 1);
  else if (["ArrowDown", "ArrowRight"].includes(key)) show(place + 1);
  else if (key === "z") frame.classList.toggle("zoomed");
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (!tasks.length || event.ctrlKey || event.metaKey || event.altKey) return;
  // By position, so that keyboards whose digits need Shift work too.
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  const key = digit ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  // A key held down must not code a whole photo.
  if (event.repeat && !key.startsWith("Arrow")) return;
  if (press(key)) event.preventDefault();
});
for (const button of bench.querySelectorAll("[data-key]")) button.onclick = () => press(button.dataset.key);
part("skip").onclick = () => leave("skip");

function aim(event) {
  const box = frame.getBoundingClientRect();
  tasks[0].picture.style.transformOrigin = `${event.clientX - box.left}px ${event.clientY - box.top}px`;
}
frame.onpointermove = aim;
frame.onclick = (event) => { aim(event); press("z"); };

const signOut = document.querySelector("form.account");
signOut.addEventListener("submit", async (event) => {
  event.preventDefault();
  await Promise.all([unsent.written, Promise.race([line.then(() => unsent.written), pause(SIGN_OUT_WAIT_MS)])]);
  signOut.submit();
});
addEventListener("pagehide", () => {
  for (const task of unconfirmed) {
    if (leaving.has(task.photo)) post("finish", codingOf(task)).catch(() => null);
    else post("draft", draftOf(task)).catch(() => null);
  }
});
addEventListener("beforeunload", (event) => unconfirmed.size && !unsent.works && event.preventDefault());
inTurn(recover);
inTurn(topUp);
