"""The spec of chess: its conventions, its records in PGN, and its side of UCI."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.formats import epd, movetext, pgn
from outply.formats.record import NULL_MOVE, Record
from outply.games.chess import Chess, notation
from outply.games.chess.fen import START, is_chess960
from outply.games.chess.web_board import ChessBoard
from outply.games.pgn_records import ClaimedDraws, PgnFormat
from outply.games.spec import GameSpec, Uci

_CHESS960 = re.compile(r"(chess\W?)?960|fischer?\W?random( chess)?|freestyle( chess)?|frc|wild/fr")


class ChessConventions(ClaimedDraws):
    def step(self, state: Chess, text: str) -> tuple[Game, Any, str, Game]:
        if text == NULL_MOVE:
            return state, None, text, notation.after_null(state)
        return super().step(state, text)

    def label(self, state: Chess, ply: int) -> str:
        return f"{state.move_number}{'...' if state.turn else '.'}"


class ChessPgn(PgnFormat):
    name, game, conventions, position_line = "PGN", Chess, ChessConventions(), epd.POSITION
    dialect = pgn.Dialect(
        movetext.PGN_TOKEN,
        movetext.RESULTS,
        "Variant",
        re.compile(f"|standard|chess|normal|from position|{_CHESS960.pattern}"),
        "standard chess or Chess960",
    )

    def read(self, lines: Iterable[str], start: Chess) -> Iterator[Record]:
        for record in super().read(lines, start):
            variant = record.tags.get("Variant", "").strip().lower()
            if _CHESS960.fullmatch(variant) or is_chess960(record.position or ""):
                record.start = _as_chess960(start)
            yield record

    def parameters(self, state: Chess) -> dict[str, Any]:
        return {"chess960": True} if state.chess960 else {}

    def start_for(self, start: Chess, position: str) -> Chess:
        return _as_chess960(start) if is_chess960(position) else hooks.copy(start)

    def as_opening(self, record: Record, start: Chess) -> Record:
        if record.start is not None and not start.chess960 and not record.damage:
            record.damage = f"line {record.line}: this is Chess960. Add --set chess960=True."
        return record

    def setup_tags(self, state: Chess) -> dict[str, str]:
        if state.chess960:
            return {"Variant": "Chess960", "SetUp": "1", "FEN": hooks.position(state)}
        return super().setup_tags(state)


def _as_chess960(state: Chess) -> Chess:
    state = hooks.copy(state)
    state.chess960 = True
    return state


class ChessUci(Uci):
    as_chess960 = staticmethod(_as_chess960)
    move_text = staticmethod(notation.uci)
    rated_nodes = (1340, 35), (1730, 100), (1940, 1300), (2160, 11_000)

    def start(self, fen: str | None = None, chess960: bool = False) -> Chess:
        return Chess(START if fen is None else fen, chess960)

    def is_chess960(self, state: Chess) -> bool:
        return state.chess960

    def after(self, state: Chess, text: str) -> Chess:
        if text == "0000":
            return notation.after_null(state)
        later = hooks.copy(state)
        later.play(hooks.parse_move(state, text))
        return later


SPEC = GameSpec(Chess, "chess", ChessBoard, ChessPgn.conventions, ChessPgn(), uci=ChessUci())
