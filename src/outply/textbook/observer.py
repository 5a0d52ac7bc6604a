"""The observer to which the textbook algorithms report each step."""

from outply.textbook.nodes import Node
from outply.textbook.values import Value


class Observer:
    """Counts the nodes. Minimax has no window, so it gives none."""

    nodes = leaves = 0

    def read(self, leaf: Node, alpha: Value = None, beta: Value = None) -> None:
        self.nodes += 1
        self.leaves += 1

    def enter(self, node: Node, value: Value, alpha: Value = None, beta: Value = None) -> None:
        self.nodes += 1

    def update(self, value: Value, alpha: Value = None, beta: Value = None) -> None:
        """A child has returned."""

    def weigh(self, total: Value) -> None:
        """A child of a chance node has returned, and is added to its sum."""

    def cut(self, value: Value) -> Value:
        """The node returns this value without a look at any more children."""
        return value

    def leave(self, value: Value) -> Value:
        """The node returns this value, having seen every child."""
        return value
