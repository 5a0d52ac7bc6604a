"""Sets of cards as ints. A card is 16 times its suit plus its rank, from 0 for a two to 12.

Most of these work on all four suits at once.
"""

SUIT = 0x1FFF
TWOS = 0x0001_0001_0001_0001
PACK = SUIT * TWOS
_GUARDS = TWOS << 13
"""The bit above each ace."""
NO_TRUMPS = 4


def suit_of(card: int) -> int:
    return SUIT << (card & 48)


def suit_numbered(strain: int) -> int:
    return SUIT << 16 * strain if strain < NO_TRUMPS else 0


def highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1


def and_above(cards: int) -> int:
    """With every higher card of their suits."""
    return (cards | _GUARDS - cards) & PACK


def and_below(cards: int) -> int:
    cards |= cards >> 1 & PACK
    cards |= cards >> 2 & PACK
    cards |= cards >> 4 & 0x1FF * TWOS
    return cards | cards >> 8 & 0x1F * TWOS


def suits_of(cards: int) -> int:
    """The whole of each suit in which there is a card."""
    guards = cards + PACK & _GUARDS
    return guards - (guards >> 13)


def run_from(card: int, passable: int) -> int:
    """The cards on both sides of one, as far as they are all passable."""
    bit = 1 << card
    return (passable ^ passable + bit | bit - (1 << (~passable & bit - 1).bit_length())) & passable
