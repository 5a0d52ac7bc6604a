"""What runs in an agent's own process."""

import contextlib
import io
import pickle
import random
import sys
import time
from pathlib import Path
from typing import Any

from outply.core import sources
from outply.core.game import Game
from outply.isolation import submissions

_MOST_PRINTED = 1 << 16
_loaded: dict[str, Any] = {}


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, reference: Any) -> Any:
        return _loaded["game"]


def meet(start: Game) -> None:
    """An agent may import the game's file."""
    _loaded["game"] = type(start)
    sys.path += [str(path.parent) for path in sources.texts_of(type(start))][:1]


def take_function(function: Any) -> None:
    _loaded["move"] = function


def take_file(path: str, name: str) -> list[str]:
    """Returns the files that it is made of."""
    random.seed(0)
    _loaded["move"] = submissions.imported(path, name)
    return list(map(str, sources.files_read_by(Path(path))))


def choose(position: bytes, seed: int) -> dict[str, Any]:
    state, legal = _Unpickler(io.BytesIO(position)).load()
    random.seed(seed)
    if generator := sys.modules.get("numpy.random"):
        generator.seed(seed)
    with contextlib.redirect_stdout(printed := _Printed()):
        started = time.perf_counter()
        move = _loaded["move"](state)
        seconds = time.perf_counter() - started
    place = legal.index(move) if move in legal else None
    text = str(move)[:100] if place is None else ""
    twin = next((each for each in legal if place is None and str(each) == text), move)
    why = f" ({type(move).__name__}, not {type(twin).__name__})" * (twin is not move)
    return {"place": place, "text": [text, why], "seconds": seconds, "printed": printed.getvalue()}
