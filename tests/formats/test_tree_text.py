"""Trees as people write them, and what a malformed one is told."""

import json
import math
import pickle
import random
import re

import numpy as np
import pytest
from trees import NINE, leaves_of

import outply
from outply import OptionError, TreeError


def nested(state):
    """A tree read back through the game's contract."""
    if state.is_over():
        return state.vertex.value
    return [nested(state.after(move)) for move in state.moves()]


NAMED = {"A": ["B", "C", "D"], "B": [3, 12, 8], "C": [2, 4, 6], "D": [14, 5, 2]}
OUTLINE = "A\n  B\n    3\n    12\n    8\n  C: 2 4 6\n\n  D = 14, 5, 2  # last\n"
DESCRIBED = {
    "name": "A",
    "value": 0,
    "children": [
        {"value": None, "children": [{"value": leaf, "children": []} for leaf in row]}
        for row in NINE
    ],
}
FORMS = [
    NINE,
    NAMED,
    np.array(NINE),
    tuple(map(tuple, NINE)),
    {"A": {"B": [3, 12, 8], "C": [2, 4, 6], "D": {"x": 14, "y": 5, "z": 2}}},
    "[[3,12,8],[2,4,6],[14,5,2]]",
    "((3 12 8) (2 4 6) (14 5 2))",
    "{{3, 12, 8}, {2, 4, 6}, {14, 5, 2}};",
    "[[3, 12, 8,], /* C */ [2, 4, 6], // D\n [14.0, +5, 4/2],]",
    "\uff3b[3\uff0c12\uff0c8], [2,\u00a04, 6], [14, 5, 2]\uff3d",
    json.dumps(NAMED, indent=2),
    f'"""Homework."""\nimport math\n# comment\nTREE = {NAMED!r}\n',
    f"tree: dict[str, list] = {dict(reversed(NAMED.items()))!r}",
    "```python\nconst tree = {A: [B, C, D], B: [3,12,8], C: [2,4,6], D: [14,5,2]};\n```",
    "{\u201cA\u201d: [\u2018B\u2019, [2,4,6], [14,5,2]], \u201cB\u201d: [3,12,8]}",
    "CHILDREN = {'A': ['B', [2,4,6], [14,5,2]], 'B': ['x', 12, 8]}\nVALUES = {'x': 3}",
    "{'A': {'a1': 'B', 'a2': [2,4,6], 'a3': [14,5,2]}, 'B': [3,12,8]}",
    OUTLINE,
    OUTLINE.replace("\n", "\r\n"),
    "\ufeff" + OUTLINE.replace("  ", "\t"),
    "- A\n  - B\n    - 3\n    - 12\n    - 8\n  - C: [2, 4, 6]\n  - D 14 5 2",
    "root:\n  left:\n  - 3\n  - 12\n  - 8\n  middle: [2, 4, 6]\n  right: [14, 5, 2]",
    "A (max)\n├── B (min)\n│   ├── 3\n│   ├── 12\n│   └── 8\n├── C: 2 4 6\n└── D: 14 5 2",
    "A\n|-- B: 3 12 8\n|-- C: 2 4 6\n`-- D\n    +-- 14\n    +-- 5\n    +-- 2",
    "MAX\n  MIN\n    3 12 8\n  MIN\n    2 4 6\n  MIN\n    e: 14\n    f = 5\n    g 2",
    "A -> B C D\nB -> 3 12 8\nC: 2 4 6\nD: 14 5 2",
    "MAX A\n  B - min: 3 12 8\n  C (minimizer): 2 4 6\n  ▼ D: 14 5 2",
    "(A (B 3 12 8) (C 2 4 6) (D 14 5 2))",
    ["A", ["B", 3, 12, 8], [2, 4, 6], ["D", 14, 5, 2]],
    "max(min(3, 12, 8), min(2, 4, 6), D(14, 5, 2))",
    "A = [B, C, D]\nB = [3, 12, 8]\nC = [2, 4, 6]\nD = [14, 5, 2]",
    DESCRIBED,
    json.dumps(DESCRIBED),
    "B: 3 12 8\nC: 2 4 6\nD: 14 5 2",
]


