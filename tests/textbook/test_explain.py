"""The textbook searches, under every convention, on trees and on real games."""

import itertools
import json
import math
import random

import oracles
import pytest
import trees
from conftest import ROOT
from trees import CONVENTIONS, DEEP, NINE

import outply


def returned(trace):
    return {step.name: step.value for step in trace.steps if step.kind in ("cut", "return")}


def test_the_nine_leaf_tree():
    trace = outply.explain(NINE)
    assert returned(trace) == {"A": 3, "B": 3, "C": 2, "D": 2}
    assert (trace.value, trace.move, trace.leaves_read) == (3, 0, [0, 1, 2, 3, 6, 7, 8])
    (cut,) = [step for step in trace.steps if step.kind == "cut"]
    assert cut.reason == (
        "C is at most 2, and MAX already has 3 from B, so 4 and 6 cannot matter: an α-cut."
    )
    assert (cut.alpha, cut.beta, cut.bound, cut.cut, cut.deep) == (3, 2, "upper", "alpha", False)
    read = [
        len(outply.explain(NINE, order=order).leaves_read) for order in ("best", "given", "worst")
    ]
    assert read == [5, 7, 9]
    assert outply.explain(NINE, order="best").leaves_read == [0, 2, 1, 3, 8]


def test_the_conventions_of_courses():
    assert len(outply.explain([[3, 5], [3, 1]]).leaves_read) == 3
    assert len(outply.explain([[3, 5], [3, 1]], strict=True).leaves_read) == 4
    assert returned(outply.explain(NINE, fail_hard=True)) == dict.fromkeys("ABCD", 3)
    assert outply.explain(NINE, right_to_left=True).leaves_read == list(range(8, -1, -1))
    assert outply.explain(NINE, algorithm="minimax").leaves_read == list(range(9))
    assert "[−∞, −3]" in outply.explain(NINE, negamax=True).steps[10].reason
    assert "equality does not cut, MIN at the root" in str(
        outply.explain(NINE, strict=True, root="min")
    )


def test_pitfalls():
    assert outply.explain({"A": [[3, "S"], ["S"]], "S": [4, 9]}).value == 9
    assert outply.explain("MAX\n  2\n  MAX\n    1 5").value == 5
    assert outply.explain("MIN A\n  MAX B: 3 12\n  C max: 2 4").value == 4
    assert outply.explain([0, [[-1, 1]]]).value == 1
    for convention in CONVENTIONS:
        assert outply.explain([[3, 5], [3, 1]], **convention).move == 0
    for position, move in (("XOX.O.X..", 7), (".X...XOOX", 2)):
        assert outply.explain(outply.load("tictactoe", position)).move == move


def test_a_deep_cut_names_its_source():
    cut = next(step for step in outply.explain(DEEP).steps if step.kind == "cut")
    assert cut.deep and "5 from leaf 5 up at A, so 9 cannot matter: a deep α-cut" in cut.reason


@pytest.mark.parametrize("seed", range(40))
def test_every_convention_gives_minimax_and_tells_the_truth(seed):
    chooser = random.Random(seed)
    values = chooser.choice([range(3), range(-50, 50), [-math.inf, -0.5, 0, 2, math.inf]])
    tree, is_max = trees.irregular(chooser, chooser.randint(2, 40), values), seed % 3 > 0
    root = "max" if is_max else "min"
    truth = [oracles.tree_value(*node) for node in trees.subtrees(tree, is_max)]
    assert outply.solve(outply.Tree(tree, root=root)).value == truth[0]
    for convention in CONVENTIONS:
        trace = outply.explain(tree, root=root, **convention)
        assert trace.value == truth[0]
        node, side = tree, is_max
        for move in trace.line:
            node, side = node[move], not side
            assert oracles.tree_value(node, side) == truth[0]
        for step in trace.steps:
            assert step.bound not in ("exact", "lower") or truth[step.node] >= step.value
            assert step.bound not in ("exact", "upper") or truth[step.node] <= step.value
            assert step.bound or step.kind in ("enter", "update")
        for filler in (-math.inf, math.inf):
            leaves = enumerate(trees.leaves_of(tree))
            changed = (leaf if number in trace.leaves_read else filler for number, leaf in leaves)
            assert oracles.tree_value(trees.with_leaves(tree, changed), is_max) == truth[0]


