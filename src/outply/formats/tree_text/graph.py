"""Links the names in a parsed tree, which makes it a directed acyclic graph."""

import functools
import itertools
import math
import re
import string
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from outply.core import fields
from outply.core.game import CHANCE
from outply.errors import OutplyError, excerpt, suggestion
from outply.formats.tree_text import numerals, odds

MAX_NODES = 100_000
MAX_DEPTH = 200
USE_RULES = "Write its rules as an outply.Game, and use solve or why"
TOO_LARGE = f"the tree has more than {MAX_NODES:,} nodes, which is the limit. {USE_RULES}"
TOO_DEEP = f"the tree is more than {MAX_DEPTH} levels deep, which is the limit. {USE_RULES}"
_WHO = r"(?:(?:max|min)(?:imi[sz]er)?|chance|expect(?:ation|imax)?)(?: node)?|[▲▼△▽●○]"
# The word at the end comes first, so that `Max (min)` is a MIN node called Max.
_PLAYER = re.compile(
    rf"(?P<start>.*?[^\s(\[:-])(?:[\s:-]*+[(\[]|[\s:-]++)(?P<after>{_WHO})[)\]]?"
    rf"|(?P<before>{_WHO})(?:(?:[\s:-]++|(?<=[▲▼△▽●○]))(?P<rest>.*))?",
    re.IGNORECASE,
)
_ESTIMATE = re.compile(r"(.*?)\s*\(h *= *([^()]{1,120})\)(.*)", re.IGNORECASE)

Blame = Callable[[Any, str], OutplyError]
"""Makes the error for a place and a problem. Only a draft's reader knows what a place is."""


@dataclass(eq=False, slots=True)
class Draft:
    """A node as it was written. With neither a value nor children, it only names another."""

    place: Any
    name: str | None = None
    value: float | None = None
    """With children, it is an estimate."""
    children: list["Draft"] | None = None
    player: int | None = None
    label: str = ""
    odds: Fraction | None = None
    """Of chance's move to it."""
    keyword: str | None = None
    """A word such as `Max` that stands alone. It is the node's name if another node mentions it."""
    is_tuple: bool = False

    @property
    def is_reference(self) -> bool:
        return self.value is None and self.children is None

    def named(self, text: str, place: Any) -> "Draft":
        """This node, under a name that may say more: `B`, `B (min)`, `MIN` or `B (h=7)`."""
        text, estimate = split_estimate(text)
        text, share = odds.split(text)
        if estimate is not None and self.children is None:
            parent = Draft(self.place, value=estimate, children=[self])
            return parent.named(text, place).with_odds(share)
        value = self.value if estimate is None else estimate
        if not text:
            return replace(self, value=value, odds=share)
        if self.is_reference:
            return Draft(self.place, self.name, label=text, odds=share)
        name, player = split_player(text)
        if self.name is not None:
            node = Draft(place, name, estimate, [self], player, odds=share)
        elif self.children is None:
            return Draft(place, name or text, value, odds=share)
        else:
            node = Draft(place, name, value, self.children, player, odds=share)
            node.is_tuple = self.is_tuple
        node.keyword = None if name else text.strip()
        return node

    def with_odds(self, share: Fraction | None) -> "Draft":
        return replace(self, odds=share)


def split_player(text: str) -> tuple[str | None, int | None]:
    found = _PLAYER.fullmatch(text.strip()) if len(text) < 200 else None
    if found is None:
        return text.strip(), None
    who = (found["before"] or found["after"]).lower()
    player = CHANCE if who[0] in "ce●○" else int(who.startswith(("min", "▼", "▽")))
    return found["rest"] or found["start"], player


def split_estimate(text: str) -> tuple[str, float | None]:
    """A name, and the estimate in it, as in `B (h=7)`."""
    parted = re.sub(r"\((\w+), *(?=h *=)", r"(\1) (", text[:300])  # As in `B (min, h=7)`.
    found = _ESTIMATE.fullmatch(parted) if len(text) < 300 else None
    value = found and numerals.read(found[2])
    return (text, None) if not found or value is None else (f"{found[1]}{found[3]}".strip(), value)


