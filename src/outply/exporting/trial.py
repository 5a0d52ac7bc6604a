"""The trial of an export on this machine, which finds what inference cannot: whether it runs.

It plays random games, asks for all that a caller can, and searches some of their positions.
"""

import ctypes
import json
import random
from typing import Any

from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.errors import UnsuitableGameError
from outply.exporting.lib import calls, session
from outply.exporting.module import Module, fields_of
from outply.exporting.recipe import Recipe
from outply.native import object_loader
from outply.native.compiler import driver
from outply.native.compiler.typing import widths
from outply.native.machine_code import sampled_widths
from outply.native.record import address_of, new_words
from outply.native.refusal import SIMPLIFY, Refusal, Trap
from outply.runtime import rule_errors, threads

_MOST_GAMES, _MOST_PLIES, _LONGEST = 40, 600, 300
_SEARCHES, _NODES = 30, 150
_STACK_BYTES, _MEMORY_BYTES = 16 << 20, 8 << 20
_CLOCK = "\ndefine internal double @outply.now() { ret double 0.0 }"
_CALL = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)
_SHOWN = {
    calls.TEXT: ("__str__", "view_text"),
    calls.MOVE_NAMES: ("move_name",),
    calls.GRID: ("grid",),
    calls.MOVE_CELLS: ("move_cells",),
}


class _Failed(Exception):
    def __init__(self, kind: int, trap: Trap | None, message: str, places: list[int]) -> None:
        self.kind, self.trap, self.message, self.places = kind, trap, message, places


def tried_module(state: Game, recipe: Recipe) -> Module:
    """Its ints are as wide as they need be, and it shows what it can. Raises Refusal."""
    known = sampled_widths(state, fields_of)
    while True:
        module = Module(state, recipe, known)
        try:
            threads.run(_Trial(module, hooks.player_count(state)).play)
        except _Failed as failed:
            trap = failed.trap
            if failed.kind in _SHOWN:
                recipe.shown -= {*_SHOWN[failed.kind]}
            elif trap and trap.site and trap.bits < widths.WIDEST:
                known = known | {trap.site: max([2 * trap.bits, *known.values()])}
            else:
                raise _explained(state, module, failed) from None
        else:
            return module


def _explained(state: Game, module: Module, failed: _Failed) -> Exception:
    trap = failed.trap
    if trap and trap.remedy not in session.CODES:
        if trap.place is None:
            trap = next((each for each in module.blockers if each.reason == trap.reason), trap)
        others = [each for each in module.blockers if each.place != trap.place]
        return Refusal(f"it {trap.reason}", trap.remedy or SIMPLIFY, trap.place, others)
    route = rule_errors.follow(state, failed.places)[1]
    rule_errors.replay(state, route, ("utility", "odds", "evaluate", "view"))
    where = f" after {rule_errors.names_of(state, route)}" if route else ""
    name = type(state).__name__
    return UnsuitableGameError(f"A trial of {name} stopped{where}. {failed.message}")


class _Trial:
    def __init__(self, module: Module, players: int) -> None:
        code = driver.object_code(module.text + _CLOCK, object_loader.target_machine(opt=0), 0)
        self._module, self._linker = module, object_loader.link(code)
        self._entry = _CALL(self._linker.get_function_address("outply.call"))
        self._memory = new_words((module.overhead + _MEMORY_BYTES) // 8, is_sparse=True)
        self._limits, self._result = new_words(6), new_words(3 + players)
        self._places: list[int] = []

    def _ask(self, kind: int, first: int = 0, second: int = 0) -> Any:
        game, unit = address_of(self._memory), self._module.unit
        if (answer := self._entry(game, kind, first, second)) >= CHANCE:
            return answer
        status = self._memory[unit.named["context"].offsets()[0]["status"]]
        message = ctypes.string_at(self._entry(game, calls.ERROR, 0, 0)).decode()
        trap = list(unit.traps)[-1 - status] if status < 0 else None
        raise _Failed(kind, trap, message, self._places)

    def play(self) -> None:
        self._ask(calls.OPEN, self._memory.nbytes, _STACK_BYTES)
        chooser = random.Random(0)
        decisions, plies = list[list[int]](), 0
        for _ in range(_MOST_GAMES):
            decisions += self._play_game(chooser) if plies < _MOST_PLIES else ()
            plies += len(self._places)
        for number, places in enumerate(chooser.sample(decisions, min(len(decisions), _SEARCHES))):
            self._ask(calls.RESET)
            self._places = places
            for place in places:
                self._ask(calls.PLAY, place)
            self._search(2 * (number % 2) * self._module.takes_depth)

    def _play_game(self, chooser: random.Random) -> list[list[int]]:
        """Returns the way to each position in which a player was to move."""
        self._ask(calls.RESET)
        self._places, decisions = [], []
        while (count := self._ask(calls.GET_MOVE_COUNT)) and len(self._places) < _LONGEST:
            for kind in (calls.MOVES, calls.FIELDS, *_SHOWN):
                self._ask(kind)
            if (odds := json.loads(ctypes.string_at(self._ask(calls.ODDS)))) is None:
                decisions.append(self._places[:])
            self._places += chooser.choices(range(count), odds)
            self._ask(calls.PLAY, self._places[-1])
        if not count:
            self._ask(calls.UTILITY, address_of(self._result))
        return decisions

    def _search(self, depth: int) -> None:
        self._limits[1], self._limits[2] = depth, _NODES
        self._ask(calls.SEARCH, address_of(self._limits), address_of(self._result))
