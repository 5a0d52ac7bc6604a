"""Reading and writing users' files."""

import json
import os
import re
import uuid
from pathlib import Path
from typing import Any

from outply import fields
from outply.errors import LoadError, OptionError
from outply.sources import decode_text


def read_text(path: Path, max_bytes: int) -> str:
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
    return decode_text(data)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """The file is replaced whole, or left as it was."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".outply-{uuid.uuid4().hex}")
    try:
        try:
            draft.write_bytes(text.encode("utf-8", "backslashreplace"))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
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
