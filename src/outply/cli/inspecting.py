"""The commands about rules: `games` and `check`."""

from typing import Annotated

import typer

import outply
from outply import games as built_in
from outply.cli import arguments as a
from outply.cli.console import Progress, say
from outply.core.annotations import signature_of
from outply.core.files import to_json

app = typer.Typer()


@app.command()
def games(as_json: a.Json = False) -> None:
    """List the built-in games."""
    listed = []
    for name in built_in.BUILT_IN:
        game = built_in.game_class(name)
        accepted = signature_of(game.__init__).parameters.values()
        parameters = {
            each.name: each.default
            for each in accepted
            if each.default is not each.empty and each.name != "position"
        }
        listed.append({"name": name, "description": game.__doc__, "parameters": parameters})
        if not as_json:
            say(f"{name:<10} {game.__doc__}")
            if parameters:
                say(
                    " " * 11
                    + " ".join(
                        f"--set {key}={to_json(value).replace(' ', '')}"
                        for key, value in parameters.items()
                    )
                )
    say(to_json({"games": listed}) if as_json else "\nGAME may also be your own file: my_game.py")


@app.command()
def check(
    game: a.GameName,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    playouts: Annotated[int, typer.Option(help="How many random games to play, at most.")] = 200,
    seed: a.GamesSeed = 0,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Find mistakes in a game's rules, and tell whether it can be solved."""
    state = a.load_state(game, position, moves, parameters)
    with Progress("checking") as progress:
        report = outply.check(
            state, playouts=playouts, seed=seed, interpret=interpret, progress=progress.show
        )
    say(report.json() if as_json else str(report))
    raise typer.Exit(0 if report else 1)
