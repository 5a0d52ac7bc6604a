"""Who owns what: money, deeds, buildings, mortgages and bankruptcy."""

from typing import Final

from outply.core.multiplayer import MultiplayerGame
from outply.games.landlord.squares import (
    DEEDS,
    FERRIES,
    GROUP_OF,
    GROUPS,
    HOUSE_COSTS,
    PRICES,
    RENTS,
    UTILITIES,
)

BANK, FOR_AUCTION = -1, -2
"""Owners. The bank's balance is the last in `cash`."""
HOTEL = 5
STARTING_CASH, HOUSES, HOTELS = 1500, 32, 12


class Estates(MultiplayerGame):
    players: Final[int]  # type: ignore[misc]

    def __init__(self, players: int) -> None:
        self.players = players
        self.cash = [STARTING_CASH] * players + [0]
        self.bankrupt = [False] * players
        self.owners = [BANK] * 40
        self.buildings = [0] * 40
        self.mortgaged = [False] * 40
        self.pardons = [BANK, BANK]
        """Who holds each deck's card that opens the jail."""
        self.houses, self.hotels = HOUSES, HOTELS

    def held(self, player: int, group: int) -> int:
        count = 0
        for square in GROUPS[group]:
            count += self.owners[square] == player
        return count

    def rent(self, square: int, dice: int) -> int:
        group = GROUP_OF[square]
        count = self.held(self.owners[square], group)
        if self.mortgaged[square]:
            return 0
        if group == FERRIES:
            return 25 << count - 1
        if group == UTILITIES:
            return dice * (10 if count == 2 else 4)
        is_doubled = count == len(GROUPS[group]) and not self.buildings[square]
        return RENTS[square][self.buildings[square]] * (2 if is_doubled else 1)

    def worth(self, player: int) -> int:
        """Cash, and deeds and buildings at their cost. A mortgaged deed counts for half."""
        total = self.cash[player]
        for square in DEEDS:
            if self.owners[square] == player:
                total += PRICES[square] // 2 if self.mortgaged[square] else PRICES[square]
                total += self.buildings[square] * HOUSE_COSTS[square]
        return total

    def raisable(self, player: int) -> int:
        """With every building sold and every deed mortgaged."""
        total = self.cash[player]
        for square in DEEDS:
            if self.owners[square] == player and not self.mortgaged[square]:
                total += (PRICES[square] + self.buildings[square] * HOUSE_COSTS[square]) // 2
        return total

    def _most_built(self, group: int) -> int:
        most = 0
        for square in GROUPS[group]:
            most = max(most, self.buildings[square])
        return most

    def _may_build(self, square: int) -> bool:
        """Evenly, on a whole set that has no mortgage, while the bank has the building."""
        level = self.buildings[square]
        if GROUP_OF[square] >= FERRIES or level == HOTEL:
            return False
        for other in GROUPS[GROUP_OF[square]]:
            is_own = self.owners[other] == self.owners[square]
            if not is_own or self.mortgaged[other] or self.buildings[other] < level:
                return False
        return (self.hotels if level == HOTEL - 1 else self.houses) > 0

    def _pay(self, payer: int, payee: int, amount: int) -> None:
        self.cash[payer] -= amount
        self.cash[payee] += amount

    def _set_buildings(self, square: int, level: int) -> None:
        old, self.buildings[square] = self.buildings[square], level
        self.houses += old % HOTEL - level % HOTEL
        self.hotels += old // HOTEL - level // HOTEL

    def _sell(self, square: int) -> None:
        """A hotel becomes four houses. Where the bank lacks them, the set comes down further."""
        while True:
            self._set_buildings(square, self.buildings[square] - 1)
            self._pay(BANK, self.owners[square], HOUSE_COSTS[square] // 2)
            if self.houses >= 0:
                return
            for other in GROUPS[GROUP_OF[square]]:
                square = other if self.buildings[other] > self.buildings[square] else square

    def _charge(self, payer: int, payee: int, amount: int) -> None:
        """Cash below 0 is a debt, which its player must then raise."""
        if amount <= self.cash[payer] or amount <= self.raisable(payer):
            self._pay(payer, payee, amount)
        else:
            self._go_bankrupt(payer, payee)

    def _go_bankrupt(self, player: int, creditor: int) -> None:
        """A rival takes all, and pays interest on the mortgages. The bank auctions the deeds."""
        self.bankrupt[player], interest = True, 0
        for square in DEEDS:
            if self.owners[square] == player:
                self._pay(BANK, player, self.buildings[square] * HOUSE_COSTS[square] // 2)
                self._set_buildings(square, 0)
                self.owners[square] = FOR_AUCTION if creditor == BANK else creditor
                self.mortgaged[square] &= creditor != BANK
                interest += interest_on(square) if self.mortgaged[square] else 0
        for deck in range(2):
            self.pardons[deck] = creditor if self.pardons[deck] == player else self.pardons[deck]
        self._pay(player, creditor if self.cash[player] > 0 else BANK, self.cash[player])
        if creditor != BANK:
            self._pay(creditor, BANK, min(interest, self.raisable(creditor)))


def interest_on(square: int) -> int:
    """A tenth of its mortgage, rounded up."""
    return (PRICES[square] + 19) // 20


def cost_to_lift(square: int) -> int:
    return PRICES[square] // 2 + interest_on(square)
