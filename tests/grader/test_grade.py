"""Marking students' functions."""

import csv
import json

import oracles
import pytest
import solutions
from solutions import ALPHABETA, MINIMAX, RIGHT, WRONG, module

import outply


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_function_passes_and_its_convention_is_named(name, write):
    source, options, words = RIGHT[name]
    mark = outply.grade(write("student.py", module(source)), "search", **options)
    assert mark and words in mark.convention and words in str(mark), mark


@pytest.mark.parametrize(("source", "options", "slip"), WRONG, ids=range(len(WRONG)))
def test_a_slip_is_named_on_a_small_tree(source, options, slip, write):
    mark = outply.grade(f"{write('student.py', module(source))}:search", **options)
    assert not mark and slip in mark.slip and mark.leaves <= 6, mark
    assert mark.picture in str(mark) and mark.explanation
    assert outply.explain(mark.tree, root=mark.root).steps
    if not options and "It returns" in mark.explanation:
        exec(module(source), found := {})
        given = found["search"](outply.Tree(mark.tree, root=mark.root))
        assert given != oracles.tree_value(mark.tree, mark.root == "max")


def test_the_first_departure_is_told(write):
    source = solutions.edited(ALPHABETA, ("break", "pass"))
    mark = outply.grade(write("student.py", module(source)), "search")
    assert mark.leaves == 3 and "✂" in mark.picture
    assert "where a right search cuts" in mark.explanation and "cannot matter" in mark.explanation


@pytest.mark.parametrize("is_checked", [True, False])
def test_a_transposition_table_must_know_its_bounds(is_checked):
    table = {}

    def alphabeta(state, alpha=-99, beta=99):
        low, high = table.get(state, (-99, 99))
        if state in table and (low == high or low >= beta or high <= alpha or not is_checked):
            return low if low > -99 else high
        best, window = state.utility() if state.is_over() else 99 * (2 * state.turn - 1), alpha
        limit = beta
        for move in state.moves():
            best = (max, min)[state.turn](best, alphabeta(state.after(move), alpha, beta))
            alpha, beta = (alpha, min(beta, best)) if state.turn else (max(alpha, best), beta)
            if alpha >= beta:
                break
        table[state] = best if best > window else -99, best if best < limit else 99
        return best

    mark = outply.grade(alphabeta)
    assert mark.slip == (None if is_checked else "a bound stored as a value"), mark
    assert is_checked or mark.leaves <= 6


def test_a_function_from_python_is_marked_by_its_name():
    def minimax(state):
        values = [minimax(state.after(move)) for move in state.moves()]
        return (max, min)[state.turn](values) if values else state.utility()

    assert outply.grade(minimax) and not outply.grade(minimax, algorithm="alphabeta")


@pytest.mark.parametrize("left", ["depth - 1", "depth - (turn != -1)"])
def test_a_depth_may_count_chance_or_not(left):
    def expectiminimax(state, depth):
        turn = state.turn
        if state.is_over() or not depth:
            return state.evaluate()
        rest = eval(left, {"depth": depth, "turn": turn})
        values = [expectiminimax(state.after(move), rest) for move in state.moves()]
        if turn == outply.CHANCE:
            return sum(state.odds(move) * value for move, value in enumerate(values))
        return min(values) if turn else max(values)

    mark = outply.grade(expectiminimax, depth=3)
    assert mark and ("counts chance" in mark.convention) == (left == "depth - 1")


def test_a_class_is_marked_whatever_its_files_do(cli, write, tmp_path):
    write("class/ann.py", module(ALPHABETA) + "print('hello')")
    write("class/bo/hw/search.py", "from rules import *\n" + module(ALPHABETA))
    write("class/bo/hw/rules.py", "")
    write("class/=cmd().py", module(MINIMAX))
    write("class/syntax.py", "def search(:")
    write("class/misnamed.py", "def serach(state): pass")
    write("class/quitter.py", "import os\ndef search(state): os._exit(0)")
    write("class/asks.py", "input()")
    write("class/greedy.py", "def search(state):\n    return [0] * 10**9")
    write("class/notes.txt", "Not Python")
    write("marks.csv", "mine")
    done = cli("grade", "class:search")
    assert done.returncode == 1 and "2 of 8 are right" in done.stdout and "hello" not in done.stdout
    assert (tmp_path / "marks.csv").read_text() == "mine"
    with (tmp_path / "marks-2.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {name for name, row in rows.items() if row["score"] == "1"} == {"ann", "bo"}
    assert rows["'=cmd()"]["slip"] == "no cut at all"
    for name, words in [
        ("syntax", "SyntaxError"),
        ("misnamed", "Did you mean 'serach'"),
        ("quitter", "ended its process"),
        ("asks", "EOFError"),
    ]:
        assert words in rows[name]["explanation"]
    results = json.loads((tmp_path / "marks-2.json").read_text())
    assert results["score"] == 2 and [each["max_score"] for each in results["tests"]] == [1] * 8
    assert [cli("grade", f"class/{x}.py:search").returncode for x in ("ann", "syntax")] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.py:search", "There is no file"),
        ("ann.py", "as in ann.py:alphabeta"),
        ("ann.py:search --style list", "Did you mean 'lists'"),
        ("ann.py:search -o marks.xlsx", ".csv"),
    ],
)
def test_bad_input(cli, write, arguments, words):
    write("ann.py", "")
    done = cli("grade", *arguments.split())
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr
