// Folding, zooming and drawing. Only what is on screen is drawn, so a step's cost has a ceiling.

const LEAST_ZOOM = 0.1, MOST_FITTED_ZOOM = 1.8, MOST_ZOOM = 4;
// A tree that is shown whole may shrink further than one that is folded and scrolls anyway.
const LEAST_FITTED_ZOOM = nodes.every((node) => node.depth < data.openDepth) ? 0.4 : 0.8;
const EXERCISE_WIDTH = 100, FOLDED_HEIGHT = 46, PADDING = 16;
/** At this zoom a thumb can hit an answer's box. */
const THUMB_ZOOM = 1.5;
const needsThumbRoom = () => view.isExercise && matchMedia("(pointer: coarse), (max-width: 500px)").matches;

const view = {
  count: 0,
  isExercise: false,
  path: new Set(),
  toggled: new Map(),
  x: 0, y: 0, zoom: 1,
  isFitted: true,
  width: 0, height: 0, tops: [], bottoms: [], hasFolds: false,
};

function isOpen(node) {
  if (!node.children.length) return false;
  if (view.isExercise) return true;
  const holdsSearch = view.path.has(node) && steps[view.count].node !== node;
  const byDefault = node.depth < data.openDepth || view.path.has(node);
  return holdsSearch || (view.toggled.get(node) ?? byDefault);
}

function ownWidth(node) {
  if (!node.children.length) return node.width;
  if (view.isExercise) return Math.max(node.width, EXERCISE_WIDTH);
  return node.isOpen ? node.width : Math.max(node.width, node.foldedWidth);
}

function measure(node) {
  node.isOpen = isOpen(node);
  node.inner = 0;
  view.hasFolds ||= node.children.length > 0 && !node.isOpen;
  view.bottoms[node.depth] = Math.max(view.bottoms[node.depth] ?? 0, node.bottom);
  if (node.isOpen) for (const child of node.children) node.inner += measure(child);
  const hasOwnGap = node.isOpen && !node.children.some((child) => child.isOpen);
  node.extent = Math.max(ownWidth(node), node.inner + hasOwnGap * data.looks.familyGap);
  return node.extent;
}

function position(node, left) {
  node.left = left;
  let middle = left + node.extent / 2;
  if (node.isOpen) {
    let at = left + (node.extent - node.inner) / 2;
    for (const child of node.children) {
      position(child, at);
      at += child.extent;
    }
    middle = (node.children[0].x + node.children.at(-1).x) / 2;
  }
  const half = ownWidth(node) / 2;
  node.x = Math.min(Math.max(middle, left + half), left + node.extent - half);
}

function arrange() {
  Object.assign(view, { bottoms: [], hasFolds: false });
  view.width = measure(nodes[0]);
  position(nodes[0], 0);
  const gap = Math.max(58, Math.min(110, view.width / (4 * view.bottoms.length)));
  view.tops = [0];
  for (const bottom of view.bottoms.slice(0, -1)) view.tops.push(view.tops.at(-1) + bottom + gap);
  view.height = view.tops.at(-1) + view.bottoms.at(-1) + (view.hasFolds ? FOLDED_HEIGHT : 0);
}

function fit(leastZoom = needsThumbRoom() ? THUMB_ZOOM : LEAST_FITTED_ZOOM) {
  const { clientWidth, clientHeight } = byId("stage");
  const zoom = Math.min((clientWidth - 2 * PADDING) / view.width, (clientHeight - 2 * PADDING) / view.height);
  view.zoom = Math.min(Math.max(zoom, leastZoom), MOST_FITTED_ZOOM);
  view.x = (clientWidth - view.width * view.zoom) / 2;
  view.y = Math.max((clientHeight - view.height * view.zoom) / 2, PADDING);
  return zoom >= leastZoom;
}

/** Moves the picture only if the node would be out of sight. */
function follow(node) {
  const { clientWidth, clientHeight } = byId("stage");
  const x = view.x + node.x * view.zoom;
  const top = view.y + view.tops[node.depth] * view.zoom;
  const half = ownWidth(node) * view.zoom / 2;
  if (x < half || x > clientWidth - half) view.x += clientWidth / 2 - x;
  // A node's children matter to its step too.
  const below = Math.min(node.depth + 1, view.tops.length - 1);
  const bottom = view.y + (view.tops[below] + view.bottoms[below]) * view.zoom;
  if (top < 0 || bottom > clientHeight) {
    view.y = Math.min(view.y + Math.max(clientHeight - PADDING - bottom, PADDING - top), PADDING);
  }
}

/** Lays the tree out again. `anchor` keeps its place on the screen, unless all of the tree fits. */
function rearrange(anchor) {
  const before = { x: view.x, y: view.y, zoom: view.zoom, anchorX: anchor.x };
  arrange();
  if (view.isFitted && fit()) return;
  if (before.anchorX !== undefined && (!view.isFitted || before.zoom === view.zoom)) {
    view.x = before.x + (before.anchorX - anchor.x) * view.zoom;
    view.y = before.y;
  }
}

function zoomBy(factor, x = byId("stage").clientWidth / 2, y = byId("stage").clientHeight / 2) {
  const zoom = Math.min(Math.max(view.zoom * factor, LEAST_ZOOM), MOST_ZOOM);
  view.x = x - (x - view.x) * zoom / view.zoom;
  view.y = y - (y - view.y) * zoom / view.zoom;
  Object.assign(view, { zoom, isFitted: false });
  paint();
}

