// A game with its variations. A node is the API's, and is named by its place, which never changes.

export class GameTree {
  /** `setting` is a line's `game`, `parameters` and `position`. */
  constructor({ setting, nodes = [{ parent: null, move: null }], hasResult = false }) {
    Object.assign(this, { setting, nodes, hasResult });
    if (nodes[0].children) return;
    for (const node of nodes) node.children = [];
    nodes.forEach(({ parent }, id) => nodes[parent]?.children.push(id));
  }

  /** From the root. */
  pathTo(id) {
    const path = [];
    for (let at = id; at !== null; at = this.nodes[at].parent) path.push(at);
    return path.reverse();
  }

  /** The node's main continuation, as far as it can be played. */
  next(id) {
    return this.nodes[id].children.find((child) => !this.nodes[child].error);
  }

  lineThrough(id) {
    const path = this.pathTo(id);
    for (let at = this.next(id); at !== undefined; at = this.next(at)) path.push(at);
    return path;
  }

  /** Those of a path that change the position. */
  steps(path) {
    return path.filter((id) => this.nodes[id].move !== null);
  }

  moves(path) {
    return this.steps(path).map((id) => this.nodes[id].move);
  }

  /** Whether it has not been deleted. */
  has(id) {
    return id in this.nodes && this.pathTo(id).every((at) => !at || this.#siblings(at).includes(at));
  }

  /** Where the node's variation begins, unless it is on the main line. */
  forkOf(id) {
    return this.pathTo(id).findLast((at) => at && this.#siblings(at)[0] !== at);
  }

  /** The first move of the variation before or after this one. */
  beside(id, way) {
    const top = this.pathTo(id).findLast((at) => at && this.#siblings(at).length > 1);
    const others = top ? this.#siblings(top).filter((each) => !this.nodes[each].error) : [];
    return others[others.indexOf(top) + way];
  }

  /** The node after a move, which is added unless it is there. */
  after(id, { move, name, label, player }) {
    const isIt = (node) => !node.error && (node.move === move || (name !== "--" && node.name === name && node.player === player));
    const below = [...this.nodes[id].children];
    for (const child of below) {
      if (isIt(this.nodes[child])) return child;
      if (this.nodes[child].move === null) below.push(...this.nodes[child].children);
    }
    const played = { move, name, label, player };
    return this.#isLastWord(id) ? this.after(this.#twinOf(id), played) : this.#add(id, played);
  }

  /** A finished game's main line is what its players played, so it gets no more moves. */
  #isLastWord(id) {
    return this.hasResult && id && this.next(id) === undefined && !this.forkOf(id);
  }

  #twinOf(id) {
    const { parent, move, name, label, player } = this.nodes[id];
    const twin = this.#siblings(id).find((each) => each !== id && this.nodes[each].move === move);
    return twin ?? this.#add(parent, { move, name, label, player });
  }

  #add(parent, node) {
    this.nodes[parent].children.push(this.nodes.push({ ...node, parent, children: [] }) - 1);
    return this.nodes.length - 1;
  }

  #siblings(id) {
    return this.nodes[this.nodes[id].parent].children;
  }

  /** Each of these two returns a function that undoes it. */
  promote(id) {
    const fork = this.forkOf(id);
    const undo = this.remove(fork);
    this.#siblings(fork).unshift(fork);
    return undo;
  }

  remove(id) {
    const siblings = this.#siblings(id);
    const place = siblings.indexOf(id);
    siblings.splice(place, 1);
    return () => {
      if (siblings.includes(id)) siblings.splice(siblings.indexOf(id), 1);
      siblings.splice(place, 0, id);
    };
  }

  /** As the API takes them. */
  listed() {
    const [list, waiting] = [[], [[0, null]]];
    for (const [id, parent] of waiting) {
      const { children, ...node } = this.nodes[id];
      for (const child of children) waiting.push([child, list.length]);
      list.push({ ...node, parent });
    }
    return list;
  }
}
