// The browser's Back and Forward move among the witness's screens, and Back never leaves them: what
// lies before is the home page or, on a device that was handed over, the officer's pages.

const SESSION = /^\/witness\/[\da-f-]{36}\//;
// Entries before the first screen, from which Back is turned round. Two, for a double press.
const BUFFER = 2;
let turned = false;

export function inSession(address) {
  return SESSION.test(new URL(address, location).pathname);
}

export function noteAddress(address, { replace }) {
  if (!history.state && inSession(address)) {
    history.replaceState({ ahead: BUFFER }, "", address);
    for (let ahead = BUFFER - 1; ahead >= 0; ahead--) history.pushState({ ahead }, "", address);
  } else if (history.state?.ahead) {
    history.go(history.state.ahead);
  } else if (replace || new URL(address, location).href === location.href) {
    history.replaceState(history.state, "", address);
  } else {
    history.pushState({ ahead: 0 }, "", address);
  }
}

// `show` is told whether the witness tried to go back beyond the first screen of this visit.
export function onHistoryMove(show) {
  addEventListener("popstate", ({ state }) => {
    if (state?.ahead) {
      turned = true;
      // Browsers skip an entry that is added without a touch, so the old one is used again.
      return history.go(state.ahead);
    }
    show(turned);
    turned = false;
  });
  addEventListener("pageshow", ({ persisted }) => persisted && show(false));
}
