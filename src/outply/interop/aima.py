"""Games in the style of the code for *Artificial Intelligence: A Modern Approach*."""

from typing import Any

from outply.errors import OptionError, UnsuitableGameError
from outply.interop.apart import Apart, Rules, in_order, printed


def suits(game: Any) -> bool:
    has_end = hasattr(game, "terminal_test") or hasattr(game, "is_terminal")
    return has_end and all(hasattr(game, name) for name in ("actions", "result", "utility"))


def adapt(game: Any, state: Any, evaluate: Any) -> "AimaGame":
    """`evaluate(state)` answers for the first player."""
    if hasattr(game, "chances"):
        raise UnsuitableGameError(
            f"{type(game).__name__} is a game of chance, which cannot be adapted."
        )
    if state is None and not hasattr(game, "initial"):
        raise OptionError(f"{type(game).__name__} has no `initial`, so give adapt() a state.")
    state = game.initial if state is None else state
    rules = Rules(game, evaluate, _mover(game, getattr(game, "initial", state)))
    adapted = AimaGame(rules=rules)
    adapted.move_to(state)
    return adapted


def _mover(game: Any, state: Any) -> Any:
    return game.to_move(state) if hasattr(game, "to_move") else state.to_move


class AimaGame(Apart):
    def move_to(self, state: Any) -> None:
        game = self.rules.game
        self.state = state
        self.has_ended = bool((getattr(game, "terminal_test", None) or game.is_terminal)(state))
        if not self.has_ended:  # Some games cannot say who moves at a leaf.
            self.turn = int(_mover(game, state) != self.rules.first)

    def moves(self) -> list[Any]:
        return in_order(self.rules.game.actions(self.state))

    def play(self, move: Any) -> None:
        self.move_to(self.rules.game.result(self.state, move))

    def is_over(self) -> bool:
        return self.has_ended

    def utility(self) -> Any:
        return self.rules.game.utility(self.state, self.rules.first)

    def evaluate(self) -> Any:
        return self.rules.evaluate(self.state) if self.rules.evaluate else 0

    def __str__(self) -> str:
        display = getattr(self.rules.game, "display", None)
        return printed(display, self.state) if display else super().__str__()
