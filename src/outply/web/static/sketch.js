// A tree whose nodes can be clicked, for editing.

import { pressable, svg } from "./dom.js";

const [ROW, LETTER, AIR] = [84, 9, 30];
const SMALLEST_SCALE = 0.7;
const SHAPES = { 0: ["M0-24L25 17H-25z", "f-max", 4], 1: ["M0 24L25-17H-25z", "f-min", -4], "-1": ["M-20 0a20 20 0 1 0 40 0a20 20 0 1 0-40 0", "f-tint", 0] };

function placed(node, path, edge) {
  const children = node.children.map((child, at) => placed(child, [...path, at], edge));
  const label = [node.name, node.value].filter(Boolean).join(" = ");
  const width = Math.max(label.length, node.odds?.length ?? 0, 2) * LETTER + AIR;
  const x = children.length ? (children[0].x + children.at(-1).x) / 2 : (edge.right += width) - width / 2;
  return { ...node, path, children, label, width, x, y: 30 + path.length * ROW };
}

const flattened = (node) => [node, ...node.children.flatMap(flattened)];

/** `onClick` gets a node with its `path`. Returns the one at `chosen`, or else the root. */
export function drawSketch(element, root, chosen, onClick) {
  const edge = { right: 8 };
  const nodes = flattened(placed(root, [], edge));
  const current = nodes.find((node) => `${node.path}` === `${chosen}`) ?? nodes[0];
  const edges = nodes.flatMap((node) =>
    node.children.flatMap((child) => [
      svg("line", { class: "s-rule", "stroke-width": 1.5, x1: node.x, y1: node.y, x2: child.x, y2: child.y }),
      svg("text", { class: "f-soft", "font-size": 13, x: child.x + (child.x < node.x ? -10 : 14), y: child.y - 32 }, child.odds ?? ""),
    ]));
  const buttons = nodes.map((node) => {
    const box = `M${6 - node.width / 2}-17h${node.width - 12}v34H${6 - node.width / 2}z`;
    const [d, look, drop] = node.children.length ? SHAPES[node.turn] : [box, "f-tint", 0];
    const attributes = { transform: `translate(${node.x} ${node.y})`, "aria-pressed": node === current, "aria-label": node.label };
    const label = svg("text", { class: "f-ink", y: drop, "font-weight": "bold" }, node.label);
    return pressable("g", attributes, () => onClick(node), svg("path", { class: `${look} s-ink`, d }), label);
  });
  const [width, height] = [edge.right + 8, Math.max(...nodes.map((node) => node.y)) + 30];
  element.setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(element.style, { width: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` });
  element.replaceChildren(...edges, ...buttons);
  return current;
}
