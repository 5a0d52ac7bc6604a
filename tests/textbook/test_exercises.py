"""Making exercises, and marking answers from Python."""

import math

import oracles
import pytest
import trees
from trees import NINE

import outply

INF = math.inf
VALUES = {"A": 3, "B": 3, "C": 2, "D": 2}
WINDOWS = {"A": (3, INF), "B": (-INF, 3), "C": (3, 2), "D": (3, 2)}


def test_a_right_answer():
    trace = outply.explain(NINE)
    assert trace.grade(values=VALUES, windows=WINDOWS, pruned=[4, 5])
    assert trace.grade(values={"a": "=3", "b": "3.0", "c": "<= 2", "d": "≤2"})
    assert trace.grade(windows={**WINDOWS, "B": "[−∞, 3]"})
    assert outply.explain([[3, 4], [[1], [5, 6]]]).grade(pruned=["E"])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"pruned": [1, 4, 5]}, "Leaf 12 under B is read, not pruned: by then the window of B is"),
        ({"pruned": [4]}, "Leaf 6 should be crossed out. C is at most 2"),
        ({"pruned": [3, 4, 5]}, "cannot cut before it has seen one child"),
        ({"values": {**VALUES, "B": 12, "A": 12}}, "The value of B is 3. MIN takes the least"),
        ({"values": {**VALUES, "C": "≥2"}}, "The value of C is ≤2"),
        ({"values": {"A": 3}}, "The value of B"),
        ({"windows": {**WINDOWS, "B": (3, INF)}}, "The window of B ends as [−∞, 3]"),
    ],
)
def test_the_first_mistake_is_explained(answer, words):
    grade = outply.explain(NINE).grade(**answer)
    assert not grade and words in grade.mistake and grade.right_under is None


@pytest.mark.parametrize(
    ("tree", "answer", "words"),
    [
        (NINE, {"values": dict.fromkeys("ABCD", 3), "pruned": [4, 5]}, "fail-hard"),
        (NINE, {"pruned": []}, "minimax"),
        ([[1, 2], [3, 4], [0, 5]], {"pruned": [0]}, "right to left"),
        (NINE, {"values": {"A": 3, "B": -3, "C": -2, "D": -2}}, "negamax"),
        (NINE, {"values": {"A": 6, "B": 12, "C": 6, "D": 14}}, "MIN at the root"),
        (NINE, {"windows": {**WINDOWS, "C": (3, INF), "D": (3, 5)}}, "not narrowing"),
        ([[3, 5], [3, 1]], {"pruned": []}, "equality does not cut"),
    ],
)
def test_another_convention_is_recognised(tree, answer, words):
    grade = outply.explain(tree).grade(**answer)
    assert not grade and words in grade.right_under and words in str(grade)


@pytest.mark.parametrize(
    "answer",
    [{}, {"pruned": [12]}, {"values": {"Z": 1}}, {"values": {"A": "x"}}, {"windows": {"A": 3}}],
)
def test_an_unreadable_answer_is_an_error_and_not_a_mark(answer):
    with pytest.raises(outply.OptionError):
        outply.explain(NINE).grade(**answer)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"branching": "2-3", "depth": 3, "root": "min"},
        {"branching": [3, 2], "strict": True, "ties": False},
        {"deep_cuts": True},
    ],
)
def test_exercises_differ_and_have_cuts(options):
    made = outply.exercises(30, seed=7, **options)
    assert made.trees == outply.exercises(30, seed=7, **options).trees
    assert len(set(map(str, made.trees))) == 30
    for tree, trace in zip(made.trees, made, strict=True):
        assert len(set(trees.leaves_of(tree))) == len(trees.leaves_of(tree))
        assert trace.value == oracles.tree_value(tree, "root" not in options)
        assert trace.leaves_pruned
        if "deep_cuts" in options:
            assert len(trace.leaves_read) < shallow_reads(tree, True, None)[1]


def shallow_reads(tree, is_max, parents_best):
    """The value and the leaves read by a search that knows its parent's bound alone."""
    if not isinstance(tree, list):
        return tree, 1
    sign, best, total = 1 if is_max else -1, None, 0
    for child in tree:
        value, read = shallow_reads(child, not is_max, best)
        best, total = value if best is None else sign * max(sign * best, sign * value), total + read
        if parents_best is not None and sign * best >= sign * parents_best:
            break
    return best, total


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"depth": 1}, "at least 2"),
        ({"depth": 3, "deep_cuts": True}, "at least 4"),
        ({"branching": 1}, "No tree"),
        ({"branching": 9}, "at most 128"),
        ({"branching": "many"}, "such as 3, 2-3"),
    ],
)
def test_impossible_exercises_are_refused(options, words):
    with pytest.raises(outply.OptionError, match=words):
        outply.exercises(**options)


def test_the_sheet_keeps_the_answers_to_the_key(cli, tmp_path):
    assert cli("exercises", "--count", 3, "--seed", 1, "-o", "set").returncode == 0
    sheet, key = (
        (tmp_path / "set" / name).read_text("utf-8") for name in ("sheet.html", "key.html")
    )
    assert sheet.count("<svg") == key.count("<svg") == 3
    for giveaway in ("✂", "cannot matter", "∞", "opacity"):
        assert giveaway in key and giveaway not in sheet
    assert (tmp_path / "set" / "exercise-03.html").exists()
