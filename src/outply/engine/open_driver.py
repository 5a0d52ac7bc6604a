"""The step that hands a position with no secrets left to a search for open games."""

from outply.algorithms.common.call import Call
from outply.core import hooks
from outply.engine.open_search import without_view
from outply.runtime import rule_errors


def lay_open(call: Call) -> None:
    with rule_errors.blamed(call.state):
        state = hooks.copy(call.state)
        hooks.resample(state, state.turn, 0)  # The position may leave out what can be worked out.
    call.turn_to(without_view(state))
