"""The course of a turn. A move is four ints: its kind, and up to three details."""

from outply.core.game import CHANCE
from outply.games.landlord import squares
from outply.games.landlord.estates import BANK, FOR_AUCTION, HOTEL, Estates, cost_to_lift
from outply.games.landlord.squares import (
    CARDS,
    DECK_OF,
    DECK_SIZE,
    DEEDS,
    FERRIES,
    GROUP_OF,
    GROUPS,
    HOUSE_COSTS,
    JAIL,
    PRICES,
)

Move = tuple[int, int, int, int]
ROLL, BAIL, USE_PARDON, BUILD, SELL, MORTGAGE, LIFT, OFFER, ACCEPT, REFUSE = range(10)
"""An offer has the street that is wanted, the one that is given or 0, and the cash."""
BUY, DECLINE, BID, PASS, THROW, DRAW = range(10, 16)
"""A throw has its total, and whether it is a double."""
MANAGING, BUYING, BIDDING, TRADING, THROWING, DRAWING, BILLING = range(7)
"""The stages. Chance moves in the last three."""
SALARY, FINE = 200, 50
_RAISES = 20, 100
_TURNS_BETWEEN_OFFERS = 3
_THROWS = tuple(sorted({(THROW, x + y, int(x == y), 0) for x in range(1, 7) for y in range(1, 7)}))