class Vertex(NamedTuple):
    name: str
    value: float | None
    """With children, it is an estimate."""
    children: tuple[int, ...]
    labels: tuple[str, ...]
    player: int | None
    shares: tuple[Fraction, ...] = ()
    """Each child's probability, if chance moves here."""
    is_tuple: bool = False
    has_own_name: bool = False

    def turn(self, due: int) -> int:
        if self.shares:
            return CHANCE
        return self.player if self.player in (0, 1) else due


@dataclass(frozen=True)
class Graph(fields.Constant):
    """The root is vertex 0."""

    vertices: tuple[Vertex, ...]

    @functools.cached_property
    def has_chance(self) -> bool:
        return any(vertex.shares for vertex in self.vertices)

    @functools.cached_property
    def has_estimates(self) -> bool:
        return any(vertex.children and vertex.value is not None for vertex in self.vertices)

    def __hash__(self) -> int:
        return hash((len(self.vertices), self.vertices[-1]))


def letters(taken: Container[str] = ()) -> Iterator[str]:
    """A to Z, then AA, AB and so on."""
    for length in itertools.count(1):
        names = map("".join, itertools.product(string.ascii_uppercase, repeat=length))
        yield from (name for name in names if name not in taken)


def link(tops: list[Draft], blame: Blame) -> tuple[Graph, list[Draft]]:
    """The graph of some definitions, and its vertices' drafts. No other mentions its root."""
    linker = _Linker(blame)
    _name_by_keywords(tops)
    if len(tops) == 1:
        _take_names_from_lists(tops[0])
    linker.collect(tops)
    roots = [top for top in tops if top not in linker.mentioned]
    if len(tops) > 1 and not linker.mentioned:
        root = Draft(tops[0].place, children=tops)
        linker.weigh(root)
        linker.children[root] = tops
        tops = roots = [root]
    for top in tops:
        linker.measure(top)
    if len(roots) > 1:
        stray, first = (excerpt(root.name or "") for root in (roots[1], roots[0]))
        problem = f"no node has {stray} as a child, and {first} is the root. Expected one root"
        raise blame(roots[1].place, problem)
    return linker.number(roots[0])


def _take_names_from_lists(top: Draft) -> None:
    """Where nothing is defined, a name can only be its list's own, as in (B 3 12)."""
    drafts, seen = [top], {top}
    for draft in drafts:
        if draft.name is not None and not draft.is_reference:
            return
        drafts += (child for child in draft.children or () if child not in seen)
        seen.update(draft.children or ())
    for draft in drafts:
        if draft.children and draft.children[1:] and draft.children[0].is_reference:
            name, draft.value = split_estimate(draft.children.pop(0).name or "")
            name, share = odds.split(name)
            draft.name, draft.player = split_player(name)
            draft.odds = draft.odds if share is None else share


def _name_by_keywords(tops: list[Draft]) -> None:
    """It still says who moves if the root does so too, as in {"MAX": ["chance"], "chance": ...}."""
    drafts = dict.fromkeys(tops)
    for draft in (waiting := list(tops)):
        waiting += (child for child in draft.children or () if child not in drafts)
        drafts.update(dict.fromkeys(draft.children or ()))
    mentions = {draft.name for draft in drafts if draft.is_reference}
    says_who = any(top.keyword and top.keyword not in mentions for top in tops)
    for draft in drafts:
        if draft.keyword and draft.keyword in mentions:
            draft.name, draft.player = draft.keyword, draft.player if says_who else None


