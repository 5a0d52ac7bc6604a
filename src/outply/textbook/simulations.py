"""The steps of Monte Carlo tree search, worked out from what each simulation found."""

import collections
import functools
import itertools

from outply.core.game import ENDLESS_PLIES
from outply.textbook import ucb, values
from outply.textbook.convention import Convention
from outply.textbook.maxn import MaxnRecord
from outply.textbook.nodes import Node
from outply.textbook.reasons import Reasons, listed
from outply.textbook.record import Record, Subject
from outply.textbook.recorder import Kind, Step
from outply.textbook.ucb import Simulation, Tally


def record_of(subject: Subject, rules: Convention) -> Record:
    if rules.algorithm == "maxn":
        return MaxnRecord(subject, rules)
    return SimulationRecord(subject, rules) if subject.simulations else Record(subject, rules)


class SimulationRecord(Record):
    def __init__(self, subject: Subject, rules: Convention) -> None:
        self.subject, self.rules, self.nodes = subject, rules, subject.nodes
        self.words, self.root = Reasons(rules.negamax, is_game=True), subject.nodes[0]
        self.steps, self.asides = [], {}
        self.leaves_read, self.leaves_pruned = [], []
        self.has_windows = True
        self._tallies: dict[Node, Tally] = collections.defaultdict(Tally)
        for number, simulation in enumerate(subject.simulations, 1):
            self._replay(number, simulation)
        self.value, self.line = self._tallies[self.root].mean, [self.root]
        while self.line[-1].children and not self.line[-1].is_chance:
            self.line.append(max(self.line[-1].children, key=self._standing))
        if self.line[1:]:
            best = self.line[1]
            reason = (
                f"The simulations are over, and {self.root.player} chooses move {best.label}, "
                f"which has the most visits: {self._tallies[best].visits}."
            )
            self.steps.append(self._step("return", self.root, reason))

    def _standing(self, node: Node) -> tuple[int, float]:
        tally, is_max = self._tallies[node], self.nodes[node.parent_id].is_max
        return tally.visits, tally.mean if is_max else -tally.mean

    def _replay(self, number: int, simulation: Simulation) -> None:
        path, opening = self.path_to(self.nodes[simulation.tip]), f"Simulation {number}. "
        for parent, child in itertools.pairwise(path):
            kind: Kind = "select" if self._tallies[child].visits else "expand"
            self.steps.append(self._step(kind, child, opening + self._why(parent, child)))
            opening = ""
        self.steps.append(self._step("playout", path[-1], opening + _outcome(simulation)))
        for node in path:
            self._tallies[node].add(simulation.result)
        counted = listed([node.name or f"the leaf after {node.label}" for node in reversed(path)])
        reason = (
            f"Back up {values.show(simulation.result)}, with one more visit, to {counted}. "
            f"The root's mean is now {_short(self._tallies[self.root].mean)}."
        )
        seen = (each for node in path for each in node.children if self._tallies[each].visits)
        self.asides[len(self.steps)] = [self._step("backup", node, "") for node in seen]
        self.steps.append(self._step("backup", self.root, reason))

    def _why(self, parent: Node, child: Node) -> str:
        if parent.is_chance:
            return f"At {parent.name}, chance happens to give {child.caption}."
        if not self._tallies[child].visits:
            return f"{parent.name} has not tried move {child.label}, so the tree grows by it."
        mean, bonus = self._terms(child)
        weight, visits = _short(self.subject.exploration), self._tallies[child].visits
        return (
            f"At {parent.name}, move {child.label} has the greatest UCB: its mean for "
            f"{parent.player}, {_short(mean)}, plus {weight}×√(ln {self._tallies[parent].visits} "
            f"/ {visits}) is {_short(mean + bonus)}."
        )

    def _terms(self, node: Node) -> tuple[float, float]:
        parent = self.nodes[node.parent_id]
        above, own = self._tallies[parent], self._tallies[node]
        return ucb.ucb_terms(above, own, self.subject.exploration, parent.is_max)

    def _step(self, kind: Kind, node: Node, reason: str) -> Step:
        tally = self._tallies[node]
        bonus = self._terms(node)[1] if node.depth and node.share is None and tally.visits else None
        step = Step(kind, node.id, node.name, None, None, tally.mean, None, reason)
        return step._replace(visits=tally.visits, bonus=bonus)

    def value_label(self, step: Step) -> str:
        return _short(step.value) if step.visits else ""

    def window_label(self, step: Step) -> str:
        if step.bonus is None:
            return f"n={step.visits}"
        is_max = self.nodes[self.nodes[step.node].parent_id].is_max
        mean = step.value if is_max else -step.value
        return f"n={step.visits}: {_short(mean)}+{_short(step.bonus)}"

    @property
    def heading(self) -> str:
        weight = _short(self.subject.exploration)
        return f"{self.rules}, UCB with c = {weight}, {self.root.player} at the root"

    @property
    def counters(self) -> list[str]:
        choice = f", move {self.move_name}" if self.move_name else ""
        return [
            f"Simulations: {len(self.subject.simulations):,}",
            f"Nodes: {len(self.nodes):,}",
            f"Root: {_short(self.value)}{choice}",
        ]

    @functools.cached_property
    def remarks(self) -> list[str]:
        return [
            f"{self.subject.game}, with random playouts.{self._sides}",
            "Above a node is its mean for MAX. Below are its visits, n, and its UCB: "
            "its mean for the player who chooses it, plus c×√(ln N / n).",
        ]


def _short(number: float) -> str:
    return values.show(round(float(number), 2) if abs(number) >= 0.1 else float(f"{number:.2g}"))


def _outcome(simulation: Simulation) -> str:
    result = values.show(simulation.result)
    if not simulation.plies:
        return f"The game is over here, so the result is {result}."
    more = simulation.plies - len(simulation.playout)
    moves = " ".join(simulation.playout) + (f" and {more:,} more" if more else "")
    if simulation.plies >= ENDLESS_PLIES and not simulation.result:
        return f"Play on at random: {moves}. That seems endless, so it counts as 0."
    return f"Play on at random: {moves}. The result is {result}."
