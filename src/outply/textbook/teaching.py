"""`explain`, `costs`, `count` and `exercises`: the public calls into the textbook."""

import bisect
import itertools
import math
import os
import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from outply.core import hooks
from outply.core.arguments import whole_number
from outply.core.game import Game, has_secrets, is_multiplayer, title_of
from outply.core.multiplayer import even_utility
from outply.engine import loading
from outply.engine.engine import solve
from outply.errors import LimitError, OptionError, UnsuitableGameError
from outply.formats import roster
from outply.formats.tree_text import graph, payoffs
from outply.formats.tree_text.reader import Branching
from outply.interop.tree import Tree
from outply.runtime.options import MAX_DEPTH
from outply.textbook import cost, maxn, nodes, random_trees, shapes, storage, tree_counts, ucb
from outply.textbook.convention import Convention, ConventionOptions, is_expectimax, spelled
from outply.textbook.exercise_set import Exercises
from outply.textbook.record import Subject
from outply.textbook.simulations import record_of
from outply.textbook.trace import Trace

MAX_GAME_NODES = 25_000
"""The largest tree of a real game that is drawn."""
DEFAULT_DEPTH = 2
_DRAWN_TOLERANCE = 1e-4
# Limits on tree nodes and on distinct positions: when no depth is asked for, and when one is.
_QUICK_COSTS, _LARGEST_COSTS = (600_000, 30_000), (20_000_000, 400_000)

Report = Callable[[str], None]


class TooLargeToDraw(LimitError):
    """A real game's search is beyond a picture, but not beyond `why`."""


def explain(
    source: Any,
    *,
    depth: int | None = None,
    root: str | None = None,
    branching: Branching | None = None,
    nodes: int | None = None,
    exploration: float | None = None,
    seed: int | None = None,
    **convention: Unpack[ConventionOptions],
) -> Trace:
    """Every step of a textbook algorithm on a tree, a state, or a saved trace.

    A game is searched to `depth`; with none, to its end if that can be drawn, else to depth 2.
    A tree can be cut off at a `depth` where its inner nodes have estimates.
    `nodes`, which counts simulations, `exploration` and `seed` are for mcts.
    """
    opened = _open(source, root, branching)
    asked = spelled(convention.get("algorithm", "auto"))
    if isinstance(opened, Tree) and asked == "auto":
        payoffs.require_unambiguous(opened.graph)
    if isinstance(opened, Tree) and asked == "maxn" and opened.due:
        raise OptionError("In maxn there is no MIN. Player 1 moves at the root.")
    if isinstance(opened, Game) and is_multiplayer(opened):
        if asked == "auto" and not has_secrets(opened):
            convention["algorithm"] = "maxn"
        elif has_secrets(opened):
            opened = _two_sided(opened, "a picture of a game with secrets")
        elif asked != "maxn":
            opened = _two_sided(opened, f"a picture of {asked}")
    rules = _rules_for(opened, convention)
    depth = None if depth is None else whole_number("depth", depth, 1, MAX_DEPTH)
    if rules.algorithm == "mcts" or (not isinstance(opened, Game) and opened[0].simulations):
        if depth is not None or rules != Convention("mcts"):
            raise OptionError("mcts takes nodes, exploration and seed, and no other option.")
        return Trace(record_of(_grown_subject(opened, nodes, exploration, seed), rules))
    if (nodes, exploration, seed) != (None, None, None):
        raise OptionError("nodes, exploration and seed go with the algorithm mcts.")
    if isinstance(opened, Game) and not isinstance(opened, Tree):
        subject = _titled(opened, _game_nodes(opened, rules, depth))
        # Where the sum is not zero the leaves are plain numbers, as in a written tree.
        subject = replace(subject, game="") if even_utility(opened) else subject
        return Trace(record_of(subject, rules))
    subject = _tree_subject(opened, rules) if isinstance(opened, Tree) else opened[0]
    if (rules.algorithm == "maxn") != (subject.nodes[0].mover is not None):
        raise OptionError(
            "A saved trace of maxn takes no other algorithm, and no other takes maxn."
        )
    if is_expectimax(convention) and not subject.has_chance:
        subject = _against_chance(subject)
    return Trace(record_of(subject if depth is None else subject.cut_off(depth), rules))


