"""Refuses a constant that play changes: all states share it, so one line would alter another.

A counter or a log that nothing reads is harmless, and so is a cache that changes no answer.
"""

import contextlib
import dis
import itertools
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any, Self

from outply.core import fields, hooks, random_play
from outply.core.game import REQUIRED_METHODS, Game
from outply.core.identity import data_digest
from outply.core.known_rules import KnownRules
from outply.core.reachability import introspection
from outply.core.reachability.bytecode import instructions, nested_code, summary_of
from outply.core.reachability.purity import is_foreign, is_installed, is_ours, module_of
from outply.core.reachability.walk import Reach
from outply.errors import RulesError

_SAMPLED_PLIES = 60
_ROOTS = ("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD", "PUSH_NULL", "COPY")
_swapping = threading.Lock()


@dataclass
class _Constant:
    name: str
    remedy: str
    read: Callable[[], Any]
    write: Callable[[Any], None]


class Watch:
    """Around a run of the rules. It puts back what they changed, and raises RulesError."""

    def __init__(self, state: Game, known: KnownRules) -> None:
        self._state, self._known = state, known
        self._saved = known.remember("constants", self._save)

    def _save(self) -> list[tuple[_Constant, Any]]:
        state, saved = self._state, list[tuple[_Constant, Any]]()
        if not type(state).__module__.startswith("outply.games."):
            for constant in _constants(state, self._known.watch(_reach(state, ["play"]))):
                with contextlib.suppress(Exception):  # What cannot be copied cannot be compared.
                    saved.append((constant, _saved(constant.read())))
        return saved

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if error is None or isinstance(error, RulesError):  # It would be that error's cause.
            self.require_unchanged()

    def try_out(self) -> None:
        """Some random play finds most at once, and spares a long search."""
        if self._saved:
            self._sample()
            self.require_unchanged()

    def require_unchanged(self) -> None:
        if not self._saved or self._known.holds():
            return
        changed = list[tuple[_Constant, Any]]()
        for constant, saved in self._saved:
            with contextlib.suppress(Exception):  # Another thread may be filling a cache.
                if type(saved) is not bytes or _saved(constant.read()) != saved:
                    if data_digest(before := _restored(saved)) != data_digest(constant.read()):
                        changed.append((constant, before))
        if not changed:
            return
        functions = _reach(self._state, [*REQUIRED_METHODS, *hooks.TABLE]).functions
        culprits = [
            constant
            for constant, before in changed
            if _is_read(constant.name, functions) and not _has_only_gained(before, constant.read())
        ]
        if not culprits and not self._changes_answers(changed):
            return
        for constant, before in changed:
            constant.write(before)
        culprit, name = (culprits or changed[0])[0], type(self._state).__name__
        raise RulesError(f"{name}.play changes {culprit.name!r}, {culprit.remedy}")

    def _changes_answers(self, changed: list[tuple[_Constant, Any]]) -> bool:
        with _swapping:
            self._sample()  # So that the same games meet what they left, and then do not.
            facts, now = self._sample(), [constant.read() for constant, _ in changed]
            try:
                for constant, before in changed:
                    constant.write(fields.clone(before, {}))
                return self._sample() != facts
            finally:
                for (constant, _), value in zip(changed, now, strict=True):
                    constant.write(value)

    def _sample(self) -> list[Any]:
        facts = list[Any]()
        with contextlib.suppress(Exception):
            for state, moves in random_play.sample(self._state, _SAMPLED_PLIES):
                result = None if moves else state.utility()
                facts.append(fields.freeze([vars(state), moves, result]))
        return facts


