"""A batch of self-play games for an NNUE, as a job that gives a block for the store."""

import dataclasses
import math
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from outply.algorithms.alphabeta.portfolio import search_program
from outply.algorithms.expectiminimax import root
from outply.algorithms.selective import root as selective
from outply.algorithms.selfplay import shallow_games
from outply.algorithms.selfplay.shallow_games import (
    ESTIMATE,
    IS_RANDOM,
    IS_THROW,
    KIND,
    NOTE_WORDS,
    SEEN_UTILITY,
)
from outply.core.game import REQUIRED_METHODS, Game, looks_back
from outply.learn.neural.design import Extent
from outply.learn.nnue import store
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.nn.nnue import Nnue, is_nnue, nnue_of
from outply.runtime import chance, rng, threads
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.runner import Runner
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner

_TABLE_MB = 1
_DEEPEST = 30
_LAMBDA = 0.95
_DECISIVE, _PLAYED_OUT = math.atanh(0.95), 5
"""A game is adjudicated at that value, since little is learned beyond it. One in so many is not."""
_WRITING = Program(
    (shallow_games.write_rows,),
    shallow_games.Writing,
    (*REQUIRED_METHODS, "evaluate", "symmetries", "network_side"),
)


@dataclass(frozen=True)
class Setup:
    """What all the batches of a generation share."""

    player: Game
    """The start, with the evaluation that plays."""
    reader: Game
    """The start, with a network whose inputs are wanted."""
    is_blind: bool
    """Whether the player knows nothing yet, so that only results can be learned from."""
    extent: Extent
    nodes: int
    interpret: bool


class Played(NamedTuple):
    moves: list[Any]
    notes: Any
    result: float
    is_adjudicated: bool


