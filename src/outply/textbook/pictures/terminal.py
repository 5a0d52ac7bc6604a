"""The search as text: a tree from the top down if it fits, else an outline; then the reasons."""

from typing import NamedTuple

from rich.cells import cell_len

from outply.textbook import reasons, values
from outply.textbook.nodes import Node
from outply.textbook.pictures import glyphs, layout
from outply.textbook.record import Record

MOST_LEAVES, MOST_STEPS, MOST_CUTS = 64, 60, 20
_STYLES = {"exact": "1", "bound": "3", "best": "1;32", "cut": "31", "pruned": "2"}
_JUNCTIONS = {"┌": "├", "┐": "┤", "┬": "┼", "│": "│"}


class _Piece(NamedTuple):
    text: str
    style: str = ""


def draw(record: Record, *, fold: bool, width: int, colour: bool) -> str:
    tree = _Tree(record, layout.unfolded(record, MOST_LEAVES if fold else None), colour)
    picture = tree.top_down(width) or tree.outline()
    key = f"▲ MAX  ▼ MIN  {'● chance  ' * record.subject.has_chance}┃ best line"
    if record.rules.prunes:
        key += "  [α, β] window  ≤ ≥ bound  ✂ cut  ┆ pruned"
    lines = [f"{record.heading}.", *record.remarks]
    lines += ["", *picture, "", key, *glyphs.terms_remark(record), ""]
    return "\n".join([*lines, *_reasons(record, fold), "", "   ".join(record.counters)])


def _reasons(record: Record, fold: bool) -> list[str]:
    steps, note = list(enumerate(record.steps, 1)), []
    if fold and len(steps) > MOST_STEPS and record.subject.simulations:
        note = [
            f"Of {len(steps):,} steps, these are the first and the last. --full shows them all."
        ]
        steps = steps[: MOST_CUTS // 2] + steps[-MOST_CUTS:]
    elif fold and len(steps) > MOST_STEPS:
        cuts = [(number, step) for number, step in steps[:-1] if step.kind == "cut"]
        kept = (
            f"the first {MOST_CUTS} of {len(cuts):,} cuts" if len(cuts) > MOST_CUTS else "the cuts"
        )
        note = [f"Of {len(steps):,} steps, these are {kept} and the last. --full shows them all."]
        steps = [*cuts[:MOST_CUTS], steps[-1]]
    digits = len(str(steps[-1][0]))
    return note + [f"{number:>{digits}}. {step.reason}" for number, step in steps]


class _Tree:
    def __init__(self, record: Record, opened: set[int], colour: bool) -> None:
        self._record = record
        self._opened = opened
        self._colour = colour
        self._on_line = {node.id for node in record.line}
        self._nodes = list(layout.visible(record.root, opened))

    def _styled(self, piece: _Piece) -> str:
        is_styled = self._colour and piece.style
        return f"\x1b[{_STYLES[piece.style]}m{piece.text}\x1b[0m" if is_styled else piece.text

    def _stem(self, node: Node) -> _Piece:
        if node.id in self._record.cut_off:
            return _Piece("✂", "cut")
        if node.id not in self._record.last_steps:
            return _Piece("┆", "pruned")
        return _Piece("┃", "best") if node.id in self._on_line else _Piece("│")

    def _parts(self, node: Node) -> list[list[_Piece]]:
        """The move, the value, the node, its board, and what goes below."""
        record, step = self._record, self._record.last_steps.get(node.id)
        faded = "" if step else "pruned"
        value, below = [], list[_Piece]()
        if step and (not node.is_leaf or record.rules.negamax):
            value.append(
                _Piece(record.value_label(step), "exact" if step.bound == "exact" else "bound")
            )
        shape = f"{glyphs.symbol(node)} {node.name}"
        if node.is_leaf:
            shape = (f"{node.name}=" if node.name else "") + values.show(node.value)
        below += (_Piece(reasons.show_term(*term[1:]), faded) for term in node.terms[:12])
        if step and record.window_label(step):
            below.append(_Piece(record.window_label(step)))
        if step and step.pruned:
            below.append(_Piece(record.words.cut_name(node), "cut"))
        if node.children and node.id not in self._opened:
            below.append(_Piece(f"({glyphs.folded_note(node)})", faded))
        rows = node.board.splitlines()
        side = max(map(cell_len, rows), default=0)
        board = [_Piece(row + " " * (side - cell_len(row)), faded) for row in rows]
        move = [_Piece(node.caption, faded)] if node.caption else []
        return [
            move,
            value,
            [_Piece(shape, "best" if node.id in self._on_line else faded)],
            board,
            below,
        ]

    def top_down(self, width: int) -> list[str] | None:
        if len(self._nodes) > 4 * width:
            return None
        parts = {node.id: self._parts(node) for node in self._nodes}

        def width_of(node: Node) -> int:
            return (max(cell_len(piece.text) for part in parts[node.id] for piece in part) | 1) + 2

        centres, total = layout.place(self._record.root, self._opened, width_of, 2)
        if total > width:
            return None
        columns = {node: int(centre) for node, centre in centres.items()}
        lines = []
        for depth in range(max(node.depth for node in self._nodes) + 1):
            level = [node for node in self._nodes if node.depth == depth]
            if depth:
                lines.append(self._row([(columns[node.id], self._stem(node)) for node in level]))
            for part in range(5):
                for row in range(max(len(parts[node.id][part]) for node in level)):
                    having = (node for node in level if row < len(parts[node.id][part]))
                    lines.append(
                        self._row(
                            [(columns[node.id], parts[node.id][part][row]) for node in having]
                        )
                    )
            if forks := [node for node in level if node.id in self._opened]:
                lines.append(_forks(forks, columns))
        return lines

    def _row(self, placed: list[tuple[int, _Piece]]) -> str:
        line, at = "", 0
        for centre, piece in placed:
            gap = max(centre - cell_len(piece.text) // 2 - at, 0)
            line, at = line + " " * gap + self._styled(piece), at + gap + cell_len(piece.text)
        return line.rstrip()

    def outline(self) -> list[str]:
        lines, prefixes = [], {-1: ""}
        for node in self._nodes:
            move, value, shape, board, below = self._parts(node)
            prefix = branch = prefixes[node.parent_id]
            if node.depth:
                is_last = self._record.nodes[node.parent_id].children[-1] is node
                stem = self._stem(node)
                stem = stem._replace(text={"│": "─", "┃": "━", "┆": "┄"}.get(stem.text, stem.text))
                branch = f"{prefix}{'└' if is_last else '├'}{self._styled(stem)} "
                prefix += "   " if is_last else "│  "
            prefixes[node.id] = prefix
            pieces = [*(piece._replace(text=f"{piece.text}:") for piece in move), *shape, *value]
            if board:
                pieces.append(board[0]._replace(text=" / ".join(row.text.strip() for row in board)))
            lines.append(branch + "  ".join(map(self._styled, [*pieces, *below])))
        return lines


def _forks(parents: list[Node], columns: dict[int, int]) -> str:
    line: list[str] = []
    for node in parents:
        below, own = [columns[child.id] for child in node.children], columns[node.id]
        left, right = min(below[0], own), max(below[-1], own)
        line += " " * (left - len(line)) + "─" * (right - left + 1)
        for column in below:
            line[column] = "│" if left == right else {left: "┌", right: "┐"}.get(column, "┬")
        line[own] = _JUNCTIONS[line[own]] if own in below else {left: "└", right: "┘"}.get(own, "┴")
    return "".join(line)
