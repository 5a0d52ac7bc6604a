"""Trees for the textbook's tests."""

import itertools

NINE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
# The 2 is cut by the root's 5, three levels up.
DEEP = [5, [[[2, 9], 7], 8]]
CONVENTIONS = [
    dict(zip(("strict", "fail_hard", "right_to_left", "negamax", "order"), choice, strict=True))
    for choice in itertools.product(*[(False, True)] * 4, ("given", "best", "worst"))
] + [{"algorithm": "minimax"}, {"algorithm": "minimax", "right_to_left": True, "negamax": True}]


def uniform(branching, depth, leaves):
    if depth == 0:
        return next(leaves)
    return [uniform(branching, depth - 1, leaves) for _ in range(branching)]


def irregular(chooser, size, values):
    """A tree with exactly that many leaves."""
    if size == 1:
        leaf = chooser.choice(values)
        return [leaf] if chooser.random() < 0.1 else leaf
    edges = [0, *sorted(chooser.sample(range(1, size), min(size - 1, chooser.randint(1, 3)))), size]
    return [irregular(chooser, end - start, values) for start, end in itertools.pairwise(edges)]


def leaves_of(tree):
    return (
        [leaf for child in tree for leaf in leaves_of(child)] if isinstance(tree, list) else [tree]
    )


def with_leaves(tree, leaves):
    return (
        [with_leaves(child, leaves) for child in tree] if isinstance(tree, list) else next(leaves)
    )


def subtrees(tree, is_max=True):
    """Each node and whether MAX moves there, in the order of their ids."""
    yield tree, is_max
    for child in tree if isinstance(tree, list) else ():
        yield from subtrees(child, not is_max)
