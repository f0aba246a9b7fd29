// Paper cannot be clicked, so each chart prints with its table. A very long one is left to its CSV.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll(".panel details:not([open])")];
  const opened = closed.filter((details) => details.querySelectorAll("tr").length <= 40);
  opened.forEach((details) => (details.open = true));
  const close = () => opened.forEach((details) => (details.open = false));
  addEventListener("afterprint", close, { once: true });
});
