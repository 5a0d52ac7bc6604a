"""The commands `best`, `solve` and `perft`."""

import contextlib
import time
from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli import batch, searching
from outply.cli.console import INTERRUPTED, Progress, say
from outply.core import sources
from outply.core.files import to_json
from outply.core.game import has_secrets, title_of
from outply.engine import descriptions
from outply.engine.strategy import suffix_of
from outply.errors import OptionError
from outply.formats.journal import Journal, claimed

app = typer.Typer()


@app.command()
@a.search_flags(without=("cluster", "tolerance"))
def best(
    context: typer.Context,
    game: a.GameName,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    every_move: a.EveryMove = False,
    weights: a.WeightsFile = None,
    show_plan: a.ShowPlan = False,
    as_json: a.Json = False,
) -> None:
    """Find the best move, in one second or another limit."""
    searcher = searching.Searcher(a.search_options(context), exact=False)
    state = a.load_state(game, position, moves, parameters, weights)
    if show_plan:
        return say(str(outply.plan(state, **searcher.options)))
    with a.running(state):
        searching.answer(searcher, state, every_move=every_move, as_json=as_json)
    raise typer.Exit(INTERRUPTED if searcher.interrupted else 0)


@app.command()
@a.search_flags(without=("strategy", "lines", "level", "variety"))
def solve(
    context: typer.Context,
    game: a.GameName,
    position: a.Position = None,
    positions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Solve each line of a file, or of standard input for -."),
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the work here, and carry on from what it has."),
    ] = None,
    distance: Annotated[
        bool, typer.Option(help="Prove how soon the game ends, and not only who wins.")
    ] = True,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    every_move: a.EveryMove = False,
    show_plan: a.ShowPlan = False,
    output: Annotated[
        list[Path] | None, a.output("Write that strategy to .json, .txt or .svg.")
    ] = None,
    as_json: a.Json = False,
) -> None:
    """Prove the exact value, the best move and the distance to the end."""
    for path in output or ():
        suffix_of(path)
    if position == "-" and positions is None:
        position, positions = None, "-"
    if positions is not None and position is not None:
        raise OptionError("Give --position or --positions, not both.")
    own_file = resume if positions is None else None
    options = a.search_options(context) | {"distance": distance, "resume": own_file}
    searcher = searching.Searcher(options, exact=True)
    state = a.load_state(game, position, moves if positions is None else None, parameters)
    if output and (positions is not None or not has_secrets(state)):
        raise OptionError("--output is for the strategy of one game with hidden information.")
    if show_plan:
        return say(str(outply.plan(state, solve=True, **searcher.options)))
    all_read = True
    with a.running(state):
        if positions is None:
            result = searching.answer(searcher, state, every_move=every_move, as_json=as_json)
            searching.show_strategy(result, output or [], as_json=as_json)
        else:
            job = {
                "game": type(state).__name__,
                "source": sources.digest_of(type(state)),
                "set": sorted(parameters or ()),
                "moves": moves,
                "all": every_move,
            } | ({} if distance else {"distance": False})
            from outply.core.identity import identity_of

            with claimed(resume):
                identity = identity_of(state, context.params["tolerance"])
                all_read = batch.solve_all(
                    searcher,
                    positions,
                    lambda text: a.load_state(game, text, moves, parameters),
                    Journal(resume, batch.FORMAT, job, identity) if resume else None,
                    every_move=every_move,
                    as_json=as_json,
                )
    raise typer.Exit(INTERRUPTED if searcher.interrupted else 0 if all_read else 2)


@app.command()
def perft(
    game: a.GameName,
    plies: Annotated[
        int | None, typer.Argument(metavar="[DEPTH]", help="The same as --depth.")
    ] = None,
    depth: Annotated[int | None, typer.Option(help="The length of the sequences.")] = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    threads: Annotated[int | None, typer.Option(help="By default, one for each core.")] = None,
    interpret: a.Interpret = False,
    as_json: a.Json = False,
) -> None:
    """Count the move sequences of exactly one length, to test the rules."""
    length = plies if depth is None else depth
    if length is None or plies not in (None, length):
        raise OptionError("Give one depth, as in: outply perft tictactoe --depth 5")
    state = a.load_state(game, position, moves, parameters)
    count, complete, started = 0, False, time.perf_counter()
    with (
        Progress(f"compiling {title_of(state)}") as progress,
        contextlib.suppress(KeyboardInterrupt),
    ):

        def show(so_far: int) -> None:
            nonlocal count
            count, progress.text = so_far, f"{so_far:,} so far"

        outply.perft(state, min(length, 1), interpret=interpret)  # Compiles, off the clock.
        started = time.perf_counter()
        count = outply.perft(state, length, threads=threads, interpret=interpret, progress=show)
        complete = True
    seconds = time.perf_counter() - started
    if as_json:
        say(to_json({"depth": length, "count": count, "complete": complete, "seconds": seconds}))
    else:
        say(str(count) if complete else f"Stopped after counting {count}.")
        say(descriptions.speed(count, seconds, "sequence"))
    raise typer.Exit(0 if complete else INTERRUPTED)