@pytest.mark.parametrize("written", FORMS, ids=range(len(FORMS)))
def test_every_form_gives_the_same_tree(written):
    tree = outply.Tree(written)
    assert (nested(tree), tree.turn) == (NINE, 0)


@pytest.mark.parametrize(
    "row", ["3 12 8 2 4 6 14 5 2", "3,12,8,\n2,4,6\n14,5,2", str(leaves_of(NINE)), leaves_of(NINE)]
)
@pytest.mark.parametrize("branching", [3, [3, 3]])
def test_a_row_of_leaves(row, branching):
    assert nested(outply.Tree(row, branching=branching)) == NINE


def test_numbers():
    text = (
        "[\u22123, \u20132.5, .5, 1e3, inf, -Infinity, \u2212∞, +∞, float('-inf'), -math.inf, 1/4]"
    )
    inf = math.inf
    assert nested(outply.Tree(text)) == [
        -3,
        -2.5,
        0.5,
        1000,
        inf,
        -inf,
        -inf,
        inf,
        -inf,
        -inf,
        0.25,
    ]
    assert nested(outply.Tree("A\n  -3\n  B\n    -1 -2\n    inf")) == [-3, [-1, -2, inf]]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("[[3,12,8],[2,4,6]", (1, 18), "']' to close the '[' at line 1, column 1"),
        ("[[3,12],\n [2,4)]", (2, 6), "']' to close the '[' at line 2, column 2"),
        ("[[3,12]]]", (1, 9), "the end of the tree"),
        ("[3,1],[2,4]", (1, 6), "one pair of brackets"),
        ("[3,,4]", (1, 4), "expected a number"),
        ("[3,5 4,5]", (1, 6), "decimals take a point"),
        ("[3, 1.2.3]", (1, 5), "expected a number"),
        ("[3, 4x]", (1, 5), "expected a number"),
        ("[3, - 4]", (1, 5), "expected a number"),
        ("[3, 1/0]", (1, 5), "divides by zero"),
        ("[[3],\n[]]", (2, 1), "is empty"),
        ("{'A': ['B'], 'B': []}", (1, 14), "'B' is empty"),
        ("{'A': ['Bee', 1], 'bee': [2]}", (1, 8), "Did you mean 'bee'?"),
        ("{'A': ['B'],\n 'B': [1, 'A']}", (2, 11), "A -> B -> A is a cycle"),
        ("{'A': ['B'], 'B': 1, 'B': 2}", (1, 22), "defined twice"),
        ("{'A': ['B'], 'B': 1, 'C': 2}", (1, 22), "no node has 'C' as a child"),
        ("{1: [2, 3]}", (1, 2), "needs quotes"),
        ("{'A: [1]}", (1, 2), "not closed"),
        ("[1,000, 2]", (1, 4), "thousands"),
        ("ONE = [1, 2]\nTWO = [3]", (2, 7), "this is a second"),
        ("[1, NaN]", (1, 5), "NaN"),
        ("[1, float('nan')]", (1, 5), "NaN"),
        ("[1, None]", (1, 5), "'None' is not defined"),
        ("3 12 8", (1, 1), "--branching"),
        ("  # nothing\n", (1, 1), "there is no tree"),
        ("A\n    B: 1\n  C: 2", (3, 3), "indented"),
        ("A\n\tB: 1\n    C: 2", (3, 5), "tabs or spaces"),
        ("A\n  B\n  C: 2", (2, 3), "'B' is not defined"),
        ("A\n  B:\n  C: 2", (2, 3), "'B' is empty"),
        ("A\n  3\n    4", (2, 3), "has a value"),
        ("A\n  - 3\n  4", (2, 5), "a bullet or a minus"),
        ("[__import__('os').getpid()]", (1, 18), "expected a number"),
    ],
)
def test_malformed_text_gets_its_place(text, place, words):
    with pytest.raises(TreeError) as caught:
        outply.Tree(text)
    assert str(caught.value).startswith(f"Line {place[0]}, column {place[1]}: ")
    assert words in str(caught.value)


