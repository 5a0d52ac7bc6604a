"""Checks of the rules and hooks at one position."""

import functools
import itertools
import math
import numbers
import random
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from outply.checking.report import FindingError, Route, bad_method, blame, place_of
from outply.core import fields, hooks, multiplayer
from outply.core.game import CHANCE, Game, defines, is_multiplayer, turns_of
from outply.errors import RulesError, describe_exception
from outply.nn.encoding import Encoding
from outply.nn.network import require_side, terms_of
from outply.runtime import rule_errors, scores
from outply.runtime.workspace import MAX_MOVES

_LISTS = {"moves", *(name for name, hook in hooks.TABLE.items() if hook.gives_many)}
_IN_FIELDS = "Keep all that changes in annotated fields, and use no randomness."
_MOST_PRIORITY = 2_000_000
_MOVES_PARSED = 3

Ask = Callable[..., Any]


class Snapshot(NamedTuple):
    """What the rules say about a position."""

    moves: list[Any]
    """Empty if the game is over."""
    value: float
    """The utility, or else the estimate."""
    turn: int
    values: tuple[float, ...] = ()
    """Each player's, in a `MultiplayerGame`. There `value` is the first one's lead."""


def frozen(state: Game) -> Any:
    return fields.freeze(vars(state))


def look(state: Game, ask: Ask) -> Snapshot:
    """Raises FindingError. With `call` in place of `ask` it is quick, and compares no states."""
    if ask(state, "is_over"):
        if is_multiplayer(state):
            values, _ = (_ask_values(state, name, ask) for name in ("utility", "playout_score"))
            _require_shared(state, values)
            return Snapshot([], multiplayer.lead_of(values, 0), state.turn, values)
        utility = ask(state, "utility")
        if not _is_number(utility) or math.isnan(scores.utility_of(state)):
            remedy = "Return a number that a float holds exactly, on every path: 0 for a draw."
            raise bad_method(state, "utility", f"returns {utility!r}", remedy, "nan")
        if not _is_number(score := ask(state, "playout_score")) or math.isnan(score):
            raise bad_method(state, "playout_score", f"returns {score!r}", "Return a number.")
        return Snapshot([], float(utility), state.turn)
    if not _is_number(state.turn) or not rule_errors.has_mover(state):
        remedy = "Set it to 0 for the first player and 1 for the second: self.turn = 1 - self.turn."
        if is_multiplayer(state):
            remedy = f"Keep it {turns_of(state)}: self.turn = (self.turn + 1) % self.players."
        raise blame(state, "play", "turn", f"turn is {state.turn!r}.", remedy)
    moves = ask(state, "moves")
    _require_moves(state, moves)
    values = _ask_values(state, "evaluate", ask) if is_multiplayer(state) else ()
    estimate = multiplayer.lead_of(values, 0) if values else ask(state, "evaluate")
    if not _is_number(estimate) or math.isnan(estimate):
        remedy = "Return a number on every path, and guard any division."
        raise bad_method(state, "evaluate", f"returns {estimate!r}", remedy, "nan")
    if state.turn == CHANCE:
        _ask_odds(state, moves, ask)
    _ask_hooks(state, moves, ask)
    _ask_network_hooks(state, ask)
    if state.turn != CHANCE:
        _ask_selective_hooks(state, moves, ask)
        _ask_simulation_hooks(state, moves, ask)
        for hook, arguments in hooks.declared_calls(state, moves[:2]):
            ask(state, hook.name, *arguments)
    return Snapshot(moves, float(estimate), state.turn, values)


def _ask_network_hooks(state: Game, ask: Ask) -> None:
    if defines(type(state), "network_inputs"):
        ask(state, "network_inputs")
        try:
            terms_of(state, Encoding())
        except (IndexError, TypeError, ValueError) as error:
            remedy = "Give each input as its place from 0, as (place, amount), or as outply.Bits."
            problem = str(error).removeprefix("network_inputs() ")
            problem = problem if problem != str(error) else f"gives an unusable item: {error}"
            raise bad_method(state, "network_inputs", problem, remedy, "contract") from None
    ask(state, "network_side")
    try:
        require_side(state)
    except ValueError as error:
        problem, remedy = str(error).removeprefix("network_side() "), "Return self.turn, or 0."
        raise bad_method(state, "network_side", problem, remedy, "contract") from None
    bonus = ask(state, "network_bonus")
    if not _is_number(bonus) or math.isnan(bonus):
        raise bad_method(state, "network_bonus", f"returns {bonus!r}", "Return a number.", "nan")


def _ask_values(state: Game, method: str, ask: Ask) -> tuple[float, ...]:
    count = hooks.player_count(state)
    is_default = method == "evaluate" and not defines(type(state), method)
    given = [0] * count if is_default else ask(state, method)
    if (values := rule_errors.as_values(state, given)) is None:
        remedy = f"Return a tuple or a list, with a number for each of the {count} players."
        raise bad_method(state, method, f"returns {given!r}", remedy, "nan")
    return values


