"""A game of hidden armies, by the rules of Stratego: its parameters, and how people read it."""

from typing import Any, Literal, Self

from outply.core.arguments import whole_number
from outply.core.narrated import Narrated
from outply.errors import OptionError, suggestion
from outply.games.dealt import mover
from outply.games.hidden_army import evaluation, notation
from outply.games.hidden_army.pieces import (
    ARMIES,
    LAKE,
    MOVED,
    RANK,
    RANK_NAMES,
    RANKS,
    READY,
    RED,
    SIDE,
    SQUARES,
    outcome,
)
from outply.games.hidden_army.policy import Policy
from outply.games.hidden_army.rules import BATTLE

SIGNS = ("F", "S", *map(str, range(2, 11)), "B")
_USUAL_QUIET = 400


class HiddenArmy(Policy, Narrated):
    """The rules of Stratego. Arrange your army, say ready, and then move as in a4-a5."""

    player_names = ("Red", "Blue")
    runtime_checks = False

    def __init__(
        self, army: Literal["classic", "barrage"] = "classic", max_quiet: int = _USUAL_QUIET
    ) -> None:
        self.army: Any = str(army).strip().lower()
        if self.army not in ARMIES:
            raise OptionError(
                f"army is classic or barrage, not {army!r}.{suggestion(self.army, ARMIES)}"
            )
        self.max_quiet = whole_number("max_quiet", max_quiet, 1, 1_000_000)
        self.kind = list(ARMIES).index(self.army)
        self.first_weight = self.kind * len(evaluation.NAMES) // len(ARMIES)
        self.alive = list(ARMIES[self.army] * 2)
        for player in range(2):
            self.draft(player, 0)
        self.take_stock()

    def first_state(self) -> Self:
        return type(self)(self.army, self.max_quiet)

    def position(self) -> str:
        return notation.position_text(self)

    def set_position(self, text: str) -> None:
        notation.read_position(state := self.first_state(), text, ARMIES[self.army])
        vars(self).update(vars(state))

    def __eq__(self, other: object) -> bool:
        """What the players remember is no part of a position."""
        return isinstance(other, type(self)) and self._facts() == other._facts()

    def __hash__(self) -> int:
        return hash(self._facts())

    def _facts(self) -> tuple[Any, ...]:
        chases = tuple(notation.chase_of(self, 0)), tuple(notation.chase_of(self, 1))
        counts = self.turn, self.changes, self.quiet, self.max_quiet
        return self.army, *counts, *self.board, *self.recent, chases

    def move_name(self, move: int) -> str:
        return notation.move_name(move)

    def parse_move(self, text: str) -> int:
        return notation.parse(self, text)

    def narrate(self, move: int, player: int) -> str:
        if self.changes != BATTLE:
            return f"{mover(self)} set up." * (move == READY)
        attacker, defender = self.board[move >> 7], self.board[move & 127]
        fight = defender and (attacker & RANK) << 4 | defender & RANK
        return f"{mover(self)} played {self.move_name(move)}{_fight_text(fight)}."

    def news(self) -> str:
        """The last move."""
        if not (move := self.recent[3 - 3 * self.turn]):
            return ""
        name = self.player_names[1 - self.turn]
        return f"{name} played {self.move_name(move)}{_fight_text(self.fight)}."

    def fallen(self, player: int) -> str:
        lost = (
            (SIGNS[x], ARMIES[self.army][x] - self.alive[RANKS * player + x]) for x in range(RANKS)
        )
        return " ".join(sign + f"×{count}" * (count > 1) for sign, count in lost if count) or "none"

    def _picture(self, cells: list[int]) -> str:
        def text_of(cell: int) -> str:
            if cell in (0, LAKE):
                return "~~~" if cell else " . "
            sign = SIGNS[cell & RANK] if cell & RANK < RANKS else "?" if cell & MOVED else "#"
            return f"{'r' if cell & RED else 'b'}{sign:2}"

        rows = (" ".join(map(text_of, cells[x * SIDE : (x + 1) * SIDE])) for x in range(SIDE))
        lines = [f"{number:2} {row}".rstrip() for number, row in enumerate(rows, 1)][::-1]
        lines.append("    " + "   ".join(notation.COLUMNS))
        if self.changes != BATTLE:
            return "\n".join(
                [*lines, "Change a set-up by draft, or as in swap a1 b2. Then say ready."]
            )
        lines += (f"{name} has lost: {self.fallen(x)}" for x, name in enumerate(self.player_names))
        return "\n".join(filter(None, [*lines, self.news()]))

    def view_text(self, player: int) -> str:
        return self._picture([self.seen(square, player) for square in range(SQUARES)])

    def __str__(self) -> str:
        return self._picture(self.board)

    def diagram(self) -> str:
        return f"{self.mobile_count(0)} against {self.mobile_count(1)}"

    def __repr__(self) -> str:
        quiet = f", max_quiet={self.max_quiet}" * (self.max_quiet != _USUAL_QUIET)
        return f"outply.load('hidden_army', {self.position()!r}, army={self.army!r}{quiet})"


def _fight_text(fight: int) -> str:
    if not fight:
        return ""
    attacker, defender = fight >> 4, fight & RANK
    verb = ("fell with", "took", "fell to")[outcome(attacker, defender)]
    return f": a {RANK_NAMES[attacker]} {verb} a {RANK_NAMES[defender]}"
