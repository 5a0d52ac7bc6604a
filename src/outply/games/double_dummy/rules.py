"""The rules of play in bridge, with all four hands open."""

from collections.abc import Iterator

from outply.core.game import Game
from outply.games.double_dummy.cards import NO_TRUMPS, suit_numbered, suit_of

CARD_BITS, CARDS_IN_A_WORD = 6, 10


class Rules(Game):
    """Seats run from North, 0, to West. The declarer's side is MAX."""

    hands: list[int] = [0, 0, 0, 0]
    trump_suit: int = 0
    """The whole suit, as a set of cards."""
    declaring: int = 2
    """The declarer's seat."""
    opener: int = 3
    seat: int = 3
    """The hand that plays next."""
    won: int = 0
    """By the declarer's side."""
    table: int = 0
    """The cards of this trick."""
    led: int = 0
    """Its suit, or every card before the lead."""
    winning: int = 0
    """Its best card so far, as a set."""
    winner: int = 0
    count: int = 0
    log: list[int] = [0, 0, 0, 0, 0, 0]
    """The `count` cards played, packed so that a state is small and of one size."""

    def begin(self, strain: int, declarer: int, opener: int) -> None:
        """Before the first lead."""
        self.trump_suit, self.declaring = suit_numbered(strain), declarer
        self.seat = self.opener = opener
        self.turn = (opener ^ declarer) & 1

    def strain(self) -> int:
        return self.trump_suit.bit_length() >> 4 if self.trump_suit else NO_TRUMPS

    def playable(self) -> int:
        hand = self.hands[self.seat]
        return hand & self.led or hand

    def moves(self) -> Iterator[int]:
        cards = self.playable()
        while cards:
            # By suit, and from the top.
            card = (cards & suit_of((cards & -cards).bit_length() - 1)).bit_length() - 1
            cards ^= 1 << card
            yield card

    def beaters(self) -> int:
        """The cards that would now be winning the trick."""
        if not self.table:
            return -1
        suit = suit_of(self.winning.bit_length() - 1)
        return suit & -self.winning | self.trump_suit & ~suit

    def play(self, card: int) -> None:
        bit, seat = 1 << card, self.seat
        if bit & self.beaters():
            self.winning, self.winner = bit, seat
        self.led = self.led or suit_of(card)
        self.hands[seat] ^= bit
        self.table |= bit
        self.log[self.count // CARDS_IN_A_WORD] |= card << self.count % CARDS_IN_A_WORD * CARD_BITS
        self.count += 1
        self.seat = seat + 1 & 3
        if not self.count & 3:
            self.seat, self.table, self.led = self.winner, 0, 0
            self.won += (self.winner ^ self.declaring ^ 1) & 1
        self.turn = (self.seat ^ self.declaring) & 1

    def is_over(self) -> bool:
        return not self.hands[self.seat]

    def utility(self) -> int:
        return self.won

    def tricks_left(self) -> int:
        return self.hands[self.seat].bit_count()

    def tricks_in_all(self) -> int:
        return self.tricks_left() + self.count // 4

    def cards_played(self) -> list[int]:
        places = (divmod(number, CARDS_IN_A_WORD) for number in range(self.count))
        return [self.log[word] >> CARD_BITS * place & 63 for word, place in places]

    def history(self) -> list[tuple[int, int]]:
        """Each card that has been played, after the seat that played it."""
        replay, found = Rules(), []
        replay.begin(self.strain(), self.declaring, self.opener)
        for card in self.cards_played():
            found.append((replay.seat, card))
            replay.play(card)
        return found

    def dealt(self) -> list[int]:
        hands = self.hands[:]
        for seat, card in self.history():
            hands[seat] |= 1 << card
        return hands
