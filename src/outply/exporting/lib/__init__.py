"""What an exported engine has in place of Python. It is only ever compiled, as `compiler.lib` is.

The drivers and the roots of the algorithms are compiled just as they are written. These modules
stand in for what they ask of Python: memory, a clock, threads, and errors with a traceback.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

STAND_INS: dict[Any, Any] = {}


def stands_for(*originals: Any) -> Callable[[T], T]:
    """`models`, but for exports alone."""

    def register(model: T) -> T:
        STAND_INS.update(dict.fromkeys(originals, model))
        return model

    return register
