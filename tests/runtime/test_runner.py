"""An algorithm brings its own record, and the runner gives it room to grow."""

import pytest

import outply
from outply.native.interpreted import InterpretedBackend
from outply.native.primitives import Words
from outply.native.program import Program
from outply.native.reachability import analyse_rules
from outply.runtime import nodes
from outply.runtime.budget import Budget
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import ROOT_MOVE, Workspace, fixed, per_slot


class Wide(outply.Game):
    """Its second position has more moves than any buffer starts with room for."""

    always_interpret = True
    plies: int = 0

    def moves(self):
        return range(1500 if self.plies == 1 else 2)

    def play(self, move):
        self.plies, self.turn = self.plies + 1, 1 - self.turn

    def is_over(self):
        return self.plies == 3

    def utility(self):
        return 0


class Widths(Workspace):
    calls: Words = fixed(1)
    marks: Words = per_slot(2)
    width: int


def measure(work):
    nodes.begin(work)
    work.calls[0] += 1
    child = nodes.make_child(work, 0, ROOT_MOVE, 1, 0)
    work.width = nodes.list_moves(work, child, 1, ROOT_MOVE + 1, True)


@pytest.fixture
def runner():
    state, program = Wide(), Program((measure,), Widths, ("moves", "play"))
    backend = InterpretedBackend(program, state, analyse_rules(state, program.methods))
    with TreeRunner(backend, Budget(None, None)) as runner:
        runner.set_root(state)
        yield runner


def test_buffers_grow_with_the_slots_and_fixed_ones_are_kept(runner):
    work = runner.run(measure, [0])
    assert (work.width, work.calls[0]) == (1500, 2)
    assert len(work.marks) == 2 * work.slot_count > 3000


def test_a_setting_that_the_record_lacks_is_refused(runner):
    with pytest.raises(AssertionError, match="Widths has no field depth"):
        runner.run(measure, [0], depth=3)


@pytest.mark.parametrize("threads", [1, 3])
def test_playouts_go_on_after_an_overflow(threads):
    assert outply.search(Wide(), algorithm="mcts", nodes=30, threads=threads).nodes == 30
