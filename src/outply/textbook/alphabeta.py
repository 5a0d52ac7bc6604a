"""Alpha-beta, as the book has it. The calls to `notes` only watch.

Alpha is the most that MAX is already sure of, on the way here from the root. Beta is the least
that MIN is already sure of.
"""

from math import inf

from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Notes
from outply.textbook.values import Value


def alphabeta(node: Node, alpha: Value, beta: Value, rules: Convention, notes: Notes) -> Value:
    if not node.children:
        notes.read(node, alpha, beta)
        return node.value
    if node.is_max:
        return max_value(node, alpha, beta, rules, notes)
    return min_value(node, alpha, beta, rules, notes)


def max_value(node: Node, alpha: Value, beta: Value, rules: Convention, notes: Notes) -> Value:
    value = alpha if rules.fail_hard else -inf
    notes.enter(node, value, alpha, beta)
    for child in rules.in_order(node.children):
        value = max(value, alphabeta(child, alpha, beta, rules, notes))
        alpha = max(alpha, value)
        notes.update(value, alpha, beta)
        if rules.cuts(value, beta):  # value >= beta: MIN will not let play come here.
            return notes.cut(beta if rules.fail_hard else value)
    return notes.leave(value)


def min_value(node: Node, alpha: Value, beta: Value, rules: Convention, notes: Notes) -> Value:
    value = beta if rules.fail_hard else inf
    notes.enter(node, value, alpha, beta)
    for child in rules.in_order(node.children):
        value = min(value, alphabeta(child, alpha, beta, rules, notes))
        beta = min(beta, value)
        notes.update(value, alpha, beta)
        if rules.cuts(alpha, value):  # value <= alpha: MAX will not let play come here.
            return notes.cut(alpha if rules.fail_hard else value)
    return notes.leave(value)
