// The builder's forms work as plain forms. This updates the page in their place, and keeps what
// is typed but unsent in the history entry, where Back and a reload find it again.
import { watchFraming } from "../gallery/reframe.js";

const main = document.querySelector("main");
const TYPED = "#plan, #ask, #swap";
let busy = false;
let latest = 0;

const keyOf = (field) => `${field.form.getAttribute("id")} ${field.name}`;
const isTyped = (field) => field.form?.matches(TYPED) && field.matches("input:not([type=hidden]), select, textarea");

function remember(field) {
  const typed = { ...history.state, [keyOf(field)]: field.type === "checkbox" ? field.checked : field.value };
  history.replaceState(typed, "");
}

function restore() {
  for (const field of [...main.querySelectorAll("[name]")].filter(isTyped)) {
    const value = history.state?.[keyOf(field)];
    if (value === undefined) continue;
    if (field.type === "checkbox") field.checked = value;
    else if (field.type === "radio") field.checked = field.value === value;
    else field.value = value;
  }
  showEffects();
  showCover();
}

function showEffects() {
  const chosen = main.querySelector("[name=number]:checked")?.value;
  for (const candidate of main.querySelectorAll("[data-effects]")) {
    const number = chosen || candidate.dataset.replaces;
    const change = Number(candidate.dataset.effects.split(" ")[number - 1]);
    const effect = candidate.querySelector(".effect");
    effect.textContent = `${change > 0 ? "+" : change < 0 ? "−" : ""}${Math.abs(change).toFixed(2)}`;
    effect.className = `effect ${change > 0 ? "better" : change < 0 ? "worse" : ""}`;
    candidate.querySelector(".replaces").textContent = number;
  }
}

function showCover() {
  for (const slider of main.querySelectorAll("#cover [type=range]")) {
    main.style.setProperty(`--${slider.name}`, `${slider.value}%`);
  }
}

function show(fresh) {
  const { id, selectionStart } = document.activeElement;
  const folds = () => [...main.querySelectorAll("details:not([data-closes])")].map((each) => [each.id || each.className, each]);
  const open = new Set(folds().filter(([name, each]) => name && each.open).map(([name]) => name));
  const summary = document.activeElement.closest("details")?.querySelector("summary").id;
  const scrolled = main.querySelector("#swap")?.scrollTop;
  main.replaceChildren(...fresh.children);
  for (const [name, each] of folds()) each.open ||= open.has(name);
  main.querySelector("#swap")?.scrollTo(0, scrolled);
  restore();
  const problem = main.querySelector(".problem");
  const focused = problem ?? document.getElementById(id || summary) ?? document.getElementById("grey");
  focused?.focus({ preventScroll: !problem });
  if (selectionStart != null) focused?.setSelectionRange?.(selectionStart, selectionStart);
}

async function update(form, data, onlyIfOther = false) {
  const posts = form.method === "post";
  const query = new URLSearchParams([...data].filter(([, value]) => value));
  const turn = ++latest;
  busy = posts;
  main.setAttribute("aria-busy", "true");
  try {
    const response = await (posts ? fetch("", { method: "POST", body: new URLSearchParams(data) }) : fetch(`?${query}`));
    if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    const [was, now] = [main, fresh].map((each) => each.querySelector("[data-address]")?.dataset.address);
    if (turn !== latest || (onlyIfOther && was === now)) return;
    history.replaceState(history.state, "", onlyIfOther ? now : response.url);
    show(fresh);
  } catch {
    const textContent = "Mugbook could not be reached. Reload the page to see how the lineup stands.";
    const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent });
    main.prepend(problem);
    problem.scrollIntoView();
  } finally {
    if (turn === latest) {
      busy = false;
      main.removeAttribute("aria-busy");
    }
  }
}

main.addEventListener("submit", (event) => {
  // Until a new choice is on the page, the form is still about the last one.
  if (event.target.id === "plan" && main.hasAttribute("aria-busy") && !main.querySelector("#plan [name=number]")) event.preventDefault();
  if (!event.target.matches("[data-updates]")) return;
  event.preventDefault();
  if (!busy) update(event.target, new FormData(event.target, event.submitter));
});

// By a double click's second half, another candidate may be under the pointer.
main.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// Following a link within the page starts a new history entry, which would forget what was typed.
main.addEventListener("click", (event) => {
  if (!event.target.matches("[href^='#']")) return;
  event.preventDefault();
  const target = main.querySelector(event.target.hash);
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView({ block: "nearest" });
  (target.querySelector("[type=range]") ?? target).focus({ preventScroll: true });
});

main.addEventListener("change", ({ target }) => {
  if (target.matches("#finder select")) target.form.requestSubmit();
  if (!target.matches("[data-asks]")) return;
  const choices = document.getElementById("choices");
  const data = new FormData(choices);
  const isNumber = target.name === "number";
  if (isNumber) data.set("number", target.value);
  if (isNumber || target.name === "case") data.delete("perpetrator");
  update(choices, data, isNumber);
});

main.addEventListener("input", ({ target }) => {
  if (isTyped(target)) remember(target);
  showEffects();
  showCover();
});

main.addEventListener("toggle", ({ target }) => target.id === "cropping" && target.open && watchFraming(), true);

main.addEventListener("pointerdown", (start) => {
  const frame = start.target.closest(".frame");
  const cover = main.querySelector("#covering[open] form");
  if (!frame || !cover) return;
  const { left, top, width, height } = frame.getBoundingClientRect();
  const place = (event) => [(100 * (event.clientX - left)) / width, (100 * (event.clientY - top)) / height];
  const [x, y] = place(start);
  const set = (values) => {
    for (const [name, value] of Object.entries(values)) cover.elements[name].value = value;
    showCover();
  };
  set({ x, y });
  frame.setPointerCapture(start.pointerId);
  frame.onpointermove = (event) => {
    const [toX, toY] = place(event);
    set({ x: (x + toX) / 2, y: (y + toY) / 2, width: Math.abs(toX - x), height: Math.abs(toY - y) });
  };
  frame.onlostpointercapture = () => (frame.onpointermove = null);
  frame.onclick = (event) => cover.checkVisibility() && event.preventDefault();
});

restore();
// A choice may have been made before this script arrived.
const early = main.querySelector("[data-asks]:checked:not([checked]), [data-asks]:has(:checked:not([selected]))");
early?.dispatchEvent(new Event("change", { bubbles: true }));
