"""The first step at which a function's search departs from the right one, in words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from outply.grader.judging import Trial
from outply.grader.reference import Reference, is_close
from outply.textbook import values
from outply.textbook.nodes import Node
from outply.textbook.record import Record
from outply.textbook.recorder import Step

SWAPPED, NOT_PASSED = "a window that is swapped", "a window that is not passed down"
WRONG_SIDE, MISSED_CUT = "a cut on the wrong side", "a missed cut"
LEFT_OUT = "a move that is left out"


class Departure(NamedTuple):
    slip: str | None
    words: str


def show(number: float) -> str:
    return str(number) if math.isnan(number) else values.show(number)


class Comparison:
    def __init__(
        self, trial: Trial, read: list[str], right: Reference, record: Record, *, is_negamax: bool
    ) -> None:
        self._trial, self._read, self._right, self._record = trial, read, right, record
        self._is_negamax = is_negamax

    def departures(self) -> Iterator[Departure]:
        entries = {}
        for step in self._record.steps:
            node = self._record.nodes[step.node]
            if step.kind == "enter":
                entries[node] = step
                yield from self._window(node, step)
            elif step.kind == "read":
                yield from self._skipped(node)
            elif step.kind != "update":
                yield from self._not_cut(node, step)
                yield from self._returned(node, entries[node])

    def returned(self, path: str) -> float | None:
        """From MAX's side."""
        value, node = self._trial.returns.get(path), self._right.nodes[self._right.ids[path]]
        return value and value * self._sign(node)

    def _sign(self, node: Node) -> int:
        return -1 if self._is_negamax and not node.is_max else 1

    def _path(self, node: Node) -> str:
        return self._right.paths[node.id]

    def _has_read_under(self, node: Node) -> bool:
        return any(path.startswith(self._path(node)) for path in self._read)

    def _window(self, node: Node, step: Step) -> Iterator[Departure]:
        if step.alpha is None or (given := self._trial.windows.get(self._path(node))) is None:
            return
        wanted = (step.alpha, step.beta) if self._sign(node) > 0 else (-step.beta, -step.alpha)
        # Any number beyond all the leaves does for infinity.
        largest = max(abs(value) for value in self._right.values.values())
        low, high = (math.copysign(math.inf, x) if abs(x) > largest else x for x in given)
        if (low, high) == wanted:
            return
        words = (
            f"{node.name} is handed the window [{show(given[0])}, {show(given[1])}], where a right "
            f"search hands it [{show(wanted[0])}, {show(wanted[1])}]."
        )
        ends = wanted[::-1], (-wanted[0], -wanted[1]), (-wanted[1], -wanted[0])
        if (low, high) in ends:
            order = "negamax hands on (−β, −α)" if self._is_negamax else "α comes before β"
            call = f"recursive call: {order}" if node.depth else "first call: α comes before β"
            yield Departure(SWAPPED, f"{words} Look at the {call}.")
        elif not node.depth:
            start = show(high if math.isinf(low) else low)
            yield Departure(f"a window that starts at {start}", words)
        elif low in (wanted[0], -math.inf) and high in (wanted[1], math.inf):
            advice = "MAX must raise α and MIN must lower β, and each child must get both."
            yield Departure(NOT_PASSED, f"{words} {advice}")
        else:
            advice = "α may only rise, and only at MAX's nodes. β may only fall, and only at MIN's."
            yield Departure("a window that is narrowed wrongly", f"{words} {advice}")

    def _skipped(self, leaf: Node) -> Iterator[Departure]:
        if self._path(leaf) in self._read:
            return
        if (own := self._path(leaf)) in self._trial.returns:
            is_end = not dict(self._trial.case.tree.walk())[own].children
            yield Departure(
                "no test for the end of the game" if is_end else "an estimate that is ignored",
                f"At {self._record.words.title(leaf)} it returns {show(self._trial.returns[own])}, "
                f"where a right search reads the {'utility' if is_end else 'estimate'}.",
            )
        path = self._record.path_to(leaf)
        skipped = next(node for node in path if not self._has_read_under(node))
        parent, title = path[max(skipped.depth - 1, 0)], self._record.words.title
        words = f"At {parent.name} it never looks at {title(skipped)}, which a right search reads."
        earlier = self._record.steps[: self._first_step(skipped)]
        before = next((x for x in reversed(earlier) if x.node == parent.id), None)
        if before is None or before.alpha is None or before.kind == "enter":
            yield Departure(LEFT_OUT, words if skipped.depth else "It reads no leaf.")
            return
        sign, end, limit = ("≥", "β", before.beta) if parent.is_max else ("≤", "α", before.alpha)
        yield Departure(
            WRONG_SIDE,
            f"{words} {parent.player} may cut only once its best value is {sign} {end}, and by "
            f"then that value is {show(before.value)} and {end} is {show(limit)}.",
        )

    def _first_step(self, node: Node) -> int:
        return next(at for at, step in enumerate(self._record.steps) if step.node == node.id)

    def _not_cut(self, node: Node, step: Step) -> Iterator[Departure]:
        for child in filter(self._has_read_under, (self._record.nodes[x] for x in step.pruned)):
            title = self._record.words.title(child)
            words = f"At {node.name} it goes on to {title}, where a right search cuts."
            yield Departure(MISSED_CUT, f"{words} {step.reason}")

    def _returned(self, node: Node, entry: Step) -> Iterator[Departure]:
        given, true = self.returned(self._path(node)), self._right.values[self._path(node)]
        if given is None or is_close(given, true) or not node.depth:
            return
        if entry.alpha is not None and (
            true <= given <= entry.alpha or entry.beta <= given <= true
        ):
            return
        below = [self._right.values[self._path(child)] for child in node.children]
        taken = "weighted sum" if node.is_chance else "greatest" if node.is_max else "least"
        sign, listed = self._sign(node), ", ".join(map(show, below))
        yield Departure(
            "a wrong sign" if given == -true else None,
            f"For {node.name} it returns {show(given * sign)}, where a right search returns "
            f"{show(true * sign)}. It should take the {taken} of its children ({listed}).",
        )
