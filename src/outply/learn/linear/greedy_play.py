"""Self-play in a game with secrets, by the policy of rollouts. Whole games run compiled."""

import dataclasses
import random
from array import array
from typing import Any

import numpy as np

from outply.algorithms.rollouts import driver, episodes
from outply.core.game import Game
from outply.learn.linear.selfplay import Batch, Episode
from outply.native.program import Backend, Program
from outply.runtime import threads
from outply.runtime.tree_runner import TreeRunner

_MOST_KEPT = 40
"""Of one game's positions, since neighbours in a long game teach the same."""


def _program_for(game: type[Game]) -> Program:
    program, kernels = driver.policy_program(game), (episodes.play_episode,)
    methods = *program.methods, "features", "phase"
    return dataclasses.replace(program, kernels=kernels, record=episodes.Episodes, methods=methods)


class GreedyPlay(Batch[Episode]):
    def run(self) -> list[Episode]:
        return self.run_program(_program_for)

    def _run_on(self, backend: Backend) -> list[Episode]:
        with TreeRunner[Any](backend, self._budget) as runner:
            runner.set_root(self._state)
            return threads.run(lambda: [_play(runner, random.Random(x)) for x in self._seeds])


def _play(runner: TreeRunner[Any], chooser: random.Random) -> Episode:
    work = runner.run(episodes.play_episode, seed=chooser.getrandbits(62))
    rows = np.asarray(work.rows).reshape(-1, episodes.ROW_WORDS)[: work.row_count]
    reals, ends = rows.view(np.float64), rows[:, episodes.END] // 2
    lengths = np.diff(ends, prepend=0)
    stride = len(rows) // _MOST_KEPT + 1
    is_kept = np.arange(len(rows)) % stride == chooser.randrange(stride)
    terms = np.asarray(work.terms).reshape(-1, 2)[: lengths.sum()][np.repeat(is_kept, lengths)]
    return Episode(
        reals[:, episodes.VALUE].tolist(),
        0.5 + np.sign(work.utility) / 2,
        np.flatnonzero(is_kept).tolist(),
        reals[is_kept, episodes.PHASE].tolist(),
        lengths[is_kept].tolist(),
        array("h", terms[:, 0].astype(np.int16).tobytes()),
        array("f", terms.view(np.float64)[:, 1].astype(np.float32).tobytes()),
        work.utility,
    )
