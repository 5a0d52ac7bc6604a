"""Games of Go in SGF."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from outply.core import hooks
from outply.errors import LoadError, PositionError
from outply.formats import sgf
from outply.formats.record import (
    MATCH_TAG,
    MAX_PLIES,
    NULL_MOVE,
    Annotation,
    Framing,
    MoveNode,
    Played,
    Record,
    Replay,
)
from outply.games.go import Go, kifu
from outply.games.spec import RecordFormat

TAGS = {"PB": "Black", "PW": "White", "EV": "Event", "RO": "Round", "DT": "Date", "RE": "Result"}
TAGS["OM"] = MATCH_TAG
_WINNERS = {"B": "1-0", "W": "0-1", "0": "1/2-1/2", "D": "1/2-1/2", "J": "1/2-1/2"}
_MARKS = {"inaccuracy": {"DO": [""]}, "mistake": {"BM": ["1"]}, "blunder": {"BM": ["2"]}}

_GLYPHS = {("TE", "1"): 1, ("BM", "1"): 2, ("TE", "2"): 3, ("BM", "2"): 4, ("IT", "1"): 5}
_GLYPHS["DO", "1"] = 6


class GoSgf(RecordFormat):
    name = "SGF"
    framing = Framing(
        re.compile(rb"(?m)^\("), re.compile(rb"\((?:;[^;]*)?"), re.compile(rb"\]\s*\)(?:\s|\Z)")
    )

    def read(self, lines: Iterable[str], start: Go) -> Iterator[Record]:
        for offset, root in sgf.parse("\n".join(lines)):
            try:
                if isinstance(root, LoadError):
                    raise root
                record = _record(root, start)
            except LoadError as error:
                record = Record(0, damage=str(error))
            record.offset = offset
            yield record

    def tree(self, record: Record, start: Go) -> tuple[Go, list[MoveNode]]:
        assert record.tree is not None
        nodes: list[MoveNode] = []
        waiting: list[tuple[sgf.Node, int | None]] = [(record.tree, None)]
        while waiting:
            node, parent = waiting.pop()
            waiting += ((child, len(nodes)) for child in reversed(node.children))
            nodes.append(_move_node(node, parent, start.size))
        start = start.start_of(record.tree)
        start.set_up(nodes[0].move or "")
        nodes[0].move = None
        return start, nodes

    def parameters(self, state: Go) -> dict[str, Any]:
        return {"size": state.size, "komi": state.komi}

    def as_opening(self, record: Record, start: Go) -> Record:
        """It takes the match's komi and rules."""
        if isinstance(record.start, Go):
            record.start.komi, record.start.rule_set = start.komi, start.rule_set
            if record.start.size != start.size:
                record.damage = f"line {record.line}: the match has a board of {start.size}."
        return record

    def write(self, nodes: Sequence[MoveNode], tags: Mapping[str, str], start: Go, end: Go) -> str:
        tags = {name: value for name, value in tags.items() if value != "*"}
        if nodes[0].kept:
            root = sgf.Node(nodes[0].kept | {key: [x] for key, x in _facts(tags).items()})
        else:
            root = _tree_of(start, tags)
        written = [list(root.main_line())[-1]]
        for node in nodes[1:]:
            parent = written[node.parent or 0]
            if node.kept or node.move is None:
                parent.children.append(sgf.Node(dict(node.kept)))
            else:
                parent.children.append(_new_node(node, start.size))
            written.append(list(parent.children[-1].main_line())[-1])
        for node, each in zip(nodes, written, strict=True):
            each.properties |= {"C": [node.comment]} if node.comment else {}
        return sgf.in_utf8(sgf.write(root))

    def write_played(self, game: Replay, tags: Mapping[str, str], played: Played) -> str:
        utility = played.utility
        margin = "R" if played.is_resigned else f"{abs(utility):g}"
        how = "F" if played.outcome.is_forfeit else margin
        result = f"{'B' if utility > 0 else 'W'}+{how}" if utility else "0"
        root = _tree_of(game.states[-1], {**tags, "Result": result})
        root.properties["GC"] = [" ".join(played.reason.split())]
        return sgf.write(root) + "\n"

    def annotate(self, record: Record, game: Replay, moves: Sequence[Annotation]) -> str:
        end: Any = game.states[-1]
        root = sgf.first_game(sgf.write(record.tree or _tree_of(end, record.tags)))
        root.properties.pop("OM", None)  # The copy is no record of a match.
        root.properties |= {"CA": ["UTF-8"], "FF": ["4"]}
        line = list(root.main_line())
        played = [x for x in zip([None, *line], line, strict=False) if kifu.has_move(x[1])]
        for (parent, node), move in zip(played[::-1], moves[::-1], strict=False):
            remark = f" {move.mark.capitalize()}; {move.better[0]} is better." if move.mark else ""
            notes = [*node.properties.get("C", [])[:1], f"Value for Black: {move.value}.{remark}"]
            node.properties |= {"C": ["\n".join(notes)]} | _MARKS.get(move.mark or "", {})
            if parent is not None:
                points = [kifu.letters(name, end.size) for name in move.better]
                _branch(parent, "B" if "B" in node.properties else "W", points)
        return sgf.write(root)


