"""`core.mutation_guard`: a change shows in the state's key, and the interpreter puts it back."""

from typing import Any

from outply.core import mutation_guard
from outply.native.compiler.lib import keys
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    Pointer,
    context,
    has_pointers,
    models,
    shared,
    trap,
    unchecked,
)


class Loan(ByValue):
    state: Any
    key: Any
    """None for a state that nothing can change."""

    def restore(self) -> bool:
        if self.key is not None and not _has_key(self.state, self.key):
            trap(
                "changes a state that it is given, if only to fill a cache",
                "Work on copy.deepcopy() of the state.",
            )
        return False

    def __enter__(self) -> Any:
        return self.state

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        return self.restore()


@models(mutation_guard.Guard, mutation_guard.lent)
def _lend(state: Any) -> Loan:
    return Loan(state, _kept_key(state) if has_pointers(state) else None)


@shared
def _kept_key(state: Any) -> tuple[Pointer, int]:
    keys.begin()
    keys.write(state)
    words, count = keys.end()
    context().top = words + count
    return words, count


@shared
@unchecked
def _has_key(state: Any, key: tuple[Pointer, int]) -> bool:
    before, length = key
    keys.begin()
    keys.write(state)
    words, count = keys.end()
    return count == length and all(words[at] == before[at] for at in range(count))
