"""The tree editor: changes to a written tree, one node at a time, and its text after them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from outply.core.game import CHANCE
from outply.errors import LimitError, OptionError, TreeError, excerpt
from outply.formats.tree_text import graph, numerals
from outply.interop.tree import Tree

MAX_NODES = 200
_PLAYERS = {0: " (max)", 1: " (min)", CHANCE: " (chance)", None: ""}


@dataclass
class EditableNode:
    name: str = ""
    value: str | None = None
    player: int | None = None
    odds: Fraction | None = None
    children: list["EditableNode"] = field(default_factory=list)

    def walk(self) -> Iterator["EditableNode"]:
        yield self
        for child in self.children:
            yield from child.walk()


class TreeEditor:
    """A shared node becomes a copy wherever it stands."""

    def __init__(self, tree: Tree) -> None:
        self._vertices, self._count = tree.graph.vertices, 0
        self.root = self._unfold(0, "", None)
        self._is_plain = Tree(_brackets(self.root)).graph == tree.graph

    def _unfold(self, number: int, label: str, odds: Fraction | None) -> EditableNode:
        self._count, vertex = self._count + 1, self._vertices[number]
        if self._count > MAX_NODES:
            raise LimitError(f"A tree of more than {MAX_NODES} nodes is edited as text.")
        shares = vertex.shares or [None] * len(vertex.children)
        children = list(map(self._unfold, vertex.children, vertex.labels, shares))
        value = None if children else _number(vertex.value or 0)
        return EditableNode(label or vertex.name, value, vertex.player, odds, children)

    def change(self, action: str, path: list[int], value: str) -> list[int]:
        """Returns the path of the node that has changed, or else of its parent."""
        siblings, node = [self.root], self.root
        for place in path:
            if place >= len(node.children):
                raise OptionError("The tree has no such node.")
            siblings, node = node.children, node.children[place]
        if action == "set":
            self._set(node, value.strip())
            return path
        if action == "add":
            self._add(node)
            return [*path, len(node.children) - 1]
        if not path:
            raise OptionError("The root cannot be moved or removed.")
        if action == "remove":
            if len(siblings) == 1:
                parent = next(each for each in self.root.walk() if each.children is siblings)
                parent.value, parent.player = next(x.value for x in node.walk() if x.value), None
            del siblings[path[-1]]
            _rescale(siblings)
            return path[:-1]
        place = max(0, min(path[-1] + (1 if action == "right" else -1), len(siblings) - 1))
        siblings.insert(place, siblings.pop(path[-1]))
        return [*path[:-1], place]

    def _set(self, node: EditableNode, text: str) -> None:
        if node.children:
            if not re.fullmatch(r"[^\W\d]\w{0,31}", text):
                raise OptionError(
                    f"A name is a word that starts with a letter, not {excerpt(text)}."
                )
            self._is_plain &= text == node.name
            node.name = text
            return
        try:
            (leaf,) = Tree(text).graph.vertices
        except (TreeError, ValueError):
            raise OptionError(
                f"A leaf is a number, such as 3, -2.5, 1/3 or inf, not {excerpt(text)}."
            ) from None
        node.value = _number(leaf.value or 0)

    def _add(self, node: EditableNode) -> None:
        if not node.children:
            node.children.append(EditableNode(value=node.value))
            node.name = node.name or next(graph.letters({x.name for x in self.root.walk()}))
        share = node.children[0].odds and Fraction(1, len(node.children))
        node.children.append(EditableNode(value="0", odds=share))
        node.value = None
        _rescale(node.children)

    def text(self) -> str:
        return _brackets(self.root) if self._is_plain else "\n".join(_outline(self.root, 0))


def _rescale(siblings: list[EditableNode]) -> None:
    total = sum(each.odds or 0 for each in siblings)
    for each in siblings:
        if each.odds is not None:
            each.odds = each.odds / total if total else Fraction(1, len(siblings))


def _number(value: float) -> str:
    text = numerals.show(value).replace(numerals.MINUS, "-").replace("∞", "inf").removeprefix("+")
    return text if "/" in text or float(text) == value else repr(value)


def _brackets(node: EditableNode) -> str:
    return node.value or f"[{', '.join(map(_brackets, node.children))}]"


def _outline(node: EditableNode, depth: int) -> Iterator[str]:
    lead = "  " * depth
    if node.odds is not None:
        lead += f"{node.odds.numerator}/{node.odds.denominator}: "
    name = node.name + _PLAYERS[node.player if node.children else None]
    if not re.fullmatch(r"(?!inf|nan)[^\W\d]\w*( \(\w+\))?|", name, re.IGNORECASE):
        name = '"{}"'.format(" ".join(name.replace('"', "'").replace("\\", "/").split()))
    if not node.children:
        yield lead + (f"{name} = " if name else "") + str(node.value)
    elif len(node.children) > 1 and not any(x.name or x.odds is not None for x in node.children):
        yield f"{lead}{name}: {' '.join(str(child.value) for child in node.children)}"
    else:
        yield lead + name
        for child in node.children:
            yield from _outline(child, depth + 1)
