"""Value iteration as a step of `solve`, after expectiminimax has left a fallback."""

import contextlib
import dataclasses

from outply.algorithms.common.call import Call, Driver, Finding
from outply.algorithms.value_iteration.root import PROGRAM, ValueIteration
from outply.native.program import Backend
from outply.runtime.budget import Exhausted


def run(call: Call) -> Finding:
    call.cache.table = None
    call.budget.nodes -= call.earlier_nodes
    return ValueIterationDriver(call).run_program(PROGRAM)


class ValueIterationDriver(Driver[Finding]):
    def _run_on(self, backend: Backend) -> Finding:
        call, earlier = self._call, self._call.so_far()
        assert earlier is not None
        call.budget.forgive_compiling()
        iteration = ValueIteration(backend, self._state, call.budget, self._settings)

        def so_far() -> Finding:
            return dataclasses.replace(earlier, nodes=earlier.nodes + iteration.positions)

        call.so_far = so_far
        with contextlib.suppress(Exhausted):
            if answer := call.supervise(lambda: iteration.solve(call.only)):
                nodes, name = iteration.positions, earlier.algorithm
                return call.finding([answer], nodes, name, compiled=backend.compiled)
        return so_far()
