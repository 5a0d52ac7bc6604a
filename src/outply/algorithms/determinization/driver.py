"""Sets determinization up for a kernel, and gives its guesses to Python."""

import contextlib
import math
import random
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from outply.algorithms.common import infosets, merits
from outply.algorithms.common.call import Cache, Call, Driver
from outply.algorithms.determinization import (
    guessing,
    inference,
    markov_chain,
    particle_filter,
    record,
    rejection,
    waypoints,
)
from outply.algorithms.determinization.record import LONGEST, Guesses
from outply.core import hooks, simulated, views
from outply.core.game import CHANCE, Game, defines, has_secrets, is_multiplayer
from outply.core.known_rules import known_rules
from outply.errors import LimitError
from outply.native import primitives
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import observations, rng, rule_errors
from outply.runtime.budget import Budget
from outply.runtime.options import Settings
from outply.runtime.runner import Halted
from outply.runtime.tree_runner import TreeRunner

T = TypeVar("T")

_POOL_MOVES = 1 << 17
_PATIENCE_NODES = {True: 30_000_000, False: 500_000}
"""To find a first guess, compiled or not."""


def program_with(game: type[Game], program: Program) -> Program:
    """With what its guesses need."""
    if not defines(game, "view"):
        return program
    has_model = defines(game, "evaluate") or simulated.move_merits.is_defined(game)
    infers = has_model and issubclass(game, simulated.Simulated) and game.temperature is not None
    kernels = *program.kernels, waypoints.note, *[particle_filter.advance] * infers
    methods = *program.methods, "view", "resample", *(merits.METHODS if infers else ())
    traits = *program.traits, ("has_secrets", True), ("infers", infers)
    return Program(kernels, program.record, tuple(dict.fromkeys(methods)), traits)


def _program_for(game: type[Game]) -> Program:
    program = Program((guessing.draw,), Guesses, infosets.METHODS, merits.traits_of(game))
    return program_with(game, program)


def seed_for(state: Game, seed: int | None) -> int:
    """By the mover's view too, or every turn of a game would meet the same rolls."""
    is_seated = seed is not None and state.turn != CHANCE and has_secrets(state)
    counter = rng.seeded(seed, 0)
    for letter in views.text_of(hooks.view(state, state.turn)) if is_seated else "":
        counter = primitives.mix(counter ^ ord(letter))
    return counter


def seeded(state: Game, seed: int | None) -> random.Random:
    return random.Random(seed_for(state, seed))


def prepare(runner: TreeRunner[Any], backend: Backend, call: Call) -> None:
    """For the threads that the runner has."""
    state = call.state
    runner.configure(player=max(int(state.turn), 0))
    runner.configure(players=hooks.player_count(state) * is_multiplayer(state))
    runner.set_root(state)
    if state.turn == CHANCE or not has_secrets(state):
        runner.configure(method=record.AS_IT_IS)
        return
    infers = runner.leader.infers and "inference" not in call.settings.without
    runner.configure(temperature=simulated.setting(state, "temperature") if infers else 0.0)
    if defines(type(state), "resample"):
        runner.configure(method=record.BY_HOOK)
        if infers:
            inference.catch_up(runner, backend, call)
        return
    with rule_errors.blamed(state):
        moves = observations.history(state, first := call.first)
    runner.set_root(state if moves is None else first)
    runner.configure(waypoints=new_words(2 * len(moves or ()) + 2))
    runner.configure(waypoint_count=runner.run(waypoints.note, moves or ()).waypoint_count)
    method = record.AT_RANDOM if moves is None else record.BY_WAYPOINTS
    runner.configure(method=method, patience=_PATIENCE_NODES[backend.compiled])
    runner.set_root(first)
    for work in runner.records:
        work.pool_room, work.pool = _POOL_MOVES, backend.new_moves(_POOL_MOVES + LONGEST)
        work.pool_ends = new_words(rejection.MOST_GUESSES)
        work.masses = new_words(rejection.MOST_GUESSES)
        work.history = backend.new_moves(2 * LONGEST)
        work.plies = new_words(2 * LONGEST * markov_chain.PLY_WORDS)
        work.pack = backend.new_moves(markov_chain.LARGEST_PACK + 1)
        work.pack_codes = new_words(markov_chain.LARGEST_PACK)


def not_found(state: Game) -> LimitError:
    return LimitError(
        f"Random play from the start of {type(state).__name__} found no state with the mover's "
        "view. Reach the position with after() or --moves, or give the game a resample() hook."
    )


def with_guesses(call: Call, chooser: random.Random, use: Callable[[Iterator[Game]], T]) -> T:
    """The guesses have no end, but asking for one raises Exhausted once time is up."""
    if defines(type(call.state), "resample"):
        return use(_resampled(call.state, call.first, chooser))
    return _Replayer(call, chooser.getrandbits(64), use).run_program(_program_for)


def guess(state: Game, seed: int) -> Game:
    """A state that the mover cannot tell from this one. It holds none of this one's secrets."""
    state, budget = hooks.copy(state), Budget(math.inf, None)
    call = Call(state, known_rules(state), Settings(), budget, Cache(), exact=False)
    with contextlib.closing(call):
        return with_guesses(call, random.Random(seed), next)


def _resampled(state: Game, first: Game, chooser: random.Random) -> Iterator[Game]:
    while True:
        with rule_errors.blamed(state):
            hooks.resample(twin := hooks.copy(state), state.turn, chooser.getrandbits(48))
        vars(twin)[views.PAST] = vars(first)[views.PAST]
        yield twin


class _Replayer(Driver[T]):
    def __init__(self, call: Call, seed: int, use: Callable[[Iterator[Game]], T]) -> None:
        super().__init__(call, call.first)
        self._seed, self._use = seed, use

    def _run_on(self, backend: Backend) -> T:
        self._budget.forgive_compiling()
        with TreeRunner[Guesses](backend, self._budget) as runner:
            runner.leader.rng_state = rng.seeded(self._seed, 0)
            return self._use(self._guesses(runner, backend))

    def _guesses(self, runner: TreeRunner[Guesses], backend: Backend) -> Iterator[Game]:
        prepare(runner, backend, self._call)
        first = self._state
        while True:
            try:
                work = runner.run(guessing.draw)
            except Halted:
                raise not_found(first) from None
            line = rule_errors.own_moves(
                first, [work.moves[x + 1] for x in range(work.guessed_ply)]
            )
            state = rule_errors.reached(first, line)
            vars(state)[views.PAST] = vars(first)[views.PAST].after(*line)
            yield state
