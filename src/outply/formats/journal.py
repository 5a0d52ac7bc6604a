"""A file from which long work resumes: a header, then one JSON line for each finished piece."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, NamedTuple

from outply.core import files
from outply.errors import OptionError

if TYPE_CHECKING:
    from outply.core.identity import Identity


class Format(NamedTuple):
    name: str
    version: int
    key: str
    """The member that tells one record from another."""
    members: Mapping[str, type | UnionType]
    """Those that every record has."""
    writer: str
    """What users know to write it."""


@contextlib.contextmanager
def claimed(path: Path | None) -> Iterator[None]:
    """Keep every other job off a file meanwhile. The system lifts the lock if this one dies."""
    if path is None or (path.exists() and not path.is_file()):
        yield
        return
    import filelock

    with errors(path):
        target = path.resolve()
        target.parent.stat()  # The lock would make a folder that is missing.
        marker = target.with_name(f".{target.name[-200:]}.lock")
        lock = filelock.FileLock(marker, blocking=False, thread_local=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise OptionError(
                f"{path} is in use by another run. Wait for it to end, or name another file."
            ) from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # On Windows, it goes when it is released.
            marker.unlink()
        lock.release()


class Journal:
    """`job` and `identity` say what is being done. A file begun for anything else is refused.

    `check` tells whether the records of a file that has no identity follow from the rules.
    """

    def __init__(
        self,
        path: Path,
        form: Format,
        job: dict[str, Any],
        identity: "Identity",
        check: Callable[[list[Any]], bool] | None = None,
    ) -> None:
        self._path, self._form = path, form
        self.records: dict[Any, Any] = {}
        job = json.loads(files.to_json(job))
        header = {"format": form.name, "version": form.version, "job": job}
        first_line = files.to_json(header | {"identity": identity.digest}) + "\n"
        data = read(path)
        if not data:
            identity.begin(path)
            append(path, first_line)
            return
        first, *lines = data.split(b"\n")
        found = read_header(first, form, path)
        if differences(found.get("job"), job, has_digest="identity" in found):
            raise OptionError(
                f"{path} was begun for another game, other rules, other players or other options. "
                f"Give {form.writer} a new file."
            )
        if lines and _is_torn(lines[-1]):
            lines.pop()
        for number, line in enumerate(lines, 2):
            if line.strip():
                record = read_record(line, form, path, number)
                self.records[record[form.key]] = record
        checking = check and functools.partial(check, list(self.records.values()))
        identity.require(found.get("identity"), path, checking)
        if "identity" not in found or not data.endswith(b"\n"):
            files.write_bytes(path, first_line.encode() + b"".join(x + b"\n" for x in lines if x))

    def get(self, key: Any) -> Any:
        return self.records.get(key)

    def add(self, record: dict[str, Any]) -> None:
        if record[self._form.key] not in self.records:
            self.records[record[self._form.key]] = record
            append(self._path, files.to_json(record) + "\n")


def differences(stored: Any, job: dict[str, Any], *, has_digest: bool) -> list[str]:
    """Between two descriptions, but for what a digest tells better.

    A position's text may hold addresses, and the source's text changes with every comment.
    """
    covered = ("position", "source", "rules") if has_digest else ()
    stored = stored if isinstance(stored, dict) else {}
    names = (name for name in {**job, **stored} if name not in covered)
    return [name for name in names if stored.get(name) != job.get(name)]


def _is_torn(line: bytes) -> bool:
    """Whether a last line is the start of a record, which a kill cut short."""
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line[:2] in (b"{", b'{"')
    return False


def read(path: Path) -> bytes:
    """A pipe or a device holds nothing to carry on from."""
    with errors(path):
        return path.read_bytes() if path.is_file() else b""


def append(path: Path, text: str) -> None:
    with errors(path), path.open("ab") as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def read_header(line: bytes | str, form: Format, path: Path) -> dict[str, Any]:
    header = read_record(line, form._replace(members={"format": str}), path, 1)
    if (header["format"], header.get("version")) != (form.name, form.version):
        raise OptionError(f"{path} is not in a format that this version of outply reads.")
    return header


def read_record(line: bytes | str, form: Format, path: Path, number: int) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        record = json.loads(line)
        if isinstance(record, dict) and all(
            isinstance(record.get(name), kind) for name, kind in form.members.items()
        ):
            return record
    raise OptionError(f"{path}, line {number}: this is not what {form.writer} writes.")


@contextlib.contextmanager
def errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OptionError(f"Cannot use {path}: {error.strerror}.") from None
