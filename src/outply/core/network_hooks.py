"""What a game can give its network beside `Game`'s own hooks: whole bitboards, and a bonus."""

from typing import NamedTuple

from outply.core import hooks
from outply.core.game import Game


class Bits(NamedTuple):
    """Up to 64 items of `network_inputs` at once: the input `first + n` is 1 if bit n is set."""

    first: int
    bits: int


@hooks.declaration
class HelpedNetwork(Game):
    """The base class of a game that defines `network_bonus`."""

    def network_bonus(self) -> float:
        """What is added to the network's value, for MAX, where self-play teaches too little."""
        return 0
