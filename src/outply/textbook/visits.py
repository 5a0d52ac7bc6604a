"""The recorder's stack frame: what a search knows about a node while it is there."""

import math
from dataclasses import dataclass, field

from outply.textbook.nodes import Node
from outply.textbook.values import Bound, Value


@dataclass(slots=True)
class Visit:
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

    def take(self, child: "Visit") -> None:
        best_of = max if self.node.is_max else min
        low, high = child.range
        self.low, self.high = best_of(self.low, low), best_of(self.high, high)
        self.unseen -= 1
