"""Lists all that users may rely on. `python tests/surface.py` writes it to `surface.txt`."""

import dataclasses
import inspect
import typing
from pathlib import Path

import typer

import outply
from outply import games
from outply.analysis.findings import GameAnalysis, MoveAnalysis, PositionAnalysis, Unreadable, Value
from outply.analysis.refutations import Verdict, Verdicts
from outply.checking.report import Finding, Report
from outply.cli.app import app
from outply.engine.rollouts import Rollout
from outply.engine.thinking import Thinking
from outply.runtime.options import Options
from outply.textbook.cost import Costs
from outply.textbook.random_trees import Exercises
from outply.textbook.tree_counts import Count
from outply.web.app import create

RECORD = Path(__file__).with_name("surface.txt")
RETURNED = (
    *(Thinking, Report, Finding, Rollout, Verdicts, Verdict, Count, Costs, Exercises),
    *(GameAnalysis, MoveAnalysis, PositionAnalysis, Unreadable, Value),
)
"""Classes that calls return, though `outply` does not export them."""
CONSTRUCTED = (outply.Engine, outply.Game, outply.History, outply.Tables, outply.Tree)


def _parameters(function):
    for each in inspect.signature(function).parameters.values():
        if each.name == "self":
            continue
        star = {each.VAR_KEYWORD: "**", each.VAR_POSITIONAL: "*"}.get(each.kind, "")
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{'*, ' if each.kind is each.KEYWORD_ONLY else ''}{star}{each.name}{default}"


def _signature(function):
    first, *rest = ", ".join(_parameters(function)).split("*, ")
    return f"({first}{'*, ' if rest else ''}{''.join(rest)})"


def _members(kind):
    if issubclass(kind, BaseException):
        yield f"{kind.__name__}({kind.__base__.__name__})"
        return
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    for name in ["__init__"] if kind is outply.Tree else sorted({*fields, *vars(kind)}):
        member = getattr(kind, name, None)
        if not name.startswith("_") or (name == "__init__" and kind in CONSTRUCTED):
            shape = _signature(member) if callable(member) and inspect.isroutine(member) else ""
            yield f"{kind.__name__}.{name}{shape}"


def library():
    for name in outply.__all__:
        member = getattr(outply, name)
        if inspect.isclass(member):
            yield from _members(member)
        else:
            yield name + (_signature(member) if callable(member) else f" = {member!r}")
    for kind in RETURNED:
        yield from _members(kind)
    yield from (f"search option {name}" for name in typing.get_type_hints(Options))
    for name in games.BUILT_IN:
        yield f"load {name}{_signature(games.game_class(name).__init__)}"


def commands(command=None, words="outply"):
    command = command or typer.main.get_command(app)
    names = ["/".join(each.opts + each.secondary_opts) for each in command.params]
    yield " ".join([words, *names])
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{words} {name}")


def routes():
    described = create([], "127.0.0.1").openapi()
    for path, methods in described["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)
    for name, schema in described["components"]["schemas"].items():
        yield f"JSON {name}: {' '.join(schema['properties'])}"


def lines():
    return [*library(), *commands(), *routes()]


if __name__ == "__main__":
    RECORD.write_text("\n".join(lines()) + "\n", encoding="utf-8")
