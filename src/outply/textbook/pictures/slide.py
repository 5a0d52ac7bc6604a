"""The finished search as one SVG picture, for a slide."""

import itertools

from outply.render import svg
from outply.textbook.nodes import Node
from outply.textbook.pictures import glyphs
from outply.textbook.pictures.glyphs import Glyph, Glyphs
from outply.textbook.pictures.layout import Layout
from outply.textbook.record import Record

MOST_LEAVES = 64
_MARGIN, _LEAST_WIDTH = 20, 620


def draw(record: Record, *, fold: bool, blank: bool, captions: bool = True) -> str:
    tree, wide, high = _Drawing(record, fold=fold, blank=blank).markup()
    if not captions:
        return svg.document(wide + 8, high + 8, record.heading, [svg.moved(4, 4, tree)])
    page = max(wide + 2 * _MARGIN, _LEAST_WIDTH)
    zoom = max(1, min(page / 950, 1.7))  # A wide picture is shown smaller, so its captions grow.
    room, top = page / zoom - 2 * _MARGIN, 12.0
    head, foot = [], [legend(record, blank=blank)]
    for line in svg.wrapped(record.heading, 14, room + 60):
        head.append(svg.text(line, 0, top + 10, 14, "soft"))
        top += 20
    for line in [] if blank else svg.wrapped("   ·   ".join(record.counters), 16, room):
        head.append(svg.text(line, 0, top + 13, 16, extra=svg.BOLD, role="counters"))
        top += 24
    tree_top = (top + 14) * zoom
    top = 24
    for remark in record.remarks + glyphs.terms_remark(record):
        for line in svg.wrapped(remark, 13, room):
            foot.append(svg.text(line, 0, top, 13, "soft"))
            top += 18
    foot_top = tree_top + high + 30 * zoom
    parts = [
        svg.moved(page / 2, 0, f'<g transform="scale({zoom:.2f})">{"".join(head)}</g>'),
        svg.moved((page - wide) / 2, tree_top, tree),
        svg.moved(page / 2, foot_top, f'<g transform="scale({zoom:.2f})">{"".join(foot)}</g>'),
    ]
    return svg.document(page, foot_top + top * zoom, record.heading, parts)


def legend(record: Record, *, blank: bool = False) -> str:
    """One line, centred on the origin, at most 600 wide."""

    def small(markup: str, scale: float, rise: float) -> str:
        return f'<g transform="scale({scale}) translate(0 {-rise})">{markup}</g>'

    entries = [(small(glyphs.shape(0, who), 0.5, 16), 20, who) for who in ("MAX", "MIN")]
    if record.rules.algorithm == "maxn":
        entries = [(*entries[0][:2], "a player")]
    if record.subject.has_chance:
        entries.append((small(glyphs.shape(0, "chance"), 0.5, 16), 18, "chance"))
    if record.twins:
        entries.append((f'<path d="M-11 0h22" {glyphs.EDGES["link"]}/>', 22, "one set"))
    if not blank:
        is_exact = not record.subject.simulations
        pill = small(glyphs.value_pill("v", 0, is_exact=is_exact), 0.8, 10)
        entries += [
            (pill, 24, "exact" if is_exact else "mean"),
            (f'<path d="M-11 0h22" {glyphs.EDGES["best"]}/>', 22, "best line"),
        ]
    if record.rules.prunes() and not blank:
        entries.insert(3, (small(glyphs.value_pill("≤v", 0, is_exact=False), 0.8, 10), 28, "bound"))
        entries += [(svg.text("[α, β]", 0, 0, 13), 36, "window"), (glyphs.SCISSORS, 18, "cut")]
    parts, left = [], 0.0
    for markup, wide, name in entries:
        parts.append(svg.moved(left + wide / 2, 0, markup))
        parts.append(svg.text(name, left + wide + 5, 0, 13, "soft", 'text-anchor="start"'))
        left += wide + svg.width(name, 13) + 16
    return svg.moved(5 - left / 2, 0, "".join(parts), 'class="legend"')