def costs(
    source: Any,
    *,
    depth: int | None = None,
    root: str | None = None,
    branching: Branching | None = None,
    strict: bool = False,
    fail_hard: bool = False,
    right_to_left: bool = False,
    progress: Report | None = None,
) -> cost.Costs:
    """The nodes that minimax visits, and alpha-beta in the best, given and worst order.

    There is a row for each depth up to `depth`; with none, as far as takes a few seconds.
    """
    state = _two_sided(loading.require_state(_open(source, root, branching)), "costs")
    report = progress or (lambda text: None)
    _require_no_secrets(state, "minimax")
    if _has_chance(state):
        raise UnsuitableGameError(
            "costs counts the nodes of alphabeta, which cannot search chance."
        )
    switches = {"strict": strict, "fail_hard": fail_hard, "right_to_left": right_to_left}
    rules = Convention().updated(switches)
    depth = None if depth is None else whole_number("depth", depth, 1, MAX_DEPTH)
    most_nodes, most_positions = _QUICK_COSTS if depth is None else _LARGEST_COSTS
    if isinstance(state, Tree):
        top = nodes.from_tree(state)
        sizes = list(itertools.accumulate(sum(level.values()) for level in nodes.levels(top)))
        reached, is_complete = bisect.bisect(sizes, most_nodes) - 1, sizes[-1] <= most_nodes
        for node, value in nodes.exact_values(top).items():
            node.value = value if node.value is None else node.value
    else:
        from outply.textbook.game_tree import TreeBuilder  # A written tree needs no NumPy.

        builder = TreeBuilder(state, tick=lambda: report("making the positions"))
        builder.grow(depth, most_nodes, most_positions)
        top, reached, is_complete = builder.root, builder.depth, builder.is_complete
        if is_complete or reached >= (depth or 1):
            builder.estimate(every_level=True)
    if not is_complete and reached < (depth or 1):
        raise LimitError(
            f"Beyond depth {reached} there are more than {most_nodes:,} nodes or "
            f"{most_positions:,} positions, which is the limit. Use perft to count deeper."
        )
    if not top.children:
        raise OptionError("The game is over, so there is nothing to search.")
    rows = cost.measure(top, min(reached, depth or reached), rules, report)
    return cost.Costs(tuple(rows), rules)


def count(source: Any, *, progress: Report | None = None) -> tree_counts.Count:
    """A small game's distinct positions, tree nodes and complete games."""
    state = _two_sided(loading.require_state(_open(source, None, None)), "count")
    return tree_counts.take(state, progress or (lambda text: None), even_utility(state))


def exercises(
    count: int = 1,
    *,
    branching: shapes.Branching = 2,
    depth: int | None = None,
    deep_cuts: bool = False,
    seed: int | None = None,
    root: str | None = None,
    leaves: range | str | None = None,
    ties: bool | None = None,
    even: bool | None = None,
    students: Iterable[str] | str | os.PathLike[str] | None = None,
    progress: Report | None = None,
    **convention: Unpack[ConventionOptions],
) -> Exercises:
    """Different trees, each sure to have a cut under the convention.

    `branching` is a number or a range, or a list with one for each level. `leaves` is the range of
    their values. With `ties`, equality decides a cut. `even` trees all take the same work.
    `students` are names, or a file of them, and each gets `count` even trees of their own.
    """
    count = whole_number("count", count, 1, random_trees.MAX_EXERCISES)
    seed = random.randrange(10**6) if seed is None else whole_number("seed", seed, 0, 10**18)
    given = Convention().updated(convention)
    if given.algorithm in ("mcts", "cfr", "maxn") or given.deepen:
        raise OptionError("Exercises are for alphabeta, minimax and expectiminimax, to the end.")
    shape = shapes.shape_of(branching, depth, 4 if deep_cuts else 3)
    if is_expectimax(convention) and not shapes.has_chance(shape):
        shape = shapes.against_chance(shape)
    usual = Convention("expectiminimax" if shapes.has_chance(shape) else "alphabeta")
    names = [""] if students is None else roster.names_of(students)
    is_even = students is not None if even is None else even
    recipe = random_trees.Recipe(
        shape, root, usual.updated(convention), shapes.leaves_of(leaves), deep_cuts, ties, is_even
    )
    made = random_trees.generate(recipe, count, names, seed, progress or (lambda text: None))
    return Exercises(made, seed)


def _open(source: Any, root: str | None, branching: Any) -> Game | storage.Stored:
    given = {"root": root, "branching": branching}
    shape = {name: value for name, value in given.items() if value is not None}
    if isinstance(source, str | os.PathLike):
        opened = loading.open_source(os.fspath(source), None, shape)
        return opened if isinstance(opened, Game) else storage.read(opened)
    if isinstance(source, type) and issubclass(source, Game):
        raise OptionError(f"Expected a state, such as {source.__name__}(), not the class.")
    if not isinstance(source, Game | Trace):
        return Tree(source, root=root, branching=branching)
    if shape:
        raise OptionError(f"{min(shape)} goes with a written tree. A state knows its own.")
    return source if isinstance(source, Game) else (source._record.subject, source.convention)


def _rules_for(opened: Game | storage.Stored, options: Mapping[str, Any]) -> Convention:
    if not isinstance(opened, Game):
        return opened[1].updated(options)
    usual = "cfr"
    if not has_secrets(opened):
        usual = "expectiminimax" if _has_chance(opened) else "alphabeta"
    given = dict(option for option in options.items() if option != ("algorithm", "auto"))
    rules = Convention(usual).updated(given)
    if (usual == "cfr") != (rules.algorithm == "cfr"):
        _require_no_secrets(opened, rules.algorithm)
        raise UnsuitableGameError("cfr is for games with hidden information, which define view().")
    if rules.algorithm == "maxn" and not (is_multiplayer(opened) or isinstance(opened, Tree)):
        raise UnsuitableGameError("maxn is for a MultiplayerGame. With two sides, use minimax.")
    return rules


