"""The command line as a whole."""

import importlib
from typing import Annotated

import typer

import outply
from outply.cli.console import say

_TOPICS = (
    "solving playing serving inspecting explaining grading rollouts matches analysing training"
    " exporting"
)


def application(command: str = "") -> typer.Typer:
    """It starts sooner with just the topics up to the one that has this command."""
    app = typer.Typer(
        help="Search and solve games whose rules are a plain Python class.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in _TOPICS.split():
        app.add_typer(topic := importlib.import_module(f"outply.cli.{name}").app)
        if any(command == (x.name or x.callback.__name__) for x in topic.registered_commands):
            return app
    app.add_typer(importlib.import_module("outply.cli.tables").app, name="tables")
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"outply {outply.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass
