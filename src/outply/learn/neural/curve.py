"""The learning curve: the score in the arena and the losses, against time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from outply.render import svg
from outply.render.plot import Plot, Scale, heading

_LEFT, _RIGHT, _WIDTH = 70, 610, 640
_PANEL, _GAP, _TOP = 130, 56, 44
_TICKS = 4
_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Point:
    seconds: float
    games: int
    value_loss: float
    policy_loss: float
    score: float


def path_beside(output: Path) -> Path:
    return output.with_name(f"{output.stem}-curve.svg")


def draw(points: Sequence[Point], score_title: str) -> str:
    minutes = [point.seconds / 60 for point in points]
    panels = [
        (score_title, [100 * point.score for point in points], 100.0),
        ("Value loss", [point.value_loss for point in points], 0.0),
        ("Policy loss", [point.policy_loss for point in points], 0.0),
    ]
    shown = panels[: 3 if any(panels[2][1]) else 2]
    parts, top, x = list[str](), _TOP, Scale(0, _axis_end(minutes[-1]), _LEFT, _RIGHT)
    for title, values, most in shown:
        plot = Plot(x, Scale(0, most or _axis_end(max(values)), top + _PANEL, top))
        plot.y_axis(_ticks(plot.y))
        plot.x_axis(_ticks(x), "minutes" if title == shown[-1][0] else "")
        samples = list(zip(minutes, values, strict=True))
        plot.line(samples)
        plot.dots(samples, "first", 3)
        parts += [heading(title, x.middle, top - 16, 15), *plot.parts]
        top += _PANEL + _GAP
    return svg.document(_WIDTH, top, "Learning curve", parts)


def _axis_end(most: float) -> float:
    """So that every tick is a round number."""
    unit = 10.0 ** math.floor(math.log10(max(most, 1e-6) / _TICKS))
    return next(end for step in _STEPS if (end := _TICKS * step * unit) >= most * (1 - 1e-9))


def _ticks(scale: Scale) -> list[tuple[float, str]]:
    values = (scale.high * tick / _TICKS for tick in range(_TICKS + 1))
    return [(value, f"{value:.3g}") for value in values]
