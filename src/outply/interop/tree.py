"""A written tree, as a game."""

from fractions import Fraction
from typing import Any

from outply.core.game import CHANCE, Game
from outply.errors import OptionError, PositionError, excerpt, printable
from outply.formats.tree_text import numerals, reader
from outply.formats.tree_text.graph import MAX_DEPTH, Vertex

_ROOTS = {"max": 0, "min": 1}


class Tree(Game):
    """A game tree from text, nested lists or a dict. A move is a child's place, from 0.

    `root` is "max" or "min". `branching` turns a row of leaves into a tree: one factor, or one for
    each level.
    """

    always_interpret = True

    def __init__(
        self, tree: Any, /, *, root: str | None = None, branching: reader.Branching | None = None
    ) -> None:
        if root is not None and str(root).strip().lower() not in _ROOTS:
            raise OptionError(f"root must be max or min, not {root!r}.")
        self.graph = reader.read(tree, branching)
        self.at = 0
        written = self.vertex.player
        self.due = int(written == 1) if root is None else _ROOTS[root.strip().lower()]
        """The player to move, here or after chance has."""
        if written not in (None, self.due, CHANCE):
            raise OptionError(f"The tree says that its root is not {self.player_names[self.due]}.")
        self.turn = self.vertex.turn(self.due)
        if self.graph.has_estimates and type(self) is Tree:
            self.__class__ = EstimatedTree

    @property
    def _has_chance(self) -> bool:
        return self.graph.has_chance

    @property
    def vertex(self) -> Vertex:
        return self.graph.vertices[self.at]

    def moves(self) -> range:
        return range(len(self.vertex.children))

    def play(self, move: int) -> None:
        due = self.due if self.turn == CHANCE else 1 - self.turn
        self.at = self.vertex.children[move]
        self.turn = self.vertex.turn(due)
        self.due = due if self.turn == CHANCE else self.turn

    def odds(self, move: int) -> Fraction:  # type: ignore[override]
        return self.vertex.shares[move]

    def is_over(self) -> bool:
        return not self.vertex.children

    def utility(self) -> float:
        return self.vertex.value or 0

    def table_key(self) -> int:
        return 2 * self.at + self.due

    def max_plies_left(self) -> int:
        return MAX_DEPTH

    def move_name(self, move: int) -> str:
        child = self.graph.vertices[self.vertex.children[move]]
        return printable(self.vertex.labels[move] or child.name) or numerals.show(child.value or 0)

    def position(self) -> str:
        return f"{self.at} {self.player_names[self.due]}"

    def set_position(self, text: str) -> None:
        """A node's number, level by level from 0, and who moves."""
        number, _, player = text.strip().lower().partition(" ")
        last = len(self.graph.vertices) - 1
        is_node = number.isdecimal() and len(number) < 9 and int(number) <= last
        if not is_node or player not in _ROOTS:
            raise PositionError(
                f"{excerpt(text)} is not a node's number from 0 to {last}, and then MAX or MIN. "
                "It is easier to reach a node by its moves."
            )
        self.at, self.due = int(number), _ROOTS[player]
        self.turn = CHANCE if self.vertex.shares else self.due

    def __str__(self) -> str:
        if self.is_over():
            return f"Leaf {numerals.show(self.vertex.value or 0)}"
        names = [self.move_name(move) for move in self.moves()[:20]]
        more = " ..." if len(self.moves()) > 20 else ""
        return f"{printable(self.vertex.name)}: {' '.join(names)}{more}"

    def __repr__(self) -> str:
        return f"<Tree of {len(self.graph.vertices):,} nodes, at {self}>"


class EstimatedTree(Tree):
    """Only a tree that has estimates may define `evaluate`, since that decides the algorithm."""

    def evaluate(self) -> float:
        return self.vertex.value or 0
