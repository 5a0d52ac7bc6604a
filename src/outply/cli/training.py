"""The `train` command."""

from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.files import to_json

app = typer.Typer()
_WEIGHTS_SHOWN = 12


@app.command()
def train(
    game: a.GameName,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="GAME-weights.json by default."),
    ] = None,
    games: Annotated[int, typer.Option(help="Games of self-play, in all.")] = 2000,
    rounds: Annotated[int, typer.Option(help="How often the weights are fitted anew.")] = 8,
    nodes: Annotated[int, typer.Option(help="About this many positions for each move.")] = 1000,
    threads: a.GamesAtOnce = None,
    seed: a.GamesSeed = 0,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Fit the weights of a game's features to its own self-play."""
    state = a.load_state(game, position, moves, parameters)
    output = output or Path(f"{type(state).__name__.lower()}-weights.json")
    try:
        with Progress("starting") as progress, a.running(state):
            trained = outply.train(
                state,
                output,
                games=games,
                rounds=rounds,
                nodes=nodes,
                threads=threads,
                seed=seed,
                interpret=interpret,
                progress=progress.show,
            )
    except KeyboardInterrupt:
        complain("Stopped. The same command carries on from the last round that was finished.")
        raise typer.Exit(INTERRUPTED) from None
    weights = dict(trained.feature_weights)
    if as_json:
        say(to_json({"output": str(output), "weights": weights}))
        return
    for name in list(weights)[:_WEIGHTS_SHOWN]:
        say(f"  {name}: {weights[name]} (was {state.feature_weights[name]})")
    if len(weights) > _WEIGHTS_SHOWN:
        say(f"  and {len(weights) - _WEIGHTS_SHOWN:,} more")
    say(f'Wrote {output}. To use it, add: --set weights="{output}"')
