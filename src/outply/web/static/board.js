// Draws any of the server's boards, with marks on its cells.

import { pressable, svg } from "./dom.js";
import { Dragging } from "./drag.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_SCALE = 2.6;
/** Where nearly every cell takes a move, dots tell nothing. */
const MOST_DOTS = 30;

export class Board {
  #focus = null;

  constructor(element, onClick) {
    Object.assign(this, { element, onClick, layer: svg("g"), buttons: new Map() });
    this.dragging = new Dragging(this);
    element.addEventListener("keydown", (event) => this.#steer(event));
  }

  /** `hasPieces` tells whether moves go from one cell to another. */
  draw(drawing, isActive, hasPieces) {
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    this.drawing = drawing;
    this.cells = new Map(drawing.cells.map((cell) => [cell.id, cell]));
    element.setAttribute("viewBox", `0 0 ${drawing.width} ${drawing.height}`);
    const byHeight = `max(100dvh - var(--around), 300px) * ${drawing.width / drawing.height}`;
    element.style.width = `min(${drawing.width * LARGEST_SCALE}px, ${byHeight})`;
    const marks = (ids, look) => this.#known(ids).map((cell) => this.#ring(cell, look));
    const dots = this.#known(isActive && drawing.targets.length <= MOST_DOTS ? drawing.targets : []).map((cell) => this.#dot(cell));
    this.buttons = new Map(this.#known(isActive ? [...drawing.starts, ...drawing.targets] : []).map((cell) => [cell, this.#button(cell)]));
    for (const cell of this.#known(hasPieces ? drawing.starts : [])) if (isActive) this.dragging.allow(this.buttons.get(cell));
    this.shapes = drawing.shapes.map(({ tag, attributes, text }) => svg(tag, attributes, text));
    element.replaceChildren(
      ...this.shapes,
      ...marks(drawing.last, "last"),
      ...marks(drawing.won, "won"),
      ...marks(drawing.chosen, "chosen"),
      ...dots,
      this.layer,
      ...[...this.buttons].flatMap(([cell, button]) => [button, this.#ring(cell, "cursor")]),
      this.dragging.layer,
    );
    this.layer.replaceChildren();
    this.dragging.fade();
    const next = this.#nearest(this.#known(isActive ? drawing.targets : []), this.#focus ?? { x: drawing.width / 2, y: drawing.height / 2 });
    this.buttons.get(next)?.setAttribute("tabindex", 0);
    // While the engine thinks there is no cell to hold the focus, so the board does.
    if (next) element.removeAttribute("tabindex");
    else element.setAttribute("tabindex", -1);
    if (hadFocus) (this.buttons.get(next) ?? element).focus({ preventScroll: true });
  }

  /** Each move is its cells, and the best comes first. One that stays on a cell gets its rank there. */
  showMoves(moves) {
    const marks = moves.map((ids, rank) => {
      const path = ids.map((id) => this.cells.get(id));
      const arrows = path.slice(1).flatMap((to, at) => (this.drawing.paired && at % 2 ? [] : this.#arrow(path[at], to, rank)));
      const badge = path.length === 1 ? this.#badge(path[0], moves.length > 1 ? `${rank + 1}` : "") : [];
      return svg("g", { class: `advice rank-${rank + 1}` }, ...arrows, ...badge);
    });
    this.layer.replaceChildren(...marks.reverse());
  }

  /** The count of a game that ends by agreement. */
  showCount({ dead = [], territory = [] }) {
    const squares = territory.flatMap((ids, player) =>
      this.#known(ids).map(({ x, y, size }) =>
        svg("rect", { class: `territory ${player ? "white" : "black"}`, x: x - size / 6, y: y - size / 6, width: size / 3, height: size / 3 })));
    const veils = this.#known(dead).map(({ x, y, size }) => svg("circle", { class: "dead wood", cx: x, cy: y, r: size / 2 }));
    this.layer.replaceChildren(...veils, ...squares);
  }

  #known(ids) {
    return [...new Set(ids)].map((id) => this.cells.get(id)).filter(Boolean);
  }

  #ring({ x, y, size }, look) {
    const side = size - 3;
    return svg("rect", { class: look, x: x - side / 2, y: y - side / 2, width: side, height: side, rx: this.drawing.round ? side : 3 });
  }

  #dot({ x, y, size, occupied }) {
    if (this.drawing.chosen.length) return svg("circle", { class: "target", cx: x, cy: y, r: size * 0.15 });
    const drop = occupied ? size * 0.36 : 0;
    return svg("circle", { class: "target faint", cx: x - drop, cy: y + drop, r: size * 0.08 });
  }

  #arrow(from, to, rank) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const [half, head] = [from.size * (rank ? 0.06 : 0.09), from.size * (rank ? 0.28 : 0.36)];
    const d = `M${from.size / 5} ${-half}H${length - head}V${-head * 0.65}L${length} 0l${-head} ${head * 0.65}V${half}H${from.size / 5}z`;
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    return svg("path", { class: "arrow", d, transform: `translate(${from.x} ${from.y}) rotate(${angle})` });
  }

  #badge({ x, y, size, occupied }, text) {
    const [drop, r] = occupied ? [size * 0.3, size * 0.18] : [0, size * 0.28];
    return [svg("circle", { cx: x + drop, cy: y - drop, r }), svg("text", { x: x + drop, y: y - drop, "font-size": r * 1.3 }, text)];
  }

  #button(cell) {
    const [x, y, width, height] = cell.area;
    const attributes = { class: "cell", "data-cell": cell.id, "aria-label": cell.label, tabindex: -1, x, y, width, height };
    return pressable("rect", attributes, () => {
      this.#focus = cell;
      this.onClick(cell.id);
    });
  }

  #nearest(cells, from, [across, down] = [0, 0]) {
    const cost = ({ x, y }) => Math.hypot(x - from.x, y - from.y) + 2 * Math.abs((x - from.x) * down - (y - from.y) * across);
    const ahead = cells.filter(({ x, y }) => (!across && !down) || (x - from.x) * across + (y - from.y) * down > 1);
    return ahead.sort((one, other) => cost(one) - cost(other))[0];
  }

  #steer(event) {
    if (event.key === "Escape") this.onClick(null);
    const from = this.cells.get(event.target.dataset.cell);
    if (!from || !DIRECTIONS[event.key] || !event.target.matches(":focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    const next = this.#nearest([...this.buttons.keys()], from, DIRECTIONS[event.key]);
    if (next) this.buttons.get(next).focus();
  }
}
