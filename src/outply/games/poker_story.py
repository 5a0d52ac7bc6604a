"""The words of Kuhn and Leduc poker."""

_RANKS = {"J": "jack", "Q": "queen", "K": "king"}
_SUITS = {"": "", "s": " of spades", "h": " of hearts"}
_ACTIONS = {"check": "checked", "fold": "folded", "call": "called", "bet": "bet {}"}
_ACTIONS["raise"] = "raised by {}"


def card(name: str) -> str:
    return f"the {_RANKS[name[0]]}{_SUITS[name[1:]]}"


def action(player: int, name: str, amount: int) -> str:
    return f"{{{player}}} {_ACTIONS[name].format(amount)}."


def ending(last_action: str, cards: list[str], utility: float, pot: int) -> str:
    """`cards` are the players', and then any on the board."""
    winner = int(utility < 0)
    if last_action == "fold":
        return f"{{{winner}}} took the pot of {pot} without showing a card."
    shown = f"{{0}} showed {card(cards[0])}, and {{1}} {card(cards[1])}."
    if not utility:
        return f"{shown} They rank alike, so the pot was split."
    is_pair = any(each[0] == cards[winner][0] for each in cards[2:])
    reason = f"a pair of {_RANKS[cards[winner][0]]}s" if is_pair else "the higher card"
    return f"{shown} {{{winner}}} took the pot of {pot} with {reason}."
