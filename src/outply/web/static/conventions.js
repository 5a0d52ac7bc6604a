// The form of Learn. It offers only the choices that work with the tree, the tab and each other.

import { show } from "./dom.js";

const USUAL_TREE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]";

export class Conventions {
  constructor(form) {
    this.fields = Object.fromEntries([...form.elements].filter((each) => each.name).map((each) => [each.name, each]));
  }

  restore(query) {
    for (const [name, field] of Object.entries(this.fields)) {
      if (field.type === "checkbox") field.checked = query.has(name);
      else field.value = query.get(name) ?? (name === "tree" ? USUAL_TREE : "");
    }
  }

  /** What is chosen, even if it is not on offer just now. */
  get chosen() {
    const values = Object.entries(this.fields).map(([name, field]) => [name, field.type === "checkbox" ? field.checked : field.value]);
    return Object.fromEntries(values.filter(([name, value]) => value || name === "tree"));
  }

  get question() {
    return Object.fromEntries(Object.entries(this.chosen).filter(([name]) => !this.fields[name].disabled));
  }

  /** `facts` are the API's. With `needsCuts`, only alpha-beta will do. */
  offer(tab, { is_row: isRow, has_chance: hasChance, has_root: hasRoot, needsCuts }) {
    const { algorithm } = this.fields;
    const suiting = { alphabeta: !hasChance, minimax: !hasChance && !needsCuts, expectiminimax: hasChance, mcts: tab !== "practise" };
    for (const option of algorithm.options) option.hidden = option.disabled = option.value && !suiting[option.value];
    if (algorithm.selectedOptions[0]?.disabled !== false) algorithm.value = "";
    const used = tab === "compare" ? "alphabeta" : algorithm.value || (hasChance ? "expectiminimax" : "alphabeta");
    const isSearched = tab !== "edit";
    const hasOrder = isSearched && used !== "mcts";
    const offered = {
      branching: isRow,
      algorithm: isSearched && tab !== "compare",
      root: !hasRoot,
      order: hasOrder && tab === "steps",
      right_to_left: hasOrder,
      negamax: hasOrder && !hasChance,
      strict: isSearched && used === "alphabeta",
      cut_before_narrowing: isSearched && used === "alphabeta",
      fail_hard: isSearched && used === "alphabeta",
    };
    for (const [name, isOffered] of Object.entries(offered)) {
      this.fields[name].disabled = !isOffered;
      show(this.fields[name].closest("label"), isOffered);
    }
  }
}
