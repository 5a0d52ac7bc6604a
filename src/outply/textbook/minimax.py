"""Minimax, as the book has it. The calls to `notes` only watch."""

from math import inf

from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.notes import Notes
from outply.textbook.values import Value


def minimax(node: Node, rules: Convention, notes: Notes) -> Value:
    if not node.children:
        notes.read(node)
        return node.value
    best_of = max if node.is_max else min
    value = -inf if node.is_max else inf
    notes.enter(node, value)
    for child in rules.in_order(node.children):
        value = best_of(value, minimax(child, rules, notes))
        notes.update(value)
    return notes.leave(value)
