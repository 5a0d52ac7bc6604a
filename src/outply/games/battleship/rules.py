"""The rules: each player places a fleet in secret, ship by ship. Then they fire in turn.

A cell is 10 times its row plus its column. A berth is twice a ship's first cell, plus 1 if it runs
down. A set of cells is two words, of five rows each.
"""

from outply.games.dealt import Dealt

SIDE, CELLS = 10, 100
FIRST_BERTH = CELLS
"""A move is a cell to fire at, or this plus a berth."""
MISS, HIT, SUNK = range(3)
"""A shot is kept as its cell plus CELLS times one of these, and SUNK adds the ship's number."""
UNPLACED = -1
_HALF = CELLS // 2

Cells = tuple[int, int]


def cells_of(length: int, berth: int) -> list[int]:
    return [(berth >> 1) + step * (SIDE if berth & 1 else 1) for step in range(length)]


def only(cell: int) -> Cells:
    return (1 << cell, 0) if cell < _HALF else (0, 1 << cell - _HALF)


def _hull(length: int, berth: int) -> Cells:
    low, high = zip((0, 0), *(only(x) for x in cells_of(length, berth) if x < CELLS), strict=True)
    return sum(low), sum(high)


HULLS = [[_hull(length, berth) for berth in range(2 * CELLS)] for length in range(SIDE + 1)]


def joined(one: Cells, other: Cells) -> Cells:
    return one[0] | other[0], one[1] | other[1]


def meet(one: Cells, other: Cells) -> bool:
    return one[0] & other[0] | one[1] & other[1] != 0


def less(one: Cells, other: Cells) -> Cells:
    return one[0] & ~other[0], one[1] & ~other[1]


def is_empty(cells: Cells) -> bool:
    return cells[0] | cells[1] == 0


class Rules(Dealt):
    player_names = ("First", "Second")
    runtime_checks = False

    width: int
    height: int
    ships: list[int]
    berths: list[int]
    """The first player's, and then the second's."""
    placed: int
    shots: list[int]
    fired: int
    aimed: list[Cells]
    """Where each player has fired."""
    hits: list[int]

    def fits(self, length: int, berth: int) -> bool:
        row, column = divmod(berth >> 1, SIDE)
        if berth & 1:
            return length > 1 and row + length <= self.height and column < self.width
        return row < self.height and column + length <= self.width

    def hull(self, player: int, ship: int) -> Cells:
        berth = self.berths[player * len(self.ships) + ship]
        return (0, 0) if berth == UNPLACED else HULLS[self.ships[ship]][berth]

    def fleet(self, player: int) -> Cells:
        cells = (0, 0)
        for ship in range(len(self.ships)):
            cells = joined(cells, self.hull(player, ship))
        return cells

    def _suits(self, ship: int, berth: int, taken: Cells) -> bool:
        """A berth must also leave room for the ships that are still to come."""
        hull = HULLS[self.ships[ship]][berth]
        is_free = self.fits(self.ships[ship], berth) and not meet(hull, taken)
        return is_free and self.has_room(ship + 1, joined(taken, hull))

    def has_room(self, ship: int, taken: Cells) -> bool:
        """For this ship and all after it."""
        for berth in range(2 * SIDE * self.height if ship < len(self.ships) else 0):
            if self._suits(ship, berth, taken):
                return True
        return ship == len(self.ships)

    def moves(self) -> list[int]:
        found: list[int] = []
        if self.placed < len(self.berths):
            taken, ship = self.fleet(self.turn), self.placed % len(self.ships)
            for berth in range(2 * SIDE * self.height):
                if self._suits(ship, berth, taken):
                    found.append(FIRST_BERTH + berth)
            return found
        for cell in range(SIDE * self.height):
            if cell % SIDE < self.width and not meet(only(cell), self.aimed[self.turn]):
                found.append(cell)
        return found

    def play(self, move: int) -> None:
        if move >= FIRST_BERTH:
            self.berths[self.placed] = move - FIRST_BERTH
            self.placed += 1
            self.turn = self.placed // len(self.ships) % 2
            return
        self.aimed[self.turn], outcome = joined(self.aimed[self.turn], only(move)), MISS
        for ship in range(len(self.ships)):
            hull = self.hull(1 - self.turn, ship)
            if meet(hull, only(move)):
                outcome = SUNK + ship if is_empty(less(hull, self.aimed[self.turn])) else HIT
                self.hits[self.turn] += 1
        self.shots[self.fired] = move + CELLS * outcome
        self.fired, self.turn = self.fired + 1, 1 - self.turn

    def is_over(self) -> bool:
        return max(self.hits) == sum(self.ships)

    def utility(self) -> int:
        return 1 if self.hits[0] > self.hits[1] else -1

    def evaluate(self) -> float:
        return (self.hits[0] - self.hits[1]) / sum(self.ships)

    def view(self, player: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        own = self.berths[player * len(self.ships) : (player + 1) * len(self.ships)]
        return tuple(own), tuple(self.shots[: self.fired])