class Rules(Estates):
    def __init__(self, players: int, rounds: int) -> None:
        super().__init__(players)
        self.rounds_left, self.stage, self.roller, self.decider = rounds, MANAGING, 0, 0
        self.places = [0] * players
        self.tries = [0] * players
        """In jail, the throws that each has left. Otherwise 0."""
        self.waits = [0] * players
        """The turns until each may make another offer."""
        self.refusals = [0] * FERRIES
        """For each set. Each makes the next offer for it larger."""
        self.dice = self.doubles = 0
        """The last throw's total, and the doubles in a row that earn another."""
        self.drawn = [0, 0]
        """A bit for each card since its deck was shuffled."""
        self.lot = self.given = self.price = 0
        """The square at stake in a purchase, an auction or an offer, and what is bid for it."""
        self.leader, self.bidder, self.passed = BANK, 0, 0

    def is_over(self) -> bool:
        return self.rounds_left <= 0 or sum(self.bankrupt) >= self.players - 1

    def utility(self) -> list[float]:
        """1 for the richest and -1 for the rest, or twice a tied player's share, less 1."""
        worths = [-1 if self.bankrupt[x] else self.worth(x) for x in range(self.players)]
        most = max(worths)
        return [2 * (each == most) / worths.count(most) - 1 for each in worths]

    def odds(self, move: Move) -> int:
        if move[0] == DRAW or move[2]:
            return 1
        return 6 - abs(move[1] - 7) - (move[1] + 1) % 2

    def moves(self) -> list[Move]:
        player, stage = self.turn, self.stage
        if player == CHANCE and stage == DRAWING:
            deck = DECK_OF[self.places[self.roller]]
            left = [card for card in range(DECK_SIZE) if not self.drawn[deck] >> card & 1]
            return [(DRAW, deck * DECK_SIZE + card, 0, 0) for card in left]
        if player == CHANCE:
            return list(_THROWS)
        cash = self.cash[player]
        if cash < 0:
            return self._ways_to_raise(player)
        if stage == MANAGING:
            return self._dealings(player)
        if stage == TRADING:
            return [(REFUSE, 0, 0, 0), (ACCEPT, 0, 0, 0)]
        if stage == BIDDING:
            bids = [(BID, self.price + x, 0, 0) for x in _RAISES if self.price + x <= cash]
            return [(PASS, 0, 0, 0), *bids]
        if cash >= PRICES[self.lot]:
            return [(BUY, 0, 0, 0), (DECLINE, 0, 0, 0)]
        if self.raisable(player) < PRICES[self.lot]:
            return [(DECLINE, 0, 0, 0)]
        return [(DECLINE, 0, 0, 0), *self._ways_to_raise(player)]

    def _ways_to_raise(self, player: int) -> list[Move]:
        found = []
        for square in DEEDS:
            if self.owners[square] == player and not self.mortgaged[square]:
                most = self._most_built(GROUP_OF[square])
                if self.buildings[square] == most:
                    found.append((SELL if most else MORTGAGE, square, 0, 0))
        return found

    def _dealings(self, player: int) -> list[Move]:
        found, cash, is_short = [(ROLL, 0, 0, 0)], self.cash[player], False
        if self.tries[player] and cash >= FINE:
            found.append((BAIL, 0, 0, 0))
        if self.tries[player] and player in self.pardons:
            found.append((USE_PARDON, 0, 0, 0))
        for square in DEEDS:
            if self.owners[square] == player:
                if self.mortgaged[square] and cash >= cost_to_lift(square):
                    found.append((LIFT, square, 0, 0))
                elif self._may_build(square) and cash >= HOUSE_COSTS[square]:
                    found.append((BUILD, square, 0, 0))
                else:
                    is_short |= self._may_build(square)
        if is_short:
            found += [move for move in self._ways_to_raise(player) if move[0] == MORTGAGE]
        return found if self.waits[player] else found + self._offers(player)

    def _missing_street(self, player: int, group: int) -> int:
        """The last of a set, if a rival has it with no mortgage. Otherwise 0."""
        if self.held(player, group) == len(GROUPS[group]) - 1:
            for square in GROUPS[group]:
                if player != self.owners[square] >= 0 and not self.mortgaged[square]:
                    return square
        return 0

    def _offers(self, player: int) -> list[Move]:
        """For a street that completes a set: one that completes the owner's, or else cash."""
        found: list[Move] = []
        for group in range(FERRIES):
            if wanted := self._missing_street(player, group):
                owner, extra = self.owners[wanted], self.refusals[group] * PRICES[wanted]
                streets = [self._missing_street(owner, x) for x in range(FERRIES) if x != group]
                swaps = [(OFFER, wanted, x, extra) for x in streets if self.owners[x] == player]
                found += swaps or [(OFFER, wanted, 0, 2 * PRICES[wanted] + extra)]
        return [offer for offer in found if offer[3] <= self.cash[player]]

    def play(self, move: Move) -> None:
        kind, detail, player = move[0], move[1], self.turn
        self.decider = self.decider if player == CHANCE else player
        if kind == THROW:
            self._throw(detail, move[2] != 0)
        elif kind == DRAW:
            self._draw(detail)
        elif kind == OFFER:
            self.stage, self.waits[player] = TRADING, _TURNS_BETWEEN_OFFERS
            self.lot, self.given, self.price = detail, move[2], move[3]
        elif kind < OFFER:
            self._manage(player, kind, detail)
        else:
            self._answer(player, kind, detail)
        self.turn = self._next_to_move()

    def _next_to_move(self) -> int:
        for player in range(self.players):
            if self.cash[player] < 0:
                return player
        if self.stage == TRADING:
            return self.owners[self.lot]
        if self.stage == BIDDING:
            return self.bidder
        return CHANCE if self.stage >= THROWING else self.roller

    def _manage(self, player: int, kind: int, square: int) -> None:
        if kind == ROLL:
            self.stage = THROWING
        elif kind == BAIL:
            self._pay(player, BANK, FINE)
            self.tries[player] = 0
        elif kind == USE_PARDON:
            self.pardons[self.pardons.index(player)], self.tries[player] = BANK, 0
        elif kind == BUILD:
            self._pay(player, BANK, HOUSE_COSTS[square])
            self._set_buildings(square, self.buildings[square] + 1)
        elif kind == SELL:
            self._sell(square)
        else:
            self._pay(player, BANK, cost_to_lift(square) if kind == LIFT else -PRICES[square] // 2)
            self.mortgaged[square] = kind == MORTGAGE

    def _answer(self, player: int, kind: int, bid: int) -> None:
        if kind == ACCEPT:
            self._pay(self.roller, player, self.price)
            self.owners[self.lot] = self.roller
            self.owners[self.given] = player if self.given else BANK
        if kind in (ACCEPT, REFUSE):
            self.refusals[GROUP_OF[self.lot]] += kind == REFUSE
            self.stage, self.lot, self.given, self.price = MANAGING, 0, 0, 0
            return
        if kind == BUY:
            self._pay(player, BANK, PRICES[self.lot])
            self.owners[self.lot] = player
        elif kind == DECLINE:
            self.owners[self.lot] = FOR_AUCTION
        elif kind == BID:
            self.leader, self.price = player, bid
        else:
            self.passed |= 1 << player
        if kind in (BUY, DECLINE) or not self._calls_bidder(player + 1):
            self._finish_roll()

    def _calls_bidder(self, start: int) -> bool:
        """If nobody can bid more, the leader takes the lot."""
        for step in range(self.players):
            player = (start + step) % self.players
            is_in = player != self.leader and not self.passed >> player & 1
            if is_in and self.cash[player] >= self.price + _RAISES[0]:
                self.stage, self.bidder = BIDDING, player
                return True
        self._pay(self.leader, BANK, self.price)
        self.owners[self.lot] = self.leader
        self.leader, self.bidder, self.price, self.passed = BANK, 0, 0, 0
        return False

    def _finish_roll(self) -> None:
        for square in DEEDS:
            if self.owners[square] == FOR_AUCTION:
                self.lot = square
                if self._calls_bidder(self.roller + 1):
                    return
        self.stage, self.lot, self.dice = MANAGING, 0, 0
        if self.doubles and not self.bankrupt[self.roller]:
            return
        self.doubles, self.waits[self.roller] = 0, max(self.waits[self.roller] - 1, 0)
        for _ in range(self.players):
            self.roller = (self.roller + 1) % self.players
            self.rounds_left -= self.roller == 0
            if not self.bankrupt[self.roller]:
                return

    def _throw(self, total: int, is_double: bool) -> None:
        player, was_jailed = self.roller, self.tries[self.roller] > 0
        if self.stage == BILLING:
            self._charge(player, self.owners[self.places[player]], 10 * total)
            self._finish_roll()
            return
        self.dice, self.doubles = total, self.doubles + 1 if is_double and not was_jailed else 0
        self.tries[player] = self.tries[player] - 1 if was_jailed and not is_double else 0
        if was_jailed and not is_double and not self.tries[player]:
            self._charge(player, BANK, FINE)
        if self.doubles == 3:
            self._jail()
        if self.tries[player] or self.bankrupt[player]:
            self._finish_roll()
        else:
            self._advance((self.places[player] + total) % 40, 1)

    def _jail(self) -> None:
        self.places[self.roller], self.tries[self.roller], self.doubles = JAIL, 3, 0

    def _advance(self, square: int, factor: int) -> None:
        self._pay(BANK, self.roller, SALARY if square < self.places[self.roller] else 0)
        self._land(square, factor)

    def _land(self, square: int, factor: int) -> None:
        """The rent is multiplied by the factor. With 0, it is ten times a new throw."""
        player, owner = self.roller, self.owners[square]
        self.places[player] = square
        is_let = player != owner >= 0 and not self.mortgaged[square]
        if DECK_OF[square] >= 0 or (is_let and not factor):
            self.stage = BILLING if is_let else DRAWING
            return
        if PRICES[square] and owner == BANK:
            self.stage, self.lot = BUYING, square
            return
        if is_let:
            self._charge(player, owner, factor * self.rent(square, self.dice))
        elif square == squares.ARREST:
            self._jail()
        elif squares.TAXES[square]:
            self._charge(player, BANK, squares.TAXES[square])
        self._finish_roll()

    def _draw(self, card: int) -> None:
        player, place, deck = self.roller, self.places[self.roller], card // DECK_SIZE
        self.drawn[deck] = (self.drawn[deck] | 1 << card % DECK_SIZE) % ((1 << DECK_SIZE) - 1)
        effect, amount, _ = CARDS[card]
        if effect == squares.ADVANCE:
            self._advance(amount, 1)
        elif effect == squares.TO_FERRY:
            self._advance(((place + 5) // 10 * 10 + 5) % 40, 2)
        elif effect == squares.TO_UTILITY:
            self._advance(28 if 12 < place < 28 else 12, 0)
        elif effect == squares.BACK:
            self._land(place - amount, 1)
        else:
            self._obey(player, card)
            self._finish_roll()

    def _obey(self, player: int, card: int) -> None:
        effect, amount, for_hotel = CARDS[card]
        if effect == squares.TO_JAIL:
            self._jail()
        elif effect == squares.PARDON:
            holder = self.pardons[card // DECK_SIZE]
            self.pardons[card // DECK_SIZE] = player if holder == BANK else holder
        elif effect == squares.MONEY:
            self._charge(player, BANK, -amount)
        elif effect == squares.REPAIRS:
            levels = [self.buildings[x] for x in DEEDS if self.owners[x] == player]
            self._charge(
                player, BANK, sum([for_hotel if x == HOTEL else amount * x for x in levels])
            )
        else:
            for other in range(self.players):
                if other != player and not (self.bankrupt[other] or self.bankrupt[player]):
                    payer, payee = (other, player) if amount > 0 else (player, other)
                    self._charge(payer, payee, abs(amount))
