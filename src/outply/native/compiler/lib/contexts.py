"""The module `contextlib`."""

import contextlib
from typing import Any

from outply.native.compiler.lib.intrinsics import ByValue, models, resume, trap


class Managed(ByValue):
    """What a function under `contextmanager` gives."""

    generator: Any

    def __enter__(self) -> Any:
        found = resume(self.generator)
        if found is None:
            trap("has a context manager that does not yield")
        return found[0]

    def __exit__(self, kind: Any, *_: Any) -> None:
        if kind is not None or resume(self.generator) is not None:
            trap("raises through a `contextmanager`", "Use try and finally, or a class.")


class Suppressed(ByValue):
    classes: Any

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, *_: Any) -> bool:
        return kind is not None and issubclass(kind, self.classes)


models(contextlib.suppress)(lambda *classes: Suppressed(classes))
