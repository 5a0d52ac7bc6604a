"""Games that were written with no thought of a compiler: easyAI's, and some in common styles."""

import importlib
import json
import statistics
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.measuring import Row, agree, progress, ratio_row, timed

EASYAI_DEPTHS = {
    "AweleTactical": 9,
    "Chopsticks": 9,
    "ConnectFour": 7,
    "Cram": 5,
    "GameOfBones": 20,
    "Hexapawn": 12,
    "Knights": 13,
    "Nim": 10,
    "Reversi": 6,
    "ThreeMusketeers": 10,
    "TicTacToe": 9,
}
"""Each takes easyAI up to a few seconds, or else reaches the end of the game."""


def easyai(options: Namespace) -> Iterator[Row]:
    from easyAI import Human_Player, Negamax

    ratios, compiling = [], []
    for name, depth in EASYAI_DEPTHS.items():
        progress(name)
        kind = getattr(importlib.import_module(f"easyAI.games.{name}"), name)
        game = kind([Human_Player(), Human_Player()])
        state, peer = outply.adapt(game), Negamax(depth, _scoring_of(kind))
        compiling.append(timed(outply.search, state, depth=1)[1])
        result, ours = _best_of_three(outply.search, state, depth=depth)
        theirs = timed(peer, game)[1]
        # easyAI adds a thousandth for each ply to spare at the end of a game.
        values = [result.value * (1 + 0.001 * spare) for spare in range(depth + 1)]
        agree(name, min(values, key=lambda value: abs(value - peer.alpha)), peer.alpha)
        ratios.append(theirs / ours)
        how = "" if result.compiled else ", interpreted"
        yield ratio_row(f"{name}, depth {depth}{how}", ours, "easyAI", theirs, None)
    yield _summary("the median", statistics.median(ratios), 50)
    yield Row("compiling, once for each", f"{min(compiling):.1f} to {max(compiling):.1f} s")


def _scoring_of(kind: type):
    def after_is_over(game):
        game.is_over()  # It scores by this call, which easyAI skips at a leaf.
        return game.scoring()

    if kind.__name__ == "ThreeMusketeers":
        return after_is_over
    return getattr(kind, "scoring", lambda game: -100 * game.lose())


def styles_folder(options: Namespace) -> Path:
    return options.data.parent / "styles"


def styles(options: Namespace) -> Iterator[Row]:
    folder, ratios = styles_folder(options), []
    for name, known in json.loads((folder / "counts.json").read_text()).items():
        progress(name)
        state, depth = outply.load(folder / name), known["depth"]
        agree(name, outply.perft(state, depth), known["leaves"])
        # At that depth, setting up would take longer than counting.
        while (trial := timed(outply.perft, state, depth, interpret=True))[1] < 0.4 and trial[0]:
            depth += 1
        (same, theirs), (count, ours) = (
            trial,
            _best_of_three(outply.perft, state, depth, threads=1),
        )
        agree(name, count, same)
        ratios.append(theirs / ours)
        yield ratio_row(f"{Path(name).stem}, perft {depth}", ours, "the interpreter", theirs, None)
    yield _summary("the median", statistics.median(ratios), 40)
    yield _summary("the least", min(ratios), 10)


def _best_of_three(function, *arguments: object, **options: object) -> tuple:
    return min((timed(function, *arguments, **options) for _ in range(3)), key=lambda x: x[1])


def _summary(measure: str, ratio: float, least: float) -> Row:
    return Row(measure, f"{ratio:.1f} times", f"at least {least:g} times", ratio >= least)
