"""The `play` command."""

from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED
from outply.core.game import title_of
from outply.errors import OptionError, excerpt
from outply.interop.records.saved_games import SavedGame, require_unused

app = typer.Typer()


@app.command()
@a.search_flags(without=("lines", "variety", "tolerance", "cluster"))
def play(
    context: typer.Context,
    game: a.GameName,
    side: Annotated[
        str | None, typer.Option(help="first (the default), second and so on, or a player's name.")
    ] = None,
    variety: Annotated[bool, typer.Option(help="Choose at random among equal moves.")] = True,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game in this file.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry on with a saved game.")
    ] = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    weights: a.WeightsFile = None,
) -> None:
    """Play against the engine, with hints, undo and its reasons."""
    from outply.cli.play_session import TOP_LEVEL, PlaySession, side_of

    options = a.search_options(context)
    if save and save != resume:
        require_unused(save)
    if resume and (position or moves or parameters):
        raise OptionError("A saved game has its own position, moves and parameters.")
    record = (
        SavedGame.read(resume)
        if resume
        else SavedGame("", list(parameters or ()), position, 0, TOP_LEVEL)
    )
    if resume and record.game != (name := _class_name(game, record.game)):
        raise OptionError(f"{resume} holds a game of {excerpt(record.game)}, not {name}.")
    start = a.load_state(game, record.position, None, record.set, weights)
    with a.running(start):
        state, names = a.play_moves(start, moves)
        record.game, record.moves = title_of(start), record.moves + names
        record.level = options["level"] or record.level
        if side is not None or not resume:
            record.person = side_of(state, side or "first")
        # Refuses an unsuitable game before it is shown.
        outply.search(state, **options | {"nodes": 1, "interpret": True, "tables": False})
        session = PlaySession(start, record, options, save or resume)
        session.play()
    raise typer.Exit(INTERRUPTED if session.interrupted else 0)


def _class_name(game: str, otherwise: str) -> str:
    try:
        return title_of(a.load_state(game, None, None, None))
    except outply.OutplyError:  # It may need its parameters. If not, loading it again will say.
        return otherwise
