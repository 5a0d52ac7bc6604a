"""Students' files: which of a folder's files are whose, and the function in one."""

import contextlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from outply.core import files, sources
from outply.errors import LoadError, OptionError, OutplyError, excerpt, suggestion

MAX_SUBMISSIONS = 2000
_MOST_FILES_EACH = 200


class Submission(NamedTuple):
    name: str
    path: Path
    problem: str | None = None
    """Why no one file can be chosen."""


def split_function(text: str) -> tuple[Path, str | None]:
    """`FILE:FUNCTION`. A Windows drive's colon has a path after it."""
    named = re.fullmatch(r"(.+):([^\W\d]\w*)", text.strip())
    path, function = named.groups() if named else (text.strip(), None)
    return Path(path).expanduser(), function


def found_at(path: Path, function: str) -> list[Submission]:
    """A file; or each .py file in a folder, and each folder in it, but for helpers."""
    try:
        if not path.is_dir():
            if not path.is_file():
                beside = map(str, path.parent.glob("*"))
                hint = suggestion(str(path), beside)
                raise OptionError(f"There is no file or folder {excerpt(str(path), 200)}.{hint}")
            return [Submission(path.stem, path)]
        visible = (each for each in path.iterdir() if _is_visible(each.name))
        entries = sorted(visible, key=lambda each: (each.name.casefold(), each.name))
        if len(entries) > MAX_SUBMISSIONS:
            raise OptionError(f"{path} has more than the limit of {MAX_SUBMISSIONS:,} entries.")
        texts = {each: _text_of(each) for each in entries if _is_python(each)}
        found = [
            _in_folder(each, function) if each.is_dir() else Submission(each.stem, each)
            for each in entries
            if (each.is_dir() or each in texts) and not _is_helper(each, function, texts)
        ]
    except OSError as error:
        raise OptionError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not found:
        raise OptionError(f"{path} has no .py file in it.")
    return found


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__"))


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _text_of(path: Path) -> str:
    with contextlib.suppress(OutplyError):  # Its import will tell what is wrong.
        return files.read_text(path, sources.MAX_SOURCE_BYTES)
    return ""


def _defines(text: str, function: str) -> bool:
    name = re.escape(function)
    return bool(re.search(rf"^(?:def +{name} *\(|{name} *=)", text, re.MULTILINE))


def _is_helper(path: Path, function: str, texts: dict[Path, str]) -> bool:
    if _defines(texts.get(path, ""), function):
        return False
    imported = re.compile(rf"^\s*(?:from|import)\b.*\b{re.escape(path.stem)}\b", re.MULTILINE)
    return any(imported.search(text) for other, text in texts.items() if other != path)


def _in_folder(folder: Path, function: str) -> Submission:
    inside = filter(_is_python, folder.rglob("*"))
    paths = sorted(x for x in inside if all(map(_is_visible, x.relative_to(folder).parts)))
    having = [each for each in paths[:_MOST_FILES_EACH] if _defines(_text_of(each), function)]
    if len(chosen := having or paths) == 1:
        return Submission(folder.name, chosen[0])
    names = ", ".join(each.relative_to(folder).as_posix() for each in having[:5])
    problem = f"Several files define {function}: {names}. Rename it in all but one."
    return Submission(folder.name, folder, problem if having else f"No file defines {function}.")


def imported(path: str, name: str) -> Callable[..., Any]:
    """In the child. The file runs again each time, so it remembers nothing."""
    file = Path(path).resolve()
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    module = sources.import_file(file, afresh=True)
    if not callable(function := getattr(module, name, None)):
        known = [each for each, value in vars(module).items() if callable(value)]
        raise LoadError(f"{file.name} has no function {name}.{suggestion(name, known)}")
    return function  # type: ignore[no-any-return]
