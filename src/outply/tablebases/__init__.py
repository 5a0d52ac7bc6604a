"""Endgame tables: `identity` ties them to their rules, `builder` makes them, `storage` keeps them
in files, `lookup` chooses a `library` of those that fit, and `best_play` reads lines from them.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from outply.core import hooks
from outply.core.game import Game
from outply.tablebases.summary import Slice

if TYPE_CHECKING:
    from outply.tablebases.library import Library
    from outply.tablebases.retrograde_jobs import BuildOptions

__all__ = ["BUILD_MEMORY_MB", "Slice", "Tables"]

BUILD_MEMORY_MB = 1536


class Tables:
    """A game's endgame tables. By default they lie where `search` and `solve` look for them."""

    def __init__(self, state: Game, folder: str | os.PathLike[str] | None = None) -> None:
        from outply.runtime import validation
        from outply.tablebases import identity, lookup

        validation.require_plain_sides(state)
        self._state = hooks.copy(state)
        self._chosen = None if folder is None else Path(folder).expanduser()
        self.folder = self._chosen or lookup.usual_folder(identity.rules_of(self._state))

    def _open(
        self, state: Game, options: "BuildOptions | None" = None, *, skips_damaged: bool = False
    ) -> "Library":
        """The rules may have been edited since the last call."""
        from outply.tablebases import identity, lookup, retrograde_jobs

        options = options or retrograde_jobs.BuildOptions.checked(
            None, BUILD_MEMORY_MB, False, None
        )
        rules = identity.rules_of(state := hooks.copy(state))
        return lookup.open_tables(state, rules, self._chosen, options, skips_damaged=skips_damaged)

    def slices(self) -> list[Slice]:
        """Those that have been built. Reading them checks their checksums."""
        return [table.summary for table in self._open(self._state).tables]

    def build(
        self,
        pieces: int | None = None,
        *,
        threads: int | None = None,
        memory_mb: float = BUILD_MEMORY_MB,
        interpret: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> "Tables":
        """Add what is missing: all with up to so many pieces, or else what this position needs."""
        from outply.tablebases import builder, retrograde_jobs

        options = retrograde_jobs.BuildOptions.checked(threads, memory_mb, interpret, progress)
        library = self._open(self._state, options, skips_damaged=True)
        self.folder = library.folder
        builder.build(self._state, library, pieces, options)
        return self

    def verify(
        self,
        *,
        threads: int | None = None,
        interpret: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> int:
        """Check that every entry follows from its moves. Returns their number, or raises."""
        from outply.tablebases import retrograde_jobs, verification

        options = retrograde_jobs.BuildOptions.checked(
            threads, BUILD_MEMORY_MB, interpret, progress
        )
        library = self._open(self._state, options).required()
        return verification.verify(self._state, library, library.tables, options, {})

    def probe(self, state: Game) -> tuple[float, int | None] | None:
        """A position's value and plies, as in a `Result`; or None if no table has it.

        Rules that look back are ignored.
        """
        from outply.runtime import validation

        validation.require_rules(state)
        score = self._open(state).score(state)
        if score is None:
            return None
        value = -score[0] if state.turn else score[0]
        return int(value) if value.is_integer() else value, int(abs(score[1])) if value else None
