"""Dispatch is a pure function, and the plan that it shows is the one that runs."""

import pytest

import outply
from outply.algorithms.registry import ALGORITHMS
from outply.core.game_info import GameInfo
from outply.core.hooks import Group
from outply.engine import search_job
from outply.engine.dispatch import dispatch
from outply.engine.options import Options
from outply.runtime.options import OPTIONS, Settings

PLAIN = GameInfo(title="Plain")


@pytest.mark.parametrize(
    ("facts", "options", "exact", "algorithm", "reason"),
    [
        ({}, {}, False, "mcts", "no evaluate"),
        ({}, {"depth": 3}, False, "alphabeta", "depth"),
        ({}, {"depth": 3, "level": 2}, False, "mcts", "no evaluate"),
        ({}, {}, True, "alphabeta", "proof"),
        ({}, {"algorithm": "retrograde"}, True, "retrograde", "asked for"),
        ({"has_evaluation": True}, {}, False, "alphabeta", "an evaluate"),
        ({"has_evaluation": True, "has_policy": True}, {}, False, "mcts", "policy"),
        ({"hook_groups": {Group.SELECTIVE}}, {}, False, "alphabeta", "selective"),
        ({"has_chance": True}, {}, False, "mcts", "no evaluate"),
        ({"has_chance": True}, {}, True, "expectiminimax", "chance"),
        ({"has_secrets": True}, {}, False, "cfr", "hidden"),
        ({"has_secrets": True}, {"strategy": "s.json"}, False, "cfr", "strategy"),
        ({"is_over": True}, {}, False, "alphabeta", "over"),
    ],
)
def test_the_choice_and_its_reason(facts, options, exact, algorithm, reason):
    game = PLAIN._replace(**facts)
    plan = dispatch(game, Settings().updated(options), exact=exact)
    assert plan.algorithm == algorithm and reason in str(plan)
    assert all(callable(search_job.step_named(name)) for name in plan.steps)


@pytest.mark.parametrize("game", ["tictactoe", "pig", "kuhn"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_algorithm_runs_or_names_those_that_would(algorithm, game):
    state, options = outply.load(game), {"algorithm": algorithm, "nodes": 20_000, "seconds": 0.2}
    try:
        plan = outply.plan(state, **options)
    except outply.UnsuitableGameError as error:
        for other in str(error).rpartition("Use ")[2].rstrip(".").split(" or "):
            assert outply.plan(state, algorithm=other).algorithm == other
    else:
        ran = outply.search(state, interpret=True, **options).algorithm
        assert plan.algorithm == algorithm or f"{algorithm} is minimax" in plan.reason
        assert ran in (plan.algorithm, "alphabeta", "ismcts" if algorithm == "pimc" else "")


def test_the_command_line_shows_the_plan(cli):
    assert cli("best", "go", "--plan").stdout.startswith("mcts, because")
    assert cli("solve", "pig", "--plan").stdout.startswith("expectiminimax, because")


def test_type_checkers_know_every_option():
    assert Options.__annotations__.keys() == OPTIONS.keys()
