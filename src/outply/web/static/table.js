// A view of a game: its board or text, a button for each move that has no cells, and a move list.

import { ask, follow } from "./api.js";
import { Board } from "./board.js";
import { Chooser } from "./chooser.js";
import { html, onSubmit, show } from "./dom.js";
import { View } from "./view.js";

export const CHANCE = -1;

/** A subclass has `shownLine`, `start(choice)`, `play(name)`, `refresh()` and perhaps `onDraw()`. */
export class Table extends View {
  #clicks = [];
  #wantsFocus = false;
  #advice = { best: null, values: [] };

  constructor(name, catalogue) {
    super(name);
    Object.assign(this, { catalogue, position: null, isActive: false });
    this.board = new Board(this.parts.board, (id) => this.#click(id));
    this.chooser = new Chooser(this.parts, (choice) => this.start(choice));
    onSubmit(this.parts.typing, () => this.parts.typed.value.trim() && this.#try(this.parts.typed.value));
  }

  get facts() {
    return this.catalogue.games.find((each) => each.name === this.line.game);
  }

  /** Fetches and draws the position. `isActive` tells from it whether a person may move. */
  async load(signal, isActive) {
    this.stop("click");
    this.isActive = false;
    this.forgetErrors();
    this.tell("");
    this.chooser.show(this.catalogue.games, this.line);
    const position = await ask("position", this.shownLine, signal).catch((error) => {
      if (!signal.aborted) this.#withdraw();
      if (error.field === "moves") error.message += "\nThe rules or the link have changed: start a new game.";
      throw error;
    });
    this.#clicks = [];
    this.#advice = { best: null, values: [] };
    this.isActive = position.turn !== null && isActive(position);
    this.#draw(position);
    const mover = position.turn === CHANCE ? "Chance" : position.players[position.turn];
    this.parts.turn.textContent = position.turn === null ? "The game is over." : `${mover} to move.`;
    return position;
  }

  async announce(signal) {
    const { outcome } = this.position.outcome ? this.position : await this.follow("outcome", this.shownLine, signal, "Counting…");
    this.parts.turn.textContent = `${outcome}.`;
  }

  /** A search, whose status shows above the board. */
  async follow(route, body, signal, working, onResult) {
    const words = { waiting: "Waiting for other searches…", compiling: `Compiling ${this.facts?.title ?? "the game"}, which happens once…`, working };
    this.tell(working);
    try {
      return await follow(route, body, signal, ({ status, result }) => {
        this.tell(words[status]);
        if (result) onResult?.(result);
      });
    } finally {
      if (!signal.aborted) this.tell("");
    }
  }

  tell(text) {
    this.parts.activity.textContent = text;
  }

  /** Marks the best move, and each of `values` with its `text`. */
  advise(best, values = []) {
    this.#advice = { best, values };
    this.#drawAdvice();
  }

  listMoves(played, current, { onClick, marks = new Map() } = {}) {
    const items = played.map(({ name, label, player }, ply) => {
      const isNumbered = player !== CHANCE && !(label.endsWith("...") && ply);
      const content = [html("small", {}, isNumbered ? label : ""), name + (marks.get(ply + 1) ?? "")];
      const looks = { class: player === CHANCE ? "chance" : marks.has(ply + 1) ? "marked" : "" };
      const move = onClick ? html("button", { ...looks, click: () => onClick(ply + 1) }, ...content) : html("span", looks, ...content);
      return html("li", { "aria-current": ply + 1 === current }, move);
    });
    const list = this.parts.played;
    list.replaceChildren(...items);
    list.scrollTop = (items[current - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  /** What was drawn last is not the position that was asked for. */
  #withdraw() {
    const { board, picture, buttons, played, turn } = this.parts;
    for (const each of [board, picture]) show(each, false);
    for (const each of [buttons, played, turn]) each.replaceChildren();
  }

  #draw(position) {
    const { board, picture, buttons, typing } = this.parts;
    this.position = position;
    this.onDraw?.();
    show(board, position.board);
    show(picture, !position.board);
    if (position.board) this.board.draw(position.board, this.isActive);
    else picture.textContent = position.text;
    picture.style.setProperty("--letters", Math.max(1, ...position.text.split("\n", 200).map((row) => row.length)));
    const loose = position.moves.filter((move) => !move.cells.length).map((move) => move.name);
    const names = this.isActive ? [...(position.board?.choices ?? []), ...loose] : [];
    const hadFocus = buttons.contains(document.activeElement);
    buttons.replaceChildren(...names.map((name) => html("button", { value: name, click: () => this.#try(name) }, name, html("small"))));
    this.#wantsFocus = hadFocus || (this.#wantsFocus && document.activeElement === document.body);
    if (this.#wantsFocus) buttons.firstChild?.focus({ preventScroll: true });
    typing.querySelector("button").disabled = !this.isActive;
    this.#drawAdvice();
  }

  #drawAdvice() {
    const { best, values } = this.#advice;
    const texts = new Map(values.map(({ name, text }) => [name, text]));
    for (const button of this.parts.buttons.children) {
      button.classList.toggle("hinted", button.value === best);
      button.lastChild.textContent = texts.get(button.value) ?? "";
    }
    if (!this.position?.board) return;
    const cells = new Map(this.position.moves.map((move) => [move.name, move.cells]));
    const { picked, paired } = this.position.board;
    const pills = new Map();
    for (const { name, text, value } of values) {
      const path = cells.get(name) ?? [];
      // A play of several steps has no one cell that stands for it.
      const fits = path.length && (!paired || name === best) && picked.every((id, at) => id === path[at]);
      const isLost = text.startsWith("#") && value > 0 === (this.position.turn === 1);
      if (fits && !pills.has(path.at(-1))) pills.set(path.at(-1), { id: path.at(-1), text, isLost, isBest: name === best });
    }
    this.board.annotate(cells.get(best) ?? [], [...pills.values()]);
  }

  #click(id) {
    if (!this.isActive) return;
    this.#clicks = id === null ? [] : [...this.#clicks.slice(-63), id];
    this.run("click", "moves", async (signal) => {
      const position = await ask("position", { ...this.shownLine, clicks: this.#clicks }, signal);
      const { picked, choices, targets } = position.board;
      this.#clicks = picked;
      if (choices.length === 1 && !targets.length) this.play(choices[0]);
      else this.#draw(position);
    });
  }

  /** The server reads the text, and gives the move's own name. */
  #try(text) {
    if (!this.isActive) return;
    this.run("click", "moves", async (signal) => {
      const line = this.shownLine;
      const { played } = await ask("position", { ...line, moves: [...line.moves, text] }, signal);
      this.parts.typed.value = "";
      this.play(played.at(-1).name);
    });
  }
}
