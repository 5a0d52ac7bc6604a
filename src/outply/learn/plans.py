"""The options of a training run, and their checks."""

import math
import numbers
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.nn.network import MAX_LAYERS, MAX_WIDTH
from outply.nn.nnue import MAX_UNITS

USUAL_MINUTES = 5
_USUAL: dict[str, dict[str, Any]] = {
    "td": {"round_games": 256, "hidden": (256, 64)},
    "alphazero": {"round_games": 128, "hidden": (256, 128), "nodes": 24},
    "nnue": {"round_games": 2048, "hidden": (256,), "nodes": 70},
}
_MOST_EFFORT = {"td": 20, "alphazero": 2000, "nnue": 10**7}
_GAMES, _ROUNDS, _NODES = 2000, 8, 1000
_GROWTH, _MOST_ROUND_GAMES = 48, 5000


class Settings(NamedTuple):
    """Those that make no difference to what is learned."""

    output: Path | None
    interpret: bool
    progress: Callable[[str], None]


def output_exists(output: Path) -> OptionError:
    return OptionError(f"{output} exists already. Delete it, or choose another output.")


@dataclass(frozen=True)
class Limits:
    """The first that is reached ends it."""

    seconds: float
    games: float

    @staticmethod
    def checked(minutes: Any, games: Any) -> "Limits":
        is_time = isinstance(minutes, numbers.Real) and 0 < float(minutes) < math.inf
        if minutes is not None and not is_time:
            raise OptionError(f"minutes must be a number above 0, not {minutes!r}.")
        return Limits(
            math.inf if minutes is None else 60 * float(minutes),
            math.inf if games is None else whole_number("games", games, 1, math.inf),
        )

    def share_done(self, seconds: float, games: int) -> float:
        return max(seconds / self.seconds, games / self.games)


@dataclass(frozen=True)
class LinearPlan:
    games: int | None
    rounds: int | None
    """Both are None if only time ends the run."""
    nodes: int
    seed: int
    minutes: float | None

    @staticmethod
    def checked(limits: Limits, rounds: int | None, nodes: int | None, seed: int) -> "LinearPlan":
        minutes = limits.seconds / 60 if math.isfinite(limits.seconds) else None
        games = int(limits.games) if math.isfinite(limits.games) else None if minutes else _GAMES
        if games is not None:
            rounds = whole_number("rounds", _ROUNDS if rounds is None else rounds, 1, math.inf)
            rounds = max(min(rounds, games), math.ceil(2 * games / _MOST_ROUND_GAMES))
        elif rounds is not None:
            raise OptionError("`rounds` divides up `games`, so give that too.")
        nodes = whole_number("nodes", _NODES if nodes is None else nodes, 1, math.inf)
        seed = whole_number("seed", seed, -math.inf, math.inf)
        return LinearPlan(games, rounds, nodes, seed, minutes)

    def games_before(self, number: int) -> int:
        """Later rounds are longer, since their games are better."""
        if self.games is None or self.rounds is None:
            return sum(min(_GROWTH * (each + 1), _MOST_ROUND_GAMES) for each in range(number))
        spare = self.games - self.rounds
        return number + spare * number * (number + 1) // (self.rounds * (self.rounds + 1))

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class NetworkPlan:
    """All that makes one run what it is, but for how long it goes on."""

    method: str
    hidden: tuple[int, ...]
    effort: int
    round_games: int
    seed: int

    @property
    def has_policy(self) -> bool:
        return self.method == "alphazero"

    @staticmethod
    def checked(method: str, has_chance: bool, seed: int, **given: Any) -> "NetworkPlan":
        own, other = ("depth", "nodes") if method == "td" else ("nodes", "depth")
        for name in (other, "rounds"):
            if given[name] is not None:
                raise OptionError(f"The method {method} takes no `{name}`.")
        usual = {"depth": 1 if has_chance else 2} | _USUAL[method]
        values = usual | {name: value for name, value in given.items() if value is not None}
        hidden = values["hidden"]
        hidden = tuple(hidden) if isinstance(hidden, list | tuple) else (hidden,)
        if method == "nnue" and len(hidden) != 1:
            raise OptionError(
                "An NNUE has one hidden layer, so hidden takes one width, such as 256."
            )
        if not 0 < len(hidden) < MAX_LAYERS:
            raise OptionError(f"hidden takes from 1 to {MAX_LAYERS - 1} widths, such as 256,128.")
        widest = MAX_UNITS if method == "nnue" else MAX_WIDTH
        return NetworkPlan(
            method,
            tuple(whole_number("A hidden layer's width", each, 1, widest) for each in hidden),
            whole_number(own, values[own], 1, _MOST_EFFORT[method]),
            whole_number("round_games", values["round_games"], 1, 1 << 16),
            whole_number("seed", seed, -math.inf, math.inf),
        )
