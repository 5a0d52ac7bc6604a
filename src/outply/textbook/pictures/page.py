"""One HTML file that steps through the search. Its script only assembles what is drawn here."""

import base64
import collections
import functools
import hashlib
import re
from html import escape
from importlib import resources
from typing import Any

from outply.core import files
from outply.render import svg
from outply.textbook import answer_key, nodes, values
from outply.textbook.pictures import glyphs, pseudocode, sheet, slide
from outply.textbook.record import Record
from outply.textbook.recorder import Step

_SCRIPTS = ("search.js", "view.js", "exercise.js", "saving.js", "place.js", "player.js")
_OPEN_LEAVES, _OPEN_WIDTH = 64, 24
_PRUNING_HELP = " Click a leaf to cross it out, and type inf for ∞."


def draw(record: Record, *, blank: bool) -> str:
    if blank:
        answer_key.require_suitable(record)
    code = (
        f'<div data-key="{key}">{escape(text) or " "}</div>'
        for text, key in pseudocode.lines(record.rules)
    )
    colours = (f".f-{x}{{fill:var(--{x})}}.s-{x}{{stroke:var(--{x})}}" for x in svg.COLOURS)
    light = ";".join(f"--{name}:{colour}" for name, colour in svg.COLOURS.items())
    fonts = f"--font:{svg.FONT};--monospace:{svg.MONOSPACE}"
    grows = bool(record.subject.simulations)
    parts = {
        "read": "Simulations" if grows else "Leaves read",
        "pruned": "Nodes" if grows else "Leaves pruned",
        "leap": "Next backup" if grows else "Next ✂",
        "digest": script_digest(),
        "heading": escape(record.heading),
        "remarks": escape(" ".join(record.remarks + glyphs.terms_remark(record))),
        "task": escape(sheet.task(record) + _PRUNING_HELP * record.rules.prunes()),
        "style": f":root{{{light};{fonts}}}{''.join(colours)}\n{_asset('page.css')}",
        "legend": slide.legend(record),
        "code": "".join(code),
        # With no "<" in it, the data cannot end its element.
        "data": files.to_json(_data(record, blank), compact=True).replace("<", "\\u003c"),
        "script": _script(),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _asset("page.html"))


def framed(record: Record, still: str) -> str:
    """In a frame of its own, a page shares no keys, ids or styles with the others in a notebook.

    The frame covers a still picture, which shows where frames are taken out, as on GitHub.
    """
    page = escape(draw(record, blank=False), quote=False).replace('"', "&quot;")
    title, picture = escape(record.heading), base64.b64encode(still.encode()).decode()
    return (
        f'<div style="display:grid"><img alt="{title}" src="data:image/svg+xml;base64,{picture}" '
        'style="grid-area:1/1;max-width:100%;max-height:640px">'
        f'<iframe title="{title}" srcdoc="{page}" allow="fullscreen" style="grid-area:1/1;'
        'width:100%;height:640px;background:#fff;border:1px solid #8884;border-radius:6px">'
        "</iframe></div>"
    )


def script_digest() -> str:
    """As a content security policy names the page's script."""
    return base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()


def _script() -> str:
    return "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])


@functools.cache
def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _data(record: Record, blank: bool) -> dict[str, Any]:
    # Each text is stored once, and named by its place.
    pool: dict[str, int] = collections.defaultdict(lambda: len(pool))
    artist = glyphs.Glyphs(record, record.labellings)
    drawn = [artist.of(node) for node in record.nodes]
    listed = []
    for node, glyph in zip(record.nodes, drawn, strict=True):
        folded, folded_width = glyphs.folded(node, glyph.bottom) if node.children else ("", 0)
        title = node.name or values.show(node.value)
        children = [child.id for child in node.children]
        looks = [pool[glyph.markup], *glyph[1:], pool[folded], folded_width]
        listed.append([children, node.leaves, title, *looks, int(bool(node.caption))])

    def marks(step: Step) -> int:
        return pool[artist.marks(step, drawn[step.node])]

    steps = []
    for place, step in enumerate(record.steps):
        shown = [pool[pseudocode.key_of(record, step)], marks(step), pool[step.reason]]
        root_value = pool[record.value_label(step) if step.node == 0 else ""]
        asides = [(aside.node, marks(aside)) for aside in record.asides.get(place, ())]
        steps.append([step.node, *shown, root_value, step.pruned, *asides])
    return {
        "nodes": listed,
        "steps": steps,
        "line": [node.id for node in record.line],
        "openDepth": _open_depth(record),
        "looks": {
            "edges": glyphs.EDGES,
            "scissors": glyphs.SCISSORS,
            "scissorsAt": glyphs.SCISSORS_AT,
            "familyGap": glyphs.FAMILY_GAP,
            "valueTop": artist.value_top,
        },
        "exercise": _exercise(record) if answer_key.suits(record) else None,
        "blank": blank,
        "twins": record.twins,
        "grows": bool(record.subject.simulations),
        "pool": list(pool),
    }


def _open_depth(record: Record) -> int:
    """A large tree starts with this many levels open, and opens the rest where the search is."""
    widths = [len(level) for level in nodes.levels(record.root)]
    if record.root.leaves <= _OPEN_LEAVES:
        return len(widths)
    return max(1, next((depth - 1 for depth, width in enumerate(widths) if width > _OPEN_WIDTH), 8))


def _exercise(record: Record) -> dict[str, Any]:
    pool: dict[tuple[Any, ...], int] = collections.defaultdict(lambda: len(pool))
    others: dict[tuple[int, ...], str] = {}
    for name, checks in answer_key.other_conventions(record):
        others.setdefault(tuple(sorted(pool[check[:4]] for check in checks)), name)
    return {
        "hasWindows": record.rules.prunes(),
        "checks": list(answer_key.checks(record)),
        "others": [[name, numbers] for numbers, name in others.items()],
        "pool": list(pool),
    }
