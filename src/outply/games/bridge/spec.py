"""The spec of bridge."""

from typing import Any

from outply.core.game import CHANCE
from outply.games.bridge import Bridge
from outply.games.double_dummy import scoring
from outply.games.double_dummy.card_table import CardTable
from outply.games.double_dummy.records import PBN
from outply.games.spec import Conventions, GameSpec


class BridgeTable(CardTable):
    def fits(self) -> bool:
        return bool(self.state.turn != CHANCE)

    def draw(self) -> tuple[float, float]:
        state = self.state
        return self.draw_deal(state.deal, state.title(), state.seats_seen(self.side), self.side)


class Contracts(Conventions):
    def ending(self, state: Any) -> str:
        earlier = 13 - state.deal.tricks_in_all()
        over = state.deal.won + earlier - scoring.BOOK - state.level
        made = f"made with {over} over" if over else "just made"
        counting = f", counting {earlier} earlier tricks" * bool(earlier)
        return f"{state.contract()} {f'went {-over} down' if over < 0 else made}{counting}"


SPEC = GameSpec(Bridge, "bridge", BridgeTable, Contracts(), PBN)
