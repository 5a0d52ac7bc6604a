"""The right search of a case, by the textbook's algorithms."""

import functools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from outply.core.game import CHANCE
from outply.grader.cases import Branch, Case
from outply.interop.tree import Tree
from outply.textbook import nodes
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.record import Record, Subject, run

_PLAYERS = {0: "max", 1: "min", CHANCE: "chance"}


def written(case: Case) -> Any:
    """As `explain` reads it. Plain lists say nothing of who starts."""

    def described(node: Branch, ply: int) -> Any:
        children = [described(child, ply + 1) for child in node.children]
        if not children or (case.turns in ((0, 1), (1, 0)) and case.depth is None):
            return children or node.value
        if case.turn_at(ply) == CHANCE:
            total = sum(child.weight for child in node.children)
            odds = (str(Fraction(child.weight, total)) for child in node.children)
            boxed = (each if isinstance(each, dict) else {"value": each} for each in children)
            children = [{"p": share} | each for share, each in zip(odds, boxed, strict=True)]
        estimate = {} if case.depth is None else {"value": node.value}
        return {"type": _PLAYERS[case.turn_at(ply)], **estimate, "children": children}

    return described(case.tree, 0)


class _Reads(Observer):
    def __init__(self) -> None:
        self.ids: list[int] = []

    def read(self, leaf: Node, *window: Any, **named: Any) -> None:
        self.ids.append(leaf.id)


class Reference:
    """Of a case that is cut off after so many plies."""

    def __init__(self, case: Case, plies: int | None) -> None:
        whole = nodes.unfold(nodes.from_tree(Tree(written(case), root=_PLAYERS[case.turns[0]])))
        self.nodes = whole if plies is None else nodes.cut_off(whole[0], plies, counts_chance=True)
        self.paths = [""]
        for node in self.nodes[1:]:
            self.paths.append(f"{self.paths[node.parent_id]}{node.move}")
        self.ids = {path: number for number, path in enumerate(self.paths)}
        self.leaves = {self.paths[node.id] for node in self.nodes if not node.children}
        self.is_level = len(set(map(len, self.leaves))) == 1
        worths = nodes.exact_values(self.nodes[0])
        self.values = {self.paths[node.id]: worth for node, worth in worths.items()}

    def is_best(self, move: int | None) -> bool:
        """With no depth to search, any answer will do."""
        return len(self.nodes) == 1 or is_close(self.values.get(str(move)), self.values[""])

    def _first(self, order: Sequence[str]) -> tuple[int, ...]:
        above = (path[:end] for path in order for end in range(1, len(path) + 1))
        return tuple(self.ids[path] for path in dict.fromkeys(above))

    @functools.lru_cache(maxsize=16384)  # noqa: B019 - references are cached themselves
    def reads(self, rules: Convention, order: tuple[str, ...] = ()) -> list[str]:
        """The leaves that it reads, if it comes to those in `order` first."""
        root = self.nodes[0]
        root = nodes.rearranged(root, rules, first=self._first(order)) if order else root
        run(root, rules, seen := _Reads())
        return [self.paths[number] for number in seen.ids]

    def record(self, rules: Convention, order: Sequence[str]) -> Record:
        return Record(Subject(self.nodes, first=self._first(order)), rules)


reference_of = functools.lru_cache(maxsize=8192)(Reference)


def is_close(one: float | None, other: float) -> bool:
    return one is not None and math.isclose(one, other, abs_tol=1e-9)
