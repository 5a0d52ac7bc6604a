"""Seeded trees that are sure to contain cuts."""

import collections
import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from outply.errors import OptionError
from outply.interop.tree import Tree
from outply.textbook import nodes, shapes
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.record import Record, Subject, run
from outply.textbook.shapes import TENTHS, Level

MAX_EXERCISES, MAX_TREES = 500, 5000
"""For each student, and for all."""
_ATTEMPTS, _EVEN_ATTEMPTS, _SURVEYED = 2000, 50_000, 60


@dataclass(frozen=True)
class Recipe:
    shape: list[Level]
    root: str | None
    rules: Convention
    leaves: range | None
    has_deep_cut: bool
    has_tie: bool | None
    """None gives ties to strict exercises, if their shape has room for one."""
    is_even: bool


class Exercise(NamedTuple):
    student: str
    number: int
    tree: Any
    record: Record


class _Work(NamedTuple):
    """What a search by hand takes."""

    nodes: int
    leaves: int


def generate(
    recipe: Recipe, count: int, students: list[str], seed: int, report: Callable[[str], None]
) -> list[Exercise]:
    has_chance, is_deep = shapes.has_chance(recipe.shape), recipe.has_deep_cut
    if has_chance and (is_deep or recipe.has_tie):
        raise OptionError("Exercises with chance are for expectiminimax, which makes no cuts.")
    if not has_chance and len(recipe.shape) < (4 if is_deep else 2):
        kind, least = ("A deep cut", 4) if is_deep else ("A cut", 2)
        raise OptionError(f"{kind} needs a depth of at least {least}, not {len(recipe.shape)}.")
    if count * len(students) > MAX_TREES:
        raise OptionError(
            f"That makes {count * len(students):,} trees. The limit is {MAX_TREES:,}."
        )
    if recipe.has_tie is None and recipe.rules.strict and not has_chance:
        try:
            return generate(replace(recipe, has_tie=True), count, students, seed, report)
        except OptionError:
            pass
    maker, made = _Maker(recipe, random.Random(seed)), list[Exercise]()
    for student in students:
        # By name, so that a student who joins the list changes nobody else's trees.
        chooser = random.Random(f"{seed} {student}" if student else seed)
        for number in range(1, count + 1):
            report(f"{len(made):,} of {count * len(students):,} trees")
            tree = maker.new_tree(chooser)
            subject = Subject(_unfolded(tree, recipe.root))
            made.append(Exercise(student, number, tree, Record(subject, recipe.rules)))
    return made


class _Maker:
    def __init__(self, recipe: Recipe, chooser: random.Random) -> None:
        self._recipe, self._made = recipe, set[str]()
        # Minimax cuts nothing, but its exercises are still those in which alpha-beta would.
        self._pruning = replace(recipe.rules, algorithm="alphabeta")
        self._frame: Any = None
        self._work: _Work | None = None
        if recipe.is_even:
            self._frame = _frame_of(next(self._suitable(chooser), ([], None))[0]) or None
            self._nodes = _unfolded(self._frame, recipe.root) if self._frame else []
            surveyed = itertools.islice(self._suitable(chooser), _SURVEYED)
            works = collections.Counter(work for _, work in surveyed)
            self._work = max(works, key=works.__getitem__, default=None)

    def new_tree(self, chooser: random.Random) -> Any:
        for tree, _ in self._suitable(chooser):
            if str(tree) not in self._made:
                self._made.add(str(tree))
                return tree
        recipe = self._recipe
        wanted = f"a {'deep ' * recipe.has_deep_cut}cut{' and a tie' * bool(recipe.has_tie)}"
        raise OptionError(
            f"No {'other ' * bool(self._made)}tree of that shape was found with {wanted}. "
            f"Use more branching{' or a wider range' * bool(recipe.leaves)}, or another order."
        )

    def _suitable(self, chooser: random.Random) -> Iterator[tuple[Any, _Work | None]]:
        recipe = self._recipe
        for _ in range(_EVEN_ATTEMPTS if self._work else _ATTEMPTS):
            frame = self._frame or _random_frame(recipe.shape, chooser)
            leaves = self._random_leaves(len(_leaves_in(frame)), chooser)
            if shapes.has_chance(recipe.shape):
                yield _with_odds(_filled(frame, iter(leaves)), recipe.shape, chooser), None
                continue
            # One frame's nodes serve for all its trees, since most are thrown away.
            unfolded = self._nodes if self._frame else _unfolded(frame, recipe.root)
            for leaf, value in zip((x for x in unfolded if not x.children), leaves, strict=True):
                leaf.value = value
            work = _work_of(unfolded[0], self._pruning)
            if self._work in (None, work) and self._has_cuts(unfolded, work):
                yield _filled(frame, iter(leaves)), work

    def _has_cuts(self, unfolded: list[Node], work: _Work) -> bool:
        recipe, rules = self._recipe, self._pruning
        if work.nodes == len(unfolded):
            return False
        if (
            recipe.has_tie
            and _work_of(unfolded[0], replace(rules, strict=not rules.strict)) == work
        ):
            return False
        steps = Record(Subject(unfolded), rules).steps if recipe.has_deep_cut else None
        return steps is None or any(step.deep for step in steps)

    def _random_leaves(self, count: int, chooser: random.Random) -> list[int]:
        """They are distinct unless ties are wanted, so that no answer hangs on one by accident."""
        has_tie, given = self._recipe.has_tie, self._recipe.leaves
        values = given or range(max(10, count // 2) if has_tie else max(20, count * 3 // 2))
        if has_tie or len(values) < count:
            return chooser.choices(chooser.sample(values, min(len(values), count)), k=count)
        return chooser.sample(values, count)


def _unfolded(tree: Any, root: str | None) -> list[Node]:
    return nodes.unfold(nodes.from_tree(Tree(tree, root=root)))


def _work_of(root: Node, rules: Convention) -> _Work:
    run(
        root if rules.order == "given" else nodes.rearranged(root, rules), rules, seen := Observer()
    )
    return _Work(seen.nodes, seen.leaves)


def _random_frame(shape: list[Level], chooser: random.Random) -> list[Any]:
    """Nested lists, with 0 for each leaf."""
    tree: list[Any] = []
    level = [tree]
    for widths, _ in shape[:-1]:
        for node in level:
            node += ([] for _ in range(chooser.choice(widths)))
        level = [child for node in level for child in node]
    for node in level:
        node += [0] * chooser.choice(shape[-1].widths)
    return tree


def _frame_of(tree: Any) -> Any:
    if isinstance(tree, dict):
        return _frame_of(tree.get("children", 0))
    return list(map(_frame_of, tree)) if isinstance(tree, list) else 0


def _leaves_in(tree: Any) -> list[int]:
    return (
        [leaf for each in tree for leaf in _leaves_in(each)] if isinstance(tree, list) else [tree]
    )


def _filled(frame: Any, leaves: Iterator[int]) -> Any:
    return [_filled(child, leaves) for child in frame] if isinstance(frame, list) else next(leaves)


def _with_odds(node: Any, shape: list[Level], chooser: random.Random) -> Any:
    if not shape:
        return node
    children = [_with_odds(child, shape[1:], chooser) for child in node]
    if not shape[0].is_chance:
        return children
    cuts = [0, *sorted(chooser.sample(range(1, TENTHS), len(children) - 1)), TENTHS]
    return [
        {"p": (end - start) / TENTHS, "children" if shape[1:] else "value": child}
        for (start, end), child in zip(itertools.pairwise(cuts), children, strict=True)
    ]
