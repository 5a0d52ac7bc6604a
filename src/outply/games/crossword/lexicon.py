"""A word list as a GADDAG (Gordon, 1994), in which a word can be spelled from any of its letters.

A path runs back from some letter to the word's start, and then past `TURN` on to its end.
A node is one int: a bit for each letter that may follow, `WHOLE`, and where those children lie.
The first int is the root. Equal runs of children are kept once.
"""

import functools
import hashlib
import importlib.metadata
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from outply.core import extras, files
from outply.core.int_table import IntTable
from outply.errors import LoadError, OptionError, excerpt
from outply.games.crossword.tiles import SIDE

TURN, LETTERS, WHOLE, CHILDREN = 1, (1 << 27) - 2, 1 << 27, 28
MAX_BYTES, MAX_WORDS = 128 << 20, 1_000_000
_FORMAT = "GADDAG 1"
_FIRST_WORD = re.compile(r'[ \t"]*+([^\s,;:"/|=(\[]*+)(.?)')


def child(graph: IntTable, node: int, letter: int) -> int:
    """It is 0 if no word goes on so."""
    bit = 1 << letter
    return graph[(node >> CHILDREN) + (node & bit - 1).bit_count()] if node & bit else 0


def has_word(graph: IntTable, word: str) -> bool:
    node = graph[0]
    for letter in reversed(word.upper()):
        node = child(graph, node, ord(letter) - 64)
    return bool(node & WHOLE)


def load(source: Any) -> IntTable:
    if source is None:
        extras.require("words", "Crossword without words=FILE")
        name = f"{_FORMAT} pyspellchecker {importlib.metadata.version('pyspellchecker')}"
        return IntTable.cached(name, _usual)
    if not isinstance(source, str | Path):
        raise OptionError(f"words must be the name of a file, not {source!r}.")
    return _from_file(files.read_bytes(path := Path(source).expanduser(), MAX_BYTES), path)


@functools.lru_cache(maxsize=2)
def _from_file(data: bytes, path: Path) -> IntTable:
    name = f"{_FORMAT} {hashlib.sha256(data).hexdigest()}"
    table = IntTable.cached(name, lambda: _graph_of(words_in(files.decode_text(data), path)))
    len(table)  # A bad list is refused now.
    return table


def _usual() -> list[int]:
    import spellchecker

    return _graph_of(words_in("\n".join(spellchecker.SpellChecker()), "pyspellchecker"))


def words_in(text: str, origin: object) -> set[str]:
    """The first word of each line, without its accents. One that no tiles can spell is left out."""
    if "\0" in text:
        raise LoadError(f"{origin} is not text. A word list has one word on each line.")
    plain = unicodedata.normalize("NFKD", text.upper().replace("\ufeff", ""))
    every = re.sub(r"[\u0300-\u036f]", "", plain).strip().splitlines()
    lines = [x for x in every if x.strip()]
    firsts = [_FIRST_WORD.match(line) or [""] * 3 for line in lines]
    alone = sum(not found[2] for found in firsts)
    is_set_apart = len(every) > 3 and [bool(x.strip()) for x in every[1:4]] == [False, True, True]
    if (alone > len(firsts) // 2 or is_set_apart) and firsts[0][2] == " " and lines[0].split()[1:]:
        del firsts[0]  # A title.
    spelled = (found[1].rstrip("#$+*.") for found in firsts)
    words = {x for x in spelled if 2 <= len(x) <= SIDE and x.isascii() and x.isalpha()}
    if not words or len(words) > MAX_WORDS:
        first = f" Its first line is {excerpt(text.strip().splitlines()[0])}." if lines else ""
        raise LoadError(
            f"{origin} must have from 1 to {MAX_WORDS:,} words of 2 to {SIDE} letters, one at the "
            f"start of each line, and it has {len(words):,}.{first}"
        )
    return words


def _graph_of(words: Iterable[str]) -> list[int]:
    """The trie's levels are read off its sorted paths, from the deepest up."""
    import numpy as np

    paths = [
        word[cut::-1] + "@" + word[cut + 1 :] if cut + 1 < len(word) else word[::-1]
        for word in words
        for cut in range(len(word))
    ]
    rows = np.sort(np.array(paths, f"S{SIDE + 2}")).view(np.uint8).reshape(len(paths), -1)
    del paths
    lengths = np.count_nonzero(rows, axis=1)
    shared = np.append(0, (rows[1:] != rows[:-1]).argmax(axis=1))
    places, size, runs = dict[bytes, int](), 1, []
    below = nodes = np.zeros(0, np.int64)
    for depth in range(int(lengths.max()), -1, -1):
        own = np.flatnonzero((shared < depth) & (depth <= lengths)) if depth else np.zeros(1, int)
        parents, starts = np.unique(np.searchsorted(own, below, "right") - 1, return_index=True)
        data, found = nodes.tobytes(), []
        for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(nodes)], strict=False):
            if (run := data[8 * start : 8 * end]) not in places:
                places[run], size = size, size + end - start
                runs.append(run)
            found.append(places[run])
        nodes = WHOLE * (lengths[own] == depth)
        if found:
            bits = np.add.reduceat(1 << rows[below, depth].astype(np.int64) - 64, starts)
            nodes[parents] |= bits | np.array(found) << CHILDREN
        below = own
    return list(memoryview(nodes.tobytes() + b"".join(runs)).cast("q"))
