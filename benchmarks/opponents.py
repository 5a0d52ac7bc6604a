"""Matches: one level against another, and the tutorial's game with and without each step."""

import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import outply
from benchmarks.measuring import ROOT, Row, progress

GAMES = 200
TOP_LEVEL_SECONDS = {1: 0.25, 2: 0.1}
"""By the gap in levels. Less than its usual second keeps the run short, and can only weaken it."""

Player = Callable[[outply.Game, int], object]


def score(
    start: outply.Game, make_one: Callable[[], Player], make_other: Callable[[], Player], games: int
) -> float:
    """The first player's share of the points, from two random plies, each played both ways."""

    def play(game: int) -> float:
        state, chooser, side = start, random.Random(game // 2), game % 2
        for _ in range(2):
            state = state.after(chooser.choice(list(state.moves())))
        players = make_one(), make_other()
        while not state.is_over():
            state = state.after(players[state.turn != side](state, chooser.getrandbits(32)))
        utility = -state.utility() if side else state.utility()
        return 0.5 if utility == 0 else float(utility > 0)

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(play, range(games))) / games


def at_level(level: int, seconds: float | None = None) -> Callable[[], Player]:
    def make() -> Player:
        engine = outply.Engine(level=level, variety=True, seconds=seconds, threads=1)
        return lambda state, seed: engine.search(state, seed=seed).move

    return make


def levels(options: Namespace) -> Iterator[Row]:
    start = outply.load("connect4")
    outply.search(start, depth=1)
    for level in options.levels:
        for gap, least in ((1, 0.5), (2, 0.6)):
            if level > gap and gap in options.gaps:
                progress(f"level {level} against {level - gap}")
                seconds = TOP_LEVEL_SECONDS[gap] if level == 10 else None
                share = score(start, at_level(level, seconds), at_level(level - gap), GAMES)
                yield Row(
                    f"level {level} against {level - gap}",
                    f"{share:.1%} of {GAMES}",
                    f"{least:.0%}",
                    share >= least,
                )


def tutorial(options: Namespace) -> Iterator[Row]:
    full = type(outply.load(ROOT / "examples" / "kalah.py"))

    def without(*methods: str) -> type:
        return type("Kalah", (full,), {name: getattr(outply.Game, name) for name in methods})

    def as_player(kind: type) -> Callable[[], Player]:
        def move(state: outply.Game, seed: int) -> object:
            own = kind()
            vars(own).update(vars(state.copy()))
            return outply.search(own, level=4, variety=True, seed=seed).move

        return lambda: move

    draft, judging = (
        without("evaluate", "value_bounds", "move_priority"),
        without("value_bounds", "move_priority"),
    )
    share = score(full(), as_player(judging), as_player(draft), GAMES)
    yield Row("evaluate against none, both at level 4", f"{share:.1%} of {GAMES}")
    for name, kind in (
        ("no hooks", judging),
        ("value_bounds", without("move_priority")),
        ("and move_priority", full),
    ):
        result = outply.solve(kind(size=4, seeds=4), threads=1)
        yield Row(
            f"solving 4 pits of 4, {name}",
            f"value {result.value}, {result.nodes:,} nodes, {result.seconds:.2f} s",
        )