class _Drawing(Layout):
    def __init__(self, record: Record, *, fold: bool, blank: bool) -> None:
        super().__init__(record, MOST_LEAVES if fold else None, blank=blank)
        shown = [self.steps[node.id] for node in self.nodes if node.id in self.steps]
        self._artist = Glyphs(record, shown, blank=blank)
        self._glyphs = {node.id: self._glyph(node) for node in self.nodes}
        self._x, self._width = self.place(lambda x: self._glyphs[x.id].width, glyphs.FAMILY_GAP)
        self._bottoms = [0.0] * (max(node.depth for node in self.nodes) + 1)
        for node in self.nodes:
            self._bottoms[node.depth] = max(self._bottoms[node.depth], self._glyphs[node.id].bottom)
        # A wide tree gets taller gaps between its levels, or its edges would lie flat.
        gap = max(58, min(110, self._width / (4 * len(self._bottoms))))
        self._tops = [0, *itertools.accumulate(bottom + gap for bottom in self._bottoms[:-1])]

    def _glyph(self, node: Node) -> Glyph:
        glyph = self._artist.of(node)
        if not self.is_folded(node):
            return glyph
        markup, wide = glyphs.folded(node, glyph.bottom)
        stem = svg.path(f"M0 {glyph.window_top - 2:g}V{glyph.bottom + 24:g}", glyphs.EDGES["plain"])
        return glyph._replace(markup=stem + glyph.markup + markup, width=max(wide, glyph.width))

    def markup(self) -> tuple[str, float, float]:
        # Where edges share a stem, the best line is drawn last.
        on_line = {node.id for node in self.record.line}
        edges = map(self._edge, sorted(self.nodes[1:], key=lambda node: node.id in on_line))
        parts = [*map(self._link, self.twins), *edges, *map(self._node, self.nodes)]
        high = max(
            self._tops[node.depth] + self._glyphs[node.id].bottom + 46 * self.is_folded(node)
            for node in self.nodes
        )
        return "\n".join(parts), self._width, high

    def _link(self, pair: tuple[int, int]) -> str:
        """An arc between two nodes of one information set."""
        x0, x1 = (self._x[each] for each in pair)
        y = self._tops[self.record.nodes[pair[0]].depth] + self._glyphs[pair[0]].shape_top + 16
        bend = f"{(x0 + x1) / 2:.1f} {y + min(abs(x1 - x0) / 4, 90):.1f}"
        return f'<path d="M{x0:.1f} {y:.1f}Q{bend} {x1:.1f} {y:.1f}" {glyphs.EDGES["link"]}/>'

    def _edge(self, node: Node) -> str:
        above, top = self._glyphs[node.parent_id], self._tops[node.depth - 1]
        x0, y0 = self._x[node.parent_id], top + self._bottoms[node.depth - 1]
        x1, y1 = self._x[node.id], self._tops[node.depth]
        kind = "best" if node.id in self.on_line else "pruned" if self.is_pruned(node) else "plain"
        # An edge reaches a shape by a stem, unless a label stands there.
        has_window = node.parent_id in self.steps and self.record.has_windows
        start = top + (above.bottom if has_window else above.window_top - 2)
        is_labelled = node.caption or node.id in self.steps or self.blank
        end = y1 + (0 if is_labelled else self._glyphs[node.id].shape_top)
        path = f"M{x0:.1f} {start:.1f}V{y0:.1f}L{x1:.1f} {y1:.1f}V{end:.1f}"
        return svg.path(path, glyphs.EDGES[kind])

    def _node(self, node: Node) -> str:
        glyph, step = self._glyphs[node.id], self.steps.get(node.id)
        x, y = self._x[node.id], self._tops[node.depth]
        marks = self._artist.marks(step, glyph) if step else ""
        markup = svg.moved(x, y, glyph.markup + marks, glyphs.FADED if self.is_pruned(node) else "")
        if node.id not in self.cut_off:
            return markup
        x0, y0 = self._x[node.parent_id], self._tops[node.depth - 1] + self._bottoms[node.depth - 1]
        along = glyphs.SCISSORS_AT
        return markup + svg.moved(x0 + (x - x0) * along, y0 + (y - y0) * along, glyphs.SCISSORS)
