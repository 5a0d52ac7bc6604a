"""The board as text and as SVG."""

from outply.games.chess.fen import letter_at
from outply.games.chess.geometry import DARK
from outply.games.chess.moves import king_of
from outply.games.chess.rules import Rules

_SIDE, _MARGIN = 48, 20
_FOOT = "M12 42h24v-4q-3-3-6-3h-12q-3 0-6 3Z"
# Outlines, not a font's glyphs, so that the picture is the same everywhere.
_SHAPES = {
    "p": "M17 35q4-6 4-12h-3v-3h3a6 6 0 1 1 6 0h3v3h-3q0 6 4 12Z",
    "n": "M16 35q0-7 8-12q-4 0-8 3q-4 2-6-3l8-11l1-6l4 4q13 2 11 25Z",
    "b": "M18 35l2-6q-9-9 2-18a2.8 2.8 0 1 1 4 0l2 2l-5 7l2 1l5-6q6 7-2 14l2 6Z",
    "r": "M16 35l2-16l-4-3v-8h5v4h3v-4h4v4h3v-4h5v8l-4 3l2 16Z",
    "q": "M15 35l-7-21l9 10l-1-15l6 13l2-16l2 16l6-13l-1 15l9-10l-7 21Z",
    "k": "M16 35q-10-12-3-16q5-2 9 3v-9h-4v-4h4v-4h4v4h4v4h-4v9q4-5 9-3q7 4-3 16Z",
}


def outline(letter: str) -> str:
    return _FOOT + _SHAPES[letter.lower()]


def rows(state: Rules) -> list[str]:
    """From the eighth rank down."""
    ranks = reversed(range(8))
    return [" ".join(letter_at(state, 8 * rank + file) for file in range(8)) for rank in ranks]


def text(state: Rules) -> str:
    labelled = (f"{8 - place}  {row}" for place, row in enumerate(rows(state)))
    return "\n".join([*labelled, "   a b c d e f g h"])


def svg(state: Rules, title: str) -> str:
    size = 8 * _SIDE + 2 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" '
        f'viewBox="0 0 {size} {size}" role="img" font-family="sans-serif" font-size="12" '
        f'text-anchor="middle"><title>{title}</title>',
        f'<rect width="{size}" height="{size}" fill="#ffffff"/>',
    ]
    for line in range(8):
        middle = _MARGIN + line * _SIDE + _SIDE // 2
        parts.append(f'<text x="{middle}" y="{size - 6}">{"abcdefgh"[line]}</text>')
        parts.append(f'<text x="{_MARGIN // 2}" y="{middle + 4}">{8 - line}</text>')
    parts += (_square(state, square) for square in range(64))
    mark_y = _MARGIN + 8 if state.turn else size - _MARGIN - 8
    parts.append(f'<circle cx="{size - _MARGIN // 2}" cy="{mark_y}" r="6" {_paint(state.turn)}/>')
    return "\n".join([*parts, "</svg>"])


def _square(state: Rules, square: int) -> str:
    colour = "#8fa8bd" if DARK >> square & 1 else "#e6edf2"
    if state.checkers and square == king_of(state, state.turn):
        colour = "#e8837d"
    letter = letter_at(state, square)
    shape = f'<path d="{outline(letter)}" {_paint(letter.islower())}/>' if letter != "." else ""
    x, y = _MARGIN + square % 8 * _SIDE, _MARGIN + (7 - square // 8) * _SIDE
    tile = f'<rect width="{_SIDE}" height="{_SIDE}" fill="{colour}"/>'
    return f'<g transform="translate({x} {y})">{tile}{shape}</g>'


def _paint(side: int) -> str:
    fill = "#2a303b" if side else "#ffffff"
    return f'fill="{fill}" stroke="#14181f" stroke-width="1.5" stroke-linejoin="round"'
