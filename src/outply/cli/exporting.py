"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

import outply
from outply.cli import arguments as a
from outply.cli.console import Progress, complain, say
from outply.core.files import write_text
from outply.core.game import title_of
from outply.errors import OptionError

app = typer.Typer()


@app.command()
def export(
    game: a.GameName,
    to: Annotated[
        str, typer.Option(help="wasm, c, python; or efg, for a small game in Gambit's format.")
    ] = "efg",
    output: Annotated[Path | None, a.output("The folder, or for efg the file.", "PATH")] = None,
    target: Annotated[
        str | None, typer.Option(help="For c: such as windows-x86_64. By default, this machine.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="For c: how the names begin.")] = "engine",
    algorithm: Annotated[str, typer.Option(help="The search to build in.")] = "auto",
    position: a.Position = None,
    moves: a.Moves = None,
    parameters: a.Parameters = None,
    weights: a.WeightsFile = None,
) -> None:
    """Write a game and its opponent for the web, for C or for a Python program."""
    state = a.load_state(game, position, moves, parameters, weights)
    if to.strip().lower() == "efg":
        if (target, prefix, algorithm) != (None, "engine", "auto") or (output and output.is_dir()):
            raise OptionError("Say what to export to: --to wasm, --to c or --to python.")
        return _write_efg(game, state, output)
    if output is None:
        raise OptionError("Name a folder for the export, as in: -o engine")
    with a.running(state), Progress(f"compiling {title_of(state)}"):
        made = outply.export(
            state, output, to=to, target=target, algorithm=algorithm, prefix=prefix
        )
    say(f"Wrote these to {output}. The search is {made.algorithm}.")
    for path in made.files:
        say(f"  {path.name}  {path.stat().st_size / 1000:,.1f} kB")
    return None


def _write_efg(game: str, state: outply.Game, output: Path | None) -> None:
    if output and output.exists() and Path(game).exists() and output.samefile(game):
        raise OptionError(f"{output} is the input. Write to another file.")
    with a.running(state), Progress("walking the game"):
        text = outply.to_efg(state)
    if output:
        write_text(output, text)
        if output.suffix.lower() != ".efg":
            complain(f"Wrote {output} in Gambit's format. For an engine, add --to wasm or --to c.")
    else:
        say(text.rstrip())
