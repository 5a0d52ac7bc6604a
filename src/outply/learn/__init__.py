"""`train`: an evaluation learned from a game's own self-play."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from outply.core import extras
from outply.core.game import Game, is_multiplayer
from outply.errors import OptionError
from outply.formats import journal
from outply.learn.methods import FEATURE_METHODS, method_for
from outply.learn.plans import USUAL_MINUTES, Limits, LinearPlan, NetworkPlan, Settings
from outply.nn.network import Network
from outply.nn.nnue import Nnue, is_nnue, nnue_of
from outply.nn.weight_files import weights_in, with_weights

_ROUND_GAMES_OF_MANY = 32
"""Their games are long, and a result travels back only so far in each round."""


def train(
    state: Game,
    output: str | os.PathLike[str] | None = None,
    *,
    method: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    minutes: float | None = None,
    games: int | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    rounds: int | None = None,
    round_games: int | None = None,
    hidden: Sequence[int] | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    seed: int = 0,
    interpret: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Game:
    """The state, with weights learned in `minutes` or `games` of self-play from it.

    `linear` fits the game's features, and `policy` those of its moves. `td` trains a value network,
    `alphazero` one that also guides MCTS, and `nnue` one that is quick enough for alpha-beta. The
    weights go to `output` as they improve, and the same call carries on from there if it was
    stopped. `progress` gets a line of text now and then. `weights` to start from may have been
    trained under other rules.
    """
    from outply.cluster import open_pool
    from outply.runtime import chance

    if weights is not None:
        state = with_weights(state, weights, must_fit_rules=False)
    path, report = (
        None if output is None else Path(output).expanduser(),
        progress or (lambda _: None),
    )
    options: dict[str, Any] = {"minutes": minutes, "nodes": nodes, "depth": depth, "rounds": rounds}
    options |= {"round_games": round_games, "hidden": hidden}
    method, settings = method_for(state, method, path, options), Settings(path, interpret, report)
    if method in FEATURE_METHODS:
        from outply.learn.linear import training as linear
        from outply.learn.policy import training as policy

        for name in ("depth", "round_games", "hidden"):
            if options[name] is not None:
                raise OptionError(f"The method {method} takes no `{name}`. Choose a network.")
        fitting = LinearPlan.checked(Limits.checked(minutes, games), rounds, nodes, seed)
        run = (linear.Training if method == "linear" else policy.Training)(
            state, fitting, settings
        ).run
    else:
        if round_games is None and is_multiplayer(state):
            options["round_games"] = _ROUND_GAMES_OF_MANY
        given = _network_to_start_from(state, method)
        options["hidden"] = given.hidden if given and hidden is None else hidden
        plan = NetworkPlan.checked(method, chance.has_chance(state), seed, **options)
        if given and (
            plan.hidden < given.hidden if method == "nnue" else plan.hidden != given.hidden
        ):
            widths = ",".join(map(str, given.hidden)) + " or more" * (method == "nnue")
            raise OptionError(f"The weights to start from fix `hidden` at {widths}.")
        is_unlimited = minutes is None and games is None
        limits = Limits.checked(USUAL_MINUTES if is_unlimited else minutes, games)
        extras.require("learn", "Training a network")
        report("loading PyTorch")
        from outply.learn.neural import training as neural
        from outply.learn.nnue import training as nnue

        kind = nnue.Training if method == "nnue" else neural.Training
        run = kind(state, plan, limits, settings).run
    with journal.claimed(path), open_pool(cluster, threads) as pool:
        return run(pool)


def _network_to_start_from(state: Game, method: str) -> Network | None:
    """An NNUE also goes on from the one that the game's class has."""
    given = nnue_of(type(state)) if method == "nnue" and is_nnue(type(state)) else weights_in(state)
    if not isinstance(given, Network):
        return None
    if isinstance(given, Nnue) != (method == "nnue"):
        raise OptionError(f"The weights to start from were not trained by {method}.")
    return given
