"""Which card to try first. The weights were fitted to make searches of random deals small."""

from outply.games.double_dummy.cards import highest, suit_of
from outply.games.double_dummy.rules import Rules

_ABOVE_ANY_RANK = 64


def priority(state: Rules, card: int) -> int:
    if not state.table:
        return _of_suit_to_lead(state, suit_of(card)) + _of_lead(state, card)
    if state.hands[state.seat] & state.led or 1 << card & state.trump_suit:
        return _of_reply(state, card)
    return _of_discard(state, card)


def _holdings(state: Rules, suit: int) -> tuple[int, int, int, int]:
    """The mover's, and the others' in turn."""
    hands, seat = state.hands, state.seat
    return (
        hands[seat] & suit,
        hands[seat + 1 & 3] & suit,
        hands[seat ^ 2] & suit,
        hands[seat + 3 & 3] & suit,
    )


def _of_suit_to_lead(state: Rules, suit: int) -> int:
    """A proof must answer every reply, so the fewer the better."""
    own, left, mate, right = _holdings(state, suit)
    own_trumps, left_trumps, mate_trumps, right_trumps = _holdings(state, state.trump_suit)
    lengths = own.bit_count(), mate.bit_count()
    merit = -27 * left.bit_count() - 37 * right.bit_count() + 14 * max(lengths)
    merit += -268 * (not left) - 327 * (not right) - 2 * min(lengths)
    if state.trump_suit & suit:
        lead = sum(lengths) - (left | right).bit_count()
        return merit - 39 - 63 * (lead > 0) - 25 * (lead > 2) - 38 * (not mate)
    if own_trumps and lengths[0] == 1:
        merit += 119 * (lengths[1] > 1) + 14 * (own_trumps.bit_count() > mate_trumps.bit_count())
    if mate_trumps and lengths[1] == 1 < lengths[0]:
        merit += 49
    merit += -6 * bool(left_trumps and left.bit_count() == 1)
    return merit - 17 * bool(right_trumps and right.bit_count() == 1)


def _of_lead(state: Rules, card: int) -> int:
    own, left, mate, right = _holdings(state, suit := suit_of(card))
    _, left_trumps, mate_trumps, right_trumps = _holdings(state, state.trump_suit & ~suit)
    bit, cards, theirs = 1 << card, own | left | mate | right, left | right
    first = highest(cards)
    second = highest(cards ^ first)
    third = highest(cards ^ first ^ second)
    low = -(cards & bit - 1).bit_count()
    left_ruff, right_ruff = 0 if left else left_trumps, 0 if right else right_trumps
    if not mate and mate_trumps > left_ruff | right_ruff:
        return 323 + 9 * low + 90 * (bit > theirs) - 31 * bool(left_ruff) - 57 * bool(right_ruff)
    if left_ruff | right_ruff:
        return (-299 if right_ruff else -231) + 11 * low + 28 * (own | mate > theirs)
    if bit > theirs:
        merit = 213 - 6 * low - 140 * bool(second & right and right != second)
        merit += 27 * bool(second & left and left != second) - 34 * bool(second & own)
        merit += 31 * bool(second & mate) + 2 * bool(state.trump_suit) - 21 * (not mate)
        return merit - 76 * (mate > theirs and mate.bit_count() < own.bit_count())
    if mate > theirs:
        merit = 345 + 9 * low + 118 * bool(second & left) - 46 * bool(second & right)
        merit += 47 * bool(second & own) + 45 * bool(second & mate) + 87 * bool(state.trump_suit)
        merit += 39 * bool(second & left and third & (own | mate))
        return merit + 38 * (mate.bit_count() > own.bit_count())
    merit = 10 * low - 21 * bool(first & own) + 17 * bool(first & left)
    if second & mate:
        return merit + (194 if first & left else -55) + 107 * bool(third & (own | mate))
    if second & own:
        return merit + (9 + 169 * (bit >= third) if third & (own | mate) else -95)
    merit += -28 * bool(third & mate and not (first | second) & right)
    return merit - 48 * bool(third & own) - 36 * bool(second & left)


def _strength(state: Rules, bit: int) -> int:
    return bit.bit_length() + (_ABOVE_ANY_RANK if bit & state.trump_suit else 0)


def _best_of(state: Rules, seat: int) -> int:
    cards = state.hands[seat & 3]
    return _strength(state, highest(cards & state.led or cards & state.trump_suit))


def _of_reply(state: Rules, card: int) -> int:
    """Following suit, or ruffing. A card that cannot win counts 0, less its rank."""
    seat, place, bit = state.seat, state.count & 3, 1 << card
    own, winning = _strength(state, bit), _strength(state, state.winning)
    is_ruff, low = not bit & state.led, -10 * (card & 15)
    if own < winning:
        return low - 1000 * is_ruff
    threat = _best_of(state, seat + 1) if place < 3 else 0
    if place > 1 and state.winner == seat ^ 2 and winning > threat:
        return low - (596 if is_ruff else 200)
    if place == 1 and _best_of(state, seat + 2) > max(threat, winning):
        return low - 26 * is_ruff
    if own > threat:
        return low + 1000
    if is_ruff:
        return low + (-105 if winning > threat else -47)
    # It will be beaten, but it may cost the next hand a higher card.
    if place == 2:
        forces = state.hands[seat + 1 & 3] & state.led & bit - 1 & -state.winning
        return low + 200 * bool(forces or state.winner != seat ^ 2)
    return low + 200 * (_best_of(state, seat + 2) < winning)


def _of_discard(state: Rules, card: int) -> int:
    own, left, mate, right = _holdings(state, suit_of(card))
    bit, theirs, length = 1 << card, left | right, own.bit_count()
    longest, higher = max(left.bit_count(), right.bit_count()), (theirs & -highest(own)).bit_count()
    merit = 45 * length - 20 * (card & 15) - 125 * (bit > theirs) - 18 * mate.bit_count()
    merit += -130 * (longest > higher == length - 1) + 150 * (length <= higher)
    merit += -49 * (length == longest) - 7 * (length > longest) - 17 * (own > theirs)
    merit += -60 * (mate > own) + 18 * (not theirs) - longest
    merit += 14 * (own >= 2 * bit and not own & bit - 1)
    if state.hands[state.seat] & state.trump_suit:
        merit += 65 * (length == 1) - 10 * (length < mate.bit_count()) - 14 * length
    return merit - 34 * bool(state.trump_suit)
