"""A file from which long work resumes: a header, then one JSON line for each finished piece."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple

from outply import files
from outply.errors import OptionError


class Format(NamedTuple):
    name: str
    version: int
    key: str
    """The member that tells one record from another."""
    members: Mapping[str, type | UnionType]
    """Those that every record has."""
    writer: str
    """What users know to write it."""


class Journal:
    """`job` says what is being done. A file that was begun for another job is refused."""

    def __init__(self, path: Path, form: Format, job: dict[str, Any]) -> None:
        self._path, self._form = path, form
        self.records: dict[Any, Any] = {}
        header = {
            "format": form.name,
            "version": form.version,
            "job": json.loads(files.to_json(job)),
        }
        with _errors(path):
            data = path.read_bytes() if path.exists() else b""
            # A line counts once its end is written, so a kill loses that line and no other.
            whole = data[: data.rfind(b"\n") + 1]
            lines = whole.splitlines()
            if data and read_header(lines[0] if lines else data, form, path) != header["job"]:
                raise OptionError(
                    f"{path} was begun for another game, other rules or other options. "
                    f"Give {form.writer} a new file."
                )
            for number, line in enumerate(lines[1:], 2):
                if line.strip():
                    record = read_record(line, form, path, number)
                    self.records[record[form.key]] = record
            if whole != data:
                os.truncate(path, len(whole))
        if not whole:
            append(path, files.to_json(header) + "\n")

    def get(self, key: Any) -> Any:
        return self.records.get(key)

    def add(self, record: dict[str, Any]) -> None:
        if record[self._form.key] not in self.records:
            self.records[record[self._form.key]] = record
            append(self._path, files.to_json(record) + "\n")


def append(path: Path, text: str) -> None:
    with _errors(path), path.open("ab") as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def read_header(line: bytes | str, form: Format, path: Path) -> Any:
    """The job."""
    header = read_record(line, form._replace(members={"format": str}), path, 1)
    if (header["format"], header.get("version")) != (form.name, form.version):
        raise OptionError(f"{path} is not in a format that this version of outply reads.")
    return header.get("job")


def read_record(line: bytes | str, form: Format, path: Path, number: int) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        record = json.loads(line)
        if isinstance(record, dict) and all(
            isinstance(record.get(name), kind) for name, kind in form.members.items()
        ):
            return record
    raise OptionError(f"{path}, line {number}: this is not what {form.writer} writes.")


@contextlib.contextmanager
def _errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OptionError(f"Cannot use {path}: {error.strerror}.") from None
