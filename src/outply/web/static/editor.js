// The tree editor. The server makes each change, and the text of the tree follows.

import { ask } from "./api.js";
import { onSubmit, savingButtons, show } from "./dom.js";
import { drawSketch } from "./sketch.js";
import { CHANCE } from "./table.js";

const MOVERS = { 0: "max", 1: "min", [CHANCE]: "chance" };

export class Editor {
  #path = [];
  /** What each field held when the node was chosen. */
  #was = {};
  #past = [];
  #future = [];
  /** The tree as it was last drawn. */
  #drawn = null;

  /** `view` is the Learn that it is a part of. */
  constructor(view) {
    const { parts } = (this.view = view);
    const changed = () => Object.keys(this.#was).filter((part) => parts[part].value !== this.#was[part]);
    const set = () => this.#change(...changed().map((part) => [part === "value" ? "set" : part, parts[part].value]));
    onSubmit(parts.changing, set);
    parts.mover.addEventListener("change", set);
    parts.reshaping.addEventListener("click", ({ target }) => target.value && this.#change([target.value, ""]));
    view.onClicks({ undo: () => this.#travel(this.#past, this.#future), redo: () => this.#travel(this.#future, this.#past) });
    parts.saving.append(...savingButtons("tree", () => parts.sketch));
    addEventListener("keydown", (event) => {
      if (!parts.sketch.checkVisibility() || event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey)) return;
      if (event.target.matches("textarea") || changed().length) return;
      event.preventDefault();
      (event.shiftKey ? parts.redo : parts.undo).click();
    });
  }

  async show(signal) {
    const { root } = await ask("trees/edit", this.view.form.question, signal);
    const isTyped = this.#drawn && this.#drawn.tree !== this.#state.tree;
    if (isTyped) [this.#past, this.#future] = [[...this.#past, this.#drawn], []];
    this.#drawn = this.#state;
    this.#choose(root, this.#path);
  }

  get #state() {
    const { tree, branching } = this.view.form.fields;
    return { tree: tree.value, branching: branching.value, path: this.#path };
  }

  #adopt({ tree, branching, path }) {
    const { fields } = this.view.form;
    [fields.tree.value, fields.branching.value, this.#path] = [tree, branching, path];
    this.#drawn = null;
    this.view.refresh();
  }

  #travel(from, to) {
    to.push(this.#state);
    this.#adopt(from.pop());
  }

  /** Each change is an action and its value. They are made together, or not at all. */
  #change(...changes) {
    this.view.run("change", "value", async (signal) => {
      let { question } = this.view.form;
      for (const [action, value] of changes) {
        const { tree, path } = await ask("trees/edit", { path: this.#path, ...question, action, value }, signal);
        question = { tree, path };
      }
      if (!changes.length) return;
      this.#past.push(this.#state);
      this.#future = [];
      this.#adopt({ ...question, branching: "" });
    });
  }

  #choose(root, path) {
    const { parts } = this.view;
    const node = drawSketch(parts.sketch, root, path, (clicked) => {
      this.#choose(root, clicked.path);
      if (matchMedia("(pointer: coarse)").matches) return;
      const field = clicked.children.length ? parts.name : parts.value;
      field.focus({ preventScroll: true });
      field.select();
    });
    this.#path = node.path;
    const isLeaf = !node.children.length;
    const odds = node.turn === CHANCE && !isLeaf ? node.children.map((child) => child.odds).join(", ") : null;
    const values = { value: node.value, name: node.name, odds, mover: isLeaf ? null : MOVERS[node.mover] ?? "" };
    for (const [part, value] of Object.entries(values)) {
      this.#was[part] = parts[part].value = value ?? "";
      show(parts[part].parentElement, value !== null);
    }
    for (const button of parts.reshaping.querySelectorAll("[value=remove], [value=left], [value=right]")) button.disabled = !node.path.length;
    [parts.undo.disabled, parts.redo.disabled] = [!this.#past.length, !this.#future.length];
  }
}
