"""The few operations that an algorithm cannot write in the Python that compiles.

These are the interpreter's versions. `compiler.lib` has a model of each.
"""

import hashlib
import struct
import threading
import time
import zlib
from collections.abc import Iterable
from typing import Any, Protocol, cast

from outply.core import fields, hooks, simulated, views
from outply.core.game import Game, defines
from outply.nn.encoding import Term
from outply.nn.network import MAX_WIDTH, network_of
from outply.nn.nnue import nnue_of


class Words(Protocol):
    """An array of 64-bit ints. Compiled code does not check its indexes."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


class States(Protocol):
    """An array of states."""

    def __getitem__(self, index: int, /) -> Game: ...
    def __setitem__(self, index: int, state: Game, /) -> None: ...


class Moves(Protocol):
    """An array of moves."""

    def __getitem__(self, index: int, /) -> Any: ...
    def __setitem__(self, index: int, move: Any, /) -> None: ...


class KeyCodec(Protocol):
    """Turns a state into key words that no other state has."""

    def write(self, state: Game, keys: Words, at: int) -> bool: ...


class Halt(Exception):
    """Unwinds a kernel. Its workspace's status tells why."""


GOLDEN_RATIO = 0x9E3779B97F4A7C15
LOW_63_BITS = (1 << 63) - 1
TERM_WORDS = 2 * MAX_WIDTH + 8
"""Capacity for the inputs or the outputs of any layer."""
_atomic = threading.Lock()
_DOUBLE, _INT64 = struct.Struct("d"), struct.Struct("q")


def copy_state(states: States, source: int, target: int) -> Game:
    """Copy one state over another, and return the copy."""
    return copy_across(states, source, states, target)


def copy_across(sources: States, source: int, targets: States, target: int) -> Game:
    """The same, from one array to another."""
    state = targets[target] = hooks.copy(sources[source])
    return state


def same_state(states: States, one: int, other: int) -> bool:
    """Compiled code may take equal states for different, but never the reverse."""
    return fields.key_of(vars(states[one])) == fields.key_of(vars(states[other]))


def has_long_past(state: Game) -> bool:
    """Whether histories have used half of the slot's room, so that play must go on in a copy."""
    return False


def write_playout_move(state: Game, roll: int, moves: Moves, slot: int) -> None:
    """If the game has no such hook, the slot is left as it is."""
    if defines(type(state), "playout_move"):
        moves[slot] = hooks.playout_move(state, roll)


def write_image(state: Game, moves: Moves, slot: int, symmetry: int) -> None:
    """Replace a move with its image under one of the game's `symmetries`."""
    moves[slot] = hooks.symmetries(state, moves[slot])[symmetry]


def write_inputs(state: Game, terms: Words, at: int) -> int:
    """Write each input's place and amount from `at` on, within TERM_WORDS. Returns how many."""
    return _write_terms(network_of(type(state)).terms(state), terms, at)


def write_input_bits(state: Game, words: Words, at: int) -> None:
    """Write the inputs of the state's NNUE from `at` on. It may change two more words."""
    network = nnue_of(type(state))
    data = network.input_bits(state).to_bytes(8 * network.words, "little")
    for index, word in enumerate(struct.unpack(f"<{network.words}q", data)):
        words[at + index] = word


def note_ply(state: Game, ply: int) -> None:
    """Tell how deep a state lies that is to be evaluated, so that an NNUE finds its parent."""


def run_layer(state: Game, number: int, terms: Words, at: int, count: int) -> int:
    """Replace some terms with those that a layer of the state's network makes of them."""
    given = [(terms[x], bits_to_float(terms[x + 1])) for x in range(at, at + 2 * count, 2)]
    return _write_terms(network_of(type(state)).run_layer(number, given), terms, at)


def _write_terms(found: list[Term], terms: Words, at: int) -> int:
    for index, (place, amount) in enumerate(found):
        terms[at + 2 * index], terms[at + 2 * index + 1] = place, float_to_bits(amount)
    return len(found)


def output_of(state: Game, moves: Moves, slot: int) -> int:
    """A move's place among the network's outputs for moves."""
    return network_of(type(state)).output_of(state, moves[slot])


def list_moves(state: Game, moves: Moves, first: int, end: int) -> int:
    """Write the legal moves from `first` on, as far as `end`. Returns how many there are."""
    return _write_moves(state.moves(), moves, first, end)


def list_candidates(state: Game, moves: Moves, first: int, end: int) -> int:
    """`list_moves`, for the moves worth searching."""
    return _write_moves(hooks.candidate_moves(state), moves, first, end)


def list_tactics(state: Game, moves: Moves, first: int, end: int) -> int:
    """`list_moves`, for the tactical moves."""
    return _write_moves(hooks.tactical_moves(state), moves, first, end)


def _write_moves(found: Iterable[Any], moves: Moves, first: int, end: int) -> int:
    slot = first
    for move in found:
        if slot >= end:
            return slot + 1 - first
        moves[slot] = move
        slot += 1
    return slot - first


def write_utilities(state: Game, words: Words, at: int, count: int) -> bool:
    """A `MultiplayerGame`'s, as floats. False unless there is a number for each player."""
    return _write_values(state.utility(), words, at, count)


