"""The node counts of minimax and alpha-beta, depth by depth."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from outply.core import files
from outply.core.errors import OptionError
from outply.textbook import nodes
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.pictures import cost_plot
from outply.textbook.record import run

SEARCHES = ("minimax", "best", "given", "worst")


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
        return cost_plot.draw([{**x.nodes, "b^m": x.full, "b^(m/2)": x.half} for x in self.rows])

    def json(self) -> str:
        rows = [
            {**dataclasses.asdict(row), "b^m": row.full, "b^(m/2)": row.half} for row in self.rows
        ]
        return files.to_json({"convention": dataclasses.asdict(self.convention), "rows": rows})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the plot to .svg, or the table to .txt or .json."""
        files.write_text(path, getattr(self, method_for(path))() + "\n")

    def __repr__(self) -> str:
        table = [
            ["m", "minimax", "best order", "given order", "worst order", "b", "b^m", "b^(m/2)"]
        ]
        for row in self.rows:
            counts = [f"{row.nodes[name]:,} ({row.leaves[name]:,})" for name in SEARCHES]
            powers = [
                f"{power:,.0f}" if power >= 100 else f"{power:.3g}"
                for power in (row.full, row.half)
            ]
            table.append([str(row.depth), *counts, f"{row.branching:.3g}", *powers])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.rjust, line, widths)) for line in table]
        heading = "Nodes visited (and leaves read) with a cut-off at depth m."
        return "\n".join([heading, f"{self.convention}.", "", *lines])

    def _repr_svg_(self) -> str:
        return self.svg()


def method_for(path: str | os.PathLike[str]) -> str:
    methods = {".svg": "svg", ".json": "json", ".txt": "__repr__"}
    if Path(path).suffix.lower() not in methods:
        raise OptionError(f"Cannot tell what to write to {path}. End it in .svg, .json or .txt.")
    return methods[Path(path).suffix.lower()]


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
