"""Extended Position Description: a position on each line, then what is known about it."""

import re
from dataclasses import dataclass

from outply.core import hooks
from outply.core.game import Game
from outply.errors import LoadError, excerpt

POSITION = re.compile(r"\s*+(?:[^\s/]{1,16}+/){2,}")
_FEN = re.compile(r"\s*+((?:[^\s;]++\s*+){1,4}+(?:\d++(?![^\s;])\s*+){0,2}+)")
_OPERATION = re.compile(r'(?:"[^"]*+"|[^;])++')
_QUOTED = re.compile(r'"[^"]*+"')
_DEMAND = re.compile(r"(?<!\S)(?:bm|am|dm)(?=\s)", re.IGNORECASE)


@dataclass(frozen=True)
class Problem:
    name: str
    state: Game
    best: tuple[int, ...]
    """Any of these moves solves it."""
    avoid: tuple[int, ...]
    mate: int | None
    """In moves. Below 0, the player to move is mated."""


def fen_of(line: str) -> str:
    found = _FEN.match(line)
    return found[1].strip() if found else line


def is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith(("#", "%", ";"))


def split(line: str) -> tuple[str, dict[str, str]]:
    """A whole FEN, and each operation's operand."""
    fen = fen_of(line)
    parts = (each.split(None, 1) for each in _OPERATION.findall(line.strip()[len(fen) :]))
    given = {part[0].lower(): part[1].strip() for part in parts if part[1:]}
    if len(words := fen.split()) >= 4:
        words += [given.get("hmvc", "0"), given.get("fmvn", "1")][len(words) - 4 :]
    return " ".join(words), given


def parse(line: str, state: Game) -> Problem:
    """It sets `state` up. `bm #3` is read as `dm 3`. An error does not name the line."""
    fen, given = split(line)
    for code, operand in given.items():
        is_comment = re.fullmatch("c[0-9]", code) and not operand.startswith('"')
        if not is_comment and (lost := _DEMAND.search(_QUOTED.sub(" ", operand))):
            raise LoadError(f"{excerpt(code)} runs on into {lost[0]}. Put a ; between them.")
    hooks.set_position(state, fen)
    mate = given.pop("bm")[1:] if given.get("bm", "").startswith("#") else given.get("dm")
    if mate is not None and not re.fullmatch(r"-?[1-9][0-9]{0,2}", mate):
        raise LoadError(f"The length of a mate is a whole number, not {excerpt(mate)}.")
    best, avoid = (
        tuple(map(hooks.parse_move.of(state), given.get(code, "").replace(",", " ").split()))
        for code in ("bm", "am")
    )
    name = given.get("id", "").strip('"')
    return Problem(name, state, best, avoid, None if mate is None else int(mate))
