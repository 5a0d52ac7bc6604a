"""The answer key of an exercise, as checks in the order that the search settles them.

The page marks answers against the same lists, so the two graders cannot drift apart.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from outply.errors import OptionError
from outply.textbook import nodes, values
from outply.textbook.nodes import Node
from outply.textbook.record import Record
from outply.textbook.recorder import Step

MAX_NODES = 400
_WINDOW_STYLES = {"left": "", "entered": "each window as it was handed down"}
_OF_PRUNING = {"strict", "fail_hard", "cut_before_narrowing"}
_CHANGES = [
    "cut_before_narrowing",
    "strict",
    "algorithm",
    "fail_hard",
    "right_to_left",
    "negamax",
    "root",
]
_SWITCHES = set(_CHANGES) - {"algorithm", "root"}


class Check(NamedTuple):
    part: str
    """value, window or pruned."""
    node: int
    expected: Any
    """A number, a pair or a bool. None if nothing may be written there."""
    signs: str = ""
    """The signs that may truthfully stand before a value."""
    why: str = ""


def suits(record: Record) -> bool:
    is_plain = not record.subject.game and record.rules.algorithm != "maxn"
    return is_plain and 1 < len(record.nodes) <= MAX_NODES


def require_suitable(record: Record) -> None:
    if not suits(record):
        raise OptionError(
            f"An exercise is a written tree of 2 to {MAX_NODES} nodes, for two sides."
        )


def checks(record: Record, window_style: str = "left") -> Iterator[Check]:
    entered: dict[int, Step] = {}
    latest: dict[int, Step] = {}
    for step in record.steps:
        node = record.nodes[step.node]
        if step.kind == "read":
            yield Check("pruned", node.id, False, why=_why_read(record, node, latest))
        elif step.kind == "enter":
            entered[node.id] = step
        elif step.kind != "update":
            yield from _pruned_checks(record, step)
            shown = step if window_style == "left" else entered[node.id]
            yield from _node_checks(record, step, shown, entered[node.id])
        latest[node.id] = step


def _leaf_title(leaf: Node) -> str:
    return f"Leaf {leaf.name or values.show(leaf.value)}"


def _why_read(record: Record, leaf: Node, latest: dict[int, Step]) -> str:
    parent = record.nodes[leaf.parent_id]
    start = f"{_leaf_title(leaf)} under {parent.name} is read, not pruned"
    step = latest[parent.id]
    if not record.rules.prunes():
        return f"{start}: minimax reads every leaf."
    if step.kind == "enter":
        alone = f"{parent.name} cannot cut before it has seen one child"
        return f"{start}: no node above has made a cut, and {alone}."
    low, high = "α", "β"
    if record.rules.cut_before_narrowing:
        low, high = ("its value", "β") if record.words.maximises(parent) else ("α", "its value")
    needs = f"{low} {'>' if record.rules.strict else '≥'} {high}"
    return (
        f"{start}: by then the window of {parent.name} is {record.window_label(step)}, "
        f"and a cut needs {needs}."
    )


def _pruned_checks(record: Record, step: Step) -> Iterator[Check]:
    for node in (node for top in step.pruned for node in nodes.walk(record.nodes[top])):
        if node.children:
            why = f"{node.name} is never visited, so it gets no value or window. {step.reason}"
            yield from (Check(part, node.id, None, why=why) for part in ("value", "window"))
        else:
            why = f"{_leaf_title(node)} should be crossed out. {step.reason}"
            yield Check("pruned", node.id, True, why=why)


def _node_checks(record: Record, step: Step, shown: Step, entered: Step) -> Iterator[Check]:
    node, words = record.nodes[step.node], record.words
    bound = words.seen_bound(node, step.bound)
    returned = (record.last_steps.get(child.id) for child in node.children)
    gave = ", ".join(words.number(node, each.value) for each in returned if each)
    takes = "greatest" if words.maximises(node) else "least"
    takes = "weighted sum" if node.is_chance else takes
    why = (
        f"The value of {node.name} is {record.value_label(step)}. {node.player} takes the {takes} "
        f"of what it has seen ({gave}). {step.reason}"
    )
    signs = "=≤≥" if bound == "exact" else values.SIGNS[bound]
    yield Check("value", node.id, words.seen(node, step.value), signs, why)
    if step.alpha is not None:
        own = "raises α" if words.maximises(node) else "lowers β"
        why = (
            f"The window of {node.name} ends as {record.window_label(step)}: it is handed "
            f"{record.window_label(entered)}, and {node.player} {own} whenever a child ({gave}) "
            f"beats it{', unless that makes a cut' * record.rules.cut_before_narrowing}."
        )
        yield Check("window", node.id, words.seen_window(node, shown.alpha, shown.beta), why=why)


def other_conventions(record: Record) -> Iterator[tuple[str, list[Check]]]:
    """Each other convention's name and checks, the nearest to the record's own first."""
    flipped = dataclasses.replace(record.subject, nodes=nodes.unfold(record.subject.nodes[0]))
    for node in flipped.nodes:
        node.is_max = not node.is_max
    changes = ["root"] if record.subject.has_chance else _CHANGES
    subsets = (itertools.combinations(changes, count) for count in range(len(changes) + 1))
    for changed in itertools.chain.from_iterable(subsets):
        options: dict[str, Any] = {x: not getattr(record.rules, x) for x in _SWITCHES & {*changed}}
        if "algorithm" in changed:
            options["algorithm"] = "minimax" if record.rules.prunes() else "alphabeta"
        rules = record.rules.updated(options)
        if not rules.prunes() and _OF_PRUNING & set(changed):
            continue
        other = Record(flipped if "root" in changed else record.subject, rules)
        for style, words in _WINDOW_STYLES.items() if rules.prunes() else [("left", "")]:
            if changed or words:
                name = other.heading + (f", {words}" if words else "")
                yield name[0].lower() + name[1:], list(map(_without_slack, checks(other, style)))


def _without_slack(check: Check) -> Check:
    """A true but needless ≤ or ≥ is forgiven, yet is no sign of another convention."""
    return check._replace(signs="=") if "=" in check.signs else check
