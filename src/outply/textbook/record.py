"""One search of one tree: all that pictures, grading and storage draw on."""

import functools
import math
from dataclasses import dataclass, replace

from outply.errors import UnsuitableGameError
from outply.textbook import nodes, values
from outply.textbook.alphabeta import alphabeta
from outply.textbook.convention import Convention
from outply.textbook.minimax import minimax
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.reasons import Reasons
from outply.textbook.recorder import Recorder, Step
from outply.textbook.ucb import EXPLORATION, Simulation
from outply.textbook.values import Value

_INFOSETS_LISTED = 30


@dataclass(frozen=True)
class Subject:
    """An unfolded tree, as it was given."""

    nodes: list[Node]
    game: str = ""
    players: tuple[str, ...] = ("MAX", "MIN")
    simulations: tuple[Simulation, ...] = ()
    """Those that grew it, if Monte Carlo tree search did."""
    exploration: float = EXPLORATION
    first: tuple[int, ...] = ()
    """The ids of nodes that are searched before their siblings, in this order."""

    def cut_off(self, depth: int) -> "Subject":
        return replace(self, nodes=nodes.cut_off(self.nodes[0], depth))

    @property
    def has_chance(self) -> bool:
        return any(node.is_chance for node in self.nodes)


def run(root: Node, rules: Convention, observer: Observer) -> Value:
    if rules.prunes():
        return alphabeta(root, -math.inf, math.inf, rules, observer)
    return minimax(root, rules, observer)


