// A game and its opponent, exported by outply. engine.d.mts describes each call.

export const about = Object.freeze(JSON.parse("$about"));
export const CHANCE = -1;

const [OPEN, RESET, PLAY, UNDO, SEARCH, UTILITY, TURN, IS_OVER, , ERROR] = Array(10).keys();
const [MOVES, MOVE, MOVE_NAMES, ODDS, FIELDS, TEXT, GRID, MOVE_CELLS] = [10, 11, 12, 13, 14, 15, 16, 17];
const CODES = { 2: "ILLEGAL_MOVE", 3: "BAD_ARGUMENT", 4: "RULES_FAULT", 5: "OUT_OF_MEMORY" };
const LIMITS = ["seconds", "depth", "nodes", "level", "seed"];
const PAGE = 1 << 16;
const STACK_BYTES = 1 << 20;
const MOST_MEMORY_MB = 1900;

export class EngineError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "EngineError";
    this.code = code;
  }
}

async function bytesOf(url) {
  if (url.protocol === "file:") return (await import(/* webpackIgnore: true */ "node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: ${response.status}.`);
  return response.arrayBuffer();
}

// JavaScript lacks the error function. This is its series, and then a continued fraction.
function nearErf(x) {
  let sum = 0;
  for (let term = x, odd = 3; sum + term !== sum; odd += 2) [sum, term] = [sum + term, (term * 2 * x * x) / odd];
  return (2 * sum * Math.exp(-x * x)) / Math.sqrt(Math.PI);
}

function farErfc(x) {
  let rest = x;
  for (let count = 60; count > 0; count--) rest = x + count / 2 / rest;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / rest;
}

const shown = (value) => (typeof value === "bigint" ? `${value}n` : typeof value === "string" ? `"${value}"` : String(value));

function requireAmong(options, names, example) {
  if (typeof options !== "object" || options === null) {
    throw new EngineError("BAD_ARGUMENT", `The options go in an object, such as ${example}.`);
  }
  for (const name of Object.keys(options).filter((each) => !names.includes(each))) {
    throw new EngineError("BAD_ARGUMENT", `There is no option ${name}. The options are: ${names.join(", ")}.`);
  }
}

export async function load(options = {}) {
  requireAmong(options, ["memoryMb", "wasm"], "{ memoryMb: 16 }");
  const { memoryMb = 128, wasm } = options;
  if (!(Number.isFinite(memoryMb) && memoryMb > 0 && memoryMb <= MOST_MEMORY_MB)) {
    const code = memoryMb === 0 ? "OUT_OF_MEMORY" : "BAD_ARGUMENT";
    throw new EngineError(code, `memoryMb must be above 0 and at most ${MOST_MEMORY_MB}, not ${shown(memoryMb)}.`);
  }
  const bytes = wasm ?? (await bytesOf(new URL("engine.wasm", import.meta.url)));
  if (!bytes.byteLength) throw new EngineError("BAD_ARGUMENT", "wasm must be the bytes of engine.wasm.");
  const module = await WebAssembly.compile(bytes);
  // The module's data comes first. Then come the stack, a page for arguments, and the game.
  const top = (Math.ceil(bytes.byteLength / PAGE) + 1) * PAGE + STACK_BYTES;
  const size = about.overhead + Math.ceil(memoryMb * 2 ** 20);
  const memory = new WebAssembly.Memory({ initial: Math.ceil((top + PAGE + size) / PAGE) });
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, top);
  const env = {
    ...Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, Math[name]])),
    __linear_memory: memory,
    __stack_pointer: stack,
    __indirect_function_table: new WebAssembly.Table({ initial: 1, element: "anyfunc" }),
    now: () => performance.now() / 1000,
    fmod: (one, other) => one % other,
    erf: (x) => (Math.abs(x) < 2 ? nearErf(x) : Math.sign(x) * (1 - farErfc(Math.abs(x)))),
    erfc: (x) => (Math.abs(x) < 2 ? 1 - nearErf(x) : x > 0 ? farErfc(x) : 2 - farErfc(-x)),
    exp2: (power) => 2 ** power,
    ldexp: (number, power) => number * 2 ** power,
  };
  return new Game((await WebAssembly.instantiate(module, { env })).exports.call, memory, stack, size);
}