def _two_sided(state: Game, wanted_by: str) -> Game:
    if not is_multiplayer(state):
        return state
    from outply.interop.two_sided import two_sided  # A written tree needs no NumPy.

    return two_sided(state, wanted_by)


def _require_no_secrets(state: Game, algorithm: str) -> None:
    if has_secrets(state):
        from outply.runtime import validation

        validation.require_perfect_information(state, algorithm)


def _has_chance(state: Game) -> bool:
    if isinstance(state, Tree):
        return state.graph.has_chance  # A written tree does not wait for NumPy's import.
    from outply.runtime import chance

    return chance.has_chance(state)


def _tree_subject(tree: Tree, rules: Convention) -> Subject:
    root = maxn.tree_of(tree.graph, tree.at) if rules.algorithm == "maxn" else nodes.from_tree(tree)
    if sum(sum(level.values()) for level in nodes.levels(root)) > graph.MAX_NODES:
        raise LimitError(
            f"With each shared node drawn wherever it stands, the tree has more than "
            f"{graph.MAX_NODES:,} nodes, which is the limit. Use solve or why."
        )
    return Subject(nodes.unfold(root))


def _against_chance(subject: Subject) -> Subject:
    """The opponent of the root's player makes each of its moves with the same odds."""
    unfolded = nodes.unfold(subject.nodes[0])
    for node in unfolded:
        if node.children and node.is_max != unfolded[0].is_max:
            node.shares = [Fraction(1, len(node.children))] * len(node.children)
    return replace(subject, nodes=nodes.unfold(unfolded[0]))


def _game_nodes(state: Game, rules: Convention, depth: int | None) -> list[nodes.Node]:
    from outply.textbook.game_tree import TreeBuilder  # A written tree needs no NumPy.

    def grown(horizon: float | None, depth: int | None = None) -> TreeBuilder:
        builder = TreeBuilder(state, horizon)
        builder.grow(depth, MAX_GAME_NODES, MAX_GAME_NODES)
        return builder

    if rules.algorithm in ("expectiminimax", "maxn"):
        for builder in map(grown, [depth] if depth else [math.inf, DEFAULT_DEPTH, 1]):
            if builder.is_complete:
                builder.estimate(every_level=rules.deepen)
                return builder.illustrated()
        raise _too_large("a lesser depth, or ")
    if rules.algorithm == "cfr":
        if depth is not None or rules.deepen:
            raise OptionError("An equilibrium is of the whole game, so it takes no depth.")
        if not (builder := grown(math.inf)).is_complete:
            raise _too_large("a later position, or ")
        result = solve(state, tolerance=_DRAWN_TOLERANCE, seconds=10, interpret=True)
        if result.strategy:
            builder.mix(result.strategy.policy)
        return builder.illustrated()
    if not (builder := grown(None, depth)).is_complete:
        if builder.depth < (depth or 1):
            raise _too_large(f"a depth of {builder.depth} at most, or " if builder.depth else "")
        builder.cut_back(depth or DEFAULT_DEPTH)
    builder.estimate(every_level=rules.deepen)
    return builder.illustrated()


def _too_large(remedy: str) -> TooLargeToDraw:
    return TooLargeToDraw(
        f"A picture holds {MAX_GAME_NODES:,} nodes and {graph.MAX_DEPTH} levels, and this "
        f"search has more. Use {remedy}why, which gives each move's value."
    )


def _grown_subject(
    opened: Game | storage.Stored, count: int | None, exploration: float | None, seed: int | None
) -> Subject:
    from outply.textbook import mcts

    if not isinstance(opened, Game):
        if not opened[0].simulations or (count, exploration, seed) != (None, None, None):
            raise OptionError("A saved trace cannot be simulated anew. Give the game or the tree.")
        return opened[0]
    count = ucb.DEFAULT_SIMULATIONS if count is None else count
    count = whole_number("nodes", count, 1, ucb.MAX_SIMULATIONS)
    exploration = ucb.EXPLORATION if exploration is None else exploration
    if not isinstance(exploration, int | float) or not 0 <= exploration < math.inf:
        raise OptionError(f"exploration must be a number of at least 0, not {exploration!r}.")
    seed = whole_number("seed", seed or 0, -math.inf, math.inf)
    grown, simulations = mcts.Search(opened, exploration, seed).run(count)
    return replace(_titled(opened, grown), simulations=simulations, exploration=exploration)


def _titled(state: Game, unfolded: list[nodes.Node]) -> Subject:
    names = tuple(map(nodes.clipped, hooks.player_names(state)))
    return Subject(unfolded, nodes.clipped(title_of(state)), names)