class Record:
    earlier: tuple["Record", ...] = ()
    """In iterative deepening, the searches to each lesser depth."""

    def __init__(
        self, subject: Subject, rules: Convention, earlier: tuple["Record", ...] | None = None
    ) -> None:
        can_average = rules.algorithm in ("expectiminimax", "cfr") and not rules.negamax
        if subject.has_chance and not can_average:
            refused = "negamax" if rules.negamax else rules.algorithm
            raise UnsuitableGameError(
                f"This tree has chance nodes, and {refused} needs a player to move at every node. "
                + ("Do without negamax." if rules.negamax else "Use expectiminimax or mcts.")
            )
        self.subject, self.rules = subject, rules
        self.words = Reasons(rules.negamax, is_game=bool(subject.game))
        self.root = subject.nodes[0]
        self.nodes = subject.nodes
        """By id. Their children stand in the order in which they are drawn."""
        self.earlier = _shallower(subject, rules) if earlier is None else earlier
        first = _ids_along(self.earlier[-1].line, self.root) if self.earlier else subject.first
        if rules.order != "given" or first:
            self.root = nodes.rearranged(self.root, rules, first=first)
            self.nodes = sorted(nodes.walk(self.root), key=lambda node: node.id)
        recorder = Recorder(rules, self.words)
        self.value = run(self.root, rules, recorder)
        self.steps = recorder.steps
        self.asides: dict[int, list[Step]] = {}
        """By a step's place: the new labels that it gives to other nodes."""
        self.has_windows = rules.prunes() or rules.algorithm == "cfr"
        self.line: list[Node] = [self.root]
        while self.line[-1].children and self.line[-1].shares is None:
            self.line.append(recorder.best_child[self.line[-1]])
        read = (self.nodes[step.node] for step in self.steps if step.kind == "read")
        self.leaves_read = [leaf.first_leaf for leaf in read]

    @functools.cached_property
    def last_steps(self) -> dict[int, Step]:
        """How each node that was visited is left."""
        return {step.node: step for step in self.labellings}

    @property
    def labellings(self) -> list[Step]:
        """The steps, with their asides."""
        return [x for at, step in enumerate(self.steps) for x in (step, *self.asides.get(at, ()))]

    @functools.cached_property
    def leaves_pruned(self) -> list[int]:
        return sorted(set(range(self.root.leaves)).difference(self.leaves_read))

    @functools.cached_property
    def twins(self) -> dict[int, int]:
        """For a node of an information set, the one before it on the same level."""
        lasts, found = dict[tuple[str, int], int](), {}
        for node in (node for node in self.nodes if node.infoset):
            if (node.infoset, node.depth) in lasts:
                found[node.id] = lasts[node.infoset, node.depth]
            lasts[node.infoset, node.depth] = node.id
        return found

    @property
    def move_name(self) -> str | None:
        if len(self.line) < 2:
            return None
        return self.line[1].label or self.line[1].name or values.show(self.line[1].value)

    def value_label(self, step: Step) -> str:
        """A bound has its sign, and a value that is not yet even a bound has brackets."""
        if step.kind == "enter":
            return ""
        node = self.nodes[step.node]
        number = self.words.number(node, step.value)
        bound = self.words.seen_bound(node, step.bound)
        return values.SIGNS[bound] + number if bound else f"({number})"

    def window_label(self, step: Step) -> str:
        if step.alpha is None or step.kind == "read":
            return self.nodes[step.node].infoset.partition(":")[0]
        return self.words.window(self.nodes[step.node], step.alpha, step.beta)

    def labels(self, step: Step | None) -> tuple[str, str, str]:
        """The value, the window and the name of a cut, as a step leaves them in a picture."""
        if step is None:
            return "", "", ""
        node = self.nodes[step.node]
        value = self.value_label(step) if not node.is_leaf or self.rules.negamax else ""
        return value, self.window_label(step), self.words.cut_name(node) if step.pruned else ""

    def path_to(self, node: Node) -> list[Node]:
        """From the root."""
        return [*self.path_to(self.nodes[node.parent_id]), node] if node.depth else [node]

    @property
    def heading(self) -> str:
        return f"{self.rules}, {self.root.player} at the root"

    @property
    def counters(self) -> list[str]:
        side = " for MIN" if self.words.flips(self.root) else ""
        by = "move" if self.subject.game else "by"
        choice = f", {by} {self.move_name}" if self.move_name else ""
        return [
            f"Leaves read: {len(self.leaves_read):,}",
            f"Leaves pruned: {self.root.leaves - len(self.leaves_read):,}",
            f"Root: {self.words.number(self.root, self.value)}{side}{choice}",
        ]

    @functools.cached_property
    def remarks(self) -> list[str]:
        """What a reader needs to know about the picture."""
        note = "Above a leaf stands its value for the player to move there."
        remarks = [note] if self.rules.negamax else []
        if self.earlier:
            found = (f"Depth {at}: {x.counters[-1]}." for at, x in enumerate(self.earlier, 1))
            remarks.append(f"{' '.join(found).replace('Root: ', '')} That line is tried first.")
        if any(node.estimate_label for node in self.nodes):
            remarks.append("h is a node's estimate, which counts only if the search stops there.")
        extent = "to the end of the game"
        if leaf := next((node for node in self.nodes if node.is_estimate), None):
            extent = f"cut off at depth {sum(not x.is_chance for x in self.path_to(leaf)[:-1])}"
        if not self.subject.game:
            return [f"The tree is {extent}."] * bool(leaf) + remarks
        remarks.insert(0, f"{self.subject.game}, {extent}.{self._sides}")
        if infosets := dict.fromkeys(node.infoset for node in self.nodes if node.infoset):
            remarks.append("A player cannot tell apart the nodes of one information set.")
            remarks += ["; ".join(infosets) + "."] * (len(infosets) <= _INFOSETS_LISTED)
        if any(isinstance(node.value, values.Finish) for node in self.nodes):
            side = "the player to move" if self.rules.negamax else self.subject.players[0]
            remarks.append(f"W is a win for {side} and L a loss, that many plies down.")
        return remarks

    @property
    def _sides(self) -> str:
        first, second = self.subject.players
        return f" {first} is MAX and {second} is MIN." if first != "MAX" else ""


def _shallower(subject: Subject, rules: Convention) -> tuple[Record, ...]:
    found: tuple[Record, ...] = ()
    for depth in range(1, nodes.height(subject.nodes[0])) if rules.deepen else ():
        found += (Record(subject.cut_off(depth), rules, found),)
    return found


def _ids_along(line: list[Node], root: Node) -> tuple[int, ...]:
    """Of the nodes that the moves of a line reach in a deeper tree."""
    path = [root]
    for step in line[1:]:
        path.append(next(child for child in path[-1].children if child.move == step.move))
    return tuple(node.id for node in path)
