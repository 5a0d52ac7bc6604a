"""Games of chance: solving Pig, searching it beside OpenSpiel, and pruning in backgammon."""

import random
from argparse import Namespace
from collections.abc import Callable, Iterator

import outply
from benchmarks.measuring import Row, agree, ratio_row, timed
from outply.games.pig import Pig

GOAL, DEPTH = 20, 9
POSITIONS = 30


class BlindPig(Pig):
    """It scores the cut-off as 0, which is the peer's cheapest way too."""

    def evaluate(self) -> float:
        return 0


def pig(options: Namespace) -> Iterator[Row]:
    import pyspiel
    from open_spiel.python.algorithms.minimax import expectiminimax

    outply.solve(Pig(), nodes=100_000)
    result, seconds = timed(outply.solve, Pig(), threads=1)
    agree("Pig's value", (round(result.value, 4), result.exact), (0.0612, True))
    figure = f"{seconds:.2f} s for {result.nodes:,} positions; the value is {result.value:.9f}"
    yield Row("solving Pig to 100", figure, "under 10 s", seconds < 10)
    outply.search(BlindPig(GOAL), depth=1)
    start = pyspiel.load_game("pig", {"winscore": GOAL}).new_initial_state()
    (value, _), theirs = timed(expectiminimax, start, DEPTH, lambda state: 0, 0)
    result, ours = timed(outply.search, BlindPig(GOAL), depth=DEPTH)
    agree("Pig to a depth", round(result.value, 10), round(value, 10))
    yield ratio_row(f"Pig to {GOAL}, depth {DEPTH}", ours, "OpenSpiel", theirs, 50)


def backgammon_choices(choose: Callable[[outply.Game], int]) -> Iterator[outply.Game]:
    """Every fifth unforced position in seeded games."""
    chooser, count = random.Random(0), 0
    while True:
        state = outply.load("backgammon")
        while not state.is_over():
            moves = state.moves()
            if state.turn == outply.CHANCE:
                state = state.after(chooser.choices(moves, list(map(state.odds, moves)))[0])
                continue
            if len(moves) > 1 and (count := count + 1) % 5 == 0:
                yield state
            state = state.after(choose(state))


def pruning(options: Namespace) -> Iterator[Row]:
    ways = {"none": ["star1", "star2"], "Star1": ["star2"], "Star1 and Star2": []}
    nodes, seconds = dict.fromkeys(ways, 0), dict.fromkeys(ways, 0.0)
    for state, _ in zip(
        backgammon_choices(lambda state: outply.search(state, depth=1).move),
        range(POSITIONS),
        strict=False,
    ):
        found = {name: outply.search(state, depth=3, without=ways[name]) for name in ways}
        agree(state.position(), *(round(result.value, 10) for result in found.values()))
        for name, result in found.items():
            nodes[name], seconds[name] = nodes[name] + result.nodes, seconds[name] + result.seconds
    for name in ways:
        saved, target = 1 - nodes[name] / nodes["none"], "" if ways[name] else "at least half"
        figure = f"{nodes[name]:,} nodes in {seconds[name]:.2f} s; {saved:.0%} saved"
        yield Row(f"backgammon, depth 3, {name}", figure, target, not target or saved >= 0.5)
