"""Reading and writing users' files."""

import codecs
import contextlib
import io
import itertools
import json
import os
import re
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from outply import fields
from outply.errors import LoadError, OptionError
from outply.sources import decode_text

MAX_LINE_LENGTH = 16 << 20


def read_text(path: Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = (
                file.read(max_bytes + 1)
                if not path.is_file() or path.stat().st_size <= max_bytes
                else None
            )
    except OSError as error:
        raise LoadError(f"Cannot read {path}: {error.strerror}.") from None
    if data is None or len(data) > max_bytes:
        raise LoadError(f"{path} is larger than the limit of {max_bytes >> 20} MiB.")
    return data


def read_stored(
    path: Path, max_bytes: int, format: str, version: int, description: str
) -> dict[str, Any]:
    """One of the project's own JSON files."""
    return parse_stored(read_text(path, max_bytes), path, format, version, description)


def parse_stored(
    text: str, path: Path | str, format: str, version: int, description: str
) -> dict[str, Any]:
    try:
        data = json.loads(text.rstrip("\x1a"))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise LoadError(f"{path}, {place}: this is not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        data = None
    if not isinstance(data, dict) or data.get("format") != format:
        raise LoadError(f"{path} is not {description}.")
    if data.get("version") != version:
        raise LoadError(
            f"{path} has version {data.get('version')!r:.20}, and this outply reads {version}."
        )
    return data


def stream_lines(path: Path) -> Iterator[str]:
    """Each line without its end, in any of the encodings that `decode_text` reads."""
    try:
        with path.open("rb") as file:
            start = file.peek(4)[:4]
            is_wide = (
                start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in start[:2]
            )
            wide = "utf-16-be" if start.startswith((codecs.BOM_UTF16_BE, b"\0")) else "utf-16-le"
            text = io.TextIOWrapper(file, wide if is_wide else "latin-1", "replace")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH or "\0" in line:
                    problem = (
                        "this is not text"
                        if "\0" in line
                        else f"a line is longer than {MAX_LINE_LENGTH >> 20} MiB"
                    )
                    raise LoadError(f"{path}, line {number}: {problem}.")
                line = line if is_wide or line.isascii() else decode_text(line.encode("latin-1"))
                yield line.removesuffix("\n").removeprefix("\ufeff")
    except OSError as error:
        raise LoadError(f"Cannot read {path}: {error.strerror}.") from None


def first_words(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first line that is neither blank nor a # comment; and all the lines, with those blank."""
    for skipped, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("#"):
            return line, itertools.chain(itertools.repeat("", skipped), [line], lines)
    return "", iter(())


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def write_bytes(path: str | os.PathLike[str], data: bytes | memoryview) -> None:
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """The file is replaced whole, or left as it was."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".outply-{uuid.uuid4().hex}")
    try:
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {error.strerror}.") from None


def to_json(value: Any, *, compact: bool = False) -> str:
    """JSON has no infinity, but 1e999 is valid and reads back as one."""

    def simpler(item: Any) -> Any:
        literal = fields.as_literal(item)
        return str(item) if literal is item else literal

    text = json.dumps(
        value, default=simpler, ensure_ascii=not compact, separators=(",", ":") if compact else None
    )
    if "Infinity" not in text:
        return text
    return re.sub(r'("(?:[^"\\]++|\\.)*+")|Infinity', lambda found: found[1] or "1e999", text)
