"""Tablebase probing: endgame tables as the kernels read them.

The first word counts the slices. For each slice's number there follows the offset of its block, in
words from the start, or 0. A block is:

    entries | log2 of their width in bits | colours | a score for each colour | the entries

An entry is its colour, counted from 1, or 0 where an index has no position.
"""

import ctypes
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.native import primitives
from outply.native.primitives import Words
from outply.native.record import address_of, new_words
from outply.runtime import scores
from outply.runtime.scores import Score

MAX_SLICES = 1 << 16
HEAD_WORDS = 3
NO_SLICE, NO_POSITION, FOUND = range(3)
UNKNOWN, UNSURE, SURE = range(3)
"""An unsure win may yet be drawn by a rule that looks back."""


def probe(tablebase: Words, number: int, index: int) -> tuple[int, Score]:
    """Whether an entry was found, and its score for the player to move."""
    if not 0 <= number < MAX_SLICES or not tablebase[1 + number]:
        return NO_SLICE, scores.DRAW
    block = tablebase[1 + number]
    if not 0 <= index < tablebase[block]:
        return NO_POSITION, scores.DRAW
    scale, bit = tablebase[block + 1], index << tablebase[block + 1]
    word = tablebase[block + HEAD_WORDS + 2 * tablebase[block + 2] + (bit >> 6)]
    colour = word >> (bit & 63) & ((1 << (1 << scale)) - 1)
    if not 0 < colour <= tablebase[block + 2]:
        return NO_POSITION, scores.DRAW
    at = block + HEAD_WORDS + 2 * colour - 2
    return FOUND, (
        primitives.bits_to_float(tablebase[at]),
        primitives.bits_to_float(tablebase[at + 1]),
    )


def look_up(tablebase: Words, state: Game, side: int) -> tuple[int, Score]:
    """How sure the tables are of an unfinished position, and its score for `side`."""
    if not tablebase[0]:
        return UNKNOWN, scores.DRAW
    number, index = hooks.endgame_index(state)
    found, score = probe(tablebase, int(number), int(index))
    if found != FOUND:
        return UNKNOWN, scores.DRAW
    certainty = SURE if is_sure(state, score) else UNSURE
    return certainty, score if state.turn == side else scores.flip(score)


def is_sure(state: Game, score: Score) -> bool:
    """Rules that look back only add draws, so they never undo one."""
    return score[0] == 0 or abs(score[1]) <= hooks.plies_to_spare(state)


class Tablebase:
    """Blocks lie wherever they were made or mapped, so the interpreter too reads by address."""

    def __init__(self) -> None:
        self.words = new_words(1 + MAX_SLICES)
        self._start = address_of(self.words)
        self._blocks: dict[int, Any] = {}

    def add(self, number: int, block: Any) -> None:
        """The block is a NumPy array."""
        self._blocks[number] = block
        self.words[1 + number] = (block.ctypes.data - self._start) // 8
        self.words[0] = len(self._blocks)

    def copy(self) -> "Tablebase":
        twin = Tablebase()
        for number, block in self._blocks.items():
            twin.add(number, block)
        return twin

    def __contains__(self, number: int) -> bool:
        return number in self._blocks

    def __getitem__(self, index: int) -> int:
        return ctypes.c_int64.from_address(self._start + 8 * index).value

    def __setitem__(self, index: int, value: int) -> None:
        raise NotImplementedError("kernels only read a tablebase")


EMPTY = Tablebase()
