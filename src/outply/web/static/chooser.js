// The choice of a game, its parameters and its first position.

import { html, onSubmit, setOptions } from "./dom.js";

/** Text that is not JSON goes to the server as it is, to be refused there in words. */
function valueOf(text) {
  for (const attempt of [text.toLowerCase(), `[${text.replace(/(\d)\s+(?=[-\d])/g, "$1,")}]`]) {
    try {
      return JSON.parse(attempt);
    } catch {
      continue;
    }
  }
  return text;
}

const textOf = (input) => (input.type === "checkbox" ? `${input.checked}` : input.value.trim());

/** A user's game may have the title of another. */
const titleOf = ({ name, title, revision }, games) =>
  revision !== null && games.some((other) => other.name !== name && other.title === title) ? `${title} (${name})` : title;

export class Chooser {
  #shown = null;

  /** `onChoice` gets a line's `game`, `parameters` and `position`. */
  constructor(parts, onChoice) {
    this.parts = parts;
    parts.game.addEventListener("change", () => onChoice({ game: parts.game.value, parameters: {}, position: null }));
    onSubmit(parts.settings, () => {
      const changed = [...parts.parameters.querySelectorAll("input, select")].filter((each) => textOf(each) && textOf(each) !== each.placeholder);
      const parameters = Object.fromEntries(changed.map((each) => [each.name, each.options ? each.value : valueOf(textOf(each))]));
      onChoice({ game: parts.game.value, parameters, position: parts.position.value.trim() || null });
    });
  }

  show(games, line) {
    const facts = games.find((each) => each.name === line.game);
    setOptions(this.parts.game, games.map((each) => [each.name, titleOf(each, games)]), line.game);
    const key = JSON.stringify([facts?.name, facts?.parameters, line.parameters, line.position]);
    if (key === this.#shown) return;
    this.#shown = key;
    this.parts.description.textContent = facts?.description ?? "";
    this.parts.position.value = line.position ?? "";
    const fields = Object.entries(facts?.parameters ?? {}).map(([name, usual]) => {
      const given = line.parameters[name] ?? usual;
      const value = typeof given === "string" ? given : JSON.stringify(given);
      if (facts.choices[name]) {
        const select = html("select", { name });
        setOptions(select, facts.choices[name].map((word) => [word, word]), given);
        return html("label", {}, name, Object.assign(select, { placeholder: usual }));
      }
      const input = html("input", { name, value, placeholder: JSON.stringify(usual), autocomplete: "off" });
      if (typeof usual === "boolean") Object.assign(input, { type: "checkbox", checked: Boolean(given) });
      return html("label", {}, name, input);
    });
    this.parts.parameters.replaceChildren(...fields);
  }
}
