"""The `tables` commands."""

import dataclasses
import itertools
from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.core.files import to_json
from outply.engine.descriptions import counted
from outply.tablebases import BUILD_MEMORY_MB, Slice

app = typer.Typer(help="Build, list and verify endgame tables.", no_args_is_help=True)

Folder = Annotated[
    Path | None,
    typer.Option("--tables", metavar="FOLDER", help="By default, where searches look for them."),
]
Threads = Annotated[int | None, typer.Option(help="Slices at once; by default, one for each core.")]


@app.command()
def build(
    game: a.GameName,
    pieces: Annotated[
        int | None,
        typer.Option(help="All endings of up to this many; by default, what the position needs."),
    ] = None,
    folder: Folder = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    threads: Threads = None,
    memory_mb: Annotated[float, typer.Option(help="The budget, in MiB.")] = BUILD_MEMORY_MB,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Work out the tables that are missing."""
    state = a.load_state(game, position, moves, parameters)
    try:
        with Progress("reading the tables") as progress, a.running(state):
            tables = outply.Tables(state, folder).build(
                pieces,
                threads=threads,
                memory_mb=memory_mb,
                interpret=interpret,
                progress=progress.show,
            )
    except KeyboardInterrupt:
        complain("Stopped. The same command keeps the slices that were finished, and carries on.")
        raise typer.Exit(INTERRUPTED) from None
    _list(tables, each_slice=False, as_json=as_json)


@app.command()
def info(
    game: a.GameName,
    folder: Folder = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """List the tables, with their wins, draws, losses and longest wins."""
    state = a.load_state(game, None, None, parameters)
    with a.running(state):
        _list(outply.Tables(state, folder), each_slice=True, as_json=as_json)


@app.command()
def verify(
    game: a.GameName,
    folder: Folder = None,
    parameters: a.Parameters = None,
    threads: Threads = None,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Check that every entry follows from the entries after its moves."""
    state = a.load_state(game, None, None, parameters)
    with Progress("reading the tables") as progress, a.running(state):
        count = outply.Tables(state, folder).verify(
            threads=threads, interpret=interpret, progress=progress.show
        )
    say(
        to_json({"verified": count})
        if as_json
        else f"All {count:,} entries follow from their moves."
    )


def _list(tables: outply.Tables, *, each_slice: bool, as_json: bool) -> None:
    with Progress("reading the tables"):
        slices = tables.slices()
    if as_json:
        say(to_json({"folder": tables.folder, "slices": list(map(dataclasses.asdict, slices))}))
        return
    rows = [["", "positions", "wins", "draws", "losses", "longest win"]]
    for pieces, group in itertools.groupby(slices, lambda each: each.pieces):
        members = list(group)
        rows += [_row(each.name, [each]) for each in members if each_slice or pieces is None]
        rows += [] if pieces is None else [_row(counted(pieces, "piece"), members)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows if slices else ():
        say("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
    size = sum(each.bytes for each in slices) / 2**20
    say(f"{counted(len(slices), 'table')}, {size:,.1f} MiB, in {tables.folder}")


def _row(name: str, slices: list[Slice]) -> list[str]:
    kinds = ("positions", "wins", "draws", "losses")
    totals = (f"{sum(getattr(each, kind) for each in slices):,}" for kind in kinds)
    longest = max(each.longest_win for each in slices)
    return [name, *totals, counted(longest, "ply", "plies") if longest else "-"]
