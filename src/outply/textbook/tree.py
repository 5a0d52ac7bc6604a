"""A written tree, as a game."""

import sys
from collections.abc import Sequence
from typing import Any

from outply.errors import OptionError, PositionError, excerpt, printable
from outply.game import Game
from outply.textbook import reading, values
from outply.textbook.graph import MAX_DEPTH, Vertex

_ROOTS = {"max": 0, "min": 1}


class Tree(Game):
    """A game tree from text, nested lists or a dict. A move is a child's place, from 0.

    `root` is "max" or "min". `branching` turns a row of leaves into a tree: one factor, or one for
    each level.
    """

    always_interpret = True

    def __init__(
        self,
        tree: Any,
        /,
        *,
        root: str | None = None,
        branching: int | Sequence[int] | None = None,
    ) -> None:
        if root is not None and str(root).strip().lower() not in _ROOTS:
            raise OptionError(f"root must be max or min, not {root!r}.")
        self.graph = reading.read(tree, branching)
        self.at = 0
        written = self.vertex.player
        self.turn = (written or 0) if root is None else _ROOTS[root.strip().lower()]
        if written not in (None, self.turn):
            raise OptionError(f"The tree says that its root is not {self.player_names[self.turn]}.")

    @property
    def vertex(self) -> Vertex:
        return self.graph.vertices[self.at]

    def moves(self) -> range:
        return range(len(self.vertex.children))

    def play(self, move: int) -> None:
        self.at = self.vertex.children[move]
        self.turn = 1 - self.turn if self.vertex.player is None else self.vertex.player

    def is_over(self) -> bool:
        return not self.vertex.children

    def utility(self) -> float:
        return max(-sys.float_info.max, min(self.vertex.value or 0, sys.float_info.max))

    def table_key(self) -> int:
        return self.at

    def max_plies_left(self) -> int:
        return MAX_DEPTH

    def move_name(self, move: int) -> str:
        child = self.graph.vertices[self.vertex.children[move]]
        return printable(self.vertex.labels[move] or child.name) or values.show(child.value or 0)

    def position(self) -> str:
        return f"{self.at} {self.player_names[self.turn]}"

    def set_position(self, text: str) -> None:
        """A node's number, level by level from 0, and who moves."""
        number, _, player = text.strip().lower().partition(" ")
        last = len(self.graph.vertices) - 1
        if (
            not (number.isdecimal() and len(number) < 9 and int(number) <= last)
            or player not in _ROOTS
        ):
            raise PositionError(
                f"{excerpt(text)} is not a node's number from 0 to {last}, and then MAX or MIN. "
                "It is easier to reach a node by its moves."
            )
        self.at, self.turn = int(number), _ROOTS[player]

    def __str__(self) -> str:
        if self.is_over():
            return f"Leaf {values.show(self.vertex.value or 0)}"
        names = [self.move_name(move) for move in self.moves()[:20]]
        more = " ..." if len(self.moves()) > 20 else ""
        return f"{printable(self.vertex.name)}: {' '.join(names)}{more}"

    def __repr__(self) -> str:
        return f"<Tree of {len(self.graph.vertices):,} nodes, at {self}>"
