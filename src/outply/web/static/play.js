// A person against the engine.

import { ask } from "./api.js";
import { setOptions, show } from "./dom.js";
import { lineFrom, numberIn, queryOf, randomText } from "./lines.js";
import { tellStory } from "./story.js";
import { CHANCE, Table } from "./table.js";

const USUAL_LEVEL = 5;
const LEVELS = Array.from({ length: 10 }, (_, at) => [`${at + 1}`, `${at + 1}`]);
/** In milliseconds: a reply that came at once would hide the move before it. */
const PAUSE = 350;

export class Play extends Table {
  #warmed = new Set();
  /** The text that fixes the game's throws. */
  #dice;
  /** The side that has resigned, if one has. */
  #resigned = null;

  constructor(catalogue) {
    super("play", catalogue);
    const { parts } = this;
    parts.telling.open = matchMedia("(min-width: 901px)").matches;
    this.onClicks({
      new: () => this.start({}),
      hint: () => this.#hint(),
      undo: () => this.#undo(),
      resign: () => this.#resign(this.line.side),
      analyse: () => (location.hash = `analyse?${queryOf(this.line)}`),
    });
    parts.side.addEventListener("change", () => {
      const side = Number(parts.side.value);
      if (this.line.deal) return this.start({ side });
      this.leaveGame(this.line.moves.length);
      this.line.side = side;
      return this.refresh();
    });
    parts.level.addEventListener("change", () => {
      this.level = Number(parts.level.value);
      this.#remember();
    });
  }

  get shownLine() {
    return { ...this.line, is_playing: true };
  }

  open(query) {
    const level = query.get("level");
    this.level = LEVELS.some(([each]) => each === level) ? Number(level) : USUAL_LEVEL;
    this.line = lineFrom(query, this.catalogue.games);
    this.#dice = query.get("dice") ?? randomText();
    this.#resigned = numberIn(query, "resigned") <= 1 ? numberIn(query, "resigned") : null;
    show(this.parts.kept, false);
    this.#begin();
  }

  start(choice) {
    this.leaveGame(this.line.moves.length);
    const side = choice.game && this.line.side > 1 ? 0 : this.line.side; // The next game may lack that seat.
    this.line = { ...this.line, side, ...choice, moves: [], deal: null };
    [this.#dice, this.#resigned] = [randomText(), null];
    this.#begin();
  }

  #begin() {
    if (this.facts?.hidden && !this.facts.error && !this.line.deal) this.#deal();
    else this.refresh();
  }

  #deal() {
    this.line = { ...this.line, moves: [], deal: randomText() };
    this.refresh();
  }

  play(name) {
    if (this.isActive) show(this.parts.kept, false);
    this.line.moves.push(name);
    this.refresh();
  }

  #remember() {
    this.remember(queryOf(this.line, { level: this.level, dice: this.line.deal ? null : this.#dice, resigned: this.#resigned }));
  }

  refresh() {
    const { parts, line } = this;
    this.stop("hint");
    parts.advice.textContent = parts.turn.textContent = "";
    parts.hint.disabled = true;
    show(parts.analyse, !line.deal);
    setOptions(parts.level, LEVELS, this.level);
    this.#remember();
    if (!line.deal) this.#offerToAnalyse();
    this.run("turn", "moves", async (signal) => {
      const position = await this.load(signal, ({ turn }) => turn === line.side && this.#resigned === null);
      if (position.hidden && !line.deal) return this.#deal();
      setOptions(parts.side, position.players.map((name, side) => [`${side}`, name]), line.side);
      tellStory(parts, position.story, line.side);
      parts.hint.disabled = !this.isActive;
      parts.resign.disabled = position.turn === null || this.#resigned !== null;
      if (position.turn === null) await this.announce(signal);
      else if (this.#resigned !== null) this.#announceResignation();
      else if (this.isActive) await this.#prepare(signal);
      else await this.#reply(signal);
    });
  }

  onDraw() {
    const canTakeBack = this.position.can_undo && this.#ownLastMove >= 0;
    this.parts.undo.disabled = !canTakeBack && !this.#isMidMove && this.#resigned !== this.line.side;
    this.parts.undo.title = this.position.can_undo ? "" : "A move cannot be taken back once it may have shown a secret.";
  }

  /** The other view's tab follows the game, unless it holds work of its own. */
  #offerToAnalyse() {
    const tab = document.getElementById("to-analyse");
    if (!new URLSearchParams(tab.hash.split("?")[1]).has("study")) tab.href = `#analyse?${queryOf(this.line)}`;
  }

  /** The game compiles while the person thinks. */
  async #prepare(signal) {
    const { game, parameters, position, side } = this.line;
    const key = JSON.stringify([game, parameters, this.facts?.revision]);
    this.parts.turn.textContent = `Your move, as ${this.position.players[side]}.`;
    if (this.#warmed.has(key) || this.line.deal) return;
    await this.follow("analysis", { game, parameters, position, side, seconds: 0.01 }, signal, "");
    this.#warmed.add(key);
  }

  async #reply(signal) {
    const { turn } = this.position;
    this.parts.turn.textContent = turn === CHANCE ? "Chance's move." : "The engine's move.";
    const [reply] = await Promise.all([
      this.follow("reply", { ...this.shownLine, level: this.level, dice: this.#dice }, signal, turn === CHANCE ? "" : "Thinking…"),
      new Promise((resolve) => setTimeout(resolve, PAUSE)),
    ]);
    signal.throwIfAborted();
    if (reply.resigns) this.#resign(turn);
    else if (this.line.deal) this.refresh();
    else this.play(reply.move_name);
  }

  #resign(side) {
    this.#resigned = side;
    this.refresh();
  }

  #announceResignation() {
    const isOwn = this.#resigned === this.line.side;
    this.parts.turn.textContent = isOwn ? "You resigned. The engine has won." : "The engine resigned. You have won.";
  }

  get #ownLastMove() {
    return this.position.played.findLastIndex(({ player }) => player === this.line.side);
  }

  get #isMidMove() {
    return this.position.board?.picked.length > 1;
  }

  #undo() {
    if (!this.#isMidMove && this.#resigned !== this.line.side) {
      if (!this.line.deal) this.keepInHistory();
      this.line.moves = this.line.moves.slice(0, Math.max(this.#ownLastMove, 0));
    }
    this.#resigned = null;
    this.refresh();
  }

  #hint() {
    this.parts.advice.textContent = "Looking…";
    this.run("hint", "moves", async (signal) => {
      const { move_name: name } = await ask("move", this.shownLine, signal).finally(() => (this.parts.advice.textContent = ""));
      this.parts.advice.textContent = `Try ${name}.`;
      this.advise([name]);
    });
  }
}
