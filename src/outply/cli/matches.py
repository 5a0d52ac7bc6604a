"""The `match`, `uci` and `gtp` commands."""

import dataclasses
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.core import fields
from outply.core.files import to_json
from outply.errors import OptionError, excerpt

app = typer.Typer()
_Player = Annotated[
    str,
    typer.Argument(
        metavar="PLAYER",
        help="engine, random, level=4, depth=6,weights=FILE or uci:PROGRAM,OPTION=VALUE.",
    ),
]


@app.command()
def match(
    game: a.GameName,
    one: _Player,
    other: _Player,
    games: Annotated[
        int, typer.Option(help="How many, at most. Each opening is played twice.")
    ] = 100,
    seconds: Annotated[
        float | None, typer.Option(help="For each move; 0.1 with no other limit.")
    ] = None,
    depth: a.Depth = None,
    nodes: a.Nodes = None,
    clock: Annotated[
        str | None,
        typer.Option(metavar="[MOVES/]SECONDS[+INCREMENT]", help="Such as 10+0.1 or 40/60."),
    ] = None,
    openings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A position on each line, or PGN.")
    ] = None,
    random_plies: Annotated[
        int | None, typer.Option(help="Start with this many random moves.")
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(metavar="LESSER,GREATER", help="Stop once one Elo is shown, as in 0,20."),
    ] = None,
    output: Annotated[
        Path | None,
        a.output("Keep the games, as .pgn, .pdn, .sgf or JSON lines, and resume.", resumes=True),
    ] = None,
    max_plies: Annotated[
        int | None, typer.Option(help="A game this long is drawn; by default, one that circles.")
    ] = None,
    patience: Annotated[
        float, typer.Option(help="Seconds for an answer that has no time limit.")
    ] = 60,
    threads: a.GamesAtOnce = None,
    cluster: a.Cluster = None,
    seed: a.GamesSeed = 0,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """Play two players against each other, and rate them."""
    state = a.load_state(game, position, moves, parameters)
    latest, is_complete = None, False
    with Progress("getting the players ready") as progress:

        def show(standings: outply.Standings) -> None:
            nonlocal latest
            latest = standings
            progress.show(
                f"{standings.games} of {games} games. {standings if standings.games else ''}"
            )

        try:
            outply.match(
                state,
                one,
                other,
                games=games,
                seconds=seconds,
                depth=depth,
                nodes=nodes,
                clock=None if clock is None else _clock(clock),
                openings=openings,
                random_plies=random_plies,
                sprt=None if sprt is None else fields.read_value(sprt),
                output=output,
                max_plies=max_plies,
                patience=patience,
                threads=threads,
                cluster=cluster,
                seed=seed,
                progress=show,
            )
            is_complete = True
        except KeyboardInterrupt:
            advice = (
                "The same command carries on."
                if output
                else "With --output, a match can be resumed."
            )
            complain(f"Stopped. {advice}")
    if latest is not None:
        say(
            to_json({**dataclasses.asdict(latest), "complete": is_complete})
            if as_json
            else str(latest)
        )
    raise typer.Exit(0 if is_complete else INTERRUPTED)


def _clock(text: str) -> tuple[float, float, int | None]:
    number = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*"
    found = re.fullmatch(rf"(?:\s*(\d{{1,9}})\s*/)?{number}(?:\+{number})?", text)
    if found is None:
        raise OptionError(f"--clock takes seconds, as in 60, 10+0.1 or 40/60, not {excerpt(text)}.")
    return float(found[2]), float(found[3] or 0), int(found[1]) if found[1] else None


@app.command()
def uci() -> None:
    """Play chess in a GUI, through the Universal Chess Interface."""
    from outply.protocols.uci import serve

    lines = (line.decode("utf-8", "replace") for line in sys.stdin.buffer)
    serve(lines, f"outply {outply.__version__}")


@app.command()
@a.search_flags(only=("nodes", "level", "threads", "memory_mb", "seed"))
def gtp(
    context: typer.Context,
    seconds: Annotated[
        float | None, typer.Option(help="For each move at most; with no other limit, 1.")
    ] = None,
) -> None:
    """Play Go in a GUI, through the Go Text Protocol."""
    from outply.protocols.gtp import serve

    lines = (line.decode("utf-8", "replace") for line in sys.stdin.buffer)
    serve(lines, outply.__version__, a.search_options(context) | {"variety": True})
