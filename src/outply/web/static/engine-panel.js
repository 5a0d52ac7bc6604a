// What the engine makes of a position: the bar, the best lines, and its reasons.

import { follow } from "./api.js";
import { html, show, stepsFrame } from "./dom.js";

const ARROWS = 3;
export const NO_ANALYSIS = { verdict: "", effort: "", moves: [], standing: 0 };

export class EnginePanel {
  #analysis = NO_ANALYSIS;

  /** `view` is the Analyse that it is a part of. */
  constructor(view) {
    const { parts } = (this.view = view);
    view.onClicks({ why: () => this.#why(), close: () => parts.reasons.close(), textbook: () => this.#stepThrough("") });
    parts.depth.addEventListener("change", () => this.#stepThrough(parts.depth.value));
    parts.reasons.addEventListener("close", () => view.stop("why"));
    show(parts.bar, true);
  }

  show(analysis) {
    const { view, view: { parts } } = this;
    const { verdict, effort, moves, standing } = (this.#analysis = analysis);
    parts.verdict.textContent = verdict && `${verdict}.`;
    parts.effort.textContent = effort;
    parts.bar.ariaValueNow = standing;
    parts.bar.firstChild.style.height = `${50 + 50 * standing}%`;
    parts.bar.style.rotate = view.side ? "180deg" : "";
    parts.bar.title = `Values are for ${view.position.players[0]}, who is blue on the bar.`;
    const best = moves.slice(0, ARROWS).map(({ name }) => name);
    const rows = moves.map(({ name, text, line }, rank) => {
      const names = line.map((each, at) => html("button", { click: () => view.play(...line.slice(0, at + 1)), tabindex: at ? -1 : 0 }, each));
      const pointing = { pointerenter: () => view.advise([name]), pointerleave: () => view.advise(best) };
      return html("li", pointing, html("small", {}, `${rank + 1}`), html("b", {}, text), html("span", {}, ...names));
    });
    parts.lines.replaceChildren(...rows);
    view.advise(best);
    this.#listReasons();
  }

  #why() {
    this.#showSteps(false);
    this.view.parts.reasons.showModal();
  }

  /** It is the search on the board, so it cannot be about another move. */
  #listReasons() {
    const { parts } = this.view;
    const { verdict, moves } = this.#analysis;
    parts.choice.textContent = moves.length ? `The engine plays ${moves[0].name}.` : verdict ? `${verdict}.` : "Searching…";
    parts.sense.textContent = moves.length ? `${verdict}. Each move follows, the best first, with values for ${this.view.position.players[0]}.` : "";
    parts.verdicts.replaceChildren(...moves.flatMap(({ name, reason }) => [html("dt", {}, name), html("dd", {}, reason)]));
  }

  #showSteps(isShown) {
    const { parts } = this.view;
    for (const each of [parts.stepping, parts.steps]) show(each, isShown);
    for (const each of [parts.explanation, parts.textbook]) show(each, !isShown);
    parts.reasons.classList.toggle("wide", isShown);
    parts.steps.replaceChildren();
    this.view.forgetErrors();
  }

  #stepThrough(depth) {
    const { view, view: { parts } } = this;
    this.#showSteps(true);
    parts.drawing.textContent = "Working out the steps…";
    view.run("why", "depth", async (signal) => {
      const question = { ...view.shownLine, depth: depth ? Number(depth) : null };
      const found = await follow("why", question, signal, () => {}).finally(() => signal.aborted || (parts.drawing.textContent = ""));
      const own = this.#analysis.moves[0]?.name;
      const choice = found.move_name && own && found.move_name !== own ? ` So it plays ${found.move_name}, and not ${own}.` : "";
      parts.drawing.textContent = `The textbook's search sees less far than the engine.${choice}`;
      parts.depth.value = found.depth ?? "";
      show(parts.depth.parentElement, found.depth);
      parts.steps.appendChild(stepsFrame(found.html)).focus();
    });
  }
}
