// A game or a position, with what the engine makes of it.

import { ask, follow } from "./api.js";
import { html, onSubmit, setOptions, show } from "./dom.js";
import { lineFrom, queryOf } from "./lines.js";
import { drawPlot } from "./plot.js";
import { download, encoded } from "./records.js";
import { Table } from "./table.js";

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
const WAITING_PAGE = '<body style="color: gray; font: 18px system-ui; text-align: center; margin-top: 20vh">Working out the steps…';

export class Analyse extends Table {
  /** What an uploaded file said: its `blob`, `number`, `titles`, `tags` and `comments`. */
  #source = {};
  /** Of the whole game: a `key` for it, its `played` moves and, once known, its `review`. */
  #whole = {};

  constructor(catalogue) {
    super("analyse", catalogue);
    const { parts } = this;
    const clicks = {
      first: () => this.#goTo(0),
      back: () => this.#goTo(this.ply - 1),
      next: () => this.#goTo(this.ply + 1),
      last: () => this.#goTo(Infinity),
      flip: () => {
        this.line.side = 1 - this.line.side;
        this.refresh();
      },
      why: () => this.#why(""),
      close: () => parts.reasons.close(),
      download: () => {
        const { tags = {}, comments = {} } = this.#source;
        this.run("download", "moves", (signal) => download({ ...this.line, tags, comments }, signal));
      },
    };
    for (const [part, action] of Object.entries(clicks)) parts[part].addEventListener("click", action);
    parts.seconds.addEventListener("change", () => this.refresh());
    parts.depth.addEventListener("change", () => this.#why(parts.depth.value));
    parts.reasons.addEventListener("close", () => this.stop("why"));
    parts.number.addEventListener("change", () => this.read(this.#source.blob, Number(parts.number.value)));
    parts.file.addEventListener("change", () => parts.file.files.length && this.read(parts.file.files[0]));
    onSubmit(parts.upload, () => this.read(new Blob([parts.record.value])));
    const isFree = ({ target }) => !this.root.hidden && !parts.reasons.open && !target.matches?.("input, textarea, select");
    addEventListener("keydown", (event) => {
      if (!isFree(event) || !KEYS[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      clicks[KEYS[event.key]]();
    });
    addEventListener("paste", (event) => {
      if (!isFree(event)) return;
      parts.record.value = event.clipboardData.getData("text");
      this.read(event.clipboardData.files[0] ?? new Blob([parts.record.value]));
    });
    show(parts.bar, true);
  }

  get shownLine() {
    return { ...this.line, moves: this.line.moves.slice(0, this.ply), side: this.#sideOr(this.line.side) };
  }

  /** With secrets, a side would get its own view alone, and here one person makes every move. */
  #sideOr(side) {
    return this.facts?.hidden && !this.facts.error ? undefined : side;
  }

  open(query) {
    const line = { ...lineFrom(query, this.catalogue.games), deal: null };
    if (!this.line || `${queryOf(line)}` !== `${queryOf(this.line)}`) this.#source = {};
    this.line = line;
    this.#whole = {};
    this.ply = null;
    this.#goTo(Number.parseInt(query.get("ply"), 10) >= 0 ? Number.parseInt(query.get("ply"), 10) : Infinity);
  }

  start(choice) {
    this.open(queryOf({ ...this.line, ...choice, moves: [] }));
  }

  read(blob, number = 1) {
    this.run("read", "data", async (signal) => {
      const { line, ...source } = await ask("records/read", { data: await encoded(blob), game: this.line.game, number }, signal);
      this.parts.file.value = "";
      this.parts.opening.open = false;
      this.open(queryOf(line));
      this.#source = { ...source, blob, number };
    });
  }

  /** Another move than the record's replaces the rest of it. */
  play(name) {
    if (this.#whole.played?.[this.ply]?.name !== name) {
      this.line.moves = [...this.shownLine.moves, name];
      const comments = Object.entries(this.#source.comments ?? {}).filter(([ply]) => ply <= this.ply);
      this.#source = { ...this.#source, comments: Object.fromEntries(comments), tags: { ...this.#source.tags, Result: "*" } };
    }
    this.#goTo(this.ply + 1);
  }

  #goTo(wanted) {
    const ply = Math.max(0, Math.min(wanted, this.line.moves.length));
    if (ply === this.ply) return;
    this.ply = ply;
    this.refresh();
  }

  refresh() {
    const { parts } = this;
    this.remember(queryOf(this.line, { ply: this.ply }));
    parts.first.disabled = parts.back.disabled = !this.ply;
    parts.next.disabled = parts.last.disabled = this.ply === this.line.moves.length;
    this.run("turn", "moves", async (signal) => {
      const position = await this.load(signal, () => true);
      parts.why.disabled = position.turn === null;
      const standing = position.utility === null ? 0 : Math.sign(position.utility - position.even_utility);
      this.#showAnalysis({ verdict: "", effort: "", line: [], moves: [], standing });
      await this.#learnWhole(signal);
      if (position.turn === null) return this.announce(signal);
      const question = { ...this.shownLine, seconds: Number(parts.seconds.value) };
      return this.#showAnalysis(await this.follow("analysis", question, signal, "Searching…", (found) => this.#showAnalysis(found)));
    });
  }

  async #learnWhole(signal) {
    const line = { ...this.line, side: this.#sideOr(0) };
    const key = JSON.stringify([line, this.facts?.revision]);
    if (key !== this.#whole.key) {
      this.stop("course");
      const whole = (this.#whole = { key, played: (await ask("position", line, signal)).played });
      if (line.moves.length) {
        this.run("course", "moves", async (own) => {
          const onNews = ({ result }) => {
            whole.done = result?.done;
            this.#showNames();
          };
          whole.review = await follow("course", line, own, onNews);
          this.#showRecord();
        });
      }
    }
    this.#showRecord();
  }

  #showAnalysis({ verdict, effort, line, moves, standing }) {
    const { parts } = this;
    parts.verdict.textContent = verdict && `${verdict}.`;
    parts.effort.textContent = effort;
    parts.line.textContent = line.length ? `Best line: ${line.join(line.some((name) => name.includes(" ")) ? ", " : " ")}` : "";
    parts.bar.ariaValueNow = standing;
    parts.bar.firstChild.style.height = `${50 + 50 * standing}%`;
    parts.bar.style.rotate = this.line.side ? "180deg" : "";
    parts.sense.textContent = `Values are for ${this.position.players[0]}, who is blue on the bar.`;
    parts.values.replaceChildren(...moves.map(({ name, text }) => html("button", { click: () => this.play(name) }, name, html("small", {}, text))));
    this.advise(moves[0]?.name ?? null, moves);
  }

  #showRecord() {
    const { parts, ply } = this;
    const { played, review } = this.#whole;
    const { titles = [], number, comments = {} } = this.#source;
    const onClick = (wanted) => this.#goTo(wanted);
    const mistakes = review?.mistakes ?? [];
    this.listMoves(played, ply, { onClick, marks: new Map(mistakes.map((each) => [each.ply, SIGNS[each.mark]])) });
    show(parts.plot, review);
    if (review) drawPlot(parts.plot, review, ply, this.position.players, onClick);
    show(parts.shelf, titles.length > 1);
    setOptions(parts.number, titles.map((title, at) => [`${at + 1}`, `${at + 1}. ${title}`]), number);
    const mistake = mistakes.find((each) => each.ply === ply);
    parts.comment.textContent = [mistake && `${mistake.better} was better.`, comments[ply]].filter(Boolean).join(" ");
    this.#showNames();
  }

  #showNames() {
    const { review, done } = this.#whole;
    const plotting = !review && done ? `Plotting: ${done} of ${this.line.moves.length + 1} positions.` : "";
    this.parts.names.textContent = plotting || (this.#source.titles?.[this.#source.number - 1] ?? "");
  }

  #why(depth) {
    const { parts } = this;
    this.forgetErrors();
    if (!parts.reasons.open) parts.steps.srcdoc = WAITING_PAGE;
    parts.reasons.showModal();
    parts.drawing.textContent = "Searching…";
    this.run("why", "depth", async (signal) => {
      try {
        const found = await follow("why", { ...this.shownLine, depth: depth ? Number(depth) : null }, signal, () => {});
        parts.depth.value = found.depth ?? "";
        parts.steps.srcdoc = found.html;
        parts.steps.focus();
      } finally {
        if (!signal.aborted) parts.drawing.textContent = "The textbook's search, which sees less far than the engine.";
      }
    });
  }
}
