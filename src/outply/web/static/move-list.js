// A game's tree as annotators write it: each variation is indented under the move that it replaces.

import { html } from "./dom.js";
import { CHANCE } from "./table.js";

const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: " =", 13: " ∞",
  14: " +=", 15: " =+", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N",
};
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const DEEPEST_INDENT = 6;

/** Clocks and the like stay in the file, but are not for reading. */
const prose = (comment = "") => comment.replace(/\[%[^\]]*\]/g, "").trim();

export class MoveList {
  #buttons = new Map();

  constructor(element, onClick) {
    Object.assign(this, { element, onClick });
  }

  /** `mistakes` has the engine's, by node. */
  draw({ nodes }, mistakes) {
    const rows = [];
    const waiting = [{ choices: [0], depth: 0 }];
    this.#buttons.clear();
    while (waiting.length) {
      const { choices, depth } = waiting.pop();
      const row = html("div", { class: depth ? "variation" : "", style: `--depth: ${Math.min(depth, DEEPEST_INDENT)}` });
      for (let [id, ...others] = choices; id !== undefined; [id, ...others] = nodes[id].children) {
        row.append(...this.#words(nodes[id], id, mistakes.get(id), !row.lastChild?.matches?.("button")));
        if (!others.length) continue;
        waiting.push({ choices: nodes[id].children, depth }, ...others.reverse().map((other) => ({ choices: [other], depth: depth + 1 })));
        break;
      }
      if (row.firstChild) rows.push(row);
    }
    this.element.replaceChildren(...rows);
  }

  #words(node, id, mistake, startsAfresh) {
    const remark = (text) => (text ? [html("span", { class: "remark" }, text)] : []);
    if (node.move === null) return remark(prose(node.comment));
    const isSetUp = node.name === "--" && node.move !== "--";
    const isNumbered = node.player !== CHANCE && !isSetUp && (startsAfresh || !node.label.endsWith("..."));
    const marks = (node.marks ?? []).map((mark) => GLYPHS[mark] ?? ` $${mark}`).join("");
    const text = [html("small", {}, isNumbered ? node.label : ""), (isSetUp ? "set-up" : node.name || node.move) + marks];
    const sign = SIGNS[mistake?.mark];
    if (sign && sign !== marks) text.push(html("span", { class: "marked", title: `The engine prefers ${mistake.better}.` }, marks ? `(${sign})` : sign));
    const looks = node.error ? { disabled: "", title: node.error } : { class: node.player === CHANCE ? "chance" : "" };
    this.#buttons.set(id, html("button", { ...looks, click: () => this.onClick(id) }, ...text));
    return [...remark(prose(node.before)), this.#buttons.get(id), ...remark(prose(node.comment))];
  }

  show(id) {
    const { element } = this;
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#buttons.get(id)?.setAttribute("aria-current", true);
    element.scrollTop = (this.#buttons.get(id)?.offsetTop ?? 0) - element.clientHeight / 2;
  }
}
