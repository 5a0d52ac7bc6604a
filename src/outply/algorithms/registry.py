"""The registry of algorithms: which games each suits, and the steps in which it runs.

A step such as `mcts.run` names a function in that package's `driver`, which is imported only when
it is needed. It takes the `Call`, and returns a `Finding`, or None to pass on to the next step.
"""

from typing import NamedTuple

PLAIN, CHANCE, HIDDEN = "neither chance nor hidden information", "chance", "hidden information"
"""What a game of two sides has. One with hidden information may have chance too."""
MANY, MANY_HIDDEN, PUZZLE = "many sides", "many sides and secrets", "one player and no chance"
"""A `MultiplayerGame` that is not searched as two sides."""


class Algorithm(NamedTuple):
    suits: tuple[str, ...]
    steps: tuple[str, ...]
    solves: bool = True
    takes_depth: bool = True

    @property
    def deepens(self) -> bool:
        return self.solves and self.takes_depth


ALGORITHMS = {
    "alphabeta": Algorithm((PLAIN,), ("tablebases.probe", "alphabeta.run")),
    "expectiminimax": Algorithm((PLAIN, CHANCE), ("expectiminimax.run", "value_iteration.run")),
    "mcts": Algorithm(
        (PLAIN, CHANCE, MANY, PUZZLE),
        ("alphabeta.precompile", "mcts.run", "alphabeta.finish_proof"),
        solves=False,
        takes_depth=False,
    ),
    "partition": Algorithm((PLAIN,), ("partition.run",), takes_depth=False),
    "retrograde": Algorithm((PLAIN,), ("tablebases.probe", "tablebases.build", "alphabeta.run")),
    "cfr": Algorithm((HIDDEN,), ("cfr.run", "ismcts.run"), takes_depth=False),
    "ismcts": Algorithm((HIDDEN, MANY_HIDDEN), ("ismcts.run",), solves=False, takes_depth=False),
    "pimc": Algorithm((HIDDEN, MANY_HIDDEN), ("pimc.run", "ismcts.run"), False, takes_depth=False),
    "maxn": Algorithm((MANY, PUZZLE), ("maxn.run",)),
    "paranoid": Algorithm((MANY, PUZZLE), ("maxn.run_paranoid",)),
    "rollouts": Algorithm(
        (PLAIN, CHANCE, HIDDEN, MANY, MANY_HIDDEN, PUZZLE), ("rollouts.run", "maxn.run"), False
    ),
    "breadth_first": Algorithm((PUZZLE,), ("breadth_first.run", "maxn.run"), takes_depth=False),
}
