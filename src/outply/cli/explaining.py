"""The commands that show their reasoning: `explain`, `why`, `costs`, `count` and `exercises`."""

import contextlib
import dataclasses
import itertools
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import outply
from outply.analysis import refutations
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, on_interrupt, say
from outply.core import files
from outply.core.files import decode_text
from outply.core.game import title_of
from outply.engine import descriptions, loading
from outply.engine.options import Options
from outply.errors import OptionError, suggestion
from outply.textbook import cost, storage, teaching, trace
from outply.textbook.convention import ConventionOptions
from outply.textbook.simulations import record_of

app = typer.Typer()
# A row of leaves may start with a minus.
_TAKES_TREE = {"ignore_unknown_options": True}

Source = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="TREE|GAME", help="A tree, a file that holds one, - for standard input, or a game."
    ),
]
Root = Annotated[str | None, typer.Option(help="Who moves at a tree's root: max or min.")]
Branching = Annotated[
    str | None, typer.Option(help="For a row of leaves: 3, or one for each level, as 3,2,2.")
]
Algorithm = Annotated[
    str | None,
    typer.Option(help="alphabeta, minimax, expectiminimax, expectimax, maxn, mcts or cfr."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Equality does not cut.")]
FailHard = Annotated[bool, typer.Option("--fail-hard", help="Keep values inside the window.")]
CutBeforeNarrowing = Annotated[
    bool, typer.Option("--cut-before-narrowing", help="A cut leaves the window as it was.")
]
RightToLeft = Annotated[bool, typer.Option("--right-to-left", help="Visit the last child first.")]
Order = Annotated[str | None, typer.Option(help="Sort the children: best, worst or given.")]
Negamax = Annotated[bool, typer.Option("--negamax", help="Show values for the player to move.")]


@app.command(context_settings=_TAKES_TREE)
def explain(
    context: typer.Context,
    source: Source = None,
    algorithm: Algorithm = None,
    strict: Strict = False,
    fail_hard: FailHard = False,
    cut_before_narrowing: CutBeforeNarrowing = False,
    right_to_left: RightToLeft = False,
    root: Root = None,
    order: Order = None,
    negamax: Negamax = False,
    deepen: Annotated[
        bool, typer.Option("--deepen", help="Search to each depth in turn, the best line first.")
    ] = False,
    branching: Branching = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    depth: a.Depth = None,
    nodes: Annotated[int | None, typer.Option(help="For mcts: simulations; 20 by default.")] = None,
    exploration: Annotated[float | None, typer.Option(help="For mcts: UCB's constant.")] = None,
    seed: Annotated[int | None, typer.Option(help="For mcts: other playouts.")] = None,
    output: Annotated[
        list[Path] | None,
        a.output("Write .html, .svg, .tex, .tikz, .dot, .json or .txt. May be repeated."),
    ] = None,
    form: Annotated[
        str, typer.Option("--format", help="Print text, html, svg, tex, tikz, dot or json.")
    ] = "text",
    full: Annotated[
        bool, typer.Option("--full", help="Fold nothing, and list every step.")
    ] = False,
    blank: Annotated[bool, typer.Option("--blank", help="Draw the tree as an exercise.")] = False,
    as_json: a.Json = False,
) -> None:
    """Show every step of a search, on a tree or a game."""
    form = "json" if as_json else form.strip().lower()
    if form not in trace.FORMATS.values():
        raise OptionError(f"--format takes text, html, svg, tex, tikz, dot or json, not {form!r}.")
    forms = {path: trace.format_of(path) for path in output or ()}
    for path, word in itertools.product(forms, source or ()):
        if os.path.exists(word) and path.exists() and path.samefile(word):  # noqa: PTH110
            raise OptionError(f"{path} is the input. Write to another file.")
    with Progress("working out the steps"):
        opened = _open(context)
        subject = (
            opened
            if isinstance(opened, outply.Game)
            else outply.Trace(record_of(*storage.read(opened)))
        )
        try:
            chosen: dict[str, Any] = {"nodes": nodes, "exploration": exploration, "seed": seed}
            found = outply.explain(subject, depth=depth, **chosen | _convention(context))
        except teaching.TooLargeToDraw:
            if forms or form not in ("text", "json") or _convention(context):
                raise
            found = None
        texts = {
            path: trace.render(found, each, fold=not full, blank=blank)
            for path, each in forms.items()
            if found
        }
        if found is None or (forms and form == "text"):
            shown = ""
        elif form == "text" and not blank:
            width = shutil.get_terminal_size((100, 24)).columns
            shown = found.text(fold=not full, width=max(width, 40), color=_has_colour())
        else:
            shown = trace.render(found, form, fold=not full, blank=blank)
    if found is None:
        assert isinstance(subject, outply.Game)
        complain(
            "That search is too large to draw, so here is each move's value, as `why` gives it."
        )
        _inquire(subject, {"depth": depth}, as_json=form == "json")
    for path, text in texts.items():
        files.write_text(path, text + "\n")
        complain(f"Wrote {path}")
    if shown:
        say(shown)


@app.command(context_settings=_TAKES_TREE)
@a.search_flags(without=("lines", "level", "variety", "tolerance", "strategy", "cluster"))
def why(
    context: typer.Context,
    source: Source = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    weights: a.WeightsFile = None,
    as_json: a.Json = False,
) -> None:
    """Give each move's value or bound, and the line that refutes it."""
    _inquire(_state(context), a.search_options(context) | {"weights": weights}, as_json=as_json)


@app.command(context_settings=_TAKES_TREE)
def costs(
    context: typer.Context,
    source: Source = None,
    strict: Strict = False,
    fail_hard: FailHard = False,
    right_to_left: RightToLeft = False,
    root: Root = None,
    branching: Branching = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    depth: a.Depth = None,
    output: Annotated[
        list[Path] | None, a.output("Write the plot to .svg, or the table to .txt or .json.")
    ] = None,
    as_json: a.Json = False,
) -> None:
    """Count the nodes that minimax and alpha-beta visit, depth by depth."""
    for path in output or ():
        cost.method_for(path)
    state = _state(context)
    with Progress("counting") as progress:
        table = outply.costs(state, depth=depth, progress=progress.show, **_convention(context))
    say(table.json() if as_json else str(table))
    for path in output or ():
        table.save(path)
        complain(f"Wrote {path}")


@app.command(context_settings=_TAKES_TREE)
def count(
    context: typer.Context,
    source: Source = None,
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """Count a small game's positions, tree nodes and complete games."""
    state = _state(context)
    with Progress("counting") as progress:
        counted = outply.count(state, progress=progress.show)
    say(files.to_json(dataclasses.asdict(counted)) if as_json else str(counted))


@app.command()
def exercises(
    context: typer.Context,
    output: Annotated[
        Path | None, a.output("Write a sheet and its key, as HTML and LaTeX.", "FOLDER")
    ] = None,
    number: Annotated[int, typer.Option("--count", help="How many trees, for each student.")] = 10,
    students: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names, each of which gets its own trees.")
    ] = None,
    branching: Annotated[
        str, typer.Option(help="3; a range, 2-3; or one for each level, 3,2,2.")
    ] = "2",
    depth: Annotated[
        int | None, typer.Option(help="Levels below the root: 3, or 4 for deep cuts.")
    ] = None,
    deep_cuts: Annotated[
        bool, typer.Option("--deep-cuts", help="Every tree has a deep cut.")
    ] = False,
    leaves: Annotated[str | None, typer.Option(help="The range of their values, as -9..9.")] = None,
    ties: Annotated[
        bool | None, typer.Option(help="Equality decides a cut; by default, with --strict.")
    ] = None,
    even: Annotated[
        bool | None, typer.Option(help="All take the same work; by default, with --students.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same trees.")] = None,
    algorithm: Algorithm = None,
    strict: Strict = False,
    fail_hard: FailHard = False,
    cut_before_narrowing: CutBeforeNarrowing = False,
    right_to_left: RightToLeft = False,
    root: Root = None,
    order: Order = None,
    negamax: Negamax = False,
    as_json: a.Json = False,
) -> None:
    """Make trees that are sure to contain cuts, with a key."""
    with Progress("making the exercises") as progress:
        names = "branching", "depth", "deep_cuts", "leaves", "ties", "even", "students", "root"
        options = {name: context.params[name] for name in names} | _convention(context)
        made = outply.exercises(number, seed=seed, progress=progress.show, **options)
        if output is not None:
            progress.show("drawing them")
            made.save(output)
    if as_json:
        listed = [
            {"tree": tree, "value": each.value, "leaves_pruned": each.leaves_pruned}
            for tree, each in zip(made.trees, made, strict=True)
        ]
        for entry, student in zip(listed, made.students, strict=False):
            entry["student"] = student
        say(files.to_json({"seed": made.seed, "exercises": listed}))
    elif output is None:
        owners = [f"  # {student}" for student in made.students] or [""] * len(made)
        say("\n".join(f"{tree}{owner}" for tree, owner in zip(made.trees, owners, strict=True)))
    rest = "answers.csv" if students else "a page for each tree"
    next_step = (
        f"Wrote the sheet and the key, as .html and .tex, and {rest} in {output}"
        if output
        else "Add -o FOLDER for a sheet and its key"
    )
    complain(f"Seed {made.seed}. {next_step}.")


def _convention(context: typer.Context) -> dict[str, Any]:
    names = ConventionOptions.__annotations__
    return {name: context.params[name] for name in names if context.params.get(name)}


def _open(context: typer.Context) -> outply.Game | loading.SavedTrace:
    given = context.params
    shape = [f"{name}={given[name]}" for name in ("root", "branching") if given.get(name)]
    settings = [*(given["parameters"] or ()), *shape]
    return a.open_source(_source(context), given["position"], given["moves"], settings)


def _state(context: typer.Context) -> outply.Game:
    return loading.require_state(_open(context))


def _source(context: typer.Context) -> str:
    words = list(context.params["source"] or ())
    known = [name for option in context.command.params for name in option.opts]
    for word in words:
        if re.match(r"--\w|-(?!inf)[a-z]", word, re.IGNORECASE):
            name = word.partition("=")[0]
            raise OptionError(f"There is no option {name!r}.{suggestion(name, known)}")
    if words and words != ["-"]:
        return " ".join(words)
    if not words and sys.stdin.isatty():
        raise OptionError(
            f'Give a tree or a game, as in: outply {context.info_name} "[[3,12,8],[2,4,6]]"'
        )
    return decode_text(sys.stdin.buffer.read(loading.MAX_FILE_BYTES)) + "\n"


def _has_colour() -> bool:
    stream = sys.__stdout__
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    # The old Windows console prints colour codes as they are.
    is_old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    return stream is not None and stream.isatty() and not is_plain and not is_old_console


def _inquire(state: outply.Game, options: Options, *, as_json: bool) -> None:
    with a.running(state), contextlib.ExitStack() as stack:
        progress = stack.enter_context(Progress(f"compiling {title_of(state)}"))
        options["progress"] = lambda result: progress.show(descriptions.so_far(state, result))
        inquiry = refutations.RefutationSearch(outply.Engine(), options)
        stack.enter_context(on_interrupt(inquiry.stop))
        found = inquiry.run(state)
        text = found.json() if as_json else f"{descriptions.board(state)}\n\n{found}"
    say(text)
    raise typer.Exit(INTERRUPTED if inquiry.is_stopped else 0)
