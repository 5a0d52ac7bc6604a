"""Marks an answer given from Python."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from outply.errors import OptionError, TreeError, excerpt, suggestion
from outply.formats.tree_text.tokens import Text
from outply.textbook import answer_key
from outply.textbook.answer_key import Check
from outply.textbook.nodes import Node
from outply.textbook.record import Record

_SIGNS = {"<=": "≤", ">=": "≥"}
_Answer = dict[str, dict[int, Any]]
"""For each part that was given, what was written at each node."""


@dataclass(frozen=True)
class Grade:
    """True if the answer is right."""

    correct: bool
    mistake: str | None = None
    """The first thing that is wrong, in the order of the search, and why."""
    right_under: str | None = None
    """Another convention under which the whole answer would be right."""

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        if self.correct:
            return "Correct."
        other = f" Your answer is right under another convention: {self.right_under}."
        return f"Not yet. {self.mistake}{other if self.right_under else ''}"


def grade(
    record: Record,
    values: Mapping[str, Any] | None,
    windows: Mapping[str, Any] | None,
    pruned: Iterable[int | str] | None,
) -> Grade:
    answer_key.require_suitable(record)
    answer: _Answer = {}
    if values is not None:
        answer["value"] = _by_node(record, values, "values", _value)
    if windows is not None:
        if not record.rules.prunes():
            raise OptionError("Minimax has no windows.")
        answer["window"] = _by_node(record, windows, "windows", _window)
    if pruned is not None:
        answer["pruned"] = dict.fromkeys(_leaves(record, pruned), True)
    if not answer:
        raise OptionError("Give at least one of values, windows and pruned.")
    mistake = _first_mistake(answer_key.checks(record), answer)
    if mistake is None:
        return Grade(True)
    fitting = (
        name
        for name, checks in answer_key.other_conventions(record)
        if answer.keys() <= {check.part for check in checks} and not _first_mistake(checks, answer)
    )
    why = mistake.why
    if mistake.part == "pruned":
        why += f" It is leaf number {record.nodes[mistake.node].first_leaf}, counting from 0."
    return Grade(False, why, next(fitting, None))


def _first_mistake(checks: Iterable[Check], answer: _Answer) -> Check | None:
    marked = (check for check in checks if check.part in answer)
    return next((x for x in marked if not _holds(x, answer[x.part].get(x.node))), None)


def _holds(check: Check, given: Any) -> bool:
    if check.part == "pruned":
        return bool(given) is check.expected
    if given is None or check.expected is None:
        return given is check.expected
    if check.part == "window":
        return all(map(math.isclose, given, check.expected))
    return given[0] in check.signs and math.isclose(given[1], check.expected)


def _by_node(record: Record, written: Any, part: str, read: Callable[[Any], Any]) -> dict[int, Any]:
    if not isinstance(written, Mapping):
        raise OptionError(f"{part} must be a dict from the nodes' names, as in {{'A': ...}}.")
    given = [(_named(record, name).id, each) for name, each in written.items() if each is not None]
    return {node: read(each) for node, each in given}


def _named(record: Record, name: Any) -> Node:
    text = str(name).strip()
    named = {node.name: node for node in record.nodes if node.name}
    alike = [node for node in named.values() if node.name.casefold() == text.casefold()]
    if text not in named and len(alike) != 1:
        raise OptionError(f"The tree has no node {excerpt(text)}.{suggestion(text, named)}")
    return named.get(text) or alike[0]


def _leaves(record: Record, pruned: Any) -> list[int]:
    if isinstance(pruned, str) or not isinstance(pruned, Iterable):
        raise OptionError(
            f"pruned must be a list of leaves' numbers, as in [4, 5], not {pruned!r}."
        )
    ids = [node.id for node in record.nodes if not node.children]
    found = []
    for each in pruned:
        if isinstance(each, str) and not each.strip().isdecimal():
            node = _named(record, each)
            found += ids[node.first_leaf : node.first_leaf + node.leaves]
        elif isinstance(each, str | numbers.Integral) and 0 <= int(each) < len(ids):
            found.append(ids[int(each)])
        else:
            raise OptionError(
                f"There is no leaf number {each!r}. Leaves go by their place, not their value: "
                f"from 0 at the left to {len(ids) - 1}."
            )
    return found


def _value(written: Any) -> tuple[str, float]:
    found = re.match(r"\s*(<=|>=|[=≤≥])", written) if isinstance(written, str) else None
    if found is None:
        return "", _number(written)
    return _SIGNS.get(found[1], found[1]), _number(written[found.end() :])


def _window(written: Any) -> tuple[float, float]:
    ends = written.strip("[]() ").split(",") if isinstance(written, str) else written
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise OptionError(f"A window is a pair, as in (3, math.inf), not {written!r}.")
    return _number(ends[0]), _number(ends[1])


def _number(written: Any) -> float:
    try:
        text = Text(str(written))
        tokens = text.tokens()
        token = next(tokens)
        if token.kind == "number" and next(tokens).kind == "end":
            return float(text.number(token))
    except TreeError:
        pass
    raise OptionError(f"Expected a number, such as 3, '≤2' or '-inf', not {written!r}.")
