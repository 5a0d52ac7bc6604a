"""OpenSpiel's parameters, which it takes only in their own types."""

import numpy as np
import pytest
from conftest import oracle

import outply
from outply.cli.arguments import load_state


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("go", ["board_size=3.0", "komi=7"], {"board_size": 3, "komi": 7.0}),
        ("nim", ["pile_sizes=5", "is_misere=0"], {"pile_sizes": "5", "is_misere": False}),
        ("nim", ["pile_sizes='2;3'", "is_misere=false"], {"pile_sizes": "2;3", "is_misere": False}),
    ],
)
def test_settings_take_the_types_of_the_defaults(name, settings, expected):
    game = oracle("pyspiel").load_game(name, expected)
    assert str(load_state(f"openspiel:{name}", None, None, settings).rules.game) == str(game)


def test_python_values_are_converted_only_where_nothing_is_lost():
    oracle("pyspiel")
    assert len(outply.load("openspiel:go", board_size=np.int64(3), komi=7).moves()) == 10
    assert len(outply.load("openspiel:nim", pile_sizes=5).moves()) == 5
    for value in (3.5, "big", float("nan"), [3]):
        with pytest.raises(outply.OptionError, match="board_size must be a whole number"):
            outply.load("openspiel:go", board_size=value)
    with pytest.raises(outply.OptionError, match="is_misere must be true or false"):
        outply.load("openspiel:nim", is_misere=2)
