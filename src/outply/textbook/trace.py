"""The trace that `explain` returns."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from outply.core import files
from outply.errors import OptionError
from outply.textbook import grading, storage, values
from outply.textbook.convention import Convention
from outply.textbook.record import Record
from outply.textbook.recorder import Step

FORMATS = {
    ".txt": "text",
    ".svg": "svg",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
    ".tex": "tex",
    ".tikz": "tikz",
}


class Trace:
    """Every step of one search. It prints as a tree, and a notebook shows it as a page."""

    def __init__(self, record: Record) -> None:
        self._record = record

    @property
    def value(self) -> Any:
        """The root's value, from MAX's side; or with maxn, a tuple of payoffs."""
        return values.plain(self._record.value)

    @property
    def move(self) -> Any:
        """The first best move: for a written tree, a child's place from 0. None at a leaf."""
        return self.line[0] if self.line else None

    @property
    def move_name(self) -> str | None:
        return self._record.move_name

    @property
    def line(self) -> tuple[Any, ...]:
        return tuple(node.move for node in self._record.line[1:])

    @property
    def steps(self) -> list[Step]:
        return list(self._record.steps)

    @property
    def leaves_read(self) -> list[int]:
        """Leaves are numbered from 0, left to right as given, and listed in the order read."""
        return list(self._record.leaves_read)

    @property
    def leaves_pruned(self) -> list[int]:
        return list(self._record.leaves_pruned)

    @property
    def convention(self) -> Convention:
        return self._record.rules

    @property
    def iterations(self) -> list["Trace"]:
        """With `deepen`, the search to each depth from 1. This one is the last."""
        return [*map(Trace, self._record.earlier), self]

    def text(self, *, fold: bool = True, width: int = 100, color: bool = False) -> str:
        """The tree and the reasons, for a terminal of that width."""
        from outply.textbook.pictures import terminal

        return terminal.draw(self._record, fold=fold, width=width, colour=color)

    def svg(self, *, fold: bool = True, blank: bool = False) -> str:
        """A picture for a slide. A blank one has the tree alone, to be filled in."""
        from outply.textbook.pictures import slide

        return slide.draw(self._record, fold=fold, blank=blank)

    def dot(self, *, fold: bool = True, blank: bool = False) -> str:
        """The picture, for Graphviz."""
        from outply.textbook.pictures import dot

        return dot.draw(self._record, fold=fold, blank=blank)

    def tikz(self, *, fold: bool = True, blank: bool = False) -> str:
        """The picture, for a LaTeX document that uses the package tikz."""
        from outply.render import tex

        return tex.picture(self.svg(fold=fold, blank=blank))

    def tex(self, *, fold: bool = True, blank: bool = False) -> str:
        """A whole LaTeX document with the picture."""
        from outply.render import tex

        return tex.document([self.tikz(fold=fold, blank=blank)])

    def html(self, *, blank: bool = False) -> str:
        """A page that steps through the search. A blank one opens as an exercise."""
        from outply.textbook.pictures import page

        return page.draw(self._record, blank=blank)

    def json(self) -> str:
        """The trace as data, which `explain` also reads back from a file."""
        return storage.write(self._record)

    def save(self, path: str | os.PathLike[str], *, fold: bool = True, blank: bool = False) -> None:
        """Write the form that the file's suffix names."""
        files.write_text(path, render(self, format_of(path), fold=fold, blank=blank) + "\n")

    def grade(
        self,
        *,
        values: Mapping[str, Any] | None = None,
        windows: Mapping[str, Any] | None = None,
        pruned: Iterable[int | str] | None = None,
    ) -> grading.Grade:
        """Mark an answer. Only the parts that are given are marked.

        `values` and `windows` go by the nodes' names. `pruned` holds leaves' numbers or names.
        """
        return grading.grade(self._record, values, windows, pruned)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Trace: {self._record.heading}. {'. '.join(self._record.counters)}>"

    def _repr_html_(self) -> str:
        from outply.textbook.pictures import page

        return page.framed(self._record, self.svg())

    def _repr_svg_(self) -> str:
        return self.svg()


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        known = ", ".join(FORMATS)
        raise OptionError(f"Cannot tell what to write to {path}. End it in one of: {known}.")
    return FORMATS[suffix]


def render(trace: Trace, form: str, *, fold: bool, blank: bool) -> str:
    if blank and trace.convention.algorithm == "mcts":
        raise OptionError("mcts has no blank tree, since its playouts are random.")
    if form == "html":
        return trace.html(blank=blank)
    if form in ("svg", "dot", "tex", "tikz"):
        return str(getattr(trace, form)(fold=fold, blank=blank))
    if blank:
        raise OptionError("A blank tree is drawn as svg, dot, tex, tikz or html.")
    return trace.json() if form == "json" else trace.text(fold=fold)
