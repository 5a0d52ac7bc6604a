"""A node and its labels as SVG, centred on x = 0 and hanging from y = 0. Slides and the page both
use these. From the top: the move, the value, the shape, a long name, the board, the window."""

import functools
from typing import NamedTuple

from outply.render import svg
from outply.textbook import values
from outply.textbook.nodes import Node
from outply.textbook.record import Record
from outply.textbook.recorder import Step

SYMBOLS = {"MAX": "▲", "MIN": "▼", "chance": "●"}
FAMILY_GAP = 12
FADED = 'opacity="0.38"'
EDGES = {
    "plain": f'{svg.paint(stroke="rule")} stroke-width="1.5"',
    "best": f'{svg.paint(stroke="best")} stroke-width="4.5" stroke-linejoin="round"',
    "link": f'{svg.paint(stroke="first")} stroke-width="1.3" stroke-dasharray="2 4"',
    "pruned": f'{svg.paint(stroke="rule")} stroke-width="1.5" stroke-dasharray="4 4" opacity="0.6"',
}
SCISSORS = f'<circle r="9" {svg.paint("paper")}/>{svg.text("✂", 0, 0, 19, "cut", role="scissors")}'
SCISSORS_AT = 0.72
"""How far along a pruned edge."""
_LINE, _VALUE, _SHAPE, _WINDOW, _MARGIN = 18, 24, 32, 20, 6
_BARE_TERMS, _MOST_TERMS = 4, 12
_BOARD_LINE, _BOARD_LETTER = 14, 7.4
_EMPTY_MARKS = ".·_- "
_MARK_COLOURS = {"X": "first", "O": "second"}


class Glyph(NamedTuple):
    markup: str
    width: float
    shape_top: float
    window_top: float
    bottom: float


class Glyphs:
    def __init__(self, record: Record, steps: list[Step], *, blank: bool = False) -> None:
        """It makes room for the labels of those steps."""
        self._record, self._blank = record, blank
        self.value_top = _LINE * any(node.caption for node in record.nodes)
        self._label_widths: dict[int, float] = {}
        for step in steps:
            value, window, cut = record.labels(step)
            wide = max(_value_width(value), svg.width(window, 14) + 8, svg.width(cut, 13) + 14)
            self._label_widths[step.node] = max(wide, self._label_widths.get(step.node, 0))

    def of(self, node: Node) -> Glyph:
        parts, wide = [], self._label_widths.get(node.id, 0)
        if node.caption:
            wide = max(wide, svg.width(node.caption, 13) + 6)
            parts.append(_plate(node.caption, 0, 13, "soft", svg.BOLD))
        has_value_above = not node.is_leaf or self._record.rules.negamax
        shape_top = self.value_top + _VALUE * bool(has_value_above)
        top: float = shape_top + _SHAPE
        name_fits = not node.is_leaf and svg.width(node.name, 11) <= 18
        if not node.is_leaf:
            parts.append(shape(shape_top, node.player, node.name if name_fits else ""))
            wide = max(wide, 40)
        else:
            number = values.show(node.value)
            side = max(30, svg.width(number, 16) + 8)
            parts.append(svg.box(shape_top, side, 30, svg.paint("tint", "ink")))
            parts.append(svg.text(number, 0, shape_top + 15, 16, extra=svg.BOLD))
            wide = max(wide, side)
        if node.name and not name_fits:
            parts.append(_plate(node.name, top, 13, "ink"))
            wide, top = max(wide, svg.width(node.name, 13) + 6), top + _LINE
        if note := node.note:
            parts.append(_plate(note, top, 13, "soft"))
            wide, top = max(wide, svg.width(note, 13) + 6), top + _LINE
        if node.board:
            markup, board_width, board_height = _board(node.board)
            parts.append(svg.moved(0, top + 3, markup))
            wide, top = max(wide, board_width), top + board_height + 6
        window_top = top + 1
        for line in _term_lines(node):
            parts.append(svg.text(line, 0, top + 8, 12, "soft"))
            wide, top = max(wide, svg.width(line, 12)), top + 16
        if self._record.has_windows and (node.children or self._record.subject.simulations):
            top += _WINDOW + 2
        if node.children and self._blank:
            parts.append(self._blanks(window_top))
            wide = max(wide, 98)
        return Glyph("".join(parts), wide + _MARGIN, shape_top, window_top, top)

    def _blanks(self, window_top: float) -> str:
        value = svg.box(self.value_top, 44, _VALUE - 2, svg.paint("paper", "rule"))
        if not self._record.rules.prunes():
            return value
        marks = (
            svg.text(mark, x, window_top + 9, 15, "soft")
            for mark, x in zip("[,]", (-46, 0, 46), strict=True)
        )
        return value + svg.box(window_top, 98, _WINDOW, svg.paint("paper")) + "".join(marks)

    def marks(self, step: Step, glyph: Glyph) -> str:
        """The value, the window and the name of a cut, as a step leaves them."""
        tops = self.value_top, glyph.window_top, glyph.bottom
        return _marks(self._record.labels(step), step.bound == "exact", tops)


