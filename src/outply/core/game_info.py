"""`GameInfo`: the facts about a position's game from which an algorithm is chosen."""

from typing import NamedTuple

from outply.core.hooks import Group


class GameInfo(NamedTuple):
    title: str
    is_over: bool = False
    has_chance: bool = False
    has_secrets: bool = False
    has_evaluation: bool = False
    has_policy: bool = False
    """Whether its network tells how promising each move is."""
    hook_groups: frozenset[Group] = frozenset()
    """The groups of the hooks table of which it defines any."""
    has_network: bool = False
    is_simulated: bool = False
    is_open: bool = False
    """Whether a game with secrets has none left in this position."""
    has_playout_score: bool = False
    players: int | None = None
    """Of a game that gives each player a value of its own."""
