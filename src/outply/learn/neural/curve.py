"""The learning curve: the score in the arena and the losses, against time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from outply.render import svg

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


def draw(points: Sequence[Point]) -> str:
    minutes = [point.seconds / 60 for point in points]
    panels = [
        ("Score against the untrained engine, %", [100 * point.score for point in points], 100.0),
        ("Value loss", [point.value_loss for point in points], 0.0),
        ("Policy loss", [point.policy_loss for point in points], 0.0),
    ]
    parts, top, end = list[str](), _TOP, _axis_end(minutes[-1])
    for title, values, most in panels[: 3 if any(panels[2][1]) else 2]:
        parts += _panel(
            title, [each / end for each in minutes], values, most or _axis_end(max(values)), top
        )
        for tick in range(_TICKS + 1):
            across = _LEFT + (_RIGHT - _LEFT) * tick / _TICKS
            parts.append(
                svg.text(f"{end * tick / _TICKS:.3g}", across, top + _PANEL + 14, 12, "soft")
            )
        top += _PANEL + _GAP
    parts.append(svg.text("minutes", (_LEFT + _RIGHT) / 2, top - 20, 14, "soft"))
    return svg.document(_WIDTH, top, "Learning curve", parts)


def _axis_end(most: float) -> float:
    """So that every tick is a round number."""
    unit = 10.0 ** math.floor(math.log10(max(most, 1e-6) / _TICKS))
    return next(end for step in _STEPS if (end := _TICKS * step * unit) >= most * (1 - 1e-9))


def _panel(title: str, times: list[float], values: list[float], most: float, top: int) -> list[str]:
    parts = [svg.text(title, (_LEFT + _RIGHT) / 2, top - 16, 15, extra='font-weight="bold"')]
    for tick in range(_TICKS + 1):
        level = top + _PANEL * (1 - tick / _TICKS)
        parts.append(
            f'<path d="M{_LEFT} {level}H{_RIGHT}" {svg.paint(stroke="rule")} opacity="0.35"/>'
        )
        label = f"{most * tick / _TICKS:.3g}"
        parts.append(svg.text(label, _LEFT - 8, level, 12, "soft", 'text-anchor="end"'))
    spots = [
        (
            round(_LEFT + (_RIGHT - _LEFT) * time, 1),
            round(top + _PANEL * (1 - value / most), 1),
        )
        for time, value in zip(times, values, strict=True)
    ]
    line = "L".join(f"{across} {down}" for across, down in spots)
    parts.append(f'<path d="M{line}" {svg.paint(stroke="first")} stroke-width="2"/>')
    return parts + [f'<circle cx="{x}" cy="{y}" r="3" {svg.paint("first")}/>' for x, y in spots]
