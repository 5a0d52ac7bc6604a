"""The recipe of an export: the steps of its searches, as constants that the compiler can read."""

from collections.abc import Callable
from typing import Any

from outply.algorithms.registry import ALGORITHMS
from outply.core.game import CHANCE, Game, defines
from outply.core.random_play import sample
from outply.engine.dispatch import dispatch, require_known
from outply.engine.search_job import game_info, step_named
from outply.errors import OptionError
from outply.exporting.lib import runtime
from outply.native import primitives, record
from outply.native.compiler import driver
from outply.native.compiler.codegen.unit import Unit
from outply.native.program import Program
from outply.runtime import workspace
from outply.runtime.options import Settings

EXPORTED = "alphabeta", "expectiminimax", "mcts", "ismcts", "maxn"
SHOWN = "__str__", "view_text", "move_name", "grid", "move_cells"
"""The methods that only people need. One that does not compile is left out."""
_KINDS = {primitives.Words: runtime.WORDS, primitives.Moves: runtime.MOVES}
_SAMPLED_PLIES = 300
_ISMCTS_SHARE = 0.45
"""Its arrays may each take the whole budget, and in an export none of them is free."""


class Recipe:
    def __init__(self, state: Game, algorithm: str) -> None:
        require_known(algorithm)
        if algorithm not in ("auto", *EXPORTED):
            raise OptionError(
                f"{algorithm} cannot be exported. With auto, the export finds one that can."
            )
        info = game_info(state)
        meets_chance = any(each.turn == CHANCE for each, _ in sample(state, _SAMPLED_PLIES))
        has_chance = info.has_chance or (meets_chance and not info.has_secrets)
        # Each position of the game must be served by one plan.
        self._info = info._replace(is_over=False, is_open=False, has_chance=has_chance)
        self._game, self._asked = type(state), algorithm
        self.algorithm, self._steps = self._plan(None)
        self.takes_depth = not info.has_secrets and (
            algorithm == "auto" or ALGORITHMS[algorithm].takes_depth
        )
        self._steps_to_depth = self._plan(1)[1] if self.takes_depth else ()
        self.shown = {name for name in SHOWN if defines(self._game, name)}
        self.shown |= {"view_text"} if info.has_secrets else set()

    def _plan(self, depth: int | None) -> tuple[str, tuple[Callable[..., Any], ...]]:
        info = self._info
        plan = dispatch(info, Settings(depth=depth, algorithm=self._asked), exact=False)
        if plan.algorithm not in EXPORTED:
            other = "maxn" if info.players else "expectiminimax" if info.has_chance else "alphabeta"
            other = "ismcts" if info.has_secrets else other
            plan = dispatch(info, Settings(algorithm=other), exact=False)
        names = (x for x in plan.steps if x.startswith(EXPORTED) and x != "alphabeta.precompile")
        return plan.algorithm, tuple(map(step_named, names))

    def for_unit(self, unit: Unit) -> type:
        described: dict[Any, type] = {}

        def describe(program_for: Callable[[type[Game]], Program]) -> type:
            if program_for not in described:
                described[program_for] = _described(unit, program_for(self._game))
            return described[program_for]

        members = {
            "game": self._game,
            "steps": self._steps,
            "steps_to_depth": self._steps_to_depth,
            "has_chance": self._info.has_chance,
            "has_key": defines(self._game, "table_key"),
            "memory_share": _ISMCTS_SHARE if self._info.has_secrets else 1.0,
            "describe": staticmethod(describe),
            "shows": staticmethod(lambda name: name in self.shown),
        }
        return type("Recipe", (), members)


def _described(unit: Unit, program: Program) -> type:
    """The unit gets a type for its record."""
    name, kinds = program.record.__name__, record.members(program.record)
    unit.named[name] = driver.record_type(unit, program.record, dict(program.traits))
    places = unit.named[name].offsets()[0]
    buffers = [
        (places[member], _KINDS.get(kinds[member], runtime.STATES), *size)
        for member, size in workspace.SIZES[program.record].items()
    ]
    members = {"name": name, "record": program.record, "methods": (), "buffers": buffers}
    return type(name, (), members)