@dataclass
class _Linker:
    blame: Blame
    children: dict[Draft, list[Draft]] = field(default_factory=dict)
    mentioned: set[Draft] = field(default_factory=set)
    _defined: dict[str, list[Draft]] = field(default_factory=dict)
    _shares: dict[Draft, tuple[Fraction, ...]] = field(default_factory=dict)
    _heights: dict[Draft, int] = field(default_factory=dict)
    _path: dict[Draft, None] = field(default_factory=dict)

    def collect(self, tops: list[Draft]) -> None:
        require_distinct(tops, self.blame)
        drafts = list(tops)
        for draft in drafts:
            if draft.is_reference or draft in self.children:
                continue
            if draft.children == []:
                who = excerpt(draft.name) if draft.name else "this node"
                raise self.blame(draft.place, f"{who} is empty. Expected at least one child")
            self.weigh(draft)
            self.children[draft] = draft.children or []
            if draft.name is not None:
                self._defined.setdefault(draft.name, []).append(draft)
            drafts += self.children[draft]
            if len(drafts) > MAX_NODES:
                raise self.blame(draft.place, TOO_LARGE)
        for top in tops:
            if top.is_reference:
                who = excerpt(top.label or top.name or "")
                raise self.blame(top.place, f"expected a value or children for {who}")
        for draft, written in self.children.items():
            self.children[draft] = [self._target(child) for child in written]

    def weigh(self, draft: Draft) -> None:
        """Odds on its children make a node one of chance. There, a number for a name is odds."""
        children = draft.children or []
        for child in children:
            if child.is_reference and child.odds is None:
                child.name, child.odds = odds.split(child.name or "")
        if draft.player == CHANCE and all(child.odds is None for child in children):
            named = [odds.read(child.label or child.name or "") for child in children]
            if None not in named and not any(x.is_reference and not x.label for x in children):
                for child, share in zip(children, named, strict=True):
                    child.name = child.name if child.is_reference else None
                    child.label, child.odds = "", share
        if any(child.odds is not None for child in children):
            if draft.player in (0, 1):
                raise self.blame(draft.place, "a player moves here. Expected no odds on its moves")
            draft.player = CHANCE
        if draft.player == CHANCE and children:
            try:
                self._shares[draft] = odds.shares([child.odds for child in children])
            except ValueError as error:
                raise self.blame(draft.place, str(error)) from None

    def _target(self, draft: Draft) -> Draft:
        if not draft.is_reference:
            return draft
        name = split_player(draft.name or "")[0] or draft.name or ""
        found = self._defined.get(name, [])
        if len(found) > 1:
            raise self.blame(draft.place, f"several nodes are named {excerpt(name)}. Rename one")
        if not found:
            hint = suggestion(name[:100], itertools.islice(self._defined, 1000))
            raise self.blame(
                draft.place,
                f"{excerpt(name)} is not defined. Expected a number, or the name of a node "
                f"that has a value or children.{hint}",
            )
        self.mentioned.add(found[0])
        return found[0]

    def measure(self, draft: Draft) -> int:
        """A node's height. Refuses a cycle, or a tree too deep."""
        if draft not in self._heights:
            if len(self._path) > MAX_DEPTH:
                raise self.blame(draft.place, TOO_DEEP)
            self._path[draft] = None
            height = 0
            for written, child in zip(draft.children or (), self.children[draft], strict=True):
                if child in self._path:
                    loop = [*self._path][[*self._path].index(child) :]
                    names = " -> ".join((each.name or "...")[:20] for each in (*loop, child))
                    raise self.blame(written.place, f"{names} is a cycle. Expected a tree")
                height = max(height, self.measure(child) + 1)
            del self._path[draft]
            if height > MAX_DEPTH:
                raise self.blame(draft.place, TOO_DEEP)
            self._heights[draft] = height
        return self._heights[draft]

    def number(self, root: Draft) -> tuple[Graph, list[Draft]]:
        """Level by level, which is also the order in which nodes without a name get a letter."""
        numbers, order, vertices = {root: 0}, [root], []
        fresh = letters(self._defined)
        for draft in order:
            children = self.children[draft]
            for child in children:
                if child not in numbers:
                    numbers[child] = len(order)
                    order.append(child)
            name = draft.name or (next(fresh) if children else "")
            below = tuple(numbers[child] for child in children)
            labels = tuple(written.label for written in draft.children or ())
            shares = self._shares.get(draft, ())
            how = draft.is_tuple, bool(draft.name)
            vertices.append(Vertex(name, draft.value, below, labels, draft.player, shares, *how))
            if self._shares and draft.value in (math.inf, -math.inf):
                raise self.blame(draft.place, "chance averages the leaves. Expected a finite one")
        return Graph(tuple(vertices)), order


def require_distinct(siblings: list[Draft], blame: Blame) -> None:
    seen = set()
    for draft in siblings:
        name = draft.label or draft.name
        if name is not None and name in seen:
            raise blame(draft.place, f"{excerpt(name)} is defined twice. Expected a new name")
        seen.add(name)
