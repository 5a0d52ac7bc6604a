"""The nodes that the textbook algorithms walk. Until they are unfolded, parents may share them."""

import collections
import copy
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from outply.errors import OptionError, printable
from outply.formats.tree_text import graph, numerals, odds
from outply.interop.tree import Tree
from outply.textbook import values
from outply.textbook.convention import Convention
from outply.textbook.values import Value

MAX_NAME = 32
MAX_BOARD_LINES, MAX_BOARD_COLUMNS = 20, 40


class Term(NamedTuple):
    """One term of an evaluation."""

    name: str
    weight: float
    amount: float

    @property
    def product(self) -> str:
        sign = numerals.MINUS if self.weight < 0 else "+"
        factor = ("({})" if self.amount < 0 else "{}").format(numerals.show(self.amount))
        return f"{sign}{numerals.show(abs(self.weight))}×{factor}"


@dataclass(eq=False, slots=True, repr=False)
class Node:
    is_max: bool
    value: Value = None
    """A leaf's value, or any estimate of another node."""
    name: str = ""
    children: list["Node"] = field(default_factory=list)
    moves: list[tuple[Any, str]] = field(default_factory=list)
    """Each child's move and its label, in the order given."""
    board: str = ""
    is_estimate: bool = False
    """Whether it is a leaf only because the search stops here."""
    terms: tuple[Term, ...] = ()
    shares: list[Fraction] | None = None
    """Each child's probability, in the order given, if chance or a mixed strategy moves here."""
    infoset: str = ""
    """The name of its information set, under a mixed strategy."""
    mover: int | None = None
    """In max^n, where every player maximises."""

    # Only an unfolded node has these.
    id: int = 0
    """Its place in a walk of the tree as given, parents first."""
    parent_id: int = -1
    depth: int = 0
    move: Any = None
    label: str = ""
    share: Fraction | None = None
    first_leaf: int = 0
    """The number of a leaf, or of the first one below, from left to right as given."""
    leaves: int = 1

    @property
    def is_chance(self) -> bool:
        return self.shares is not None and not self.infoset

    @property
    def player(self) -> str:
        return "chance" if self.is_chance else "MAX" if self.is_max else "MIN"

    @property
    def caption(self) -> str:
        """What stands on the edge above it."""
        if self.share is None:
            return self.label
        return f"{self.label} ({odds.show(self.share)})" if self.label else odds.show(self.share)

    @property
    def estimate_label(self) -> str:
        return f"h={values.show(self.value)}" if self.children and self.value is not None else ""

    @property
    def note(self) -> str:
        """What stands under it."""
        is_chosen = self.mover is not None and self.children and not self.is_chance
        return f"player {(self.mover or 0) + 1}" if is_chosen else self.estimate_label

    @property
    def is_leaf(self) -> bool:
        """A node that Monte Carlo tree search has yet to expand is none."""
        return not self.children and self.value is not None


