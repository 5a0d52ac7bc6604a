"""The file behind `solve --resume`: a header, then one JSON line for each solved position."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outply.errors import OptionError

FORMAT = "outply solved positions"
VERSION = 1


class Journal:
    """`job` says what is being solved. A file that was begun for another job is refused."""

    def __init__(self, path: Path, job: dict[str, Any]) -> None:
        self._path = path
        self._records: dict[str, Any] = {}
        header = {"format": FORMAT, "version": VERSION, "job": job}
        with self._errors():
            data = path.read_bytes() if path.exists() else b""
            if not data:
                self._append(header)
                return
            # A line counts once its end is written, so a kill loses that line and no other.
            whole = data[: data.rfind(b"\n") + 1]
            lines = whole.splitlines()
            self._check(self._parse(lines[0] if lines else data, 1, "format"), header)
            for number, line in enumerate(lines[1:], 2):
                if line.strip():
                    record = self._parse(line, number, "position", "summary", "exact")
                    self._records[record["position"]] = record
            if whole != data:
                os.truncate(path, len(whole))
            if not whole:
                self._append(header)

    def get(self, position: str) -> Any:
        return self._records.get(position)

    def add(self, record: dict[str, Any]) -> None:
        if record["position"] not in self._records:
            self._records[record["position"]] = record
            with self._errors():
                self._append(record)

    def _append(self, record: dict[str, Any]) -> None:
        with self._path.open("ab") as file:
            file.write(json.dumps(record).encode() + b"\n")

    def _parse(self, line: bytes, number: int, *names: str) -> dict[str, Any]:
        with contextlib.suppress(ValueError, RecursionError):
            record = json.loads(line)
            if isinstance(record, dict) and all(
                isinstance(record.get(n), str | bool) for n in names
            ):
                return record
        raise OptionError(f"{self._path}, line {number}: this is not what --resume writes.")

    def _check(self, found: dict[str, Any], header: dict[str, Any]) -> None:
        if (found["format"], found.get("version")) != (FORMAT, VERSION):
            raise OptionError(f"{self._path} is not in a format that this version of outply reads.")
        if found.get("job") != header["job"]:
            raise OptionError(
                f"{self._path} holds answers for another game, other rules or other options. "
                "Give --resume a new file."
            )

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OptionError(f"Cannot use {self._path}: {error.strerror}.") from None
