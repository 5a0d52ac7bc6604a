"""`train`: fitting a game's weights to its own self-play."""

import os
from collections.abc import Callable

from outply.game import Game


def train(
    state: Game,
    output: str | os.PathLike[str] | None = None,
    *,
    games: int = 2000,
    rounds: int = 8,
    nodes: int = 1000,
    threads: int | None = None,
    seed: int = 0,
    interpret: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Game:
    """The state with weights fitted to `games` of self-play from it, starting from its own weights.

    After each round the weights go to `output`, and the same call carries on from there if it was
    stopped. Each move gets about `nodes` nodes. `progress` gets a line of text now and then.
    """
    from outply.learn.training import Plan, Training

    plan = Plan.checked(games=games, rounds=rounds, nodes=nodes, seed=seed)
    return Training(state, plan, output, threads, interpret, progress or (lambda text: None)).run()
