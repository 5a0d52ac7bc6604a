"""A table's file: a line of JSON, a block as `tablebase_probe` reads it, any keys, and a CRC-32.

Words are little-endian. A table without an index has a sorted key for each entry.
"""

import json
import mmap
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outply.algorithms.retrograde import graph
from outply.algorithms.retrograde.analysis import CHUNK, Analysis, chunks
from outply.core import files
from outply.errors import TableError, excerpt
from outply.runtime.tablebase_probe import HEAD_WORDS, MAX_SLICES
from outply.tablebases.catalogue import Entry
from outply.tablebases.identity import KEY_BYTES, Rules
from outply.tablebases.summary import Slice

FORMAT, VERSION, SUFFIX = "outply table", 2, ".table"
KEY = np.dtype(f"S{KEY_BYTES}")
_MAX_HEADER_BYTES = 1 << 20
_ALIGNMENT, _CRC_BYTES = 64, 8
_COUNTS = ("positions", "wins", "draws", "losses", "longest_win")

Block = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Table:
    summary: Slice
    header: dict[str, Any]
    block: Block
    keys: NDArray[np.bytes_] | None
    checksum: int


def pack(analysis: Analysis, order: NDArray[np.intp] | None = None) -> tuple[Block, dict[str, int]]:
    """A solved graph's block, with as few bits for an entry as will do; and its counts."""
    outcomes = analysis.outcomes() if order is None else analysis.outcomes()[order]
    tally: dict[int, int] = {}
    for part in chunks(outcomes):
        for outcome, count in zip(
            *map(np.ndarray.tolist, np.unique(part, return_counts=True)), strict=True
        ):
            tally[outcome] = tally.get(outcome, 0) + count
    tally.pop(graph.VACANT, 0)
    palette = np.array(sorted(tally), np.uint32)
    colours = np.array([analysis.score_of(each) for each in sorted(tally)], float).reshape(-1, 2)
    scale = (max(len(palette).bit_length(), 1) - 1).bit_length()
    start, per_word = HEAD_WORDS + colours.size, 64 >> scale
    block = np.zeros(start + -(-len(outcomes) // per_word), np.int64)
    block[:start] = [len(outcomes), scale, len(palette), *colours.ravel().view(np.int64)]
    shifts = np.arange(per_word, dtype=np.int64) << scale
    for place, part in enumerate(chunks(outcomes)):
        entries = np.where(part == graph.VACANT, 0, np.searchsorted(palette, part) + 1)
        words = np.bitwise_or.reduce(
            np.pad(entries, (0, -len(part) % per_word)).reshape(-1, per_word) << shifts, axis=1
        )
        block[start + place * CHUNK // per_word :][: len(words)] = words
    counts, signs = np.array([tally[each] for each in sorted(tally)], int), np.sign(colours[:, 0])
    totals = (counts.sum(), *(counts[signs == sign].sum() for sign in (1, 0, -1)))
    longest = np.abs(colours[signs > 0, 1]).max(initial=0)
    return block, dict(zip(_COUNTS, map(int, (*totals, longest)), strict=True))


def write(
    folder: Path,
    rules: Rules,
    entry: Entry,
    block: Block,
    facts: dict[str, Any],
    keys: NDArray[np.bytes_] | None = None,
) -> Path:
    header = {"format": FORMAT, "version": VERSION, "game": rules.title, "rules": rules.digest}
    header["code"] = sorted(rules.code.parts)
    line = json.dumps({**header, **entry._asdict(), "words": len(block), **facts}).encode()
    line += b" " * (-(len(line) + 1) % _ALIGNMENT) + b"\n"
    name = re.sub(r"[^\w+-]", "_", entry.name[:60], flags=re.ASCII)
    path = folder / (f"{name}{SUFFIX}" if keys is not None else f"{entry.number}-{name}{SUFFIX}")
    with files.replacing(path) as file:
        crc = 0
        for part in (line, block.data, b"" if keys is None else keys.view(np.uint8).data):
            file.write(part)
            crc = zlib.crc32(part, crc)
        file.write(crc.to_bytes(_CRC_BYTES, "little"))
    return path


def read(path: Path) -> Table:
    """The file is mapped, not copied. Raises TableError."""
    try:
        with path.open("rb") as file:
            line = file.readline(_MAX_HEADER_BYTES)
            header = _header(line, path)
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        key_count = header["size"] if "key_fields" in header else 0
        keys_at = len(line) + 8 * header["words"]
        length = keys_at + KEY_BYTES * key_count + _CRC_BYTES
        if len(data) != length:
            raise _damaged(path, f"it has {len(data):,} bytes, and should have {length:,}")
        crc = zlib.crc32(memoryview(data)[:-_CRC_BYTES])
        if crc != int.from_bytes(data[-_CRC_BYTES:], "little"):
            raise _damaged(path, "its checksum does not match")
        block = np.frombuffer(data, np.int64, header["words"], len(line))
        size, scale, colours = block[:HEAD_WORDS].tolist()
        is_whole = 0 <= scale <= 5 and colours >= 0 and size == header["size"] and size > 0
        if not is_whole or len(block) != HEAD_WORDS + 2 * colours + -(-(size << scale) // 64):
            raise ValueError
        if not 0 <= header["number"] < MAX_SLICES:
            raise ValueError
        counts = {name: int(header[name]) for name in _COUNTS}
        summary = Slice(str(header["name"]), header["pieces"], **counts, path=path, bytes=length)
    except (LookupError, TypeError, ValueError):
        raise _damaged(path, "its header does not describe it") from None
    keys = np.frombuffer(data, KEY, key_count, keys_at) if key_count else None
    return Table(summary, header, block, keys, crc)


def _header(line: bytes, path: Path) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _damaged(path, "it does not start as an endgame table does")
    if header.get("version") not in range(1, VERSION + 1):
        raise TableError(
            f"{path} has version {excerpt(str(header.get('version')))} of the format, and this "
            f"release reads up to {VERSION}. Upgrade outply."
        )
    return header


def _damaged(path: Path, problem: str) -> TableError:
    return TableError(f"{path} is damaged: {problem}. Build the tables again to replace it.")
