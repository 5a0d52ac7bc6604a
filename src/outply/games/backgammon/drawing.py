"""The board as text, with the points as the side on roll counts them."""

from outply.games.backgammon import plays
from outply.games.backgammon.plays import BAR, OFF
from outply.games.backgammon.rules import Rules

_TOP, _BOTTOM = range(13, BAR), range(12, 0, -1)
_SHOWN = 5


def pips(state: Rules, side: int) -> int:
    return sum(point * plays.count(state.checkers(side), point) for point in range(1, BAR + 1))


def _pile(state: Rules, point: int) -> tuple[int, int]:
    """Whose checkers stand there, and how many."""
    if own := plays.count(state.checkers(state.roller), point):
        return state.roller, own
    return 1 - state.roller, plays.count(state.checkers(1 - state.roller), BAR - point)


def _summary(state: Rules, side: int) -> str:
    bar, off = (plays.count(state.checkers(side), place) for place in (BAR, OFF))
    roll = f", to play {state.roll}" if state.roll > 0 else ", on roll" * (state.roll == 0)
    count = pips(state, side)
    facts = (
        f"{count} pip{'s' * (count != 1)}"
        + f", {bar} on the bar" * (bar > 0)
        + f", {off} off" * (off > 0)
    )
    return f"{state.player_names[side]}: {facts}{roll * (side == state.roller)}"


def text(state: Rules) -> str:
    def cell(point: int, row: int) -> str:
        side, count = _pile(state, point)
        if row == _SHOWN - 1 and count > _SHOWN:
            return str(count)
        return state.player_names[side] if count > row else "" if row else "."

    def line(cells: list[str]) -> str:
        halves = ("".join(f"{each:>3}" for each in half) for half in (cells[:6], cells[6:]))
        return " |".join(halves).rstrip()

    top, bottom = (
        [line(list(map(str, points)))]
        + [line([cell(point, row) for point in points]) for row in range(_SHOWN)]
        for points in (_TOP, _BOTTOM)
    )
    return "\n".join(
        [_summary(state, 1 - state.roller), *top, *reversed(bottom), _summary(state, state.roller)]
    )