def _saved(value: Any) -> Any:
    """A large table is pickled far sooner than it is copied."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError):
        return [fields.clone(value, {})]


def _restored(saved: Any) -> Any:
    return pickle.loads(saved) if type(saved) is bytes else saved[0]


def _reach(state: Game, methods: list[str]) -> Reach:
    reach = Reach(lasting=True)
    reach.add_methods(state, methods)
    reach.add_code_in(vars(state).values())
    reach.close()
    return reach


def _constants(state: Game, reach: Reach) -> Iterator[_Constant]:
    """Those that the code could change: it assigns to their names, or they can change in place."""
    assigned, seen = reach.assigned | reach.rebound, set[tuple[int, str]]()
    for place, constant in _places(state, reach):
        if (id(place), constant.name) not in seen:
            seen.add((id(place), constant.name))
            value = constant.read()
            is_code = callable(value) or introspection.wrapped_by(value) is not None
            is_fixed = is_code or fields.is_flat(value) or isinstance(value, ModuleType)
            if constant.name in assigned or not (is_fixed or isinstance(value, fields.Constant)):
                yield constant


def _places(state: Game, reach: Reach) -> Iterator[tuple[Any, _Constant]]:
    def attribute(owner: Any, name: str, remedy: str, label: str = "") -> tuple[Any, _Constant]:
        read, write = (lambda: getattr(owner, name, None)), lambda x: setattr(owner, name, x)
        return owner, _Constant(label or name, remedy, read, write)

    classes = (*type(state).__mro__, *map(type, vars(state).values()))
    packages = {module_of(each).partition(".")[0] for each in classes}

    def is_the_games(value: Any) -> bool:
        """Another installed library minds its own globals, and they must never be put back."""
        is_apart = is_installed(value) and module_of(value).partition(".")[0] not in packages
        return not (is_apart or is_ours(value) or is_foreign(value))

    shared = "which is not a field, so all states share it. Keep it in an annotated field."
    for owner in reach.namespaces:
        for name, value in introspection.own_names(owner):
            home = introspection.home_of(owner, name)
            is_used = name in reach.names or (reach.reflects and not name.startswith("_"))
            if (
                is_used
                and is_the_games(home)
                and not (owner is type(state) and name in vars(state))
            ):
                remedy = (
                    "which has no annotation, so all states share it. "
                    f"Make it a field: `{name}: {type(value).__name__} = ...`."
                )
                yield attribute(home, name, remedy if owner is type(state) else shared)
    for function in filter(is_the_games, reach.functions):
        code, names = summary_of(function.__code__), function.__globals__
        for name in {chain[0] for chain in code.globals} | code.rebound:
            if name in names:
                yield names, _Constant(name, shared, *_item(names, name))
        for name, *attributes in (chain for chain in code.globals if chain[1:]):
            holder = names.get(name)
            if isinstance(holder, type | ModuleType) and attributes[0] in vars(holder):
                if is_the_games(holder):
                    yield attribute(holder, attributes[0], shared)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            yield attribute(cell, "cell_contents", shared, name)


def _item(names: dict[str, Any], name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    return lambda: names.get(name), lambda value: names.update({name: value})


def _has_only_gained(before: Any, now: Any) -> bool:
    """As a cache does, which may lie in an object or start as None."""
    if isinstance(before, dict) and isinstance(now, dict):
        with contextlib.suppress(ValueError):  # Arrays have no one truth.
            if before.items() <= now.items():
                return True
        return all(key in now and _has_only_gained(x, now[key]) for key, x in before.items())
    if hasattr(before, "__dict__") and hasattr(now, "__dict__") and not isinstance(now, Iterable):
        return _has_only_gained(vars(before), vars(now))
    return before is None or data_digest(before) == data_digest(now)


def _is_read(name: str, functions: list[FunctionType]) -> bool:
    """Whether it stands in any statement but `name += ...` and `name.method(...)`."""
    for code in (part for each in functions for part in nested_code(each.__code__)):
        by_line = itertools.groupby(
            instructions(code), lambda x: x.positions and x.positions.lineno
        )
        for steps in (list(each) for _, each in by_line):
            loads = [x for x in steps if x.argval == name and x.opname.startswith(_ROOTS)]
            if loads and not (len(loads) == 1 and _only_updates(steps, loads[0])):
                return True
    return False


def _only_updates(steps: list[dis.Instruction], load: dis.Instruction) -> bool:
    is_first = all(each.opname.startswith(_ROOTS) for each in steps[: steps.index(load)])
    for place, step in enumerate(steps):
        if step.opname.startswith(("STORE", "POP_TOP")):
            earlier = [each for each in steps[:place] if each.opname != "SWAP"][-1]
            is_in_place = earlier.opname == "BINARY_OP" and earlier.argrepr.endswith("=")
            return is_first and (is_in_place or step.opname == "POP_TOP")
        if step.opcode in dis.hasjrel:
            break
    return False
