"""Weights on disk, and giving a state other weights than its class has."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from outply.core import files, sources, weights
from outply.core.game import Game, has_network, has_weights
from outply.core.weights import Weights
from outply.errors import LoadError, OptionError, excerpt, suggestion
from outply.nn import attachment, storage
from outply.nn.attachment import GameT
from outply.nn.network import Network, network_of

FORMAT = "outply weights"
VERSION = 1
MAX_BYTES = 16 << 20


def with_weights(state: GameT, source: Any, *, must_fit_rules: bool = True) -> GameT:
    """A copy of the state. `source` is a file, a dict, or one of the game's `named_weights`."""
    if isinstance(source, Network):
        return attachment.with_network(state, source)
    if isinstance(source, str | os.PathLike) and storage.is_network(Path(source).expanduser()):
        from outply.nn import rules_check

        state = attachment.with_network(state, storage.read(Path(source).expanduser()), str(source))
        if must_fit_rules:
            rules_check.require_same(state, network_of(type(state)), str(source))
        return state
    state = attachment.without_network(state)
    is_default = isinstance(source, str) and source.strip().casefold() == "default"
    if is_default and not has_weights(type(state)):
        vars(state).pop(weights.FIELD, None)
        return state
    state = attachment.with_features(state)
    is_file = isinstance(source, str | os.PathLike) and source != "features"
    if is_file and not has_weights(type(state)):
        files.read_bytes(Path(source).expanduser(), storage.MAX_BYTES)
        raise OptionError(
            f"{source} is not a network that `outply train` wrote, and "
            f"{type(state).__name__} has no features to weigh."
        )
    require_weighted(state)
    own = dict.fromkeys(("default", "features"), type(state).feature_weights)
    named = own | {name.casefold(): each for name, each in state.named_weights.items()}
    if isinstance(source, str) and source.strip().casefold() in named:
        source = named[source.strip().casefold()]
    if isinstance(source, Weights) and list(source) == list(type(state).feature_weights):
        chosen = source
    elif isinstance(source, Mapping):
        chosen = _checked(state, source, "The weights")
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 - it never raises
            raise LoadError(
                f"There is no file {excerpt(str(source), 200)}.{suggestion(str(source), named)} "
                f"weights takes a file that `outply train` wrote, or one of: {', '.join(named)}."
            )
        chosen = _read(state, path)
    else:
        raise OptionError(f"weights takes a name, a file or a dict, not {source!r}.")
    vars(state)[weights.FIELD] = chosen
    return state


def weights_in(state: Game) -> Network | Weights | None:
    """What `with_weights` gave a state, if anything."""
    if has_network(type(state)) and sources.written_class(type(state)) is not type(state):
        return network_of(type(state))
    return vars(state).get(weights.FIELD)


def fingerprint_of(state: Game) -> str:
    game = type(state)
    return (network_of(game) if has_network(game) else weights.weights_of(state)).fingerprint


def require_weighted(state: Game) -> None:
    if not has_weights(type(state)):
        raise OptionError(
            f"{type(state).__name__} has no features to weigh: that takes features() and "
            "feature_weights, and no evaluate() of its own."
        )


def write(path: str | os.PathLike[str], state: Game, training: dict[str, Any]) -> None:
    """One weight on each line, so that two files can be compared."""
    header = {"format": FORMAT, "version": VERSION, "game": type(state).__name__}
    lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in header.items()]
    rows = (f"  {json.dumps(name)}: {json.dumps(x)}" for name, x in state.feature_weights.items())
    lines += [f' "training": {json.dumps(training)},', ' "weights": {', ",\n".join(rows), " }"]
    files.write_text(path, "\n".join(["{", *lines, "}\n"]))


def _read(state: Game, path: Path) -> Weights:
    description = "a file of weights, as `outply train` writes them"
    data = files.read_stored(path, MAX_BYTES, FORMAT, VERSION, description)
    if data.get("game") not in [kind.__name__ for kind in type(state).__mro__]:
        name = excerpt(str(data.get("game")))
        raise LoadError(f"{path} holds weights for {name}, not for {type(state).__name__}.")
    found = data.get("weights")
    if not isinstance(found, dict):
        raise LoadError(f'{path} has no "weights".')
    try:
        return _checked(state, found, str(path))
    except OptionError as error:
        raise LoadError(str(error)) from None


def _checked(state: Game, given: Mapping[str, Any], origin: str) -> Weights:
    """A feature that is left out weighs 0, so weights outlive the adding of features."""
    known = type(state).feature_weights
    for name, weight in given.items():
        if name not in known:
            raise OptionError(
                f"{origin}: {type(state).__name__} has no feature {excerpt(str(name))}."
                f"{suggestion(str(name), known)}"
            )
        parts = weight if isinstance(weight, list | tuple) and len(weight) == 2 else [weight]
        if not all(isinstance(x, int | float) and abs(x) < 1e300 for x in parts):  # NaN fails too.
            raise OptionError(
                f"{origin}: the weight of {name!r} must be a number or a pair, not {weight!r:.60}."
            )
    chosen = {name: given.get(name, 0) for name in known}
    return Weights({name: tuple(x) if isinstance(x, list) else x for name, x in chosen.items()})
