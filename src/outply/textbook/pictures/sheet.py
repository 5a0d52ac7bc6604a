"""Exercises to print: the sheet, and its key."""

from collections.abc import Sequence
from html import escape

from outply.render import svg
from outply.textbook.pictures import slide
from outply.textbook.record import Record

_STYLE = f"""
body {{ font: 15px/1.45 {svg.FONT}; color: #000; background: #fff }}
body {{ max-width: 60em; margin: 2em auto; padding: 0 1em }}
h1 {{ font-size: 1.4em }} h2 {{ font-size: 1.1em; margin: 1.2em 0 .3em }}
section {{ break-inside: avoid }}
svg {{ display: block; max-width: 100%; max-height: 105mm; height: auto; margin: 0 auto }}
@media print {{ body {{ margin: 0; max-width: none; font-size: 11pt }} }}
"""


def task(record: Record) -> str:
    if record.subject.has_chance:
        return "Write each node's value above it. A circle is chance, with the odds on its edges."
    if not record.rules.prunes:
        return "Write each node's value above it."
    return (
        "Above each node that is visited, write the value that it returns. Below it, write its "
        "window [α, β] as it stands then, counting the child that makes a cut. "
        "Cross out the leaves that are never read."
    )


def draw(records: Sequence[Record], seed: int, *, answers: bool) -> str:
    title = f"Game-tree exercises{': the key' if answers else ''}"
    first = records[0]
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
        f"<style>{_STYLE}</style><h1>{title}</h1>",
        f"<p><b>{first.heading}.</b> ▲ is MAX and ▼ is MIN. {task(first)}</p>",
        f"<p>Seed {seed}</p>" if answers else f"<p>Name: {'_' * 40}</p>",
    ]
    for number, record in enumerate(records, 1):
        picture = slide.draw(record, fold=False, blank=not answers, captions=False)
        parts.append(f"<section><h2>Exercise {number}</h2>{picture}")
        if answers:
            sums = (x for x in record.last_steps.values() if record.nodes[x.node].is_chance)
            told = [*(step for step in record.steps if step.pruned), *sums]
            cuts = "".join(f"<li>{escape(step.reason)}</li>" for step in told)
            parts.append(f"<p><b>{escape('. '.join(record.counters))}.</b></p><ul>{cuts}</ul>")
        parts.append("</section>")
    return "\n".join([*parts, "</html>\n"])
