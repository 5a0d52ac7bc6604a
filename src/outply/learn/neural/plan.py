"""The options of a network's training, and their checks."""

import math
from dataclasses import dataclass
from typing import Any

from outply.core.arguments import whole_number
from outply.core.errors import OptionError
from outply.nn.network import MAX_LAYERS, MAX_WIDTH

USUAL_MINUTES = 5
_MOST_SIMULATIONS = 2000


@dataclass(frozen=True)
class Plan:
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
    def checked(method: str, has_chance: bool, seed: int, **given: Any) -> "Plan":
        own, other = ("nodes", "depth") if method == "alphazero" else ("depth", "nodes")
        for name in (other, "rounds"):
            if given[name] is not None:
                raise OptionError(f"The method {method} takes no `{name}`.")
        usual = {"nodes": 24, "depth": 1 if has_chance else 2}
        usual |= {"round_games": 128 if method == "alphazero" else 256}
        values = usual | {name: value for name, value in given.items() if value is not None}
        hidden = values.get("hidden", (256, 128) if method == "alphazero" else (256, 64))
        hidden = tuple(hidden) if isinstance(hidden, list | tuple) else (hidden,)
        if not 0 < len(hidden) < MAX_LAYERS:
            raise OptionError(f"hidden takes from 1 to {MAX_LAYERS - 1} widths, such as 256,128.")
        return Plan(
            method,
            tuple(whole_number("A hidden layer's width", each, 1, MAX_WIDTH) for each in hidden),
            whole_number(own, values[own], 1, _MOST_SIMULATIONS if own == "nodes" else 20),
            whole_number("round_games", values["round_games"], 1, 1 << 16),
            whole_number("seed", seed, -math.inf, math.inf),
        )
