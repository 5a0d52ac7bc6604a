"""Games in the style of CS50's tic-tac-toe: a module of functions."""

from typing import Any

from outply.core import fields
from outply.core.mutation_guard import lent
from outply.interop.adapter import Rules
from outply.interop.aima import AimaGame

_FUNCTIONS = ("initial_state", "player", "actions", "result", "terminal", "utility")


def suits(game: Any) -> bool:
    return all(callable(getattr(game, name, None)) for name in _FUNCTIONS)


def adapt(game: Any, state: Any, evaluate: Any) -> "Cs50Game":
    """`evaluate(board)` answers for the first player, as `utility` does."""
    adapted = Cs50Game(rules=Rules(game, evaluate, game.player(game.initial_state())))
    adapted.move_to(game.initial_state() if state is None else fields.clone(state, {}))
    adapted.meet_opponent()
    return adapted


class Cs50Game(AimaGame):
    """The same idea as AIMA's, under other names."""

    glossary = (
        "moves() is your actions(), play() your result(), is_over() your terminal() and turn your "
        "player()."
    )

    def mover(self, state: Any) -> Any:
        return self.rules.game.player(state)

    def is_terminal(self, state: Any) -> Any:
        return self.rules.game.terminal(state)

    def utility(self) -> Any:
        with lent(self.state) as state:
            return self.rules.game.utility(state)
