"""A strategy as JSON, tied to how its game behaves."""

import hashlib
import itertools
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from outply.algorithms.cfr.strategy_table import Entry, StrategyTable
from outply.core import files, hooks, move_names, views
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, defines, has_secrets, title_of
from outply.core.identity import Code, code_of, data_digest
from outply.engine.strategy_checks import holds
from outply.errors import LoadError, UnsuitableGameError
from outply.runtime import initial_state, rule_errors, validation

S = TypeVar("S", bound=StrategyTable)

FORMAT, VERSION = "outply strategy", 1
_MAX_BYTES = 1 << 30
_WALKED, _SAMPLED = 20_000, 2_000


def write(strategy: StrategyTable, first: Game) -> str:
    digest, code = _rules(first)
    head = {"format": FORMAT, "version": VERSION, "game": title_of(first), "rules": digest}
    if code is not None:
        head |= {"code": sorted(code.parts), "start": _parameters(first)}
    facts = {"value": strategy.value, "exploitability": strategy.exploitability}
    start = files.to_json({**head, **facts, "history": strategy.history})[:-1]
    return f'{start}, "entries": [\n' + ",\n".join(map(json.dumps, strategy.entries())) + "\n]}\n"


def read(path: Path, state: Game, kind: type[S]) -> S:
    validation.require_rules(state)
    if not has_secrets(state):
        raise UnsuitableGameError(f"{title_of(state)} hides nothing, so it has no mixed strategy.")
    data = files.read_stored(path, _MAX_BYTES, FORMAT, VERSION, "a strategy that outply saved")
    first = initial_state.first_state(state)
    try:
        entries = [_entry(path, number, each) for number, each in enumerate(data["entries"], 1)]
        if not entries:
            raise ValueError
        gap = None if data["exploitability"] is None else float(data["exploitability"])
        history = [(int(count), float(each)) for count, each in data["history"]]
        strategy = kind(first, lambda: entries, float(data["value"]), gap, history)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise LoadError(
            f"{path} lacks a valid value, exploitability, history or entries."
        ) from None
    if not _fits(data, strategy, first):
        raise LoadError(
            f"{path} was saved for other rules or parameters than those of this {title_of(first)}."
        )
    return strategy


def _entry(path: Path, number: int, data: Any) -> Entry:
    shares = data.get("moves") if isinstance(data, dict) else None
    if (
        not isinstance(shares, dict)
        or data.get("player") not in (0, 1)
        or type(data.get("view")) is not str
    ):
        raise LoadError(f"{path}, entry {number}: it needs a player, a view and moves.")
    is_valid = all(type(each) in (int, float) and 0 <= each <= 1 for each in shares.values())
    if not is_valid or not math.isclose(sum(shares.values()), 1, abs_tol=1e-3):
        raise LoadError(
            f"{path}, entry {number}: its probabilities must be from 0 to 1, and sum to 1."
        )
    return data["player"], data["view"], shares


def _rules(first: Game) -> tuple[str, Code | None]:
    """A small game is known by its whole tree, and a larger one by samples and its code."""
    code = None
    with rule_errors.blamed(first):
        facts = list(map(_facts, itertools.islice(_walk(first), _WALKED + 1)))
        if len(facts) > _WALKED:
            facts += map(_facts, itertools.islice(_wander(first), _SAMPLED))
            if first.rules_version is None:
                code = code_of(first, (*REQUIRED_METHODS, "odds", "view"))
            else:
                facts.append(str(first.rules_version))
    return hashlib.sha256(ascii(facts).encode()).hexdigest(), code


def _parameters(first: Game) -> str:
    return data_digest(dict(first._fields()))


def _fits(data: dict[str, Any], strategy: StrategyTable, first: Game) -> bool:
    digest, code = _rules(first)
    if code is None or ("code" in data and data.get("rules") != digest):
        return data.get("rules") == digest
    if code.is_among(data.get("code")) and data.get("start") == _parameters(first):
        return True
    # A sampled strategy claims too little to prove that code which differs is the same.
    may_be_checked = strategy.exploitability is not None or "code" not in data
    with rule_errors.blamed(first):
        return may_be_checked and data.get("game") == title_of(first) and holds(strategy, first)


def _facts(state: Game) -> str:
    if state.is_over():
        return f"{float(state.utility()):.12g}"
    moves = list(state.moves())
    if state.turn == CHANCE:
        return " ".join(f"{float(hooks.odds(state, move)):.12g}" for move in moves)
    view = views.text_of(hooks.view(state, state.turn))
    is_named = defines(type(state), "move_name")
    names = map(hooks.move_name.of(state) if is_named else move_names.parts_of, moves)
    return f"{state.turn} {view} {[*names]}"


def _walk(first: Game) -> Iterator[Game]:
    waiting: list[tuple[Game, Any]] = [(first, None)]
    while waiting:
        state, move = waiting.pop()
        if move is not None:
            state = hooks.copy(state)
            state.play(*move)
        yield state
        waiting += ((state, [each]) for each in (() if state.is_over() else state.moves()))


def _wander(first: Game) -> Iterator[Game]:
    """Only `random()` is sure to give the same numbers in every version of Python."""
    chooser = random.Random(0)
    while True:
        yield (state := hooks.copy(first))
        while not state.is_over():
            moves = list(state.moves())
            state.play(moves[int(chooser.random() * len(moves))])
            yield state
