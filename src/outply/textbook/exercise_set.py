"""The exercises that `exercises` returns, and the files that they make."""

import os
from collections.abc import Iterator
from pathlib import Path

from outply.core import files
from outply.errors import OptionError
from outply.formats import spreadsheet
from outply.textbook.random_trees import Exercise
from outply.textbook.trace import Trace


class Exercises:
    """Trees to be searched by hand. Indexing gives each one's trace, which is its answer."""

    def __init__(self, made: list[Exercise], seed: int) -> None:
        self.trees = [each.tree for each in made]
        """Each tree as nested lists."""
        self.students = [each.student for each in made if each.student]
        """Whose each tree is, if they were made for a list of students."""
        self.seed = seed
        self._made = made

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, index: int) -> Trace:
        return Trace(self._made[index].record)

    def __iter__(self) -> Iterator[Trace]:
        return (Trace(each.record) for each in self._made)

    def sheet(self, form: str = "html") -> str:
        """Pages to print, without answers, as html or tex."""
        return self._pages(form, answers=False)

    def key(self, form: str = "html") -> str:
        """The same, with the answers and the reason for every cut."""
        return self._pages(form, answers=True)

    def _pages(self, form: str, *, answers: bool) -> str:
        from outply.textbook.pictures import sheet

        if form not in sheet.FORMS:
            raise OptionError(f"A sheet is written as {' or '.join(sheet.FORMS)}, not {form!r}.")
        return sheet.FORMS[form](sheet.papers(self._made, self.seed, answers=answers))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the sheet and the key in both forms, and trees.txt.

        With students it adds answers.csv, and without, a page for each tree that marks answers.
        """
        target = Path(folder).expanduser()
        earlier = target / "answers.csv"
        if earlier.exists() and not self._has_answers(earlier):
            raise OptionError(f"{earlier} is another exam's. Name a new folder, or delete it.")
        try:
            target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OptionError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        for form in ("html", "tex"):
            files.write_text(target / f"sheet.{form}", self.sheet(form))
            files.write_text(target / f"key.{form}", self.key(form))
        files.write_text(target / "trees.txt", "".join(f"{tree}\n" for tree in self.trees))
        if self.students:
            files.write_text(target / "answers.csv", self._answers())
            return
        for number, trace in enumerate(self, 1):
            trace.save(target / f"exercise-{number:02}.html", blank=True)

    def _has_answers(self, path: Path) -> bool:
        own = self._answers().encode() if self.students else b""
        return path.stat().st_size < 2 * len(own) and path.read_bytes().split() == own.split()

    def _answers(self) -> str:
        rows = (
            (student, number, str(tree), trace.value, trace.move_name, str(trace.leaves_pruned))
            for (student, number, tree, _), trace in zip(self._made, self, strict=True)
        )
        headings = "student", "exercise", "tree", "value", "move", "leaves_pruned"
        return spreadsheet.to_csv([headings, *rows])

    def __repr__(self) -> str:
        return f"<{len(self)} exercises from seed {self.seed}: {self._made[0].record.heading}>"
