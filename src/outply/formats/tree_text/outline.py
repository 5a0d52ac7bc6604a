"""The parser of outlines: a node on each line, with its children beside it or below it."""

import itertools
import re
from fractions import Fraction
from typing import NamedTuple

from outply.core.game import CHANCE
from outply.errors import TreeError
from outply.formats.tree_text import graph, numerals, odds
from outply.formats.tree_text.brackets import Reader
from outply.formats.tree_text.graph import Draft
from outply.formats.tree_text.tokens import Text

# Indentation, which may be drawn as the `tree` command draws it, and then a bullet.
_LINE = re.compile(
    r"^(?P<indent>(?:[^\S\n]|[|\u2500-\u257f]|(?<=\|)--|[`+\\]--)*+)"
    r"(?P<bullet>[-*+\u2022][^\S\n]++)?(?P<rest>[^\n]*)",
    re.MULTILINE,
)
_NAME = re.compile(
    r"""("[^"]*+"|'[^']*+'|(?>\([ph] *=[^()]*\)|[^:=\[{"'])+?(?<![\s-]))"""
    r"[^\S\n]*+(?::|=|->|\u2192)"
)
_NAME_BEFORE_LEAVES = re.compile(
    r"(\S++(?: ++[(\[](?:max|min|chance|h *=[^()]*)[)\]])*+)\s++(?=[-+.0-9\[\u221e]|inf\b)",
    re.IGNORECASE,
)
_ODDS = re.compile(rf"({odds.WRITTEN}) *(?::|->|\u2192)[^\S\n]*", re.IGNORECASE)
_NUMERIC = "-+.0123456789"
_MAX_NAME = 200


class _Line(NamedTuple):
    indent: str
    bullet: str
    start: int
    end: int


def read(text: Text) -> list[Draft]:
    written = (found for found in _LINE.finditer(text.plain) if found["rest"].strip())
    lines = [
        _Line(found["indent"], (found["bullet"] or "")[:1], *found.span("rest"))
        for found in itertools.islice(written, 2 * graph.MAX_NODES)
    ]
    if len(lines) == 2 * graph.MAX_NODES:
        raise text.blame(lines[-1].start, graph.TOO_LARGE)
    _require_one_style(text, lines)
    reader, tops = Reader(text), list[Draft]()
    levels = [(_width(lines[0]), tops)]
    for line, below in itertools.zip_longest(lines, lines[1:]):
        while len(levels) > 1 and _width(line) < levels[-1][0]:
            levels.pop()
        if _width(line) != levels[-1][0]:
            raise text.blame(line.start, "expected this line to be indented as far as a sibling")
        parent = levels[-2][1][-1] if levels[1:] else None
        line, share = _without_odds(text, line, parent is not None and parent.player == CHANCE)
        if below is None or _width(below) <= _width(line):
            found = _whole_nodes(text, reader, line)
            if share is not None:
                outcome = found[0] if len(found) == 1 else Draft(line.start, children=found)
                found = [outcome.with_odds(share)]
            levels[-1][1].extend(found)
            continue
        if len(levels) > graph.MAX_DEPTH:
            raise text.blame(line.start, graph.TOO_DEEP)
        children: list[Draft] = []
        name = _heading(text, line) if text.plain[line.start : line.end].strip() else ""
        node = Draft(line.start, children=children).named(name, line.start)
        levels[-1][1].append(node if share is None else node.with_odds(share))
        levels.append((_width(below), children))
    return tops


def _without_odds(text: Text, line: _Line, is_outcome: bool) -> tuple[_Line, Fraction | None]:
    """The rest of a line that starts as `1/3: B` does."""
    found = _ODDS.match(text.plain, line.start, line.end)
    if found is None or not (is_outcome or odds.is_unmistakable(found[1])):
        return line, None
    return line._replace(start=found.end()), odds.read(found[1])


def _width(line: _Line) -> int:
    """A bullet counts, so that a list may stand flush under its heading."""
    return 2 * len(line.indent) + len(line.bullet)


def _require_one_style(text: Text, lines: list[_Line]) -> None:
    for above, line in itertools.pairwise(lines):
        shared = zip(above.indent, line.indent, strict=False)
        if any((one == "\t") != (other == "\t") for one, other in shared):
            raise text.blame(line.start, "expected the same indentation as above: tabs or spaces")
    leaves = [line for line in lines if text.plain[line.start] in _NUMERIC]
    dashed = [line for line in leaves if line.bullet == "-"]
    if dashed and not all(line.bullet for line in leaves):
        raise text.blame(
            dashed[0].start,
            "the dash before this number could be a bullet or a minus. "
            "Expected a minus to touch its number, or a bullet before every leaf",
        )


def _heading(text: Text, line: _Line) -> str:
    """The name on a line that has children below it."""
    name, rest = _name_and_rest(text, line)
    beside = text.plain[rest : line.end].strip()
    if name is None:
        name, beside = beside, ""
    if beside.lower() in ("max", "min", "chance"):
        return f"{name} ({beside})"
    if numerals.read(beside) is not None:
        return f"{_unquoted(name)} (h={beside})"
    if beside or (_is_number(text, line) and not name.isalpha()):
        raise text.blame(
            rest,
            "this line has a value, and also lines indented under it. "
            "Expected a name, alone or with one estimate, as in B = 7",
        )
    return _unquoted(name)


def _is_number(text: Text, line: _Line) -> bool:
    try:
        return next(text.tokens(line.start, line.end)).kind == "number"
    except TreeError:
        return False


def _whole_nodes(text: Text, reader: Reader, line: _Line) -> list[Draft]:
    """What a line holds when nothing is below it: leaves, a node, or the name of one."""
    if line.start == line.end:
        raise text.blame(line.start, "expected a value or a node after these odds")
    name, rest = _name_and_rest(text, line)
    if name is None and not _is_number(text, line) and text.plain[rest] not in "[({" + _NUMERIC:
        words = _NAME_BEFORE_LEAVES.match(text.plain, rest, line.end)
        if words is None:
            return [Draft(rest, _unquoted(text.plain[rest : line.end].strip()))]
        name, rest = words[1], words.end()
    reader.move_to(rest, line.end)
    items = reader.items("end")
    if name is None:
        return items
    is_itself = len(items) == 1 and not items[0].is_reference
    node = items[0] if is_itself else Draft(line.start, children=items)
    return [node.named(_unquoted(name), line.start)]


def _name_and_rest(text: Text, line: _Line) -> tuple[str | None, int]:
    found = _NAME.match(text.plain, line.start, min(line.end, line.start + _MAX_NAME))
    return (found[1], found.end()) if found else (None, line.start)


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] and name[0] in "'\"" else name
