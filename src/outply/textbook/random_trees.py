"""Seeded trees that are sure to contain cuts."""

import dataclasses
import itertools
import operator
import os
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from outply.core import files
from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.interop.tree import Tree
from outply.textbook import answer_key, nodes
from outply.textbook.convention import Convention
from outply.textbook.record import Record, Subject
from outply.textbook.trace import Trace

MAX_EXERCISES = 500
MAX_LEAVES = 128
_ATTEMPTS = 2000
Branching = int | range | str | Sequence[int | range | str]
_TENTHS = 10


class Level(NamedTuple):
    widths: range
    """The numbers of children that a node may have."""
    is_chance: bool


class Exercises:
    """Trees to be searched by hand. Indexing gives each one's trace, which is its answer."""

    def __init__(self, trees: list[Any], records: list[Record], seed: int) -> None:
        self.trees = trees
        """Each tree as nested lists."""
        self.seed = seed
        self._records = records

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Trace:
        return Trace(self._records[index])

    def __iter__(self) -> Iterator[Trace]:
        return map(Trace, self._records)

    def sheet(self) -> str:
        """A page to print, without answers."""
        from outply.textbook.pictures import sheet

        return sheet.draw(self._records, self.seed, answers=False)

    def key(self) -> str:
        """A page to print, with the answers and the reason for every cut."""
        from outply.textbook.pictures import sheet

        return sheet.draw(self._records, self.seed, answers=True)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write sheet.html, key.html, trees.txt, and for each tree a page that marks answers."""
        target = Path(folder).expanduser()
        try:
            target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OptionError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        files.write_text(target / "sheet.html", self.sheet())
        files.write_text(target / "key.html", self.key())
        files.write_text(target / "trees.txt", "".join(f"{tree}\n" for tree in self.trees))
        for number, trace in enumerate(self, 1):
            trace.save(target / f"exercise-{number:02}.html", blank=True)

    def __repr__(self) -> str:
        return f"<{len(self)} exercises from seed {self.seed}: {self._records[0].heading}>"


def generate(
    count: int, shape: list[Level], root: str | None, rules: Convention, seed: int, *, deep: bool
) -> Exercises:
    # Minimax cuts nothing, but its exercises are still those in which alpha-beta would.
    pruning = dataclasses.replace(rules, algorithm="alphabeta")
    has_chance = any(level.is_chance for level in shape)
    if has_chance and deep:
        raise OptionError("Exercises with chance are for expectiminimax, which makes no cuts.")
    if not has_chance and len(shape) < (4 if deep else 2):
        kind, least = ("A deep cut", 4) if deep else ("A cut", 2)
        raise OptionError(f"{kind} needs a depth of at least {least}, not {len(shape)}.")
    chooser = random.Random(seed)
    trees: list[Any] = []
    records = []
    while len(trees) < count:
        for _ in range(_ATTEMPTS):
            tree = _random_tree(shape, chooser)
            subject = Subject(nodes.unfold(nodes.from_tree(Tree(tree, root=root))))
            steps = [] if has_chance else Record(subject, pruning).steps
            has_cut = any(step.kind == "cut" and (step.deep or not deep) for step in steps)
            if (has_chance or has_cut) and tree not in trees:
                break
        else:
            raise OptionError(
                f"No tree of that shape and order was found with a {'deep ' * deep}cut. "
                "Use more branching, or another order."
            )
        trees.append(tree)
        records.append(Record(subject, rules))
    return Exercises(trees, records, seed)


def _random_tree(shape: list[Level], chooser: random.Random) -> Any:
    """Its leaves are distinct, so no answer hangs on a tie."""
    tree: list[Any] = []
    level = [tree]
    for widths, _ in shape[:-1]:
        for node in level:
            node += ([] for _ in range(chooser.choice(widths)))
        level = [child for node in level for child in node]
    sizes = [chooser.choice(shape[-1].widths) for _ in level]
    leaves = iter(chooser.sample(range(max(20, sum(sizes) * 3 // 2)), sum(sizes)))
    for node, size in zip(level, sizes, strict=True):
        node += (next(leaves) for _ in range(size))
    return _with_odds(tree, shape, chooser)


def _with_odds(node: Any, shape: list[Level], chooser: random.Random) -> Any:
    """Odds are in tenths, so that the sums can be done by hand."""
    if not shape:
        return node
    children = [_with_odds(child, shape[1:], chooser) for child in node]
    if not shape[0].is_chance:
        return children
    cuts = [0, *sorted(chooser.sample(range(1, _TENTHS), len(children) - 1)), _TENTHS]
    return [
        {"p": (end - start) / _TENTHS, "children" if shape[1:] else "value": child}
        for (start, end), child in zip(itertools.pairwise(cuts), children, strict=True)
    ]


def shape_of(branching: Branching, depth: int | None, usual_depth: int) -> list[Level]:
    parts: Sequence[Any] = [branching]
    if isinstance(branching, str):
        parts = re.split(r"[,x×]", branching)
    elif isinstance(branching, list | tuple):
        parts = branching
    if len(parts) == 1:
        parts = list(parts) * whole_number("depth", usual_depth if depth is None else depth, 1, 20)
    if depth not in (None, len(parts)):
        raise OptionError(f"branching gives {len(parts)} levels, but depth is {depth}.")
    shape = []
    for part in parts:
        is_chance = isinstance(part, str) and part.strip().lower().startswith("c")
        if isinstance(part, str):
            part = _written_widths(part.strip()[is_chance:])
        if not isinstance(part, range):
            width = whole_number("branching", part, 1, MAX_LEAVES)
            part = range(width, width + 1)
        if not part or min(part[0], part[-1]) < 1:
            raise OptionError("Every node needs at least one child, and a range goes upward.")
        if is_chance and max(part) > _TENTHS:
            raise OptionError(f"In an exercise, chance has at most {_TENTHS} outcomes.")
        shape.append(Level(part, is_chance))
    widest = (max(widths[0], widths[-1]) for widths, _ in shape)
    sizes = list(itertools.accumulate(widest, operator.mul, initial=1))
    if sizes[-1] > MAX_LEAVES or sum(sizes) > answer_key.MAX_NODES:
        raise OptionError(
            f"That shape allows {sizes[-1]:,} leaves and {sum(sizes):,} nodes. An exercise has at "
            f"most {MAX_LEAVES} and {answer_key.MAX_NODES}. Use less branching or depth."
        )
    return shape


def _written_widths(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[-\u2013]\s*([0-9]{1,4})\s*)?", text)
    if found is None:
        raise OptionError(
            f"branching is such as 3, 2-3, 3,2,2 or, with chance, 2,c2,2. Not {text!r}."
        )
    return range(int(found[1]), int(found[2] or found[1]) + 1)
