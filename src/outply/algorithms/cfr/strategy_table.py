"""A mixed strategy as a table: each move's probability at each information set."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from outply.core import hooks, move_names, views
from outply.core.game import Game
from outply.errors import OptionError, excerpt, printable

Entry = tuple[int, str, dict[str, float]]
"""A player, its view as text, and the probability of each move by its name."""


def is_unlearned(shares: Iterable[float]) -> bool:
    """Sampling leaves a choice exactly even until it has learned something about it."""
    first, *others = shares
    return {*others} == {first}


class StrategyTable:
    def __init__(
        self,
        first: Game,
        entries: Callable[[], Iterable[Entry]],
        value: float,
        exploitability: float | None,
        history: Sequence[tuple[int, float]],
    ) -> None:
        self._first, self._entries = first, entries
        self.value = value
        self.exploitability = exploitability
        """The mean of what each player could gain by a best response. None after sampling."""
        self.history = list(history)
        """The exploitability after so many iterations, from 0, where both play at random."""

    @functools.cached_property
    def table(self) -> dict[tuple[int, str], dict[str, float]]:
        """For each player and view as text, each move's probability by its name."""
        return {(player, view): shares for player, view, shares in self._entries()}

    def entries(self) -> list[dict[str, Any]]:
        """The table as JSON has it."""
        return [
            {"player": player, "view": view, "moves": shares}
            for (player, view), shares in self.table.items()
        ]

    def at(self, player: int, view: Any) -> dict[str, float]:
        """Each move's probability by its name, for a view as `view(player)` gives it."""
        shares = self.table.get((player, views.text_of(view)))
        if shares is None:
            raise OptionError(
                f"The strategy has no view {excerpt(views.text_of(view), 100)} for player {player}."
            )
        return dict(shares)

    def _lacks(self, state: Game) -> bool:
        """Whether sampling has learned nothing about the mover's view."""
        if self.exploitability is not None:
            return False
        shares = self.table.get((state.turn, views.text_of(hooks.view(state, state.turn))))
        return shares is None or is_unlearned(shares.values())

    def _shares(self, state: Game, moves: list[Any]) -> list[float]:
        """A file may spell a move by its parts, though it has a `__str__`."""
        shares = self.at(state.turn, hooks.view(state, state.turn))
        for name_of in (hooks.move_name.of(state), move_names.parts_of):
            if shares.keys() == set(names := list(map(name_of, moves))):
                return [shares[name] for name in names]
        raise OptionError("The strategy has other moves for this view than the game has.")

    def _made_of(self) -> tuple[Any, ...]:
        return (self.table,)

    def __len__(self) -> int:
        return len(self.table)

    def __str__(self) -> str:
        lines = []
        for player, name in enumerate(hooks.player_names(self._first)):
            rows = {
                printable(view): x for (whose, view), x in self.table.items() if whose == player
            }
            width = min(max(map(len, rows), default=0), 60)
            lines.append(f"{printable(name)}:")
            for view in sorted(rows):
                shown = (f"{printable(x)} {p:.1%}" for x, p in rows[view].items() if p >= 0.0005)
                lines.append(f"  {view:<{width}}  {', '.join(shown)}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Strategy for {type(self._first).__name__}, worth {self.value:.6g}>"

    def __reduce__(self) -> tuple[Any, ...]:
        entries: Any = functools.partial(
            list, [(*key, shares) for key, shares in self.table.items()]
        )
        return type(self), (self._first, entries, self.value, self.exploitability, self.history)
