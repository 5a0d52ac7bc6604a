// A view of a game: its board or text, and a button for each move that has no cells.

import { ask, follow, Refusal } from "./api.js";
import { Board } from "./board.js";
import { Chooser } from "./chooser.js";
import { html, onSubmit, show } from "./dom.js";
import { View } from "./view.js";

export const CHANCE = -1;

/** A subclass has `line`, `shownLine`, `start(choice)`, `play(name)`, `refresh()` and perhaps `onDraw()`. */
export class Table extends View {
  #clicks = [];
  #wantsFocus = false;
  #advice = [];

  constructor(name, catalogue) {
    super(name);
    Object.assign(this, { catalogue, position: null, isActive: false });
    this.board = new Board(this.parts.board, (id) => this.#click(id));
    this.chooser = new Chooser(this.parts, (choice) => this.#choose(choice));
    this.onClicks({ retry: () => dispatchEvent(new HashChangeEvent("hashchange")), return: () => history.back() });
    onSubmit(this.parts.typing, () => this.parts.typed.value.trim() && this.#try(this.parts.typed.value));
  }

  get facts() {
    return this.catalogue.games.find((each) => each.name === this.line.game);
  }

  complain(error, field) {
    super.complain(error, field);
    show(this.parts.failure, field === "moves" && (!this.isActive || !error.field));
  }

  forgetErrors() {
    super.forgetErrors();
    show(this.parts.failure, false);
  }

  /** Before another game takes the board. */
  leaveGame(hasWork) {
    this.keepInHistory();
    show(this.parts.kept, hasWork);
  }

  /** Fetches and draws the position. `isActive` tells from it whether a person may move. */
  async load(signal, isActive) {
    this.stop("click");
    this.isActive = false;
    this.#setWaiting(true);
    this.forgetErrors();
    this.tell("");
    this.chooser.show(this.catalogue.games, this.line);
    const position = await ask("position", this.shownLine, signal).catch((error) => {
      if (!signal.aborted && error.field) this.withdraw();
      if (error.field === "moves") error.message += "\nThe rules or the link have changed: start a new game.";
      throw error;
    });
    this.#clicks = [];
    this.#advice = [];
    this.isActive = position.turn !== null && isActive(position);
    this.#draw(position);
    const mover = position.turn === CHANCE ? "Chance" : position.players[position.turn];
    this.parts.turn.textContent = position.turn === null ? "The game is over." : `${mover} to move.`;
    return position;
  }

  async announce(signal) {
    const count = this.position.outcome ? this.position : await this.follow("outcome", this.shownLine, signal, "Counting…");
    // The board shows the dead stones, which the first sentence lists.
    this.parts.turn.textContent = `${count.territory?.length ? count.outcome.replace(/^.*?\. /, "") : count.outcome}.`;
    if (this.position.board) this.board.showCount(count);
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

  /** Marks some moves by their names, the best first. */
  advise(names) {
    this.#advice = names;
    this.#drawAdvice();
  }

  /** A set-up that the server refuses leaves the game as it is. */
  #choose(choice) {
    this.run("choose", "position", async (signal) => {
      if (choice.position || Object.keys(choice.parameters).length) await ask("position", choice, signal);
      this.start(choice);
    });
  }

  /** What was drawn last is not the position that was asked for. */
  withdraw() {
    const { board, picture, buttons, news, turn } = this.parts;
    for (const each of [board, picture]) show(each, false);
    for (const each of [buttons, news, turn]) each.replaceChildren();
  }

  /** The last position stays on show until the next has come, but takes no move. */
  #setWaiting(isWaiting) {
    this.root.classList.toggle("waiting", isWaiting);
    this.parts.typing.querySelector("button").disabled = !this.isActive;
  }

  #draw(position) {
    const { board, picture, buttons, typing } = this.parts;
    this.position = position;
    this.onDraw?.();
    show(board, position.board);
    show(picture, !position.board);
    if (position.board) this.board.draw(position.board, this.isActive, position.moves.some((move) => move.cells.length > 1));
    else picture.textContent = position.text;
    picture.style.setProperty("--letters", Math.max(1, ...position.text.split("\n", 200).map((row) => row.length)));
    const loose = position.moves.filter((move) => !move.cells.length).map((move) => move.name);
    const names = this.isActive ? [...(position.board?.choices ?? []), ...loose] : [];
    const hadFocus = buttons.contains(document.activeElement);
    buttons.replaceChildren(...names.map((name) => html("button", { value: name, click: () => this.#try(name) }, name)));
    this.#wantsFocus = hadFocus || (this.#wantsFocus && document.activeElement === document.body);
    if (this.#wantsFocus) buttons.firstChild?.focus({ preventScroll: true });
    this.#setWaiting(false);
    show(typing, position.turn !== null);
    this.#drawAdvice();
  }

  #drawAdvice() {
    for (const button of this.parts.buttons.children) button.classList.toggle("hinted", button.value === this.#advice[0]);
    if (!this.position?.board) return;
    const cells = new Map(this.position.moves.map((move) => [move.name, move.cells]));
    // A play of several steps has arrows enough.
    const names = this.#advice.slice(0, this.position.board.paired ? 1 : Infinity);
    this.board.showMoves(names.map((name) => cells.get(name) ?? []));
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
      const { name } = (await ask("position", { ...line, moves: [...line.moves, text] }, signal)).played.at(-1);
      const isLegal = this.position.has_more_moves || this.position.moves.some((move) => move.name === name);
      if (!isLegal) throw new Refusal({ error: `'${text}' is not a legal move.`, field: "moves" });
      this.parts.typed.value = "";
      this.play(name);
    });
  }
}
