"""The rules of Nim, and its positions as text."""

import re
from collections.abc import Iterator, Sequence

from outply.core.narrated import Narrated
from outply.errors import OptionError, PositionError, excerpt

MAX_HEAPS = 64
MAX_HEAP_SIZE = 10_000
_STONES_DRAWN = 40


class Nim(Narrated):
    """Take the last stone. Position: heap sizes, as 3 4 5. Moves: heap,stones, as 0,2."""

    player_names = ("Player 1", "Player 2")

    def __init__(self, heaps: Sequence[int] = (3, 4, 5), turn: int = 0) -> None:
        sizes = range(MAX_HEAP_SIZE + 1)
        if not (
            isinstance(heaps, list | tuple)
            and 1 <= len(heaps) <= MAX_HEAPS
            and all(type(size) is int and size in sizes for size in heaps)
        ):
            raise OptionError(
                f"heaps must be a list of 1 to {MAX_HEAPS} sizes, each from 0 to "
                f"{MAX_HEAP_SIZE:,}, not {excerpt(str(heaps))}."
            )
        if turn not in (0, 1):
            raise OptionError(f"turn must be 0 or 1, not {turn!r}.")
        self.heaps = list(heaps)
        self.turn = turn

    def moves(self) -> Iterator[tuple[int, int]]:
        for heap, size in enumerate(self.heaps):
            for stones in range(1, size + 1):
                yield heap, stones

    def play(self, move: tuple[int, int]) -> None:
        heap, stones = move
        self.heaps[heap] -= stones
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return sum(self.heaps) == 0

    def utility(self) -> int:
        return 1 if self.turn == 1 else -1

    def max_plies_left(self) -> int:
        return sum(self.heaps)

    def narrate(self, move: tuple[int, int], player: int) -> str:
        last = ", and with that the last stone" * (move[1] == sum(self.heaps))
        return f"{{{self.turn}}} took {move[1]} from heap {move[0]}{last}."

    def position(self) -> str:
        """The sizes, and `/ 2` after them if it is the second player's turn."""
        return " ".join(map(str, self.heaps)) + (" / 2" if self.turn else "")

    def set_position(self, text: str) -> None:
        sizes, _, player = text.partition("/")
        if player.strip() not in ("", "1", "2"):
            raise PositionError(f"The player after the / is 1 or 2, not {excerpt(player.strip())}.")
        words = re.findall(r"[^\s,\[\]]+", sizes)
        if not 1 <= len(words) <= MAX_HEAPS:
            raise PositionError(
                f"Give 1 to {MAX_HEAPS} heap sizes, as in '3 4 5', not {len(words)}."
            )
        for heap, size in enumerate(words):
            if not re.fullmatch(r"[0-9]{1,9}", size) or int(size) > MAX_HEAP_SIZE:
                raise PositionError(
                    f"Heap {heap} is {excerpt(size)}. A size is a whole number from 0 to "
                    f"{MAX_HEAP_SIZE:,}."
                )
        self.heaps = [int(size) for size in words]
        self.turn = int(player.strip() == "2")

    def diagram(self) -> str:
        return " ".join(map(str, self.heaps))

    def __str__(self) -> str:
        return "\n".join(
            f"heap {heap}: {size:>2}  {'o' * min(size, _STONES_DRAWN)}".rstrip()
            for heap, size in enumerate(self.heaps)
        )
