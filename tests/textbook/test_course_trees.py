"""Trees as courses write them: estimates, iterative deepening, conventions and odd names."""

import json
import math
import random

import oracles
import pytest
import trees
from trees import NINE

import outply
from outply.textbook.editing import TreeEditor

OBJECTS = {
    "name": "A",
    "children": [
        {"name": "B", "value": 7, "children": [{"value": 3}, {"value": 12}]},
        {"name": "C", "estimate": -1.5, "children": [5, 9]},
    ],
}


@pytest.mark.parametrize(
    "tree",
    [
        OBJECTS,
        json.dumps(OBJECTS),
        {"A": {"B (h=7)": [3, 12], "C (min) (h=-1.5)": [5, 9]}},
        "A\n  B = 7\n    3\n    12\n  C: -1.5\n    5 9",
        "A\n  B (h=7): 3 12\n  C (h = −3/2) 5 9",
        '(A ("B (h=7)" 3 12) ("C (h=-1.5)" 5 9))',
        "TREE = {A: [B, C], B: [3, 12], C: [x, 9]}\nVALUES = {B: 7, C: -1.5, x: 5}",
    ],
)
def test_estimates_count_where_the_search_stops(tree, tmp_path):
    found = outply.explain(tree, deepen=True)
    assert [(x.move_name, x.value) for x in found.iterations] == [("B", 7), ("C", 5)]
    assert [step.value for step in outply.explain(tree, depth=1).steps[1:4:2]] == [7, -1.5]
    assert outply.search(outply.Tree(tree), depth=1).value == 7 and "h=7" in found.svg()
    found.save(tmp_path / "trace.json")
    assert outply.explain(tmp_path / "trace.json").text() == found.text()


def with_estimates(tree, chooser):
    if not isinstance(tree, list):
        return {"value": tree}
    return {"value": chooser.randint(-5, 5), "children": [with_estimates(x, chooser) for x in tree]}


def cut(node, depth):
    return (
        [cut(x, depth - 1) for x in node["children"]]
        if depth and "children" in node
        else node["value"]
    )


def test_each_iteration_is_minimax_to_its_depth_and_starts_with_the_last_line():
    chooser = random.Random(0)
    for _ in range(100):
        tree = with_estimates([trees.irregular(chooser, 6, range(-5, 6)) for _ in "ab"], chooser)
        found = outply.explain(tree, deepen=True, right_to_left=chooser.random() < 0.5).iterations
        for depth, (before, trace) in enumerate(zip([None, *found], found, strict=False), 1):
            assert trace.value == oracles.tree_value(cut(tree, depth), True)
            first = json.loads(trace.json())["nodes"][trace.steps[1].node]["move"]
            assert before is None or first == before.move


def test_a_real_game_deepens_and_a_missing_estimate_is_named():
    state = outply.load("tictactoe", "XO..O...X")
    found = outply.explain(state, depth=3, deepen=True).iterations
    assert [x.value for x in found] == [outply.explain(state, depth=x).value for x in (1, 2, 3)]
    with pytest.raises(outply.OptionError, match=r"stop at C, at depth 1.*C \(h=3\)"):
        outply.explain("A\n  B (h=7): 3 12\n  C: 5 9", depth=1)


def test_the_editor_keeps_estimates():
    editor = TreeEditor("A\n  B = 7\n    3\n    12\n  C (h=1): 5 9", None)
    editor.change("add", [0], "")
    assert [outply.explain(editor.text(), depth=x).value for x in (1, 2)] == [7, 5]


def test_a_cut_may_come_before_narrowing():
    tree = [[4, 11, 9], [1, 5, 7], [13, 6, 2]]
    windows = {"A": (4, math.inf), "B": (-math.inf, 4), "C": (4, math.inf), "D": (4, 6)}
    trace = outply.explain(tree, cut_before_narrowing=True)
    assert trace.grade(windows=windows) and not outply.explain(tree).grade(windows=windows)
    assert trace.leaves_pruned == [4, 5] and "so C is at most 1." in trace.text()


def test_expectimax():
    assert outply.explain(NINE, algorithm="expectimax").value == pytest.approx(23 / 3)
    tree = "[4, chance(1/4: 12, 3/4: [8, 2])]"
    assert outply.explain(tree, algorithm="expectimax").value == 4.5
    assert outply.solve(outply.Tree(tree), algorithm="expectimax").value == 4.5
    assert "chance" in outply.exercises(algorithm="expectimax")[0].text()


@pytest.mark.parametrize(
    "word", ["value", "children", "name", "p", "Max", "chance", "import", "pass"]
)
def test_a_keyword_may_be_a_name(word):
    for tree in (
        {"A": [word, "B"], word: [3, 12], "B": [2, 4]},
        {"A": {word: 3, "B": 2}},
        {"A": {f"{word} (min)": [3, 12], "id": [2, 4]}},
        f"A -> {word} B\n{word} -> 3 12\nB -> 2 4",
        f"A\n  {word} = 3\n  B = 2",
    ):
        trace = outply.explain(tree)
        assert (trace.move_name, trace.value) == (word, 3), tree
    assert outply.explain({"value": [3, 12], "children": [2, 4]}).value == 3
    assert outply.explain("A\n  inf\n    3\n  nan: 2 4").move_name == "inf"
