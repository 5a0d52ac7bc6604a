"""The `rollout` command."""

import dataclasses
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, say
from outply.core import hooks
from outply.core.files import to_json
from outply.core.game import title_of
from outply.engine import descriptions
from outply.engine.rollouts import Rollout

app = typer.Typer()


@app.command()
def rollout(
    game: a.GameName,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    games: Annotated[int, typer.Option(help="After each move.")] = 1000,
    depth: Annotated[
        int | None, typer.Option(help="How far both sides look: 1, or 0 for random play.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="MOVE", help="A move to try. May be repeated.")
    ] = None,
    seed: a.GamesSeed = 0,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Play many games after each move, for its value with a confidence interval."""
    state = a.load_state(game, position, moves, parameters)
    found: list[Rollout] = []
    is_complete = True
    with a.running(state), Progress(f"compiling {title_of(state)}") as progress:

        def show(so_far: list[Rollout]) -> None:
            found[:] = so_far
            progress.show(f"{so_far[-1].games:,} of {games:,} games; best {so_far[0]}")

        try:
            found = outply.rollout(
                state,
                games=games,
                depth=depth,
                moves=None if only is None else map(hooks.parse_move.of(state), only),
                seed=seed,
                interpret=interpret,
                progress=show,
            )
        except KeyboardInterrupt:
            is_complete = False
    if as_json:
        say(to_json({"moves": list(map(dataclasses.asdict, found)), "complete": is_complete}))
    elif found:
        count = descriptions.counted(min(each.games for each in found), "game")
        say(f"Means for {descriptions.player(state, 0)} over {count}, with 95% intervals:")
        say("\n".join(f"  {each}" for each in found))
    raise typer.Exit(0 if is_complete else INTERRUPTED)
