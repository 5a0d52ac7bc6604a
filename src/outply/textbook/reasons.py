"""What a search knows at each step, and the sentence that says it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from outply.formats.tree_text import odds
from outply.textbook import values
from outply.textbook.nodes import Node
from outply.textbook.values import Bound, Value

_LISTED, _TERMS = 5, 8
_BOUNDS = {"exact": "", "lower": "at least ", "upper": "at most ", None: ""}
_FLIPPED: dict[Bound | None, Bound | None] = {"lower": "upper", "upper": "lower"}


@dataclass(slots=True)
class Visit:
    """The recorder's stack frame."""

    node: Node
    value: Value
    alpha: Value
    beta: Value
    # The range that the children seen so far are proved to give, were there no others.
    low: Value
    high: Value
    unseen: int = 0
    best: Node | None = None
    # The ancestor that set each end of the window, and its child that gave the value.
    alpha_from: tuple[Node, Node] | None = None
    beta_from: tuple[Node, Node] | None = None
    seen: list["Visit"] = field(default_factory=list)
    """The children of a chance node."""

    @property
    def range(self) -> tuple[Value, Value]:
        """What the leaves read so far prove about the node's true value."""
        if not self.unseen:
            return self.low, self.high
        if self.node.shares is not None:
            return -math.inf, math.inf
        return (self.low, math.inf) if self.node.is_max else (-math.inf, self.high)

    @property
    def bound(self) -> Bound | None:
        low, high = self.range
        if low >= self.value:
            return "exact" if high <= self.value else "lower"
        return "upper" if high <= self.value else None

    @property
    def beats_window(self) -> bool:
        """Whether its value is better than its own end of the window, which a cut left alone."""
        return bool(self.value > self.alpha if self.node.is_max else self.value < self.beta)

    def take(self, child: "Visit") -> None:
        best_of = max if self.node.is_max else min
        low, high = child.range
        self.low, self.high = best_of(self.low, low), best_of(self.high, high)
        self.unseen -= 1