// Equal for equal moves, whatever the order of their keys.
function keyOf(move) {
  const isRecord = (value) => value && typeof value === "object" && !Array.isArray(value);
  const sorted = (value) => (isRecord(value) ? Object.fromEntries(Object.entries(value).sort()) : value);
  return JSON.stringify(move, (_, value) => (typeof value === "bigint" ? shown(value) : sorted(value)));
}

// As Python names a move by default.
function nameOf(move) {
  if (move === null || typeof move !== "object") return String(move ?? "pass");
  const parts = Object.values(move);
  return parts.map((part) => (part === null ? "None" : nameOf(part))).join(parts.some(Array.isArray) ? "-" : ",");
}

class Game {
  #call;
  #memory;
  #stack;
  #top;

  constructor(call, memory, stack, size) {
    [this.#call, this.#memory, this.#stack, this.#top] = [call, memory, stack, stack.value];
    this.#ask(OPEN, size, STACK_BYTES / 4);
  }

  #ask(kind, first = 0, second = 0) {
    let answer;
    this.#stack.value = this.#top;
    try {
      answer = Number(this.#call(this.#top + PAGE, BigInt(kind), BigInt(first), BigInt(second)));
    } catch (error) {
      const isTooDeep = error instanceof RangeError || error.name === "InternalError";
      throw new EngineError(isTooDeep ? "OUT_OF_MEMORY" : "RULES_FAULT", `The engine stopped: ${error.message}.`);
    }
    if (answer < CHANCE) throw new EngineError(CODES[-answer], this.#text(this.#ask(ERROR)));
    return answer;
  }

  #text(address) {
    const bytes = new Uint8Array(this.#memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  #json(kind, argument) {
    return JSON.parse(this.#text(this.#ask(kind, argument)));
  }

  #values(address) {
    const values = [...new Float64Array(this.#memory.buffer, address, about.players.length)];
    return about.isMultiplayer ? values : values[0];
  }

  moves() {
    return this.#json(MOVES);
  }

  play(move) {
    const place = this.moves().map(keyOf).indexOf(keyOf(move));
    if (place < 0) {
      const why = this.isOver() ? "cannot be played: the game is over" : "is not a legal move here";
      throw new EngineError("ILLEGAL_MOVE", `${keyOf(move)} ${why}.`);
    }
    this.#ask(PLAY, place);
  }

  undo() {
    this.#ask(UNDO);
  }

  reset() {
    this.#ask(RESET);
  }

  turn() {
    return this.#ask(TURN);
  }

  isOver() {
    return this.#ask(IS_OVER) === 1;
  }

  utility() {
    this.#ask(UTILITY, this.#top);
    return this.#values(this.#top);
  }

  fields() {
    return this.#json(FIELDS);
  }

  odds() {
    return this.#json(ODDS);
  }

  moveNames() {
    return this.#json(MOVE_NAMES) ?? this.moves().map(nameOf);
  }

  moveCells() {
    return this.#json(MOVE_CELLS);
  }

  grid() {
    return this.#json(GRID);
  }

  text(player = Math.max(this.turn(), 0)) {
    if (!Number.isInteger(player)) throw new EngineError("BAD_ARGUMENT", `${player} is not the number of a player.`);
    return this.#json(TEXT, player);
  }

  search(limits = {}) {
    requireAmong(limits, LIMITS, "{ depth: 8 }");
    for (const [name, value] of Object.entries(limits)) {
      const kind = name === "seconds" ? "a number" : "a whole number";
      const isNumber = name === "seconds" ? Number.isFinite(value) : Number.isSafeInteger(value);
      if (value !== undefined && value !== null && !(isNumber && (value > 0 || name === "seed"))) {
        throw new EngineError("BAD_ARGUMENT", `${name} must be ${kind}${name === "seed" ? "" : " above 0"}, not ${shown(value)}.`);
      }
    }
    const words = new BigInt64Array(this.#memory.buffer, this.#top, 9);
    const { seconds, depth, nodes, level, seed } = limits;
    words.set([0, depth, nodes, level, seed, Number.isInteger(seed)].map((each) => BigInt(each ?? 0)));
    new Float64Array(this.#memory.buffer, this.#top)[0] = seconds ?? 0;
    this.#ask(SEARCH, this.#top, this.#top + 48);
    const [place, exact, count] = [...words.subarray(6)].map(Number);
    const value = this.#values(this.#top + 72);
    return { move: place < 0 ? null : this.#json(MOVE, place), value, exact: exact === 1, nodes: count };
  }
}
