"""The routes of analysis: the values of a position's moves, a game's course, and the reasons."""

import itertools
import math
from dataclasses import replace

from outply.analysis import analyzer, refutations
from outply.analysis.findings import value_in
from outply.core import hooks, multiplayer
from outply.core.game import Game, has_secrets, is_multiplayer
from outply.core.multiplayer import even_utility
from outply.core.simulated import Simulated
from outply.engine import descriptions
from outply.engine.engine import plan
from outply.engine.options import Options
from outply.engine.result import Result
from outply.formats.record import Record
from outply.runtime import chance
from outply.textbook import teaching
from outply.web import positions
from outply.web.error_responses import ApiError, blaming
from outply.web.job_queue import Job
from outply.web.replay import Replayer, require_open
from outply.web.routes import Router
from outply.web.schemas.analysing import (
    Analysis,
    AnalysisQuestion,
    Course,
    Mistake,
    MoveValue,
    Why,
    WhyQuestion,
)
from outply.web.schemas.common import MAX_LINES, Line

router = Router(tags=["analyse"])

_LINE_SHOWN = 16
_COURSE_NODES, _MOST_NODES, _INTERPRETED_SHARE = 12_000_000, 100_000, 1 / 40
"""For all of a game's positions, and for one. A limit in time would give other marks each time."""
_SOLVED_SAMPLES, _NODES_IN_A_ROLLOUT = 100, 300
_FEWEST_VISITS = 50
"""The mean of fewer simulations is noise."""
_DRAWN_NODES, _DEEPEST_DRAWN, _USUAL_THROWS = 3000, 9, 6


@router.job("/analysis", "stream")
def analysis(question: AnalysisQuestion, job: Job, replayer: Replayer) -> Analysis:
    """Each move's value, again and again as the search deepens."""
    state = hooks.copy(replayer.end(question).state)
    require_open(question, state)
    if isinstance(state, Simulated):
        lines = state.rollout_width
    else:
        lines = min(max(len(positions.legal_moves(state)), 1), MAX_LINES)
    options: Options = {"seconds": question.seconds, "lines": lines}
    result = job.search(state, options, lambda so_far: _analysis(state, so_far))
    job.so_far = _analysis(state, result)
    return _analysis(state, _proved(job, state, result, question.seconds - result.seconds))


def _proved(job: Job, state: Game, best: Result, seconds: float) -> Result:
    """A search of many lines proves none. It ends early once it has seen the end of each."""
    if best.algorithm != "alphabeta" or not 0 < len(best.alternatives) < MAX_LINES - 1:
        return best
    engine, results = job.new_engine(algorithm="alphabeta"), []
    for each in (best, *best.alternatives):
        job.raise_if_cancelled()
        if seconds <= 0:
            return best
        results.append(found := engine.solve(state, moves=[each.move], seconds=seconds))
        if not found.exact:
            return best
        seconds -= found.seconds
    first, *rest = sorted(results, key=lambda each: descriptions.merit(state, each), reverse=True)
    return replace(first, alternatives=tuple(rest), nodes=best.nodes, seconds=best.seconds)


def _analysis(state: Game, best: Result) -> Analysis:
    shares = {hooks.move_name(state, move): share for move, share in (best.policy or {}).items()}
    results = [each for each in (best, *best.alternatives) if each.line]
    estimates = (abs(x.value) for x in map(_as_lead, (best, *results)) if x.plies is None)
    unit = analyzer.unit_of(state) or max([1, *estimates]) / 2.5

    def standing(result: Result) -> float:
        result = _as_lead(result)
        is_mean = result.exact or result.policy is not None
        if result.plies is None and is_mean and result.algorithm not in ("partition", "pimc"):
            return max(-1, min(result.value - even_utility(state), 1))
        return analyzer.standing(value_in(state, result.value, result.plies, result.exact), unit)

    def valued(name: str, text: str, result: Result) -> MoveValue:
        line, reason = [name], f"The mixed strategy plays it {text} of the time"
        if best.algorithm != "cfr":
            line = descriptions.line_names(state, result)[
                : 1 if has_secrets(state) else _LINE_SHOWN
            ]
            reason = _reason(state, result, best)
        worth = {"value": _as_lead(result).value, "standing": standing(result)}
        return MoveValue(name=name, text=text, line=line, reason=reason, **worth)

    if best.algorithm == "cfr":
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)
        moves = [valued(name, f"{shares[name]:.0%}", best) for name in ranked]
    else:
        named = ((hooks.move_name(state, each.move), each) for each in results)
        moves = [
            valued(name, _brief(state, _as_lead(each)), each)
            for name, each in named
            if not (shares and best.algorithm.endswith("mcts"))
            or each is best
            or each.plies is not None
            or shares.get(name, 0) * best.nodes >= _FEWEST_VISITS
        ]
    return Analysis(
        verdict=descriptions.verdict(state, best),
        effort=descriptions.effort(best),
        standing=standing(best),
        line=descriptions.line_names(state, best)[:_LINE_SHOWN],
        moves=moves,
    )


