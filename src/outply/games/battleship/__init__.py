"""Battleship: parameters, moves and boards as text, on top of the rules."""

import re
from collections.abc import Sequence
from typing import Any

from outply.errors import IllegalMoveError, OptionError, excerpt
from outply.games.battleship import rules
from outply.games.battleship.fleets import Fleets
from outply.games.battleship.rules import CELLS, FIRST_BERTH, SIDE, SUNK, UNPLACED
from outply.games.dealt import mover

COLUMNS = "ABCDEFGHIJ"


class Battleship(Fleets):
    """Battleship. Place each ship by its ends, as in A1-A5, and then fire, as in C7."""

    def __init__(
        self, width: int = 10, height: int = 10, ships: Sequence[int] | int = (5, 4, 3, 3, 2)
    ) -> None:
        for name, size in (("width", width), ("height", height)):
            if type(size) is not int or not 1 <= size <= SIDE:
                raise OptionError(f"{name} must be a whole number from 1 to {SIDE}, not {size!r}.")
        lengths: list[Any] = list(ships) if isinstance(ships, list | tuple) else [ships]
        if not 0 < len(lengths) <= SIDE or not all(
            type(each) is int and 1 <= each <= max(width, height) for each in lengths
        ):
            raise OptionError(
                f"ships must be 1 to {SIDE} lengths from 1 to {max(width, height)}, not {ships!r}."
            )
        self.width, self.height, self.ships = width, height, lengths
        self.berths, self.shots = [UNPLACED] * (2 * len(lengths)), [0] * (2 * width * height)
        self.placed = self.fired = 0
        self.aimed, self.hits = [(0, 0), (0, 0)], [0, 0]
        if 2 * sum(lengths) > width * height + lengths[0] or not self.has_room(0, (0, 0)):
            raise OptionError(
                f"A board of {width} by {height} is too small for ships of {lengths}."
            )

    def move_name(self, move: int) -> str:
        if move < FIRST_BERTH:
            return name_of(move)
        cells = rules.cells_of(self.ships[self.placed % len(self.ships)], move - FIRST_BERTH)
        return f"{name_of(cells[0])}-{name_of(cells[-1])}"

    def parse_move(self, text: str) -> Any:
        cells = sorted(
            re.findall(r"([A-Z]) ?([0-9]{1,2})", text.upper()), key=lambda x: (x[0], int(x[1]))
        )
        is_placing = self.placed < len(self.berths)
        names = [column + row for column, row in cells] * (
            2 if is_placing and len(cells) == 1 else 1
        )
        try:
            return super().parse_move("-".join(names) or text)
        except IllegalMoveError:
            if self.is_over():
                raise
        corner = name_of(SIDE * (self.height - 1) + self.width - 1)
        wanted = f"a cell from A1 to {corner} that has not been fired at"
        if is_placing:
            length, example = self.ships[self.placed % len(self.ships)], self.moves()[0]
            wanted = f"the ends of {length} free cells in a line, such as {self.move_name(example)}"
        raise IllegalMoveError(f"{excerpt(text)} cannot be played. Write {wanted}.")

    def _sea(self, owner: int, shows_ships: bool) -> list[str]:
        fleet, aimed = self.fleet(owner), self.aimed[1 - owner]

        def mark(cell: rules.Cells) -> str:
            if rules.meet(cell, aimed):
                return "X" if rules.meet(cell, fleet) else "o"
            return "#" if shows_ships and rules.meet(cell, fleet) else "."

        rows = (
            f"{row + 1:2} " + " ".join(mark(rules.only(SIDE * row + x)) for x in range(self.width))
            for row in range(self.height)
        )
        return ["   " + " ".join(COLUMNS[: self.width]), *rows]

    def _seas(self, player: int, titles: tuple[str, str], shows_all: bool) -> list[str]:
        left, right = self._sea(player, True), self._sea(1 - player, shows_all)
        pairs = [(f"   {titles[0]}", f"   {titles[1]}"), *zip(left, right, strict=True)]
        return [f"{one:<{max(2 * self.width + 6, 14)}}{other}" for one, other in pairs]

    def view_text(self, player: int) -> str:
        lines = self._seas(player, ("Yours", "Theirs"), False)
        for ply, shot in enumerate(self.shots[: self.fired]):
            (outcome, cell), who = divmod(shot, CELLS), "You" if ply % 2 == player else "They"
            if outcome >= SUNK:
                lines.append(
                    f"{who} sank a ship of {self.ships[outcome - SUNK]} at {name_of(cell)}."
                )
            elif ply >= self.fired - 2:
                lines.append(f"{who} {'hit' if outcome else 'missed'} at {name_of(cell)}.")
        if self.turn == player and self.placed < len(self.berths):
            lines.append(f"Place a ship of {self.ships[self.placed % len(self.ships)]}.")
        return "\n".join(lines)

    def narrate(self, move: int, player: int) -> str:
        if move >= FIRST_BERTH:
            length = self.ships[self.placed % len(self.ships)]
            if self.turn == player:
                return f"You placed a ship of {length} on {self.move_name(move)}."
            return f"{mover(self)} placed its fleet." * ((self.placed + 1) % len(self.ships) == 0)
        outcome = self.after(move).shots[self.fired] // CELLS
        result = "hit" if outcome else "missed"
        if outcome >= SUNK:
            result = f"sank {{{1 - self.turn}}}'s ship of {self.ships[outcome - SUNK]}"
        return f"{mover(self)} fired at {name_of(move)} and {result}."

    def _played(self) -> list[int]:
        placings = [FIRST_BERTH + berth for berth in self.berths[: self.placed]]
        return placings + [shot % CELLS for shot in self.shots[: self.fired]]

    def _settings(self) -> dict[str, Any]:
        return {"width": self.width, "height": self.height, "ships": list(self.ships)}

    def __str__(self) -> str:
        return "\n".join(self._seas(0, self.player_names, True))


def name_of(cell: int) -> str:
    return f"{COLUMNS[cell % SIDE]}{cell // SIDE + 1}"
