"""Trees with chance nodes: the ways to write them, and exercises on them."""

from fractions import Fraction

import pytest

import outply

FORMS = [
    "[4, chance(1/4: 12, 3/4: [8, 2])]",
    "[4, [25%: 12, 75%: [8, 2]]]",
    "[4, chance(1: 12, 3: min(8, 2))]",
    "[4, {0.25: 12, 0.75: [8, 2]}]",
    '{"A": [4, "B"], "B (chance)": {"1/4": 12, "3/4": [8, 2]}}',
    '{"A": [4, "B"], "B (chance)": {"0.25": 12, "0.75": "C"}, "C": [8, 2]}',
    '{"A": [4, "B"], "B": ["x (1/4)", "C (p=0.75)"], "x": 12, "C": [8, 2]}',
    "(A 4 (chance 1/4: 12 3/4: (C 8 2)))",
    '[4, {"type":"chance","children":[{"value":12,"p":1/4}, {"p": "3/4", "children": [8, 2]}]}]',
    "A\n  4\n  B (chance)\n    1/4: 12\n    3/4: C\n      8\n      2",
    "A\n  4\n  CHANCE B\n    0.25: 12\n    0.75: 8 2",
    "A\n  4\n  B\n    x (p=1/4): 12\n    C (3/4): 8 2",
    "A: 4 B\nB (chance): 1/4: 12, 3/4: C\nC: 8 2",
    [4, {0.25: 12, Fraction(3, 4): [8, 2]}],
    [4, [{"p": 0.25, "value": 12}, {"p": 0.75, "children": [8, 2]}]],
]


@pytest.mark.parametrize("written", FORMS, ids=str)
def test_every_tree_form_writes_chance(written):
    trace = outply.explain(written)
    assert trace.value == outply.solve(outply.Tree(written)).value == 4.5
    assert "weighted sum 1/4×12 + 3/4×2 = 4.5" in trace.text()


def test_a_row_has_levels_of_chance(cli):
    assert outply.explain("1 2 3 4 9 6 7 8", branching=[2, "c2", 2]).value == 6.5
    done = cli("explain", "3 0 1 2", "--branching", "2,1/3:2/3")
    assert "Root: 5/3" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("chance(1/2: 1, 1/3: 2)", "sum to 5/6"),
        ("chance(1/2: 1, 2)", "all or none"),
        ("chance(-1: 1, 2: 2)", "0 or more"),
        ("max(1/2: 1, 1/2: 2)", "a player moves"),
        ("chance(inf, 2)", "finite"),
    ],
)
def test_bad_odds_in_a_tree(written, problem):
    with pytest.raises(outply.TreeError, match=f"Line 1.*{problem}"):
        outply.Tree(written)


def test_exercises_with_chance_are_marked():
    made = outply.exercises(3, branching="2,c2-3,2", seed=1)
    for tree, trace in zip(made.trees, made, strict=True):
        sums = [sum(x["p"] * min(x["children"]) for x in node) for node in tree]
        values = [trace.value, outply.explain(str(tree)).value]
        assert values == pytest.approx(2 * [float(max(sums))], abs=1e-9)
        answers = {step.name: step.value for step in trace.steps if step.name}
        assert trace.grade(values=answers).correct
        assert "weighted sum" in str(trace.grade(values=answers | {"B": 99}))
    assert "weighted sum" in made.key() and "circle is chance" in made.sheet()
