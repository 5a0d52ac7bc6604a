"""In the student's process: calls the function on a tree, and tells what it saw."""

import inspect
import math
import numbers
import random
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from outply.errors import LoadError
from outply.grader.cases import Case
from outply.grader.styles import STYLES, Leaf, Run, Style
from outply.isolation import submissions
from outply.isolation.child import told

_ENDLESS_DEPTH = 100
_MOST_NOTED = 5000
# What a parameter is for, by its name in lower case and without underscores.
_ROLES = {
    "alpha": r"a|α|alpha|alfa|lo|low|lower",
    "beta": r"b|β|beta|hi|high|upper",
    "limit": r"(max|remaining)depth|depth(limit|left|remaining)|limit|horizon",
    "depth": r"d|depth|plies|ply",
    "is_max": r"(is)?max(imi[sz]\w*|player|turn|node)?|ismax\w*",
    "sign": r"colou?r|sign",
    "turn": r"player|turn",
    "game": r"game|problem",
    "evaluate": r"h|eval\w*|heuristic\w*",
    "cutoff": r"cutoff(test|fn)?",
}
_student: dict[str, Any] = {}


def _role_of(name: str) -> str | None:
    plain = name.lower().replace("_", "")
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, plain)), None)


def take_file(path: str, name: str, style: str, has_depth: bool) -> bool:
    return take_function(submissions.imported(path, name), style, has_depth)


def take_function(function: Callable[..., Any], style: str, has_depth: bool) -> bool:
    """Returns whether it can be called with MIN at the root."""
    listed = inspect.signature(function).parameters.values()
    parameters = [
        each for each in listed if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    given = ["state", "game"][: 1 + (style == "aima")]
    if style == "aima" and parameters and _role_of(parameters[0].name) == "game":
        given.reverse()
    roles = {each: _role_of(each.name) for each in parameters[len(given) :]}
    name = getattr(function, "__name__", "The function")
    if has_depth and not {"depth", "limit", "cutoff"} & set(roles.values()):
        if (unknown := next((each for each, role in roles.items() if not role), None)) is None:
            raise LoadError(f"{name} has no parameter for the depth.")
        roles[unknown] = "depth"
    for each, role in roles.items():
        if role in (None, "game") and each.default is each.empty:
            hint = "Give it a default" if role is None else "For AIMA's games, use the style aima"
            raise LoadError(f"{name} has a parameter {each.name}, which grade cannot fill. {hint}.")
    _student.update(function=function, style=STYLES[style], given=given, roles=roles)
    return {"is_max", "sign", "turn"}.isdisjoint(roles.values())


def _keywords(style: Style) -> dict[str, Any]:
    run, roles = style.run, _student["roles"]
    depth = run.case.depth or _ENDLESS_DEPTH
    usual = {"alpha": -math.inf, "beta": math.inf, "is_max": True, "sign": 1}
    usual["turn"] = style.helpers.get("player", lambda _: style.game and "MAX")(style.root) or 0
    forced = {
        "limit": depth,
        "depth": 0 if "limit" in roles.values() else depth,
        "evaluate": style.evaluate,
        "cutoff": lambda *given: run.is_at_limit(
            next(x for x in map(style.path_of, given) if x is not None)
        ),
    }
    found = {}
    for each, role in roles.items():
        counts_up = role == "depth" and each.default == 0 and not run.case.depth
        if role in forced and not counts_up:
            found[each.name] = forced[role]
        elif each.default is each.empty:
            found[each.name] = usual[role]
    return found


def try_on(case: Case, is_watched: bool) -> dict[str, Any]:
    """If it is watched, the window and the result of each of its calls are noted too."""
    function, style = _student["function"], _student["style"](run := Run(case))
    getattr(inspect.unwrap(function), "__globals__", {}).update(style.helpers)
    given = [style.root if each == "state" else style.game for each in _student["given"]]
    keywords, watcher, error, parts = _keywords(style), _Watcher(style), None, []
    random.seed(0)
    try:
        sys.setprofile(watcher.note if is_watched else None)
        try:
            result = function(*given, **keywords)
        finally:
            sys.setprofile(None)
        parts = _parts_of(result, style.moves(""))
    except (Exception, SystemExit) as raised:
        error = told(raised)
    reads = [(path, lines) for _, path, lines in sorted(run.reads[:_MOST_NOTED])]
    return {
        "parts": parts,
        "error": error,
        "is_intact": style.is_intact(),
        "plays_in_place": run.plays_in_place,
        "reads": reads,
        "windows": watcher.windows,
        "returns": watcher.returns,
    }


def _number(value: Any) -> float | None:
    if type(value) is Leaf:
        return float.__float__(value)  # Without reading it.
    return None if isinstance(value, bool) or not isinstance(value, numbers.Real) else float(value)


def _parts_of(result: Any, moves: list[Any]) -> list[tuple[float | None, int | None, str]]:
    """Each part as a number, as the place of a move, and as text."""
    is_several = type(result) is not Leaf and isinstance(result, tuple | list)
    parts = result[:3] if is_several and result and result not in moves else [result]
    for leaf in (each for each in parts if type(each) is Leaf):
        leaf.used()
    return [
        (_number(x), moves.index(x) if type(x) is not Leaf and x in moves else None, repr(x)[:60])
        for x in parts
    ]


class _Watcher:
    def __init__(self, style: Style) -> None:
        self.windows: dict[str, tuple[float, float]] = {}
        self.returns: dict[str, float] = {}
        self._style, self._paths = style, dict[FrameType, str]()

    def note(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event == "call" and not code.co_name.startswith("<"):
            if not frame.f_globals.get("__name__", "").startswith("outply."):
                names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
                self._enter(frame, {name: frame.f_locals.get(name) for name in names})
        elif event == "return" and (path := self._paths.pop(frame, None)) is not None:
            parts = result if type(result) in (tuple, list) else [result]
            found = [each for each in map(_number, parts) if each is not None]
            if len(found) == 1:
                self.returns[path] = found[0]

    def _enter(self, frame: FrameType, arguments: dict[str, Any]) -> None:
        nodes = (self._style.path_of(value) for value in arguments.values())
        if (path := next((each for each in nodes if each is not None), None)) is not None:
            self._paths[frame] = path
            ends = {_role_of(name): _number(value) for name, value in arguments.items()}
            alpha, beta = ends.get("alpha"), ends.get("beta")
            if alpha is not None and beta is not None:
                self.windows.setdefault(path, (alpha, beta))
