"""A playout policy that is learned during the search, by policy gradient (REINFORCE).

A move's preference is a weight for its player's making it, and one for how its number differs from
that of each of the last few moves. So it can learn to play just below a card, or next to a stone.
The weights are hashed into `preferences`, where a collision costs little.
"""

from outply.algorithms.ismcts.record import PREFERENCES, TRACE_WORDS, Ismcts
from outply.native import primitives
from outply.runtime import rng
from outply.runtime.workspace import real, set_real

_FEATURES = 4
_PLAYER, _SLOPE, _ROW = range(_FEATURES, _FEATURES + 3)
"""A row of `traces` is for one legal move. It starts with the places of its weights."""
_FARTHEST, _LARGEST = 16, 8.0
_RATE, _FORGETTING = 0.25, 0.02


def choose(work: Ismcts, ply: int, player: int, count: int, roll: int) -> int:
    """The slot of a listed move, by softmax."""
    first, end, total = work.trace_end, work.trace_end + _ROW * count, 0.0
    if count == 1 or end > TRACE_WORDS:
        return ply + 1 + rng.below(roll, count)
    traces, phase = work.traces, ply % max(work.players, 2)
    for place in range(count):
        move, row = primitives.move_hash(work.moves[ply + 1 + place]), first + _ROW * place
        traces[row] = primitives.mix(move ^ player << 56) >> 40 & PREFERENCES - 1
        preference = real(work.preferences, traces[row])
        for back in range(1, _FEATURES):
            gap = move - primitives.move_hash(work.moves[max(ply + 1 - back, 2)])
            gap = max(-_FARTHEST, min(gap, _FARTHEST)) + _FARTHEST
            traces[row + back] = (phase * _FEATURES + back) * (2 * _FARTHEST + 1) + gap
            preference += real(work.preferences, traces[row + back])
        traces[row + _PLAYER], weight = player, _exp(preference)
        set_real(traces, row + _SLOPE, weight)
        total += weight
    left, chosen = rng.fraction(roll), first
    for row in range(first, end, _ROW):
        share = real(traces, row + _SLOPE) / total
        set_real(traces, row + _SLOPE, -share)
        chosen, left = row if left >= 0 else chosen, left - share
    set_real(traces, chosen + _SLOPE, 1 + real(traces, chosen + _SLOPE))
    work.trace_end = end
    return ply + 1 + (chosen - first) // _ROW


def _exp(power: float) -> float:
    """Roughly. Learning magnifies the last bit, in which the libraries of two platforms differ."""
    value = 1 + power / 1024
    for _ in range(10):
        value *= value
    return value


def _result(work: Ismcts, player: int, value: float) -> float:
    return real(work.payoffs, player) if work.is_multiplayer else -value if player else value


def learn(work: Ismcts, value: float) -> None:
    """A result counts by how far it is from the player's recent ones."""
    scale = work.highest - work.lowest
    for row in range(0, work.trace_end if scale > 0 else 0, _ROW):
        player = work.traces[row + _PLAYER]
        surprise = (_result(work, player, value) - real(work.baselines, player)) / scale
        step = _RATE * surprise * real(work.traces, row + _SLOPE)
        for word in range(row, row + _FEATURES):
            weight = real(work.preferences, work.traces[word]) + step
            set_real(work.preferences, work.traces[word], max(-_LARGEST, min(weight, _LARGEST)))
    share = max(_FORGETTING, 1 / (work.rounds + 1))
    for player in range(max(work.players, 2)):
        usual = real(work.baselines, player)
        set_real(work.baselines, player, usual + share * (_result(work, player, value) - usual))
