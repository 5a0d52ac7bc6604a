"""The commands and their options."""

import contextlib
import inspect
import time
from pathlib import Path
from typing import Annotated

import typer

import outply
from outply import games as built_in
from outply import sources, wording
from outply.cli import analysing, batch, lessons, matches, rolling, searching, training
from outply.cli import arguments as a
from outply.cli import tables as table_commands
from outply.cli.console import INTERRUPTED, Progress, say
from outply.cli.saved_games import SavedGame, require_unused
from outply.errors import OptionError, excerpt
from outply.files import to_json, write_text
from outply.game import has_secrets
from outply.interop.apart import title_of
from outply.journal import Journal
from outply.options import DEFAULT_MEMORY_MB
from outply.strategy import suffix_of

app = typer.Typer(
    help="Search and solve two-player games whose rules are a plain Python class.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(lessons.app)
app.add_typer(rolling.app)
app.add_typer(matches.app)
app.add_typer(analysing.app)
app.add_typer(training.app)
app.add_typer(table_commands.app, name="tables")


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"outply {outply.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def _searcher(context: typer.Context, *, exact: bool) -> searching.Searcher:
    return searching.Searcher(a.search_options(context), exact=exact)


@app.command()
def games(as_json: a.Json = False) -> None:
    """List the built-in games."""
    listed = []
    for name in built_in.BUILT_IN:
        game = built_in.game_class(name)
        accepted = inspect.signature(game.__init__).parameters.values()
        parameters = {
            each.name: each.default for each in accepted if each.default is not each.empty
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
def best(
    context: typer.Context,
    game: a.GameName,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    depth: a.Depth = None,
    seconds: a.Seconds = None,
    nodes: a.Nodes = None,
    threads: a.Threads = 1,
    memory_mb: a.MemoryMb = DEFAULT_MEMORY_MB,
    seed: a.Seed = None,
    algorithm: a.Algorithm = "auto",
    tables: a.Tables = None,
    interpret: a.Interpret = False,
    every_move: a.EveryMove = False,
    strategy: a.StrategyFile = None,
    lines: Annotated[int, typer.Option(help="Give this many best lines.")] = 1,
    level: a.Level = None,
    variety: Annotated[
        bool, typer.Option("--variety", help="Choose at random among equal moves.")
    ] = False,
    as_json: a.Json = False,
) -> None:
    """Find the best move, in one second or another limit."""
    searcher = _searcher(context, exact=False)
    state = a.load_state(game, position, moves, parameters)
    with a.running(state):
        searching.answer(searcher, state, every_move=every_move, as_json=as_json)
    raise typer.Exit(INTERRUPTED if searcher.interrupted else 0)


@app.command()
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
        typer.Option(
            metavar="FILE", help="With --positions: keep answers here, and skip those it has."
        ),
    ] = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    depth: a.Depth = None,
    seconds: a.Seconds = None,
    nodes: a.Nodes = None,
    threads: a.Threads = 1,
    memory_mb: a.MemoryMb = DEFAULT_MEMORY_MB,
    seed: a.Seed = None,
    algorithm: a.Algorithm = "auto",
    tables: a.Tables = None,
    interpret: a.Interpret = False,
    every_move: a.EveryMove = False,
    tolerance: Annotated[
        float | None, typer.Option(help="With hidden information: the exploitability, 0.001.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write that strategy to .json, .txt or .svg."
        ),
    ] = None,
    as_json: a.Json = False,
) -> None:
    """Prove the exact value, the best move and the distance to the end."""
    for path in output or ():
        suffix_of(path)
    searcher = _searcher(context, exact=True)
    if position == "-" and positions is None:
        position, positions = None, "-"
    if positions is not None and position is not None:
        raise OptionError("Give --position or --positions, not both.")
    if positions is None and resume is not None:
        raise OptionError("--resume goes with --positions.")
    state = a.load_state(game, position, moves if positions is None else None, parameters)
    if output and (positions is not None or not has_secrets(state)):
        raise OptionError("--output is for the strategy of one game with hidden information.")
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
            }
            all_read = batch.solve_all(
                searcher,
                positions,
                lambda text: a.load_state(game, text, moves, parameters),
                Journal(resume, batch.FORMAT, job) if resume else None,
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
        count, complete = outply.perft(state, length, interpret=interpret, progress=show), True
    seconds = time.perf_counter() - started
    if as_json:
        say(to_json({"depth": length, "count": count, "complete": complete, "seconds": seconds}))
    else:
        say(str(count) if complete else f"Stopped after counting {count}.")
        say(wording.speed(count, seconds, "sequence"))
    raise typer.Exit(0 if complete else INTERRUPTED)


@app.command()
def play(
    context: typer.Context,
    game: a.GameName,
    side: Annotated[
        str | None, typer.Option(help="first (the default), second, or a player's name.")
    ] = None,
    level: a.Level = None,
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
    depth: a.Depth = None,
    seconds: a.Seconds = None,
    nodes: a.Nodes = None,
    threads: a.Threads = 1,
    memory_mb: a.MemoryMb = DEFAULT_MEMORY_MB,
    seed: a.Seed = None,
    algorithm: a.Algorithm = "auto",
    tables: a.Tables = None,
    strategy: a.StrategyFile = None,
    interpret: a.Interpret = False,
) -> None:
    """Play against the engine, with hints, undo and its reasons."""
    from outply.cli import playing

    if save and save != resume:
        require_unused(save)
    if resume and (position or moves or parameters):
        raise OptionError("A saved game has its own position, moves and parameters.")
    record = (
        SavedGame.read(resume)
        if resume
        else SavedGame("", list(parameters or ()), position, 0, playing.TOP_LEVEL)
    )
    if resume and record.game != (name := _class_name(game, record.game)):
        raise OptionError(f"{resume} holds a game of {excerpt(record.game)}, not {name}.")
    start = a.load_state(game, record.position, None, record.set)
    with a.running(start):
        state, names = a.play_moves(start, moves)
        record.game, record.moves = title_of(start), record.moves + names
        record.level = record.level if level is None else level
        if side is not None or not resume:
            record.person = playing.side_of(state, side or "first")
        # Refuses an unsuitable game before it is shown.
        outply.search(state, nodes=1, interpret=True, algorithm=algorithm, strategy=strategy)
        sitting = playing.Sitting(start, record, a.search_options(context), save or resume)
        sitting.play()
    raise typer.Exit(INTERRUPTED if sitting.interrupted else 0)


def _class_name(game: str, otherwise: str) -> str:
    try:
        return title_of(a.load_state(game, None, None, None))
    except outply.OutplyError:  # It may need its parameters. If not, loading it again will say.
        return otherwise


@app.command()
def export(
    game: a.GameName,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")
    ] = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
) -> None:
    """Write a small game in Gambit's .efg format."""
    state = a.load_state(game, position, moves, parameters)
    if output and output.exists() and Path(game).exists() and output.samefile(game):
        raise OptionError(f"{output} is the input. Write to another file.")
    with a.running(state), Progress("walking the game"):
        text = outply.to_efg(state)
    if output:
        write_text(output, text)
    else:
        say(text.rstrip())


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
