"""What makes the search of a deal fast: the hooks of partition search, and those that order it."""

from collections.abc import Iterator

from outply.core.partitioned import Partitioned
from outply.games.double_dummy import ordering
from outply.games.double_dummy.cards import PACK, SUIT, and_above, and_below, run_from, suit_of
from outply.games.double_dummy.rules import Rules
from outply.games.double_dummy.sure_tricks import quick_tricks, trump_tricks


class Shortcuts(Rules, Partitioned):
    """A part is a card. With one card, all the higher ones of its suit matter too."""

    def _in_play(self) -> int:
        return self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]

    def _passable(self) -> int:
        """The mover's cards, and those that can no longer come between two of them."""
        others = self._in_play() ^ self.hands[self.seat]
        return PACK & ~(others | (self.winning if self.table else 0))

    def _touching(self, card: int) -> int:
        return run_from(card, self._passable()) & self.hands[self.seat]

    def candidate_moves(self) -> Iterator[int]:
        """One of each run of touching cards: the top if it would be winning, or else the bottom."""
        cards, passable, beaters = self.playable(), self._passable(), self.beaters()
        while cards:
            lowest = cards & -cards
            run = cards & (passable ^ passable + lowest)
            cards ^= run
            yield (run if run & beaters else lowest).bit_length() - 1

    def move_priority(self, card: int) -> int:
        return ordering.priority(self, card)

    def rough_key(self) -> int:
        """The hand that leads or discards, or else the cards of the suit that was led."""
        own, place = self.hands[self.seat], self.count & 3
        if own & self.led:
            return self._in_play() & self.led ^ self.winning << 1 ^ self.seat << 13 ^ place << 29
        ruff = self.winning & self.trump_suit
        return own ^ ruff << 1 ^ self.winner << 13 ^ place << 29 if place else own

    def evaluate(self) -> float:
        """By the points of the highest cards that are left, and the number of trumps."""
        hands, side, left = self.hands, self.declaring & 1, self.tricks_left()
        cards, ours, points = self._in_play(), hands[side] | hands[side + 2], 0
        fit = 2 * (ours & self.trump_suit).bit_count() - (cards & self.trump_suit).bit_count()
        for weight in (4, 3, 2, 1):
            tops = cards & ~(and_below(cards) >> 1 & PACK)
            points += weight * (2 * (tops & ours).bit_count() - tops.bit_count())
            cards ^= tops
        lead = 0.19 * points + 0.5 * fit if self.trump_suit else 0.3 * points - 0.7
        lead = lead * left / 13 + (-0.1 if self.turn else 0.4)
        return self.won + min(max(left / 2 + lead, 0.0), float(left))

    def max_plies_left(self) -> int:
        return self._in_play().bit_count()

    def value_bounds(self) -> tuple[int, int]:
        return self.won, self.won + self.tricks_left()

    def table_key(self) -> tuple[int, int, int, int, int, int]:
        """Without the order of the cards played."""
        north, east, south, west = self.hands
        trick = self.winning.bit_length() << 8 | self.led.bit_length() << 2 | self.winner
        return north, east, south, west, self.won << 2 | self.seat, trick if self.table else 0

    def outline(self) -> int:
        """The lengths of the suits. A hand's clubs follow from the rest."""
        if self.table:
            return -1
        key = ((self.strain() << 1 | self.declaring & 1) << 2 | self.seat) << 4 | self.tricks_left()
        for hand in self.hands:
            for shift in (0, 16, 32):
                key = key << 4 | (hand >> shift & SUIT).bit_count()
        return key

    def details(self) -> tuple[int, int, int]:
        _, east, south, west = self.hands
        return self._in_play(), east | west, south | west

    def banked(self) -> int:
        return self.won

    def back_up(self, card: int, mattered: int, is_cut: bool) -> int:
        """A card's rank matters if it wins a trick over another of its suit."""
        bit = 1 << card
        if self.count & 3 == 3:
            mattered &= self._in_play() ^ bit
            best = bit if bit & self.beaters() else self.winning
            if (self.table | bit) & suit_of(best.bit_length() - 1) != best:
                mattered |= best
            mattered = and_above(mattered)
        if not is_cut and self._touching(card) & mattered:
            mattered |= and_above(self._touching(card))
        return mattered

    def stands_for(self, card: int, other: int, mattered: int) -> bool:
        """One small card of a suit is as good as another."""
        if (card ^ other) & 48 or mattered >> card & 1:
            return False
        return not self._touching(other) & mattered

    def quick_test(self, target: int) -> tuple[int, int]:
        if self.table:
            return 0, 0
        hands, seat, trumps, left = self.hands, self.seat, self.trump_suit, self.tricks_left()
        sign, wanted = 1, target - self.won
        if self.turn:
            sign, wanted = -1, left + 1 - wanted
        if not 0 < wanted <= left:
            return (sign if wanted <= 0 else -sign), 0
        ours, theirs = (hands[seat], hands[seat ^ 2]), (hands[seat ^ 1], hands[seat ^ 3])
        if trumps:
            for hand in ours:
                shown = trump_tricks(hand & trumps, (theirs[0] | theirs[1]) & trumps, wanted)
                if shown >= 0:
                    return sign, and_above(shown)
            for hand in theirs:
                shown = trump_tricks(hand & trumps, (ours[0] | ours[1]) & trumps, left + 1 - wanted)
                if shown >= 0:
                    return -sign, and_above(shown)
        shown = quick_tricks(ours[0], ours[1], theirs[0], theirs[1], trumps, wanted)
        return (sign, and_above(shown)) if shown >= 0 else (0, 0)
