"""A contract that fits a deal, in place of an auction. It counts points and trumps."""

from outply.games.double_dummy.cards import NO_TRUMPS, TWOS, suit_numbered

ANY_SEAT = -1


def _points(cards: int) -> int:
    return sum((cards & TWOS << rank).bit_count() * (rank - 8) for rank in range(9, 13))


def fitting_contract(hands: list[int], declarer: int) -> tuple[int, int, int]:
    """The declarer, the level and the strain. Ties go by the cards, so no seat is favoured."""
    sides = hands[0] | hands[2], hands[1] | hands[3]
    side = declarer & 1
    if declarer == ANY_SEAT:
        side = int((_points(sides[1]), sides[1]) > (_points(sides[0]), sides[0]))
    points = _points(sides[side])
    fits = [(sides[side] & suit_numbered(suit)).bit_count() for suit in range(NO_TRUMPS)]
    major, minor = int(fits[1] > fits[0]), 2 + int(fits[3] > fits[2])
    strain, tricks, game = NO_TRUMPS, (points + 2) // 3, 9
    if fits[major] >= 8 or fits[minor] >= (10 if 25 <= points < 30 else 9):
        strain, game = (major, 10) if fits[major] >= 8 else (minor, 11)
        tricks = (points + 4) // 3 + fits[strain] - 8
    if declarer == ANY_SEAT:
        trumps, one, other = suit_numbered(strain), hands[side], hands[side + 2]
        merits = [((hand & trumps).bit_count(), _points(hand), hand) for hand in (one, other)]
        declarer = side + 2 * (merits[1] > merits[0])
    return declarer, max(min(tricks, game if tricks < 12 else 13) - 6, 1), strain
