"""A plainly written connect four: against itself in the interpreter, OpenSpiel and easyAI."""

import copy
import functools
from argparse import Namespace
from collections.abc import Callable, Iterator

import outply
from benchmarks.measuring import PLAIN_GAME, Row, agree, progress, ratio_row, timed

PERFT_DEPTH = 7
POSITIONS = ("", "33", "3342", "061524", "33324411")
"""Columns from 0, as all three libraries number them."""


def perft(options: Namespace) -> Iterator[Row]:
    state = outply.load(PLAIN_GAME)
    outply.perft(state, 2)
    count, ours = timed(outply.perft, state, PERFT_DEPTH, threads=1)
    slow_count, interpreted = timed(outply.perft, state, PERFT_DEPTH, interpret=True)
    agree("perft", count, slow_count)
    yield ratio_row(f"perft {PERFT_DEPTH}", ours, "the interpreter", interpreted, 40)


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _ours(columns: list[int], depth: int) -> int:
    state = outply.load(PLAIN_GAME)
    for column in columns:
        state = state.after(column)
    result = outply.search(state, depth=depth)
    assert result.compiled
    return _sign(result.value)


def _open_spiel(columns: list[int], depth: int) -> int:
    import pyspiel
    from open_spiel.python.algorithms import minimax

    game = pyspiel.load_game("connect_four")
    state = game.new_initial_state()
    for column in columns:
        state.apply_action(column)
    value, _ = minimax.alpha_beta_search(game, state, lambda _: 0, depth, maximizing_player_id=0)
    return _sign(value)


def _easy_ai(columns: list[int], depth: int, with_table: bool) -> int:
    from easyAI import Negamax, TranspositionTable
    from easyAI.games import ConnectFour

    class Keyed(ConnectFour):
        def ttentry(self) -> bytes:
            return self.board.tobytes()

        def copy(self) -> "Keyed":
            twin = copy.copy(self)
            twin.board = self.board.copy()
            return twin

    game = Keyed([None, None])
    for column in columns:
        game.play_move(column)
    search = Negamax(depth, tt=TranspositionTable() if with_table else None)
    search(game)
    return _sign(search.alpha)


def _race(name: str, depth: int, *searches: Callable[[list[int], int], int]) -> list[float]:
    """Each search's total time over the positions."""
    times = []
    for position in POSITIONS:
        progress(f"{name}, depth {depth}, from {position or 'the start'}")
        runs = [timed(search, list(map(int, position)), depth) for search in searches]
        agree(position, *(answer for answer, _ in runs))
        times.append([seconds for _, seconds in runs])
    return [sum(column) for column in zip(*times, strict=True)]


def fixed_depth(options: Namespace) -> Iterator[Row]:
    """Nobody has an evaluation: a position at the cut-off is worth 0. Each call is timed whole."""
    easy_ai = [functools.partial(_easy_ai, with_table=flag) for flag in (False, True)]
    for search in (_ours, _open_spiel, *easy_ai):
        search([], 2)  # Imports and compiles, off the clock.
    for depth, least in ((8, 80), (10, 10)):
        ours, theirs = _race("OpenSpiel", depth, _ours, _open_spiel)
        yield ratio_row(f"depth {depth}", ours, "OpenSpiel", theirs, least)
    ours, *theirs = _race("easyAI", 8, _ours, *easy_ai)
    yield ratio_row("depth 8", ours, "easyAI at its best, table or none", min(theirs), 100)
