// The types of a game exported by outply.

/** Tuples, lists and sets are arrays. An enum is its name, and an int beyond 2**53 is a string. */
export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };
export type Move = Json;
/** For the first of two sides; or one for each player of a MultiplayerGame. */
export type Value = $value;

export const CHANCE: -1;
export const about: {
  readonly title: string;
  readonly players: readonly string[];
  readonly algorithm: string;
  readonly isMultiplayer: boolean;
  readonly hasSecrets: boolean;
  /** The bytes that a game takes, besides `memoryMb`. */
  readonly overhead: number;
};

/** A call that throws it leaves the game as it was. */
export class EngineError extends Error {
  code: "ILLEGAL_MOVE" | "BAD_ARGUMENT" | "RULES_FAULT" | "OUT_OF_MEMORY";
}

/** With no seconds, depth or nodes, a search takes at most a second. */
export interface Limits {
  seconds?: number;
  depth?: number;
  nodes?: number;
  /** From 1 to 10. */
  level?: number;
  seed?: number;
}

export interface Result {
  /** It is null if the game is over, or chance is to move. */
  move: Move;
  value: Value;
  /** Whether the value is proved. */
  exact: boolean;
  nodes: number;
}

export interface Game {
  moves(): Move[];
  play(move: Move): void;
  undo(): void;
  reset(): void;
  /** The player to move, from 0; or CHANCE. */
  turn(): number;
  isOver(): boolean;
  /** Of a finished game. */
  utility(): Value;
  /** All of the state, with its secrets. */
  fields(): { [name: string]: Json };
  search(limits?: Limits): Result;
  /** The weight of each of `moves()`, when chance is to move. */
  odds(): number[] | null;
  moveNames(): string[];
  /** For each move, the row and the column of each cell to click. */
  moveCells(): [number, number][][] | null;
  grid(): Json[][] | null;
  /** The board, as a player may see it; by default, the one to move. */
  text(player?: number): string | null;
}

/** Each call starts a game of its own. `wasm` is the content of engine.wasm, if you have read it. */
export function load(options?: { memoryMb?: number; wasm?: BufferSource }): Promise<Game>;