def _require_shared(state: Game, values: tuple[float, ...]) -> None:
    teams = multiplayer.teams_of(state)
    if any(value != values[teams.index(team)] for value, team in zip(values, teams, strict=True)):
        problem = f"returns {values}, in which partners differ"
        raise bad_method(state, "utility", problem, "Give a team one number, or drop `teams`.")


def step(state: Game, move: Any) -> Game:
    """The state after a move, which is played twice to compare. Raises FindingError."""
    before, dice = frozen(state), _dice()
    child, twin = (call(state, "copy") for _ in range(2))
    for each in (child, twin):
        call(each, "play", move, then=(move,))
    place = place_of(state, "play")
    if frozen(state) != before:
        remedy = "Have copy() copy every list, or delete it and use the one provided."
        problem = "play() on a copy changes the original."
        raise FindingError("shared", problem, remedy, place, (move,))
    if frozen(child) != frozen(twin) or _dice() != dice:
        what = "uses random numbers" if _dice() != dice else "gives two results for one move"
        remedy = f"{_IN_FIELDS} Dice are moves, made when turn is outply.CHANCE."
        raise FindingError("random", f"play() {what}.", remedy, place, (move,))
    return child  # type: ignore[no-any-return]


def ask(state: Game, method: str, *arguments: Any) -> Any:
    """Call a method that must change nothing, and must answer the same twice."""
    if not defines(type(state), method):
        return _method(state, method)(*arguments)
    before, answers = hooks.copy(state), []
    untouched = frozen(before)
    for _ in range(2):
        answers.append(call(state, method, *arguments))
        if frozen(state) != untouched:
            names = sorted(_changed(before, state))
            remedy = "Only play() may change the state. Work on a copy, or undo each change."
            vars(state).clear()
            vars(state).update(vars(before))
            raise bad_method(state, method, f"changes {', '.join(names)}", remedy, "mutation")
    first, second = (
        ascii(fields.freeze(answer)) if _is_number(answer) else fields.freeze(answer)
        for answer in answers
    )
    if first != second:
        raise bad_method(state, method, "gives two answers for one position", _IN_FIELDS, "random")
    return answers[0]


def _changed(before: Game, after: Game) -> list[str]:
    was = {name: fields.freeze(value) for name, value in vars(before).items()}
    now = {name: fields.freeze(value) for name, value in vars(after).items()}
    return [repr(name) for name in {*was, *now} if was.get(name, ...) != now.get(name, ...)]


def call(state: Game, method: str, *arguments: Any, then: Route = ()) -> Any:
    try:
        answer = _method(state, method)(*arguments)
        if method in _LISTS and answer is None:
            raise bad_method(state, method, "returns None", "Return the list.", "exception")
        return list(itertools.islice(answer, MAX_MOVES + 1)) if method in _LISTS else answer
    except FindingError:
        raise
    except RulesError as error:
        problem, _, remedy = str(error).partition(". ")
        remedy = remedy or "Correct that."
        raise FindingError("contract", f"{problem}.", remedy, then=then) from None
    except Exception as error:
        summary, _, place = describe_exception(error).partition('\n  File "')
        remedy = "Correct that line."
        if isinstance(error, IndexError):
            remedy = "Test that the index is on the board before using it."
        place = f'  File "{place}' if place else ""
        problem = f"{method}() raises {summary}"
        raise FindingError("exception", problem, remedy, place, then) from None


def _method(state: Game, name: str) -> Any:
    if name == "copy":
        return lambda: hooks.copy(state)
    if (hook := hooks.TABLE.get(name)) is None:
        return getattr(state, name)
    return functools.partial(hook if hook.declared_by == "Game" else hook.checked, state)


def possible(state: Game, moves: list[Any]) -> list[Any]:
    """Without the outcomes of chance that weigh nothing."""
    return [move for move in moves if state.turn != CHANCE or hooks.odds(state, move) > 0]


def _require_moves(state: Game, moves: list[Any]) -> None:
    if not moves:
        remedy = "Make is_over() true here, or offer a pass as a move."
        raise blame(
            state, "moves", "no-moves", "The game is not over, yet there is no move.", remedy
        )
    if len(moves) > MAX_MOVES:
        problem = f"There are more than {MAX_MOVES:,} moves."
        raise blame(state, "moves", "no-moves", problem, "End the loop.")
    seen = set()
    for move in moves:
        if (key := fields.freeze(move)) in seen:
            remedy = "List each move once. Stop looking as soon as it is known to be legal."
            raise bad_method(state, "moves", f"lists {move!r} twice", remedy, "duplicate")
        seen.add(key)


def _ask_odds(state: Game, moves: list[Any], ask: Ask) -> None:
    odds = [call(state, "odds", move) for move in moves]
    ask(state, "odds", moves[0])
    for move, weight in zip(moves, odds, strict=True):
        if not _is_number(weight) or not 0 <= weight < math.inf:
            remedy = "Return a finite weight of 0 or more, on every path."
            raise blame(state, "odds", "odds", f"odds({move!r}) returns {weight!r}.", remedy)
    if not any(odds):
        remedy = "Give some outcome a weight above 0."
        raise blame(state, "odds", "odds", "The odds of all the moves sum to zero.", remedy)


