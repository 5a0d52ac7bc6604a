"""Duplicate scores, and the par of a deal."""

import collections
import math
from collections.abc import Sequence

from outply.games.double_dummy.cards import NO_TRUMPS
from outply.games.double_dummy.notation import STRAINS, Contract

BOOK = 6
_BIDS = [Contract(level, strain) for level in range(1, 8) for strain in (3, 2, 1, 0, NO_TRUMPS)]


def score(level: int, strain: int, doubles: int, is_vulnerable: bool, tricks: int) -> int:
    """For the declarer's side."""
    over = tricks - BOOK - level
    if over < 0 and not doubles:
        return over * (100 if is_vulnerable else 50)
    if over < 0:
        later = -1 - over
        return -doubles * (200 + 300 * later if is_vulnerable else _doubled_penalty(later))
    each = 20 if strain in (2, 3) else 30
    bid = (level * each + 10 * (strain == NO_TRUMPS)) << doubles
    bonus = 50 if bid < 100 else 500 if is_vulnerable else 300
    bonus += max(level - 5, 0) * (750 if is_vulnerable else 500)
    return bid + bonus + 50 * doubles + over * (doubles * (200 if is_vulnerable else 100) or each)


def _doubled_penalty(later: int) -> int:
    return 100 + 200 * later + 100 * max(later - 2, 0)


def par(tricks: Sequence[Sequence[int]], dealer: int, vulnerability: int) -> tuple[int, list[str]]:
    """The score for North and South, and its contracts, given the tricks by strain and declarer.

    It is minimax on an auction in which all see the table, and every failure is doubled. A
    contract is named at the lowest level at which the other side has nothing better above it.
    """

    def result(bid: Contract, seat: int) -> int:
        taken, is_vulnerable = tricks[bid.strain][seat], bool(vulnerability >> (seat & 1) & 1)
        own = score(bid.level, bid.strain, int(taken < BOOK + bid.level), is_vulnerable, taken)
        return -own if seat & 1 else own

    def after_turns(seats: range, if_all_pass: int) -> int:
        for seat in reversed(seats):
            if_all_pass = (min if seat & 1 else max)([if_all_pass, *higher[seat % 4]])
        return if_all_pass

    higher: list[list[int]] = [[], [], [], []]  # What each seat gets by each bid that is left.
    best_above = [-math.inf, -math.inf]  # For each side, if a higher bid of its own were left in.
    standing: list[tuple[Contract, int]] = []
    for bid in reversed(_BIDS):
        values = [after_turns(range(seat + 1, seat + 4), result(bid, seat)) for seat in range(4)]
        own = [result(bid, seat) * (-1 if seat & 1 else 1) for seat in range(4)]
        for seat in range(4):
            higher[seat].append(values[seat])
            standing += [(bid, seat)] * (best_above[1 - seat % 2] <= -own[seat])
        best_above = [max(best_above[side], own[side], own[side + 2]) for side in (0, 1)]
    best = after_turns(range(dealer, dealer + 4), 0)
    lowest: dict[tuple[int, int], Contract] = {}
    declarers = collections.defaultdict[Contract, str](str)
    for bid, seat in sorted(standing):
        if result(bid, seat) == best and lowest.setdefault((bid.strain, seat & 1), bid) == bid:
            declarers[bid] += "NESW"[seat]
    return best, [_named(bid, seats, tricks) for bid, seats in declarers.items()]


def _named(bid: Contract, seats: str, tricks: Sequence[Sequence[int]]) -> str:
    over = tricks[bid.strain]["NESW".index(seats[0])] - BOOK - bid.level
    outcome = f"{'X' * (over < 0)}{over:+}" if over else ""
    return f"{bid.level}{STRAINS[bid.strain]}{outcome} by {seats}"
