"""Conversion between SGF's nodes and the words of a position."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from outply.errors import LoadError, excerpt
from outply.formats.sgf import Node
from outply.games.go import rule_sets
from outply.games.go.chains import MAX_SIZE
from outply.games.go.notation import COLUMNS

_SETUP = {"AE": "empty", "AB": "B", "AW": "W"}
_LEAST_HUNDREDTHS, _MOST_HUNDREDTHS_OF_STONES = 200, 400
_KOMI_IN_STONES = ("2.75", "3.25", "3.75")


def parameters_of(root: Node) -> tuple[dict[str, Any], int]:
    """The size and the komi; and the handicap, whose stones the nodes place."""
    size = root.text("SZ") or "19"
    square = re.fullmatch(r"([0-9]{1,2})(?: ?: ?\1)?", size)
    if root.text("GM") not in ("", "1"):
        raise LoadError(f"line {root.line}: GM says that this is not a game of Go.")
    if not square or not 2 <= int(square[1]) <= MAX_SIZE:
        raise LoadError(f"line {root.line}: the size is {excerpt(size)}, and not from 2 to 19.")
    handicap = int(root.text("HA")) if re.fullmatch("[0-9]{1,3}", root.text("HA")) else 0
    return {"size": int(square[1]), "komi": _komi_of(root)}, handicap * (handicap > 1)


def rule_set_of(root: Node, default: int) -> int:
    found = rule_sets.named(root.text("RU")) if root.text("RU") else default
    if found is None:
        raise LoadError(
            f"line {root.line}: the rules are {excerpt(root.text('RU'))}, which outply cannot "
            f"score. Change RU to {rule_sets.CHOICES}."
        )
    return found


def _komi_of(root: Node) -> float:
    """In points. Fox writes hundredths, and Chinese records count stones, which are worth two."""
    text = root.text("KM").replace(",", ".") or "0"
    if not re.fullmatch(r"[-+]?[0-9]{0,4}\.?[0-9]{1,9}", text):
        raise LoadError(f"line {root.line}: the komi is {excerpt(text)}, which is no number.")
    komi, is_fox = float(text), "foxwq" in " ".join(root.properties.get("AP", ())).lower()
    if "." not in text and komi % 25 == 0 and (is_fox or abs(komi) >= _LEAST_HUNDREDTHS):
        is_area = rule_set_of(root, rule_sets.CHINESE) < rule_sets.JAPANESE
        is_in_stones = komi % 50 or (is_area and abs(komi) <= _MOST_HUNDREDTHS_OF_STONES)
        return komi / (50 if is_in_stones else 100)
    return 2 * komi if text in _KOMI_IN_STONES else komi


def _komi_text(komi: float) -> str:
    """With more digits, if it would be read as hundredths or as stones."""
    text = f"{komi:g}"
    return f"{komi:.3f}" if abs(komi) >= _LEAST_HUNDREDTHS or text in _KOMI_IN_STONES else text


def steps(root: Node, size: int) -> Iterator[tuple[Node, list[str], str | None]]:
    """Along the main line: each node, the words that set it up, and its move."""
    for node in root.main_line():
        yield node, *step(node, size, is_root=node is root)


def step(node: Node, size: int, *, is_root: bool) -> tuple[list[str], str | None]:
    words = [
        f"{word}={','.join(name for each in points for name in _names(each, size, node))}"
        for key, word in _SETUP.items()
        if (points := [each for each in node.properties.get(key, ()) if each.strip()])
    ]
    movers = [key for key in "BW" if key in node.properties]
    if movers[1:]:
        raise LoadError(f"line {node.line}: one node has a move for each side.")
    turn = {"1": "B", "2": "W"}.get(node.text("PL"), node.text("PL").upper()[:1])
    if not turn and is_root and "AB" in node.properties and node.text("HA") > "1":
        turn = "W"
    words += [f"turn={each}" for each in movers or [turn] if each in ("B", "W")]
    point = node.text(movers[0]).lower() if movers else None
    if point is not None:
        point = "pass" if point in ("", "tt", "pass") else _name(point, size, node)
    return words, point


def _name(point: str, size: int, node: Node) -> str:
    column, row = _place(point, size, node)
    return f"{COLUMNS[column]}{size - row}"


def _place(point: str, size: int, node: Node) -> list[int]:
    place = [ord(letter) - ord("a") for letter in point.strip().lower()]
    if len(place) != 2 or not all(0 <= each < size for each in place):
        raise LoadError(f"line {node.line}: {excerpt(point)} is no point of a board of {size}.")
    return place


def _names(points: str, size: int, node: Node) -> list[str]:
    """One point, or a rectangle."""
    corners = [_place(each, size, node) for each in points.split(":", 1)]
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*corners, strict=True))
    return [f"{COLUMNS[column]}{size - row}" for column, row in itertools.product(columns, rows)]


def has_move(node: Node) -> bool:
    return not node.properties.keys().isdisjoint("BW")


def letters(name: str, size: int) -> str:
    if name == "pass":
        return ""
    return chr(ord("a") + COLUMNS.index(name[0])) + chr(ord("a") + size - int(name[1:]))


def tree_of(words: list[str], size: int, komi: float, facts: dict[str, str]) -> Node:
    known = {"GM": "1", "FF": "4", "CA": "UTF-8", "SZ": str(size), "RU": "Chinese"}
    known |= {"KM": _komi_text(komi), **facts}
    root = node = Node({name: [value] for name, value in known.items()})
    turn, keys = "B", {word: key for key, word in _SETUP.items()}
    for word in words:
        kind, is_setup, rest = word.partition("=")
        has_stones = kind in keys and not node.properties.keys().isdisjoint(_SETUP)
        is_full = has_stones and (kind != "W" or "AW" in node.properties)
        is_new = has_move(node) or not is_setup or is_full
        if is_new and kind not in ("handicap", "rules"):
            node.children.append(Node())
            node = node.children[-1]
        if kind == "turn":
            turn, node.properties["PL"] = rest, [rest]
        elif kind == "handicap":
            root.properties["HA"] = [rest]
        elif kind == "rules":
            root.properties["RU"] = [rule_sets.SGF_NAMES[rule_sets.NAMES.index(rest)]]
        elif is_setup:
            node.properties[keys[kind]] = [letters(each, size) for each in rest.split(",")]
        else:
            node.properties[turn], turn = [letters(word, size)], "W" if turn == "B" else "B"
    return root
