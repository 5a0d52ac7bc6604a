"""The cost of each search against depth, on a logarithmic scale."""

import math
from collections.abc import Sequence

from outply.render import svg
from outply.textbook.cost import Cost

_LEFT, _RIGHT, _TOP, _BOTTOM, _WIDTH, _HEIGHT = 96, 560, 50, 380, 760, 436
_START = 'text-anchor="start"'
# Each line also has its own mark and a name at its end, so none relies on colour.
_LINES = {
    "minimax": ("minimax", "ink", "M-4 -4h8v8h-8Z"),
    "worst": ("α-β, worst order", "cut", "M-5 -4h10l-5 9Z"),
    "given": ("α-β, given order", "first", "M0 -5l5 5-5 5-5-5Z"),
    "best": ("α-β, best order", "best", "M-5 4h10l-5 -9Z"),
}


def draw(rows: Sequence[Cost]) -> str:
    series = [([float(row.nodes[key]) for row in rows], *looks) for key, looks in _LINES.items()]
    series.append(([row.full for row in rows], "b^m", "soft", ""))
    series.append(([row.half for row in rows], "b^(m/2)", "soft", ""))
    decades = max(1, math.ceil(math.log10(max(max(line[0]) for line in series))))

    def x(depth: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (depth - 0.7) / (len(rows) - 0.6)

    def y(count: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * math.log10(count) / decades

    title = "Nodes visited, by the depth of the cut-off"
    parts = [svg.text(title, _WIDTH / 2, 22, 16, extra='font-weight="bold"')]
    for decade in range(0, decades + 1, math.ceil(decades / 12)):
        level, label = y(10**decade), f"{10**decade:,}" if decade < 9 else f"1e{decade}"
        parts.append(
            f'<path d="M{_LEFT} {level:.1f}H{_RIGHT}" {svg.paint(stroke="rule")} opacity="0.35"/>'
        )
        parts.append(svg.text(label, _LEFT - 8, level, 13, "soft", 'text-anchor="end"'))
    for row in rows[:: math.ceil(len(rows) / 16)]:
        parts.append(svg.text(str(row.depth), round(x(row.depth)), _BOTTOM + 16, 13, "soft"))
    parts.append(svg.text("depth m", (_LEFT + _RIGHT) / 2, _BOTTOM + 38, 14, "soft"))
    label_y = -math.inf
    for counts, name, colour, mark in sorted(series, key=lambda line: -line[0][-1]):
        points = [(x(row.depth), y(count)) for row, count in zip(rows, counts, strict=True)]
        path = "M" + "L".join(f"{across:.1f} {down:.1f}" for across, down in points)
        style = 'stroke-width="2"' if mark else 'stroke-width="1.3" stroke-dasharray="5 4"'
        parts.append(f'<path d="{path}" {svg.paint(stroke=colour)} {style}/>')
        parts += (
            svg.moved(*point, f'<path d="{mark or "M-2 0h4v1h-4Z"}" {svg.paint(colour)}/>')
            for point in points
        )
        label_y = max(points[-1][1], label_y + 19)
        leader = f"M{points[-1][0] + 8:.1f} {points[-1][1]:.1f}L{_RIGHT + 26} {label_y:.1f}"
        parts.append(f'<path d="{leader}" {svg.paint(stroke=colour)} stroke-width="0.6"/>')
        parts.append(svg.text(name, _RIGHT + 30, label_y, 14, colour, _START))
    return svg.document(_WIDTH, max(_HEIGHT, label_y + 16), title, parts)
