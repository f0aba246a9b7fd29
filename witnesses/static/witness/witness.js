// Conveniences only: every screen works without this file.

document.addEventListener("keydown", (event) => {
  // A held key must not answer a run of questions unseen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^\d$/.test(event.key)) return;
  document.querySelector(`[data-key="${event.key}"]`)?.click();
});

const timer = document.querySelector("[data-countdown]");
if (timer) {
  const end = Date.now() + 1000 * Number(timer.textContent);
  const ticking = setInterval(() => {
    timer.textContent = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    if (Date.now() >= end) {
      clearInterval(ticking);
      location.replace(timer.dataset.countdown);
    }
  }, 200);
}
