// Conveniences only: every screen works without this file.

const RETRY_MS = 1500;
const PATIENCE_MS = 20000;
let ticking;

function trouble(kind, shown) {
  document.querySelector(`[data-trouble=${kind}]`).hidden = !shown;
}

function photosMissing() {
  return [...document.querySelectorAll(".photos img, .frame img")].some((image) => !image.naturalWidth);
}

// The screen is replaced only once the next has arrived, so a dropped connection loses nothing.
async function load(address, options) {
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status >= 500) throw new Error(response.statusText);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!next.querySelector(".trouble")) next.body.append(document.querySelector(".trouble"));
    document.documentElement.lang = next.documentElement.lang;
    document.title = next.title;
    document.body.replaceWith(next.body);
    const place = response.redirected ? response.url : response.headers.get("Content-Location");
    if (place) history.replaceState(null, "", place);
    scrollTo(0, 0);
    const heading = document.querySelector("h1");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    arrive();
  } catch {
    trouble("network", true);
  } finally {
    document.body.ariaBusy = null;
  }
}

function arrive() {
  // A QR code carries the one-time code in the address's fragment.
  const code = document.querySelector("[name=code]");
  if (code && location.hash) {
    code.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname + location.search);
  }
  clearInterval(ticking);
  const timer = document.querySelector("[data-countdown]");
  if (!timer) return;
  const end = Date.now() + 1000 * Number(timer.textContent);
  ticking = setInterval(() => {
    timer.textContent = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    if (Date.now() < end) return;
    document.querySelector("img.large")?.remove();
    if (!document.body.ariaBusy) load(timer.dataset.countdown);
  }, 200);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.body.ariaBusy) return;
  const { target: form, submitter: button } = event;
  // "None of these" would be a false record if some of these never appeared.
  if (["verdict", "picked"].includes(button?.name) && photosMissing()) return trouble("photos", true);
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, button));
  load(address, { method: "POST", headers: { Prefer: "return=representation" }, body });
});

// The next screen comes quickly enough for the second half of a double click to land on it.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

document.addEventListener("error", ({ target }) => {
  if (target.tagName !== "IMG") return;
  trouble("photos", true);
  setTimeout(() => target.isConnected && target.setAttribute("src", target.getAttribute("src")), RETRY_MS);
}, true);

document.addEventListener("load", () => photosMissing() || trouble("photos", false), true);

document.addEventListener("change", ({ target }) => {
  const frame = target.closest(".magnify")?.nextElementSibling;
  frame?.scrollTo(frame.scrollWidth / 4, frame.scrollHeight / 5);
});

document.addEventListener("keydown", (event) => {
  // A held key must not answer a run of questions unseen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^\d$/.test(event.key)) return;
  document.querySelector(`[data-key="${event.key}"]`)?.click();
});

arrive();
