// Written trees: stepping through, editing, comparing orders, and exercises.

import { ask } from "./api.js";
import { Conventions } from "./conventions.js";
import { html, onSubmit, savingButtons, show, stepsFrame } from "./dom.js";
import { Editor } from "./editor.js";
import { numberIn } from "./lines.js";
import { View } from "./view.js";

const TABS = ["steps", "edit", "compare", "practise"];
const GRADES = {
  easy: { branching: "2", depth: 3 },
  wide: { branching: "3,2-3,2" },
  deep: { branching: "2", depth: 4, deep_cuts: true },
  chance: { branching: "2,c2,2" },
};
const ORDERS = { best: "Best first", given: "As given", worst: "Worst first" };
/** In milliseconds. A browser also limits how often a page may change its address. */
const TYPING_PAUSE = 300, STEPPING_PAUSE = 100;
/** In pixels: up to this, the settings lie above the tree. */
const NARROW = 900;
const newSeed = () => Math.floor(Math.random() * 1e6);

export class Learn extends View {
  #timer;
  #linking;
  #linked = 0;
  /** The frame on show, the `tab` that it is for, and the `key` under which its answers are kept. */
  #page = {};

  constructor() {
    super("learn");
    const { parts } = this;
    this.form = new Conventions(parts.form);
    this.editor = new Editor(this);
    parts.conventions.open = innerWidth > NARROW;
    parts.form.addEventListener("input", ({ target }) => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#set({ step: 0 }), target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
    });
    onSubmit(parts.form, () => this.refresh());
    parts.tabs.addEventListener("click", ({ target }) => target.value && this.#turnTo({ tab: target.value }));
    parts.another.addEventListener("click", () => this.#turnTo({ seed: newSeed() }));
    parts.grade.addEventListener("change", () => this.refresh());
    addEventListener("message", ({ source, data }) => source === this.#page.frame?.contentWindow && this.#keepPlace(data));
  }

  open(query) {
    this.form.restore(query);
    this.parts.grade.value = Object.hasOwn(GRADES, query.get("grade")) ? query.get("grade") : "easy";
    this.#page = {};
    const tab = TABS.find((each) => each === query.get("tab")) ?? "steps";
    this.#set({ tab, seed: numberIn(query, "seed") || newSeed(), step: numberIn(query, "step") || 0 });
  }

  #turnTo(members) {
    this.keepInHistory();
    this.#set(members);
  }

  #set(members) {
    Object.assign(this, members);
    this.refresh();
  }

  #remember() {
    this.#linked = performance.now();
    this.remember(new URLSearchParams({ tab: this.tab, step: this.step, grade: this.parts.grade.value, seed: this.seed, ...this.form.chosen }));
  }

  refresh() {
    const { parts, tab } = this;
    const results = [parts.steps, parts.sketch, parts.orderings];
    for (const button of parts.tabs.children) button.ariaPressed = button.value === tab;
    for (const panel of this.root.querySelectorAll("[data-tab]")) show(panel, panel.dataset.tab.split(" ").includes(tab));
    show(parts.writing, tab !== "practise");
    this.#remember();
    // Until there is an answer, the last one is dimmed.
    for (const each of results) each.classList.add("stale");
    this.run("tree", tab === "practise" ? "algorithm" : "tree", async (signal) => {
      await this.#fill(signal).finally(() => signal.aborted || this.forgetErrors());
      for (const each of results) each.classList.remove("stale");
    });
  }

  async #fill(signal) {
    const { parts, tab, form } = this;
    const grade = parts.grade.value;
    const { tree, branching } = form.chosen;
    const facts = tab === "practise" ? { has_chance: grade === "chance", needsCuts: grade === "deep" } : await ask("trees/facts", { tree, branching }, signal);
    // Orders differ only where there are cuts.
    const canCompare = tab === "practise" || !facts.has_chance;
    show(parts.tabs.querySelector("[value=compare]"), canCompare);
    if (tab === "compare" && !canCompare) return this.#set({ tab: "steps" });
    form.offer(tab, facts);
    if (tab === "edit") return this.editor.show(signal);
    if (tab === "compare") return this.#compare(await ask("trees/orderings", form.question, signal));
    const question = tab === "steps" ? form.question : { ...form.question, tree: undefined, ...GRADES[grade], seed: this.seed };
    const page = await ask(tab === "steps" ? "trees/explain" : "trees/exercise", question, signal);
    return this.#frame(page.html, `answers ${JSON.stringify([page.tree ?? tree, question.branching, question.algorithm])}`);
  }

  #frame(markup, key) {
    const { parts, tab } = this;
    const frame = stepsFrame(markup);
    const place = { ...JSON.parse(sessionStorage.getItem(key)), ...(tab === "steps" && { step: this.step }) };
    this.#page = { frame, tab, key };
    frame.addEventListener("load", () => {
      frame.contentWindow.postMessage({ place }, "*");
      // So that its keys work at once.
      if (tab === "steps" && !parts.form.contains(document.activeElement)) frame.focus({ preventScroll: true });
    });
    parts.steps.replaceChildren(frame);
  }

  #keepPlace({ place, height }) {
    const { frame, tab, key } = this.#page;
    frame.dataset.ready = "";
    if (height > frame.clientHeight) frame.style.height = `${height + 2}px`;
    if (place.answers.length) sessionStorage.setItem(key, JSON.stringify(place));
    if (tab !== "steps" || place.step === this.step) return;
    this.step = place.step;
    const isDue = performance.now() - this.#linked > STEPPING_PAUSE;
    clearTimeout(this.#linking);
    if (isDue) this.#remember();
    else this.#linking = setTimeout(() => this.#remember(), STEPPING_PAUSE);
  }

  #compare({ orderings }) {
    const figures = orderings.map(({ order, svg, leaves_read: read, leaves_pruned: pruned }) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      this.parts.orderings.style.setProperty("--least", `min(100%, ${Math.max(280, picture.width.baseVal.value * 0.7)}px)`);
      const words = html("span", { class: "grow" }, html("strong", {}, ORDERS[order]), `${read} leaves read, ${pruned} pruned`);
      return html("figure", {}, html("figcaption", {}, words, ...savingButtons(`${order}-order`, () => picture)), picture);
    });
    this.parts.orderings.replaceChildren(...figures);
  }
}
