"""Self-play for a network: a batch of games, as a job that gives their examples."""

import abc
import dataclasses
import math
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from outply.algorithms.expectiminimax import root
from outply.algorithms.maxn import root as maxn
from outply.algorithms.maxn.record import EVERYONE
from outply.algorithms.mcts import search as mcts
from outply.algorithms.mcts import tree
from outply.algorithms.selfplay import batched_games, epsilon_greedy, game_log, vector_greedy
from outply.core import hooks
from outply.core.game import Game, is_multiplayer, looks_back
from outply.learn.neural import examples
from outply.learn.neural.design import Extent
from outply.learn.neural.examples import Examples
from outply.native.primitives import TERM_WORDS
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.native.utility_range import utility_range
from outply.nn.network import network_of
from outply.runtime import chance, rng, threads
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.runner import Runner
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner

_EXAMPLE_WORDS = 1 << 21
_OPTIONS_PER_GAME = 1 << 15
_TABLE_MB = 2
_RANDOM_PLIES = 8
_TRACE_PLIES = 60
"""A game with a limit of many times as many plies needs a λ near 1, to carry its result back."""


@dataclass(frozen=True)
class RoundSetup:
    """What all the batches of a round share."""

    start: Game
    extent: Extent
    effort: int
    """For each move: simulations if the network has a policy, and otherwise a depth."""
    interpret: bool


Batch = tuple[int, int, int]
"""The run's seed, the number of the first game, and how many games."""


def self_play(setup: RoundSetup, batch: Batch) -> "SelfPlay":
    kind = _ByTreeSearch if network_of(type(setup.start)).has_policy else _ByCutOff
    return (_ByMaxn if is_multiplayer(setup.start) else kind)(setup, batch)


class SelfPlay(Job[Examples]):
    def __init__(self, setup: RoundSetup, batch: Batch) -> None:
        super().__init__(setup.start, Budget(None, None), setup.interpret)
        self._extent, self._effort = setup.extent, setup.effort
        self._seed, self._first, self._games = batch

    def run(self) -> Examples:
        program = self._program()
        kernels = (*program.kernels, game_log.write_examples)
        methods = (*program.methods, "symmetries", "network_side")
        return self.run_program(dataclasses.replace(program, kernels=kernels, methods=methods))

    @abc.abstractmethod
    def _program(self) -> Program: ...

    @abc.abstractmethod
    def _play(self, backend: Backend) -> game_log.Log: ...

    def _run_on(self, backend: Backend) -> Examples:
        # Kernels need the pool's deep stacks.
        return threads.run(lambda: self._examples(backend, self._play(backend)))

    def _open_log(self, work: game_log.Log, backend: Backend, option_room: int) -> None:
        work.longest, work.option_room = self._extent.longest, option_room
        work.played = backend.new_moves(self._games * work.longest)
        work.notes = new_words(self._games * work.longest * game_log.NOTE_WORDS)
        work.lengths, work.option_shares = new_words(self._games), new_words(option_room + 1)
        work.options = backend.new_moves(option_room + 1)

    def _examples(self, backend: Backend, work: Any) -> Examples:
        writer = _ExampleWriter(backend, self._budget, self._state)
        writer.methods = ("evaluate",)
        work.copies = backend.new_states(2 + work.longest * looks_back(self._state))
        work.copies[0], work.room, parts = self._state, _EXAMPLE_WORDS, []
        work.examples, work.inputs, work.outputs = (new_words(work.room) for _ in range(3))
        for work.game in range(self._games):
            for work.symmetry in range(game_log.AS_PLAYED, self._extent.symmetries):
                if self._budget.stopped:
                    raise Exhausted
                writer.call(game_log.write_examples, work)
                used = game_log.example_words(work) * work.example_count // 2
                if 4 * max(work.input_count, work.output_count, used) > work.room:
                    parts.append(_take_examples(work))
        return examples.joined([*parts, _take_examples(work)])


def _played(work: game_log.Log, plies: int) -> list[Any]:
    return [work.played[work.game * work.longest + ply] for ply in range(plies)]


class _ExampleWriter(Runner[game_log.Log]):
    def _line(self, work: game_log.Log) -> list[Any]:
        return _played(work, work.written_ply + 1)


