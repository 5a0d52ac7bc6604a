// The games that are being analysed, as the browser keeps them.
// A game stays the text that it was in its file until it is changed, so even a bad one is not lost.

import { ask, Refusal } from "./api.js";
import { encoded } from "./files.js";
import { GameTree } from "./game-tree.js";
import { randomText } from "./lines.js";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(new Refusal({ error: "This browser will not store your work. Download it before you leave." }));
  });

let database;

async function transaction(mode) {
  database ??= settled(Object.assign(indexedDB.open("outply", 1), { onupgradeneeded: ({ target }) => target.result.createObjectStore("studies") }));
  return (await database).transaction("studies", mode);
}

/** It tells other tabs which study has changed. */
export const changes = new BroadcastChannel("studies");

export class Study {
  /** Each of `games` has the API's `title`, `text` and `line`, and a `tree` once it has changed. */
  constructor({ id = null, filename = "", format = null, head = "", games = [{ title: "" }] } = {}) {
    Object.assign(this, { version: 1, id, filename, format, head, games });
  }

  static async of(blob, signal) {
    return new Study({ ...(await ask("records/split", { data: await encoded(blob) }, signal)), filename: blob.name });
  }

  static async stored(id) {
    const found = await settled((await transaction("readonly")).objectStore("studies").get(id));
    return found && new Study(found);
  }

  async store() {
    this.id ??= randomText();
    const writing = await transaction("readwrite");
    writing.objectStore("studies").put(this, this.id);
    writing.commit();
    await settled(writing);
    changes.postMessage(this.id);
  }

  /** `game` is whose position it is, if the text does not say. The tree has the `side` to show. */
  async treeOf(number, game, signal) {
    const { tree, text, line: firstLine } = this.games[number];
    if (tree) return new GameTree(tree);
    const question = { data: await encoded(new Blob([text])), format: this.format, first_line: firstLine, game };
    const { line, nodes, tags } = await ask("records/read", question, signal);
    const setting = { game: line.game, parameters: line.parameters, position: line.position };
    return Object.assign(new GameTree({ setting, nodes, hasResult: (tags.Result ?? "*") !== "*" }), { side: line.side });
  }

  /** The whole file, or with `only` that game. `shown` is the number and the tree on the board. */
  async download({ number, tree }, side, only, signal) {
    let [text, filename] = [only ? "" : this.head, this.format && `${this.filename.replace(/\.\w+$/, "") || "games"}.${this.format.toLowerCase()}`];
    for (const [at, game] of this.games.entries()) {
      if (only && at !== number) continue;
      if (this.format && !game.tree) {
        text += game.text;
        continue;
      }
      const changed = at === number ? tree : new GameTree(game.tree);
      const written = await ask("records/write", { ...changed.setting, side, nodes: changed.listed() }, signal);
      text += (text && !text.endsWith("\n") ? "\n\n" : "") + written.text;
      filename ??= written.filename;
    }
    saveFile(new Blob([text], { type: "text/plain" }), only ? filename.replace(/\.\w+$/, `-${number + 1}$&`) : filename);
  }
}
