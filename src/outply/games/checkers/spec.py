"""The spec of checkers: its conventions, and its records in PDN."""

import re

from outply.formats import movetext, pgn
from outply.games.checkers import Checkers
from outply.games.checkers.web_board import CheckersBoard
from outply.games.pgn_records import ClaimedDraws, PgnFormat
from outply.games.spec import GameSpec


class CheckersConventions(ClaimedDraws):
    def label(self, state: Checkers, ply: int) -> str:
        return f"{(ply + 1 - state.turn) // 2 + 1}{'...' if state.turn else '.'}"


class CheckersPdn(PgnFormat):
    name, game, conventions = "PDN", Checkers, CheckersConventions()
    position_line = re.compile(r"\s*[BWR]\s*:", re.IGNORECASE)
    own_tags = {"GameType": "21"}
    dialect = pgn.Dialect(
        movetext.PDN_TOKEN,
        movetext.PDN_RESULTS,
        "GameType",
        re.compile(r"|21\b.*"),
        "English checkers, which is 21",
        dict(enumerate(("!", "?", "!!", "??", "!?", "?!", "*"), 1)),
    )


SPEC = GameSpec(Checkers, "checkers", CheckersBoard, CheckersPdn.conventions, CheckersPdn())
