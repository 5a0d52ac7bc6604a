"""`export`: a game and its search as WebAssembly, as an object file, or for Python."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from outply.core import files, hooks
from outply.core.game import Game, defines, has_secrets, is_multiplayer, title_of
from outply.engine.engine import plan
from outply.errors import OptionError, UnsuitableGameError, joined, suggestion
from outply.exporting import c, python, wasm
from outply.exporting.module import MARK
from outply.exporting.recipe import Recipe
from outply.exporting.trial import tried_module
from outply.native.machine_code import compiling
from outply.native.refusal import Refusal
from outply.runtime import threads, validation
from outply.runtime.initial_state import first_state

KINDS = "wasm", "c", "python"
_STATIC = Path(__file__).parent / "static"
_STAMP = re.compile(rf"{MARK} \(#\w*\)".encode())
_PAGE = "index.html"


class Export(NamedTuple):
    files: list[Path]
    algorithm: str


def export(
    state: Game,
    folder: str | os.PathLike[str],
    *,
    to: str = "wasm",
    target: str | None = None,
    algorithm: str = "auto",
    prefix: str = "engine",
) -> Export:
    """Write an engine whose games start from `state`, or the machine code for `use_compiled`."""
    kind, place = str(to).strip().lower(), Path(folder).expanduser()
    if kind not in KINDS:
        raise OptionError(f"Export to {joined(KINDS, 'or')}, not {to!r}.{suggestion(kind, KINDS)}")
    if kind != "c" and (target, prefix) != (None, "engine"):
        raise OptionError("A target and a prefix are for an export to c.")
    if not re.fullmatch(r"[A-Za-z]\w{0,60}", prefix, re.ASCII):
        raise OptionError(f"A prefix must be a name in C, such as my_game, not {prefix!r}.")
    if place.exists() and not place.is_dir():
        raise OptionError(f"{folder} is a file. Name a folder.")
    target = c.target_named(target) if kind == "c" else ""
    validation.screen(state)
    if state.always_interpret:
        raise UnsuitableGameError(f"{title_of(state)} is always interpreted, so it has no export.")
    if kind == "python":
        place.mkdir(parents=True, exist_ok=True)
        return Export(
            python.write(state, place, algorithm), plan(state, algorithm=algorithm).algorithm
        )
    _require_start(state := hooks.copy(state))
    recipe = Recipe(state, algorithm)
    try:
        # LLVM does not hear Ctrl-C, so it gets a thread.
        contents = threads.run(lambda: _contents(state, recipe, target, prefix))
    except Refusal as refusal:
        raise UnsuitableGameError(
            f"{title_of(state)} does not compile, so it cannot be exported. That is because "
            f"{refusal.describe()}"
        ) from None
    return Export(_write(place, contents), recipe.algorithm)


def _write(folder: Path, contents: dict[str, bytes]) -> list[Path]:
    def is_taken(name: str) -> bool:
        if not (path := folder / name).is_file():
            return path.exists()
        return MARK.encode() not in (data := path.read_bytes()) or data != _stamped(data)

    if is_taken(_PAGE):
        contents = {"play.html" if name == _PAGE else name: contents[name] for name in contents}
    for name in filter(is_taken, contents):
        raise OptionError(
            f"{folder / name} is not as an export left it. Move it, or name another folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in contents.items():
        files.write_bytes(folder / name, _stamped(data))
    return [folder / name for name in contents]


def _stamped(data: bytes) -> bytes:
    """With a checksum of its other text, by which the next export tells that it is unedited."""
    checksum = zlib.crc32(_STAMP.sub(b"", data).replace(b"\r", b""))
    return _STAMP.sub(f"{MARK} (#{checksum:08x})".encode(), data)


def _require_start(state: Game) -> None:
    if has_secrets(state) and not defines(type(state), "resample"):
        if state != first_state(state):
            raise UnsuitableGameError(
                f"{title_of(state)} guesses its secrets by replaying the game, so export it from "
                "its start, and play the moves afterwards."
            )


def _contents(state: Game, recipe: Recipe, target: str, prefix: str) -> dict[str, bytes]:
    with compiling:
        module = tried_module(state, recipe)
        code = c.compiled(module.text, target, prefix) if target else wasm.compiled(module.text)
    if target:
        header = _filled("engine.h", players=hooks.player_count(state), overhead=module.overhead)
        header = header.replace(b"engine_", f"{prefix}_".encode())
        header = header.replace(b"ENGINE_", f"{prefix.upper()}_".encode())
        return {f"{prefix}.{'obj' if 'windows' in target else 'o'}": code, f"{prefix}.h": header}
    about = {
        "title": title_of(state),
        "players": hooks.player_names(state),
        "algorithm": recipe.algorithm,
        "isMultiplayer": is_multiplayer(state),
        "hasSecrets": has_secrets(state),
        "overhead": module.overhead,
    }
    return {
        "engine.wasm": code,
        "engine.mjs": _filled("engine.mjs", about=json.dumps(json.dumps(about))[1:-1]),
        "engine.d.mts": _filled("engine.d.mts", value="number" + "[]" * is_multiplayer(state)),
        "engine-worker.mjs": _filled("engine-worker.mjs"),
        "engine-page.mjs": _filled("engine-page.mjs"),
        _PAGE: _filled(_PAGE),
    }


def _filled(name: str, **values: Any) -> bytes:
    text = (_STATIC / name).read_text(encoding="utf-8")
    text = text.replace(MARK, f"{MARK} (#)")
    return re.sub(r"\$([a-z]+)", lambda found: str(values[found[1]]), text).encode()
