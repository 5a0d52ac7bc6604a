"""The base of the small games of hidden information, whose position is the moves played."""

from typing import Any, Self

from outply.core.narrated import Narrated
from outply.errors import IllegalMoveError, PositionError

_LONGEST_TEXT = 10_000


class Dealt(Narrated):
    rules_version = 1

    def _played(self) -> list[Any]:
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        return {}

    def first_state(self) -> Self:
        return type(self)(**self._settings())

    def position(self) -> str:
        state, names = self.first_state(), []
        for move in self._played():
            names.append(state.move_name(move))
            state.play(move)
        return " ".join(names)

    def set_position(self, text: str) -> None:
        state = self.first_state()
        for number, name in enumerate(text[:_LONGEST_TEXT].replace(",", " ").split(), 1):
            try:
                state = state.after(state.parse_move(name))
            except IllegalMoveError as error:
                raise PositionError(f"Move {number} of the position: {error}") from None
        vars(self).update(vars(state))

    def diagram(self) -> str:
        return ""

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self._settings().items())
        name = type(self).__module__.removeprefix("outply.games.").partition(".")[0]
        return f"outply.load({name!r}, {self.position()!r}{settings})"


def mover(state: Narrated) -> str:
    """As `narrate` writes the player to move."""
    return f"{{{state.turn}}}"


def next_roll(roll: int) -> int:
    """48 more random bits, of which the high ones are the best."""
    return roll * 25214903917 + 11 & (1 << 48) - 1


def mixed(digest: int, number: int) -> int:
    """A digest of 62 bits that has taken in one more number."""
    digest = (digest ^ number) * 0x2545F4914F6CDD1D + 1 & (1 << 62) - 1
    return digest ^ digest >> 29


def below(roll: int, count: int) -> int:
    return (roll >> 16) * count >> 32
