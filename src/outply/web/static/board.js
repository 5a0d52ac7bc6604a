// Draws any of the server's boards, with marks on its cells.

import { pressable, svg } from "./dom.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_SCALE = 2.6;

export class Board {
  #focus = null;

  constructor(element, onClick) {
    Object.assign(this, { element, onClick, layer: svg("g"), buttons: new Map() });
    element.addEventListener("keydown", (event) => this.#steer(event));
  }

  draw(drawing, isActive) {
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    this.drawing = drawing;
    this.cells = new Map(drawing.cells.map((cell) => [cell.id, cell]));
    element.setAttribute("viewBox", `0 0 ${drawing.width} ${drawing.height}`);
    const byHeight = `max(100dvh - 235px, 300px) * ${drawing.width / drawing.height}`;
    element.style.width = `min(${drawing.width * LARGEST_SCALE}px, ${byHeight})`;
    const marks = (ids, look) => this.#known(ids).map((cell) => this.#ring(cell, look));
    const dots = this.#known(isActive ? drawing.targets : []).map((cell) => this.#dot(cell));
    this.buttons = new Map(this.#known(isActive ? [...drawing.starts, ...drawing.targets] : []).map((cell) => [cell, this.#button(cell)]));
    element.replaceChildren(
      ...drawing.shapes.map(({ tag, attributes, text }) => svg(tag, attributes, text)),
      ...marks(drawing.last, "last"),
      ...marks(drawing.chosen, "chosen"),
      ...dots,
      this.layer,
      ...[...this.buttons].flatMap(([cell, button]) => [button, this.#ring(cell, "cursor")]),
    );
    this.layer.replaceChildren();
    const next = this.#nearest(this.#known(isActive ? drawing.targets : []), this.#focus ?? { x: drawing.width / 2, y: drawing.height / 2 });
    this.buttons.get(next)?.setAttribute("tabindex", 0);
    // While the engine thinks there is no cell to hold the focus, so the board does.
    if (next) element.removeAttribute("tabindex");
    else element.setAttribute("tabindex", -1);
    if (hadFocus) (this.buttons.get(next) ?? element).focus({ preventScroll: true });
  }

  /** `hinted` is a move's cells. Each of `values` has a cell's `id`, a `text`, `isLost` and `isBest`. */
  annotate(hinted, values) {
    const path = hinted.map((id) => this.cells.get(id));
    const arrows = path.slice(1).flatMap((to, at) =>
      this.drawing.paired && at % 2 ? [] : svg("line", { class: "arrow", x1: path[at].x, y1: path[at].y, x2: to.x, y2: to.y }));
    const rings = values.length ? [] : path.map((cell) => this.#ring(cell, "hinted"));
    this.layer.replaceChildren(...arrows, ...rings, ...values.map((value) => this.#pill(value)));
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

  #pill({ id, text, isLost, isBest }) {
    const { x, y, size } = this.cells.get(id);
    const width = Math.min(size, 8 + text.length * 7);
    return svg(
      "g",
      { class: `value ${isBest ? "best" : ""} ${isLost ? "lost" : ""}`, transform: `translate(${x} ${y + size * 0.22})` },
      svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 5 }),
      svg("text", { "font-size": Math.min(11, (1.45 * width) / text.length) }, text),
    );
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
