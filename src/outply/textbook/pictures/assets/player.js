// Buttons and keys.

const task = byId("verdict").textContent;
let timer = null;

function show(count) {
  view.count = Math.min(Math.max(count, 0), steps.length - 1);
  const step = steps[view.count];
  const isLast = view.count === steps.length - 1;
  view.path = ancestry(step.node);
  rearrange(nodes[0]);
  follow(step.node ?? nodes[0]);
  paint();
  byId("read").textContent = step.read.toLocaleString("en");
  byId("pruned").textContent = step.pruned.toLocaleString("en");
  byId("root").textContent = step.root;
  byId("reason").textContent = step.reason;
  byId("step").textContent = `${view.count} / ${steps.length - 1}`;
  byId("slider").value = view.count;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", view.count === 0);
  for (const id of ["next", "next-cut", "last"]) byId(id).setAttribute("aria-disabled", isLast);
  const code = byId("code");
  for (const line of code.children) line.classList.toggle("running", !!step.key && line.dataset.key === step.key);
  const running = code.querySelector(".running");
  if (running) code.scrollTop = running.offsetTop - code.offsetTop - code.clientHeight / 2;
  if (isLast) pause();
  tellPlace();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  timer = setInterval(() => show(view.count + 1), Number(byId("speed").value));
  byId("play").textContent = "Pause";
  show(view.count === steps.length - 1 ? 0 : view.count + 1);
}

function jump(count) {
  pause();
  show(count);
}

function refit(leastZoom) {
  arrange();
  byId("stage").style.minHeight = needsThumbRoom() ? `${view.height * THUMB_ZOOM + 2 * PADDING}px` : "";
  view.isFitted = true;
  fit(leastZoom);
  if (leastZoom === undefined) follow(view.isExercise ? nodes[0] : steps[view.count].node ?? nodes[0]);
  paint();
}

function setMode(isExercise) {
  view.isExercise = isExercise;
  document.body.classList.toggle("exercise", isExercise);
  byId("mode").textContent = isExercise ? "Show the solution" : "Try it yourself";
  pause();
  refit();
  if (isExercise && !fields.size) addFields(nodes[0]);
}

function saveTree(kind) {
  paint({ isWhole: true });
  const box = { x: -PADDING, y: -PADDING, width: view.width + 2 * PADDING, height: view.height + 2 * PADDING };
  savePicture(byId("canvas"), view.isExercise ? "tree" : `step-${view.count}`, kind, box);
  paint();
}

const stepping = {
  first: () => jump(0),
  back: () => jump(view.count - 1),
  next: () => jump(view.count + 1),
  last: () => jump(Infinity),
  "next-cut": () => {
    const found = steps.findIndex((step, number) => number > view.count && step.isCut);
    jump(found < 0 ? Infinity : found);
  },
  play: () => (timer ? pause() : play()),
};
const actions = {
  ...stepping,
  "zoom-in": () => zoomBy(1.25),
  "zoom-out": () => zoomBy(0.8),
  fit: () => refit(LEAST_ZOOM),
  theme: () => document.documentElement.classList.toggle("dark"),
  full: () => {
    const request = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
    request?.catch(() => { byId("full").textContent = "No full screen here"; });
  },
  "save-svg": () => saveTree("svg"),
  "save-png": () => saveTree("png"),
  mode: () => setMode(!view.isExercise),
  check: grade,
  clear: () => {
    fields.clear();
    byId("answers").replaceChildren();
    addFields(nodes[0]);
    report(task, "");
  },
};
const KEYS = {
  arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next",
  arrowleft: "back", arrowup: "back", pageup: "back",
  home: "first", end: "last", c: "next-cut", p: "play", f: "full", t: "theme",
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit",
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  if (event.target.matches("#answers input")) {
    if (event.key === "Enter") grade();
    return;
  }
  const action = event.key === " " && event.shiftKey ? "back" : KEYS[event.key.toLowerCase()];
  if (!action || (view.isExercise && action in stepping)) return;
  event.preventDefault();
  actions[action]();
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", onKey);
// Space steps, and must not also press the button that has the focus.
document.addEventListener("keyup", (event) => event.key === " " && !view.isExercise && event.preventDefault());
byId("slider").max = steps.length - 1;
byId("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
byId("speed").addEventListener("change", (event) => {
  event.target.blur();
  if (timer) play();
});
byId("mode").hidden = !data.exercise;
listenToPointer(byId("stage"));
byId("answers").addEventListener("focusin", ({ target }) => {
  if (!target.matches(":focus-visible")) return;
  const [field, stage] = [target, byId("stage")].map((each) => each.getBoundingClientRect());
  view.x += Math.max(stage.left - field.left, 0) + Math.min(stage.right - field.right, 0);
  view.isFitted = false;
  paint();
});

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => document.documentElement.classList.toggle("dark", darkness.matches);
darkness.onchange();

show(0);
setMode(data.blank);
new ResizeObserver(() => requestAnimationFrame(() => {
  if (view.isFitted) refit();
  else paint();
  tellPlace();
})).observe(byId("stage"));