def _as_lead(result: Result) -> Result:
    """One number, for the bar: what the first of many players has above their mean."""
    if not isinstance(result.value, tuple):
        return result
    return replace(result, value=multiplayer.lead_of(result.value, 0), plies=None)


def _reason(state: Game, result: Result, best: Result) -> str:
    """An estimate refutes nothing, and its last digits mean nothing."""
    if result.exact or result.plies is not None:
        return refutations.verdict(state, result, best, False).reason
    rounded = _rounded(best)
    result = rounded if result is best else _rounded(result)
    reason = refutations.verdict(state, result, rounded, False).reason
    return reason.replace("Refuted by", "The best reply is")


def _rounded(result: Result) -> Result:
    is_one = not isinstance(result.value, tuple)
    return replace(result, value=round(result.value, 2)) if is_one else result


def _brief(state: Game, result: Result) -> str:
    return str(value_in(state, result.value, result.plies, result.exact)).removesuffix(".00")


@router.job("/course", "stream")
def course(question: Line, job: Job, replayer: Replayer) -> Course:
    """How the game stands after each of its moves, and which were mistakes."""
    played, counts = replayer.replay(question), itertools.count()
    require_open(question, played.states[0])

    def report(_: str) -> None:
        job.raise_if_cancelled()
        job.so_far = Course(done=next(counts))

    nodes = _affordable_nodes(job, played.states)
    judge = analyzer.Analyzer(job.new_engine(nodes=nodes, seed=0), None, report)
    found = judge.game(1, Record(0), played)
    mistakes = [
        Mistake(ply=ply, mark=move.mark, better=move.better[0])
        for ply, move in enumerate(found.moves, 1)
        if move.mark
    ]
    return Course(done=len(found.course), course=list(found.course), mistakes=mistakes)


def _affordable_nodes(job: Job, states: list[Game]) -> int:
    start, nodes = states[0], float(min(_COURSE_NODES // len(states), _MOST_NODES))
    trial = job.search(start, {"nodes": 100})
    if trial.algorithm == "partition":  # Its estimates tell nothing, and its proofs share a table.
        nodes = _COURSE_NODES
    elif trial.algorithm == "pimc":
        nodes = _SOLVED_SAMPLES
    elif trial.algorithm == "rollouts":
        nodes /= _NODES_IN_A_ROLLOUT
    elif trial.policy is not None:  # A simulation plays about as many moves as there are.
        nodes /= max(len(positions.legal_moves(start)), 10)
    return max(int(nodes * (1 if trial.compiled else _INTERPRETED_SHARE)), 10)


@router.job("/why", "stream")
def why(question: WhyQuestion, replayer: Replayer) -> Why:
    """A page that steps through the textbook's search of this position."""
    state, depth = hooks.copy(replayer.end(question).state), question.depth
    require_open(question, state)
    if state.is_over():
        raise ApiError("The game is over, so there is nothing to search.", "moves")
    is_secret = has_secrets(state)
    with blaming("depth"):
        try:
            is_sampled = depth is None and not is_multiplayer(state)
            if is_secret or (is_sampled and plan(state).algorithm == "mcts"):
                depth, trace = (
                    None,
                    teaching.explain(state, algorithm="cfr" if is_secret else "mcts"),
                )
            else:
                trace = teaching.explain(state, depth=(depth := depth or _fitting_depth(state)))
        except teaching.TooLargeToDraw:
            remedy = " Choose a lesser depth." * (not is_secret and depth != 1)
            raise ApiError(f"This search is too large to draw.{remedy}", "depth") from None
        return Why(html=trace.html(), depth=depth, move_name=None if is_secret else trace.move_name)


def _fitting_depth(state: Game) -> int:
    """One move may be forced, so the replies count too."""
    moves = positions.legal_moves(state)
    width = max(len(moves), len(positions.legal_moves(hooks.after(state, moves[0]))), 2)
    width *= _USUAL_THROWS if chance.has_chance(state) else 1
    return max(1, min(int(math.log(_DRAWN_NODES, width)), _DEEPEST_DRAWN))
