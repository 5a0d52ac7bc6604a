"""The store of positions: a file that only grows, by blocks that each stand alone.

    a block   MAGIC | the inputs' digest | a CRC-32 of the rest | version | words | rows | games |
              the length of the data | the data
    a row     a position's input bits | its label
    a label   the search's value | its λ-return | whether the other side is to move

All is little-endian. The data is the rows, each XORed with the one two before it, taken byte column
by byte column and deflated. So a kill or a bad sector costs only the blocks that it touches.
"""

import mmap
import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from outply.errors import LoadError, OptionError
from outply.formats import journal

MAGIC = b"outply positions"
VERSION = 1
SUFFIX = ".positions"
LABEL = np.dtype([("value", "<f2"), ("later", "<f2"), ("is_other", "<u4")])
_SEAL, _SIZES = struct.Struct("<16s16sI"), struct.Struct("<5I")


class Block(NamedTuple):
    start: int
    """Of its data."""
    words: int
    rows: int
    games: int
    length: int


def labels(values: Any, returns: Any, is_other: Any) -> Any:
    return np.rec.fromarrays([values, returns, is_other], dtype=LABEL).view(np.int64, np.ndarray)


def pack(rows: Any, games: int) -> bytes:
    """A block from its version on."""
    changes = rows.copy()
    changes[2:] ^= rows[:-2]
    data = zlib.compress(changes.view(np.uint8).T.tobytes(), 3)
    return _SIZES.pack(VERSION, rows.shape[1], len(rows), games, len(data)) + data


class Store:
    def __init__(self, path: Path, digest: bytes) -> None:
        """The digest is of what the inputs mean. A store with another is refused."""
        self.path, self._digest, self.blocks = path, digest, list[Block]()
        with journal.errors(path), path.open("a+b") as file:
            self._size = file.seek(0, 2)
            if self._size:
                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                    self.blocks += self._scan(data)
                    if not self.blocks and not MAGIC.startswith(data[: len(MAGIC)]):
                        raise OptionError(f"{path} exists, and is no store of positions. Move it.")
        self.games, self.rows = (sum(getattr(x, n) for x in self.blocks) for n in ("games", "rows"))
        if lost := self._size - sum(_SEAL.size + _SIZES.size + x.length for x in self.blocks):
            warnings.warn(
                f"{lost:,} of the {self._size:,} bytes of {path} are damaged or cut short, and are "
                f"skipped. The other {self.rows:,} positions are whole.",
                stacklevel=2,
            )

    def _scan(self, data: mmap.mmap) -> Iterator[Block]:
        at = 0
        while 0 <= (at := data.find(MAGIC, at)) <= len(data) - _SEAL.size - _SIZES.size:
            _, digest, checksum = _SEAL.unpack_from(data, at)
            version, *sizes = _SIZES.unpack_from(data, at + _SEAL.size)
            block = Block(at + _SEAL.size + _SIZES.size, *sizes)
            end = block.start + block.length
            if end > len(data) or zlib.crc32(digest + data[at + _SEAL.size : end]) != checksum:
                at += 1
                continue
            if version != VERSION:
                raise LoadError(f"{self.path} has version {version}. This outply reads {VERSION}.")
            if digest != self._digest:
                raise OptionError(
                    f"{self.path} holds positions of other rules or network inputs. Delete it, or "
                    "choose another output."
                )
            yield block
            at = end

    def add(self, packed: bytes) -> None:
        seal = _SEAL.pack(MAGIC, self._digest, zlib.crc32(self._digest + packed))
        with journal.errors(self.path), self.path.open("ab") as file:
            start = file.tell() + _SEAL.size + _SIZES.size
            file.write(seal + packed)
        self.blocks.append(block := Block(start, *_SIZES.unpack_from(packed)[1:]))
        self.games, self.rows = self.games + block.games, self.rows + block.rows

    def read(self, block: Block) -> Any:
        with journal.errors(self.path), self.path.open("rb") as file:
            file.seek(block.start)
            data = zlib.decompress(file.read(block.length))
        columns = np.frombuffer(data, np.uint8).reshape(8 * block.words, block.rows)
        rows = columns.T.copy().view(np.int64)
        for first in range(2):
            np.bitwise_xor.accumulate(rows[first::2], out=rows[first::2])
        return rows
