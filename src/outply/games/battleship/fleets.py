"""Determinization: an enemy fleet that fits a player's shots. All such are equally likely."""

from outply.games.battleship.rules import (
    CELLS,
    HULLS,
    SIDE,
    SUNK,
    UNPLACED,
    Cells,
    Rules,
    is_empty,
    joined,
    less,
    meet,
    only,
)
from outply.games.dealt import below, next_roll

_FAIR_TRIES = 3000
"""After so many failures every hit gets a ship on purpose, which is a little unfair."""
_ROW = 2 * CELLS


class Fleets(Rules):
    def resample(self, player: int, roll: int) -> None:
        count, start = len(self.ships), (1 - player) * len(self.ships)
        options, sizes = [0] * (count * _ROW), [0] * count
        struck = self._list_options(player, options, sizes)
        chosen, tries, is_found = [UNPLACED] * count, 0, False
        aims = self._covering(options, sizes, _first_open(options, sizes, self.ships, struck))
        fewest = _ROW
        for aim in aims:
            fewest = min(fewest, sizes[aim // _ROW])
        while not is_found:
            tries, roll = tries + 1, next_roll(roll)
            for ship in range(count):
                chosen[ship] = UNPLACED
            if tries <= _FAIR_TRIES and aims:
                aim = aims[below(roll, len(aims))]
                roll = next_roll(roll)
                # A ship with many berths is less likely to have just this one.
                if below(roll, sizes[aim // _ROW]) >= fewest:
                    continue
                chosen[aim // _ROW] = options[aim]
            elif aims:
                self._cover_all(options, sizes, chosen, struck, roll)
            is_found = self._complete(options, sizes, chosen, struck, next_roll(roll ^ tries))
        for ship in range(count if self.placed > start else 0):
            self.berths[start + ship] = chosen[ship]

    def _list_options(self, player: int, options: list[int], sizes: list[int]) -> Cells:
        """Each ship's berths that fit the shots, in its row of `options`. Returns the cells hit."""
        struck = missed = (0, 0)
        for ply in range(player, self.fired, 2):
            outcome, cell = divmod(self.shots[ply], CELLS)
            if outcome:
                struck = joined(struck, only(cell))
            else:
                missed = joined(missed, only(cell))
            if outcome >= SUNK:
                ship = outcome - SUNK
                for berth in range(2 * cell + 2):
                    hull = HULLS[self.ships[ship]][berth]
                    if meet(hull, only(cell)) and is_empty(less(hull, struck)):
                        if self.fits(self.ships[ship], berth):
                            options[ship * _ROW + sizes[ship]] = berth
                            sizes[ship] += 1
        for ship, length in enumerate(self.ships):
            for berth in range(0 if sizes[ship] else 2 * SIDE * self.height):
                hull = HULLS[length][berth]
                if not meet(hull, missed) and not is_empty(less(hull, struck)):
                    if self.fits(length, berth):
                        options[ship * _ROW + sizes[ship]] = berth
                        sizes[ship] += 1
        return struck

    def _covering(self, options: list[int], sizes: list[int], cell: Cells) -> list[int]:
        """The places in `options` of the berths that hold a cell."""
        return [
            at
            for ship in range(0 if is_empty(cell) else len(sizes))
            for at in range(ship * _ROW, ship * _ROW + sizes[ship])
            if meet(HULLS[self.ships[ship]][options[at]], cell)
        ]

    def _cover_all(
        self, options: list[int], sizes: list[int], chosen: list[int], struck: Cells, roll: int
    ) -> None:
        while not is_empty(struck):
            aims = self._covering(options, sizes, _lowest(struck))
            aims = [aim for aim in aims if chosen[aim // _ROW] == UNPLACED]
            if not aims:
                return
            roll = next_roll(roll)
            aim = aims[below(roll, len(aims))]
            chosen[aim // _ROW] = options[aim]
            struck = less(struck, HULLS[self.ships[aim // _ROW]][options[aim]])

    def _complete(
        self, options: list[int], sizes: list[int], chosen: list[int], struck: Cells, roll: int
    ) -> bool:
        """Place the other ships at random. False if two overlap, or a hit is left bare."""
        taken = (0, 0)
        for ship, length in enumerate(self.ships):
            if chosen[ship] == UNPLACED:
                roll = next_roll(roll)
                chosen[ship] = options[ship * _ROW + below(roll, sizes[ship])]
            if meet(HULLS[length][chosen[ship]], taken):
                return False
            taken = joined(taken, HULLS[length][chosen[ship]])
        return is_empty(less(struck, taken))


def _lowest(cells: Cells) -> Cells:
    return (cells[0] & -cells[0], 0) if cells[0] else (0, cells[1] & -cells[1])


def _first_open(options: list[int], sizes: list[int], ships: list[int], struck: Cells) -> Cells:
    """A hit that no ship with a single berth accounts for, if there is one."""
    for ship, length in enumerate(ships):
        if sizes[ship] == 1:
            struck = less(struck, HULLS[length][options[ship * _ROW]])
    return _lowest(struck)
