"""Best play, read from tables that hold a position and all that follows it."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from outply.algorithms.common.answer import Answer
from outply.algorithms.solver.root import MAX_LINE
from outply.core import hooks
from outply.core.game import Game
from outply.runtime import rule_errors, scores, tablebase_probe
from outply.runtime.scores import Score

Oracle = Callable[[Game], Score | None]
"""An unfinished position's score for the player to move, if it is known."""

_DRAWN_LINE = 30


class Step(NamedTuple):
    move: Any
    state: Game
    score: Score
    """For the player who made the move."""
    is_sure: bool


def step(state: Game, move: Any, oracle: Oracle) -> Step | None:
    child = hooks.copy(state)
    child.play(move)
    if child.is_over():
        utility = rule_errors.utility(state, [move], child)
        return Step(
            move, child, scores.earlier((-utility if state.turn else utility, 0.0), 1), True
        )
    score = oracle(child)
    if score is None:
        return None
    own = scores.earlier(score if child.turn == state.turn else scores.flip(score), 1)
    return Step(move, child, own, tablebase_probe.is_sure(child, score))


def best(state: Game, moves: list[Any], oracle: Oracle, count: int, seconds: float) -> list[Answer]:
    """The best of some moves, or none unless that many are certain. Time may cut lines short."""
    deadline, known = time.perf_counter() + seconds, oracle(state)
    if known is None:
        return []
    found = [step(state, move, oracle) for move in moves]
    steps = [each for each in found if each is not None]
    if len(steps) < len(found):
        return []
    # On a quickest win no position repeats, so what is sure here is sure all along the line.
    is_sure = tablebase_probe.is_sure(state, known) and known[0] != 0
    steps = [
        each._replace(is_sure=each.is_sure or (is_sure and each.score == known)) for each in steps
    ]
    steps.sort(key=lambda each: (each.score, each.is_sure), reverse=True)
    if steps[0].score[0] == 0:
        drawing = [each for each in steps if each.score[0] == 0]
        steps[: len(drawing)] = sorted(
            drawing, key=lambda each: _promise(state, each, oracle), reverse=True
        )
    chosen = steps[:count]
    # An unsure loss may be a draw, and so better than a sure one. An unsure win can only be worse.
    rivals = (
        steps
        if chosen[-1].score[0] < 0 and not (is_sure and count == 1 and chosen[0].score == known)
        else chosen
    )
    if not all(each.is_sure for each in rivals):
        return []
    return [_answer(state, each, oracle, deadline) for each in chosen]


def _promise(state: Game, drawing: Step, oracle: Oracle) -> tuple[float, float]:
    """Of drawing moves, the best leaves the most ways to go wrong, and then gives away least."""
    if drawing.state.is_over():
        return -1, 0
    replies = [step(drawing.state, move, oracle) for move in drawing.state.moves()]
    sound = [each.state for each in replies if each is not None and each.score[0] == 0]
    sign, again = -1 if state.turn else 1, drawing.state.turn == state.turn
    estimates = (sign * float(hooks.evaluate(each)) for each in sound if not each.is_over())
    return 0 if again else 1 - len(sound) / len(replies), min(estimates, default=-math.inf)


def _answer(state: Game, first: Step, oracle: Oracle, deadline: float) -> Answer:
    line, last, seen = [first.move], first, {Game.table_key(state)}
    longest = MAX_LINE if first.score[0] else _DRAWN_LINE
    while not last.state.is_over() and len(line) < longest and time.perf_counter() < deadline:
        if Game.table_key(last.state) in seen:
            break
        seen.add(Game.table_key(last.state))
        wanted = oracle(last.state)
        steps = (step(last.state, move, oracle) for move in last.state.moves())
        following = next((each for each in steps if each and each.score == wanted), None)
        if following is None:
            break
        last = following
        line.append(last.move)
    return Answer(first.score, tuple(line), int(abs(first.score[1])) or len(line), exact=True)
