"""The evaluation graph of a game, as SVG and as a sparkline."""

import math
from collections.abc import Mapping, Sequence

from outply.errors import printable
from outply.render import svg
from outply.render.plot import Plot, Scale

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
    plot = Plot(Scale(0, max(len(course) - 1, 1), _LEFT, _RIGHT), Scale(-1, 1, _BOTTOM, _TOP))
    points = list(enumerate(course))
    plot.parts += [
        svg.path(f"M{_LEFT} {_TOP}H{_RIGHT}V{_BOTTOM}H{_LEFT}Z", svg.paint("tint")),
        svg.path(plot.outline([(0, 0), *points, (len(course) - 1, 0)]) + "Z", svg.paint("max")),
        svg.path(f"M{_LEFT} {plot.y(0)}H{_RIGHT}", svg.paint(stroke="rule")),
    ]
    plot.line(points)
    for name, y in zip(names, (_TOP + 12, _BOTTOM - 12), strict=True):
        text = f"{printable(name)} wins"
        plot.parts.append(svg.text(text, _LEFT + 6, y, 12, "soft", 'text-anchor="start"'))
    plies = range(1, len(course), 2 * math.ceil(len(course) / 24))
    plot.x_axis(((ply, labels[ply - 1]) for ply in plies), "move", gap=18)
    plot.dots((points[ply] for ply in marks), "cut", 4)
    free_from = {True: 0.0, False: 0.0}
    for ply, text in marks.items():
        rose, half = course[ply] > course[ply - 1], svg.width(text, 12) / 2
        centre = min(max(plot.x(ply), half + 2), _WIDTH - half - 2)
        if centre - half >= free_from[rose]:  # A label that has no room is left out.
            free_from[rose], edge = centre + half + 4, _TOP - 4 if rose else _BOTTOM + 4
            plot.leader(f"{plot.outline([points[ply]])}V{edge}", "cut")
            label_y = edge + (-9 if rose else 9)
            plot.parts.append(svg.text(printable(text), centre, label_y, 12, "cut"))
    return plot.document(printable(title), _WIDTH, _HEIGHT)
