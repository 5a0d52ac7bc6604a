"""The finished search in Graphviz's language."""

from html import escape

from outply.render.svg import COLOURS
from outply.textbook import values
from outply.textbook.nodes import Node
from outply.textbook.pictures import glyphs
from outply.textbook.pictures.layout import Layout
from outply.textbook.record import Record

MOST_LEAVES = 128
_FADED = "#aab0bb"


def draw(record: Record, *, fold: bool, blank: bool) -> str:
    layout = Layout(record, MOST_LEAVES if fold else None, blank=blank)
    caption = [record.heading, *record.remarks, *([] if blank else [" · ".join(record.counters)])]
    lines = [
        "digraph search {",
        f"  graph [label=<{'<br/>'.join(map(_text, caption))}>, labelloc=t, ordering=out, "
        'fontname="Helvetica", nodesep=0.15];',
        '  node [shape=plain, fontname="Helvetica"];',
        f'  edge [arrowhead=none, fontname="Helvetica", fontsize=12, color="{COLOURS["rule"]}"];',
    ]
    for node in layout.nodes:
        is_pruned = layout.is_pruned(node)
        rows = "".join(f"<tr>{cell}</tr>" for cell in _cells(layout, node))
        colour = _FADED if is_pruned else COLOURS["ink"]
        table = f'<table border="0" cellspacing="0" color="{colour}">{rows}</table>'
        lines.append(f'  n{node.id} [fontcolor="{colour}", label=<{table}>];')
        if node.depth:
            looks = ["style=dashed"] if is_pruned else []
            label = _text(f"\u00a0{node.caption}") if node.caption else ""
            if node.id in layout.cut_off:
                cut = record.words.cut_name(record.nodes[node.parent_id])
                label += f' <font color="{COLOURS["cut"]}">✂ {cut}</font>'
            if node.id in layout.on_line:
                looks.append(f'penwidth=3.5, color="{COLOURS["best"]}"')
            looks += [f"label=<{label}>"] if label else []
            lines.append(f"  n{node.parent_id} -> n{node.id} [{', '.join(looks)}];")
    lines += (
        f'  n{one} -> n{other} [style=dotted, constraint=false, color="{COLOURS["first"]}"];'
        for other, one in layout.twins
    )
    return "\n".join([*lines, "}"])


def _cells(layout: Layout, node: Node) -> list[str]:
    value, window, _ = layout.record.labels(layout.steps.get(node.id))
    cells = []
    if value:
        style = "b" if layout.steps[node.id].bound == "exact" else "i"
        cells.append(f"<td><{style}>{value}</{style}></td>")
    if not node.is_leaf:
        cells.append(f'<td><font point-size="24">{glyphs.SYMBOLS[node.player]}</font></td>')
    else:
        cells.append(f'<td border="1" cellpadding="4">{values.show(node.value)}</td>')
    if node.name:
        cells.append(f"<td>{_text(node.name)}</td>")
    if node.note:
        cells.append(f"<td>{node.note}</td>")
    if node.board:
        board = "".join(f'{_text(line)}<br align="left"/>' for line in node.board.splitlines())
        cells.append(f'<td><font face="Courier" point-size="11">{board}</font></td>')
    notes = [f"{term.product} {term.name}" for term in node.terms if term.amount]
    cells += (f'<td><font point-size="9">{_text(note)}</font></td>' for note in notes)
    if window:
        cells.append(f"<td>{_text(window)}</td>")
    if layout.is_folded(node):
        cells.append(f"<td>({glyphs.folded_note(node)})</td>")
    return cells


def _text(text: str) -> str:
    """Graphviz also reads backslashes, and stumbles on a square bracket."""
    return escape(text).replace("\\", "\\\\").replace("[", "&#91;").replace("]", "&#93;")
