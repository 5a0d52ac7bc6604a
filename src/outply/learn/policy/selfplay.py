"""Self-play by MCTS: the features of each position's moves, and their shares of the visits."""

import math
import random
from typing import Any

from outply.algorithms.mcts.driver import own_moves, policy_of
from outply.algorithms.mcts.search import MonteCarloSearch, PlayoutRunner, SearchTree, program_for
from outply.core.game import CHANCE, Game
from outply.core.weighted_moves import move_features
from outply.learn.linear.selfplay import Batch
from outply.learn.policy.fitting import Choices
from outply.native.program import Backend
from outply.runtime import chance, rule_errors, validation
from outply.runtime.budget import Exhausted

_TREE_MB = 32
_RANDOM_PLIES = 2
_DECIDED = 0.8
"""Of the way from an even result to the best one. From there on, any move will do."""


class SelfPlay(Batch[Choices]):
    def run(self) -> list[Choices]:
        self._has_chance = chance.has_chance(self._state)
        return self.run_program(program_for)

    def _play(self, backend: Backend, chooser: random.Random) -> Choices:
        start, route, positions = self._state, list[Any](), list[Any]()
        with rule_errors.blamed(start, route):
            for state, moves in self._positions(route):
                if not moves:
                    break
                if state.turn == CHANCE:
                    move = chance.random_move(state, chooser, start, route)
                else:
                    rows = [list(move_features(state, each)) for each in moves]
                    validation.require_places(state, rows)
                    shares, is_decided = self._search(backend, state, chooser.getrandbits(60))
                    # Squares count for less of the visits that only explored.
                    total = sum(each * each for each in shares)
                    positions.append((rows, [each * each / total for each in shares]))
                    if is_decided:
                        break
                    best = moves[shares.index(max(shares))]
                    move = chooser.choice(moves) if len(route) < _RANDOM_PLIES else best
                route.append(move)
        return Choices.of(positions)

    def _search(self, backend: Backend, state: Game, seed: int) -> tuple[list[float], bool]:
        """Each move's share of the visits, and whether the game is as good as decided."""
        runner, tree = (
            PlayoutRunner(backend, self._budget, state),
            SearchTree(backend, state, _TREE_MB),
        )
        bounds = -math.inf, math.inf
        search = MonteCarloSearch(runner, tree, bounds, seed, 1, has_chance=self._has_chance)
        search.expand_root(None)
        lowest, highest, _ = search.run(self._nodes).results
        if self._budget.stopped:
            raise Exhausted
        is_lopsided = abs(2 * search.mean - lowest - highest) > _DECIDED * (highest - lowest)
        return list(policy_of(search, own_moves(state)).values()), search.is_proved or is_lopsided
