"""`GameInfo`: the facts about a position's game from which an algorithm is chosen."""

from dataclasses import dataclass

from outply.core.hooks import Group


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    title: str
    is_over: bool = False
    has_chance: bool = False
    has_secrets: bool = False
    has_evaluation: bool = False
    has_policy: bool = False
    """Whether its network tells how promising each move is."""
    hook_groups: frozenset[Group] = frozenset()
    """The groups of the hooks table of which it defines any."""
