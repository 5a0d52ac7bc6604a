"""Reads a tree in any of its notations, and shapes a row of leaves by its branching factors."""

import itertools
import operator
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.formats.tree_text import brackets, graph, objects, odds, outline
from outply.formats.tree_text.graph import Blame, Draft, Graph
from outply.formats.tree_text.tokens import Text

Branching = int | str | Sequence[int | str]


def read(written: Any, branching: Branching | None) -> Graph:
    return read_with_drafts(written, branching)[0]


def is_row(written: str) -> bool:
    """Whether it is a row of leaves, which a branching factor can shape."""
    text = Text(written)
    if (row := brackets.read_row(text)) is not None:
        return len(row) > 1
    tops = brackets.read(text) if brackets.suits(text) else []
    return len(tops) == 1 and all(x.value is not None for x in tops[0].children or [Draft(0)])


def read_with_drafts(written: Any, branching: Branching | None) -> tuple[Graph, list[Draft]]:
    """The drafts tell how and where each vertex was written."""
    blame: Blame
    is_bare_row = False
    if isinstance(written, str):
        text = Text(written)
        blame = text.blame
        row = brackets.read_row(text)
        is_bare_row = row is not None and len(row) > 1
        if row is not None:
            tops = [Draft(row[0].place, children=row)] if is_bare_row else row
        else:
            tops = brackets.read(text) if brackets.suits(text) else outline.read(text)
    else:
        tops, blame = objects.read(written), objects.blame
    if branching is not None:
        tops = [_over_row(tops, branching, blame)]
    elif is_bare_row:
        raise blame(
            tops[0].place,
            "a row of leaves needs a branching factor, as in --branching 3, or else brackets. "
            "In an outline, give the inner nodes names",
        )
    return graph.link(tops, blame)


def _over_row(tops: list[Draft], branching: Branching, blame: Blame) -> Draft:
    level = tops[0].children or []
    if len(tops) > 1 or not level or any(leaf.value is None for leaf in level):
        raise OptionError("A branching factor goes with a row of leaves. This tree has a shape.")
    count, chances = len(level), {}
    if isinstance(branching, str):
        branching = re.split(r"\s*,\s*|(?<=[0-9])\s+(?=[0-9c])", branching.strip())
        if len(branching) == 1 and branching[0].isdecimal() and _factor(branching[0]) > 1:
            branching = _factor(branching[0])
    if isinstance(branching, Sequence):
        chances = {ply: found for ply, x in enumerate(branching) if (found := chance_level(x))}
        factors = [len(chances.get(ply, ())) or _factor(x) for ply, x in enumerate(branching)]
        if not 1 <= len(factors) <= graph.MAX_DEPTH:
            raise OptionError(
                f"branching needs 1 to {graph.MAX_DEPTH} factors, one for each level."
            )
    else:
        factors = [whole_number("branching", branching, 2, graph.MAX_NODES)]
        while factors[0] ** len(factors) < count:
            factors.append(factors[0])
    sizes = list(itertools.accumulate(factors, operator.mul))
    if sizes[-1] != count:
        fitting = sizes[-1:] if isinstance(branching, Sequence) else sizes[-2:]
        wanted = " or ".join(f"{size:,}" for size in fitting)
        problem = f"the row has {count:,} leaves. Expected {wanted} for that branching"
        raise blame(level[-1].place, problem)
    if sum(sizes) >= graph.MAX_NODES:
        raise blame(level[-1].place, graph.TOO_LARGE)
    for ply, factor in reversed(list(enumerate(factors))):
        if ply in chances:
            level = list(map(Draft.with_odds, level, itertools.cycle(chances[ply])))
        starts = range(0, len(level), factor)
        level = [Draft(level[at].place, children=level[at : at + factor]) for at in starts]
    return level[0]


def _factor(written: Any) -> int:
    is_digits = isinstance(written, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", written)
    return whole_number("branching", int(written) if is_digits else written, 1, graph.MAX_NODES)


def chance_level(written: Any) -> list[Fraction]:
    """The odds of a level such as `c3` or `1/4:3/4`, or none if it is not one of chance."""
    if not isinstance(written, str):
        return []
    if even := re.fullmatch(r"c(?:hance)? ?([0-9]{1,4})", written.strip().lower()):
        return [Fraction(1)] * int(even[1])
    return [odds.of(part) for part in written.split(":")] if ":" in written else []
