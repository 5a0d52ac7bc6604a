"""`hooks.name(state, ...)`, as a direct call of the game's version or else of the default."""

import functools
from types import FunctionType
from typing import Any

from outply.core.hooks import Hook
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.routines import Routine, routine
from outply.native.compiler.numba_based.types import Callee
from outply.native.reachability import unwrap


class HookCall(Callee):
    def __init__(self, hook: Hook[Any]) -> None:
        self.name, self._hook = hook.name, hook

    def _routine(self) -> Routine:
        member = self._hook.member(type(active().state))
        function = unwrap(member)
        if not isinstance(function, FunctionType) or isinstance(member, classmethod):
            raise Untypable(f"{self.name}() is not a plain method", "Write it with a plain def.")
        if isinstance(member, staticmethod):
            function = _given_the_state(function, len(self._hook.parameters))
        return routine(function)

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return self._routine().signature(arguments, keywords)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return self._routine().emit(context, builder, signature, values)

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        return self._routine().rebinds(signature)


@functools.lru_cache(maxsize=256)
def _given_the_state(function: FunctionType, parameters: int) -> Any:
    return (
        lambda state: function(),
        lambda state, one: function(one),
        lambda state, one, other: function(one, other),
    )[parameters]
