"""The names of a built-in game's features, and the weights that it comes with."""

import json
from collections.abc import Iterable
from importlib import resources
from typing import Any

from outply.core.weights import Weights


class FeatureNames(list[str]):
    def add(self, pattern: str, members: Iterable[object] = ("",)) -> int:
        """A family of features. Returns the place of its first."""
        first = len(self)
        self.extend(pattern.format(member) for member in members)
        return first

    def fitted(self, package: Any) -> Weights:
        """From the `weights.json` that `train` wrote."""
        text = resources.files(package).joinpath("weights.json").read_text(encoding="utf-8")
        found = json.loads(text)["weights"]
        weights = (found.get(name, 0) for name in self)
        pairs = zip(self, weights, strict=True)
        return Weights({name: tuple(x) if isinstance(x, list) else x for name, x in pairs})
