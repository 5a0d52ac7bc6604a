"""The interface to a learned evaluation, which `nn` implements in a higher layer."""

from collections.abc import Callable
from typing import Any, Protocol


class Evaluator(Protocol):
    @property
    def fingerprint(self) -> str: ...

    @property
    def unit(self) -> float:
        """Above 0 if its values are on the scale of `evaluation_unit`, and not of `utility`."""

    @property
    def hooks(self) -> list[str]:
        """Those through which it reads a state."""

    @property
    def field_names(self) -> list[str]:
        """Those that it reads without a hook."""

    @property
    def outline(self) -> str:
        """How it reads states and moves, which is all that compiled code depends on."""

    def value(self, state: Any, low: float, high: float) -> float: ...
    def values(self, state: Any) -> list[float]: ...


reader: Callable[[Any], Evaluator]
"""Reads a class's `network_file`. The package sets it on import."""


def value_of(state: Any, low: float, high: float) -> float:
    """For MAX, by the network of the state's class. Compiled code has a twin of this.

    A value on the scale of `utility` is kept within the bounds.
    """
    network: Evaluator = type(state)._network()
    return network.value(state, low, high)


def values_of(state: Any) -> list[float]:
    """The same for each player of a `MultiplayerGame`."""
    network: Evaluator = type(state)._network()
    return network.values(state)
