"""Write a game's rules once, as an ordinary Python class, and search it at the speed of C++."""

import importlib
import typing

from outply.core import learned as _learned
from outply.core.bounded_wins import BoundedWins
from outply.core.game import CHANCE, Game
from outply.core.history import History
from outply.core.int_table import IntTable
from outply.core.multiplayer import MultiplayerGame
from outply.core.narrated import Narrated
from outply.core.network_hooks import Bits, HelpedNetwork
from outply.core.open_handed import OpenHanded
from outply.core.partitioned import Partitioned
from outply.core.simulated import Simulated
from outply.core.structured import Structured
from outply.core.weighted_moves import WeightedMoves
from outply.core.weights import weight_of
from outply.engine.engine import Engine, perft, plan, search, solve
from outply.engine.loading import load
from outply.engine.result import Result
from outply.engine.rollouts import rollout
from outply.engine.strategy import Strategy
from outply.errors import (
    ClusterError,
    IllegalMoveError,
    InterpretedWarning,
    LimitError,
    LoadError,
    OptionError,
    OutplyError,
    PositionError,
    RulesError,
    TableError,
    TrainingError,
    TreeError,
    UnsuitableGameError,
)
from outply.interop import adapt
from outply.native.carried import use_compiled
from outply.nn import storage as _storage
from outply.tablebases import Tables

if typing.TYPE_CHECKING:
    from outply.analysis import analyze
    from outply.analysis.refutations import why
    from outply.arena import match, tournament
    from outply.arena.cross_table import CrossTable
    from outply.arena.standings import Standings
    from outply.checking import check
    from outply.exporting import export
    from outply.grader import grade
    from outply.grader.marks import Mark, Marks
    from outply.interop.efg import to_efg
    from outply.interop.tree import Tree
    from outply.learn import train
    from outply.textbook.teaching import costs, count, exercises, explain
    from outply.textbook.trace import Trace

# These are imported when they are first used, since a search starts sooner without them.
_HOMES = {
    "analyze": "analysis",
    "why": "analysis.refutations",
    "match": "arena",
    "tournament": "arena",
    "CrossTable": "arena.cross_table",
    "Standings": "arena.standings",
    "grade": "grader",
    "Mark": "grader.marks",
    "Marks": "grader.marks",
    "check": "checking",
    "export": "exporting",
    "to_efg": "interop.efg",
    "Tree": "interop.tree",
    "train": "learn",
    "costs": "textbook.teaching",
    "count": "textbook.teaching",
    "exercises": "textbook.teaching",
    "explain": "textbook.teaching",
    "Trace": "textbook.trace",
}

_learned.reader = _storage.read_beside

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "Bits",
    "BoundedWins",
    "ClusterError",
    "CrossTable",
    "Engine",
    "Game",
    "HelpedNetwork",
    "History",
    "IllegalMoveError",
    "IntTable",
    "InterpretedWarning",
    "LimitError",
    "LoadError",
    "Mark",
    "Marks",
    "MultiplayerGame",
    "Narrated",
    "OpenHanded",
    "OptionError",
    "OutplyError",
    "Partitioned",
    "PositionError",
    "Result",
    "RulesError",
    "Simulated",
    "Standings",
    "Strategy",
    "Structured",
    "TableError",
    "Tables",
    "Trace",
    "TrainingError",
    "Tree",
    "TreeError",
    "UnsuitableGameError",
    "WeightedMoves",
    "adapt",
    "analyze",
    "check",
    "costs",
    "count",
    "exercises",
    "explain",
    "export",
    "grade",
    "load",
    "match",
    "perft",
    "plan",
    "rollout",
    "search",
    "solve",
    "to_efg",
    "tournament",
    "train",
    "use_compiled",
    "weight_of",
    "why",
]


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


if not typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'outply' has no attribute {name!r}")
        return getattr(importlib.import_module(f"outply.{_HOMES[name]}"), name)
