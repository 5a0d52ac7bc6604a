"""Which methods of training suit a game, and which of them `auto` stands for."""

import numbers
from pathlib import Path
from typing import Any

from outply.core import extras
from outply.core.game import Game, defines, has_secrets, is_multiplayer, is_weighted
from outply.errors import OptionError, UnsuitableGameError, suggestion
from outply.nn import attachment, storage
from outply.nn.network import Network
from outply.nn.nnue import Nnue, is_nnue
from outply.nn.weight_files import weights_in
from outply.runtime import chance, rule_errors, validation

FEATURE_METHODS = ("linear", "policy")
METHODS = ("auto", *FEATURE_METHODS, "td", "alphazero", "nnue")
_LEAST_MINUTES = 10
"""In less time, an NNUE may not yet beat well-fitted features."""


def method_for(state: Game, method: str, output: Path | None, options: dict[str, Any]) -> str:
    """Also refuses a game that cannot be trained."""
    if method not in METHODS:
        raise OptionError(
            f"There is no method {method!r}.{suggestion(str(method), METHODS)} "
            f"Choose from: {', '.join(METHODS)}."
        )
    validation.screen(state)
    if has_secrets(state) and not (is_weighted(type(state)) and method in ("auto", "linear")):
        raise UnsuitableGameError(
            f"{type(state).__name__} defines view(), so it has hidden information. For such a "
            "game, train only fits the weights of features(), by the method linear."
        )
    with rule_errors.blamed(state):
        if state.is_over():
            raise OptionError("The game is over in this position, so there is nothing to play.")
    if is_multiplayer(state):
        if method not in ("auto", "td"):
            raise OptionError(f"The method {method} needs two sides. A MultiplayerGame takes td.")
        return "td"
    weighs_moves = defines(type(state), "move_features")
    if method == "policy" and not weighs_moves:
        raise OptionError(
            f"The method policy needs move_features(), in a class that derives from "
            f"outply.WeightedMoves. Give {type(state).__name__} both."
        )
    if method == "linear" and weighs_moves:
        raise OptionError(
            f"{type(state).__name__} weighs its moves, so it takes the method policy."
        )
    return _choose(state, output, options) if method == "auto" else method


def _choose(state: Game, output: Path | None, options: dict[str, Any]) -> str:
    """A run that has begun, or the weights to start from, may leave no choice."""
    given, minutes = weights_in(state), options["minutes"]
    if output is not None and output.is_file() and storage.is_network(output):
        given = storage.read(output)
    if isinstance(given, Network):
        return "nnue" if isinstance(given, Nnue) else "alphazero" if given.has_policy else "td"
    is_json = output is not None and output.suffix.lower() == ".json"
    asks_for_features = given or is_json or options["rounds"]
    if defines(type(state), "move_features"):
        if asks_for_features or not defines(type(state), "network_inputs"):
            return "policy"
    if not is_weighted(type(attachment.with_features(state))):
        return "nnue" if is_nnue(type(state)) else "td" if chance.has_chance(state) else "alphazero"
    if asks_for_features or has_secrets(state) or chance.has_chance(state):
        return "linear"
    is_long = isinstance(minutes, numbers.Real) and float(minutes) >= _LEAST_MINUTES
    return "nnue" if is_long and extras.has("learn") else "linear"
