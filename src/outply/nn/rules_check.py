"""Ties a network to the rules that it was trained under.

It travels with its game to other machines and Pythons, where the digest of the code differs. So a
sample of play is kept as well, and the rules must then give that sample again.
"""

import contextlib
import functools
import itertools
import random
from collections.abc import Iterator
from typing import Any

from outply.core import hooks, random_play
from outply.core.annotations import signature_of
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, is_multiplayer
from outply.core.identity import Code, code_of, data_digest
from outply.core.reachability.bytecode import digest_of
from outply.errors import LoadError
from outply.nn import attachment
from outply.nn.network import Network

_SAMPLED_PLIES, _LONGEST_GAME = 1500, 500
_samples: dict[tuple[Any, ...], bool] = {}


def describe(start: Game, network: Network) -> dict[str, Any]:
    start = attachment.without_network(start)
    code = _code(start, network)
    changed = random_play.changed_fields(start, vars(start), 4 * _SAMPLED_PLIES)
    changing = code.assigned | changed | {"turn"}
    return {
        "code": sorted(code.parts),
        "parameters": {name: _parameter(start, name) for name in sorted(code.fields - changing)},
        "position": hooks.position(start),
        "sample": _sample(start, network),
    }


def require_same(state: Game, network: Network, origin: str) -> None:
    """A network that holds no such description is taken at its word."""
    stored = network.training.get("rules")
    if not isinstance(stored, dict) or not isinstance(stored.get("parameters"), dict):
        return
    state = attachment.without_network(state)
    code = _code(state, network)
    known = {x: y for x, y in stored["parameters"].items() if _may_be_given(state, x)}
    same = (_parameter(state, name) == x for name, x in known.items())
    if all(same) and code.is_among(stored.get("code")):
        return
    key = network.fingerprint, code.parts, *(_parameter(state, x) for x in known)
    if code.unknown is not None or not _samples.get(key):
        starts = _starts(state, str(stored.get("position")), known)
        _samples[key] = any(_sample(each, network) == stored.get("sample") for each in starts)
    if not _samples[key]:
        raise LoadError(
            f"{origin} was trained for other rules, parameters or network hooks than this "
            f"{type(state).__name__} has. Train again. To start from these weights, give them to "
            "`outply train` with --set weights=FILE."
        )


def circumstances(state: Game, network: Network) -> list[Any]:
    """All that `require_same` and `require_fit` read of a state's fields."""
    stored, own = network.training.get("rules"), vars(state)
    names = stored.get("parameters") if isinstance(stored, dict) else None
    settings = [attachment.setting_of(own.get(name)) for name in network.settings]
    given = (x for x in (names if isinstance(names, dict) else ()) if _may_be_given(state, x))
    return settings + [_parameter(state, name) for name in given]


def _may_be_given(state: Game, name: str) -> bool:
    """Play may change a list so seldom that no sample shows it. Only an argument is a parameter."""
    own = _arguments_of(type(state).__init__)
    return own is None or name in own or not isinstance(vars(state).get(name), list | dict | set)


@functools.lru_cache(maxsize=32)
def _arguments_of(setup: Any) -> set[str] | None:
    """None if it takes any keyword."""
    listed = signature_of(setup).parameters
    return None if any(x.kind is x.VAR_KEYWORD for x in listed.values()) else set(listed)


def _code(state: Game, network: Network) -> Code:
    return code_of(state, (*REQUIRED_METHODS, "odds", "network_side", *network.hooks))


def _parameter(state: Game, name: str) -> str:
    return data_digest(vars(state).get(name))


def _starts(state: Game, position: str, parameters: dict[str, str]) -> Iterator[Game]:
    """Where the training may have started, with this state's parameters."""
    yield state
    with contextlib.suppress(Exception):
        hooks.set_position(start := hooks.copy(state), position)
        vars(start).update({x: vars(state)[x] for x in parameters if x in vars(state)})
        yield start
    with contextlib.suppress(Exception):
        start = type(state)()
        vars(start).update({x: vars(state)[x] for x in parameters if x in vars(state)})
        yield start


def _sample(start: Game, network: Network) -> str:
    """A digest of some random games, with what the network sees of them."""
    facts = list[Any]()
    with contextlib.suppress(Exception):
        facts += itertools.islice(_facts(start, network), _SAMPLED_PLIES)
    return digest_of(facts)


def _facts(start: Game, network: Network) -> Iterator[Any]:
    chooser = random.Random(0)  # Only `random()` gives the same numbers in every Python.
    while True:
        state = hooks.copy(start)
        for _ in range(_LONGEST_GAME):
            if state.is_over():
                results: Any = state.utility() if is_multiplayer(state) else [state.utility()]
                yield " ".join(f"{float(each):.9g}" for each in results)
                break
            moves = sorted(state.moves(), key=data_digest)
            if state.turn == CHANCE:
                yield [f"{float(hooks.odds(state, move)):.9g}" for move in moves]
            else:
                inputs = [(place, f"{x:.5g}") for place, x in sorted(network.terms(state))]
                outputs = [network.output_of(state, x) for x in moves if network.has_policy]
                yield int(state.turn), int(hooks.network_side(state)), len(moves), inputs, outputs
            state.play(moves[int(chooser.random() * len(moves))])
