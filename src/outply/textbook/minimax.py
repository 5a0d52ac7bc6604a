"""Minimax and expectiminimax, as the book has them. The calls to `observer` only watch."""

from fractions import Fraction
from math import inf

from outply.formats.tree_text import odds
from outply.formats.tree_text.numerals import tidy
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.values import Value

_PLACES = 4
"""An equilibrium is not exact, so its sums are rounded."""


def minimax(node: Node, rules: Convention, observer: Observer) -> Value:
    if not node.children:
        observer.read(node)
        return node.value
    if node.shares is not None:
        return expectation(node, rules, observer)
    best_of = max if node.is_max else min
    value = -inf if node.is_max else inf
    observer.enter(node, value)
    for child in rules.in_order(node.children):
        value = best_of(value, minimax(child, rules, observer))
        observer.update(value)
    return observer.leave(value)


def expectation(node: Node, rules: Convention, observer: Observer) -> Value:
    total = Fraction(0)
    observer.enter(node, 0)
    for child in rules.in_order(node.children):
        total += (child.share or 0) * odds.of(minimax(child, rules, observer))
        total = round(total, _PLACES) if rules.algorithm == "cfr" else total
        observer.weigh(tidy(float(total)))
    return observer.leave(tidy(float(total)))