def write_playout_scores(state: Game, words: Words, at: int, count: int) -> bool:
    return _write_values(hooks.playout_score(state), words, at, count)


def write_estimates(state: Game, words: Words, at: int, count: int) -> bool:
    return _write_values(hooks.evaluate(state), words, at, count)


def write_merits(state: Game, words: Words, at: int, count: int) -> bool:
    return _write_values(simulated.move_merits(state), words, at, count)


def write_features(state: Game, terms: Words, at: int, end: int) -> int:
    """Write the place and amount of each that is present, as far as `end`. Returns their end."""
    return _write_amounts(hooks.features(state), terms, at, end)


def _write_amounts(features: Iterable[Any], terms: Words, at: int, end: int) -> int:
    for count, item in enumerate(features):
        place, amount = item if isinstance(item, tuple) else (count, item)
        if amount and at < end:
            terms[at], terms[at + 1], at = place, float_to_bits(float(amount)), at + 2
    return at


def _write_values(found: Any, words: Words, at: int, count: int) -> bool:
    if found is None or isinstance(found, dict) or len(found) != count:
        return False
    is_sound = True
    for given in found:
        value = float(given)
        is_sound &= value == value and not (isinstance(given, int) and abs(value) > 2.0**53)
        words[at] = float_to_bits(value)
        at += 1
    return is_sound


def write_key(codec: KeyCodec, state: Game, keys: Words, at: int) -> bool:
    """Write a state's key. False means that the codec must be widened to hold it."""
    return codec.write(state, keys, at)


def key_size(words: int) -> int:
    """The words in a key. Compiled code knows it for a constant if the game has `table_key`."""
    return words


def move_hash(move: Any) -> int:
    """A number for a move, the same in every process."""
    if isinstance(move, int):
        return move & LOW_63_BITS
    if isinstance(move, tuple):
        code = 0
        for part in move:
            code = (code * 67 + move_hash(part)) & LOW_63_BITS
        return code
    return zlib.crc32(str(move).encode(errors="replace")) if isinstance(move, str) else 0


def digest(value: Any) -> tuple[int, int]:
    """126 bits for a view or a move. Compiled code gives other numbers."""
    data = hashlib.blake2b(views.text_of(value).encode(errors="backslashreplace"), digest_size=16)
    one, other = divmod(int.from_bytes(data.digest()), 1 << 64)
    return one >> 1, other >> 1


def mix(word: int) -> int:
    """Scatter a word's bits. The result is not negative, and its high bits are the best."""
    word &= (1 << 64) - 1
    return ((word ^ word >> 32) * GOLDEN_RATIO >> 1) & LOW_63_BITS


def extract_bits(word: int, mask: int) -> int:
    """The bits of a word that lie under a mask, packed together. The mask is not negative."""
    return _extract_in_turn(word, mask)


def _extract_in_turn(word: int, mask: int) -> int:
    packed, bit = 0, 1
    while mask:
        packed |= bit if word & mask & -mask else 0
        mask, bit = mask & mask - 1, bit << 1 & LOW_63_BITS
    return packed


def deposit_bits(packed: int, mask: int) -> int:
    """The reverse of `extract_bits`."""
    return _deposit_in_turn(packed, mask)


def _deposit_in_turn(packed: int, mask: int) -> int:
    word = 0
    while mask:
        word |= mask & -mask if packed & 1 else 0
        mask, packed = mask & mask - 1, packed >> 1
    return word


def float_to_bits(number: float) -> int:
    return int(_INT64.unpack(_DOUBLE.pack(number))[0])


def bits_to_float(bits: int) -> float:
    return float(_DOUBLE.unpack(_INT64.pack(bits))[0])


def is_above(one: tuple[float, float], other: tuple[float, float]) -> bool:
    """`one > other`. Compiled code takes no branch for it."""
    return one > other


def bring_greatest(words: Words, start: int, end: int) -> int:
    """Move the greatest of some words to their start, and return it. The rest may change places."""
    part = list(cast(Any, words)[start:end])
    greatest = max(part)
    words[start + part.index(greatest)], words[start] = part[0], greatest
    return greatest  # type: ignore[no-any-return]


def prefetch(words: Words, index: int) -> None:
    """Start fetching a word from memory."""


def load_shared(words: Words, index: int) -> int:
    """Read a word that another thread writes."""
    return words[index]


def store_shared(words: Words, index: int, value: int) -> None:
    """Write a word that another thread reads, after every earlier write."""
    words[index] = value


def fence() -> None:
    """Keep earlier reads before later ones, and earlier writes before later ones."""


def add_shared(words: Words, index: int, amount: int) -> int:
    """Add to a word, as one step. Returns what it held before."""
    with _atomic:
        words[index] += amount
        return words[index] - amount


def swap_if(words: Words, index: int, expected: int, value: int) -> bool:
    """Compare and swap, as one step."""
    with _atomic:
        if words[index] != expected:
            return False
        words[index] = value
        return True


def past(deadline: float) -> bool:
    """Whether time is up. Compiled code is told by a timer, which an interpreter would starve."""
    return time.perf_counter() >= deadline


def stack_address() -> int:
    """Where the machine's stack has grown down to. The interpreter guards its own."""
    return 0
