// What the three views share: their parts, their link, and errors beside their causes.

import { Refusal } from "./api.js";

export class View {
  #running = new Map();

  constructor(name) {
    this.name = name;
    this.root = document.getElementById(name);
    for (const slot of this.root.querySelectorAll("[data-template]")) {
      slot.append(document.getElementById(slot.dataset.template).content.cloneNode(true));
    }
    this.parts = Object.fromEntries([...this.root.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]));
    this.link = document.getElementById(`to-${name}`);
    this.link.href = sessionStorage.getItem(name) ?? `#${name}`;
  }

  /** Gives each of some parts its action. */
  onClicks(actions) {
    for (const [part, action] of Object.entries(actions)) this.parts[part].addEventListener("click", action);
  }

  /** Starts some work, and stops the last of its kind. `field` is where an error goes by default. */
  async run(kind, field, work) {
    this.stop(kind);
    const { signal } = this.#running.set(kind, new AbortController()).get(kind);
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.complain(error, field);
    }
  }

  stop(...kinds) {
    for (const kind of kinds.length ? kinds : this.#running.keys()) this.#running.get(kind)?.abort();
  }

  complain(error, field) {
    const [own, usual] = [error.field, field].map((name) => this.root.querySelector(`[data-error="${CSS.escape(name)}"]`));
    const place = own ?? usual;
    place.textContent = error.message;
    place.closest("details")?.setAttribute("open", "");
    place.scrollIntoView({ block: "nearest" });
  }

  forgetErrors() {
    for (const place of this.root.querySelectorAll("[data-error]")) place.textContent = "";
  }

  /** Leaves what is shown in the browser's history, so that Back returns to it. */
  keepInHistory() {
    history.pushState(null, "", location.hash);
  }

  /** Makes the address, and the view's tab, restore it. */
  remember(query) {
    const link = `#${this.name}?${query}`;
    sessionStorage.setItem(this.name, (this.link.href = link));
    if (!this.root.hidden && location.hash !== link) history.replaceState(null, "", link);
  }
}
