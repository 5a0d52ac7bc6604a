"""Landlord, a game of buying streets and charging rent."""

from typing import Any, Self

from outply.core.narrated import Narrated
from outply.errors import OptionError
from outply.games.landlord import notation
from outply.games.landlord.inputs import inputs_of
from outply.games.landlord.rules import Move, Rules

_MOST_ROUNDS = 10_000


class Landlord(Rules, Narrated):
    """Buy streets, build on them and charge rent. After the last round, the richest wins."""

    player_names = ("Red", "Blue", "Green", "Gold")
    runtime_checks = False
    evaluation_unit = 0.2
    network_file = "two.safetensors"

    def __new__(cls, players: Any = 2, *others: Any, **named: Any) -> Self:
        # A network belongs to a class, and to one number of players.
        kind: Any = _Three if players == 3 else _Four if players == 4 else cls
        return super().__new__(kind if cls is Landlord else cls)

    def __init__(self, players: int = 2, rounds: int = 40) -> None:
        if type(players) is not int or not 2 <= players <= 4:
            raise OptionError(f"players must be 2, 3 or 4, not {players!r}.")
        if type(rounds) is not int or not 1 <= rounds <= _MOST_ROUNDS:
            raise OptionError(f"rounds must be from 1 to {_MOST_ROUNDS:,}, not {rounds!r}.")
        super().__init__(players, rounds)

    def value_bounds(self) -> tuple[int, int]:
        return -1, 1

    def network_inputs(self) -> list[tuple[int, float]]:
        return inputs_of(self)

    def network_side(self) -> int:
        return self.decider

    def move_name(self, move: Move) -> str:
        return notation.name_of(self, move)

    def narrate(self, move: Move, player: int) -> str:
        return notation.story_of(self, move)

    def __str__(self) -> str:
        return notation.text_of(self)

    def __repr__(self) -> str:
        return f"outply.load('landlord', {self.position()!r}, players={self.players})"

    def diagram(self) -> str:
        return " ".join(str(self.worth(player)) for player in range(self.players))


class _Three(Landlord):
    network_file = "three.safetensors"


class _Four(Landlord):
    network_file = "four.safetensors"


_Three.__name__ = _Four.__name__ = Landlord.__name__