def shape(top: float, player: str, name: str = "") -> str:
    """A triangle for MAX or MIN, or a circle for chance, with a short name inside."""
    if player == "chance":
        outline, fill, middle = f'circle cy="{top + 15.5:g}" r="15"', "tint", 15.5
    elif player == "MAX":
        outline, fill, middle = f'path d="M-19 {top + 30:g}H19L0 {top:g}Z"', "max", 21
    else:
        outline, fill, middle = f'path d="M-19 {top + 1:g}H19L0 {top + 31:g}Z"', "min", 11
    label = svg.text(name, 0, top + middle, 14 if len(name) == 1 else 11, extra=svg.BOLD)
    return f'<{outline} {svg.paint(fill, "ink")} stroke-width="1.4"/>{label if name else ""}'


def value_pill(value: str, top: float, *, is_exact: bool) -> str:
    """An exact value is solid. A bound is hollow, dashed and slanted."""
    if is_exact:
        looks, colour, style = svg.paint("ink", "ink"), "paper", svg.BOLD
    else:
        looks = svg.paint("paper", "ink") + ' stroke-dasharray="3 2"'
        colour, style = "ink", 'font-style="italic"'
    pill = svg.box(top, _value_width(value), _VALUE - 3, looks, 10)
    return pill + svg.text(value, 0, top + 10.5, 15, colour, style, "value")


def folded_note(node: Node) -> str:
    return f"{node.leaves:,} {'leaf' if node.leaves == 1 else 'leaves'}"


def folded(node: Node, top: float) -> tuple[str, float]:
    """What stands for a node's hidden children, and its width."""
    note = folded_note(node)
    wide = svg.width(note, 12) + 12
    looks = svg.paint("tint", "rule") + ' stroke-dasharray="1 2"'
    markup = svg.box(top + 24, wide, 20, looks) + svg.text(note, 0, top + 34, 12, "soft")
    return markup, wide + _MARGIN


def terms_remark(record: Record) -> list[str]:
    terms = next((node.terms for node in record.nodes if node.terms), ())
    if not terms:
        return []
    names = f": {'; '.join(term.name for term in terms)}" if len(terms) <= _BARE_TERMS else ""
    return [f"Under an estimate, each term is weight × feature{names}."]


def _term_lines(node: Node) -> list[str]:
    if len(node.terms) <= _BARE_TERMS:
        return [term.product for term in node.terms]
    terms = [term for term in node.terms if term.amount]
    lines = [f"{term.product} {term.name}" for term in terms]
    if len(lines) <= _MOST_TERMS:
        return lines
    rest = [term.weight * term.amount for term in terms[_MOST_TERMS - 1 :]]
    return [*lines[: _MOST_TERMS - 1], f"{values.show(sum(rest))} from {len(rest)} more"]


def _value_width(value: str) -> float:
    return max(28, svg.width(value, 15) + 12) if value else 0


def _plate(
    content: str, top: float, size: float, colour: str, extra: str = "", role: str = ""
) -> str:
    """Text that hides the edge behind it."""
    backing = svg.box(top, svg.width(content, size) + 4, _LINE - 1, svg.paint("paper"))
    return backing + svg.text(content, 0, top + 8.5, size, colour, extra, role)


@functools.lru_cache(maxsize=4096)
def _marks(labels: tuple[str, str, str], is_exact: bool, tops: tuple[float, float, float]) -> str:
    (value, window, cut), (value_top, window_top, bottom) = labels, tops
    parts = [value_pill(value, value_top, is_exact=is_exact)] if value else []
    if window:
        parts.append(_plate(window, window_top + 1, 14, "ink", role="window"))
    if cut:
        parts.append(svg.box(bottom, svg.width(cut, 13) + 10, 19, svg.paint("paper", "cut"), 9))
        parts.append(svg.text(cut, 0, bottom + 9.5, 13, "cut", svg.BOLD, "cut"))
    return "".join(parts)


@functools.lru_cache(maxsize=1024)
def _board(board: str) -> tuple[str, float, float]:
    """Markup, width and height: a grid if it has one letter for each cell, else lines of text."""
    lines = board.splitlines()
    rows = [line.split() if " " in line else list(line) for line in lines]
    is_grid = len(rows) > 1 and all(len(row) == len(rows[0]) > 1 for row in rows)
    if is_grid and all(len(cell) == 1 for row in rows for cell in row):
        return _grid(rows)
    from rich.cells import cell_len  # A written tree has no boards, and starts without Rich.

    wide = round(max(map(cell_len, lines)) * _BOARD_LETTER) + 10
    high = len(lines) * _BOARD_LINE + 6
    extra = f'text-anchor="start" xml:space="preserve" font-family="{svg.MONOSPACE}"'
    parts = [svg.box(0, wide, high, svg.paint("tint", "rule"), 2)]
    parts += (
        svg.text(line, 5 - wide / 2, 10 + row * _BOARD_LINE, 12, extra=extra)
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
            if mark not in _EMPTY_MARKS:
                x, y = left + (column + 0.5) * side, (row + 0.5) * side
                colour = _MARK_COLOURS.get(mark.upper(), "ink")
                parts.append(svg.text(mark, x, y, side * 0.78, colour, svg.BOLD))
    return "".join(parts), wide, high