def listed(words: Sequence[str], total: int | None = None) -> str:
    """`4, 6 and 8`, or the first few of a long list."""
    total = len(words) if total is None else total
    if total > _LISTED:
        words = [*words[: _LISTED - 1], "the rest"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


@dataclass(frozen=True)
class Reasons:
    """Under negamax, every number is from the side of the player to move at the node."""

    negamax: bool
    is_game: bool

    # How a node's numbers are shown.

    def flips(self, node: Node) -> bool:
        return self.negamax and not node.is_max

    def maximises(self, node: Node) -> bool:
        return node.is_max or self.negamax

    def seen(self, node: Node, value: Value) -> Value:
        return -value if self.flips(node) else value

    def seen_bound(self, node: Node, bound: Bound | None) -> Bound | None:
        return _FLIPPED.get(bound, bound) if self.flips(node) else bound

    def seen_window(self, node: Node, alpha: Value, beta: Value) -> tuple[Value, Value]:
        return (-beta, -alpha) if self.flips(node) else (alpha, beta)

    def number(self, node: Node, value: Value) -> str:
        return values.show(self.seen(node, value))

    def window(self, node: Node, alpha: Value, beta: Value) -> str:
        low, high = map(values.show, self.seen_window(node, alpha, beta))
        return f"[{low}, {high}]"

    def amount(self, node: Node, value: Value, bound: Bound | None) -> str:
        return _BOUNDS[self.seen_bound(node, bound)] + self.number(node, value)

    def cut_name(self, node: Node) -> str:
        return "β-cut" if self.maximises(node) else "α-cut"

    def title(self, node: Node) -> str:
        """What a node is called in a sentence."""
        if self.is_game and not node.children and node.label:
            return f"move {node.label}"
        return node.name or f"leaf {values.show(node.value)}"

    def choice(self, node: Node) -> str:
        return f"move {node.label}" if node.label else self.title(node)

    def titles(self, nodes: Sequence[Node]) -> str:
        first = nodes[:_LISTED]
        if self.is_game:
            moves = listed([node.label for node in first], len(nodes))
            return f"move{'s' * (len(nodes) > 1)} {moves}"
        return listed([node.name or values.show(node.value) for node in first], len(nodes))

    # The steps.

    def read(self, visit: Visit) -> str:
        leaf = visit.node
        value = values.show(leaf.value)
        side = f", which is {self.number(leaf, leaf.value)} for MIN" if self.flips(leaf) else ""
        if not self.is_game and leaf.is_estimate:
            return f"The search stops at {leaf.name}, and takes its estimate: {value}{side}."
        if not self.is_game:
            return f"Read leaf {f'{leaf.name}: ' if leaf.name else ''}{value}{side}."
        where = f"After move {leaf.label} the" if leaf.depth else "The"
        if leaf.is_estimate:
            terms = [term for term in leaf.terms if term.amount or len(leaf.terms) <= _LISTED]
            shown = ((term.product, term.name) for term in terms)
            total = " ".join(f"{text[0]} {text[1:]} ({name})" for text, name in shown)
            total = f"{total.removeprefix('+ ')} = " if total else ""
            return f"{where} search stops, and estimates {total}{value}{side}."
        if isinstance(leaf.value, values.Finish):
            winner = "MAX" if leaf.value.utility > 0 else "MIN"
            return f"{where} game is over, and {winner} has won: {value}{side}."
        if leaf.value:
            return f"{where} game is over, and worth {value}."
        return f"{where} game is over, and drawn: 0."

    def enter(self, visit: Visit) -> str:
        node = visit.node
        start = f"Go down to {node.name}" if node.depth else f"Start at the root, {node.name}"
        if node.label:
            start += f" by move {node.label}"
        start += f", where {node.player} moves"
        if node.infoset:
            return f"{start}, knowing only that it is in {node.infoset}."
        if visit.alpha is None:
            return f"{start}."
        return f"{start}, with the window {self.window(node, visit.alpha, visit.beta)}."

    def update(self, visit: Visit, child: Visit, *, narrowed: bool) -> str:
        node, title = visit.node, self.title(child.node)
        title = title if title == child.node.name else title[0].upper() + title[1:]
        gives = f"{title} gives {self.amount(node, child.value, child.bound)}"
        if title.startswith("Leaf ") and not child.node.name and not self.negamax:
            gives = f"{title} is"
        else:
            gives += f" for {node.player}, which is" if self.negamax else ", which is"
        own, moves = ("α", "rises") if self.maximises(node) else ("β", "falls")
        value = self.number(node, visit.value)
        if visit.best is not child.node and visit.best is not None:
            return f"{gives} no better for {node.player} than {value}, so {node.name} keeps that."
        if visit.alpha is not None and not narrowed and not visit.beats_window:
            limit = self.number(node, visit.alpha if node.is_max else visit.beta)
            kept = f"{node.name}'s best so far, but " if visit.best else ""
            return f"{gives} {kept}no better for {node.player} than {own} = {limit}."
        known = f"{node.name} is {self.amount(node, visit.value, visit.bound)}"
        window = f", and {own} {moves} to {value}" if narrowed else ""
        return f"{gives} {node.player}'s best here so far, so {known}{window}."

    def weigh(self, visit: Visit, child: Visit) -> str:
        share, total = odds.show(child.node.share or 0), values.show(visit.value)
        who = f"{visit.node.player}'s strategy" if visit.node.infoset else "Chance"
        return (
            f"{who} leads to {self.title(child.node)} with odds {share}, "
            f"so {visit.node.name} adds {_product(child)}, which makes {total}."
        )

    def sum_up(self, visit: Visit) -> str:
        terms = " + ".join(map(_product, visit.seen[:_TERMS])) + " + …" * bool(visit.seen[_TERMS:])
        return f"{visit.node.name} is the weighted sum {terms} = {values.show(visit.value)}."

    def cut(self, visit: Visit, pruned: Sequence[Node], returned: Value, *, deep: bool) -> str:
        node = visit.node
        known = f"{node.name} is {self.amount(node, visit.value, visit.bound)}"
        limit = self.number(node, visit.beta if node.is_max else visit.alpha)
        source = visit.beta_from if node.is_max else visit.alpha_from
        if source is None:
            why = f"{known}, and nothing can be better for {node.player}"
        else:
            has = f"already has {limit} from"
            if self.negamax:
                known, has = f"{known} for {node.player}", f"can already hold that to {limit} with"
            higher = f" up at {source[0].name}" if source[0].id != node.parent_id else ""
            opponent = "MIN" if node.is_max else "MAX"
            why = f"{known}, and {opponent} {has} {self.title(source[1])}{higher}"
        clamped = ""
        if returned != visit.value:
            edge = "β" if self.maximises(node) else "α"
            clamped = f", and fail-hard returns {edge} = {self.number(node, returned)}"
        if not node.depth and visit.best is not None:
            clamped += f", and {node.player} chooses {self.choice(visit.best)}"
        if not pruned:
            return f"{why}, but no child is left to cut{clamped}."
        name = self.cut_name(node)
        name = f"a deep {name}" if deep else f"{'a' if self.maximises(node) else 'an'} {name}"
        return f"{why}, so {self.titles(pruned)} cannot matter: {name}{clamped}."

    def leave(self, visit: Visit, best: Node) -> str:
        node = visit.node
        amount = self.amount(node, visit.value, visit.bound)
        side = f" for {node.player}" if self.negamax else ""
        if not node.depth:
            return f"The root is {amount}{side}, and {node.player} chooses {self.choice(best)}."
        if visit.bound == "exact":
            return f"Every child of {node.name} is seen, so it returns exactly {amount}{side}."
        return f"No child of {node.name} beats its window, so it returns a bound: {amount}{side}."


def _product(child: Visit) -> str:
    value = values.show(child.value)
    needs_brackets = child.value < 0 or "/" in value
    return f"{odds.show(child.node.share or 0)}×{f'({value})' if needs_brackets else value}"
