"""`grade`: whether a student's search is right, and where it first goes wrong."""

import math
import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from outply.core.arguments import whole_number
from outply.errors import OptionError, suggestion

if TYPE_CHECKING:
    from outply.grader.marks import Mark, Marks

ALGORITHMS = ("alphabeta", "minimax", "expectiminimax", "expectimax")
_MOST_DEPTH, _USUAL_DEPTH = 100, 4


def grade(
    work: Callable[..., Any] | str | os.PathLike[str],
    function: str | None = None,
    *,
    algorithm: str | None = None,
    style: str = "state",
    returns: str | None = None,
    depth: int | None = None,
    root: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[str], None] | None = None,
) -> "Mark | Marks":
    """Mark a function, "FILE:FUNCTION", or each student's in "FOLDER:FUNCTION".

    By default it takes a state and returns its value from MAX's side. `style` may be lists, aima
    or cs50, and `returns` move or both. With a `depth`, it is given each depth from 1 to that.
    With no `algorithm`, its name decides. `root="max"` spares it the trees in which MIN starts.
    """
    from outply.cluster import open_pool
    from outply.grader.judging import RETURNS
    from outply.grader.marking import Assignment, Marking
    from outply.grader.marks import Marks
    from outply.grader.styles import STYLES
    from outply.isolation import submissions

    style = _choice("style", style, list(STYLES))
    handed_in: Sequence[Any] = [work]
    if callable(work):
        function, is_folder = getattr(work, "__name__", "function"), False
    elif not isinstance(work, str | os.PathLike):
        raise OptionError(f"grade takes a function, a file or a folder, not {work!r}.")
    else:
        path, named = submissions.split_function(os.fspath(work))
        function, is_folder = (
            named or function or ("minimax" if style == "cs50" else ""),
            path.is_dir(),
        )
        handed_in = submissions.found_at(path, function)
        if not function:
            raise OptionError(f"Name the function too, as in {path}:alphabeta.")
    algorithm = _choice("algorithm", algorithm or _named_by(function), ALGORITHMS)
    if style == "cs50" and algorithm.startswith("expect"):
        raise OptionError("CS50's games have no chance. Use another style.")
    if returns is not None or style in ("state", "lists"):  # Their moves are numbers too.
        returns = _choice("returns", returns or "value", RETURNS)
    if depth is not None:
        depth = _USUAL_DEPTH if depth is True else whole_number("depth", depth, 1, _MOST_DEPTH)
    may_min_start = _choice("root", root or "either", ("either", "max")) != "max"
    may_min_start &= style in ("state", "cs50")
    seed = whole_number("seed", seed, -math.inf, math.inf)
    assignment = Assignment(function, algorithm, style, returns, depth, may_min_start, seed)
    marks: dict[int, Mark] = {}
    with open_pool(None, threads) as pool:
        for place, mark in pool.run(Marking, assignment, handed_in, lambda: None):
            marks[place] = mark
            if progress:
                progress(f"{len(marks):,} of {len(handed_in):,} marked")
    return Marks(marks[place] for place in sorted(marks)) if is_folder else marks[0]


def _named_by(function: str) -> str:
    name = function.lower().replace("_", "")
    if name.startswith("expect"):
        return "expectimax" if name.startswith("expectimax") else "expectiminimax"
    is_plain = re.search("mini?max", name) and not re.search("alpha|beta|prun|^ab|ab$", name)
    return "minimax" if is_plain else "alphabeta"


def _choice(option: str, value: Any, known: Sequence[str]) -> str:
    word = re.sub("[-_ ]", "", str(value).lower())
    if word not in known:
        raise OptionError(
            f"There is no {option} {value!r}.{suggestion(word, known)} "
            f"Choose from: {', '.join(known)}."
        )
    return word