def test_malformed_lists_get_their_place():
    loop = [1]
    loop.append(loop)
    for tree, words in [
        ([[1], [2, math.nan]], "tree[1][1]: NaN"),
        ([1, []], "tree[1]: this node is empty"),
        ({"A": [1, None]}, "tree['A'][1]: expected a number"),
        (loop, "cycle"),
    ]:
        with pytest.raises(TreeError, match=re.escape(words)):
            outply.Tree(tree)
    with pytest.raises(TreeError, match=r"has 5 leaves\. Expected 4 or 8"):
        outply.Tree("1 2 3 4 5", branching=2)
    with pytest.raises(OptionError, match="row of leaves"):
        outply.Tree(NINE, branching=3)


def test_damaged_text_never_crashes():
    chooser = random.Random(1)
    texts = [form for form in FORMS if isinstance(form, str)]
    refused = 0
    for _ in range(3000):
        letters = list(chooser.choice(texts))
        for _ in range(chooser.randint(1, 4)):
            letters[chooser.randrange(len(letters))] = chooser.choice(
                [*"[]{}(),:=-#'\"\\ \n\tA1.", ""]
            )
        try:
            assert outply.explain(outply.Tree("".join(letters))).steps
        except TreeError as error:
            assert re.match(r"Line \d+, column \d+: ", str(error))
            refused += 1
    assert 1000 < refused < 3000


def test_limits():
    chain = {f"n{at}": [f"n{at + 1}"] for at in range(500)} | {"n500": 1}
    deep = "\n".join(" " * at + f"n{at}" for at in range(500))
    for tree in ("[" * 100_000, chain, dict(reversed(chain.items())), deep):
        with pytest.raises(TreeError, match=r"200 levels deep.*outply.Game"):
            outply.Tree(tree)
    for tree in (str([0] * 300_000), [0] * 100_001):
        with pytest.raises(TreeError, match="100,000 nodes"):
            outply.Tree(tree)
    trace = outply.explain("[" * 200 + "7" + "]" * 200)
    assert trace.value == 7 and trace.svg() and trace.html() and trace.text() and trace.dot()


def test_a_tree_that_is_huge_only_when_unfolded_is_still_solved():
    doubling = {f"n{at}": [f"n{at + 1}"] * 2 for at in range(60)} | {"n60": 4}
    with pytest.raises(outply.LimitError, match="Use solve"):
        outply.explain(doubling)
    assert outply.solve(outply.Tree(doubling)).value == 4


def test_a_tree_is_a_game():
    tree = outply.Tree(NAMED)
    result = outply.solve(tree)
    assert (result.value, tree.move_name(result.move), result.exact) == (3, "B", True)
    assert outply.solve(outply.Tree(NINE, root="min")).value == 6
    assert outply.solve(outply.Tree("[[inf, 3], [inf]]")).value == math.inf
    assert outply.solve(outply.Tree("[-inf, [-inf, 2]]")).value == -math.inf
    assert outply.perft(tree, 2) == 9
    later = tree.after(tree.parse_move("d"))
    assert pickle.loads(pickle.dumps(later)) == later == outply.load(str(NAMED), later.position())


def test_an_engine_keeps_two_trees_apart():
    engine = outply.Engine()
    trees = ([[[1, 2], [3]], [[4, 0]], [0]], [[[9, 8], [7]], [[4, 0]], [0]])
    assert [engine.solve(outply.Tree(tree)).value for tree in trees] == [4, 7]


def test_a_tree_file_is_never_run(write, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for name in ("tree.py", "tree.txt"):
        with pytest.raises(TreeError, match=f"{name}: Line 2, column 1"):
            outply.explain(write(name, f"TREE = {NINE}\n{trap}\ndef helper(): pass\n"))
    assert not (tmp_path / "ran").exists()
