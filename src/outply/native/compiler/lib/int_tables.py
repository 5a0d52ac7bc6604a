"""`outply.IntTable`. A state points to the table's own memory, and a constant is compiled in."""

from typing import Any

from outply.core import int_table
from outply.native.compiler.lib import keys
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    Pointer,
    address,
    game_setting,
    models,
    unchecked,
)


@models(int_table.IntTable)
class IntTable(ByValue):
    words: Pointer
    length: int

    @staticmethod
    def parts_of(value: int_table.IntTable) -> dict[str, Any]:
        return {"words": memoryview(value.words).toreadonly(), "length": len(value)}

    def __len__(self) -> int:
        return self.length

    @unchecked
    def __getitem__(self, index: int) -> int:
        index = index + self.length if index < 0 else index
        if game_setting("runtime_checks") and not 0 <= index < self.length:
            raise IndexError
        return self.words[index]

    def __iter__(self) -> Any:
        return (self.words[at] for at in range(self.length))

    def __clone__(self) -> Any:
        return self

    def __key__(self) -> None:
        keys.put(address(self.words), 8)
