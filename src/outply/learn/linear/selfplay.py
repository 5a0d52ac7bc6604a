"""Self-play for a linear evaluation: games, and the features of their quiet positions."""

import math
import random
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from outply.algorithms.alphabeta import pvs
from outply.algorithms.alphabeta.portfolio import search_program
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepening
from outply.algorithms.expectiminimax import root, search
from outply.algorithms.selective.root import SelectiveDeepening, techniques_for
from outply.core import hooks, weights
from outply.core.game import CHANCE, Game, is_selective
from outply.native.program import Backend
from outply.runtime import chance, rule_errors, threads
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner

T = TypeVar("T")

_LONGEST_GAME = 300
_TABLE_MB = 2
_DEEPEST = 12


@dataclass
class Episode:
    """One game. Positions whose evaluation says little, as in mid-exchange, have no terms."""

    values: list[float] = field(default_factory=list)
    """What the search thought of each position, for MAX."""
    result: float = 0.5
    """MAX's share of the point."""
    plies: list[int] = field(default_factory=list)
    phases: list[float] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    places: "array[int]" = field(default_factory=lambda: array("h"))
    amounts: "array[float]" = field(default_factory=lambda: array("f"))
    utility: float | None = None
    """Of a game in which nobody searched, so that each value is only `evaluate`'s."""

    def keep(self, state: Game) -> None:
        """Take the terms of the position whose value came last."""
        terms = [term for term in weights.terms(state) if term[1]]
        self.plies.append(len(self.values) - 1)
        self.phases.append(hooks.phase(state))
        self.lengths.append(len(terms))
        self.places.extend([place for place, _ in terms])
        self.amounts.extend([amount for _, amount in terms])


@dataclass(frozen=True)
class RoundSetup:
    """What all the games of a round share."""

    start: Game
    nodes: int
    random_plies: int
    interpret: bool


class Batch(Job[list[T]]):
    """One game for each seed. The rules are compiled and loaded once for all of them."""

    def __init__(self, setup: RoundSetup, seeds: Sequence[str]) -> None:
        super().__init__(setup.start, Budget(None, None), setup.interpret)
        self._seeds, self._nodes, self._random_plies = seeds, setup.nodes, setup.random_plies

    def _run_on(self, backend: Backend) -> list[T]:
        games = (self._play(backend, random.Random(seed)) for seed in self._seeds)
        return threads.run(lambda: list(games))

    def _play(self, backend: Backend, chooser: random.Random) -> T:
        raise NotImplementedError

    def _positions(self, route: list[Any]) -> Iterator[tuple[Game, list[Any]]]:
        """Each with its moves, of which the last has none. The caller adds one to the route."""
        state = self._state
        while not state.is_over() and len(route) < _LONGEST_GAME:
            yield state, rule_errors.legal_moves(state, self._state, route)
            state = hooks.copy(state)
            state.play(route[-1])
        yield state, []


class SelfPlay(Batch[Episode]):
    def run(self) -> list[Episode]:
        self._has_chance = chance.has_chance(self._state)
        program_for = root.program_for if self._has_chance else search_program
        return self.run_program(program_for)

    def _play(self, backend: Backend, chooser: random.Random) -> Episode:
        start, episode, route = self._state, Episode(), list[Any]()
        random_plies = chooser.randint(self._random_plies // 2, self._random_plies)
        memory = TableMemory(backend, start, _TABLE_MB)
        with (
            TreeRunner[Any](backend, self._budget, memory) as runner,
            rule_errors.blamed(start, route),
        ):
            for state, moves in self._positions(route):
                if not moves:
                    break
                chooser.shuffle(moves)
                move = moves[0]
                if state.turn == CHANCE:
                    move = chance.random_move(state, chooser, start, route)
                    if episode.values:
                        episode.keep(state)
                elif len(route) >= random_plies:
                    memory.begin_search()
                    runner.set_root(state, start, tuple(route))
                    answer = self._search(runner, state, moves)
                    utility, estimate = (-part if state.turn else part for part in answer.score)
                    if utility:
                        episode.result = float(utility > 0)
                        return episode
                    move = rule_errors.own_move(state, answer.line[0], moves)
                    episode.values.append(estimate)
                    if not hooks.in_danger(state) and not hooks.move_gain(state, move):
                        episode.keep(state)
                route.append(move)
            if state.is_over() and (utility := rule_errors.utility(start, route, state)):
                episode.result = float(utility > 0)
        return episode

    def _search(self, runner: TreeRunner[Any], state: Game, moves: list[Any]) -> Answer:
        """Whole depths, until half of the nodes have gone."""
        deepening: Deepening
        if is_selective(type(state)) and not self._has_chance:
            deepening = SelectiveDeepening(
                *(runner, state, moves),
                last_depth=_DEEPEST,
                most_utility=math.inf,
                techniques=self._known.of_class(techniques_for),
            )
        else:
            kernel = search.deepen if self._has_chance else pvs.deepen
            deepening = Deepening(runner, kernel, state, moves, last_depth=_DEEPEST)
        enough = runner.nodes + math.ceil(self._nodes / 2)
        while runner.nodes < enough and deepening.guessed and deepening.may_go_on():
            deepening.deepen(pause=enough)
        return deepening.answers[0]
