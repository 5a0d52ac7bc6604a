"""The tree editor: changes to a written tree, one node at a time."""

import re
from fractions import Fraction

from outply.core.game import CHANCE
from outply.errors import OptionError, TreeError, excerpt
from outply.formats.tree_text import graph, odds, reader
from outply.textbook.editable_text import EditableNode, EditableText, number_text

_MOVERS = {"max": 0, "min": 1, "chance": CHANCE, "": None}
_LONGEST_NAME = 32


class TreeEditor(EditableText):
    def change(self, action: str, path: list[int], value: str) -> list[int]:
        """Returns the path of the node that has changed, or else of its parent."""
        parent, node = None, self.root
        for place in path:
            if place >= len(node.children):
                raise OptionError("The tree has no such node.")
            parent, node = node, node.children[place]
        if action == "add":
            _add(node)
            return [*path, len(node.children) - 1]
        if action not in ("remove", "left", "right"):
            others = (each.name or each.letter for each in self.root.walk() if each is not node)
            if action != "mover" and value.strip() in filter(None, others):
                raise OptionError(f"Another node is called {excerpt(value.strip())} already.")
            setters = {"name": _set_name, "mover": _set_mover, "odds": _set_odds}
            setters.get(action, _set_name if node.children else _set_value)(node, value.strip())
            return path
        if parent is None:
            raise OptionError("The root cannot be moved or removed.")
        siblings = parent.children
        del siblings[path[-1]]
        if action == "remove":
            if not siblings:
                below = next(x.value for x in node.walk() if x.value)
                parent.value, parent.player = parent.value or below, None
            _rescale(siblings)
            return path[:-1]
        place = max(0, min(path[-1] + (1 if action == "right" else -1), len(siblings)))
        siblings.insert(place, node)
        return [*path[:-1], place]


def _set_name(node: EditableNode, text: str) -> None:
    means_more = graph.split_player(text)[1] is not None or odds.split(text)[1] is not None
    if (
        means_more
        or graph.split_estimate(text)[1] is not None
        or len(text) > _LONGEST_NAME
        or re.search(r"^[-+.\d]|[\\\"]", text)
    ):
        raise OptionError(
            f"A name has up to {_LONGEST_NAME} characters. It is no number, has no quotes, "
            f"and does not say who moves. Not {excerpt(text)}."
        )
    node.name = text


def _set_value(node: EditableNode, text: str) -> None:
    try:
        (leaf,) = reader.read(text, None).vertices
    except (TreeError, ValueError):
        raise OptionError(
            f"A leaf is a number, such as 3, -2.5, 1/3 or inf, not {excerpt(text)}."
        ) from None
    node.value = number_text(leaf.value or 0)


def _set_mover(node: EditableNode, text: str) -> None:
    if text not in _MOVERS or not node.children:
        raise OptionError("At a node with children, max, min or chance may move.")
    if node.player != _MOVERS[text]:
        node.player = _MOVERS[text]
        for child in node.children:
            child.odds = Fraction(1, len(node.children)) if node.player == CHANCE else None


def _set_odds(node: EditableNode, text: str) -> None:
    given = list(map(odds.read, re.findall(r"[^\s,;:%]+(?: ?%)?", text)))
    if not node.children or len(given) != len(node.children) or None in given:
        count = len(node.children)
        raise OptionError(f"Give odds for each of its {count} children, such as 1/4, 0.25 or 25%.")
    try:
        shares = odds.shares(given)
    except ValueError as error:
        raise OptionError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None
    node.player = CHANCE
    for child, share in zip(node.children, shares, strict=True):
        child.odds = share


def _add(node: EditableNode) -> None:
    if not node.children:
        node.children, node.value = [EditableNode(value=node.value)], None
    share = Fraction(1, len(node.children)) if node.player == CHANCE else None
    node.children.append(EditableNode(value="0", odds=share))
    _rescale(node.children)


def _rescale(siblings: list[EditableNode]) -> None:
    total = sum(each.odds or 0 for each in siblings)
    for each in siblings:
        if each.odds is not None:
            each.odds = each.odds / total if total else Fraction(1, len(siblings))
