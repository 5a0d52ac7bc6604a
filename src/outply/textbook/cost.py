"""The node counts of minimax and alpha-beta, depth by depth, as a table and a plot."""

import dataclasses
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from outply.core import files
from outply.render import svg
from outply.render.plot import Plot, Scale
from outply.textbook import nodes
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.record import run

SEARCHES = ("minimax", "best", "given", "worst")
_RIGHT = 560
# Each line also has its own mark and a name at its end, so none relies on colour.
_LINES = {
    "minimax": ("minimax", "ink", "M-4 -4h8v8h-8Z"),
    "worst": ("α-β, worst order", "cut", "M-5 -4h10l-5 9Z"),
    "given": ("α-β, given order", "first", "M0 -5l5 5-5 5-5-5Z"),
    "best": ("α-β, best order", "best", "M-5 4h10l-5 -9Z"),
    **{name: (name, "soft", "M-2 0h4v1h-4Z") for name in ("b^m", "b^(m/2)")},
}


@dataclass(frozen=True)
class Cost:
    """The searches cut off at one depth. `nodes` and `leaves` go by the names in `SEARCHES`."""

    depth: int
    branching: float
    """The mean number of moves at each level, averaged geometrically over the levels."""
    nodes: dict[str, int]
    leaves: dict[str, int]

    @property
    def full(self) -> float:
        """b^m"""
        return float(f"{self.branching**self.depth:.10g}")

    @property
    def half(self) -> float:
        """b^(m/2)"""
        return float(self.branching ** (self.depth / 2))


@dataclass(frozen=True, repr=False)
class Costs:
    """It prints as a table, and a notebook shows it as a plot."""

    rows: tuple[Cost, ...]
    convention: Convention

    def svg(self) -> str:
        return _plot([{**x.nodes, "b^m": x.full, "b^(m/2)": x.half} for x in self.rows])

    def json(self) -> str:
        rows = [{**dataclasses.asdict(x), "b^m": x.full, "b^(m/2)": x.half} for x in self.rows]
        return files.to_json({"convention": dataclasses.asdict(self.convention), "rows": rows})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the plot to .svg, or the table to .txt or .json."""
        files.write_text(path, getattr(self, method_for(path))() + "\n")

    def __repr__(self) -> str:
        table = [["m", "minimax", *(f"{x} order" for x in SEARCHES[1:]), "b", "b^m", "b^(m/2)"]]
        for row in self.rows:
            counts = [f"{row.nodes[name]:,} ({row.leaves[name]:,})" for name in SEARCHES]
            powers = [f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in (row.full, row.half)]
            table.append([str(row.depth), *counts, f"{row.branching:.3g}", *powers])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.rjust, line, widths)) for line in table]
        heading = "Nodes visited (and leaves read) with a cut-off at depth m."
        return "\n".join([heading, f"{self.convention}.", "", *lines])

    _repr_svg_ = svg


def _plot(rows: Sequence[Mapping[str, float]]) -> str:
    """On a logarithmic scale. There is a row for each depth from 1, with a count for each line."""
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
        plot.line(points, colour, dashed=key not in SEARCHES)
        spots = [(plot.x(x), plot.y(y)) for x, y in points]
        plot.parts += (svg.moved(*spot, svg.path(mark, svg.paint(colour))) for spot in spots)
        end_x, end_y = spots[-1]
        label_y = max(end_y, label_y + 19)
        plot.leader(f"M{end_x + 8:.1f} {end_y}L{_RIGHT + 26} {label_y:.1f}", colour)
        plot.parts.append(svg.text(name, _RIGHT + 30, label_y, 14, colour, 'text-anchor="start"'))
    return plot.document("Nodes visited, by the depth of the cut-off", 760, max(436, label_y + 16))


def method_for(path: str | os.PathLike[str]) -> str:
    methods = {".svg": "svg", ".json": "json", ".txt": "__repr__"}
    return methods[files.suffix_among(path, *methods)]


def measure(
    root: Node, depth: int, rules: Convention, report: Callable[[str], None]
) -> Iterator[Cost]:
    """Every node needs a value, to stand in for it where the search is cut off."""
    total = leaves = parents = 0
    product = Fraction(1)
    for ply, level in zip(range(depth + 1), nodes.levels(root), strict=False):
        here = sum(level.values())
        total += here
        if ply:
            counts, read = {"minimax": total}, {"minimax": leaves + here}
            for order in SEARCHES[1:]:
                report(f"depth {ply}, {order} order")
                observer, ordered = Observer(), dataclasses.replace(rules, order=order)
                run(nodes.rearranged(root, ordered, ply), ordered, observer)
                counts[order], read[order] = observer.nodes, observer.leaves
            product *= Fraction(here, parents)
            yield Cost(ply, round(float(product) ** (1 / ply), 12), counts, read)
        ending = sum(paths for node, paths in level.items() if not node.children)
        leaves, parents = leaves + ending, here - ending
