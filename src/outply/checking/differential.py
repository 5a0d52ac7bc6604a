"""Differential testing: replays playouts in compiled code, and compares all with Python's."""

import math
from dataclasses import dataclass

from outply.algorithms.common import single_step
from outply.checking.report import Finding, FindingError, place_of
from outply.checking.sample_positions import Playout
from outply.core import hooks
from outply.core.game import Game
from outply.errors import source_line
from outply.native import symbols
from outply.native.compiled import COMPILERS
from outply.native.program import Compiled
from outply.native.reachability import analyse_rules
from outply.native.refusal import Outgrown, Refusal
from outply.runtime.budget import Budget
from outply.runtime.runner import TreeRunner

_STEPS = 4000
_OVERFLOW = (
    "Compiled ints have 63 bits and a sign. Mask them, as in `x & (2**63 - 1)`, or split them."
)


@dataclass
class Verdict:
    refusal: str | None = None
    """Why the game does not compile."""
    fault: Finding | None = None


def compare(start: Game, playouts: list[Playout]) -> Verdict:
    makers, program = list(COMPILERS), single_step.PROGRAM
    while True:
        root = hooks.copy(start)
        try:
            backend = makers[0](program, root, analyse_rules(root, program.methods))
            return _replay(root, playouts, backend)
        except Outgrown:
            continue
        except Refusal as refusal:
            if not (makers := makers[1:]):
                return Verdict(refusal.describe())


def _replay(root: Game, playouts: list[Playout], backend: Compiled) -> Verdict:
    steps = [(playout, ply) for playout in playouts for ply in playout.steps]
    with TreeRunner[single_step.Step](backend, Budget(None, None)) as runner:
        for playout, ply in sorted(steps[:_STEPS], key=lambda step: step[1]):
            route = tuple(playout.moves[: ply + 1])
            try:
                difference = _difference(root, playout, ply, runner, backend)
            except Refusal as refusal:
                if "bits" not in refusal.reason:
                    raise
                place = source_line(*refusal.place) if refusal.place else place_of(root, "play")
                problem = f"Compiled code cannot follow Python here, because {refusal.reason}."
                return Verdict(
                    fault=FindingError("compiled", problem, _OVERFLOW, place).after(root, route)
                )
            if difference:
                problem = f"Compiled and interpreted runs differ in {difference}."
                remedy = f"{_OVERFLOW} Leave runtime_checks on."
                return Verdict(fault=FindingError("compiled", problem, remedy).after(root, route))
    return Verdict()


def _difference(
    root: Game,
    playout: Playout,
    ply: int,
    runner: TreeRunner[single_step.Step],
    backend: Compiled,
) -> str | None:
    parent, child = (_with_defaults(root, playout.states[at]) for at in (ply, ply + 1))
    snapshot = playout.snapshots[ply + 1]
    runner.set_root(parent, root, tuple(playout.moves[:ply]))
    work = runner.run(single_step.step, [playout.moves[ply]])
    if names := backend.differing_fields(work.states, single_step.CHILD, child):
        return f"field {names[0]!r}, which Python makes {vars(child)[names[0]]!r:.80}"
    if bool(work.count) != bool(snapshot.moves):
        return "is_over()"
    moves = [work.moves[single_step.FIRST_MOVE + place] for place in range(work.count)]
    if {*map(symbols.move_key, moves)} != {*map(symbols.move_key, snapshot.moves)}:
        return "moves()"
    if not math.isclose(work.value, snapshot.value, abs_tol=1e-12):
        method = "evaluate" if snapshot.moves else "utility"
        return f"{method}(): {work.value:g} against Python's {snapshot.value:g}"
    return None


def _with_defaults(root: Game, state: Game) -> Game:
    """Compiling may have made a field of an attribute that this state has yet to set."""
    twin = hooks.copy(state)
    vars(twin).update(
        {name: getattr(state, name) for name in vars(root).keys() - vars(state).keys()}
    )
    return twin
