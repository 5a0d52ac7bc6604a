"""A match against a program that reads a game's moves on each line, and answers with the next."""

import os
import random
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import outply
from benchmarks.measuring import progress


@dataclass(frozen=True)
class PipedMatch:
    start: outply.Game
    random_plies: int
    new_engine: Callable[[], outply.Engine]
    script: list[object]
    """The peer's file and its arguments."""
    packages: Path
    """The folder from which the peer imports first."""

    def play(self, games: int, jobs: int) -> tuple[str, float, int]:
        """Our tally, score and losses. Each opening is played from both sides."""
        self.new_engine().search(self.start, nodes=1)
        with ThreadPoolExecutor(jobs) as pool:
            results = [x for pair in pool.map(self._pair, range(games // 2)) for x in pair]
        wins, draws, losses = map(results.count, (1, 0, -1))
        score = (wins + draws / 2) / len(results)
        return f"+{wins} ={draws} -{losses}, {score:.1%}", score, losses

    def _pair(self, number: int) -> list[int]:
        chooser, opening, names = random.Random(number), self.start, []
        for _ in range(self.random_plies):
            move = chooser.choice(opening.moves())
            opening, names = opening.after(move), [*names, opening.move_name(move)]
        with subprocess.Popen(
            [sys.executable, "-P", *map(str, self.script)],
            env={**os.environ, "PYTHONPATH": str(self.packages)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as peer:
            results = [self._game(opening, list(names), side, peer) for side in (0, 1)]
        progress(f"pair {number + 1}: {results}")
        return results

    def _game(self, state: outply.Game, names: list[str], side: int, peer: subprocess.Popen) -> int:
        engine = self.new_engine()
        while not state.is_over():
            if len(state.moves()) == 1:
                move = state.moves()[0]
            elif state.turn == side:
                move = engine.search(state).move
            else:
                print(*names, file=peer.stdin, flush=True)
                move = state.parse_move(peer.stdout.readline().strip())
            names.append(state.move_name(move))
            state = state.after(move)
        lead = state.utility() * (1 - 2 * side)
        return (lead > 0) - (lead < 0)
