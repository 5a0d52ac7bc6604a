// What each side did, in the server's words.

import { html, show } from "./dom.js";
import { CHANCE } from "./table.js";

export function tellStory(parts, story, side) {
  const sentence = (tag) => ({ text, player }) => html(tag, { class: player === side ? "own" : "" }, `${text} `);
  const latest = story.slice(Math.max(story.findLastIndex(({ player }) => player === side), 0));
  const told = story.filter(({ text }) => text);
  parts.news.replaceChildren(...latest.filter(({ text }) => text).map(sentence("span")));
  parts.story.replaceChildren(...told.map(sentence("li")));
  show(parts.telling, told.length);
  const moves = story.filter(({ name }) => name !== null).map(({ name, label, player, text }, at) => {
    const who = player === side ? "you" : "engine";
    const lead = player === CHANCE || (at && label.endsWith("...")) ? "" : label || who;
    return html("li", { class: player === CHANCE ? "chance" : "", title: text }, html("small", {}, lead), name);
  });
  parts.played.replaceChildren(...moves);
  for (const list of [parts.played, parts.story]) list.scrollTop = list.scrollHeight;
}
