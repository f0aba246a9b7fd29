// Conveniences only: every screen works without this file.

import { dropDraft, noteDraft, restoreDraft } from "./drafts.js";
import { inSession, noteAddress, onHistoryMove } from "./history.js";

const RETRY_MS = 1500;
const PATIENCE_MS = 20000;
let ticking;
// Requests go one at a time, so that a tick never overtakes the answer that follows it.
let queue = Promise.resolve();
// Where the witness was on the page of photos that they last left.
let leftAt = {};

const screen = () => document.querySelector("main").dataset;

function trouble(kind, shown) {
  document.querySelector(`[data-trouble=${kind}]`).hidden = !shown;
}

function photosMissing() {
  return [...document.querySelectorAll(".photos img, .frame img")].some((image) => !image.naturalWidth);
}

async function send(address, prefer, fields) {
  const post = fields && { method: "POST", body: new URLSearchParams(fields) };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(address, { ...post, headers: { Prefer: prefer }, signal });
  if (response.status >= 500) throw new Error(response.statusText);
  return response;
}

// The screen is replaced only once the next has arrived, so a dropped connection loses nothing.
function load(address, { form, button, replace } = {}) {
  const fields = form && new FormData(form, button);
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      const response = await send(address, "return=representation", fields);
      await draw(response, { sent: response.ok && form, replace, anchor: address.split("#")[1] });
    } catch {
      trouble("network", true);
    } finally {
      document.body.ariaBusy = null;
    }
  });
}

async function draw(response, { sent, replace, anchor }) {
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  const { aside, page } = screen();
  if (sent) dropDraft(...sent.elements);
  if (page) leftAt = { page, top: scrollY, id: document.activeElement.id };
  if (!next.querySelector(".trouble")) next.body.append(document.querySelector(".trouble"));
  document.documentElement.lang = next.documentElement.lang;
  document.title = next.title;
  document.body.replaceWith(next.body);
  if (response.ok) {
    // An enlarged photo or a question about leaving is no place to come back to.
    const address = screen().address ?? response.headers.get("Content-Location") ?? response.url;
    noteAddress(address, { replace: replace || aside });
  }
  const back = response.ok && screen().page && screen().page === leftAt.page;
  const start = document.getElementById(anchor ?? (back && leftAt.id)) ?? document.querySelector("h1");
  if (start.matches("h1")) start.tabIndex = -1;
  scrollTo(0, back ? leftAt.top : 0);
  start.focus({ preventScroll: back || !anchor });
  arrive();
}

// Records a tick, or an addition, without leaving the screen. It tries until it gets through.
function keep(field) {
  const address = field.form?.dataset.keep;
  if (!address) return;
  queue = queue.then(async () => {
    if (!field.isConnected) return;
    const fields = new FormData(field.form);
    const { checked, value } = field;
    if (field.name === "similar") {
      // This one alone, which leaves standing what was ticked in another tab.
      fields.delete("similar");
      if (checked) fields.set("similar", value);
      fields.set("among", value);
    }
    try {
      const response = await send(address, "return=minimal", fields);
      if (response.ok && field.checked === checked) dropDraft(field);
      trouble("unsent", false);
      // Drawing the new screen now could put other faces under the witness's next press.
      trouble("refused", !response.ok);
    } catch {
      trouble("unsent", true);
      setTimeout(keep, RETRY_MS, field);
    }
  });
}

async function fetchAgain(image) {
  const response = image.isConnected && (await fetch(image.src).catch(() => null));
  if (!image.isConnected) return;
  image.setAttribute("src", image.getAttribute("src"));
  // The page has closed since it was drawn, so its photos will never come.
  const closed = [403, 404].includes(response?.status);
  if (closed && !document.body.ariaBusy) load(location.pathname + location.search, { replace: true });
}

function arrive() {
  // A QR code carries the one-time code in the address's fragment.
  const code = document.querySelector("[name=code]");
  if (code && location.hash) {
    code.value = location.hash.slice(1);
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  restoreDraft().filter((field) => field.type === "checkbox").forEach(keep);
  clearInterval(ticking);
  const timer = document.querySelector("[data-countdown]");
  if (!timer) return;
  const end = Date.now() + 1000 * Number(timer.textContent);
  ticking = setInterval(() => {
    timer.textContent = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    if (Date.now() < end) return;
    document.querySelector("img.large")?.remove();
    if (!document.body.ariaBusy) load(timer.dataset.countdown, { replace: true });
  }, 200);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.body.ariaBusy) return;
  const { target: form, submitter: button } = event;
  // "None of these" would be a false record if some of these never appeared.
  if (["verdict", "picked"].includes(button?.name) && photosMissing()) return trouble("photos", true);
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  load(address, { form, button });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("main a");
  if (!link || !inSession(link.href) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!document.body.ariaBusy) load(link.href);
});

onHistoryMove((beyondFirst) => {
  if (!inSession(location.href)) return arrive();
  const address = screen().aside ?? (beyondFirst ? screen().before : location.pathname + location.search);
  if (!address) return;
  const addition = document.querySelector("[data-keep] textarea");
  if (addition?.value) keep(addition);
  load(address, { replace: true });
});

document.addEventListener("input", ({ target }) => noteDraft(target));

// The next screen comes quickly enough for the second half of a double click to land on it.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

document.addEventListener("error", ({ target }) => {
  if (target.tagName !== "IMG") return;
  trouble("photos", true);
  setTimeout(fetchAgain, RETRY_MS, target);
}, true);

document.addEventListener("load", () => photosMissing() || trouble("photos", false), true);

document.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") keep(target);
  const frame = target.closest(".magnify")?.nextElementSibling;
  frame?.scrollTo(frame.scrollWidth / 4, frame.scrollHeight / 5);
});

document.addEventListener("keydown", (event) => {
  // A held key must not answer a run of questions unseen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^\d$/.test(event.key)) return;
  document.querySelector(`[data-key="${event.key}"]`)?.click();
});

noteAddress(screen().address ?? location.href, { replace: true });
arrive();
