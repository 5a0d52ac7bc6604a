"""A written tree as nodes that can be changed, and as text again, with its names and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from outply.core.game import CHANCE
from outply.errors import LimitError
from outply.formats.tree_text import graph, numerals, reader
from outply.formats.tree_text.tokens import Text

MAX_NODES = 200
_PLAYERS = {0: " (max)", 1: " (min)", CHANCE: " (chance)", None: ""}


@dataclass(eq=False)
class EditableNode:
    name: str = ""
    """Empty unless the writer gave one."""
    value: str | None = None
    """With children, it is an estimate."""
    player: int | None = None
    odds: Fraction | None = None
    children: list["EditableNode"] = field(default_factory=list)
    letter: str = ""
    """What an inner node without a name is called."""
    above: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)

    def walk(self) -> Iterator["EditableNode"]:
        yield self
        for child in self.children:
            yield from child.walk()


class EditableText:
    """A shared node becomes a copy wherever it stands."""

    def __init__(self, written: str, branching: str | None) -> None:
        self._graph, self._drafts = reader.read_with_drafts(written, branching)
        self._places: list[tuple[int, EditableNode]] = []
        self.root = self._unfold(0, "", None)
        self._head, self._foot = list[str](), list[str]()
        self._place_comments(Text(written))

    def _unfold(self, number: int, label: str, odds: Fraction | None) -> EditableNode:
        if len(self._places) == MAX_NODES:
            raise LimitError(f"A tree of more than {MAX_NODES} nodes is edited as text.")
        vertex, draft = self._graph.vertices[number], self._drafts[number]
        name = " ".join(filter(None, (label, draft.name)))
        value = None if vertex.value is None else number_text(vertex.value)
        node = EditableNode(name, value, vertex.player, odds, letter=vertex.name)
        self._places.append((draft.place, node))
        shares = vertex.shares or [None] * len(vertex.children)
        node.children = list(map(self._unfold, vertex.children, vertex.labels, shares))
        return node

    def _place_comments(self, text: Text) -> None:
        """Each goes to the first node on its line, or else to the next node."""
        places = sorted(self._places, key=lambda each: each[0])
        for at, comment in text.comments():
            line_start = text.plain.rfind("\n", 0, at) + 1
            beside = [node for place, node in places if line_start <= place < at]
            below = next((node for place, node in places if place > at), None)
            lines = [x if x.startswith("#") else f"# {x}" for x in comment.splitlines()]
            if at < places[0][0]:
                self._head.append(comment)
            elif beside:
                beside[0].beside += lines
            elif below:
                below.above += lines
            else:
                self._foot.append(comment)

    def text(self) -> str:
        """Brackets, if they can say it all."""
        root, *others = nodes = list(self.root.walk())
        has_notes = any(x.above or x.beside for x in others)
        if has_notes or any(
            x.name or x.player is not None or (x.children and x.value) for x in nodes
        ):
            letters = graph.letters({x.name or x.letter for x in nodes})
            for node in nodes:
                node.letter = node.letter or (next(letters) if node.children else "")
            body = list(_outline(root, 0))
        else:
            body = ["  ".join([_brackets(root), *root.beside])]
        return "\n".join([*self._head, *body, *self._foot])


def number_text(value: float) -> str:
    text = numerals.show(value).replace(numerals.MINUS, "-").replace("∞", "inf").removeprefix("+")
    return text if "/" in text or float(text) == value else repr(value)


def _brackets(node: EditableNode) -> str:
    return node.value or f"[{', '.join(map(_brackets, node.children))}]"


def _outline(node: EditableNode, depth: int) -> Iterator[str]:
    line = "  " * depth
    yield from (line + comment for comment in node.above)
    if node.odds is not None:
        line += f"{node.odds.numerator}/{node.odds.denominator}: "
    said = _PLAYERS[node.player] + f" (h={node.value})" * bool(node.value)
    name = _quoted((node.name or node.letter) + said if node.children else node.name)
    is_row = len(node.children) > 1 and not any(
        x.name or x.children or x.above or x.beside or x.odds is not None for x in node.children
    )
    if not node.children:
        line += f"{name} = " * bool(name) + str(node.value)
    else:
        line += f"{name}: {' '.join(str(x.value) for x in node.children)}" if is_row else name
    yield "  ".join([line, *node.beside])
    for child in () if is_row else node.children:
        yield from _outline(child, depth + 1)


def _quoted(name: str) -> str:
    if re.fullmatch(
        r"(?!inf|nan|import\b|from\b)[^\W\d]\w*( \(\w+\))?( \(h=[^()]*\))?|", name, re.IGNORECASE
    ):
        return name
    name = " ".join(name.replace("\\", "/").split())
    return f"'{name}'" if '"' in name and "'" not in name else '"{}"'.format(name.replace('"', "'"))
