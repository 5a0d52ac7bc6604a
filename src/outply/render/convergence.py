"""Exploitability against iterations, with both scales logarithmic."""

import math
from collections.abc import Sequence

from outply.render import svg

_LEFT, _RIGHT, _TOP, _BOTTOM, _WIDTH, _HEIGHT = 76, 600, 46, 330, 640, 386
_FLOOR = 1e-12


def draw(history: Sequence[tuple[int, float]]) -> str:
    points = [
        (math.log10(max(n, 1)), math.log10(max(gap, _FLOOR))) for n, gap in history[1:] or history
    ]
    wide = max(1, math.ceil(points[-1][0]))
    low = math.floor(min(y for _, y in points))
    high = max(math.ceil(max(y for _, y in points)), low + 1)

    def x(power: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * power / wide, 1)

    def y(power: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (power - low) / (high - low), 1)

    title, faint = "Exploitability", f'{svg.paint(stroke="rule")} opacity="0.35"'
    parts = [svg.text(title, _WIDTH / 2, 22, 16, extra='font-weight="bold"')]
    for power in range(low, high + 1):
        parts.append(f'<path d="M{_LEFT} {y(power)}H{_RIGHT}" {faint}/>')
        parts.append(
            svg.text(f"{10.0**power:g}", _LEFT - 8, y(power), 13, "soft", 'text-anchor="end"')
        )
    for power in range(wide + 1):
        parts.append(f'<path d="M{x(power)} {_TOP}V{_BOTTOM}" {faint}/>')
        parts.append(svg.text(f"{10**power:,}", x(power), _BOTTOM + 16, 13, "soft"))
    parts.append(svg.text("iterations", (_LEFT + _RIGHT) / 2, _BOTTOM + 38, 14, "soft"))
    line = "L".join(f"{x(across)} {y(up)}" for across, up in points)
    parts.append(f'<path d="M{line}" {svg.paint(stroke="first")} stroke-width="2"/>')
    return svg.document(_WIDTH, _HEIGHT, title, parts)
