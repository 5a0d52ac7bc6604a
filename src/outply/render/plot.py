"""A line plot in SVG: two linear scales, their axes, and what is drawn between them."""

from collections.abc import Iterable
from dataclasses import dataclass

from outply.render import svg

Point = tuple[float, float]
Ticks = Iterable[tuple[float, str]]

_GRID = f'{svg.paint(stroke="rule")} opacity="0.35"'


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + (self.end - self.start) * share, 1)

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Plot:
    """Its methods take values, not pixels, and add to `parts`."""

    def __init__(self, x: Scale, y: Scale) -> None:
        self.x, self.y = x, y
        self.parts: list[str] = []

    def y_axis(self, ticks: Ticks) -> None:
        for value, label in ticks:
            left, level = self.x.start, self.y(value)
            self.parts.append(svg.path(f"M{left} {level}H{self.x.end}", _GRID))
            self.parts.append(svg.text(label, left - 8, level, 13, "soft", 'text-anchor="end"'))

    def x_axis(self, ticks: Ticks, name: str, *, has_grid: bool = False, gap: float = 0) -> None:
        """`gap` is the room to leave between the plot and the labels."""
        bottom = self.y.start
        for value, label in ticks:
            if has_grid:
                self.parts.append(svg.path(f"M{self.x(value)} {self.y.end}V{bottom}", _GRID))
            self.parts.append(svg.text(label, self.x(value), bottom + gap + 16, 13, "soft"))
        if name:
            self.parts.append(svg.text(name, self.x.middle, bottom + gap + 38, 14, "soft"))

    def outline(self, points: Iterable[Point]) -> str:
        return "M" + "L".join(f"{self.x(x)} {self.y(y)}" for x, y in points)

    def line(self, points: Iterable[Point], colour: str = "first", *, dashed: bool = False) -> None:
        style = 'stroke-width="1.3" stroke-dasharray="5 4"' if dashed else 'stroke-width="2"'
        looks = f'{svg.paint(stroke=colour)} {style} stroke-linejoin="round"'
        self.parts.append(svg.path(self.outline(points), looks))

    def dots(self, points: Iterable[Point], colour: str, radius: float) -> None:
        self.parts += (
            f'<circle cx="{self.x(x)}" cy="{self.y(y)}" r="{radius}" {svg.paint(colour)}/>'
            for x, y in points
        )

    def leader(self, outline: str, colour: str) -> None:
        """A hairline, in pixels, from a point to its label."""
        self.parts.append(svg.path(outline, f'{svg.paint(stroke=colour)} stroke-width="0.6"'))

    def document(self, title: str, wide: float, high: float) -> str:
        size = min(16, 16 * (wide - 40) / max(svg.width(title, 16), 1))
        return svg.document(wide, high, title, [heading(title, wide / 2, 22, size), *self.parts])


def heading(title: str, x: float, y: float, size: float) -> str:
    return svg.text(title, x, y, size, extra=svg.BOLD)
