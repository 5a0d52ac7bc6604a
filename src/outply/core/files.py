"""Reading and writing users' files."""

import codecs
import contextlib
import io
import itertools
import json
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from outply.core import fields
from outply.errors import LoadError, OptionError, joined

MAX_LINE_LENGTH = 16 << 20
MAX_PIPED_BYTES = 16 << 30
DRAFT_PREFIX = ".outply-"

_BLOCK_BYTES = 1 << 20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "koi8-r", "gb18030", "big5", "cp932", "cp949")
# Programs name the standard, and write the extension of it that Windows has.
_EXTENSIONS = {
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def decode_text(data: bytes, declared: str | None = None) -> str:
    """Text as editors and shells save it. `declared` is the encoding that the text itself names.

    Valid UTF-8 is UTF-8 whatever it declares, since editors convert a file and leave its words.
    """
    if b"\0" not in data and _is_utf8(data):
        return data.decode("utf-8-sig")
    encoding = (b"\0" not in data and _code_page(declared)) or _detected(data)
    return data.decode(encoding, "replace").removeprefix("\ufeff")


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data


def _code_page(name: str | None) -> str | None:
    """Python's codec of that name, if it is a character set that extends ASCII."""
    with contextlib.suppress(LookupError, ValueError):
        codec = codecs.lookup(name or "").name
        is_legacy = not re.match("utf|ascii|.*escape", codec)
        if is_legacy and b"a\xff".decode(codec, "ignore")[:1] == "a":
            return _EXTENSIONS.get(codec, codec)
    return None


def _detected(data: bytes) -> str:
    import chardet  # It takes a fifth of a second to start, which UTF-8 never pays.

    if b"\0" not in data:  # Moves and tags are of no language, and would drown the few names.
        words = re.finditer(rb"[A-Za-z]{0,20}+[\x80-\xff][\x40-\xff]*", data)
        data = b" ".join(word[0] for word in itertools.islice(words, 2000))
    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=_UNICODE + _CODE_PAGES, compat_names=False
    )
    # One accent fits many code pages about equally, and then the commonest is the likeliest.
    best = max(guesses, key=lambda each: each["confidence"] + 0.05 * (each["encoding"] == "cp1252"))
    return best["encoding"] or "utf-8"


def read_text(path: Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int, name: Path | str | None = None) -> bytes:
    """`name` is what messages call the file, if not its path."""
    with _reading(path, name) as file:
        is_large = path.is_file() and path.stat().st_size > max_bytes
        data = b"" if is_large else file.read(max_bytes + 1)
    if is_large or len(data) > max_bytes:
        raise LoadError(f"{name or path} is larger than the limit of {max_bytes >> 20} MiB.")
    return data


@contextlib.contextmanager
def _reading(path: Path, name: Path | str | None = None) -> Iterator[io.BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise LoadError(f"Cannot read {name or path}: {error.strerror}.") from None


@contextlib.contextmanager
def spooled(path: Path) -> Iterator[Path]:
    """A file that can be read twice: this one, or a copy of a pipe under the same name."""
    if path.is_file():
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="outply-") as folder:
        with _reading(path) as pipe, (copy := Path(folder, path.name)).open("wb") as file:
            while block := pipe.read(_BLOCK_BYTES):
                if file.tell() + len(block) > MAX_PIPED_BYTES:
                    limit = f"the limit of {MAX_PIPED_BYTES >> 30} GiB for a pipe"
                    raise LoadError(f"{path} gives more than {limit}. Save it as a file.")
                file.write(block)
        yield copy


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


def stream_lines(path: Path, name: Path | str | None = None) -> Iterator[str]:
    """Each line without its end, in any of the encodings that `decode_text` reads."""
    with _reading(path, name) as file:
        start = file.peek()
        encoding = "utf-8" if b"\0" not in start else _detected(start)
        # Latin-1 keeps every byte, to be decoded once the lines are cut.
        is_wide = encoding.startswith("utf-16")
        text = io.TextIOWrapper(file, encoding if is_wide else "latin-1", "replace")
        number = 0
        while lines := _next_lines(text):
            for line in lines if is_wide else _decoded(lines):
                number += 1
                if "\0" in line:
                    raise LoadError(f"{name or path}, line {number}: this is not text.")
                if len(line) > MAX_LINE_LENGTH:
                    problem = f"a line is longer than {MAX_LINE_LENGTH >> 20} MiB"
                    raise LoadError(f"{name or path}, line {number}: {problem}.")
                yield line.removesuffix("\n").removeprefix("\ufeff")


def _next_lines(text: IO[str]) -> list[str]:
    lines, size = [], 0
    while size < _BLOCK_BYTES // 4 and (line := text.readline(MAX_LINE_LENGTH + 1)):
        lines.append(line)
        size += len(line)
    return lines


def _decoded(lines: list[str]) -> Iterator[str]:
    """Collections are files joined together, so lines in UTF-8 may stand among the others."""
    raw = [line.encode("latin-1") for line in lines]
    others = b"".join(line for line in raw if not _is_utf8(line) and b"\0" not in line)
    encoding = _detected(others) if others else None
    for line, data in zip(lines, raw, strict=True):
        is_refused = "\0" in line or len(line) > MAX_LINE_LENGTH
        yield line if line.isascii() or is_refused else decode_text(data, encoding)


def first_words(lines: Iterator[str], pragmas: tuple[str, ...] = ()) -> tuple[str, Iterator[str]]:
    """The first line that is neither blank nor a # comment; and all the lines, with those blank."""
    for skipped, line in enumerate(lines):
        if line.strip() and (line.lstrip()[0] != "#" or line.lstrip().lower().startswith(pragmas)):
            return line, itertools.chain(itertools.repeat("", skipped), [line], lines)
    return "", iter(())


def suffix_among(path: str | os.PathLike[str], *known: str) -> str:
    """The suffix of a file to be written, in lower case."""
    if (suffix := Path(path).suffix.lower()) not in known:
        raise OptionError(f"Cannot tell what to write to {path}. End it in {joined(known, 'or')}.")
    return suffix


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def write_bytes(path: str | os.PathLike[str], data: bytes | memoryview) -> None:
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file is replaced whole and keeps its mode, or is left as it was. A pipe is written to."""
    target = Path(path).expanduser()
    try:
        with _opened(target) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {error.strerror}.") from None


def _opened(target: Path) -> contextlib.AbstractContextManager[IO[bytes]]:
    if not target.exists():
        return atomic_writer(target.resolve(), None)
    found = target.stat()
    for descriptor in (1, 2):  # /dev/stdout may lead to a file, which others are writing too.
        with contextlib.suppress(OSError):
            if found.st_ino and os.path.samestat(found, os.fstat(descriptor)):
                return open(descriptor, "wb", closefd=False)
    is_file = stat.S_ISREG(found.st_mode)
    return atomic_writer(target.resolve(), found.st_mode) if is_file else target.open("wb")


@contextlib.contextmanager
def atomic_writer(target: Path, mode: int | None) -> Iterator[IO[bytes]]:
    """Writes a draft, and then renames it. With no `mode`, the umask decides."""

    def create(name: str, flags: int) -> int:
        # The draft of a private file is private from its first byte.
        return os.open(name, flags, 0o666 if mode is None else 0o600)

    draft = target.with_name(f"{DRAFT_PREFIX}{os.urandom(16).hex()}")
    try:
        with open(draft, "xb", opener=create) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(stat.S_IMODE(mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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
