"""The spec of double dummy."""

from typing import Any

from outply.games.double_dummy import DoubleDummy
from outply.games.double_dummy.card_table import CardTable
from outply.games.double_dummy.records import PBN
from outply.games.double_dummy.review import review
from outply.games.spec import Conventions, GameSpec


class Tricks(Conventions):
    def label(self, state: Any, ply: int) -> str:
        return f"{state.count // 4 + 1}{'NESW'[state.seat]}."

    def worth(self, state: Any, value: float) -> str:
        verb, rest = "took" if state.is_over() else "takes", state.tricks_in_all() - value
        return f"Declarer {verb} {value:g} trick{'s' * (value != 1)}, and the defence {rest:g}"


SPEC = GameSpec(DoubleDummy, "double-dummy bridge", CardTable, Tricks(), PBN, review=review)