class _LaneRunner(mcts.PlayoutRunner):
    def _line(self, work: Any) -> list[Any]:
        return _played(work, work.lengths[work.game]) + super()._line(work)


def _take_examples(work: Any) -> Examples:
    width = game_log.example_words(work)
    rows = np.asarray(work.examples)[: width * work.example_count].reshape(-1, width)
    inputs, outputs, targets = rows[:, 0], rows[:, 1], rows[:, game_log.FIRST_TARGET :]
    work.example_count = work.input_count = work.output_count = 0
    return Examples(
        *examples.padded(inputs, work.inputs, np.float32),
        *examples.padded(outputs, work.outputs, np.float16),
        targets.view(np.float64).astype(np.float32),
    )


class _ByCutOff(SelfPlay):
    def _program(self) -> Program:
        program = root.program_for(type(self._state))
        return dataclasses.replace(
            program, kernels=(epsilon_greedy.play_game,), record=epsilon_greedy.GreedyGame
        )

    def _play(self, backend: Backend) -> game_log.Log:
        memory = TableMemory(backend, self._state, _TABLE_MB)
        with TreeRunner[Any](backend, self._budget, memory) as runner:
            self._open_log(runner.leader, backend, 0)
            runner.set_root(self._state)
            runner.configure(epsilon=self._epsilon(), depth=self._effort, **self._own_settings())
            for game in range(self._games):
                throws = rng.seeded(self._seed, self._first + game)
                runner.run(backend.program.kernels[0], game=game, rng_state=throws)
        return cast(game_log.Log, runner.leader)

    def _own_settings(self) -> dict[str, Any]:
        return {"star1": True, "star2": True}

    def _epsilon(self) -> float:
        """Dice explore a wide game. In a narrow one, a side may never learn to throw them."""
        if not chance.has_chance(self._state):
            return 0.1
        return max(0.01, min(0.4 / self._extent.widest, 0.2))


class _ByMaxn(_ByCutOff):
    def _program(self) -> Program:
        program = maxn.program_for(type(self._state))
        return dataclasses.replace(
            program, kernels=(vector_greedy.play_game,), record=vector_greedy.VectorGame
        )

    def _own_settings(self) -> dict[str, Any]:
        players, longest = hooks.player_count(self._state), self._extent.longest
        return {
            "players": players,
            "vector_size": players,
            "vectors": new_words(self._games * longest * players),
            "seat": EVERYONE,
            "max_total": math.inf,
            "has_chance": True,
            "trust": max(1 - _TRACE_PLIES / longest, 0.6),
        }


class _ByTreeSearch(SelfPlay):
    def _program(self) -> Program:
        program = mcts.program_for(type(self._state))
        return dataclasses.replace(
            program, kernels=(batched_games.play_games,), record=batched_games.Lanes
        )

    def _play(self, backend: Backend) -> game_log.Log:
        state, games = self._state, self._games
        runner = _LaneRunner(backend, self._budget, state)
        work = cast(batched_games.Lanes, runner.new_simulator(self._seed, self._first))
        self._open_log(work, backend, games * _OPTIONS_PER_GAME)
        work.states = backend.new_states(
            work.slot_count + games * (1 + work.longest * looks_back(state))
        )
        work.states[tree.START], work.keeps_all = state, True
        work.least_utility, work.most_utility = utility_range(
            state, backend.rules, backend.has_fixed_lists
        )
        work.budget, work.lane_count, work.sharpness = self._effort, games, 1.0
        work.lane_words = batched_games.LANE_WORDS + work.budget
        work.lane_nodes = (work.budget + 8) * self._extent.widest + 1024
        work.most_random_plies = 0 if chance.has_chance(state) else _RANDOM_PLIES
        work.lanes, work.terms = new_words(games * work.lane_words), new_words(games * TERM_WORDS)
        work.nodes = new_words(games * work.lane_nodes * tree.HOOKED_WORDS)
        work.tree_moves = backend.new_moves(games * work.lane_nodes)
        work.used = new_words(1)
        work.used[0] = work.capacity = 1 << 60  # Each lane has its nodes, and there are no more.
        if not runner.call(batched_games.play_games, work):
            raise Exhausted
        return work