def _ask_hooks(state: Game, moves: list[Any], ask: Ask) -> None:
    """Only their form. Whether they tell the truth takes a search."""
    if defines(type(state), "table_key"):
        ask(state, "table_key")
    bounds, plies_left = ask(state, "value_bounds"), ask(state, "max_plies_left")
    if not (isinstance(bounds, tuple | list) and len(bounds) == 2 and all(map(_is_number, bounds))):
        raise bad_method(state, "value_bounds", f"returns {bounds!r}", "Return (least, most).")
    counts = {"max_plies_left": [plies_left]}
    counts["soonest_win"] = [ask(state, "soonest_win", player) for player in (0, 1)]
    chosen = moves[:3] if state.turn != CHANCE else []
    counts["move_priority"] = [ask(state, "move_priority", move) for move in chosen]
    for hook, found in counts.items():
        for count in found:
            if not isinstance(count, numbers.Integral):
                raise bad_method(state, hook, f"returns {count!r}", "Return an int.")
            if hook == "move_priority" and abs(int(count)) > _MOST_PRIORITY:
                raise bad_method(state, hook, f"returns {count!r}", "Keep it within ±2 million.")
    if defines(type(state), "candidate_moves") and chosen:
        candidates = ask(state, "candidate_moves")
        if not candidates or any(move not in moves for move in candidates):
            remedy = "Give one or more legal moves."
            raise bad_method(state, "candidate_moves", f"gives {candidates!r}", remedy)


def _ask_selective_hooks(state: Game, moves: list[Any], ask: Ask) -> None:
    ask(state, "in_danger")
    if any(move not in moves for move in ask(state, "tactical_moves")):
        raise bad_method(state, "tactical_moves", "gives an illegal move", "Choose among moves().")
    if not isinstance(key := ask(state, "rough_key"), numbers.Integral):
        raise bad_method(state, "rough_key", f"returns {key!r}", "Return an int.")
    for hook, move in itertools.product(("move_gain", "move_loss"), moves[:2]):
        if not _is_number(amount := ask(state, hook, move)) or not amount >= 0:
            raise bad_method(state, hook, f"returns {amount!r}", "Return a number, 0 or more.")
    may_pass = defines(type(state), "play_null") and not is_multiplayer(state)
    if ask is not call and may_pass and not hooks.in_danger(state):
        later = hooks.copy(state)
        has_passed = call(later, "play_null")
        if has_passed is None or (has_passed and later.turn != 1 - state.turn):
            problem = "returns None" if has_passed is None else "leaves the turn as it was"
            raise bad_method(state, "play_null", problem, "Change the turn, and return True.")


def _ask_simulation_hooks(state: Game, moves: list[Any], ask: Ask) -> None:
    if defines(type(state), "playout_move"):
        roll = random.Random(len(moves)).getrandbits(48)
        if (move := ask(state, "playout_move", roll)) not in moves:
            problem = f"gives the illegal move {move!r} for the roll {roll}"
            raise bad_method(state, "playout_move", problem, "Choose among moves().")
    for move in moves[:1] + moves[-1:]:
        if not _is_number(prior := ask(state, "move_prior", move)) or not math.isfinite(prior):
            raise bad_method(state, "move_prior", f"returns {prior!r}", "Return a finite number.")
        code = ask(state, "rave_code", move)
        if not isinstance(code, numbers.Integral) or not -1 <= int(code) < 4096:
            raise bad_method(state, "rave_code", f"returns {code!r}", "Return -1, or 0 to 4095.")


def check_notation(state: Game, moves: list[Any]) -> None:
    """That it can be shown, and its moves named and parsed, as `play` needs."""
    wrong = functools.partial(bad_method, state, kind="notation")
    if not isinstance(drawn := call(state, "__str__"), str):
        raise wrong("__str__", f"returns {drawn!r}", "Return the text, instead of printing it.")
    named: dict[str, Any] = {}
    for move in moves:
        if not isinstance(name := call(state, "move_name", move), str):
            raise wrong("move_name", f"returns {name!r}, which is not text", "Wrap it in str().")
        if named.setdefault(name, move) is not move:
            problem = f"calls both {named[name]!r} and {move!r} {name!r}"
            raise wrong("move_name", problem, "Give each legal move its own name.")
    for name, move in list(named.items())[-_MOVES_PARSED:]:
        if (read := call(state, "parse_move", name)) != move:
            problem = f"reads {name!r} as {read!r}, but that is the name of {move!r}"
            remedy = "Write move_name() alone: the provided parse_move() follows it."
            raise wrong("parse_move", problem, remedy)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) or type(value).__name__ in ("bool", "bool_")


def _dice() -> tuple[Any, ...]:
    """The places that the usual random generators have reached."""
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and numpy.get_state()[2]