def _record(root: sgf.Node, game: Go) -> Record:
    """A move's text has in front of it the words that set its position up."""
    tags = {name: root.text(key) for key, name in TAGS.items() if root.text(key)}
    start, waiting = game.start_of(root), list[str]()
    record = Record(root.line, tags, start=start, tree=root)
    record.result = _WINNERS.get(root.text("RE")[:1].upper(), "*")
    if root.text("RE").upper()[1:3] in ("+F", "+T"):
        tags["Termination"] = "abandoned"
    for node, words, move in kifu.steps(root, start.size):
        waiting += words
        if not record.moves:
            try:
                start.set_up(" ".join(waiting))
            except PositionError as error:
                raise LoadError(f"line {node.line}: {str(error).partition(': ')[2]}") from None
            waiting = []
        if move is not None:
            if len(record.moves) == MAX_PLIES:
                raise LoadError(f"line {node.line}: a game has at most {MAX_PLIES:,} moves.")
            record.moves.append(" ".join([*waiting, move]))
            record.move_lines.append(node.line)
            waiting = []
    return record


def _tree_of(state: Any, tags: Mapping[str, str]) -> sgf.Node:
    return kifu.tree_of(hooks.position(state).split(), state.size, state.komi, _facts(tags))


def _facts(tags: Mapping[str, str]) -> dict[str, str]:
    return {key: tags[name] for key, name in TAGS.items() if name in tags}


def _move_node(node: sgf.Node, parent: int | None, size: int) -> MoveNode:
    kept = dict(node.properties)
    found = MoveNode(parent, comment="\n".join(kept.pop("C", ())), kept=kept)
    said = [(key, node.text(key) or "1") for key in kept]
    found.marks = [_GLYPHS[each] for each in said if each in _GLYPHS]
    try:
        words, move = kifu.step(node, size, is_root=parent is None)
        found.move = " ".join([*words, move or ""]).strip() or None
    except LoadError:
        found.move = "?"  # Replaying refuses it, and `kept` still has what was written.
    return found


def _new_node(node: MoveNode, size: int) -> sgf.Node:
    """With one before it, if stones are added first."""
    assert node.move is not None
    if node.error:
        raise LoadError(node.error)
    setup = [word for word in node.move.split() if "=" in word]
    if node.name != NULL_MOVE:
        move = sgf.Node({"BW"[node.player or 0]: [kifu.letters(node.name, size)]})
        if all(word.startswith("turn") for word in setup):
            return move
    top = kifu.tree_of(setup, size, 0, {})
    top.properties = {
        key: x for key, x in top.properties.items() if key in ("AE", "AB", "AW", "PL")
    }
    if node.name != NULL_MOVE:
        list(top.main_line())[-1].children.append(move)
    return top


def _branch(node: sgf.Node, colour: str, points: list[str]) -> None:
    for point in points:
        node.children.append(sgf.Node({colour: [point]}))
        node, colour = node.children[-1], "W" if colour == "B" else "B"
