// Work that the server has not confirmed, kept in the browser through a sign-out or a closed tab.
// It is encrypted under a key that only its coder's page is given, so the next user reads nothing.
const PREFIX = "unsent ";
const KEPT_MS = 7 * 24 * 3600 * 1000;

const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const bytes = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
const random = () => crypto.getRandomValues(new Uint8Array(12));

export const newName = () => `${PREFIX}${Date.now()} ${hex(random())}`;

export class Unsent {
  // False once the browser has refused to keep something, as it may in a private window.
  works = true;
  // Settles when all that was asked so far has been written.
  written;
  #key;

  constructor(secret) {
    this.#inTurn(async () => {
      this.#key = await crypto.subtle.importKey("raw", bytes(secret), "AES-GCM", false, ["encrypt", "decrypt"]);
    });
  }

  keep(name, work) {
    this.#inTurn(async () => {
      const iv = random();
      const plain = new TextEncoder().encode(JSON.stringify(work));
      localStorage.setItem(name, `${hex(iv)} ${hex(await crypto.subtle.encrypt({ name: "AES-GCM", iv }, this.#key, plain))}`);
    });
  }

  forget(name) {
    this.#inTurn(() => localStorage.removeItem(name));
  }

  // This coder's, oldest first, as [name, work]. Anyone's that is too old is removed.
  async found() {
    const own = [];
    await this.#inTurn(async () => {
      for (const name of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX)).sort()) {
        if (Date.now() - name.split(" ")[1] > KEPT_MS) localStorage.removeItem(name);
        const work = await this.#read(name).catch(() => null);
        if (work) own.push([name, work]);
      }
    });
    return own;
  }

  async #read(name) {
    const [iv, data] = localStorage.getItem(name).split(" ").map(bytes);
    return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt({ name: "AES-GCM", iv }, this.#key, data)));
  }

  #inTurn(work) {
    return (this.written = Promise.resolve(this.written).then(work).catch(() => { this.works = false; }));
  }
}