class SelfPlay(Job[Any]):
    def __init__(self, setup: Setup, batch: tuple[int, int, int]) -> None:
        """The batch is the run's seed, the number of the first game, and how many games."""
        super().__init__(setup.player, Budget(None, None), setup.interpret)
        self._setup, (self._seed, self._first, self._games) = setup, batch

    def run(self) -> bytes:
        game, self._has_chance = type(self._state), chance.has_chance(self._state)
        played: list[Played] = self.run_program(self._program(game))
        network = nnue_of(type(self._setup.reader))
        targets = _targets(played, network, is_own=is_nnue(game), is_blind=self._setup.is_blind)
        rows = _Writer(self._setup, self._budget, played, targets).run_program(_WRITING)
        return store.pack(rows, self._games)

    def _program(self, game: type[Game]) -> Program:
        kind: Any = shallow_games.play_selective, shallow_games.SelectiveGame
        program = search_program(game, is_for_selective=True)
        if self._has_chance:
            kind = shallow_games.play_with_chance, shallow_games.ChanceGame
            program = root.program_for(game)
        methods = (*program.methods, "in_danger", "move_gain")
        return dataclasses.replace(program, kernels=kind[:1], record=kind[1], methods=methods)

    def _run_on(self, backend: Backend) -> list[Played]:
        return threads.run(lambda: self._play(backend))  # Kernels need the pool's deep stacks.

    def _play(self, backend: Backend) -> list[Played]:
        state, extent, played = self._state, self._setup.extent, []
        memory = TableMemory(backend, state, _TABLE_MB)
        with _GameRunner(backend, self._budget, memory) as runner:
            work = runner.leader
            _make_room(work, backend, state, extent.longest)
            runner.set_root(state)
            runner.configure(line_count=1, width=1, last_depth=_DEEPEST, longest=extent.longest)
            if self._has_chance:
                runner.configure(star1=True, star2=True)
            else:
                selective.configure(runner, state, math.inf, selective.techniques_for(type(state)))
            most = 0 if self._has_chance else extent.random_plies
            decisive = _DECISIVE * nnue_of(type(state)).unit if is_nnue(type(state)) else 0
            for number in range(self._first, self._first + self._games):
                work.decisive = decisive if decisive and number % _PLAYED_OUT else math.inf
                work.length, work.rng_state = 0, rng.seeded(self._seed, number)
                work.random_plies = random.Random(work.rng_state).randint(most // 2, most)
                runner.run(backend.program.kernels[0], move_nodes=self._setup.nodes)
                notes = np.array(work.notes[: NOTE_WORDS * work.length]).reshape(-1, NOTE_WORDS)
                is_adjudicated = work.decided_plies >= shallow_games.DECIDING_PLIES
                played.append(Played(_moves(work, work.length), notes, work.result, is_adjudicated))
        return played


def _make_room(work: Any, backend: Backend, start: Game, longest: int) -> None:
    work.played, work.notes = backend.new_moves(longest), new_words(longest * NOTE_WORDS)
    work.copies = backend.new_states(2 + longest * looks_back(start))
    work.copies[0] = start


def _moves(work: Any, plies: int) -> list[Any]:
    return [work.played[ply] for ply in range(plies)]


class _GameRunner(TreeRunner[Any]):
    def locate(self, work: Any) -> tuple[Game, list[Any]]:
        origin, line = super().locate(work)
        return origin, _moves(work, work.length) + line


class _RowRunner(Runner[Any]):
    def _line(self, work: Any) -> list[Any]:
        return _moves(work, work.written_ply + 1)


class _Writer(Job[Any]):
    def __init__(
        self, setup: Setup, budget: Budget, played: list[Played], targets: list[Any]
    ) -> None:
        super().__init__(setup.reader, budget, setup.interpret)
        self._extent, self._games = setup.extent, list(zip(played, targets, strict=True))

    def _run_on(self, backend: Backend) -> Any:
        return threads.run(lambda: np.concatenate(list(self._rows(backend))))

    def _rows(self, backend: Backend) -> Any:
        runner, longest = _RowRunner(backend, self._budget, self._state), self._extent.longest
        work = runner.new_record()
        _make_room(work, backend, self._state, longest)
        work.row_words = width = nnue_of(type(self._state)).words + 1
        work.moves, work.rows = backend.new_moves(1), new_words(width * longest + 1)
        for game, targets in self._games:
            work.length = len(game.moves)
            np.asarray(work.notes)[: game.notes.size] = game.notes.ravel()
            for ply, move in enumerate(game.moves):
                work.played[ply] = move
            for work.symmetry in range(-1, self._extent.symmetries):
                work.row_count = 0
                if self._budget.stopped or not runner.call(shallow_games.write_rows, work):
                    raise Exhausted
                rows = np.array(work.rows[: width * work.row_count]).reshape(-1, width)
                marks = rows[:, -1]
                own = targets[marks >> 2] * np.where(marks & 2, -1, 1)[:, None]
                rows[:, -1] = store.labels(own[:, 0], own[:, 1], marks & 1)
                yield rows


def _targets(played: list[Played], network: Nnue, *, is_own: bool, is_blind: bool) -> list[Any]:
    """For each ply, from -1 to 1 for MAX: the search's value, and its λ-return."""
    scores = [each.notes[:, [SEEN_UTILITY, ESTIMATE]].view(np.float64) for each in played]
    results = np.clip([each.result / network.scale for each in played], -1, 1)
    unit = network.unit if is_own else _fitted_unit(scores, np.nan_to_num(results))
    targets = []
    for game, score, result in zip(played, scores, results, strict=True):
        utilities, estimates = score.T
        guesses = np.tanh(estimates / unit) if unit else estimates / network.scale
        values = np.where(utilities != 0, utilities / network.scale, guesses).clip(-1, 1).tolist()
        kinds, rows = game.notes[:, KIND].tolist(), []
        value = later = 0.0 if math.isnan(result) else float(result)
        if game.is_adjudicated:
            value = later = values[-1]
        for seen, kind in zip(values[::-1], kinds[::-1], strict=True):
            if kind != IS_THROW and not is_blind:
                # What follows a random move says nothing of the position before it.
                value, later = seen, seen + (0 if kind & IS_RANDOM else _LAMBDA) * (later - seen)
            rows.append((value, later))
        targets.append(np.array(rows[::-1]))
    return targets


def _fitted_unit(scores: list[Any], results: Any) -> float:
    """A game's own estimates have any scale. This is the one at which they foretell results."""
    utilities, estimates = np.concatenate(scores).T
    outcomes = np.repeat(results, list(map(len, scores)))
    is_guess = (utilities == 0) & (estimates != 0)
    if not is_guess.any():
        return 1.0
    estimates, outcomes = estimates[is_guess], outcomes[is_guess]
    units = np.median(abs(estimates)) * 2 ** np.arange(-2, 6, 0.125)
    errors = [((np.tanh(estimates / unit) - outcomes) ** 2).sum() for unit in units]
    return float(units[np.argmin(errors)])
