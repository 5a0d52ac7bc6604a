"""The game in a Gambit file. A move is an action's place, and a value is player 1's payoff."""

import collections
from fractions import Fraction
from typing import Any, Self

from outply.core.game import CHANCE
from outply.core.multiplayer import even_utility
from outply.errors import PositionError, excerpt
from outply.formats import efg
from outply.formats.efg import Extensive, InfoSet
from outply.interop.adapter import Foreign


def load(text: str) -> "EfgGame":
    """If each information set is one node, nothing is hidden and the exact algorithms apply."""
    tree = efg.read(text)
    sets = (node.infoset for node in tree.nodes if node.infoset and node.infoset.player != CHANCE)
    is_hidden = max(collections.Counter(map(id, sets)).values(), default=1) > 1
    return (HiddenEfgGame if is_hidden else EfgGame)(tree)


class EfgGame(Foreign):
    always_interpret = True

    def __init__(self, tree: Extensive) -> None:
        self.tree = tree
        self._go_to(0)

    def _go_to(self, at: int) -> None:
        self.at, infoset = at, self.tree.nodes[at].infoset
        self.turn = infoset.player if infoset else 0

    @property
    def _infoset(self) -> InfoSet:
        infoset = self.tree.nodes[self.at].infoset
        assert infoset is not None
        return infoset

    @property
    def player_names(self) -> tuple[str, str]:  # type: ignore[override]
        return self.tree.players

    @property
    def _has_chance(self) -> bool:
        return self.tree.has_chance

    def title(self) -> str:
        return self.tree.title[:60] or "The game"

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def moves(self) -> range:
        return range(len(self.tree.nodes[self.at].children))

    def play(self, move: int) -> None:
        self._go_to(self.tree.nodes[self.at].children[move])

    def is_over(self) -> bool:
        return self.tree.nodes[self.at].infoset is None

    def utility(self) -> float:
        return float(self.tree.nodes[self.at].payoffs[0])

    def odds(self, move: int) -> Fraction:  # type: ignore[override]
        return self._infoset.odds[move]

    def table_key(self) -> int:
        return self.at

    def move_name(self, move: int) -> str:
        return self._infoset.actions[move]

    def position(self) -> str:
        return str(self.at)

    def set_position(self, text: str) -> None:
        """A node's number, from 0 in the file's order."""
        if text.strip() not in map(str, range(len(self.tree.nodes))):
            raise PositionError(f"{excerpt(text)} is no node's number. Give the moves instead.")
        self._go_to(int(text))

    def diagram(self) -> str:
        return self.tree.nodes[self.at].name

    def __str__(self) -> str:
        return f"{self.title()}, line {self.tree.nodes[self.at].line}"

    def __repr__(self) -> str:
        return f"<the node on line {self.tree.nodes[self.at].line}>"


@even_utility.register
def _even(state: EfgGame) -> float:
    return float(state.tree.total / 2)


class HiddenEfgGame(EfgGame):
    def view(self, player: int) -> Any:
        """The file says what a player knows only where it moves."""
        if self.is_over() or player != self.turn:
            return None
        name = self._infoset.name
        return f"set {self._infoset.number}" + f" ({name})" * bool(name)

    def view_text(self, player: int) -> str:
        return str(self.view(player) or "")

    def first_state(self) -> Self:
        return type(self)(self.tree)
