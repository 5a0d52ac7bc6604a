"""Whether what a function did on a tree is right, under the conventions that fit it best."""

import enum
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from outply.core.game import CHANCE
from outply.grader.cases import Case
from outply.grader.reference import Reference, is_close, reference_of
from outply.textbook.convention import Convention

HORIZONS = ("a player's move", "each ply", "the next throw")
"""With chance, courses differ on what a depth counts, and on where it stops."""
_PLACES: dict[str, list[tuple[int | None, int | None]]] = {
    "value": [(0, None), (1, None)],
    "move": [(None, 0), (None, 1)],
    "both": [(0, 1), (1, 0)],
}
RETURNS = tuple(_PLACES)


class Fault(enum.IntEnum):
    """The gravest first."""

    CHANGE = enum.auto()
    ERROR = enum.auto()
    ANSWER = enum.auto()
    NEEDLESS_READ = enum.auto()


class Trial(NamedTuple):
    """What a function did on a case. `student_side.try_on` gives the other fields."""

    case: Case
    parts: Sequence[tuple[float | None, int | None, str]] = ()
    error: str | None = None
    is_intact: bool = True
    plays_in_place: bool = False
    reads: Sequence[tuple[str, list[str]]] = ()
    windows: dict[str, tuple[float, float]] = {}
    returns: dict[str, float] = {}

    def part(self, place: int | None) -> tuple[float | None, int | None, str]:
        """As a number, as a move and as text."""
        return (
            self.parts[place]
            if place is not None and place < len(self.parts)
            else (None, None, "nothing")
        )


@dataclass(frozen=True)
class Judge:
    must_prune: bool
    value_place: int | None
    move_place: int | None
    horizon: str
    right_to_left: bool | None = False
    """None if it has an order of its own, or reads a leaf again."""
    search_lines: frozenset[str] = frozenset()
    """The lines that lead to the search's own reads. Others only look ahead, to sort the moves."""

    def plies(self, case: Case) -> int | None:
        if case.depth is None or self.horizon == "each ply":
            return case.depth
        moves = (ply for ply in itertools.count() if case.turn_at(ply) != CHANCE)
        *_, last, following = -1, *itertools.islice(moves, case.depth + 1)
        return last + 1 if self.horizon == HORIZONS[0] else following

    def reference(self, case: Case) -> Reference:
        return reference_of(case, self.plies(case))

    def is_answer(self, trial: Trial, right: Reference, sign: int = 1) -> bool:
        value, move = trial.part(self.value_place)[0], trial.part(self.move_place)[1]
        is_value = self.value_place is None or is_close(value, sign * right.values[""])
        return is_value and (self.move_place is None or right.is_best(move))

    def fault(self, trial: Trial) -> Fault | None:
        if not trial.is_intact or trial.error:
            return Fault.ERROR if trial.is_intact else Fault.CHANGE
        if not self.is_answer(trial, self.reference(trial.case)):
            return Fault.ANSWER
        is_counted = self.must_prune and not trial.case.is_shared
        if is_counted and not any(own <= most for own, most in self.compared(trial, True)):
            return Fault.NEEDLESS_READ
        return None

    def leaves_read(self, trial: Trial, *, with_looks: bool = False) -> list[str]:
        leaves, is_plain = self.reference(trial.case).leaves, self.right_to_left is not None
        is_kept = (
            is_plain or with_looks or self.search_lines.issuperset(x) for _, x in trial.reads
        )
        paths = (path for path, _ in itertools.compress(trial.reads, is_kept) if path in leaves)
        return [path for path, _ in itertools.groupby(paths)]

    def compared(self, trial: Trial, strict: bool) -> list[tuple[set[str], set[str]]]:
        """The leaves that it read, beside those that alpha-beta reads in the same order.

        To sort its moves, a function may look at all the leaves under a node. So then only those
        nodes are compared, and only where all the leaves lie at one depth.
        """
        right, rules = self.reference(trial.case), Convention(strict=strict)
        if self.right_to_left is not None:
            rules = replace(rules, right_to_left=self.right_to_left)
            return [(set(self.leaves_read(trial)), set(right.reads(rules)))]
        if not right.is_level:
            return [(set(), set())]
        orders = (tuple(self.leaves_read(trial, with_looks=x)) for x in (False, True))
        return [
            ({x[:-1] for x in own}, {x[:-1] for x in right.reads(rules, own)}) for own in orders
        ]


def judge_for(trials: list[Trial], returns: str, must_prune: bool) -> Judge:
    """The one that finds the fewest wrong answers."""
    has_choice = trials[0].case.depth and CHANCE in trials[0].case.turns
    judges = [
        Judge(must_prune, *places, horizon)
        for horizon in (HORIZONS if has_choice else HORIZONS[:1])
        for places in _PLACES[returns][: max(len(trial.parts) for trial in trials) or 1]
    ]
    best = max(judges, key=lambda x: sum(x.is_answer(y, x.reference(y.case)) for y in trials))
    orders = [best.leaves_read(trial) for trial in trials]
    for is_reversed in (False, True):
        if all(own == sorted(set(own), reverse=is_reversed) for own in orders):
            return replace(best, right_to_left=is_reversed)
    # Whatever sorts the moves, the last leaf to be read is read by the search itself.
    lines = frozenset(line for trial in trials if trial.reads for line in trial.reads[-1][1])
    return replace(best, right_to_left=None, search_lines=lines)
