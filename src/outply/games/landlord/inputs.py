"""What the network sees, from the side of the last player to decide anything.

It sees sums of what each player has, and not the stage of the turn. An auction or an offer is seen
as if it were settled. So two moves differ only in what they change, and most errors cancel.
"""

import math

from outply.games.landlord.rules import BIDDING, TRADING, Rules
from outply.games.landlord.squares import FERRIES, GROUPS, HOUSE_COSTS, PRICES, RENTS

_TIME, _UNSOLD, _PLAYERS = 0, 2, 3
_OUT, _JAILED, _CASH, _WORTH, _INCOME, _OUTLOOK, _SETS, _EACH_PLAYER = 0, 1, 2, 4, 5, 7, 11, 14
_WHOLE, _OPEN, _TRADABLE, _KINDS = range(4)
"""What a set is to one of its owners: all its own, partly unsold, or shared with rivals."""
_HORIZON = 40
"""Any more rounds look like so many."""
_VISITS = 0.03
"""How often a player comes to one square in a round."""


def _first(state: Rules, player: int) -> int:
    seat = player - state.decider
    return _PLAYERS + (seat if seat >= 0 else seat + state.players) * _EACH_PLAYER


def _owner(state: Rules, square: int) -> int:
    if square == state.lot and state.stage in (BIDDING, TRADING):
        if state.stage == BIDDING:  # With no bid yet, the next bidder is taken to pay the price.
            return state.leader if state.price else state.bidder
        return state.roller
    return state.owners[state.lot if square == state.given else square]


def inputs_of(state: Rules) -> list[tuple[int, float]]:
    count, rounds = state.players, min(state.rounds_left, _HORIZON)
    found = [(_TIME, rounds / _HORIZON), (_TIME + 1, 1 / math.sqrt(1 + rounds))]
    cash = state.cash[:]
    is_unbid = state.stage == BIDDING and not state.price
    cash[_owner(state, state.lot)] -= PRICES[state.lot] if is_unbid else state.price
    cash[state.owners[state.lot] if state.stage == TRADING else count] += state.price
    worths, incomes, hopes, unsold = cash[:count], [0] * count, [0] * count, 0
    promise = [0.0] * (count * _KINDS)
    for group in range(len(GROUPS)):
        size, street, free = len(GROUPS[group]), GROUPS[group][0], 0
        for square in GROUPS[group]:
            free += _owner(state, square) < 0
        unsold += free
        for player in range(count if free < size else 0):
            held = built = rent = 0
            for square in GROUPS[group]:
                if _owner(state, square) == player:
                    held, built = held + 1, built + state.buildings[square]
                    is_let = not state.mortgaged[square]
                    worths[player] += PRICES[square] if is_let else PRICES[square] // 2
                    rent += is_let * (RENTS[square][state.buildings[square]] or 1)
            hope, kind = RENTS[street][3] * held * held / (4 * size), _OPEN if free else _TRADABLE
            if group >= FERRIES and held:
                rent *= 25 << held - 1 if group == FERRIES else 70 if held == size else 28
            elif held == size:
                afforded = min(3 * size - built, max(cash[player] + 500, 0) / HOUSE_COSTS[street])
                hope, kind = max(afforded, 0) * RENTS[street][3] / 4 * (rent > 0), _WHOLE
                rent *= 1 if built else 2
            worths[player] += built * HOUSE_COSTS[street]
            incomes[player], hopes[player] = (
                incomes[player] + rent,
                hopes[player] + rent + int(hope),
            )
            promise[player * _KINDS + kind] += hope
    found.append((_UNSOLD, unsold / 28))
    near, far = _forecast(state, worths, incomes, rounds), _forecast(state, worths, hopes, rounds)
    for player in range(count):
        first = _first(state, player)
        if state.bankrupt[player] or state.tries[player]:
            found.append((first + (_OUT if state.bankrupt[player] else _JAILED), 1.0))
        if not state.bankrupt[player]:
            own, income = min(cash[player], 5000), min(incomes[player], 8000)
            found.append((first + _CASH, own / 1500))
            found.append((first + _CASH + 1, min(own, 300) / 300))
            found.append((first + _WORTH, min(worths[player], 12_000) / 2000 - 1))
            found.append((first + _INCOME, income / 1500))
            found.append((first + _INCOME + 1, math.sqrt(income * rounds / 16_000)))
            found.append((first + _OUTLOOK, 3 * near[player]))
            found.append((first + _OUTLOOK + 1, 3 * far[player]))
            found.append((first + _OUTLOOK + 2, 2 * math.sqrt(near[player]) - 1))
            found.append((first + _OUTLOOK + 3, 2 * math.sqrt(far[player]) - 1))
            for kind in range(_KINDS):
                amount = promise[player * _KINDS + kind] * rounds / _HORIZON
                found.append((first + _SETS + kind, amount / 500))
    return found


def _forecast(state: Rules, worths: list[int], incomes: list[int], rounds: int) -> list[float]:
    """Each player's share of a win, if the rents stayed as they are."""
    visits = _VISITS * min(rounds, 20) * (state.players - sum(state.bankrupt))
    ends = [worths[player] + visits * incomes[player] for player in range(state.players)]
    most, spread = max(ends), 200 + 300 * math.sqrt(rounds)
    for player in range(state.players):
        ends[player] = 0.0 if state.bankrupt[player] else math.exp((ends[player] - most) / spread)
    total = sum(ends) or 1.0
    return [weight / total for weight in ends]
