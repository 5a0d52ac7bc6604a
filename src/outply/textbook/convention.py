"""The conventions on which courses differ, such as fail-hard or fail-soft."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict, TypeVar

from outply.errors import OptionError, suggestion
from outply.textbook.values import Value

T = TypeVar("T")

_CHOICES = {
    "algorithm": ("alphabeta", "minimax", "expectiminimax", "maxn", "mcts", "cfr"),
    "order": ("given", "best", "worst"),
}


class ConventionOptions(TypedDict, total=False):
    algorithm: str
    strict: bool
    fail_hard: bool
    cut_before_narrowing: bool
    right_to_left: bool
    order: str
    negamax: bool
    deepen: bool


@dataclass(frozen=True)
class Convention:
    algorithm: str = "alphabeta"
    strict: bool = False
    """Equality does not cut."""
    fail_hard: bool = False
    """A value outside the window is returned as the window's edge."""
    right_to_left: bool = False
    order: str = "given"
    negamax: bool = False
    """Pictures and reasons give each value for the player to move."""
    cut_before_narrowing: bool = False
    """A node that cuts leaves its window as it was, as in aima-python."""
    deepen: bool = False
    """Iterative deepening: each depth tries the best line of the one before it first."""

    def updated(self, options: Mapping[str, Any]) -> "Convention":
        known = [field.name for field in fields(self)]
        changes = dict(options)
        for name, value in options.items():
            if name not in known:
                raise OptionError(f"There is no option {name!r}.{suggestion(name, known)}")
            if name in _CHOICES:
                changes[name] = _choice(name, value)
            elif not isinstance(value, bool):
                raise OptionError(f"{name} must be True or False, not {value!r}.")
        return replace(self, **changes)

    def in_order(self, children: list[T]) -> Iterable[T]:
        return reversed(children) if self.right_to_left else children

    def cuts(self, high: Value, low: Value) -> bool:
        return bool(high > low if self.strict else high >= low)

    def prunes(self) -> bool:
        return self.algorithm == "alphabeta"

    def __str__(self) -> str:
        if self.algorithm == "mcts":
            return "Monte Carlo tree search"
        if self.algorithm == "cfr":
            return "An equilibrium by CFR"
        parts = ["Alpha-beta" if self.prunes() else self.algorithm.capitalize()]
        if self.prunes():
            parts.append("fail-hard" if self.fail_hard else "fail-soft")
        parts.append("right to left" if self.right_to_left else "left to right")
        if self.prunes():
            parts.append("equality does not cut" if self.strict else "equality cuts")
        if self.prunes() and self.cut_before_narrowing:
            parts.append("not narrowing the window at a cut")
        if self.deepen:
            parts.append("iterative deepening")
        if self.order != "given":
            parts.append(f"children sorted {self.order} first")
        if self.negamax:
            parts.append("negamax values")
        return ", ".join(parts)


def spelled(value: Any) -> str:
    return str(value).strip().lower().replace("-", "").replace("_", "").replace("^", "")


def is_expectimax(options: Mapping[str, Any]) -> bool:
    """Where no chance is written, that name makes the opponent move at random."""
    return spelled(options.get("algorithm")) == "expectimax"


def _choice(name: str, value: Any) -> str:
    word = spelled(value)
    if name == "algorithm":
        word = {"auto": "alphabeta", "expectimax": "expectiminimax"}.get(word, word)
    if word not in _CHOICES[name]:
        hint = " For negamax values, use the negamax option." if word == "negamax" else ""
        raise OptionError(
            f"There is no {name} {value!r}.{hint or suggestion(word, _CHOICES[name])} "
            f"Choose from: {', '.join(_CHOICES[name])}."
        )
    return word
