"""The games and the notebook in examples/."""

import ast
import json
import random

import oracles
import pytest
from conftest import ROOT, oracle

import outply

EXAMPLES = ROOT / "examples"


def test_othellos_perft():
    state = outply.load(EXAMPLES / "othello.py")
    published = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]  # OEIS A124004
    assert [outply.perft(state, depth) for depth in range(1, 10)] == published


@pytest.mark.parametrize("number", range(1, 20))
def test_othellos_endings(number, data):
    line = (data / "othello" / "fforum-1-19.obf").read_text().splitlines()[number - 1]
    position, best, *_ = line.split(";")
    state = outply.load(EXAMPLES / "othello.py", position)
    result = outply.solve(state)
    assert result.exact and result.value * (-1 if state.turn else 1) == int(best.partition(":")[2])


@pytest.mark.parametrize(("example", "name"), [("kalah.py", "mancala"), ("othello.py", "othello")])
def test_the_rules_are_openspiels(example, name):
    game, chooser = oracle("pyspiel").load_game(name), random.Random(0)
    for _ in range(20):
        state, spiel = outply.load(EXAMPLES / example), game.new_initial_state()
        while not spiel.is_terminal():
            moves = state.moves()
            assert (state.is_over(), state.turn) == (False, spiel.current_player())
            assert len(moves) == len(spiel.legal_actions())
            place = chooser.randrange(len(moves))
            state = state.after(moves[place])
            spiel.apply_action(spiel.legal_actions()[place])
        assert state.is_over() and max(-1, min(state.utility(), 1)) == spiel.returns()[0]


def test_ultimate_tictactoe():
    state = outply.load(EXAMPLES / "ultimate_tictactoe.py")
    # After the 9 moves that name their own board, that board has a cell fewer.
    assert [outply.perft(state, depth) for depth in (1, 2)] == [81, 72 * 9 + 9 * 8]
    assert outply.perft(state.after((4, 4)), 4) == oracles.perft(state.after((4, 4)), 4)


def run_notebook(name, namespace):
    """Each cell's stored outputs, with the value of its last line."""
    for cell in json.loads((EXAMPLES / name).read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
            exec(compile(code, "<cell>", "exec"), namespace)
            value = last and eval(compile(ast.Expression(last), "<cell>", "eval"), namespace)
            yield cell["outputs"], value


def test_the_lecture_runs_and_shows_what_it_has_stored():
    cells = list(run_notebook("lecture.ipynb", {"__name__": "notebook"}))
    for (output,), value in cells:
        assert "".join(output["data"]["text/plain"]) == repr(value)
        if isinstance(value, outply.Trace):
            assert "".join(output["data"]["image/svg+xml"]) == value._repr_svg_()
    assert sum(isinstance(value, outply.Trace) for _, value in cells) >= 5


def test_the_notebook_runs():
    namespace = {"__name__": "notebook"}
    list(run_notebook("your_own_game.ipynb", namespace))
    assert namespace["report"] and not namespace["report"].warnings
    # Chomp is a first-player win on any rectangle, by strategy stealing.
    assert (namespace["result"].value, namespace["result"].compiled) == (1, True)
