// The course of a game: above the middle, MAX is ahead.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 72, 8];

export function drawPlot(element, { course, mistakes }, current, players, onClick) {
  const step = (WIDTH - 2 * MARGIN) / Math.max(course.length - 1, 1);
  const x = (ply) => MARGIN + ply * step;
  const y = (standing) => HEIGHT / 2 - standing * (HEIGHT / 2 - MARGIN);
  const through = (limit) => course.map((standing, ply) => `${x(ply)} ${y(limit(standing))}`).join("L");
  const area = (limit) => `M${x(0)} ${y(0)}L${through(limit)}V${y(0)}z`;
  element.replaceChildren(
    svg("path", { class: "f-max", d: area((standing) => Math.max(standing, 0)) }),
    svg("path", { class: "f-min", d: area((standing) => Math.min(standing, 0)) }),
    svg("path", { class: "s-rule", d: `M0 ${y(0)}H${WIDTH}`, "stroke-width": 0.5 }),
    svg("path", { class: "s-ink", fill: "none", "stroke-width": 1.5, d: `M${through((standing) => standing)}` }),
    svg("path", { class: "s-first", "stroke-width": 2, d: `M${x(current)} 0V${HEIGHT}` }),
    ...mistakes.map(({ ply }) => svg("circle", { class: "f-cut", cx: x(ply), cy: y(course[ply]), r: 3.5 })),
    svg("text", { x: 14, y: 14 }, `${players[0]} ahead`),
    svg("text", { x: 14, y: HEIGHT - 6 }, players.length === 2 ? `${players[1]} ahead` : `${players[0]} behind`),
  );
  element.onclick = (event) => {
    const { left, width } = element.getBoundingClientRect();
    onClick(Math.round((((event.clientX - left) / width) * WIDTH - MARGIN) / step));
  };
}
