"""Checkpoints of linear training: NumPy arrays in one file, never pickled."""

import dataclasses
import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from outply.core import files
from outply.core.errors import LoadError, OptionError
from outply.core.identity import Identity
from outply.formats import journal
from outply.learn.linear.fitting import Examples, Floats

FORMAT = "outply training"
VERSION = 1
_COLUMNS = [each.name for each in dataclasses.fields(Examples)]


@dataclass
class Checkpoint:
    weights: Floats
    rounds_done: int = 0
    recent: list[Examples] = field(default_factory=list)
    """The positions of the last few rounds."""

    def write(self, path: Path, job: dict[str, Any], identity: Identity) -> None:
        counts = {"rounds": self.rounds_done, "kept": len(self.recent)}
        header = {"format": FORMAT, "version": VERSION, "job": job, **counts}
        header["identity"] = identity.digest
        arrays: dict[str, Any] = {"header": np.array(json.dumps(header)), "weights": self.weights}
        for number, examples in enumerate(self.recent):
            arrays |= {f"{name}{number}": getattr(examples, name) for name in _COLUMNS}
        data = io.BytesIO()
        np.savez(data, **arrays)
        files.write_bytes(path, data.getbuffer())

    @staticmethod
    def read(path: Path, job: dict[str, Any], identity: Identity) -> "Checkpoint":
        try:
            with np.load(path, allow_pickle=False) as arrays:
                header = json.loads(str(arrays["header"]))
                if (header["format"], header["version"]) != (FORMAT, VERSION):
                    raise ValueError
                recent = [
                    Examples(*(arrays[f"{name}{number}"] for name in _COLUMNS))
                    for number in range(header["kept"])
                ]
                found = Checkpoint(arrays["weights"], header["rounds"], recent)
        except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile):
            raise LoadError(
                f"{path} is damaged, or is not what `outply train` keeps. Delete it."
            ) from None
        if journal.differences(header.get("job"), job, has_digest="identity" in header):
            raise OptionError(
                f"{path} belongs to a run with other rules or options. Repeat that run's command, "
                "or choose another output."
            )
        # Weights are estimates, so a run that left no digest is carried on from.
        identity.require(header.get("identity"), path, lambda: True)
        return found
