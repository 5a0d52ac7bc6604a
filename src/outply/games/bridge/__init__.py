"""Bridge: the play of a contract, by four seats of which each sees only its own share."""

from collections.abc import Iterator
from typing import Any, Self

from outply.core.game import CHANCE
from outply.core.multiplayer import MultiplayerGame
from outply.core.narrated import Narrated
from outply.core.open_handed import OpenHanded
from outply.errors import IllegalMoveError, OptionError, PositionError, excerpt
from outply.games.bridge.fitting import ANY_SEAT, fitting_contract
from outply.games.dealt import below, next_roll
from outply.games.double_dummy import DoubleDummy, as_position_error, notation, play_all, scoring
from outply.games.double_dummy.cards import PACK
from outply.games.double_dummy.notation import SEATS, VULNERABILITIES, Contract

_DEALT = 64
"""Added to a card, it is the move of chance that deals it."""
_SOUTH = 2
_MOST_TRIES = 500


class Bridge(MultiplayerGame, OpenHanded, Narrated):
    """The play of a contract, for its duplicate score. There is no bidding."""

    players = 4
    teams = (0, 1, 0, 1)
    player_names = SEATS
    evaluation_unit = 100
    runtime_checks = False
    turn: int = CHANCE

    def __init__(
        self, contract: str | None = None, declarer: str | None = None, vulnerable: str = "None"
    ) -> None:
        bid, seat = (Contract(0, 0), None) if contract is None else notation.contract_of(contract)
        if declarer is not None and seat not in (None, notation.seat_of("declarer", declarer)):
            raise OptionError(f"The contract {contract} names another declarer than {declarer}.")
        seat = seat if declarer is None else notation.seat_of("declarer", declarer)
        self.picks_contract, self.picks_declarer = not bid.level, not bid.level and seat is None
        self.level, self.doubles = bid.level, bid.doubles
        self.vulnerability = notation.vulnerability_of(vulnerable)
        self.deal = DoubleDummy()
        self.deal.hands = [0, 0, 0, 0]
        self._declare(_SOUTH if seat is None else seat, bid.strain)
        self.spent = [0, 0, 0, 0]
        """The cards that each seat has played."""
        self.voids = [0, 0, 0, 0]
        """The suits to which it has failed to follow."""

    def _declare(self, declarer: int, strain: int) -> None:
        self.deal.begin(strain, declarer, declarer + 1 & 3)

    def _in_play(self) -> int:
        return sum(self.deal.hands)

    def moves(self) -> Iterator[int]:
        if self.turn != CHANCE:
            yield from self.deal.moves()
            return
        left = PACK ^ self._in_play()
        yield from (_DEALT + card for card in range(_DEALT) if left >> card & 1)

    def play(self, move: int) -> None:
        deal = self.deal
        if self.turn != CHANCE:
            self.spent[deal.seat] |= 1 << move
            self.voids[deal.seat] |= 0 if deal.led >> move & 1 else deal.led
            deal.play(move)
            self._follow()
            return
        deal.hands[self._in_play().bit_count() & 3] |= 1 << move - _DEALT
        if self._in_play() == PACK:
            if self.picks_declarer:  # The table is turned, so that the first seat declares.
                shift, hands = self._fitting()[0], deal.hands[:]
                for seat in range(4):
                    deal.hands[seat] = hands[seat + shift & 3]
            self._begin()

    def _fitting(self) -> tuple[int, int, int]:
        hands = [self.deal.hands[seat] | self.spent[seat] for seat in range(4)]
        return fitting_contract(hands, ANY_SEAT if self.picks_declarer else self.deal.declaring)

    def _begin(self) -> None:
        if self.picks_contract:
            declarer, self.level, strain = self._fitting()
            self._declare(declarer, strain)
        self._follow()

    def _follow(self) -> None:
        """The declarer plays dummy's cards."""
        seat = self.deal.seat
        self.turn = seat ^ 2 if seat == self.deal.declaring ^ 2 else seat

    def is_over(self) -> bool:
        return self.turn != CHANCE and self.deal.is_over()

    def utility(self) -> tuple[int, int, int, int]:
        return self.open_result(self.deal.won)

    # What is hidden.

    def shown_to(self, player: int) -> int:
        """The other seat whose hand a player sees: after the lead, dummy's. Or else its own."""
        dummy = self.deal.declaring ^ 2
        return player if not self.deal.count else dummy ^ 2 if player == dummy else dummy

    def view(self, player: int) -> Any:
        if self.turn == CHANCE:
            return ()
        deal, log = self.deal, self.deal.log
        hands = deal.hands[player], deal.hands[self.shown_to(player)], self._in_play()
        return hands, deal.declaring, self.level, deal.strain(), deal.count, tuple(log)

    def resample(self, player: int, roll: int) -> None:
        """A contract that was picked tells of the hands, as an auction would."""
        if self.turn == CHANCE:
            return
        wanted = self.deal.declaring, self.level, self.deal.strain()
        hidden = [seat for seat in range(4) if seat not in (player, self.shown_to(player))]
        for _ in range(_MOST_TRIES):
            roll = self._redeal(hidden, roll)
            if not self.picks_contract or self._fitting() == wanted:
                return

    def _redeal(self, hidden: list[int], roll: int) -> int:
        """Once a void has shown, only two hands are hidden, so the other has all of that suit."""
        hands = self.deal.hands
        left, places = sum(hands[seat] for seat in hidden), list[int]()
        forced = [left & self.voids[other] for other in hidden[::-1]]
        for number, seat in enumerate(hidden):
            places += [seat] * (hands[seat].bit_count() - forced[number].bit_count())
            hands[seat] = forced[number]
        left -= sum(forced)
        while places:
            roll, card = next_roll(roll), left & -left
            hands[places.pop(below(roll, len(places)))] |= card
            left ^= card
        return roll

    def first_state(self) -> Self:
        return type(self)(**self._settings())

    def open_game(self) -> DoubleDummy:
        return self.deal.copy()

    def open_result(self, value: float) -> tuple[int, int, int, int]:
        """In an ending, the tricks that are not there count as the declarer's."""
        deal, side = self.deal, self.deal.declaring & 1
        tricks = int(value + 0.5) + 13 - deal.tricks_in_all()
        is_vulnerable = bool(self.vulnerability >> side & 1)
        own = scoring.score(self.level, deal.strain(), self.doubles, is_vulnerable, tricks)
        own = -own if side else own
        return own, -own, own, -own

    def candidate_moves(self) -> Iterator[int]:
        return self.moves() if self.turn == CHANCE else self.deal.candidate_moves()

    # How people read it.

    def contract(self) -> Contract:
        return Contract(self.level, self.deal.strain(), self.doubles)

    def title(self) -> str:
        is_vulnerable = self.vulnerability >> (self.deal.declaring & 1) & 1
        return f"{self.contract()}{', vulnerable,' * is_vulnerable}"

    def seats_seen(self, player: int) -> set[int]:
        return {player, self.shown_to(player)}

    def _settings(self) -> dict[str, Any]:
        return {
            "contract": None if self.picks_contract else str(self.contract()),
            "declarer": None if self.picks_declarer else "NESW"[self.deal.declaring],
            "vulnerable": VULNERABILITIES[self.vulnerability],
        }

    def position(self) -> str:
        """While the cards are being dealt, they stand in place of the deal."""
        if self.turn != CHANCE:
            deal = notation.deal_text(self.deal.dealt())
            return notation.position_text(deal, self._settings(), self.deal.cards_played())
        hands = list(map(notation.cards_in, self.deal.hands))
        cards = [hands[x & 3][x >> 2] for x in range(self._in_play().bit_count())]
        return notation.position_text("", self._settings(), cards)

    def set_position(self, text: str) -> None:
        settings = self._settings()
        deal, given, cards = notation.read_position(text, tuple(settings))
        with as_position_error():
            if "contract" in given and notation.contract_of(given["contract"])[1] is not None:
                settings["declarer"] = None
            state = type(self)(**settings | given)
        if deal:
            state.deal.hands = notation.hands_of(deal)
            state._begin()
        elif cards and "vulnerable" not in given:
            raise PositionError(f"A position starts with a deal, and this is {excerpt(text)}.")
        play_all(state, cards)
        vars(self).update(vars(state))

    def move_name(self, move: int) -> str:
        return notation.card_name(move)

    def parse_move(self, text: str) -> int:
        if self.turn != CHANCE:
            return self.deal.parse_move(text)
        if (card := notation.card_named(text)) is None or self._in_play() >> card & 1:
            raise IllegalMoveError(f"{excerpt(text)} is not a card that is left to deal.")
        return _DEALT + card

    def narrate(self, move: int, player: int) -> str:
        return "" if self.turn == CHANCE else self.deal.narrate(move, player)

    def view_text(self, player: int) -> str:
        if self.turn == CHANCE:
            return "The cards are being dealt."
        return self.deal.picture(self.title(), self.seats_seen(player))

    def __str__(self) -> str:
        is_dealing = self.turn == CHANCE
        return self.view_text(0) if is_dealing else self.deal.picture(self.title(), range(4))

    def diagram(self) -> str:
        return self.deal.diagram()

    def __repr__(self) -> str:
        return f"outply.load('bridge', {self.position()!r})"
