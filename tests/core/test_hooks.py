"""The table of hooks, and what reads it."""

import re

import pytest
from conftest import ROOT

import outply
from outply.core import hooks
from outply.core.game import defines, has_secrets
from outply.core.identity import identity_of
from outply.games.nim import Nim

WITH_PARAMETERS = [name for name, hook in hooks.TABLE.items() if hook.parameters]


class Countdown(outply.Game):
    left: int = 4

    def moves(self):
        return [n for n in (1, 2) if n <= self.left]

    def play(self, move):
        self.left -= move
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 1 if self.turn == 1 else -1


def with_method(name, parameters):
    bases = Countdown, hooks.TABLE[name].base
    return type("Mine", bases, {name: eval(f"lambda self, {', '.join(parameters)}: 0")})


def test_the_reference_lists_each_group_in_one_row():
    page = (ROOT / "docs" / "reference" / "interface.md").read_text(encoding="utf-8")
    table = page.partition("## A game's members")[2].partition("\n## ")[0]
    rows = [set(re.findall(r"`(\w+)`", line)) & hooks.TABLE.keys() for line in table.splitlines()]
    assert sorted(map(sorted, filter(None, rows))) == sorted(
        sorted(hooks.names(group)) for group in hooks.Group
    )


def test_each_hook_is_described_in_a_sentence():
    assert [hook for hook in hooks.TABLE.values() if not hook.description.endswith(".")] == []


def test_only_the_hooks_of_the_first_release_go_by_name_alone():
    assert sum(hook.base is outply.Game for hook in hooks.TABLE.values()) == 41


def test_an_auxiliary_hook_switches_nothing_on():
    assert not hooks.uses(with_method("rough_key", []), hooks.Group.SELECTIVE)
    assert hooks.uses(with_method("in_danger", []), hooks.Group.SELECTIVE)


@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_a_method_that_needs_no_argument_is_a_hook_only_by_its_parameters_name(name):
    parameters = hooks.TABLE[name].parameters
    assert not defines(with_method(name, [f"other_{x}=False" for x in parameters]), name)
    assert defines(with_method(name, [f"{x}=0" for x in parameters]), name)
    assert defines(with_method(name, [f"other_{x}" for x in parameters]), name)


def test_a_view_that_draws_the_board_hides_nothing():
    state = with_method("view", ["colour=False"])()
    assert not has_secrets(state)
    result = outply.solve(state, interpret=True)
    assert (result.move, result.value, result.strategy) == (1, 1, None)
    assert has_secrets(with_method("view", ["player=0"])())


def test_features_without_weights_may_be_the_games_own():
    class Mine(Countdown):
        def features(self):
            return ["small", "quick"]

    with pytest.raises(outply.RulesError, match="method of your own, rename it"):
        outply.search(Mine(), depth=1, interpret=True)


def test_a_new_hook_counts_only_where_it_is_declared(monkeypatch):
    class Unaware(Nim):
        def is_quiet(self):
            return "its own"

    before = identity_of(Unaware()).digest
    monkeypatch.setattr(hooks, "TABLE", dict(hooks.TABLE))
    is_quiet = hooks.Hook("is_quiet", hooks.Group.SELECTIVE, declared_by="Quiescent")

    @hooks.declaration
    class Quiescent(outply.Game):
        def is_quiet(self) -> bool:
            return True

    class Aware(Quiescent, Nim):
        def is_quiet(self):
            return False

    assert (is_quiet(Nim()), is_quiet(Unaware()), is_quiet(Aware())) == (True, True, False)
    assert not defines(Unaware, "is_quiet") and hooks.uses(Aware, hooks.Group.SELECTIVE)
    assert identity_of(Unaware()).digest == before
