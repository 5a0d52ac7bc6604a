// A game's tree or a position, with what the engine makes of it.

import { ask, follow, Refusal } from "./api.js";
import { onSubmit, setOptions, show } from "./dom.js";
import { EnginePanel, NO_ANALYSIS } from "./engine-panel.js";
import { GameTree } from "./game-tree.js";
import { lineFrom, numberIn, queryOf } from "./lines.js";
import { MoveList } from "./move-list.js";
import { drawPlot } from "./plot.js";
import { changes, Study } from "./study.js";
import { CHANCE, Table } from "./table.js";

const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", ArrowUp: "above", ArrowDown: "below" };
/** A file whose first games are all bad is most likely not what it seems. */
const GAMES_TRIED = 50;

export class Analyse extends Table {
  /** What is on the board: a `study`, the `number` of one of its games, that game's `tree`, and a `node`. */
  #at = null;
  #undoings = [];
  /** Of the main line: a `key` for it, its `steps` and, once it is known, its `course`. */
  #review = {};

  constructor(catalogue) {
    super("analyse", catalogue);
    const { parts } = this;
    this.panel = new EnginePanel(this);
    this.list = new MoveList(parts.played, (id) => this.#goTo(id));
    const walks = {
      first: () => 0,
      back: ({ tree, node }) => tree.nodes[node].parent,
      next: ({ tree, node }) => tree.next(node),
      last: ({ tree, node }) => tree.lineThrough(node).at(-1),
      above: ({ tree, node }) => tree.beside(node, -1),
      below: ({ tree, node }) => tree.beside(node, 1),
    };
    const walk = (name) => this.#goTo(walks[name](this.#at));
    this.onClicks({
      ...Object.fromEntries(["first", "back", "next", "last"].map((name) => [name, () => walk(name)])),
      flip: () => {
        this.side = this.side ? 0 : 1;
        this.refresh();
      },
      chance: () => this.run("chance", "moves", async (signal) => this.play(...(await ask("chance", this.shownLine, signal)).moves)),
      promote: () => this.#change(this.#at.tree.promote(this.#at.node), this.#at.node),
      delete: () => this.#change(this.#at.tree.remove(this.#at.node), walks.back(this.#at)),
      undo: () => this.#change(null, this.#undoings.pop()()),
      download: () => this.#download(false),
      single: () => this.#download(true),
    });
    parts.comment.addEventListener("input", () => {
      this.#at.tree.nodes[this.#at.node].comment = parts.comment.value;
      this.#store();
      this.#listMoves();
    });
    parts.seconds.addEventListener("change", () => this.refresh());
    parts.number.addEventListener("change", () => this.#pick(Number(parts.number.value)));
    parts.file.addEventListener("change", () => parts.file.files.length && this.read(parts.file.files[0]));
    onSubmit(parts.upload, () => this.read(new Blob([parts.record.value])));
    changes.addEventListener("message", ({ data }) => data === this.#at?.study.id && !this.root.hidden && parts.retry.click());
    const isBusy = () => this.root.hidden || parts.reasons.open;
    addEventListener("keydown", (event) => {
      const { target, key } = event;
      const isOwnKey = target.matches?.("select") ? /Up|Down/.test(key) : target.matches?.("textarea, input:not([type=file])") && target.value;
      if (isBusy() || isOwnKey || !KEYS[key] || event.altKey || event.metaKey) return;
      if (/Up|Down/.test(key) && walks[KEYS[key]](this.#at) === undefined) return;
      event.preventDefault();
      walk(KEYS[key]);
    });
    addEventListener("paste", (event) => {
      if (isBusy() || event.target.matches?.("input, textarea")) return;
      parts.record.value = event.clipboardData.getData("text");
      this.read(event.clipboardData.files[0] ?? new Blob([parts.record.value]));
    });
  }

  /** The line through the node, to its end. */
  get line() {
    const { tree, node } = this.#at;
    return { ...tree.setting, moves: tree.moves(tree.lineThrough(node)), side: this.side };
  }

  get shownLine() {
    return this.#lineOf(this.#at.tree, this.#at.tree.moves(this.#at.tree.pathTo(this.#at.node)));
  }

  /** With secrets, a side would get its own view alone, and here one person makes every move. */
  #lineOf({ setting }, moves) {
    const facts = this.catalogue.games.find((each) => each.name === setting.game);
    return { ...setting, moves, recorded: true, side: facts?.hidden && !facts.error ? undefined : this.side };
  }

  /** The link's moves are added to the stored study, which may be missing or a moment behind. */
  open(query) {
    const { game, parameters, position, moves, side } = lineFrom(query, this.catalogue.games);
    const bare = { study: new Study(), number: 0, tree: new GameTree({ setting: { game, parameters, position } }), node: 0 };
    [this.side, this.#at, this.#review, this.isActive] = [side, bare, { steps: [] }, false];
    this.withdraw();
    for (const each of [this.parts.lines, this.parts.verdict, this.parts.names]) each.replaceChildren();
    this.#listMoves();
    show(this.parts.kept, false);
    this.chooser.show(this.catalogue.games, this.line);
    this.run("open", "moves", async (signal) => {
      const study = query.has("study") && (await Study.stored(query.get("study")));
      const number = numberIn(query, "n") - 1;
      const isStored = study?.games?.[number];
      const at = isStored ? { study, number, tree: await study.treeOf(number, game, signal) } : bare;
      const [node, ply] = [numberIn(query, "node"), numberIn(query, "ply")];
      const isSame = isStored && at.tree.has(node) && `${at.tree.moves(at.tree.lineThrough(node))}` === `${moves}`;
      const count = at.tree.nodes.length;
      const path = isSame ? [node] : await this.#extend(at.tree, 0, moves, signal);
      signal.throwIfAborted();
      this.#show({ ...at, node: isSame ? node : path[ply] ?? path.at(-1) });
      if (isStored && at.tree.nodes.length > count) this.#store();
    });
  }

  start(setting) {
    this.leaveGame(this.#at.study.id || this.line.moves.length);
    this.#show({ study: new Study(), number: 0, tree: new GameTree({ setting }), node: 0 });
  }

  /** It opens the first game that is sound, and tells of the first that is not. */
  read(blob) {
    this.run("read", "data", async (signal) => {
      const study = await Study.of(blob, signal).finally(() => (this.parts.file.value = ""));
      let refusal;
      for (let number = 0; number < Math.min(study.games.length, GAMES_TRIED); number++) {
        const tree = await this.#treeOf(study, number, signal).catch((error) => void (refusal ??= error));
        signal.throwIfAborted();
        if (!tree) continue;
        this.parts.opening.open = false;
        this.stop("open");
        this.leaveGame(this.#at.study.id || this.line.moves.length);
        this.side = tree.side;
        this.#show({ study, number, tree, node: 0 });
        this.run("store", "data", () => study.store());
        this.#remember();
        this.parts.unread.textContent = refusal?.message ?? "";
        return;
      }
      throw refusal;
    });
  }

  async #treeOf(study, number, signal) {
    try {
      return await study.treeOf(number, this.line.game, signal);
    } catch (error) {
      if (error.field !== "data" || study.games.length === 1) throw error;
      throw new Refusal({ error: `Game ${number + 1} cannot be shown. ${error.message}`, field: "data" });
    }
  }

  /** The picker goes back to the game on the board if the other cannot be shown. */
  #pick(number) {
    const { parts } = this;
    this.run("read", "moves", async (signal) => {
      try {
        const tree = await this.#treeOf(this.#at.study, number, signal);
        this.leaveGame(false);
        this.#show({ ...this.#at, number, tree, node: 0 });
      } catch (error) {
        signal.throwIfAborted();
        parts.unread.textContent = `${error.message}\nThe board still has game ${this.#at.number + 1}.`;
        parts.number.value = this.#at.number;
      }
    });
  }

  /** Returns the node, and then the one after each move. */
  async #extend(tree, node, moves, signal) {
    const before = tree.moves(tree.pathTo(node));
    const { played } = moves.length ? await ask("position", this.#lineOf(tree, [...before, ...moves]), signal) : {};
    const path = [node];
    moves.forEach((move, at) => path.push(tree.after(path.at(-1), { ...played[before.length + at], move })));
    return path;
  }

  play(...names) {
    const { tree, node } = this.#at;
    this.run("click", "moves", async (signal) => {
      const count = tree.nodes.length;
      const end = (await this.#extend(tree, node, names, signal)).at(-1);
      if (tree.nodes.length > count) this.#change(null, end);
      else this.#goTo(end);
    });
  }

  #change(undo, node) {
    const from = this.#at.node;
    if (undo) this.#undoings.push(() => (undo(), from));
    this.#at.node = node;
    show(this.parts.kept, false);
    this.#store();
    this.#showTree();
  }

  #store() {
    const { study, number, tree } = this.#at;
    study.games[number].tree = tree;
    this.run("store", "data", () => study.store());
    this.#remember();
  }

  #download(only) {
    this.run("download", "moves", (signal) => this.#at.study.download(this.#at, this.side, only, signal));
  }

  #show(at) {
    const { parts } = this;
    const { study: { games }, number } = (this.#at = at);
    this.#undoings = [];
    parts.unread.textContent = "";
    for (const each of [parts.shelf, parts.single]) show(each, games.length > 1);
    parts.download.textContent = games.length > 1 ? "Download all" : "Download";
    setOptions(parts.number, games.map(({ title }, each) => [`${each}`, `${each + 1}. ${title}`]), number);
    parts.names.textContent = games.length > 1 ? "" : games[0].title.replace(/^Untitled$/, "");
    this.#showTree();
  }

  #showTree() {
    this.#reviewMainLine();
    this.#listMoves();
    this.refresh();
  }

  #goTo(node) {
    if (typeof node !== "number" || node === this.#at.node) return;
    this.#at.node = node;
    this.refresh();
  }

  #remember() {
    const { study: { id }, number, node } = this.#at;
    const stored = id ? { study: id, n: number + 1, node } : {};
    this.remember(queryOf(this.line, { ...stored, ply: this.shownLine.moves.length }));
  }

  refresh() {
    const { parts } = this;
    const { tree, node } = this.#at;
    this.#remember();
    parts.first.disabled = parts.back.disabled = parts.delete.disabled = !node;
    parts.next.disabled = parts.last.disabled = tree.next(node) === undefined;
    parts.promote.disabled = !tree.forkOf(node);
    parts.undo.disabled = !this.#undoings.length;
    parts.comment.value = tree.nodes[node].comment ?? "";
    this.#showPlace();
    this.run("turn", "moves", async (signal) => {
      const position = await this.load(signal, () => true);
      parts.why.disabled = position.turn === null;
      show(parts.chance, position.turn === CHANCE);
      this.panel.show({ ...NO_ANALYSIS, standing: position.utility === null ? 0 : Math.sign(position.utility - position.even_utility) });
      this.#showPlace();
      if (position.turn === null) return this.announce(signal);
      const question = { ...this.shownLine, seconds: Number(parts.seconds.value) };
      return this.panel.show(await this.follow("analysis", question, signal, "Searching…", (found) => this.panel.show(found)));
    });
  }

  #reviewMainLine() {
    const { tree } = this.#at;
    const steps = tree.steps(tree.lineThrough(0));
    const line = this.#lineOf(tree, tree.moves(steps));
    const key = JSON.stringify([{ ...line, side: 0 }, this.facts?.revision]);
    if (key === this.#review.key && this.#review.course) return void (this.#review.steps = steps);
    const review = (this.#review = { key, steps });
    this.parts.plotting.textContent = "";
    return this.run("course", "course", async (signal) => {
      if (!steps.length) return;
      const onNews = ({ result }) => (this.parts.plotting.textContent = `Plotting: ${result?.done ?? 0} of ${steps.length + 1} positions.`);
      review.course = await follow("course", line, signal, onNews).finally(() => signal.aborted || (this.parts.plotting.textContent = ""));
      this.#listMoves();
    });
  }

  get #mistakes() {
    return new Map(this.#review.course?.mistakes.map((each) => [this.#review.steps[each.ply - 1], each]));
  }

  #listMoves() {
    this.list.draw(this.#at.tree, this.#mistakes);
    this.#showPlace();
  }

  #showPlace() {
    const { parts } = this;
    const [{ tree, node }, { course, steps }] = [this.#at, this.#review];
    const path = tree.steps(tree.pathTo(node));
    const mistake = this.#mistakes.get(node);
    this.list.show(path.at(-1));
    parts.news.textContent = mistake ? `${tree.nodes[node].name} is ${mistake.mark === "inaccuracy" ? "an" : "a"} ${mistake.mark}. ${mistake.better} was better.` : "";
    show(parts.plot, course && this.position);
    const ply = path.filter((id, at) => id === steps[at]).length;
    if (course && this.position) drawPlot(parts.plot, course, ply, this.position.players, (wanted) => this.#goTo(wanted > 0 ? steps[wanted - 1] ?? steps.at(-1) : 0));
  }
}
