"""The movetext of PGN and PDN as a tree, and back. Nothing recurses, so any nesting will do."""

from collections.abc import Iterator, Sequence

from outply.formats import pgn
from outply.formats.record import MoveNode, Record, children_of, single_line


def read(record: Record, dialect: pgn.Dialect) -> list[MoveNode]:
    """The main line comes first."""
    nodes = single_line(record.moves)
    for ply, notes in record.notes.items():
        _add_notes(nodes, ply, notes, dialect)
    return nodes


def _add_notes(nodes: list[MoveNode], at: int, notes: list[str], dialect: pgn.Dialect) -> None:
    forks, is_opening, before, number = list[int](), False, "", ""
    for note in notes:
        token = dialect.token.fullmatch(note)
        if note == "(":
            forks.append(at)
            at, is_opening = at if is_opening else nodes[at].parent or 0, True
        elif note == ")":
            last, at = nodes[forks[-1] if is_opening else at], forks.pop()
            last.comment = _joined(last.comment, _joined(before, number))
            is_opening, before, number = False, "", ""
        elif note[0] == "{" or (note[0] == "$" and (is_opening or not note[1:10].isdecimal())):
            text = note[2:-2] if note[0] == "{" else note
            if is_opening:
                before = _joined(before, text)
            else:
                nodes[at].comment = _joined(nodes[at].comment, text)
        elif note[0] == "$":
            nodes[at].marks.append(int(note[1:10]))
        elif token and token.lastgroup == "number":
            number = _joined(number, note)
        else:
            nodes.append(MoveNode(at, note, before=before, label=number))
            at, is_opening, before, number = len(nodes) - 1, False, "", ""


def _joined(one: str, other: str) -> str:
    return f"{one} {other}".strip()


def words(nodes: Sequence[MoveNode], dialect: pgn.Dialect) -> Iterator[str]:
    """Of nodes that have been replayed. A move that cannot be played stays as it was written."""
    children, needs_number = children_of(nodes), True
    waiting: list[int | str | list[int]] = [children[0], 0]
    while waiting:
        match waiting.pop():
            case [first, *others]:
                waiting.append(children[first])
                for other in reversed(others):
                    waiting += [")", children[other], other, "("]
                waiting.append(first)
            case str(sign):
                needs_number = True
                yield sign
            case int(place):
                node = nodes[place]
                yield from _words_of(node, dialect, needs_number=needs_number)
                needs_number = bool(node.comment) or not place


def _words_of(node: MoveNode, dialect: pgn.Dialect, *, needs_number: bool) -> Iterator[str]:
    marks = node.marks[:]
    if node.before:
        yield pgn.comment(node.before)
    if node.move is not None:
        suffix = dialect.suffixes[marks.pop(0)] if marks and marks[0] in dialect.suffixes else ""
        is_numbered = needs_number or node.before or node.error or not node.label.endswith("...")
        yield _joined(node.label if is_numbered else "", (node.name or node.move) + suffix)
    yield from (f"${mark}" for mark in marks)
    if node.comment:
        yield pgn.comment(node.comment)
