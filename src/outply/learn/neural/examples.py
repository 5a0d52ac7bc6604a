"""Positions to learn from, and the replay buffer that keeps the latest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]

_BUFFER_BYTES = 256 << 20


class Examples(NamedTuple):
    """One in each row. Short rows are filled up with a place of -1."""

    inputs: Column
    amounts: Column
    outputs: Column
    shares: Column
    targets: Column
    """From the network's side, in one column; or in one for each player of a `MultiplayerGame`."""

    @property
    def size(self) -> int:
        return len(self.targets)


def padded(lengths: NDArray[np.int64], pairs: memoryview, amounts: type) -> tuple[Any, Any]:
    """Rows of places and rows of amounts, from a kernel's pairs of them."""
    mask = np.arange(lengths.max(initial=0)) < lengths[:, None]
    flat = np.asarray(pairs)[: 2 * lengths.sum()]
    places = np.full(mask.shape, -1, np.int16)
    found: Column = np.zeros(mask.shape, amounts)
    with np.errstate(over="ignore"):
        places[mask], found[mask] = flat[::2], flat[1::2].view(np.float64)
    return places, found


def _widened(column: Column, width: int) -> Column:
    if column.shape[1] >= width:
        return column
    filler = -1 if column.dtype.kind == "i" else 0
    return np.pad(column, ((0, 0), (0, width - column.shape[1])), constant_values=filler)


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(
        *(
            np.concatenate([_widened(each, max(x.shape[1] for x in column)) for each in column])
            for column in zip(*parts, strict=True)
        )
    )


class ReplayBuffer:
    """A ring. It holds `most` examples, or fewer if they would take more than its memory."""

    def __init__(self, most: int) -> None:
        self._most, self._next = most, 0
        self._rows: Examples | None = None
        self.size = 0

    def add(self, new: Examples) -> None:
        rows = self._room_for(new)
        kept = min(new.size, rows.size)
        places = (self._next + np.arange(kept)) % rows.size
        for column, part in zip(rows, new, strict=True):
            column[places] = _widened(part[new.size - kept :], column.shape[1])
        self._next, self.size = (self._next + kept) % rows.size, min(self.size + kept, rows.size)

    def _room_for(self, new: Examples) -> Examples:
        old = self._rows or new
        widths = [max(one.shape[1], other.shape[1]) for one, other in zip(old, new, strict=True)]
        if self._rows is None or widths != [column.shape[1] for column in old]:
            shapes = list(zip(widths, (column.dtype for column in new), strict=True))
            row_bytes = sum(width * kind.itemsize for width, kind in shapes)
            count = min(self._most, _BUFFER_BYTES // row_bytes)
            latest = self.latest(np.arange(min(self.size, count))[::-1]) if self.size else None
            self._rows = Examples(*(np.zeros((count, width), kind) for width, kind in shapes))
            self._next = self.size = 0
            if latest is not None:
                self.add(latest)
        return self._rows

    def latest(self, ages: NDArray[np.int64]) -> Examples:
        """The newest has age 0."""
        assert self._rows is not None
        places = (self._next - 1 - ages) % self._rows.size
        return Examples(*(column.take(places, axis=0) for column in self._rows))
