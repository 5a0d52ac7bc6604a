"""Networks on disk: safetensors, with a description as JSON among the metadata."""

import dataclasses
import functools
import json
import math
import os
import sys
from pathlib import Path
from typing import Any

from outply.core import files
from outply.errors import LoadError
from outply.nn.encoding import MAX_NESTING, Encoding, Field, literal
from outply.nn.network import MAX_INPUTS, Network
from outply.nn.nnue import Nnue

FORMAT = "outply network"
VERSIONS = {"1": Network, "2": Nnue}
SUFFIX = ".safetensors"
MAX_BYTES = 1 << 30
_NNUE_FACTS: dict[str, Any] = {
    "gain": float,
    "unit": float,
    "counts": lambda pair: (int(pair[0]), int(pair[1])),
    "spacing": int,
}


def write(path: str | os.PathLike[str], network: Network) -> None:
    from safetensors.numpy import save

    tensors: dict[str, Any] = {}
    for number, (weights, biases) in enumerate(network.layers):
        # As torch.nn.Linear holds them.
        tensors |= {f"{number}.weight": weights.T.copy(), f"{number}.bias": biases.copy()}
    facts = {
        "settings": network.settings,
        "encoding": dataclasses.asdict(network.encoding),
        "scale": network.scale,
        "playout_share": network.playout_share,
        "players": network.players,
        "training": network.training,
    }
    if isinstance(network, Nnue):
        network.require_room()
        facts |= {name: getattr(network, name) for name in _NNUE_FACTS}
    version = next(number for number, kind in VERSIONS.items() if kind is type(network))
    names = {"format": FORMAT, "version": version, "game": network.game}
    metadata = {name: json.dumps(value) for name, value in facts.items()}
    files.write_bytes(path, save(tensors, names | metadata | {"checksum": network.fingerprint}))


def is_network(path: Path) -> bool:
    """By its start, which is the length of its header; or by its name, unless it holds weights."""
    try:
        with path.open("rb") as file:
            start = file.read(9)
    except OSError:
        return False
    may_be_weights = len(start) == 9 and b"{" in start[:4]
    return start[4:] == b"\0\0\0\0{" or (path.suffix.lower() == SUFFIX and not may_be_weights)


def read(path: Path) -> Network:
    try:
        status = path.stat()
    except OSError as error:
        raise LoadError(f"Cannot read {path}: {error.strerror}.") from None
    if status.st_size > MAX_BYTES:
        raise LoadError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB.")
    return _read(path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns))


def read_beside(game: Any) -> Network:
    return read(path_beside(game, game.network_file))


def path_beside(game: type, name: str | os.PathLike[str]) -> Path:
    """A relative path starts from the file that defines the class."""
    methods = (getattr(each, "__code__", None) for each in vars(game).values())
    home = getattr(sys.modules.get(game.__module__), "__file__", None)
    home = home or next((code.co_filename for code in methods if code), "")
    return Path(home).parent / Path(name).expanduser()


@functools.lru_cache(maxsize=8)
def _read(path: Path, stamp: object) -> Network:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            _require_format(path, metadata)
            layers = tuple(
                (file.get_tensor(f"{number}.weight").T.copy(), file.get_tensor(f"{number}.bias"))
                for number in range(len(file.keys()) // 2)
            )
        encoding = json.loads(metadata["encoding"])
        kind = VERSIONS[metadata["version"]]
        more = _NNUE_FACTS.items() if kind is Nnue else ()
        network: Network = kind(
            **{name: read(json.loads(metadata[name])) for name, read in more},
            game=metadata["game"],
            settings=dict(json.loads(metadata["settings"])),
            encoding=Encoding(tuple(map(_field, encoding["fields"])), literal(encoding["moves"])),
            scale=float(metadata["scale"]),
            layers=layers,
            playout_share=float(metadata.get("playout_share", 0)),
            players=int(metadata.get("players", 0)),
            training=dict(json.loads(metadata["training"])),
        )
        if network.fingerprint == metadata["checksum"] and _is_sound(network):
            return network
    except (
        SafetensorError,
        OSError,
        ValueError,
        LookupError,
        TypeError,
        RecursionError,
        OverflowError,
    ):
        pass
    raise LoadError(f"{path} is damaged, or is not a network as `outply train` writes them.")


def _require_format(path: Path, metadata: dict[str, str]) -> None:
    if metadata.get("format") != FORMAT:
        raise LoadError(f"{path} holds tensors, but not a network that `outply train` wrote.")
    if (version := metadata.get("version")) not in VERSIONS:
        known = " and ".join(VERSIONS)
        raise LoadError(f"{path} has version {version!s:.20}, and this outply reads {known}.")


def _field(data: Any) -> Field:
    lengths, choices = tuple(map(int, data["lengths"])), literal(data["choices"])
    return Field(str(data["name"]), lengths, choices, float(data["scale"]), int(data["bits"]))


def _is_sound(network: Network) -> bool:
    """Compiled code trusts these."""
    return (
        network.is_well_formed()
        and network.encoding.inputs <= MAX_INPUTS
        and 0 < network.scale < math.inf
        and 0 <= network.playout_share <= 1
        and all(
            0 <= field.bits <= 64
            and len(field.lengths) <= MAX_NESTING
            and min(field.lengths, default=1) > 0
            for field in network.encoding.fields
        )
    )
