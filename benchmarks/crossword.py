"""The crossword game with ENABLE: static play beside MAGPIE, and simulation against static play."""

import re
import statistics
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, timed
from outply.games.crossword import Crossword
from outply.learn.linear.greedy_play import GreedyPlay
from outply.learn.linear.selfplay import RoundSetup

sys.path.insert(0, str(ROOT / "tests"))
import crossword_data

STATIC_GAMES, MATCH_GAMES, SECONDS = 2000, 400, 1.0


class Totalled(Crossword):
    """Its utility is both scores together. No player reads that, so they play as usual."""

    def utility(self) -> int:
        return self.scores[0] + self.scores[1]


def _enable(options: Namespace) -> Path:
    return crossword_data.write_enable(options.data, Path(tempfile.mkdtemp(), "enable.txt"))


def static(options: Namespace) -> Iterator[Row]:
    words = _enable(options)
    for position, figures in crossword_data.move_counts(options.data):
        state = outply.load("crossword", position, words=words)
        scores = [state.score_of(x) for x in state.moves() if " " in state.move_name(x)]
        agree(position, (len(scores), sum(scores), max(scores)), figures)
    setup = RoundSetup(Totalled(words), nodes=1, random_plies=0, interpret=False)
    GreedyPlay(setup, ["compile"]).run()
    games, ours = timed(GreedyPlay(setup, list(map(str, range(STATIC_GAMES)))).run)
    sides = [game.utility / 2 for game in games]
    mean, error = statistics.mean(sides), statistics.stdev(sides) / STATIC_GAMES**0.5
    yield Row("mean score a side", f"{mean:.1f} ± {error:.1f}", "at least 410", mean >= 410)
    figure = f"{1000 * ours / STATIC_GAMES:.2f} ms"
    if options.magpie is None:
        yield Row("a game", f"{figure}; give --magpie to compare")
        return

    def peer(count: int) -> str:
        command = (
            f"autoplay games {count} -lex TWLENABLE -leaves TWL06 -wmp false -threads 1 -hr true"
        )
        arguments = [options.magpie / "bin" / "magpie", *command.split()]
        return subprocess.check_output(arguments, cwd=options.magpie, text=True)

    (_, start), (text, theirs) = timed(peer, 1), timed(peer, STATIC_GAMES + 1)
    scores = re.search(r"Score:\s+(\S+)\s+\S+\s+(\S+)", text).groups()
    figure += f" against {1000 * (theirs - start) / STATIC_GAMES:.2f} ms for MAGPIE"
    yield Row("MAGPIE's mean score", f"{statistics.mean(map(float, scores)):.1f}")
    yield Row(
        "a game",
        f"{figure}: {ours / (theirs - start):.2f} times",
        "at most 2",
        ours <= 2 * (theirs - start),
    )


def simulation(options: Namespace) -> Iterator[Row]:
    found = outply.match(
        outply.load("crossword", words=_enable(options)),
        f"seconds={SECONDS}",
        "depth=1,algorithm=rollouts",
        games=MATCH_GAMES,
        threads=options.jobs,
        progress=lambda x: x.games % 20 or progress(str(x)),
    )
    yield Row("simulation against static play", str(found), "at least 56%", found.score >= 0.56)
