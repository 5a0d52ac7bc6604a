"""Moves and positions in words."""

from outply.core import hooks
from outply.games.landlord import rules
from outply.games.landlord.estates import HOTEL
from outply.games.landlord.rules import Move, Rules
from outply.games.landlord.squares import CARD_TEXTS, DECK_SIZE, DEEDS, NAMES, PRICES

_WORDS = (
    *(("roll", ""), ("pay fine", "paid the fine"), ("use pardon", "used a pardon")),
    *(("build {}", "built on {}"), ("sell on {}", "sold a building on {}")),
    *(("mortgage {}", "mortgaged {}"), ("redeem {}", "redeemed {}"), ("offer {}", "offered {}")),
    *(("accept", "accepted"), ("refuse", "refused"), ("buy", "bought {}")),
    *(("auction", "sent {} to auction"), ("bid {}", "bid {}"), ("pass", "passed")),
    *(("{}", "threw {}"), ("{}", "drew a card")),
)
"""Each kind of move as it is typed, and as it is told."""


def _object(state: Rules, move: Move) -> str:
    kind, detail, other, cash = move
    if kind == rules.OFFER:
        return f"{_terms(other, cash)} for {NAMES[detail]}"
    if kind == rules.THROW:
        return f"double {detail // 2}" if other else str(detail)
    if kind == rules.DRAW:
        return f"{('fortune', 'town hall')[detail // DECK_SIZE]} {detail % DECK_SIZE + 1}"
    return str(detail) if kind == rules.BID else NAMES[detail or state.lot]


def _terms(given: int, cash: int) -> str:
    return " and ".join([NAMES[given]] * bool(given) + [str(cash)] * bool(cash))


def name_of(state: Rules, move: Move) -> str:
    return _WORDS[move[0]][0].format(_object(state, move))


def story_of(state: Rules, move: Move) -> str:
    actor, later = state.roller if move[0] >= rules.THROW else state.turn, hooks.after(state, move)
    if move[0] == rules.ROLL:
        return ""
    told = f"{{{actor}}} {_WORDS[move[0]][1].format(_object(state, move))}"
    told += f': "{CARD_TEXTS[move[1]]}"' if move[0] == rules.DRAW else ""
    if later.tries[actor] > state.tries[actor]:
        told += ", and went to jail"
    elif later.places[actor] != state.places[actor]:
        told += f", and came to {NAMES[later.places[actor]]}"
    parts = [told]
    for player in range(state.players):
        change = later.cash[player] - state.cash[player]
        if later.bankrupt[player] > state.bankrupt[player]:
            parts.append(f"{{{player}}} went bankrupt")
        elif state.stage == rules.BIDDING and later.owners[state.lot] == player:
            parts.append(f"{{{player}}} won {NAMES[state.lot]} for {-change}")
        elif change and move[0] >= rules.THROW:
            parts.append(f"{{{player}}} {'got' if change > 0 else 'paid'} {abs(change)}")
    return ". ".join(parts) + "."


def at_stake(state: Rules) -> str:
    lot, names = NAMES[state.lot], hooks.player_names(state)
    if state.is_over():
        return ""
    if state.turn >= 0 and state.cash[state.turn] < 0:
        return f"{names[state.turn]} must raise {-state.cash[state.turn]}."
    terms = _terms(state.given, state.price)
    bid = f"{names[state.leader]} bids {state.price}" if state.price else "no bid yet"
    return {
        rules.BUYING: f"{lot} is for sale at {PRICES[state.lot]}.",
        rules.BIDDING: f"Auction of {lot}, worth {PRICES[state.lot]}: {bid}.",
        rules.TRADING: f"{names[state.roller]} offers {terms} for {lot}.",
    }.get(state.stage, "")


def supplies(state: Rules) -> str:
    return f"Rounds left: {state.rounds_left}. Houses: {state.houses}. Hotels: {state.hotels}."


def standing(state: Rules, player: int) -> str:
    if state.bankrupt[player]:
        return "bankrupt"
    place = "in jail" if state.tries[player] else f"at {NAMES[state.places[player]]}"
    pardon = ", with a pardon" * (player in state.pardons)
    return f"cash {state.cash[player]}, worth {state.worth(player)}, {place}{pardon}"


def text_of(state: Rules) -> str:
    def deed(square: int) -> str:
        level = state.buildings[square]
        built = " (hotel)" if level == HOTEL else f" ({level})" * bool(level)
        return NAMES[square] + (" (mortgaged)" if state.mortgaged[square] else built)

    lines = [supplies(state)]
    for player, name in enumerate(hooks.player_names(state)):
        deeds = ", ".join(deed(square) for square in DEEDS if state.owners[square] == player)
        lines += [f"{name}: {standing(state, player)}", deeds and f"  {deeds}"]
    return "\n".join(filter(None, [*lines, at_stake(state)]))
