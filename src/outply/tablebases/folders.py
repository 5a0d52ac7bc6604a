"""Where endgame tables are kept, unless a call names a folder."""

import os
import re
from pathlib import Path

import platformdirs

from outply.core.game import Game, title_of


def home() -> Path:
    chosen = os.environ.get("OUTPLY_TABLES_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("outply") / "tables"


def stem(title: str) -> str:
    return re.sub(r"\W", "_", title[:60], flags=re.ASCII)


def named_for(*titles: str) -> list[Path]:
    """Those under the home that are named for these games."""
    stems = set(map(stem, titles))
    try:
        return sorted(each for each in home().iterdir() if each.name.rpartition("-")[0] in stems)
    except OSError:
        return []


def may_have_any(state: Game) -> bool:
    """In the usual place. This spares most searches the walk over their rules."""
    return bool(named_for(title_of(state), *(base.__name__ for base in type(state).__mro__)))
