"""The `match`, `tournament`, `uci` and `gtp` commands."""

import dataclasses
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import outply
from outply.arena import AGENT_MEMORY_MB
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.core import fields
from outply.core.files import to_json
from outply.errors import OptionError, excerpt

app = typer.Typer()
_PLAYERS = "engine, random, level=4, depth=6,weights=FILE, agent.py or uci:PROGRAM,OPTION=VALUE."
_Player = Annotated[str, typer.Argument(metavar="PLAYER", help=_PLAYERS)]
_Seconds = Annotated[
    float | None, typer.Option(help="For each move; with no other limit 0.1, and 1 for an agent.")
]
_Clock = Annotated[
    str | None, typer.Option(metavar="[MOVES/]SECONDS[+INCREMENT]", help="Such as 10+0.1 or 40/60.")
]
_Openings = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A position on each line, or PGN.")
]
_RandomPlies = Annotated[int | None, typer.Option(help="Start with this many random moves.")]
_Record = Annotated[
    Path | None,
    a.output("Keep the games, in their own format or JSON lines, and resume.", resumes=True),
]
_MaxPlies = Annotated[
    int | None, typer.Option(help="A game this long is drawn; by default, one that circles.")
]
_Patience = Annotated[float, typer.Option(help="Seconds for an answer that has no time limit.")]
_Memory = Annotated[float, typer.Option(help="An agent that takes more MiB forfeits.")]
_AllowPrinting = Annotated[
    bool, typer.Option("--allow-printing", help="An agent that prints does not forfeit.")
]
_OF_THE_COMMAND = (
    "game",
    "one",
    "other",
    "others",
    "players",
    "position",
    "moves",
    "parameters",
    "as_json",
)


@app.command()
def match(
    context: typer.Context,
    game: a.GameName,
    one: _Player,
    other: _Player,
    others: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER]...", help="For any further seats.")
    ] = None,
    games: Annotated[
        int, typer.Option(help="How many, at most. Each opening is played twice.")
    ] = 100,
    seconds: _Seconds = None,
    depth: a.Depth = None,
    nodes: a.Nodes = None,
    clock: _Clock = None,
    openings: _Openings = None,
    random_plies: _RandomPlies = None,
    sprt: Annotated[
        str | None,
        typer.Option(metavar="LESSER,GREATER", help="Stop once one Elo is shown, as in 0,20."),
    ] = None,
    output: _Record = None,
    max_plies: _MaxPlies = None,
    patience: _Patience = 60,
    memory_mb: _Memory = AGENT_MEMORY_MB,
    allow_printing: _AllowPrinting = False,
    threads: a.GamesAtOnce = None,
    cluster: a.Cluster = None,
    seed: a.GamesSeed = 0,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """Play two players against each other, and rate them."""
    given = context.params | {"sprt": None if sprt is None else fields.read_value(sprt)}
    latest, is_complete = _play(
        outply.match,
        [one, other, *(others or ())],
        given,
        lambda x: f"{x.games} of {games} games. {x if x.games else ''}",
    )
    if latest is not None:
        facts = {**dataclasses.asdict(latest), "complete": is_complete}
        say(to_json(facts) if as_json else str(latest))
    raise typer.Exit(0 if is_complete else INTERRUPTED)


@app.command()
def tournament(
    context: typer.Context,
    game: a.GameName,
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER...", help=f"A folder of agents, {_PLAYERS}")
    ],
    games: Annotated[int, typer.Option(help="For each pair. Each opening is played twice.")] = 2,
    seconds: _Seconds = None,
    depth: a.Depth = None,
    nodes: a.Nodes = None,
    clock: _Clock = None,
    openings: _Openings = None,
    random_plies: _RandomPlies = None,
    output: _Record = None,
    table: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Write the table to .csv, .json or .txt. May be repeated.",
            callback=a.require_replaceable,
        ),
    ] = None,
    max_plies: _MaxPlies = None,
    patience: _Patience = 60,
    memory_mb: _Memory = AGENT_MEMORY_MB,
    allow_printing: _AllowPrinting = False,
    threads: a.GamesAtOnce = None,
    cluster: a.Cluster = None,
    seed: a.GamesSeed = 0,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """Play a round robin, and rate every player. Agents are not sandboxed."""
    from outply.arena.cross_table import method_for

    for path in table or ():
        method_for(path)
        if output is not None and path.resolve() == output.resolve():
            raise OptionError(f"{path} is to hold the games. Give --table another name.")
    given = {name: value for name, value in context.params.items() if name != "table"}
    latest, is_complete = _play(
        outply.tournament, players, given, lambda x: f"{x.games:,} of {x.planned:,} games"
    )
    if latest is not None:
        say(latest.json() if as_json else str(latest))
    for path in table or () if is_complete else ():
        latest.save(path)
        complain(f"Wrote {path}")
    raise typer.Exit(0 if is_complete else INTERRUPTED)


def _play(
    contest: Callable[..., Any],
    players: list[str],
    given: dict[str, Any],
    told: Callable[[Any], str],
) -> tuple[Any, bool]:
    """The latest standings, and whether they are the last."""
    state = a.load_state(*(given[name] for name in ("game", "position", "moves", "parameters")))
    options = {name: value for name, value in given.items() if name not in _OF_THE_COMMAND}
    options["clock"] = None if given["clock"] is None else _clock(given["clock"])
    latest = None
    with Progress("getting the players ready") as progress:

        def show(standings: Any) -> None:
            nonlocal latest
            progress.show(told(latest := standings))

        try:
            return contest(state, *players, progress=show, **options), True
        except KeyboardInterrupt:
            resuming = "The same command carries on." if given["output"] else ""
            complain(f"Stopped. {resuming or 'With --output, it can be resumed.'}")
            return latest, False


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
