"""Estimates of a game's size, by Knuth's method, and of the time that `solve` would take."""

import dataclasses
import itertools
import math
import random
import statistics
import time
from collections.abc import Iterator

from outply.checking.report import Estimate, Forecast
from outply.checking.sample_positions import Playout
from outply.core import hooks
from outply.core.game import Game
from outply.engine.engine import Engine

_TRIAL_SECONDS = 1.0
_EXTRAPOLATION_SECONDS = 3.0
_LEAST_NODES = 30
_LEAST_SLOPE = 0.3
"""In the best order, alpha-beta needs a slope of a half. A table lowers that, but not far."""
_SIZE_SAMPLES, _SIZING_SECONDS = 8, 1.0
_MEASUREMENT_SECONDS = 0.15
_LONGEST_GAME = 400
_MOST_DIGITS = 300


def estimate_size(playouts: list[Playout], compiled: bool, why_interpreted: str | None) -> Forecast:
    lengths = [len(playout.moves) for playout in playouts]
    widths = [[len(each.moves) for each in playout.snapshots if each.moves] for playout in playouts]
    # Knuth's estimate: each playout stands for a tree that branches everywhere as it did.
    digits = [
        _digits_of_sum(list(itertools.accumulate(map(math.log10, each), initial=0)))
        for each in widths
    ]
    chooser = random.Random(0)
    resampled = sorted(_digits_of_mean(chooser.choices(digits, k=len(digits))) for _ in range(200))
    likely = _digits_of_mean(digits)
    # The rare long games that hold most of a tree are often missed, so the error is mostly upward.
    error = max(resampled[-5] - likely, likely - resampled[4])
    size = Estimate(likely, resampled[4], likely + 2 * error)
    plies = Estimate(statistics.fmean(lengths), min(lengths), max(lengths))
    branching = statistics.fmean(width for each in widths for width in each)
    return Forecast(compiled, why_interpreted, branching, plies, size)


def _digits_of_sum(digits: list[float]) -> float:
    top = max(digits)
    return top + math.log10(sum(10 ** (each - top) for each in digits))


def _digits_of_mean(digits: list[float]) -> float:
    return _digits_of_sum(digits) - math.log10(len(digits))


def time_solving(start: Game, outlook: Forecast, seed: int) -> Forecast:
    trial = Engine(interpret=not outlook.compiled).solve(start, seconds=_TRIAL_SECONDS)
    speed = trial.nodes / max(trial.seconds, 1e-9)
    outlook = dataclasses.replace(outlook, compiled=trial.compiled, nodes_per_second=speed)
    if trial.exact:
        taken = Estimate(trial.seconds, trial.seconds, trial.seconds)
        return dataclasses.replace(outlook, solve_seconds=taken, value=trial.value)
    guess = _extrapolate(start, speed, seed, interpret=not trial.compiled)
    return dataclasses.replace(outlook, solve_seconds=guess)


def _extrapolate(start: Game, speed: float, seed: int, *, interpret: bool) -> Estimate | None:
    """Solve ever earlier positions of some games, and follow the trend back to the start.

    The engine plays those games, since random play leaves positions that are lopsided and easy.
    """
    Engine(interpret=interpret).search(start, nodes=1)  # Compiling must not use up the time.
    deadline = time.perf_counter() + _EXTRAPOLATION_SECONDS
    chooser = random.Random(seed)
    measurements: list[tuple[float, float]] = []
    while time.perf_counter() < deadline:
        measurements += _measure_backwards(start, speed, chooser, deadline, interpret=interpret)
    if len({size for size, _ in measurements}) < 3:
        return None
    # The trend steepens, so the largest positions tell most.
    upper = sorted(measurements)[-max(len(measurements) // 2, 3) :]
    size, cost = map(statistics.fmean, zip(*upper, strict=True))
    lower = sorted(measurements)[: len(upper) - 1]
    lowest_size, lowest_cost = map(statistics.fmean, zip(*lower, strict=True))
    slope = min(max((cost - lowest_cost) / max(size - lowest_size, 0.1), _LEAST_SLOPE), 1)
    rise = slope * max(_size(start, chooser, 4 * _SIZE_SAMPLES) - size, 0)
    least = math.log10(_TRIAL_SECONDS)
    # Openings are harder than the trend says, and the trial has shown that this one is not easy.
    likely = max(cost + rise + 0.5 - math.log10(speed), least + 1)
    error = 1.2 + 0.3 * rise
    digits = (likely, max(likely - error, least), likely + error)
    return Estimate(*(10 ** min(each, _MOST_DIGITS) for each in digits))


def _measure_backwards(
    start: Game, speed: float, chooser: random.Random, deadline: float, *, interpret: bool
) -> Iterator[tuple[float, float]]:
    """The logarithms of each position's size and of the nodes that solving it took."""
    engine = Engine(interpret=interpret, variety=True, nodes=int(speed / 1000) + 10)
    states, most_nodes = [start], int(speed * _MEASUREMENT_SECONDS) + 10
    while not states[-1].is_over():
        if len(states) > _LONGEST_GAME or time.perf_counter() > deadline:
            return
        move = engine.search(states[-1], seed=chooser.getrandbits(32)).move
        states.append(hooks.after(states[-1], move))
    for state in states[-2::-2]:
        result = Engine(interpret=interpret).solve(state, nodes=most_nodes)
        if not result.exact or time.perf_counter() > deadline:
            return
        if result.nodes >= _LEAST_NODES:
            yield _size(state, chooser, _SIZE_SAMPLES), math.log10(result.nodes)


def _size(start: Game, chooser: random.Random, samples: int) -> float:
    """The mean logarithm of the product of the branching along random games."""
    totals, deadline = list[float](), time.perf_counter() + _SIZING_SECONDS
    while len(totals) < samples and (not totals or time.perf_counter() < deadline):
        state, total = hooks.copy(start), 0.0
        for _ in range(_LONGEST_GAME):
            if state.is_over():
                break
            moves = list(state.moves())
            total += math.log10(len(moves))
            state.play(chooser.choice(moves))
        totals.append(total)
    return statistics.fmean(totals)
