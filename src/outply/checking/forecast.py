"""How large a game is, and about how long `solve` would take."""

import dataclasses
import itertools
import math
import random
import statistics
import time

from outply.checking.playing import Playout
from outply.checking.report import Estimate, Outlook
from outply.engine import Engine
from outply.game import Game

_TRIAL_SECONDS = 1.0
_LADDER_SECONDS = 3.0
_LADDER_GAMES = 6
_RUNG_SECONDS = 0.15
_LONGEST_GAME = 400
_MOST_DIGITS = 300


def size_up(playouts: list[Playout], *, compiled: bool, why_interpreted: str | None) -> Outlook:
    lengths = [len(playout.moves) for playout in playouts]
    widths = [[len(sight.moves) for sight in playout.sights if sight.moves] for playout in playouts]
    # Knuth's estimate: each playout stands for a tree that branches everywhere as it did.
    digits = [
        _digits_of_sum(list(itertools.accumulate(map(math.log10, each), initial=0)))
        for each in widths
    ]
    chooser = random.Random(0)
    resampled = sorted(_digits_of_mean(chooser.choices(digits, k=len(digits))) for _ in range(200))
    likely = _digits_of_mean(digits)
    # The rare long games that hold most of a tree are often missed, so the error is mostly upward.
    return Outlook(
        compiled,
        why_interpreted,
        statistics.fmean(width for each in widths for width in each),
        Estimate(statistics.fmean(lengths), min(lengths), max(lengths)),
        Estimate(
            likely, resampled[4], likely + 2 * max(resampled[-5] - likely, likely - resampled[4])
        ),
    )


def _digits_of_sum(digits: list[float]) -> float:
    top = max(digits)
    return top + math.log10(sum(10 ** (each - top) for each in digits))


def _digits_of_mean(digits: list[float]) -> float:
    return _digits_of_sum(digits) - math.log10(len(digits))


def time_solving(start: Game, outlook: Outlook, seed: int) -> Outlook:
    trial = Engine(interpret=not outlook.compiled).solve(start, seconds=_TRIAL_SECONDS)
    speed = trial.nodes / max(trial.seconds, 1e-9)
    outlook = dataclasses.replace(outlook, compiled=trial.compiled, nodes_per_second=speed)
    if trial.exact:
        return dataclasses.replace(
            outlook, solve_seconds=Estimate(*[trial.seconds] * 3), value=trial.value
        )
    return dataclasses.replace(
        outlook, solve_seconds=_extrapolate(start, speed, seed, interpret=not trial.compiled)
    )


def _extrapolate(start: Game, speed: float, seed: int, *, interpret: bool) -> Estimate | None:
    """Solve ever earlier positions of some games, and follow the trend back to the start.

    The engine plays those games, since random play leaves positions that are lopsided and easy.
    """
    deadline = time.perf_counter() + _LADDER_SECONDS
    engine = Engine(interpret=interpret)
    rungs: list[tuple[float, float]] = []
    whole = []
    for game in range(_LADDER_GAMES):
        states, digits = _played(engine, start, int(speed / 500) + 10, seed + game, deadline)
        whole.append(digits[0])
        ladder = []
        for state, size in zip(states[::-1], digits[::-1], strict=True):
            if time.perf_counter() > deadline:
                break
            result = Engine(interpret=interpret).solve(state, nodes=int(speed * _RUNG_SECONDS) + 10)
            if not result.exact:
                break
            ladder.append((size, math.log10(result.nodes)))
        rungs += [rung for rung in ladder if rung[1] >= 1.5]
        if time.perf_counter() > deadline:
            break
    if len({size for size, _ in rungs}) < 3:
        return None
    sizes, costs = zip(*rungs, strict=True)
    slope, level = statistics.linear_regression(sizes, costs)
    spread = statistics.pstdev(cost - slope * size - level for size, cost in rungs)
    top = sorted(rungs)[-max(len(rungs) // 4, 1) :]
    reach = max(statistics.fmean(whole) - statistics.fmean(size for size, _ in top), 0)
    rise = min(max(slope, 0.15), 1) * reach
    likely = statistics.fmean(cost for _, cost in top) + rise - math.log10(speed)
    error = 0.7 + spread + 0.35 * rise
    least = math.log10(_TRIAL_SECONDS)
    likely = max(likely, least + 0.3)
    return Estimate(
        *(
            10 ** min(max(each, least), _MOST_DIGITS)
            for each in (likely, likely - error, likely + error)
        )
    )


def _played(
    engine: Engine, start: Game, nodes: int, seed: int, deadline: float
) -> tuple[list[Game], list[float]]:
    """A game's positions, and the logarithm of the product of the branching that follows each."""
    states, widths, state = list[Game](), list[float](), start
    chooser = random.Random(seed)
    while not state.is_over() and len(states) < _LONGEST_GAME:
        moves = list(state.moves())
        states.append(state)
        widths.append(math.log10(len(moves)))
        is_late = time.perf_counter() > deadline
        move = (
            chooser.choice(moves)
            if is_late
            else engine.search(state, nodes=nodes, variety=True, seed=chooser.getrandbits(32)).move
        )
        state = state.after(move)
    return states, list(itertools.accumulate(widths[::-1]))[::-1]
