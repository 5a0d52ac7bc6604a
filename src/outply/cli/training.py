"""The `train` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.core import fields
from outply.core.files import to_json
from outply.learn.methods import FEATURE_METHODS, method_for
from outply.learn.neural.curve import path_beside
from outply.nn import storage
from outply.nn.network import network_of
from outply.nn.weight_files import with_weights

app = typer.Typer()

_WEIGHTS_SHOWN = 12


@app.command()
def train(
    game: a.GameName,
    output: Annotated[
        Path | None,
        a.output("GAME.safetensors by default, or else GAME-weights.json.", resumes=True),
    ] = None,
    method: Annotated[
        str, typer.Option(help="auto, linear, policy, td, alphazero or nnue.")
    ] = "auto",
    minutes: Annotated[
        float | None, typer.Option(help="How long. With no limit, a network gets 5.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="Games of self-play, in all. With no limit, features get 2000."),
    ] = None,
    nodes: Annotated[
        int | None,
        typer.Option(help="For each move: 1000 linear or policy, 70 nnue, 24 alphazero."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(help="For each move of td: 1 with chance, otherwise 2.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(help="How often linear or policy fits its weights anew: 8.")
    ] = None,
    round_games: Annotated[
        int | None,
        typer.Option(help="Games between two fits: 128 alphazero, 256 td, 2048 nnue."),
    ] = None,
    hidden: Annotated[
        str | None, typer.Option(metavar="WIDTHS", help="A network's layers, such as 256,128.")
    ] = None,
    threads: a.GamesAtOnce = None,
    cluster: a.Cluster = None,
    seed: a.GamesSeed = 0,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Learn an evaluation from a game's own self-play."""
    # A network to start from may have been trained under other rules, which `load` would refuse.
    named = (each.partition("=") for each in parameters or ())
    networks = {"".join(x): x[2] for x in named if x[0].strip() == "weights" and _is_network(x[2])}
    state = a.load_state(game, position, moves, [x for x in parameters or () if x not in networks])
    for path in networks.values():
        state = with_weights(state, path.strip(), must_fit_rules=False)
    given: dict[str, Any] = {"minutes": minutes, "nodes": nodes, "depth": depth, "rounds": rounds}
    given |= {"round_games": round_games, "hidden": hidden and fields.read_value(hidden)}
    method = method_for(state, method, output, given)
    ending = "-weights.json" if method in FEATURE_METHODS else storage.SUFFIX
    output = output or Path(type(state).__name__.lower() + ending)
    try:
        with Progress("starting") as progress, a.running(state):
            trained = outply.train(
                state,
                output,
                method=method,
                games=games,
                threads=threads,
                cluster=cluster,
                seed=seed,
                interpret=interpret,
                progress=progress.show,
                **given,
            )
    except KeyboardInterrupt:
        complain("Stopped. The same command carries on from what was last saved.")
        raise typer.Exit(INTERRUPTED) from None
    facts, lines = (
        _of_features(state, trained) if method in FEATURE_METHODS else _of_network(trained, output)
    )
    lines.append(f'Wrote {output}. To use it, add: --weights "{output}"')
    say(
        to_json({"output": str(output), "method": method, **facts}) if as_json else "\n".join(lines)
    )


def _is_network(name: str) -> bool:
    return storage.is_network(Path(name.strip()).expanduser())


def _of_features(state: outply.Game, trained: outply.Game) -> tuple[dict[str, object], list[str]]:
    weights = dict(trained.feature_weights)
    lines = [
        f"  {name}: {weights[name]} (was {state.feature_weights[name]})"
        for name in list(weights)[:_WEIGHTS_SHOWN]
    ]
    if len(weights) > _WEIGHTS_SHOWN:
        lines.append(f"  and {len(weights) - _WEIGHTS_SHOWN:,} more")
    return {"weights": weights}, lines


def _of_network(trained: outply.Game, output: Path) -> tuple[dict[str, object], list[str]]:
    training = network_of(type(trained)).training
    facts = {name: training[name] for name in ("games", "seconds", "curve")}
    verdict = f"It scored {facts['curve'][-1]['score']:.0%} in a short match against the untrained."
    if "passed" in training:
        from outply.learn.nnue import store

        count = len(facts["curve"])
        verdict = f"{training['passed']} of {count} generations passed their match."
        if not training["passed"]:
            verdict += (
                " So this network may be no better than what it started from. Raise the limit."
            )
        facts["passed"] = training["passed"]
        verdict += f"\nOnly further training needs the positions in {output}{store.SUFFIX}."
    return facts | {"plot": str(path_beside(output))}, [
        f"Played {facts['games']:,} games in {facts['seconds'] / 60:.1f} minutes.",
        verdict,
        f"The learning curve is in {path_beside(output)}.",
    ]
