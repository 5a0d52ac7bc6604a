"""A game's diagram as SVG: a grid if it has one letter for each cell, else lines of text."""

import functools

from outply.render import svg

_EMPTY = ".·_- "
_COLOURS = {"X": "first", "O": "second"}
_LINE, _LETTER = 14, 7.4


@functools.lru_cache(maxsize=1024)
def draw(board: str) -> tuple[str, float, float]:
    """Markup that hangs from the origin, with its width and its height."""
    lines = board.splitlines()
    rows = [line.split() if " " in line else list(line) for line in lines]
    is_grid = len(rows) > 1 and all(len(row) == len(rows[0]) > 1 for row in rows)
    if is_grid and all(len(cell) == 1 for row in rows for cell in row):
        return _grid(rows)
    from rich.cells import cell_len  # A written tree has no boards, and starts without Rich.

    wide, high = round(max(map(cell_len, lines)) * _LETTER) + 10, len(lines) * _LINE + 6
    extra = f'text-anchor="start" xml:space="preserve" font-family="{svg.MONOSPACE}"'
    parts = [svg.box(0, wide, high, svg.paint("tint", "rule"), 2)]
    parts += (
        svg.text(line, 5 - wide / 2, 10 + row * _LINE, 12, extra=extra)
        for row, line in enumerate(lines)
    )
    return "".join(parts), wide, high


def _grid(rows: list[list[str]]) -> tuple[str, float, float]:
    side = 15 if len(rows[0]) <= 4 else 12
    wide, high = side * len(rows[0]), side * len(rows)
    left = -wide / 2
    across = "".join(f"M{left:g} {row * side}h{wide}" for row in range(1, len(rows)))
    down = "".join(f"M{left + column * side:g} 0v{high}" for column in range(1, len(rows[0])))
    parts = [
        svg.box(0, wide, high, svg.paint("paper", "rule"), 2),
        f'<path d="{across}{down}" {svg.paint(stroke="rule")} stroke-width="0.6"/>',
    ]
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            if mark not in _EMPTY:
                x, y = left + (column + 0.5) * side, (row + 0.5) * side
                colour = _COLOURS.get(mark.upper(), "ink")
                parts.append(svg.text(mark, x, y, side * 0.78, colour, svg.BOLD))
    return "".join(parts), wide, high
