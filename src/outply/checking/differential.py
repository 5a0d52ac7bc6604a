"""Differential testing: replays playouts in compiled code, and compares all with Python's."""

import math
from dataclasses import dataclass

from outply.algorithms.common import single_step
from outply.checking.report import Finding, FindingError
from outply.checking.sample_positions import Playout
from outply.core import fields, hooks
from outply.core.game import Game
from outply.core.multiplayer import MAX_PLAYERS
from outply.native.compiled import CompiledBackend
from outply.native.reachability import analyse_rules
from outply.native.record import new_words
from outply.native.refusal import Outgrown, Refusal
from outply.runtime.budget import Budget
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import real

_STEPS = 4000
_WRAPPED = "With unsigned_ints, or without runtime_checks, ints wrap at 64 bits. Mask them."


@dataclass
class Verdict:
    refusal: str | None = None
    """Why the game does not compile."""
    fault: Finding | None = None


def compare(start: Game, playouts: list[Playout]) -> Verdict:
    program = single_step.program_for(type(start))
    while True:
        root = hooks.copy(start)
        try:
            backend = CompiledBackend(program, root, analyse_rules(root, program.methods))
            return _replay(root, playouts, backend)
        except Outgrown:
            continue
        except Refusal as refusal:
            return Verdict(refusal.describe())


def _replay(root: Game, playouts: list[Playout], backend: CompiledBackend) -> Verdict:
    steps = [(playout, ply) for playout in playouts for ply in playout.steps]
    with TreeRunner[single_step.Step](backend, Budget(None, None)) as runner:
        runner.configure(players=hooks.player_count(root), payoffs=new_words(MAX_PLAYERS))
        for playout, ply in sorted(steps[:_STEPS], key=lambda step: step[1]):
            route = tuple(playout.moves[: ply + 1])
            if difference := _difference(root, playout, ply, runner, backend):
                problem = f"Compiled and interpreted runs differ in {difference}."
                return Verdict(fault=FindingError("compiled", problem, _WRAPPED).after(root, route))
    return Verdict()


def _difference(
    root: Game,
    playout: Playout,
    ply: int,
    runner: TreeRunner[single_step.Step],
    backend: CompiledBackend,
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
    if {*map(fields.freeze, moves)} != {*map(fields.freeze, snapshot.moves)}:
        return "moves()"
    pairs = [(real(work.payoffs, player), value) for player, value in enumerate(snapshot.values)]
    for compiled, own in pairs or [(work.value, snapshot.value)]:
        if not math.isclose(compiled, own, abs_tol=1e-12):
            method = "evaluate" if snapshot.moves else "utility"
            return f"{method}(): {compiled:g} against Python's {own:g}"
    return None


def _with_defaults(root: Game, state: Game) -> Game:
    """Compiling may have made a field of an attribute that this state has yet to set."""
    twin = hooks.copy(state)
    vars(twin).update(
        {name: getattr(state, name) for name in vars(root).keys() - vars(state).keys()}
    )
    return twin
