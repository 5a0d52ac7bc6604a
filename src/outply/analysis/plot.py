"""A game's course, as SVG and as one line of text."""

import math
from collections.abc import Mapping, Sequence

from outply.core.errors import printable
from outply.render import svg

_LEFT, _RIGHT, _TOP, _BOTTOM, _WIDTH, _HEIGHT = 30, 770, 64, 304, 800, 370
_BARS = "▁▂▃▄▅▆▇█"
_SKETCH_WIDTH = 72


def sketch(course: Sequence[float]) -> str:
    step = math.ceil(len(course) / _SKETCH_WIDTH)
    return "".join(_BARS[min(int((each + 1) * 4), 7)] for each in course[::-step][::-1])


def draw(
    title: str,
    names: tuple[str, str],
    course: Sequence[float],
    labels: Sequence[str],
    marks: Mapping[int, str],
) -> str:
    """`labels` number the moves. `marks` name those to point out, by the plies that they end."""
    middle = (_TOP + _BOTTOM) / 2

    def point(ply: int) -> tuple[float, float]:
        across = _LEFT + (_RIGHT - _LEFT) * ply / max(len(course) - 1, 1)
        return round(across, 1), round(middle - course[ply] * (middle - _TOP), 1)

    title = printable(title)
    line = "L".join("{} {}".format(*point(ply)) for ply in range(len(course)))
    parts = [
        svg.text(
            title,
            _WIDTH / 2,
            20,
            min(16, 16 * 760 / svg.width(title, 16)),
            extra='font-weight="bold"',
        ),
        svg.moved(
            _WIDTH / 2, 0, svg.box(_TOP, _RIGHT - _LEFT, _BOTTOM - _TOP, svg.paint("tint"), 0)
        ),
        f'<path d="M{_LEFT} {middle}L{line}V{middle}Z" {svg.paint("max")}/>',
        f'<path d="M{_LEFT} {middle}H{_RIGHT}" {svg.paint(stroke="rule")}/>',
        f'<path d="M{line}" {svg.paint(stroke="first")} stroke-width="2" stroke-linejoin="round"/>',
    ]
    for name, y in zip(names, (_TOP + 12, _BOTTOM - 12), strict=True):
        parts.append(
            svg.text(f"{printable(name)} wins", _LEFT + 6, y, 12, "soft", 'text-anchor="start"')
        )
    for ply in range(1, len(course), 2 * math.ceil(len(course) / 24)):
        parts.append(svg.text(labels[ply - 1], point(ply)[0], _BOTTOM + 34, 12, "soft"))
    parts.append(svg.text("move", _WIDTH / 2, _BOTTOM + 54, 13, "soft"))
    free_from = {True: 0.0, False: 0.0}
    for ply, text in marks.items():
        (x, down), rose, half = point(ply), course[ply] > course[ply - 1], svg.width(text, 12) / 2
        parts.append(f'<circle cx="{x}" cy="{down}" r="4" {svg.paint("cut")}/>')
        centre = min(max(x, half + 2), _WIDTH - half - 2)
        if centre - half >= free_from[rose]:  # A label that has no room is left out.
            free_from[rose], edge = centre + half + 4, _TOP - 4 if rose else _BOTTOM + 4
            parts.append(
                f'<path d="M{x} {down}V{edge}" {svg.paint(stroke="cut")} stroke-width="0.6"/>'
            )
            parts.append(svg.text(printable(text), centre, edge + (-9 if rose else 9), 12, "cut"))
    return svg.document(_WIDTH, _HEIGHT, title, parts)
