"""Plays a strategy that the caller has given, in place of a search."""

import dataclasses
import os
from pathlib import Path

from outply.algorithms.cfr import equilibrium
from outply.algorithms.cfr.driver import mixed_move
from outply.algorithms.common.call import Call, Finding
from outply.core import fields, hooks
from outply.core.game import CHANCE
from outply.core.identity import digest_of_file
from outply.engine.strategy import Strategy
from outply.native.interpreted import InterpretedBackend
from outply.native.reachability import analyse_rules
from outply.runtime import rule_errors


def run(call: Call) -> Finding | None:
    """None at a view that a sampled strategy lacks."""
    given, state = call.settings.strategy, call.state
    given = given if isinstance(given, Strategy) else _loaded(call, given)
    with rule_errors.blamed(state):
        if state.turn != CHANCE and given._lacks(state):
            return None
        policy = {} if state.turn == CHANCE else given.policy(state)
    advice = [(move, share, given.value) for move, share in policy.items()]
    found = mixed_move(call, advice, given.value, 0, compiled=False)
    return dataclasses.replace(found, exploitability=given.exploitability)


def _loaded(call: Call, path: str | os.PathLike[str]) -> Strategy:
    """The last call's, if the file's content and the rules are the same."""
    first, program = hooks.copy(call.first), equilibrium.program_for(type(call.first))
    rules, file = analyse_rules(first, (*program.methods, "move_name")), Path(path).expanduser()
    key = (
        # A pipe can be read only once.
        digest_of_file(file) if os.path.isfile(file) else object(),  # noqa: PTH113
        InterpretedBackend(program, first, rules).identity,
        fields.key_of(vars(first)),
    )
    found: Strategy | None = call.cache.take("strategy", key)
    found = Strategy.load(path, call.state) if found is None else found
    call.cache.put("strategy", key, found, is_final=True)
    return found
