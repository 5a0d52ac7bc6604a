"""Games in the style of the code for *Artificial Intelligence: A Modern Approach*."""

import contextlib
from typing import Any

from outply.core.game import CHANCE
from outply.core.mutation_guard import Guard, lent
from outply.errors import OptionError, RulesError
from outply.interop.adapter import FunctionalGame, Rules, in_order, printed


def suits(game: Any) -> bool:
    has_end = hasattr(game, "terminal_test") or hasattr(game, "is_terminal")
    return has_end and all(hasattr(game, name) for name in ("actions", "result", "utility"))


def adapt(game: Any, state: Any, evaluate: Any) -> "AimaGame":
    """`evaluate(state)` answers for the first player."""
    if state is None and not hasattr(game, "initial"):
        raise OptionError(f"{type(game).__name__} has no `initial`, so give adapt() a state.")
    state = game.initial if state is None else state
    with lent(getattr(game, "initial", state)) as first:
        rules = Rules(game, evaluate, _mover(game, first))
    adapted = (StochasticAimaGame if hasattr(game, "chances") else AimaGame)(rules=rules)
    adapted.move_to(state)
    if isinstance(adapted, StochasticAimaGame) and getattr(state, "chance", None) is None:
        adapted.turn = CHANCE
    adapted.meet_opponent()
    return adapted


def _mover(game: Any, state: Any) -> Any:
    return game.to_move(state) if hasattr(game, "to_move") else state.to_move


class AimaGame(FunctionalGame):
    glossary = (
        "moves() is your actions(), play() your result(), is_over() your terminal_test() and turn "
        "your to_move. utility(state, player) must answer for the player that it is given."
    )

    @property
    def player_names(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self.rules.first), str(self.rules.second)

    def meet_opponent(self) -> None:
        """Learn what the other player is called. Faults in the rules are for a search to report."""
        with contextlib.suppress(Exception):
            ready = self.after(self.moves()[0]) if self.turn == CHANCE else self
            guard = Guard(ready.state)
            try:
                later = self.rules.game.result(ready.state, ready.moves()[0])
                names = {self.mover(later)}
            finally:
                guard.restore()
            with lent(self.state):
                names = {self.mover(self.state), *names} - {self.rules.first}
            self.rules.second = names.pop()

    def mover(self, state: Any) -> Any:
        return _mover(self.rules.game, state)

    def is_terminal(self, state: Any) -> Any:
        game = self.rules.game
        if hasattr(game, "terminal_test"):
            return game.terminal_test(state)
        return game.is_terminal(state)

    def move_to(self, state: Any) -> None:
        with lent(state):
            self.state, self.has_ended = state, bool(self.is_terminal(state))
            if not self.has_ended:  # Some games cannot say who moves at a leaf.
                self.turn = int(self.mover(state) != self.rules.first)

    def moves(self) -> list[Any]:
        with lent(self.state) as state:
            return in_order(self.rules.game.actions(state))

    def play(self, move: Any) -> None:
        self.move_to(self.follow("result", self.rules.game.result, move))

    def follow(self, method: str, function: Any, move: Any) -> Any:
        """The state that `result` or `outcome` gives. The one before it is never left changed."""
        guard = Guard(self.state)
        try:
            later = function(self.state, move)
        finally:
            has_changed = guard.restore()
        if later is None:
            raise RulesError(f"{self.title()}: {method}() returns None. Return the new state.")
        if has_changed:
            raise RulesError(
                f"{self.title()}: {method}() changes the state that it is given. "
                "Work on copy.deepcopy() of it, which also copies the rows."
            )
        return later

    def is_over(self) -> bool:
        return self.has_ended

    def utility(self) -> Any:
        with lent(self.state) as state:
            return self.rules.game.utility(state, self.rules.first)

    def evaluate(self) -> Any:
        if self.rules.evaluate is None:
            return 0
        with lent(self.state) as state:
            return self.rules.evaluate(state)

    def __str__(self) -> str:
        display = getattr(self.rules.game, "display", None)
        with lent(self.state) as state:
            return printed(display, state) if display else super().__str__()


class StochasticAimaGame(AimaGame):
    """Chance moves before each player does. A player without an action passes, with None."""

    def moves(self) -> list[Any]:
        if self.turn == CHANCE:
            with lent(self.state) as state:
                return in_order(self.rules.game.chances(state))
        return super().moves() or [None]

    def odds(self, move: Any) -> Any:
        return self.rules.game.probability(move)

    def play(self, move: Any) -> None:
        if self.turn == CHANCE:
            self.move_to(self.follow("outcome", self.rules.game.outcome, move))
        else:
            super().play(move)
            self.turn = CHANCE
