"""Double dummy: the play of a bridge deal with all four hands open."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from outply.core.multiplayer import even_utility
from outply.core.narrated import Narrated
from outply.errors import IllegalMoveError, OptionError, PositionError, excerpt
from outply.games.double_dummy import notation
from outply.games.double_dummy.notation import SEATS, STRAIN_WORDS, STRAINS, SYMBOLS, card_name
from outply.games.double_dummy.shortcuts import Shortcuts

SETTINGS = "trumps", "declarer", "leader", "contract", "vulnerable"
_USUAL_DEAL = "N:K74.AQ3.J952.Q86 J93.T985.A6.K952 AQ5.K62.KQ43.J74 T862.J74.T87.AT3"


class DoubleDummy(Shortcuts, Narrated):
    """The play of a bridge deal with all hands open. Its value is the declarer's tricks."""

    player_names = ("Declarer", "Defence")
    runtime_checks = False

    def __init__(self, trumps: str = "NT", declarer: str = "S", leader: str | None = None) -> None:
        seat = notation.seat_of("declarer", declarer)
        opener = seat + 1 & 3 if leader is None else notation.seat_of("leader", leader)
        self.hands = _USUAL_HANDS[:]
        self.begin(notation.strain_of(trumps), seat, opener)

    def settings(self) -> dict[str, Any]:
        leader = None if self.opener == self.declaring + 1 & 3 else "NESW"[self.opener]
        named = {"trumps": STRAINS[self.strain()], "declarer": "NESW"[self.declaring]}
        return named | {"leader": leader}

    def position(self) -> str:
        deal = notation.deal_text(self.dealt())
        return notation.position_text(deal, self.settings(), self.cards_played())

    def set_position(self, text: str) -> None:
        """It takes a position of `bridge` too, if that names its contract."""
        deal, given, cards = notation.read_position(text, SETTINGS)
        settings = self.settings()
        if "declarer" in given:
            settings["leader"] = None
        with as_position_error():
            if "contract" in given:
                contract, declarer = notation.contract_of(given["contract"])
                settings["trumps"] = STRAINS[contract.strain]
                settings |= {} if declarer is None else {"declarer": "NESW"[declarer]}
            state = DoubleDummy(**settings | {x: given[x] for x in settings.keys() & given.keys()})
        state.hands = notation.hands_of(deal or text)
        play_all(state, cards)
        vars(self).update(vars(state))

    def move_name(self, card: int) -> str:
        return card_name(card)

    def parse_move(self, text: str) -> int:
        card, name = notation.card_named(text), SEATS[self.seat]
        if self.is_over():
            raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
        if card is not None and self.playable() >> card & 1:
            return card
        if card is None:
            problem = f"{excerpt(text)} is not a card, such as SA or H7"
        elif self.hands[self.seat] >> card & 1:
            suit = STRAIN_WORDS[self.led.bit_length() >> 4]
            problem = f"{card_name(card)} is a revoke: {name} must follow to {suit}"
        else:
            problem = f"{name} is to play, and does not hold {card_name(card)}"
        legal = " ".join(map(card_name, self.moves()))
        raise IllegalMoveError(f"{problem}. Legal moves: {legal}")

    def narrate(self, card: int, player: int) -> str:
        said = f"{SEATS[self.seat]} {'played' if self.table else 'led'} {card_name(card)}."
        if self.count & 3 == 3:
            said += f" {SEATS[self.seat if 1 << card & self.beaters() else self.winner]} won."
        return said

    def tally(self) -> str:
        return f"Declarer has {self.won}, and the defence {self.count // 4 - self.won}."

    def picture(self, title: str, shown: Iterable[int]) -> str:
        """With the hands of some seats."""
        rows = [[name, *[""] * 4] for name in SEATS]
        for seat in shown:
            suits = zip(SYMBOLS, notation.holdings(self.hands[seat]), strict=True)
            rows[seat][1:] = (f"{symbol} {ranks or '-'}" for symbol, ranks in suits)
        north, east, south, west = rows
        lines = [f"{title} by {SEATS[self.declaring]}. {self.tally()}"]
        lines += (f"{'':16}{x}" for x in north if x)
        lines += (f"{x:32}{y}".rstrip() for x, y in zip(west, east, strict=True) if x or y)
        lines += (f"{'':16}{x}" for x in south if x)
        for label, trick in zip(("Last trick", "This trick"), self.last_tricks(), strict=True):
            cards = ", ".join(f"{SEATS[seat]} {card_name(card)}" for seat, card in trick)
            lines += [f"{label}: {cards}."] * bool(trick)
        return "\n".join(lines + [f"{SEATS[self.seat]} plays next."] * (not self.is_over()))

    def last_tricks(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The seats and cards of the last whole trick, and of this one."""
        history, start = self.history(), self.count // 4 * 4
        return history[max(start - 4, 0) : start], history[start:]

    def __str__(self) -> str:
        return self.picture(STRAIN_WORDS[self.strain()].capitalize(), range(len(SEATS)))

    def diagram(self) -> str:
        hands = zip("NESW", map(notation.holdings, self.hands), strict=True)
        return "\n".join(f"{seat} {'.'.join(suits)}" for seat, suits in hands)

    def __repr__(self) -> str:
        return f"outply.load('double_dummy', {self.position()!r})"


_USUAL_HANDS = notation.hands_of(_USUAL_DEAL)


@even_utility.register
def _half_of_the_tricks(state: DoubleDummy) -> float:
    return state.tricks_in_all() / 2


def play_all(state: Any, cards: list[str]) -> None:
    for number, name in enumerate(cards):
        try:
            state.play(state.parse_move(name))
        except IllegalMoveError as error:
            raise PositionError(f"Trick {number // 4 + 1} of the position: {error}") from None


@contextmanager
def as_position_error() -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise PositionError(str(error)) from None