function edgeMarkup(node, count, layers) {
  const { parent } = node;
  const start = view.tops[parent.depth] + view.bottoms[parent.depth], end = view.tops[node.depth];
  const isPruned = node.prunedAt <= count;
  const isBest = node.isOnLine && count === steps.length - 1;
  const isPath = count > 0 && view.path.has(node);
  const { edges, scissors, scissorsAt } = data.looks;
  const looks = isBest ? edges.best : isPath ? 'class="path"' : isPruned ? edges.pruned : edges.plain;
  // An edge reaches a shape by a stem, unless a label stands there.
  const hasWindow = view.isExercise || latestStep(parent, count);
  const stem = view.tops[parent.depth] + (hasWindow ? parent.bottom : parent.windowTop - 2);
  const path = `M${parent.x} ${stem}V${start}L${node.x} ${end}v${node.hasCaption ? 0 : node.shapeTop}`;
  layers[isBest || isPath ? 1 : 0].push(`<path d="${path}" ${looks}/>`);
  if (isPruned && node.isCutOff) {
    const x = parent.x + (node.x - parent.x) * scissorsAt, y = start + (end - start) * scissorsAt;
    layers[2].push(`<g transform="translate(${x} ${y})">${scissors}</g>`);
  }
}

function nodeMarkup(node, count) {
  const step = latestStep(node, count);
  const state = step || data.grows ? "seen" : node.prunedAt <= count ? "pruned" : "unseen";
  let markup = node.glyph + (data.pool[step?.marks.get(node.id)] ?? "");
  if (node.children.length && !node.isOpen) {
    const stem = `<path d="M0 ${node.windowTop - 2}V${node.bottom + 24}" ${data.looks.edges.plain}/>`;
    markup = stem + markup + node.folded;
  }
  if (steps[count].node === node && count < steps.length - 1) {
    const { width, bottom } = node;
    markup = `<rect class="now" x="${-width / 2}" y="-4" width="${width}" height="${bottom + 6}" rx="8"/>${markup}`;
  }
  const classes = `node ${state}${node.children.length ? " fork" : ""}`;
  return `<g class="${classes}" data-id="${node.id}" transform="translate(${node.x} ${view.tops[node.depth]})">${markup}</g>`;
}

/** The tree cannot be dragged away. If all its height shows, a swipe up or down scrolls the page. */
function keepInSight() {
  const stage = byId("stage");
  const within = (at, spare) => Math.min(Math.max(at, Math.min(spare - PADDING, PADDING)), Math.max(spare - PADDING, PADDING));
  view.x = within(view.x, stage.clientWidth - view.width * view.zoom);
  view.y = within(view.y, stage.clientHeight - view.height * view.zoom);
  stage.style.touchAction = view.height * view.zoom <= stage.clientHeight ? "pan-y pinch-zoom" : "pinch-zoom";
}

function paint({ isWhole = false } = {}) {
  keepInSight();
  const count = view.isExercise ? 0 : view.count;
  const left = -view.x / view.zoom, right = left + byId("stage").clientWidth / view.zoom;
  const isInSight = (node) => isWhole || (node.left < right && node.left + node.extent > left);
  const layers = [[], [], []];
  const visit = (node) => {
    layers[2].push(nodeMarkup(node, count));
    const twin = nodes[data.twins[node.id]];
    if (twin && [...ancestry(twin.parent)].every((above) => above.isOpen)) {
      const y = view.tops[node.depth] + node.shapeTop + 16, bend = Math.min((node.x - twin.x) / 4, 90);
      layers[0].push(`<path d="M${twin.x} ${y}Q${(twin.x + node.x) / 2} ${y + bend} ${node.x} ${y}" ${data.looks.edges.link}/>`);
    }
    if (!node.isOpen) return;
    for (const child of node.children) {
      if (data.grows && !latestStep(child, count)) continue;
      if (isInSight(child) || node.children.length <= 50) edgeMarkup(child, count, layers);
      if (isInSight(child)) visit(child);
    }
  };
  visit(nodes[0]);
  byId("world").innerHTML = layers.flat().join("");
  byId("world").setAttribute("transform", isWhole ? "" : `translate(${view.x} ${view.y}) scale(${view.zoom})`);
  byId("answers").style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.zoom})`;
}

function toggle(node) {
  view.toggled.set(node, !node.isOpen);
  rearrange(node);
  paint();
}

function listenToPointer(stage) {
  let drag = null;
  stage.addEventListener("pointerdown", (event) => {
    if (event.button || event.target.closest(event.pointerType === "touch" ? "#zoom" : "button, input")) return;
    const fork = event.target.closest(".fork");
    drag = { x: event.clientX, y: event.clientY, hasMoved: false, node: fork && nodes[fork.dataset.id] };
  });
  stage.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons) return;
    const across = event.clientX - drag.x, down = event.clientY - drag.y;
    if (!drag.hasMoved && Math.hypot(across, down) < 4) return;
    stage.setPointerCapture(event.pointerId);
    Object.assign(drag, { x: event.clientX, y: event.clientY, hasMoved: true });
    Object.assign(view, { x: view.x + across, y: view.y + down, isFitted: false });
    paint();
  });
  stage.addEventListener("pointerup", () => {
    if (drag?.node && !drag.hasMoved) (view.isExercise ? crossOutBranch : toggle)(drag.node);
    drag = null;
  });
  stage.addEventListener("pointercancel", () => { drag = null; });
  stage.addEventListener("wheel", (event) => {
    // In a notebook the wheel scrolls the notebook, unless Ctrl is held.
    if (window.parent !== window && !event.ctrlKey && !document.fullscreenElement) return;
    event.preventDefault();
    const box = stage.getBoundingClientRect();
    zoomBy(Math.exp(-event.deltaY / 400), event.clientX - box.left, event.clientY - box.top);
  }, { passive: false });
}
