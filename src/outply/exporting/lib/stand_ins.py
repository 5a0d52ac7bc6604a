"""Models of what the drivers call that only Python can run, or that an export has no use for."""

import math
from typing import Any

from outply.algorithms.common.call import Call as FullCall
from outply.algorithms.common.call import Finding
from outply.algorithms.determinization import inference
from outply.algorithms.ismcts.search import IsmctsSearch
from outply.algorithms.mcts import driver as mcts
from outply.algorithms.mcts import search as mcts_search
from outply.algorithms.selective import int_scores
from outply.algorithms.selective.root import techniques_for
from outply.algorithms.solver.root import Solver
from outply.core import game, known_rules, simulated
from outply.exporting.lib import history, runtime, session, stands_for
from outply.native import primitives, record, slots, utility_range
from outply.native.compiler.lib import copying
from outply.native.compiler.lib.intrinsics import ByValue, context, fold, layout, shared
from outply.nn import nnue
from outply.runtime import jobs, observations, rng, rule_errors, table_memory, workspace
from outply.runtime import transposition_table as table
from outply.runtime.options import Settings


class Limits(Settings):
    """The other options keep their defaults, which are then constants."""

    def __init__(self, seconds: Any, depth: Any, nodes: Any, level: Any, seed: Any) -> None:
        object.__setattr__(self, "seconds", seconds)
        object.__setattr__(self, "depth", depth)
        object.__setattr__(self, "nodes", nodes)
        object.__setattr__(self, "level", level)
        object.__setattr__(self, "seed", seed)

    @property
    def memory_mb(self) -> float:
        """Memory must be cleared before it is used, so a short search takes less of it."""
        own = context()
        given = own.memory_bytes / (1 << 20) * own.recipe.memory_share
        return given if self.seconds is None else min(given, 16 + 400 * self.seconds)

    def replaced(self, *, depth: Any, nodes: Any = None, seconds: Any = None, **_: Any) -> Any:
        return Limits(seconds or self.seconds, depth, nodes or self.nodes, self.level, self.seed)


class _Nothing(ByValue):
    def __enter__(self, *_: Any) -> None:
        pass

    __exit__ = __enter__


class _Known(ByValue):
    def of_class(self, function: Any) -> Any:
        return fold(function, context().recipe.game)

    def remember(self, _: Any, make: Any) -> Any:
        return make()


class _Cache:
    def take(self, *_: Any, **__: Any) -> None:
        pass

    put = take


class Call(FullCall):
    exact = interpret = False
    chosen = None

    def __init__(self, state: Any, settings: Limits) -> None:
        self.known, self.cache, self.state, self.settings = _Known(), _Cache(), state, settings
        self.budget = runtime.Budget(settings.seconds, settings.nodes)
        self.only, self.memory, self.earlier_nodes = None, None, 0
        self.tablebase = session.zeroed(1)

    @property
    def has_chance(self) -> bool:
        return context().recipe.has_chance

    @property
    def first(self) -> Any:
        return history.copy_of(context().first)

    def supervise(self, work: Any) -> Any:
        return work()

    def thread_count(self, _: Any) -> int:
        return 1

    def table_for(self, backend: Any, memory_mb: float, **_: Any) -> Any:
        memory = self.memory
        if memory is None:
            memory = self.memory = runtime.TableMemory(backend, self.state, memory_mb)
        memory.age = (memory.age + 1) % table.AGES
        return memory

    def finding(self, answers: Any, nodes: int, algorithm: str, **_: Any) -> Finding:
        return Finding(answers, self.earlier_nodes + nodes, "", True)


def _folded(function: Any) -> None:
    stands_for(function)(lambda *arguments: fold(function, *arguments))


for _function in (
    game.defines,
    game.has_network,
    nnue.has_layers,
    mcts_search.network_figures,
    techniques_for,
):
    _folded(_function)

stands_for(known_rules.known_rules)(lambda _: _Known())
stands_for(rule_errors.blamed)(lambda *_: _Nothing())
stands_for(record.new_words, table_memory.table_words)(lambda count: session.zeroed(count))
stands_for(slots.first_words)(lambda states, slot, _: states[slot].words)
stands_for(game.looks_back)(lambda _: layout("tail") > 0)
stands_for(mcts_search.frozen)(lambda move: move)
stands_for(rule_errors.own_moves)(lambda _, line: line)
stands_for(rule_errors.breach)(lambda status, *_: runtime.breach(status))
stands_for(rule_errors.too_many_moves)(lambda _: session.lack_memory())
stands_for(observations.moves_made)(lambda _: history.moves_made())
stands_for(rng.entropy)(lambda: primitives.float_to_bits(session.now()))
# An export gives a move and its value, but no line and no policy, and keeps nothing between turns.
stands_for(mcts.own_moves, mcts.policy_of, IsmctsSearch.policy, inference.catch_up)(lambda *_: None)
stands_for(Solver._line)(lambda _: ())
stands_for(mcts_search.MonteCarloSearch._line)(lambda self, node: [self._tree.moves[node]])


@stands_for(jobs.Job.run_program)
def _run_program(self: Any, program: Any) -> Any:
    return self._run_on(runtime.Backend(fold(context().recipe.describe, program)))


@stands_for(utility_range.utility_range)
def _utility_range(*_: Any) -> tuple[float, float]:
    low, high = session.facts()[session.LEAST_UTILITY], session.facts()[session.MOST_UTILITY]
    return primitives.bits_to_float(low), primitives.bits_to_float(high)


@stands_for(int_scores.nine_digits)
@shared
def _nine_digits(number: float) -> float:
    """Powers of ten are exact up to 1e22."""
    if not 1e-14 < number < 1e9:
        return number
    scale = 1.0
    while number * scale < 1e8:
        scale *= 10
    return int(number * scale + 0.5) / scale


@stands_for(simulated.setting)
def _setting(state: Any, name: str) -> Any:
    return getattr(state if isinstance(state, simulated.Simulated) else simulated.Simulated, name)


@stands_for(rule_errors.reached)
def _reached(root: Any, moves: Any) -> Any:
    state = copying.copied(root, copying.AS_A_STATE)
    for move in moves:
        state.play(move)
    return state


@stands_for(rule_errors.legal_moves)
def _legal_moves(state: Any, *, candidates_only: bool = False) -> Any:
    is_narrowed = fold(game.defines, type(state), "candidate_moves") and candidates_only
    moves = list(game.hooks.candidate_moves(state)) if is_narrowed else history.moves_of(state)
    if not moves:
        runtime.breach(workspace.NO_MOVES)
    return moves


@shared
def _checked(value: Any, status: int) -> float:
    if value is None or math.isnan(value):
        runtime.breach(status)
    return float(value)


@stands_for(rule_errors.utility)
def _utility(_: Any, __: Any, state: Any) -> Any:
    if not game.is_multiplayer(state):
        return _checked(state.utility(), workspace.BAD_UTILITY)
    values = [_checked(each, workspace.BAD_UTILITY) for each in state.utility()]
    if len(values) != state.players:
        runtime.breach(workspace.BAD_UTILITY)
    return tuple(values)


@stands_for(rule_errors.estimate)
def _estimate(_: Any, __: Any, state: Any) -> Any:
    if not game.is_multiplayer(state):
        return _checked(game.hooks.evaluate(state), workspace.BAD_ESTIMATE)
    if not fold(game.defines, type(state), "evaluate"):
        return tuple([0.0] * state.players)
    return tuple([_checked(each, workspace.BAD_ESTIMATE) for each in game.hooks.evaluate(state)])
