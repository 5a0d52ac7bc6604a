"""`analyze`: what the engine makes of recorded games, or of a suite of test positions."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from outply.core.game import Game

if TYPE_CHECKING:
    from outply.analysis.findings import Finding


def analyze(
    path: str | os.PathLike[str],
    game: Game | None = None,
    *,
    resume: str | os.PathLike[str] | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> "Iterator[Finding]":
    """An analysis of each game in a PGN file or a match's record, or of each line of an EPD file.

    One that cannot be read gives an `Unreadable`, and the rest follow. `game` is a state of the
    game, if it is not built in. `options` are those of `search`, and limit each position.
    """
    from outply.analysis.input_files import findings

    kept = None if resume is None else Path(resume).expanduser()
    found = findings(Path(path).expanduser(), game, kept, progress or (lambda _: None), options)
    next(found)  # Bad input is refused now, and the files are let go however the caller stops.
    return cast("Iterator[Finding]", found)
