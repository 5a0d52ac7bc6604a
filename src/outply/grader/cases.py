"""The seeded trees on which a function is tried, and the ways to make one smaller.

A node is known by its path: the place of each child on the way from the root, as in "010".
"""

import functools
import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from outply.core.game import CHANCE

COUNT, SHARED_COUNT = 420, 20
_TURNS = {"expectiminimax": (0, CHANCE, 1, CHANCE), "expectimax": (0, CHANCE)}
_RANGES = (range(-9, 10), range(-2, 3), range(1, 4), range(-20, 0), range(1, 21), range(-20, 21))


class Branch(NamedTuple):
    value: int
    """A leaf's utility, or another node's estimate."""
    children: tuple["Branch", ...] = ()
    weight: int = 1
    """Where chance moves to it."""

    def walk(self, path: str = "") -> Iterator[tuple[str, "Branch"]]:
        yield path, self
        for place, child in enumerate(self.children):
            yield from child.walk(f"{path}{place}")

    def mapped(self, change: Callable[["Branch"], "Branch"]) -> "Branch":
        return change(self._replace(children=tuple(x.mapped(change) for x in self.children)))

    @property
    def leaves(self) -> list[int]:
        return [node.value for _, node in self.walk() if not node.children]


class Case(NamedTuple):
    tree: Branch
    turns: tuple[int, ...]
    """Who moves at each level, round and round."""
    depth: int | None
    is_shared: bool = False
    """Whether equal branches at one level are one position, reached by several ways."""

    def transpositions(self) -> dict[str, str]:
        """For each such way but the first, the first."""
        inner = (pair for pair in self.tree.walk() if self.is_shared and pair[1].children)
        known: dict[tuple[int, Branch], str] = {}
        firsts = {path: known.setdefault((len(path), node), path) for path, node in inner}
        return {path: first for path, first in firsts.items() if path != first}

    def turn_at(self, ply: int) -> int:
        return self.turns[ply % len(self.turns)]

    @property
    def size(self) -> tuple[int, ...]:
        count = sum(1 for _ in self.tree.walk())
        return len(self.tree.leaves), count, self.depth or 0, self.turns[0] != 0, self.is_shared

    def with_values(self, change: Callable[[int], int]) -> "Case":
        return self._replace(tree=self.tree.mapped(lambda x: x._replace(value=change(x.value))))


class Syllabus(NamedTuple):
    """What the trees of one exercise may be like."""

    algorithm: str
    depth: int | None
    may_min_start: bool
    is_win_or_lose: bool
    """Values are -1, 0 and 1, on which a solution may rely."""
    may_chance_end: bool
    """Whether chance may move to a leaf."""

    @property
    def turns(self) -> tuple[int, ...]:
        return _TURNS.get(self.algorithm, (0, 1))

    def allows(self, case: Case) -> bool:
        ends = (len(path) for path, node in case.tree.walk() if not node.children)
        return bool(case.tree.children) and (
            self.may_chance_end or all(case.turn_at(ply - 1) != CHANCE for ply in ends)
        )


@functools.lru_cache(maxsize=8)
def cases_for(syllabus: Syllabus, seed: int) -> tuple[Case, ...]:
    """The smallest first."""
    chooser, found = random.Random(seed), dict[Case, None]()
    while len(found) < COUNT:
        values = range(-1, 2) if syllabus.is_win_or_lose else chooser.choice(_RANGES)
        turns, height = syllabus.turns, chooser.randint(1, 5) + (CHANCE in syllabus.turns)
        if syllabus.may_min_start and 1 in turns and chooser.random() < 0.3:
            turns = turns[turns.index(1) :] + turns[: turns.index(1)]
        leaves = chooser.randint(10, 40) if chooser.random() < 0.15 else chooser.randint(1, 9)
        tree = _random_branch(leaves, height, chooser.choice((0, 0.7)), values, chooser)
        depth = syllabus.depth and chooser.randint(1, min(syllabus.depth, height + 1))
        if syllabus.allows(case := Case(tree, turns, depth)):
            found[case] = None
    return tuple(sorted(found, key=lambda case: case.size))


@functools.lru_cache(maxsize=8)
def shared_cases_for(syllabus: Syllabus, seed: int) -> tuple[Case, ...]:
    """They show a transposition table that takes a bound for a value."""
    chooser, found = random.Random(seed), list[Case]()
    values = range(-1, 2) if syllabus.is_win_or_lose else range(-9, 10)
    while len(found) < SHARED_COUNT and CHANCE not in syllabus.turns:
        level = [Branch(chooser.choice(values)) for _ in range(6)]
        for count in (3, 2, 2, 1)[chooser.randrange(2) :]:
            pairs = (tuple(chooser.sample(level, 2)) for _ in range(count))
            below, level = level, [Branch(chooser.choice(values), pair) for pair in pairs]
            level += [Branch(chooser.choice(values))] * (count > 1)
        case = Case(Branch(0, tuple(below[:2])), syllabus.turns, syllabus.depth, True)
        found += [case] * _misleads(case)
    return tuple(sorted(found, key=lambda case: case.size))


