"""Tricks that a side can count without a search, and the cards whose ranks they rest on."""

from outply.games.double_dummy.cards import and_below, highest, suit_of, suits_of


def trump_tricks(own: int, theirs: int, wanted: int) -> int:
    """What shows that one hand's trumps win so many tricks against the other side's; or -1.

    Each is played to a trick of its own, and it takes a higher trump to lose it.
    """
    if own.bit_count() - theirs.bit_count() >= wanted:
        return 0
    count = 0
    while own.bit_count() + count >= wanted and own:
        top = highest(own)
        own, count = own ^ top, count + 1
        if count - (theirs & -top).bit_count() >= wanted:
            return top
    return -1


def quick_tricks(hand: int, mate: int, left: int, right: int, trumps: int, wanted: int) -> int:
    """What shows that the side on lead wins the next so many tricks; or -1.

    It plays them out. The opponents follow with their lowest cards, and never have to discard.
    """
    mattered = 0
    for _ in range(wanted):
        safe = (suits_of(left) if left & trumps else -1) & (
            suits_of(right) if right & trumps else -1
        )
        safe &= suits_of(hand)
        masters = ~and_below(left | right) & safe
        if not mate & ~trumps:  # Partner would have to ruff.
            masters &= trumps
        own, mates = hand & masters, mate & masters
        ruffs = safe & ~suits_of(mate) & hand if mate & trumps else 0
        choice = own & ~suits_of(mates)
        if (left | right) & trumps:
            choice = (own | mates) & trumps or choice
        choice = choice or _short_suit(own, hand, mate) or own or mates or ruffs
        if not choice:
            return -1
        suit = suit_of(choice.bit_length() - 1)
        held, other = hand & suit, mate & suit
        crosses = True
        if not (own | mates) & suit:
            card, reply = held & -held, mate & trumps & -(mate & trumps)
        elif mates & suit and (
            not own & suit
            or held.bit_count() > other.bit_count()
            or (held.bit_count() == 1 and other.bit_count() > 1 and other > held)
        ):
            card, reply = held & -held, highest(other)
            crosses = reply > card
        else:
            card, reply = (
                highest(held),
                other & -other or _discard(mate & ~trumps, hand, left | right),
            )
            crosses = bool(other) and reply > card
        if (left | right | other) & suit and (other or not crosses):
            mattered |= reply if crosses else card
        hand, mate = (mate ^ reply, hand ^ card) if crosses else (hand ^ card, mate ^ reply)
        left ^= left & suit & -(left & suit)
        right ^= right & suit & -(right & suit)
    return mattered


def _short_suit(masters: int, hand: int, mate: int) -> int:
    """A master in a suit where partner is the longer, since it would block the suit later."""
    while masters:
        suit = suit_of(masters.bit_length() - 1)
        if (hand & suit).bit_count() <= (mate & suit).bit_count():
            return masters & suit
        masters &= ~suit
    return 0


def _discard(cards: int, hand: int, theirs: int) -> int:
    spare = cards & ~suits_of(cards & ~and_below(theirs)) or cards
    return spare & -spare
