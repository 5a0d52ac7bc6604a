"""What the network sees, from the side of the last player to decide anything."""

import math

from outply.games.landlord.rules import BIDDING, BUYING, TRADING, Rules
from outply.games.landlord.squares import DEEDS, FERRIES, GROUP_OF, GROUPS, HOUSE_COSTS, PRICES

_TIME, _STAGE, _UNSOLD, _HOUSES, _LOT, _GIVEN, _PRICE, _PLAYERS = 0, 3, 10, 11, 12, 22, 32, 35
_OUT, _ROLLS, _JAILED, _PARDON, _LEADS, _PASSED, _MOVES = range(7)
_CASH, _WORTH, _INCOME, _LEAD, _PLACE, _SETS, _EACH_SET = 7, 12, 14, 17, 20, 60, 7
_EACH_PLAYER = _SETS + _EACH_SET * len(GROUPS)
_HORIZON = 40
"""Any more rounds look like so many."""


def inputs_of(state: Rules) -> list[tuple[int, float]]:
    count, left = state.players, min(state.rounds_left, _HORIZON) / _HORIZON
    late = 1 / math.sqrt(1 + _HORIZON * left)
    found = [(_TIME, left), (_TIME + 1, late), (_TIME + 2, min(4 * left, 1.0))]
    found += [(_STAGE + state.stage, 1.0), (_HOUSES, state.houses / 32)]
    # An auction is seen as if it ended now, so that a bid shows what it would buy.
    buyer = state.leader if state.stage == BIDDING else -1
    if state.stage in (BUYING, BIDDING, TRADING):
        found += [(_LOT + GROUP_OF[state.lot], 1.0), (_PRICE, state.price / 400)]
        found.append((_PRICE + 1, (PRICES[state.lot] - state.price) / 400))
    if state.given:
        found.append((_GIVEN + GROUP_OF[state.given], 1.0))
    cash = [state.cash[x] - state.price * (x == buyer) for x in range(count)]
    worths, incomes, unsold = cash[:], [0] * count, 0
    held, built, pawned = ([0] * (count * len(GROUPS)) for _ in range(3))
    for square in DEEDS:
        owner = buyer if square == state.lot and buyer >= 0 else state.owners[square]
        unsold += owner < 0
        if owner >= 0:
            at = owner * len(GROUPS) + GROUP_OF[square]
            held[at] += 1
            built[at] += state.buildings[square]
            pawned[at] += state.mortgaged[square]
            worths[owner] += PRICES[square] // 2 if state.mortgaged[square] else PRICES[square]
            worths[owner] += state.buildings[square] * HOUSE_COSTS[square]
            incomes[owner] += state.rent(square, 7) if owner == state.owners[square] else 0
    found.append((_UNSOLD, unsold / 28))
    for player in range(count):
        first = _PLAYERS + (player - state.decider) % count * _EACH_PLAYER
        if state.bankrupt[player]:
            found.append((first + _OUT, 1.0))
            continue
        for place, is_so in (
            (_ROLLS, player == state.roller),
            (_JAILED, state.tries[player] > 0),
            (_PARDON, player in state.pardons),
            (_LEADS, player == buyer),
            (_PASSED, state.passed >> player & 1 == 1),
            (_MOVES, player == state.turn),
            (_PLACE + state.places[player], True),
        ):
            if is_so:
                found.append((first + place, 1.0))
        lead = worths[player] - max([worths[x] for x in range(count) if x != player])
        own, income = cash[player], incomes[player]
        found += [
            (first + _CASH, min(own, 5000) / 1500),
            (first + _CASH + 1, math.sqrt(min(max(own, 0), 5000) / 1000)),
            (first + _CASH + 2, min(own, 300) / 300),
            (first + _WORTH, min(worths[player], 12_000) / 2000 - 1),
            (first + _INCOME, min(income, 8000) / 1500),
            (first + _INCOME + 1, math.sqrt(min(income, 8000) * left / 400)),
            (first + _LEAD, lead / (abs(lead) + 1000) * 2),
            (first + _LEAD + 1, lead * late / (abs(lead) * late + 200)),
        ]
        for group in range(len(GROUPS)):
            at, start = player * len(GROUPS) + group, first + _SETS + group * _EACH_SET
            if held[at]:
                is_whole = held[at] == len(GROUPS[group]) and group < FERRIES
                found.append((start + (3 if is_whole else held[at] - 1), 1.0))
            if built[at]:
                found.append((start + 4, built[at] / 10))
                found.append((start + 5, min(built[at] / held[at], 3.0) / 3))
            if pawned[at]:
                found.append((start + 6, pawned[at] / 2))
    return found