@pytest.mark.parametrize(("b", "m"), list(itertools.product((2, 3, 4), (1, 2, 3, 4, 5))))
def test_best_order_reads_the_minimal_tree(b, m):
    tree = trees.uniform(b, m, iter(random.Random(m).sample(range(b**m), b**m)))
    least = b ** math.ceil(m / 2) + b ** (m // 2) - 1
    for options in ({}, {"fail_hard": True}, {"strict": True}, {"right_to_left": True}):
        assert len(outply.explain(tree, order="best", **options).leaves_read) == least
    row = outply.costs(tree).rows[-1]
    assert (row.leaves["best"], row.leaves["minimax"], row.full) == (least, b**m, b**m)
    assert row.nodes["minimax"] == (b ** (m + 1) - 1) // (b - 1)


@pytest.mark.parametrize(
    ("game", "position", "depth"),
    [
        ("tictactoe", "XO..O...X", 2),
        ("tictactoe", "X...O....", 4),
        ("connect4", "4455", 3),
        ("nim", "1 2 3", 6),
    ],
)
def test_real_games_agree_with_plain_minimax(game, position, depth):
    state = outply.load(game, position)
    outcomes, best = oracles.move_outcomes(state, depth), oracles.minimax(state, depth)
    for convention in CONVENTIONS[::5]:
        trace = outply.explain(state, depth=depth, **convention)
        assert trace.value == oracles.value_and_plies(best)[0] and outcomes[trace.move] == best
    assert state == outply.load(game, position)


def test_a_cut_off_leaf_shows_its_terms():
    trace = outply.explain(outply.load("tictactoe"), depth=1)
    centre = next(step.reason for step in trace.steps if step.reason.startswith("After move 4"))
    assert "1×8 (lines open to X) − 1×4 (lines open to O) = 4" in centre


def test_a_game_too_large_says_what_to_use():
    with pytest.raises(outply.LimitError, match="depth of 5 at most, or why"):
        outply.explain("connect4", depth=9)
    assert "cut off at depth 2" in str(outply.explain("connect4"))


class Broken(outply.Game):
    left: int = 2

    def moves(self):
        return [1] * (self.left > 1)

    def play(self, move):
        self.left -= move

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 0


@pytest.mark.parametrize("call", [outply.explain, outply.costs, outply.count])
def test_broken_rules_are_blamed(call):
    with pytest.raises(outply.RulesError, match=r"(?s)no move.*led there: 1"):
        call(Broken())


def test_counts():
    counted = outply.count("tictactoe")
    assert (counted.positions, counted.nodes, counted.games) == (5478, 549946, 255168)
    assert (counted.max_wins, counted.min_wins, counted.draws) == (131184, 77904, 46080)
    assert outply.count(outply.load("connect4", width=4, height=3)).positions == 12031


def test_counting_a_game_with_a_cycle():
    class Circle(Broken):
        def moves(self):
            return [0, 1]

    counted = outply.count(Circle())
    assert (counted.positions, counted.nodes) == (3, math.inf)


def test_costs():
    last = outply.costs(NINE).rows[-1]
    assert last.leaves == {"minimax": 9, "best": 5, "given": 7, "worst": 9}
    assert last.nodes == {"minimax": 13, "best": 9, "given": 11, "worst": 13}
    assert outply.costs("tictactoe", depth=4).rows[-1].full == 9 * 8 * 7 * 6
    state = outply.load("tictactoe", "X...O....")
    for row in outply.costs(state).rows:
        assert row.nodes["minimax"] == sum(
            oracles.perft(state, ply) for ply in range(row.depth + 1)
        )
        trace = outply.explain(state, depth=row.depth, order="worst")
        assert row.leaves["worst"] == len(trace.leaves_read)


@pytest.mark.parametrize("depth", [2, 3, None])
def test_why_gives_every_move_its_value_and_refutation(depth):
    state = outply.load("tictactoe", "XO..O...X")
    outcomes = oracles.move_outcomes(state, depth or math.inf)
    found = outply.why(state, depth=depth, interpret=True)
    assert found.moves[0].move == 7
    values = {each.move: (each.value, each.plies) for each in found.moves}
    assert values == {move: oracles.value_and_plies(each) for move, each in outcomes.items()}
    assert all(each.line[1] == 7 and "Refuted by 7" in each.reason for each in found.moves[1:])


def test_why_gives_a_bound_where_it_has_no_value():
    found = outply.why(outply.load("connect4", "112233"), nodes=600, interpret=True)
    assert (found.moves[0].move, found.moves[0].plies) == (4, 1)
    bounded = [each for each in found.moves if each.bound]
    assert bounded and all((each.bound, each.value) == ("upper", 1) for each in bounded)


@pytest.mark.parametrize("source", ["[[inf, 1.5], [-inf, 2]]", "tictactoe"])
def test_a_saved_trace_opens_whole(source, tmp_path):
    state = outply.load(source, "XO..O...X" if source == "tictactoe" else None)
    trace = outply.explain(state, depth=2, order="worst", fail_hard=True)
    trace.save(tmp_path / "trace.json")
    again = outply.explain(tmp_path / "trace.json")
    assert (again.json(), again.svg()) == (trace.json(), trace.svg())
    json.loads(trace.json(), parse_constant=pytest.fail)


def test_the_sample_of_trace_version_1():
    path = ROOT / "tests" / "samples" / "trace-1.json"
    stored, opened = json.loads(path.read_text()), json.loads(outply.explain(path).json())
    for name in ("value", "move", "line", "leaves_read", "nodes"):
        assert opened[name] == stored[name]
    assert opened["convention"].items() >= stored["convention"].items()
    assert [step["value"] for step in opened["steps"]] == [
        step["value"] for step in stored["steps"]
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"parent": 1,', '"parent": 7,', "parent 7"),
        ('"value": 12}', '"value": NaN}', "valid 'value'"),
        ('"nodes": [', '"nodes": ', "column"),
    ],
)
def test_a_damaged_trace_is_refused(old, new, words, write):
    with pytest.raises(outply.LoadError, match=words):
        outply.explain(write("trace.json", outply.explain(NINE).json().replace(old, new)))
