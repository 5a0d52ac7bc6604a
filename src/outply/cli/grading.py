"""The `grade` command."""

import dataclasses
import itertools
from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import Progress, complain, say
from outply.core.files import to_json

app = typer.Typer()


@app.command()
def grade(
    context: typer.Context,
    work: Annotated[
        str, typer.Argument(metavar="FILE:FUNCTION", help="For a whole class, FOLDER:FUNCTION.")
    ],
    algorithm: Annotated[
        str | None,
        typer.Option(
            help="alphabeta, minimax, expectiminimax or expectimax; by default, as named."
        ),
    ] = None,
    style: Annotated[
        str, typer.Option(help="What it takes: state, lists, aima or cs50.")
    ] = "state",
    returns: Annotated[str | None, typer.Option(help="What it gives: value, move or both.")] = None,
    depth: Annotated[int | None, typer.Option(help="It takes a depth, from 1 to this.")] = None,
    root: Annotated[str | None, typer.Option(help="max: no tree in which MIN starts.")] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other trees.")] = 0,
    threads: Annotated[int | None, typer.Option(help="Students at once.")] = None,
    output: Annotated[
        list[Path] | None,
        a.output("Write a table to .csv, Gradescope's results to .json, or reports to .txt."),
    ] = None,
    as_json: a.Json = False,
) -> None:
    """Mark a student's minimax or alpha-beta. It exits 0 for right and 1 for wrong."""
    from outply.grader.marks import Marks, method_for

    for path in output or ():
        method_for(path)
    options = {x: y for x, y in context.params.items() if x not in ("output", "as_json")}
    with Progress("marking") as progress:
        found = outply.grade(**options, progress=progress.show)
    if isinstance(found, Marks):
        say(found.json() if as_json else str(found))
        output = output or _new_names()
    else:
        say(to_json(dataclasses.asdict(found)) if as_json else str(found))
    for path in output or ():
        found.save(path)
        complain(f"Wrote {path}")
    raise typer.Exit(0 if (all(found) if isinstance(found, Marks) else found) else 1)


def _new_names() -> list[Path]:
    """A teacher may have changed the last ones."""
    stems = itertools.chain(["marks"], (f"marks-{number}" for number in itertools.count(2)))
    pairs = ([Path(f"{stem}.csv"), Path(f"{stem}.json")] for stem in stems)
    return next(pair for pair in pairs if not any(map(Path.exists, pair)))
