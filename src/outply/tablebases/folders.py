"""Where endgame tables are kept, unless a call names a folder."""

import functools
import os
import re
from pathlib import Path

import platformdirs

from outply.core.game import Game, title_of


def home() -> Path:
    return _home(os.environ.get("OUTPLY_TABLES_DIR"))


@functools.lru_cache(maxsize=1)
def _home(chosen: str | None) -> Path:
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("outply") / "tables"


def stem(title: str) -> str:
    return re.sub(r"\W", "_", title[:60], flags=re.ASCII)


def named_for(*titles: str) -> list[Path]:
    """Those under the home that are named for these games."""
    try:
        names = os.listdir(folder := home())  # noqa: PTH208 - most searches wait for this
    except OSError:
        return []
    stems = set(map(stem, titles)) if names else ()
    return [folder / name for name in sorted(names) if name.rpartition("-")[0] in stems]


def may_have_any(state: Game) -> bool:
    """In the usual place. This spares most searches the walk over their rules."""
    return bool(named_for(title_of(state), *(base.__name__ for base in type(state).__mro__)))
