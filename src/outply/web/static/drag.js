// Dragging a piece is a click where it starts and another where it is dropped.

import { svg } from "./dom.js";

/** In pixels. Less is a click. */
const LEAST_DRAG = 6;

export class Dragging {
  #held = null;
  layer = svg("g", { class: "dragged" });

  constructor(board) {
    this.board = board;
    const { element } = board;
    element.addEventListener("pointerdown", (event) => {
      const cell = !event.button && event.target.matches(".movable") && board.cells.get(event.target.dataset.cell);
      this.#held = cell ? { cell, x: event.clientX, y: event.clientY } : null;
    });
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#drop(this.#point(event)));
    element.addEventListener("pointercancel", () => this.#drop(null));
  }

  /** A browser may ignore `touch-action` inside an SVG, and would scroll the page. */
  allow(button) {
    button.classList.add("movable");
    button.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  }

  /** The board may be drawn again while a piece is held. */
  fade() {
    const cell = this.#held?.isLifted && this.#held.cell;
    const lifted = cell ? this.#piece(cell) : [];
    for (const shape of this.board.shapes) shape.classList.toggle("lifted", lifted.includes(shape));
  }

  #point({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.board.element.getScreenCTM().inverse());
  }

  #piece({ x, y, size }) {
    return this.board.shapes.filter((shape) => {
      const box = shape.getBoundingClientRect();
      const centre = this.#point({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 });
      return shape.tagName !== "rect" && Math.hypot(centre.x - x, centre.y - y) < size / 5;
    });
  }

  #move(event) {
    const held = this.#held;
    if (!held || !event.buttons || (!held.isLifted && Math.hypot(event.clientX - held.x, event.clientY - held.y) < LEAST_DRAG)) return;
    if (!held.isLifted) {
      held.isLifted = true;
      this.board.element.setPointerCapture(event.pointerId);
      this.layer.replaceChildren(...this.#piece(held.cell).map((shape) => shape.cloneNode(true)));
      this.fade();
      if (this.board.drawing.chosen.at(-1) !== held.cell.id) this.board.onClick(held.cell.id);
    }
    const { x, y } = this.#point(event);
    this.layer.setAttribute("transform", `translate(${x - held.cell.x} ${y - held.cell.y})`);
  }

  #drop(point) {
    const held = this.#held;
    this.#held = null;
    if (!held?.isLifted) return;
    this.layer.replaceChildren();
    this.fade();
    const holds = ({ area: [left, top, width, height] }) => point.x >= left && point.x < left + width && point.y >= top && point.y < top + height;
    const target = point && this.board.drawing.cells.find(holds);
    if (target && target.id !== held.cell.id) this.board.onClick(target.id);
  }
}
