"""Alpha-beta, as the book has it. The calls to `observer` only watch.

Alpha is the most that MAX is already sure of, on the way here from the root. Beta is the least
that MIN is already sure of.
"""

from math import inf

from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.values import Value


def alphabeta(
    node: Node, alpha: Value, beta: Value, rules: Convention, observer: Observer
) -> Value:
    if not node.children:
        observer.read(node, alpha, beta)
        return node.value
    if node.is_max:
        return max_value(node, alpha, beta, rules, observer)
    return min_value(node, alpha, beta, rules, observer)


def max_value(
    node: Node, alpha: Value, beta: Value, rules: Convention, observer: Observer
) -> Value:
    value = alpha if rules.fail_hard else -inf
    observer.enter(node, value, alpha, beta)
    for child in rules.in_order(node.children):
        value = max(value, alphabeta(child, alpha, beta, rules, observer))
        is_cut = rules.cuts(value, beta)  # value >= beta: MIN will not let play come here.
        if not (is_cut and rules.cut_before_narrowing):
            alpha = max(alpha, value)
        observer.update(value, alpha, beta)
        if is_cut:
            return observer.cut(beta if rules.fail_hard else value)
    return observer.leave(value)


def min_value(
    node: Node, alpha: Value, beta: Value, rules: Convention, observer: Observer
) -> Value:
    value = beta if rules.fail_hard else inf
    observer.enter(node, value, alpha, beta)
    for child in rules.in_order(node.children):
        value = min(value, alphabeta(child, alpha, beta, rules, observer))
        is_cut = rules.cuts(alpha, value)  # value <= alpha: MAX will not let play come here.
        if not (is_cut and rules.cut_before_narrowing):
            beta = min(beta, value)
        observer.update(value, alpha, beta)
        if is_cut:
            return observer.cut(alpha if rules.fail_hard else value)
    return observer.leave(value)
