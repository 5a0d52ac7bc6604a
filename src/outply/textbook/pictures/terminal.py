"""The search as text: a tree from the top down if it fits, else an outline; then the reasons."""

from typing import NamedTuple

from rich.cells import cell_len

from outply.textbook import values
from outply.textbook.nodes import Node
from outply.textbook.pictures import glyphs
from outply.textbook.pictures.layout import Layout
from outply.textbook.record import Record

MOST_LEAVES, MOST_STEPS, MOST_CUTS = 64, 60, 20
_STYLES = {"exact": "1", "bound": "3", "best": "1;32", "cut": "31", "pruned": "2"}
_JUNCTIONS = {"┌": "├", "┐": "┤", "┬": "┼", "│": "│"}


class _Piece(NamedTuple):
    text: str
    style: str = ""


def draw(record: Record, *, fold: bool, width: int, colour: bool) -> str:
    searches = (*record.earlier, record)
    return "\n\n".join(_search(each, fold, width, colour) for each in searches)


def tree_lines(record: Record, width: int, *, fold: bool = True, colour: bool = False) -> list[str]:
    tree = _Tree(record, fold=fold, colour=colour)
    return tree.top_down(width) or tree.outline()


def _search(record: Record, fold: bool, width: int, colour: bool) -> str:
    picture = tree_lines(record, width, fold=fold, colour=colour)
    players = "▲ a player chooses" if record.rules.algorithm == "maxn" else "▲ MAX  ▼ MIN"
    key = f"{players}  {'● chance  ' * record.subject.has_chance}┃ best line"
    if record.rules.prunes():
        key += "  [α, β] window  ≤ ≥ bound  ✂ cut  ┆ pruned"
    lines = [f"{record.heading}.", *record.remarks]
    lines += ["", *picture, "", key, *glyphs.terms_remark(record), ""]
    return "\n".join([*lines, *_reasons(record, fold), "", "   ".join(record.counters)])


def _reasons(record: Record, fold: bool) -> list[str]:
    steps, note = list(enumerate(record.steps, 1)), []
    if fold and len(steps) > MOST_STEPS:
        cuts = [(number, step) for number, step in steps[:-1] if step.kind == "cut"]
        kept, shown = "the cuts", [*cuts[:MOST_CUTS], steps[-1]]
        if record.subject.simulations:
            kept, shown = "the first", steps[: MOST_CUTS // 2] + steps[-MOST_CUTS:]
        elif len(cuts) > MOST_CUTS:
            kept = f"the first {MOST_CUTS} of {len(cuts):,} cuts"
        note = [f"Of {len(steps):,} steps, these are {kept} and the last. --full shows them all."]
        steps = shown
    digits = len(str(steps[-1][0]))
    return note + [f"{number:>{digits}}. {step.reason}" for number, step in steps]


class _Tree(Layout):
    def __init__(self, record: Record, *, fold: bool, colour: bool) -> None:
        super().__init__(record, MOST_LEAVES if fold else None)
        self._colour = colour

    def _styled(self, piece: _Piece) -> str:
        is_styled = self._colour and piece.style
        return f"\x1b[{_STYLES[piece.style]}m{piece.text}\x1b[0m" if is_styled else piece.text

    def _stem(self, node: Node) -> _Piece:
        if node.id in self.cut_off:
            return _Piece("✂", "cut")
        if self.is_pruned(node):
            return _Piece("┆", "pruned")
        return _Piece("┃", "best") if node.id in self.on_line else _Piece("│")

    def _parts(self, node: Node) -> list[list[_Piece]]:
        """The move, the value, the node, its board, and what goes below."""
        step = self.steps.get(node.id)
        value, window, cut = self.record.labels(step)
        faded, is_exact = "" if step else "pruned", step and step.bound == "exact"
        shape = f"{glyphs.SYMBOLS[node.player]} {node.name}"
        if node.is_leaf:
            shape = (f"{node.name}=" if node.name else "") + values.show(node.value)
        rows = node.board.splitlines()
        side = max(map(cell_len, rows), default=0)
        below = [_Piece(term.product, faded) for term in node.terms[:12]]
        below += [_Piece(node.note, faded), _Piece(window), _Piece(cut, "cut")]
        if self.is_folded(node):
            below.append(_Piece(f"({glyphs.folded_note(node)})", faded))
        return [
            [_Piece(node.caption, faded)] if node.caption else [],
            [_Piece(value, "exact" if is_exact else "bound")] if value else [],
            [_Piece(shape, "best" if node.id in self.on_line else faded)],
            [_Piece(row + " " * (side - cell_len(row)), faded) for row in rows],
            [piece for piece in below if piece.text],
        ]

    def top_down(self, width: int) -> list[str] | None:
        if len(self.nodes) > 4 * width:
            return None
        parts = {node.id: self._parts(node) for node in self.nodes}

        def width_of(node: Node) -> int:
            return (max(cell_len(piece.text) for part in parts[node.id] for piece in part) | 1) + 2

        centres, total = self.place(width_of, 2)
        if total > width:
            return None
        columns = {node: int(centre) for node, centre in centres.items()}
        lines = []
        for depth in range(max(node.depth for node in self.nodes) + 1):
            level = [node for node in self.nodes if node.depth == depth]
            if depth:
                lines.append(self._row([(columns[node.id], self._stem(node)) for node in level]))
            for part in range(5):
                for row in range(max(len(parts[node.id][part]) for node in level)):
                    having = (node.id for node in level if row < len(parts[node.id][part]))
                    lines.append(self._row([(columns[x], parts[x][part][row]) for x in having]))
            if forks := [node for node in level if node.id in self.opened]:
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
        for node in self.nodes:
            move, value, shape, board, below = self._parts(node)
            prefix = branch = prefixes[node.parent_id]
            if node.depth:
                is_last = self.record.nodes[node.parent_id].children[-1] is node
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