def clipped(text: str, length: int = MAX_NAME) -> str:
    text = printable(text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"


def tidy_board(text: str) -> str:
    lines = re.sub(r"\x1b\[[\d;]*m", "", str(text)).expandtabs().strip("\n").splitlines()
    kept = [clipped(line.rstrip(), MAX_BOARD_COLUMNS) for line in lines[:MAX_BOARD_LINES]]
    return "\n".join(kept if len(lines) <= MAX_BOARD_LINES else [*kept[:-1], "…"])


def from_tree(tree: Tree) -> Node:
    made: dict[tuple[int, int, int], Node] = {}

    def make(at: int, due: int, depth: int) -> Node:
        if (at, due, depth) not in made:
            vertex = tree.graph.vertices[at]
            turn = vertex.turn(due) if depth else tree.turn
            node = made[at, due, depth] = Node(turn != 1, vertex.value, clipped(vertex.name))
            node.shares = list(vertex.shares) or None
            for place, child in enumerate(vertex.children):
                node.children.append(make(child, due if vertex.shares else 1 - turn, depth + 1))
                node.moves.append((place, clipped(vertex.labels[place])))
        return made[at, due, depth]

    return make(tree.at, tree.due, 0)


def walk(root: Node, opened: Container[int] | None = None) -> Iterator[Node]:
    """Parents first, from left to right. With `opened`, only below the nodes of those ids."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if opened is None or node.id in opened:
            waiting += reversed(node.children)


def levels(root: Node) -> Iterator[dict[Node, int]]:
    """The nodes at each depth, with the number of paths to each."""
    level = {root: 1}
    while level:
        yield level
        below: dict[Node, int] = collections.defaultdict(int)
        for node, paths in level.items():
            for child in node.children:
                below[child] += paths
        level = below


def unfold(root: Node) -> list[Node]:
    """A tree in which no node is shared and every name is unique, listed by id."""
    nodes: list[Node] = []
    leaves = 0

    def add(shared: Node, parent_id: int, depth: int, move: Any, label: str) -> Node:
        nonlocal leaves
        node = Node(shared.is_max, shared.value, shared.name, [], shared.moves, shared.board)
        node.is_estimate, node.terms, node.shares = shared.is_estimate, shared.terms, shared.shares
        node.infoset, node.mover = shared.infoset, shared.mover
        node.id, node.parent_id, node.depth = len(nodes), parent_id, depth
        node.move, node.label, node.first_leaf = move, label, leaves
        nodes.append(node)
        leaves += not shared.children
        for child, (move, label) in zip(shared.children, shared.moves, strict=True):
            node.children.append(add(child, node.id, depth + 1, move, label))
        for child, share in zip(node.children, node.shares or (), strict=False):
            child.share = share
        node.leaves = leaves - node.first_leaf
        return node

    add(root, -1, 0, None, "")
    _name_apart(nodes)
    return nodes


def _name_apart(nodes: list[Node]) -> None:
    taken = {node.name for node in nodes}
    fresh = graph.letters(taken)
    uses: collections.Counter[str] = collections.Counter()
    for node in sorted(nodes, key=lambda node: node.depth):
        name = node.name
        if not name and not node.is_leaf:
            node.name = next(fresh)
        elif name:
            uses[name] += 1
            while uses[name] > 1 and (node.name == name or node.name in taken):
                node.name = f"{name}#{uses[name]}"
                uses[name] += node.name in taken


def exact_values(root: Node) -> dict[Node, Value]:
    found: dict[Node, Value] = {}
    for level in reversed(list(levels(root))):
        for node in level:
            below = (found[child] for child in node.children)
            if node.shares:
                found[node] = odds.average(node.shares, list(below))
            else:
                found[node] = (max if node.is_max else min)(below, default=node.value)
    return found


def rearranged(
    root: Node, rules: Convention, depth: int = graph.MAX_DEPTH, first: Sequence[int] = ()
) -> Node:
    """A copy, cut off at a depth, in which the search meets children in the convention's order.

    Those whose ids are in `first` are met before their siblings, and in that order.
    """
    twins: dict[Node, Node] = {}
    kept = list(zip(range(depth + 1), levels(root), strict=False))
    for ply, level in reversed(kept):
        for node in level:
            twin = twins[node] = copy.copy(node)
            twin.children = [twins[child] for child in node.children] if ply < depth else []
    worths = exact_values(twins[root]) if rules.order != "given" else {}
    places = {number: place for place, number in enumerate(first)}
    for twin in (each for each in twins.values() if each.shares is None):
        met = list(rules.in_order(twin.children))
        if worths:
            met.sort(key=worths.__getitem__, reverse=twin.is_max == (rules.order == "best"))
        met.sort(key=lambda child: places.get(child.id, len(places)))
        twin.children = list(rules.in_order(met))
    return twins[root]


def height(node: Node) -> int:
    """In the players' moves."""
    return max(map(height, node.children), default=-1) + (not node.is_chance)


def cut_off(root: Node, depth: int, *, counts_chance: bool = False) -> list[Node]:
    """The unfolded tree as far as so many of the players' moves, where estimates are its leaves."""

    def top_of(node: Node, left: int) -> Node:
        twin = copy.copy(node)
        if left or not node.children:
            left -= counts_chance or not node.is_chance
            twin.children = [top_of(child, left) for child in node.children]
        elif node.value is None:
            raise OptionError(
                f"The search would stop at {node.name}, at depth {depth}, but the tree has values "
                f"only at its leaves there. Give it an estimate, as in {node.name} (h=3)."
            )
        else:
            twin.children, twin.moves, twin.shares, twin.is_estimate = [], [], None, True
        return twin

    return unfold(top_of(root, depth))
