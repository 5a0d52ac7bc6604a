"""One recorded game, in any format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from outply.core import hooks
from outply.core.errors import IllegalMoveError, LoadError, PositionError
from outply.core.game import Game
from outply.formats import sgf
from outply.games.checkers import Checkers
from outply.games.chess import Chess, notation
from outply.games.go import Go

MAX_PLIES = 20_000
NULL_MOVE = "--"
RESULTS = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}
"""By the sign of the utility."""


@dataclass
class Record:
    """Moves are text until `replay` has read them."""

    line: int
    """Where it starts in its file."""
    tags: dict[str, str] = field(default_factory=dict)
    players: Sequence[str] = ()
    """MAX and MIN, where no tag names them."""
    position: str | None = None
    moves: list[str] = field(default_factory=list)
    move_lines: list[int] = field(default_factory=list)
    notes: dict[int, list[str]] = field(default_factory=dict)
    """Comments, marks and variations in PGN's own spelling, by the number of moves before them."""
    result: str = "*"
    damage: str | None = None
    """What is wrong with its text, and on which line."""
    start: Game | None = None
    """Where a record has its own parameters."""
    tree: sgf.Node | None = None
    is_chess960: bool = False


@dataclass
class Replay:
    states: list[Game]
    """Before each move, and after the last."""
    moves: list[object]
    names: list[str]
    """As the game writes them. A null move is NULL_MOVE."""


def replay(record: Record, start: Game) -> Replay:
    """Raises LoadError, whose text starts with the line."""
    if record.damage:
        raise LoadError(record.damage)
    start = record.start or start
    state = hooks.copy(start)
    if record.is_chess960 and isinstance(state, Chess):
        state.chess960 = True
    if record.position not in (None, hooks.position(start)):
        try:
            hooks.set_position(state, str(record.position))
        except PositionError as error:
            raise LoadError(f"line {record.line}: {error}") from None
    found = Replay([state], [], [])
    for ply, text in enumerate(record.moves):
        try:
            found.states[-1], move, name, later = step(found.states[-1], text)
        except IllegalMoveError as error:
            line = record.move_lines[ply] if record.move_lines else record.line
            number = label(found.states[-1], ply)
            number = number if number.endswith("...") else number.rstrip(".")
            raise LoadError(f"line {line}, move {number}: {error}") from None
        found.names.append(name)
        found.moves.append(move)
        found.states.append(later)
    return found


def step(state: Game, text: str) -> tuple[Game, object, str, Game]:
    """The state from which a recorded move is made, the move, its name, and the state after it."""
    if isinstance(state, Go):  # Play may go on after two passes, and stones may be added.
        state, (setup, _, text) = hooks.copy(state), text.rpartition(" ")
        try:
            state.set_up(setup)
        except PositionError as error:
            raise IllegalMoveError(str(error).partition(": ")[2]) from None
        state.passes %= 2
    if not isinstance(state, Chess | Checkers):
        move = hooks.parse_move(state, text)
        later = hooks.after(state, move)
    elif text == NULL_MOVE and isinstance(state, Chess):
        move, later = None, notation.after_null(state)
    else:  # People play on past a draw that they could have claimed.
        move, later = hooks.parse_move(state, text), hooks.copy(state)
        later.play(move)
    return (
        state,
        move,
        text if text == NULL_MOVE and move is None else hooks.move_name(state, move),
        later,
    )


def label(state: Game, ply: int) -> str:
    """How people number the move that is made from this state."""
    if isinstance(state, Chess):
        return f"{state.move_number}{'...' if state.turn else '.'}"
    if isinstance(state, Checkers):
        return f"{(ply + 1 - state.turn) // 2 + 1}{'...' if state.turn else '.'}"
    return f"{ply + 1}."
