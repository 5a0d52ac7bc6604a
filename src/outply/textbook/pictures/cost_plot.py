"""The plot of each search's cost against depth, on a logarithmic scale."""

import math
from collections.abc import Mapping, Sequence

from outply.render import svg
from outply.render.plot import Plot, Scale

_RIGHT = 560
# Each line also has its own mark and a name at its end, so none relies on colour.
_SEARCHES = {
    "minimax": ("minimax", "ink", "M-4 -4h8v8h-8Z"),
    "worst": ("α-β, worst order", "cut", "M-5 -4h10l-5 9Z"),
    "given": ("α-β, given order", "first", "M0 -5l5 5-5 5-5-5Z"),
    "best": ("α-β, best order", "best", "M-5 4h10l-5 -9Z"),
}
_LINES = _SEARCHES | {name: (name, "soft", "M-2 0h4v1h-4Z") for name in ("b^m", "b^(m/2)")}


def draw(rows: Sequence[Mapping[str, float]]) -> str:
    """There is a row for each depth from 1, with a count for each line."""
    decades = max(1, math.ceil(math.log10(max(max(row.values()) for row in rows))))
    plot = Plot(Scale(0.7, len(rows) + 0.1, 96, _RIGHT), Scale(0, decades, 380, 50))
    powers = range(0, decades + 1, math.ceil(decades / 12))
    plot.y_axis((power, f"{10**power:,}" if power < 9 else f"1e{power}") for power in powers)
    depths = range(1, len(rows) + 1, math.ceil(len(rows) / 16))
    plot.x_axis(((depth, str(depth)) for depth in depths), "depth m")
    label_y = -math.inf
    for key in sorted(_LINES, key=lambda key: -rows[-1][key]):
        name, colour, mark = _LINES[key]
        points = [(depth, math.log10(row[key])) for depth, row in enumerate(rows, 1)]
        plot.line(points, colour, dashed=key not in _SEARCHES)
        spots = [(plot.x(x), plot.y(y)) for x, y in points]
        plot.parts += (svg.moved(*spot, svg.path(mark, svg.paint(colour))) for spot in spots)
        end_x, end_y = spots[-1]
        label_y = max(end_y, label_y + 19)
        plot.leader(f"M{end_x + 8:.1f} {end_y}L{_RIGHT + 26} {label_y:.1f}", colour)
        plot.parts.append(svg.text(name, _RIGHT + 30, label_y, 14, colour, 'text-anchor="start"'))
    return plot.document("Nodes visited, by the depth of the cut-off", 760, max(436, label_y + 16))
