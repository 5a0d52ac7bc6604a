"""Liar's dice for two, in one round."""

import re
from typing import Any

from outply.core.game import CHANCE
from outply.errors import OptionError
from outply.games.dealt import Dealt, below, mover, next_roll

LIAR = 0
_MOST_DICE, _MOST_SIDES = 10, 20


class LiarsDice(Dealt):
    """Liar's dice. Bid how many of all dice show a face, as in 2x5, or call liar. Top is wild."""

    player_names = ("First", "Second")

    def __init__(self, dice: int = 1, sides: int = 6) -> None:
        for name, value, least, most in (
            ("dice", dice, 1, _MOST_DICE),
            ("sides", sides, 2, _MOST_SIDES),
        ):
            if type(value) is not int or not least <= value <= most:
                raise OptionError(
                    f"{name} must be a whole number from {least} to {most}, not {value!r}."
                )
        self.dice, self.sides, self.turn = dice, sides, CHANCE
        self.faces = [0] * (2 * dice)
        """The first player's and then the second's, or 0 before they are thrown."""
        self.bids = [0] * (2 * dice * sides + 1)
        """Each is 100 times the count, plus the face."""
        self.made = 0

    def moves(self) -> list[int]:
        if self.turn == CHANCE:
            return list(range(1, self.sides + 1))
        last = self.bids[self.made - 1] if self.made else 0
        found: list[int] = []
        for count in range(max(last // 100, 1), 2 * self.dice + 1):
            for face in range(1, self.sides + 1):
                if 100 * count + face > last:
                    found.append(100 * count + face)
        if last:
            found.append(LIAR)
        return found

    def play(self, move: int) -> None:
        if self.turn == CHANCE:
            self.faces[self.faces.index(0)] = move
        else:
            self.bids[self.made] = move
            self.made += 1
        self.turn = self.made % 2 if self.faces[-1] else CHANCE

    def is_over(self) -> bool:
        return self.made > 0 and self.bids[self.made - 1] == LIAR

    def utility(self) -> int:
        count, face = divmod(self.bids[self.made - 2], 100)
        is_true = sum(each == face or each == self.sides for each in self.faces) >= count
        return 1 if is_true == (self.turn == 0) else -1

    def view(self, player: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        own = self.faces[player * self.dice : (player + 1) * self.dice]
        return tuple(sorted(own)), tuple(self.bids[: self.made])

    def resample(self, player: int, roll: int) -> None:
        for place in range((1 - player) * self.dice, (2 - player) * self.dice):
            roll = next_roll(roll)
            self.faces[place] = 1 + below(roll, self.sides)

    def view_text(self, player: int) -> str:
        faces, bids = self.view(player)
        said = " ".join(map(_name, bids)) or "none yet"
        return f"Your dice: {' '.join(str(face or '?') for face in faces)}. Bids: {said}."

    def narrate(self, move: int, player: int) -> str:
        if self.turn == CHANCE:
            return f"You threw a {move}." * (self.faces.index(0) // self.dice == player)
        if move != LIAR:
            return f"{mover(self)} bid {_name(move)}."
        count, face = divmod(bid := self.bids[self.made - 1], 100)
        first, second = (" ".join(map(str, self.view(each)[0])) for each in (0, 1))
        found = sum(each in (face, self.sides) for each in self.faces)
        wild = f", with {self.sides}s wild" * (face != self.sides)
        return (
            f"{mover(self)} called liar on {_name(bid)}. "
            f"{{0}} had {first}, and {{1}} had {second}. "
            f"The {face}s came to {found}{wild}, "
            f"so the bid was {'true' if found >= count else 'false'}."
        )

    def move_name(self, move: int) -> str:
        return str(move) if self.turn == CHANCE else _name(move)

    def parse_move(self, text: str) -> Any:
        return super().parse_move(re.sub(r"(?<=\d)\s*[-x×* ]\s*(?=\d)", "x", text.lower()))

    def _played(self) -> list[int]:
        return [face for face in self.faces if face] + self.bids[: self.made]

    def _settings(self) -> dict[str, Any]:
        return {"dice": self.dice, "sides": self.sides}

    def __str__(self) -> str:
        return self.position() or "Nothing is thrown yet."


def _name(bid: int) -> str:
    return "liar" if bid == LIAR else "{}x{}".format(*divmod(bid, 100))
