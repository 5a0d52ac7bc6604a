"""The marks that `grade` gives: as text, as a table, and for Gradescope."""

import dataclasses
import os
import textwrap
from dataclasses import dataclass
from typing import Any

from outply.core import files
from outply.errors import printable
from outply.formats import spreadsheet

_TITLES = {"alphabeta": "alpha-beta"}
_METHODS = {".csv": "csv", ".json": "gradescope", ".txt": "text"}
_WIDTH = 100


@dataclass(frozen=True, kw_only=True, repr=False)
class Mark:
    """True if the function is right."""

    name: str
    algorithm: str
    correct: bool
    convention: str | None = None
    """What a right function was seen to follow."""
    slip: str | None = None
    explanation: str | None = None
    tree: Any = None
    """A smallest tree on which it fails, as `explain` reads it with `root` and `depth`."""
    root: str | None = None
    depth: int | None = None
    leaves: int | None = None
    picture: str | None = None
    """The right search of that tree."""

    def __bool__(self) -> bool:
        return self.correct

    @property
    def summary(self) -> str:
        title = _TITLES.get(self.algorithm, self.algorithm)
        return f"Right {title}: {self.convention}." if self else f"Wrong {title}: {self.slip}."

    def __repr__(self) -> str:
        parts = [self.summary]
        if self.tree is not None:
            depth = f", to depth {self.depth}" * bool(self.depth)
            parts.append(f"It fails on {files.to_json(self.tree)}{depth}. This is a right search:")
            parts.append(self.picture or "")
        lines = map(printable, (self.explanation or "").splitlines())
        parts.append("\n".join(x if x[:1] == " " else textwrap.fill(x, _WIDTH) for x in lines))
        return "\n\n".join(filter(None, parts))

    def save(self, path: str | os.PathLike[str]) -> None:
        Marks([self]).save(path)


class Marks(list[Mark]):
    """One for each student. It prints as a table."""

    def __repr__(self) -> str:
        names = [printable(mark.name) for mark in self]
        wide = max(map(len, names), default=0)
        lines = [f"{x:<{wide}}  {mark.summary}" for x, mark in zip(names, self, strict=True)]
        return "\n".join([*lines, "", f"{sum(map(bool, self))} of {len(self)} are right."])

    def text(self) -> str:
        """Each student's report in full."""
        return "\n\n".join(f"== {printable(mark.name)}\n{mark}" for mark in self) + "\n"

    def csv(self) -> str:
        rows = (
            (
                x.name,
                int(x.correct),
                x.convention,
                x.slip,
                x.explanation,
                x.tree and files.to_json(x.tree),
            )
            for x in self
        )
        return spreadsheet.to_csv(
            [("name", "score", "convention", "slip", "explanation", "tree"), *rows]
        )

    def gradescope(self) -> str:
        """As its results.json, with a test of one point for each mark."""
        tests = [
            {
                "name": mark.name,
                "score": int(mark.correct),
                "max_score": 1,
                "status": "passed" if mark else "failed",
                "output": str(mark),
                "output_format": "text",
                "name_format": "text",
            }
            for mark in self
        ]
        return files.to_json({"score": sum(map(bool, self)), "tests": tests}) + "\n"

    def json(self) -> str:
        return files.to_json({"marks": list(map(dataclasses.asdict, self))})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table to .csv, Gradescope's results to .json, or the reports to .txt."""
        files.write_text(path, getattr(self, method_for(path))())


def method_for(path: str | os.PathLike[str]) -> str:
    return _METHODS[files.suffix_among(path, *_METHODS)]
