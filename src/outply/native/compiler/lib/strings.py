"""`str`."""

from typing import Any

from outply.native.compiler.lib.intrinsics import models, shared, unchecked


@models(str)
class Str:
    @unchecked
    def __len__(self: Any) -> Any:
        return self.code >> 56 if self.code >= 0 else -self.code

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        is_short = self.code >= 0 or other.code >= 0
        return self.code == other.code and (is_short or _same_letters(self, other))


@shared
def _same_letters(one: Any, other: Any) -> bool:
    return all(one.letters[at] == other.letters[at] for at in range(len(one)))
