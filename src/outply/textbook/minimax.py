"""Minimax and expectiminimax, as the book has them. The calls to `notes` only watch."""

from fractions import Fraction
from math import inf

from outply.formats.tree_text import odds
from outply.formats.tree_text.numerals import tidy
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Notes
from outply.textbook.values import Value

_PLACES = 4
"""An equilibrium is not exact, so its sums are rounded."""


def minimax(node: Node, rules: Convention, notes: Notes) -> Value:
    if not node.children:
        notes.read(node)
        return node.value
    if node.shares is not None:
        return expectation(node, rules, notes)
    best_of = max if node.is_max else min
    value = -inf if node.is_max else inf
    notes.enter(node, value)
    for child in rules.in_order(node.children):
        value = best_of(value, minimax(child, rules, notes))
        notes.update(value)
    return notes.leave(value)


def expectation(node: Node, rules: Convention, notes: Notes) -> Value:
    total = Fraction(0)
    notes.enter(node, 0)
    for child in rules.in_order(node.children):
        total += (child.share or 0) * odds.of(minimax(child, rules, notes))
        total = round(total, _PLACES) if rules.algorithm == "cfr" else total
        notes.weigh(tidy(float(total)))
    return notes.leave(tidy(float(total)))
