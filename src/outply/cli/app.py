"""The command line as a whole."""

from typing import Annotated

import typer

import outply
from outply.cli import (
    analysing,
    explaining,
    inspecting,
    matches,
    playing,
    rollouts,
    serving,
    solving,
    training,
)
from outply.cli import tables as table_commands
from outply.cli.console import say

app = typer.Typer(
    help="Search and solve two-player games whose rules are a plain Python class.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for topic in (
    solving,
    playing,
    serving,
    inspecting,
    explaining,
    rollouts,
    matches,
    analysing,
    training,
):
    app.add_typer(topic.app)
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
