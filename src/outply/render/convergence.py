"""The convergence plot of a strategy: exploitability against iterations, on logarithmic scales."""

import math
from collections.abc import Sequence

from outply.render.plot import Plot, Scale

_FLOOR = 1e-12


def draw(history: Sequence[tuple[int, float]]) -> str:
    points = [
        (math.log10(max(n, 1)), math.log10(max(gap, _FLOOR))) for n, gap in history[1:] or history
    ]
    decades = max(1, math.ceil(points[-1][0]))
    low = math.floor(min(y for _, y in points))
    high = max(math.ceil(max(y for _, y in points)), low + 1)
    plot = Plot(Scale(0, decades, 76, 600), Scale(low, high, 330, 46))
    plot.y_axis((power, f"{10.0**power:g}") for power in range(low, high + 1))
    ticks = ((power, f"{10**power:,}") for power in range(decades + 1))
    plot.x_axis(ticks, "iterations", has_grid=True)
    plot.line(points)
    return plot.document("Exploitability", 640, 386)
