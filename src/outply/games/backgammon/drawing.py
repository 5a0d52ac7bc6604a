"""The board as text and as SVG, with the points as the side on roll counts them."""

from outply.games.backgammon import plays
from outply.games.backgammon.plays import BAR, OFF
from outply.games.backgammon.rules import Rules

_TOP, _BOTTOM = range(13, BAR), range(12, 0, -1)
_SHOWN, _STEP = 5, 32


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


def svg(state: Rules) -> str:
    wide, high = 14 * _STEP, 14 * _STEP
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" '
        f'viewBox="0 0 {wide} {high}" role="img" font-family="sans-serif" font-size="12" '
        f'text-anchor="middle"><title>Backgammon</title>'
        f'<rect width="{wide}" height="{high}" fill="#ead9b5"/>'
    ]
    for points, edge, way, side in (
        (_TOP, 1.5 * _STEP, 1, 1 - state.roller),
        (_BOTTOM, 12.5 * _STEP, -1, state.roller),
    ):
        parts.append(_label(wide / 2, edge - way * _STEP, _summary(state, side), "#1b1e24"))
        for column, point in enumerate(points):
            x, colour = (column + 1 + (column > 5)) * _STEP, "#a8733f" if point % 2 else "#c9ab78"
            tip = f"l{_STEP / 2:g} {way * _SHOWN * _STEP} {_STEP / 2:g} {-way * _SHOWN * _STEP}"
            parts.append(f'<path d="M{x - _STEP / 2:g} {edge:g}{tip}z" fill="{colour}"/>')
            parts.append(_label(x, edge - way * 10, str(point), "#1b1e24"))
            owner, count = _pile(state, point)
            fill, ink = ("#fff", "#1b1e24") if owner else ("#1b1e24", "#fff")
            ys = [edge + way * (row + 0.5) * _STEP for row in range(min(count, _SHOWN))]
            parts += (
                f'<circle cx="{x}" cy="{y:g}" r="15" fill="{fill}" stroke="#555"/>' for y in ys
            )
            parts += [_label(x, ys[-1], str(count), ink)] if count > _SHOWN else []
    return "\n".join([*parts, "</svg>"])


def _label(x: float, y: float, words: str, colour: str) -> str:
    return f'<text x="{x:g}" y="{y + 4:g}" fill="{colour}">{words}</text>'
