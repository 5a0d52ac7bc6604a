"""A list of students: a name on each line, or a spreadsheet with a row of headings."""

import collections
import csv
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from outply.core import files
from outply.errors import LoadError, OptionError

MAX_BYTES = 4 << 20
MAX_NAME = 120
_HEADING_LINES = 10
_NAME = re.compile(r"((student|full|first|last|given|family)'?s?[ _-]?|sur|fore)?names?|students?")
_NUMBER = re.compile(r"(student[ _-]?)?(id|number|no\.?)|sid|e-?mail( address)?|user ?name")


def names_of(students: Iterable[str] | str | os.PathLike[str]) -> list[str]:
    """Two students of one name are told apart by a number."""
    if isinstance(students, str | os.PathLike):
        written = _read(Path(students).expanduser())
    else:
        written = list(map(str, students))
    uses, names = collections.Counter[str](), []
    tidied = (unicodedata.normalize("NFC", " ".join(each.split())) for each in written)
    for name in (each[:MAX_NAME] for each in tidied if each):
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    if not names:
        raise OptionError("The list of students has no name in it.")
    return names


def _read(path: Path) -> list[str]:
    text = files.read_text(path, MAX_BYTES).rstrip("\x1a")
    if "\0" in text or text.startswith("PK\x03"):
        raise LoadError(f"{path} is not text. Save it as CSV, or with a name on each line.")
    is_filler = re.compile(r"""[\s,;"]*$|\s*(#(?![,;\t])|```|"?\s*Points Possible)""").match
    lines = [line for line in text.splitlines(keepends=True) if not is_filler(line)]
    for place, line in enumerate(lines[:_HEADING_LINES]):
        separator = max(",;\t|", key=line.count)
        headings = [cell.strip().lower() for cell in _rows([line], separator, path)[0]]
        names, numbers = (
            [at for at, heading in enumerate(headings) if kind.fullmatch(heading)]
            for kind in (_NAME, _NUMBER)
        )
        if columns := names + numbers[:1]:
            rows = lines[place + 1 :]
            if len(headings) == 1:
                return list(map(_unquoted, rows))
            cells = _rows(rows, separator, path)
            return [" ".join(row[at] for at in columns if at < len(row)) for row in cells]
    return list(map(_unquoted, lines))


def _rows(lines: list[str], separator: str, path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise LoadError(f"Cannot read {path}: {error}.") from None


def _unquoted(line: str) -> str:
    return line.strip(" \t\r\n,;").strip('"')
