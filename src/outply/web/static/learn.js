// Written trees: stepping through, editing, comparing orders, and exercises.

import { ask } from "./api.js";
import { html, onSubmit, show } from "./dom.js";
import { drawSketch } from "./sketch.js";
import { View } from "./view.js";

const USUAL_TREE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]";
const TABS = ["steps", "edit", "compare", "practise"];
const GRADES = {
  easy: { branching: "2", depth: 3 },
  wide: { branching: "3,2-3,2" },
  deep: { branching: "2", depth: 4, deep_cuts: true },
  chance: { branching: "2,c2,2" },
};
const ORDERS = { best: "Best first", given: "As given", worst: "Worst first" };
const TYPING_PAUSE = 300;
/** In pixels: up to this, the settings lie above the tree. */
const NARROW = 900;
const newSeed = () => Math.floor(Math.random() * 1e6);

export class Learn extends View {
  #path = [];
  #timer;

  constructor() {
    super("learn");
    const { parts } = this;
    parts.conventions.open = innerWidth > NARROW;
    this.fields = [...parts.form.elements].filter((each) => each.name);
    parts.form.addEventListener("input", ({ target }) => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.refresh(), target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
    });
    onSubmit(parts.form, () => this.refresh());
    onSubmit(parts.changing, ({ submitter }) => this.#edit(submitter.value));
    parts.tabs.addEventListener("click", ({ target }) => target.value && this.#set({ tab: target.value }));
    parts.another.addEventListener("click", () => this.#set({ seed: newSeed() }));
    parts.grade.addEventListener("change", () => this.refresh());
  }

  open(query) {
    for (const field of this.fields) {
      if (field.type === "checkbox") field.checked = query.has(field.name);
      else field.value = query.get(field.name) ?? (field.name === "tree" ? USUAL_TREE : "");
    }
    this.parts.grade.value = Object.hasOwn(GRADES, query.get("grade")) ? query.get("grade") : "easy";
    this.#set({ tab: TABS.find((tab) => tab === query.get("tab")) ?? "steps", seed: Number.parseInt(query.get("seed"), 10) || newSeed() });
  }

  #set(members) {
    Object.assign(this, members);
    this.refresh();
  }

  get #question() {
    const values = this.fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
    return Object.fromEntries(values.filter(([name, value]) => value || name === "tree"));
  }

  #remember() {
    const exercise = this.tab === "practise" ? { grade: this.parts.grade.value, seed: this.seed } : {};
    this.remember(new URLSearchParams({ tab: this.tab, ...exercise, ...this.#question }));
  }

  refresh() {
    const { parts, tab } = this;
    for (const button of parts.tabs.children) button.ariaPressed = button.value === tab;
    for (const panel of this.root.querySelectorAll("[data-tab]")) show(panel, panel.dataset.tab.split(" ").includes(tab));
    show(parts.writing, tab !== "practise");
    this.#remember();
    if (tab === "edit") return this.#edit("none");
    return this.#ask(tab === "practise" ? "algorithm" : "tree", async (signal) => {
      if (tab === "compare") return this.#compare(await ask("trees/orderings", this.#question, signal));
      const exercise = { ...this.#question, tree: undefined, ...GRADES[parts.grade.value], seed: this.seed };
      const page = await (tab === "steps" ? ask("trees/explain", this.#question, signal) : ask("trees/exercise", exercise, signal));
      if (parts.steps.srcdoc !== page.html) parts.steps.srcdoc = page.html;
      // So that its keys work at once.
      if (tab === "steps" && !parts.form.contains(document.activeElement)) parts.steps.focus({ preventScroll: true });
      return null;
    });
  }

  /** Until it has an answer, the last one is dimmed. */
  #ask(field, work) {
    const results = [this.parts.steps, this.parts.sketch, this.parts.orderings];
    for (const each of results) each.classList.toggle("stale", field !== "value");
    return this.run("tree", field, async (signal) => {
      await work(signal).finally(() => signal.aborted || this.forgetErrors());
      for (const each of results) each.classList.remove("stale");
    });
  }

  #compare({ orderings }) {
    const figures = orderings.map(({ order, svg, leaves_read: read, leaves_pruned: pruned }) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      this.parts.orderings.style.setProperty("--least", `min(100%, ${Math.max(280, picture.width.baseVal.value * 0.7)}px)`);
      const caption = html("figcaption", {}, html("strong", {}, ORDERS[order]), `${read} leaves read, ${pruned} pruned`);
      return html("figure", {}, caption, picture);
    });
    this.parts.orderings.replaceChildren(...figures);
  }

  #edit(action) {
    const { parts } = this;
    return this.#ask(action === "none" ? "tree" : "value", async (signal) => {
      const edited = await ask("trees/edit", { ...this.#question, action, path: this.#path, value: parts.value.value }, signal);
      if (action !== "none") {
        parts.form.elements.tree.value = edited.tree;
        parts.form.elements.branching.value = "";
        this.#remember();
      }
      this.#choose(edited.root, edited.path);
    });
  }

  #choose(root, path) {
    const { parts } = this;
    const node = drawSketch(parts.sketch, root, path, (clicked) => {
      this.#choose(root, clicked.path);
      parts.value.focus({ preventScroll: true });
      parts.value.select();
    });
    this.#path = node.path;
    parts.meaning.textContent = node.children.length ? "Name" : "Value";
    parts.value.value = node.label;
    for (const button of parts.changing.querySelectorAll("[value=remove], [value=left], [value=right]")) button.disabled = !node.path.length;
  }
}