def _misleads(case: Case) -> bool:
    """Whether a table of bare values gives a wrong value or a wrong move here."""

    def searched(table: dict[tuple[int, Branch], float] | None) -> list[float]:
        def value(node: Branch, ply: int, alpha: float, beta: float) -> float:
            if table is not None and (ply, node) in table:
                return table[ply, node]
            best = -math.inf if node.children else node.value * (-1) ** ply
            for child in node.children:
                if best < beta:
                    best = max(best, -value(child, ply + 1, -beta, -max(alpha, best)))
            return best if table is None else table.setdefault((ply, node), best)

        return [value(child, 1, -math.inf, math.inf) for child in case.tree.children]

    right, misled = searched(None), searched({})
    return right[misled.index(min(misled))] != min(right)


def _random_branch(
    leaves: int, height: int, stopping: float, values: Sequence[int], chooser: random.Random
) -> Branch:
    """With no chance of `stopping`, all its leaves lie at one depth."""
    value, weight = chooser.choice(values), chooser.randint(1, 3)
    if not height or (leaves == 1 and chooser.random() < stopping):
        return Branch(value, (), weight)
    width = min(leaves, chooser.choice((1, 2, 2, 2, 3, 3, 4)) if height > 1 else 5)
    ends = [0, *sorted(chooser.sample(range(1, leaves), width - 1)), leaves]
    sizes = (end - start for start, end in itertools.pairwise(ends))
    children = (_random_branch(size, height - 1, stopping, values, chooser) for size in sizes)
    return Branch(value, tuple(children), weight)


def shrunk(case: Case, syllabus: Syllabus, fails: Callable[[Case], bool]) -> Case:
    """It fails, and no tree that is one step smaller does."""
    while True:
        smaller = (x for x in _smaller(case, syllabus) if x.size < case.size and syllabus.allows(x))
        if (next_case := next(filter(fails, smaller), None)) is None:
            break
        case = next_case
    return case if syllabus.is_win_or_lose else next(filter(fails, _plainer(case)), case)


def _smaller(case: Case, syllabus: Syllabus) -> Iterator[Case]:
    if case.is_shared:
        yield case._replace(is_shared=False)
        for old in map(dict(case.tree.walk()).__getitem__, case.transpositions()):
            for new in _smaller_branches(old):
                change = {old: new}
                yield case._replace(tree=case.tree.mapped(lambda x, to=change: to.get(x, x)))  # type: ignore[misc]
    for tree in _smaller_branches(case.tree):
        yield case._replace(tree=tree)
    turned = case.turns[1:] + case.turns[:1]
    if turned[0] == 0 or (turned[0] == 1 and syllabus.may_min_start):
        less = case.depth and max(case.depth - 1, 1)
        yield from (Case(child, turned, less, case.is_shared) for child in case.tree.children)
    if case.turns[0]:
        yield case.with_values(lambda value: -value)._replace(turns=syllabus.turns)
    if case.depth and case.depth > 1:
        yield case._replace(depth=case.depth - 1)


def _smaller_branches(node: Branch) -> Iterator[Branch]:
    children = node.children
    for value in dict.fromkeys([*node.leaves, node.value]) if children else ():
        yield Branch(value, (), node.weight)
    for below in (*children, *(x for child in children for x in child.children)):
        yield below._replace(weight=node.weight)
    for place, child in enumerate(children):
        others = [()] * (len(children) > 1) + [(each,) for each in _smaller_branches(child)]
        for other in others:
            yield node._replace(children=(*children[:place], *other, *children[place + 1 :]))


def _plainer(case: Case) -> Iterator[Case]:
    """The same order of values, in smaller numbers."""
    nodes = (x for _, x in case.tree.walk() if case.depth or not x.children)
    values = sorted({node.value for node in nodes})
    below = sum(value < 0 for value in values)
    ranks = {value: place + 1 for place, value in enumerate(values)}
    signed = {x: rank - below - (x < 0 or 0 in values) for x, rank in ranks.items()}
    for new in (ranks, signed):
        yield case.with_values(lambda value, new=new: new.get(value, value))  # type: ignore[misc]
