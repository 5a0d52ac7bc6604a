// A person against the engine.

import { ask } from "./api.js";
import { setOptions } from "./dom.js";
import { lineFrom, queryOf } from "./lines.js";
import { CHANCE, Table } from "./table.js";

const USUAL_LEVEL = 5;
const LEVELS = Array.from({ length: 10 }, (_, at) => [`${at + 1}`, `${at + 1}`]);
/** In milliseconds: a reply that came at once would hide the move before it. */
const PAUSE = 350;

export class Play extends Table {
  #warmed = new Set();
  #offered = "#analyse";

  constructor(catalogue) {
    super("play", catalogue);
    const { parts } = this;
    parts.new.addEventListener("click", () => this.start({}));
    parts.hint.addEventListener("click", () => this.#hint());
    parts.undo.addEventListener("click", () => this.#undo());
    parts.analyse.addEventListener("click", () => (location.hash = `analyse?${queryOf(this.line)}`));
    parts.side.addEventListener("change", () => {
      this.line.side = Number(parts.side.value);
      if (this.line.deal) this.start({});
      else this.refresh();
    });
    parts.level.addEventListener("change", () => {
      this.level = Number(parts.level.value);
      this.remember(queryOf(this.line, { level: this.level }));
    });
  }

  get shownLine() {
    return this.line;
  }

  open(query) {
    const level = query.get("level");
    this.level = LEVELS.some(([each]) => each === level) ? Number(level) : USUAL_LEVEL;
    this.line = lineFrom(query, this.catalogue.games);
    this.#begin();
  }

  start(choice) {
    this.line = { ...this.line, ...choice, moves: [], deal: null };
    this.#begin();
  }

  #begin() {
    if (this.facts?.hidden && !this.facts.error && !this.line.deal) this.#deal();
    else this.refresh();
  }

  #deal() {
    this.line = { ...this.line, moves: [], deal: crypto.getRandomValues(new Uint32Array(2)).join("-") };
    this.refresh();
  }

  play(name) {
    this.line.moves.push(name);
    this.refresh();
  }

  refresh() {
    const { parts, line } = this;
    this.stop("hint");
    parts.advice.textContent = parts.turn.textContent = "";
    parts.hint.disabled = true;
    parts.analyse.disabled = Boolean(line.deal);
    setOptions(parts.level, LEVELS, this.level);
    this.remember(queryOf(line, { level: this.level }));
    if (!line.deal) this.#offerToAnalyse();
    this.run("turn", "moves", async (signal) => {
      const position = await this.load(signal, ({ turn }) => turn === line.side);
      if (position.hidden && !line.deal) return this.#deal();
      setOptions(parts.side, position.players.map((name, side) => [`${side}`, name]), line.side);
      this.listMoves(position.played, position.played.length);
      parts.hint.disabled = !this.isActive;
      if (position.turn === null) await this.announce(signal);
      else if (this.isActive) await this.#prepare(signal);
      else await this.#reply(signal);
    });
  }

  onDraw() {
    this.parts.undo.disabled = this.#ownLastMove < 0 && !this.#isMidMove;
  }

  /** The other view's tab follows the game, but keeps a record of its own until a move is made. */
  #offerToAnalyse() {
    const tab = document.getElementById("to-analyse");
    const link = `#analyse?${queryOf(this.line)}`;
    if (link !== this.#offered && (this.line.moves.length || tab.hash === this.#offered)) tab.href = this.#offered = link;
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
    const { turn, players } = this.position;
    if (this.line.deal) this.parts.turn.textContent = "Wait for your turn.";
    const [reply] = await Promise.all([
      this.follow("reply", { ...this.line, level: this.level }, signal, turn === CHANCE ? "" : "Thinking…"),
      new Promise((resolve) => setTimeout(resolve, PAUSE)),
    ]);
    signal.throwIfAborted();
    if (reply.resigns) this.parts.turn.textContent = `${players[turn]} resigns.`;
    else if (this.line.deal) this.refresh();
    else this.play(reply.move_name);
  }

  get #ownLastMove() {
    return this.position.played.findLastIndex(({ player }) => player === this.line.side);
  }

  get #isMidMove() {
    return this.position.board?.picked.length > 1;
  }

  #undo() {
    if (!this.#isMidMove) this.line.moves = this.line.moves.slice(0, Math.max(this.#ownLastMove, 0));
    this.refresh();
  }

  #hint() {
    this.parts.advice.textContent = "Looking…";
    this.run("hint", "moves", async (signal) => {
      const { move_name: name } = await ask("move", this.line, signal).finally(() => (this.parts.advice.textContent = ""));
      this.parts.advice.textContent = `Try ${name}.`;
      this.advise(name);
    });
  }
}
