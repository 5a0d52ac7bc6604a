"""Exercises to print: the sheet, and its key."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from outply.render import svg, tex
from outply.textbook.pictures import slide
from outply.textbook.random_trees import Exercise
from outply.textbook.record import Record

_STYLE = f"""
body {{ font: 15px/1.45 {svg.FONT}; color: #000; background: #fff }}
body {{ max-width: 60em; margin: 2em auto; padding: 0 1em }}
h1 {{ font-size: 1.4em }} h2 {{ font-size: 1.1em; margin: 1.2em 0 .3em }}
section {{ break-inside: avoid }} h1:not(:first-of-type) {{ break-before: page }}
svg {{ display: block; max-width: 100%; max-height: 105mm; height: auto; margin: 0 auto }}
@media print {{ body {{ margin: 0; max-width: none; font-size: 11pt }} }}
"""


_TALLEST_POINTS = 290


class Section(NamedTuple):
    title: str
    picture: str
    result: str
    reasons: list[str]


class Paper(NamedTuple):
    """What one student gets."""

    title: str
    convention: str
    task: str
    owner: str
    sections: list[Section]


def task(record: Record) -> str:
    if record.subject.has_chance:
        return "Write each node's value above it. A circle is chance, with the odds on its edges."
    if not record.rules.prunes():
        return "Write each node's value above it."
    counting = "not counting" if record.rules.cut_before_narrowing else "counting"
    return (
        "Above each node that is visited, write the value that it returns. Below it, write its "
        f"window [α, β] as it stands then, {counting} the child that makes a cut. "
        "Cross out the leaves that are never read."
    )


def papers(made: Sequence[Exercise], seed: int, *, answers: bool) -> Iterator[Paper]:
    title, first = f"Game-tree exercises{': the key' * answers}", made[0].record
    told = f"▲ is MAX and ▼ is MIN. {task(first)}"
    for student, own in itertools.groupby(made, lambda each: each.student):
        owner = f"Name: {student or '_' * 40}"
        owner = f"{f'{owner}. ' * bool(student)}Seed {seed}" if answers else owner
        sections = [_section(each.number, each.record, answers) for each in own]
        yield Paper(title, f"{first.heading}.", told, owner, sections)


def _section(number: int, record: Record, answers: bool) -> Section:
    picture = slide.draw(record, fold=False, blank=not answers, captions=False)
    sums = (x for x in record.last_steps.values() if record.nodes[x.node].is_chance)
    told = [*(step for step in record.steps if step.pruned), *sums] if answers else []
    result = f"{'. '.join(record.counters)}." * answers
    return Section(f"Exercise {number}", picture, result, [step.reason for step in told])


def _html(all_papers: Iterable[Paper]) -> str:
    parts: list[str] = []
    for title, convention, told, owner, sections in all_papers:
        head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        parts += [] if parts else [head, f"<style>{_STYLE}</style>"]
        parts.append(f"<h1>{title}</h1><p><b>{convention}</b> {told}</p><p>{escape(owner)}</p>")
        for heading, picture, result, reasons in sections:
            items = "".join(f"<li>{escape(reason)}</li>" for reason in reasons)
            answer = f"<p><b>{escape(result)}</b></p><ul>{items}</ul>" * bool(result)
            parts.append(f"<section><h2>{heading}</h2>{picture}{answer}</section>")
    return "\n".join([*parts, "</html>\n"])


def _tex(all_papers: Iterable[Paper]) -> str:
    parts = []
    for title, convention, told, owner, sections in all_papers:
        parts.append(rf"\clearpage\section*{{{title}}}")
        parts += rf"\textbf{{{tex.escaped(convention)}}} {tex.escaped(told)}", tex.escaped(owner)
        for heading, picture, result, reasons in sections:
            drawn = tex.picture(picture, _TALLEST_POINTS)
            parts.append(f"\\subsection*{{{heading}}}\n\\centerline{{{drawn}}}")
            parts += [rf"\textbf{{{tex.escaped(result)}}}"] * bool(result)
            parts += map(tex.escaped, reasons)
    return tex.document(parts) + "\n"


FORMS = {"html": _html, "tex": _tex}
