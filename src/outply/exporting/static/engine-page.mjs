// The page that plays a game exported by outply. All that comes from the game is set as text.
import { about, CHANCE, load } from "./engine.mjs";

const MOST_BUTTONS = 400;
const PAUSE_MS = 250;
const worker = new Worker(new URL("engine-worker.mjs", import.meta.url), { type: "module" });
const $ = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const seat = () => Number($("seat").value);
const isEmpty = (cell) => ["", " ", ".", "-", null].includes(cell);
const played = [];
let game;
let clicked = [];
let ticket = 0;

function play(place) {
  const [turn, move, name] = [game.turn(), game.moves()[place], game.moveNames()[place]];
  game.play(move);
  played.push({ turn, move, name });
}

function throwDice() {
  while (!game.isOver() && game.turn() === CHANCE) {
    const odds = game.odds();
    let left = Math.random() * odds.reduce((sum, each) => sum + each);
    play(Math.max(odds.findIndex((each) => (left -= each) < 0), 0));
  }
}

// Do something, and go on from the position that it leaves.
function act(action) {
  ticket += 1;
  clicked = [];
  try {
    action();
    throwDice();
    draw();
    if (!game.isOver() && game.turn() !== seat()) {
      const limits = { level: Number($("level").value), seed: Math.floor(Math.random() * 2 ** 31) };
      worker.postMessage({ ticket, limits, moves: played.map(({ move }) => move) });
    }
  } catch (error) {
    $("status").textContent = error.message;
  }
}

worker.onmessage = ({ data }) => {
  const answer = () => {
    if (data.ticket !== ticket) return;
    act(() => {
      if (data.error) throw new Error(data.error);
      play(game.moves().findIndex((move) => JSON.stringify(move) === JSON.stringify(data.result.move)));
    });
  };
  // Moves of the engine that follow each other must be slow enough to see.
  setTimeout(answer, played.length && ![seat(), CHANCE].includes(played.at(-1).turn) ? PAUSE_MS : 0);
};

function status() {
  if (!game.isOver()) return game.turn() === seat() ? "Your move." : `${about.players[game.turn()]} is thinking.`;
  const utility = game.utility();
  if (about.isMultiplayer) return `The game is over. ${about.players.map((name, at) => `${name}: ${utility[at]}`).join(", ")}.`;
  const margin = [1, Infinity].includes(Math.abs(utility)) ? "" : ` by ${Math.abs(utility)}`;
  return utility ? `${utility > 0 === (seat() === 0) ? "You have" : "The engine has"} won${margin}.` : "It is a draw.";
}

// By default, a move's cells are those that it changes; or, if it empties none, those that it fills.
function cellsOfMoves(grid) {
  return game.moveCells() ?? game.moves().map((move) => {
    game.play(move);
    const later = game.grid();
    game.undo();
    const changed = grid.flatMap((row, y) => row.flatMap((cell, x) => (cell === later[y]?.[x] ? [] : [[y, x]])));
    const isPlacement = changed.every(([y, x]) => !isEmpty(later[y]?.[x])) && changed.some(([y, x]) => isEmpty(grid[y][x]));
    return changed.filter(([y, x]) => !isPlacement || isEmpty(grid[y][x]));
  });
}

function drawGrid(grid, isOurs) {
  const rest = (cells) => cells.map(String).filter((cell) => !clicked.includes(cell));
  const options = (isOurs ? cellsOfMoves(grid) : [])
    .map((cells, place) => ({ place, cells: rest(cells), fits: cells.length - rest(cells).length === clicked.length }))
    .filter(({ fits }) => fits);
  const button = (cell, key) => {
    const left = options.filter(({ cells }) => cells.includes(key));
    const onclick = () => {
      if (left.length === 1) return act(() => play(left[0].place));
      clicked = left.length ? [...clicked, key] : [];
      draw();
    };
    const textContent = isEmpty(cell) ? "" : String(cell);
    const className = clicked.includes(key) ? "chosen" : "";
    const [row, column] = key.split(",").map((each) => Number(each) + 1);
    const ariaLabel = `Row ${row}, column ${column}: ${textContent || "empty"}`;
    return make("button", { textContent, className, ariaLabel, onclick, disabled: !left.length && !className });
  };
  $("grid").style.setProperty("--columns", Math.max(...grid.map((row) => row.length)));
  $("grid").replaceChildren(...grid.flatMap((row, y) => row.map((cell, x) => button(cell, `${y},${x}`))));
}

function drawMoves() {
  const isOurs = !game.isOver() && game.turn() === seat();
  const wanted = $("filter").value.trim().toLowerCase();
  const names = isOurs ? game.moveNames() : [];
  const shown = [...names.entries()].filter(([, name]) => name.toLowerCase().includes(wanted));
  const button = ([place, textContent]) => make("button", { textContent, onclick: () => act(() => play(place)) });
  $("filter").hidden = names.length <= 30 && !wanted;
  $("moves").replaceChildren(...shown.slice(0, MOST_BUTTONS).map(button));
}

function draw() {
  const grid = about.hasSecrets ? null : game.grid();
  if (grid) drawGrid(grid, !game.isOver() && game.turn() === seat());
  const listed = () => Object.entries(game.fields()).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  $("text").textContent = grid ? "" : (game.text(seat()) ?? (about.hasSecrets ? "" : listed().join("\n")));
  $("status").textContent = status();
  $("undo").disabled = !played.some(({ turn }) => turn === seat());
  // With secrets, even the name of another's move may give one away.
  const told = ({ turn, name }) => (!about.hasSecrets || turn === seat() ? `: ${name}` : " moved");
  const news = played.filter(({ turn }) => !about.hasSecrets || turn !== CHANCE).slice(-8);
  $("log").replaceChildren(...news.map((each) => make("li", { textContent: (about.players[each.turn] ?? "Chance") + told(each) })));
  drawMoves();
}

function restart() {
  game.reset();
  played.length = 0;
}

function undo() {
  do game.undo();
  while (played.pop().turn !== seat());
}

document.title = $("title").textContent = about.title;
$("seat").replaceChildren(...about.players.map((textContent, value) => make("option", { textContent, value })));
$("seat").value = new URLSearchParams(location.search).get("seat") ?? 0;
$("level").replaceChildren(...Array.from({ length: 10 }, (_, at) => make("option", { textContent: at + 1, selected: at === 6 })));
try {
  game = await load({ memoryMb: 1 });
  $("new").onclick = $("seat").onchange = () => act(restart);
  $("undo").onclick = () => act(undo);
  $("filter").oninput = drawMoves;
  act(restart);
} catch (error) {
  $("status").textContent = error.message;
}
