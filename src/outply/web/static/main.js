// Opens the view that the address names, and watches users' files.

import { Analyse } from "./analyse.js";
import { ask } from "./api.js";
import { show } from "./dom.js";
import { Learn } from "./learn.js";
import { Play } from "./play.js";
import { onDrop } from "./files.js";

const WATCHING_PAUSE = 1000;
const trouble = document.getElementById("trouble");
const catalogue = { games: [] };
await Promise.all([...document.querySelectorAll("main")].map(async (root) => {
  const markup = await (await fetch(`${root.id}.html`)).text();
  root.append(...new DOMParser().parseFromString(markup, "text/html").body.childNodes);
}));
const views = [new Play(catalogue), new Analyse(catalogue), new Learn()];
let current = null;

function route() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  current = views.find((view) => view.name === name) ?? views[0];
  for (const view of views) {
    view.stop();
    show(view.root, view === current);
    document.getElementById(`to-${view.name}`).ariaCurrent = view === current ? "page" : null;
  }
  current.forgetErrors();
  current.open(new URLSearchParams(query));
}

async function watch() {
  try {
    const before = current?.facts?.revision;
    if (!current || (typeof before === "string" && !document.hidden)) Object.assign(catalogue, await ask("games"));
    trouble.textContent = "";
    if (!current) route();
    else if (typeof before === "string" && before !== current.facts?.revision) route();
  } catch (error) {
    trouble.textContent = error.message;
  }
  setTimeout(watch, WATCHING_PAUSE);
}

addEventListener("hashchange", () => current && route());
onDrop((file) => {
  if (current !== views[1]) {
    history.pushState(null, "", document.getElementById("to-analyse").href);
    route();
  }
  views[1].read(file);
});
document.getElementById("share").addEventListener("click", async ({ target }) => {
  try {
    await navigator.clipboard.writeText(location.href);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Copy the address";
  }
  setTimeout(() => (target.textContent = "Copy link"), 2000);
});
watch();
