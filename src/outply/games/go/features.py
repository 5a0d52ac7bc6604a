"""The features of a move, whose learned weights give the priors and guide the playouts."""

from collections.abc import Iterator

from outply.core.weighted_moves import WeightedMoves
from outply.games.feature_names import FeatureNames
from outply.games.go import shapes
from outply.games.go.chains import BLACK, EDGE, EMPTY
from outply.games.go.rules import PASS
from outply.games.go.tactics import Tactics

_NEAR, _LINES, _MOST_STONES = 12, 5, 3
_SIZES, _SIDES = ("a stone", "two stones", "more stones"), ("own", "enemy")
_CORNERS = [8, 12, 10, 14, 8, 10, 12, 14]
"""Where `around` has the two corners to the west, the east, the south and the north."""

NAMES = FeatureNames()
_PASS = NAMES.add("{}", ("pass", "pass after a pass"))
_EYE = NAMES.add("fills an eye")
_SELF_ATARI = NAMES.add("self-atari of {}", _SIZES)
_CAPTURE = NAMES.add("captures {}", _SIZES)
_RESCUE = NAMES.add("extends {} from atari", _SIZES)
_NARROW_RESCUE = NAMES.add("extends from atari to {}", ("no new liberty", "one", "two", "three"))
_ATARI = NAMES.add("puts {} in atari", _SIZES)
_RELIEF = NAMES.add("extends {} from two liberties", _SIZES)
_ANSWER = NAMES.add("{} beside the last move", ("an atari", "a chain of two liberties"))
FROM_LAST = NAMES.add("{} from the last move", range(_NEAR))
_FROM_OWN = NAMES.add("{} from the move before it", range(_NEAR))
_LINE = NAMES.add("line {}", range(1, _LINES + 1))
_LONELY = NAMES.add(
    "lonely on lines {}", (f"{x // _LINES + 1} and {x % _LINES + 1}" for x in range(_LINES**2))
)
_JUMP = NAMES.add("in line with {}", (near + far for near in ".XO#" for far in ".XO#"))
_KNIGHT = NAMES.add("an open knight's move from an {} stone", _SIDES)
URGENT = NAMES.add("an urgent shape")
SHAPE = NAMES.add("shape {}", shapes.NAMES)

_UNTRAINED = {
    "pass": -2,
    "fills an eye": -20,
    "an urgent shape": 1,
    **{f"self-atari of {size}": -4 for size in _SIZES},
    **{
        NAMES[first + size]: 3 if size else 1.5
        for first in (_CAPTURE, _RESCUE)
        for size in range(3)
    },
    **{f"{steps} from the last move": 2.8 - 0.4 * steps for steps in range(2, 7)},
    **{
        f"lonely on lines {one} and {x}": -3 / one for one in (1, 2) for x in range(one, _LINES + 1)
    },
}
"""Rules of thumb for training to start from."""


class Features(Tactics, WeightedMoves):
    feature_weights = NAMES.fitted(__package__)
    named_weights = {"untrained": _UNTRAINED}

    def move_features(self, move: int) -> Iterator[int]:
        if move == PASS:
            yield _PASS + (self.passes > 0)
        elif self.is_eye(move):
            yield _EYE
        else:
            yield SHAPE + shapes.shape_of(self.around[move], self.turn)
            if shapes.is_urgent(self.around[move]):
                yield URGENT
            yield from self._of_fights(move)
            yield from self._of_place(move)

    def _of_fights(self, move: int) -> Iterator[int]:
        if stones := self.stones_put_in_atari(move):
            yield _SELF_ATARI + min(stones, _MOST_STONES) - 1
            return
        for other in self.neighbours(move):
            if not self.heads[other]:
                continue
            size = min(self.lengths[self.heads[other]], _MOST_STONES) - 1
            is_own, is_in_atari = self.cells[other] == BLACK + self.turn, self.is_in_atari(other)
            if is_in_atari and is_own:
                yield _RESCUE + size
                yield _NARROW_RESCUE + self.breaths(move)
            elif is_in_atari:
                yield _CAPTURE + size
            elif self.other_liberty(other, move):
                yield (_RELIEF if is_own else _ATARI) + size
            else:
                continue
            if self._is_beside_last(self.heads[other]):
                yield _ANSWER + (not is_in_atari)

    def _is_beside_last(self, head: int) -> bool:
        found = self.heads[self.last] == head
        for other in self.neighbours(self.last or self.stride):
            found |= self.heads[other] == head
        return found and self.last != PASS

    def _of_place(self, move: int) -> Iterator[int]:
        stride = self.stride
        if self.last and (steps := self._distance(move, self.last)) < _NEAR:
            yield FROM_LAST + steps
        if self.before_last and (steps := self._distance(move, self.before_last)) < _NEAR:
            yield _FROM_OWN + steps
        row, column = move // stride, move % stride
        row, column = min(row, stride - row, _LINES) - 1, min(column, stride - column, _LINES) - 1
        yield _LINE + min(row, column)
        if self._is_lonely(move):
            yield _LONELY + _LINES * min(row, column) + max(row, column)
            return
        for way in range(4):
            near = self.neighbours(move)[way]
            if self.cells[near] != EDGE:
                around = shapes.seen_by(self.around[near], self.turn)
                if pair := 4 * shapes.seen_by(self.cells[near], self.turn) + (
                    around >> 2 * way & 3
                ):
                    yield _JUMP + pair
                for corner in (_CORNERS[2 * way], _CORNERS[2 * way + 1]):
                    if self.cells[near] == EMPTY and EMPTY < around >> corner & 3 < EDGE:
                        yield _KNIGHT + (around >> corner & 3) - 1

    def _distance(self, one: int, other: int) -> int:
        """2 to a neighbour, and 3 across a corner."""
        across = abs(one % self.stride - other % self.stride)
        up = abs(one // self.stride - other // self.stride)
        return across + up + max(across, up)

    def _is_lonely(self, point: int) -> bool:
        """Whether no stone is within two or three steps."""
        for other in self.neighbours(point):
            near = self.around[other]
            if self.cells[other] != EDGE and (near ^ near >> 1) & 0x5555:
                return False
        return True
