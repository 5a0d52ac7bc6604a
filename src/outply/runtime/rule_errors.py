"""Turns a fault in a game's rules into an error with their line and the moves that led there."""

import contextlib
import inspect
import itertools
import math
import traceback
from collections.abc import Iterable, Sequence
from typing import Any, SupportsFloat

from outply.core import fields, hooks
from outply.core.game import CHANCE, Game, defines, has_network, is_multiplayer, turns_of
from outply.errors import (
    LimitError,
    OutplyError,
    RulesError,
    UnsuitableGameError,
    describe_exception,
    rules_line,
    source_line,
)
from outply.native import primitives
from outply.runtime import scores, workspace

NULL_MOVE = object()
"""Stands in a line for `play_null`."""
_MOVES_SHOWN = 200
BREACHES = {
    workspace.NO_MOVES: (
        "moves",
        "The game is not over, yet there is no move. "
        "Make is_over() true here, or offer a pass as a move.",
    ),
    workspace.BAD_TURN: ("play", "turn is {turn!r}, but must be {turns}, or CHANCE."),
    workspace.BAD_UTILITY: (
        "utility",
        "utility() must return a number on every path: not None or NaN, and no int beyond 2**53 "
        "that a float would round. For a win that outranks all others, return math.inf.",
    ),
    workspace.NO_MEAN: (
        "utility",
        "Chance may lead both to a utility of inf and to one of -inf, and those have no mean. "
        "Return finite utilities, such as 1 and -1.",
    ),
    workspace.BAD_ESTIMATE: ("evaluate", "evaluate() must return a number, not NaN or None."),
    workspace.BAD_ODDS: ("odds", "odds() must be finite, 0 or more, and above 0 for some move."),
    workspace.BAD_PRIOR: ("move_prior", "move_prior() must return a finite number."),
    workspace.BAD_MERITS: ("move_merits", "move_merits() must return a number for each move."),
}


class MetChance(UnsuitableGameError):
    """An algorithm that needs a player to move has come upon the dice."""


def refusal_of_chance(name: str, algorithm: str) -> str:
    return (
        f"{name} is a game of chance, and {algorithm} needs a player to move in every position. "
        "Use expectiminimax or mcts."
    )


def _play(state: Game, move: Any) -> None:
    if move is NULL_MOVE:
        hooks.play_null(state)
    else:
        state.play(move)


def raised(error: BaseException, root: Game, moves: Sequence[Any]) -> BaseException:
    """What to raise for an exception from the rules."""
    if isinstance(error, OutplyError) or not isinstance(error, Exception):
        return error
    problem = RulesError(
        f"{type(root).__name__} raised {describe_exception(error)}\n{_route(root, moves)}"
    )
    problem.__cause__ = error
    return problem


class blamed:
    """For calls into the rules from outside a kernel."""

    def __init__(self, root: Game, moves: Sequence[Any] = ()) -> None:
        self._root, self._moves = root, moves

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if isinstance(error, Exception) and not isinstance(error, OutplyError):
            raise raised(error, self._root, self._moves) from error


def reached(root: Game, moves: Sequence[Any]) -> Game:
    """A copy, after some moves."""
    with blamed(root, moves):
        state = hooks.copy(root)
        for move in moves:
            state.play(move)
    return state


def follow(root: Game, places: Iterable[int]) -> tuple[Game, list[Any]]:
    """The same with the moves, which are given by their places among the legal ones."""
    state, route = hooks.copy(root), list[Any]()
    with blamed(root, route):
        for place in places:
            route.append(list(state.moves())[place])
            state = hooks.copy(state)  # As kernels do, since the order of a set depends on it.
            state.play(route[-1])
    return state, route


def breach(status: int, root: Game, moves: Sequence[Any]) -> OutplyError:
    """The error for one of the workspace's statuses that blame the rules."""
    state = hooks.copy(root := getattr(root, "_seated", root))
    with contextlib.suppress(Exception):
        for move in moves:
            _play(state, move)
    name = type(root).__name__
    if status == workspace.BAD_TURN and state.turn == CHANCE:
        return MetChance(f"{refusal_of_chance(name, 'alphabeta')} {_route(root, moves)}")
    method, message = BREACHES[status]
    if status == workspace.NO_MOVES and list(state.moves()):
        method, message = "candidate_moves", "candidate_moves() must give at least one move."
    if status == workspace.BAD_ESTIMATE and has_network(type(root)):
        method = "network_bonus" if defines(type(root), "network_bonus") else "network_inputs"
        message = f"its network's value is not a number. Check what {method}() returns."
    message = message.format(turn=state.turn, turns=turns_of(state))
    if status == workspace.BAD_TURN and not is_multiplayer(state) and state.turn == 2:
        message += " For more players, derive from outply.MultiplayerGame."
    if is_multiplayer(state) and status in (workspace.BAD_UTILITY, workspace.BAD_ESTIMATE):
        method, message = _about_values(state, method)
    code = getattr(inspect.unwrap(hooks.member(type(root), method)), "__code__", None)
    place = f"{source_line(code.co_filename, code.co_firstlineno)}\n" if code else ""
    return RulesError(f"{name}: {message}\n{place}{_route(root, moves)}")


def _about_values(state: Game, method: str) -> tuple[str, str]:
    given = state.utility() if method == "utility" else hooks.evaluate(state)
    if method == "utility" and as_values(state, given) is not None:
        method, given = "playout_score", hooks.playout_score(state)
    count = hooks.player_count(state)
    whom = f"each of the {count} players" if count > 1 else "its one player"
    return method, (
        f"{method}() must return a tuple or a list with a number, and not NaN, for {whom}, "
        f"such as {(1, *[0] * (count - 1))}. It returned {given!r:.100}."
    )


def as_values(state: Game, given: Any) -> tuple[float, ...] | None:
    """Held to the same rules as a kernel holds a `MultiplayerGame`'s."""
    words = [0] * (count := hooks.player_count(state))
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if primitives._write_values(given, words, 0, count):
            return tuple(map(primitives.bits_to_float, words))
    return None


def legal_moves(
    state: Game,
    root: Game | None = None,
    route: Sequence[Any] = (),
    *,
    candidates_only: bool = False,
) -> list[Any]:
    """The moves of an unfinished state, held to the same rules as a kernel holds them."""
    found = hooks.candidate_moves(state) if candidates_only else state.moves()
    moves = list(itertools.islice(found, workspace.MAX_MOVES + 1))
    if not moves:
        raise breach(workspace.NO_MOVES, state if root is None else root, route)
    if len(moves) > workspace.MAX_MOVES:
        raise too_many_moves(state)
    return moves


def too_many_moves(state: Game) -> LimitError:
    name = type(state).__name__
    return LimitError(f"{name} has a position with more than {workspace.MAX_MOVES:,} moves.")


def stuck(root: Game, stack: traceback.StackSummary) -> RulesError:
    place = rules_line([(frame.filename, frame.lineno or 0) for frame in stack])
    return RulesError(
        f"{type(root).__name__} seems to loop for ever. Check the loop's condition.\n{place}"
    )


def contradiction(state: Game) -> RulesError:
    return RulesError(
        f"{type(state).__name__} gave different answers for one position, {state!r}. "
        "Keep all that changes in fields, use no randomness, and check each hook."
    )


def own_move(state: Game, move: Any, moves: Iterable[Any] | None = None) -> Any:
    """Compiled code gives back a copy of a move. This is the game's own."""
    if move is NULL_MOVE:
        return move
    wanted = fields.freeze(move)
    moves = state.moves() if moves is None else moves
    return next((legal for legal in moves if fields.freeze(legal) == wanted), move)


def own_moves(root: Game, line: Sequence[Any]) -> list[Any]:
    if all(map(fields.is_flat, line)):
        return list(line)
    state, own = hooks.copy(root), list[Any]()
    with blamed(root, own):
        for move in line:
            own.append(own_move(state, move))
            state.play(own[-1])
    return own


def with_forced_moves(root: Game, steps: Sequence[tuple[Any, int]]) -> list[Any]:
    """A line in full, from its chosen moves and the number of forced moves after each."""
    state, moves = hooks.copy(root), []
    with contextlib.suppress(Exception):  # The last move may be the one that raises.
        for move, forced in steps:
            for count in range(forced + 1):
                moves.append(
                    next(iter(hooks.candidate_moves(state))) if count else own_move(state, move)
                )
                _play(state, moves[-1])
    return moves


def utility(root: Game, moves: Sequence[Any], state: Game) -> Any:
    """The utility of `state`, which `moves` reach, held to the same rules as a kernel holds it."""
    if is_multiplayer(state):
        return _values(root, moves, state, state.utility(), workspace.BAD_UTILITY)
    value = scores.utility_of(state) if isinstance(state.utility(), SupportsFloat) else math.nan
    if math.isnan(value):
        raise breach(workspace.BAD_UTILITY, root, moves)
    return value


def _values(root: Game, moves: Sequence[Any], state: Game, given: Any, status: int) -> Any:
    if (values := as_values(state, given)) is None:
        raise breach(status, root, moves)
    return values


def estimate(root: Game, moves: Sequence[Any], state: Game) -> Any:
    value = hooks.evaluate(state)
    if is_multiplayer(state):
        given = value if defines(type(state), "evaluate") else [0] * hooks.player_count(state)
        return _values(root, moves, state, given, workspace.BAD_ESTIMATE)
    if not isinstance(value, SupportsFloat) or math.isnan(value):
        raise breach(workspace.BAD_ESTIMATE, root, moves)
    return float(value)


def replay(root: Game, moves: Sequence[Any], methods: Sequence[str], roll: int = 0) -> None:
    """Compiled rules raised on this line. Play it in Python, and raise what they raise there."""
    state = hooks.copy(root)
    for count in range(len(moves) + 1):
        with blamed(root, moves[:count]):
            if count:
                _play(state, moves[count - 1])
            if count >= len(moves) - 1:
                _call_all(root, moves[:count], state, methods, roll)


def _call_all(
    root: Game, moves: Sequence[Any], state: Game, methods: Sequence[str], roll: int
) -> None:
    if state.is_over():
        if "utility" in methods:
            utility(root, moves, state)
        if "playout_score" in methods and is_multiplayer(state):
            _values(root, moves, state, hooks.playout_score(state), workspace.BAD_UTILITY)
        elif "playout_score" in methods:
            float(hooks.playout_score(state))
        return
    if is_multiplayer(state) and not has_mover(state):
        raise breach(workspace.BAD_TURN, root, moves)
    legal = list(state.moves())
    for hook, arguments in hooks.declared_calls(state, legal):
        if hook.name in methods:
            hook.checked(state, *arguments)
    if "odds" in methods and state.turn == CHANCE:
        if not all(isinstance(hooks.odds(state, move), SupportsFloat) for move in legal):
            raise breach(workspace.BAD_ODDS, root, moves)
    elif "rave_code" in methods and legal:
        hooks.playout_move(state, roll)
        hooks.value_bounds(state)
        sum(
            float(hooks.move_prior(state, move)) + int(hooks.rave_code(state, move))
            for move in legal
        )
    if "evaluate" in methods:
        estimate(root, moves, state)
        hooks.table_key(state)
        hooks.value_bounds(state)
        hooks.max_plies_left(state)
        hooks.endgame_index(state)
        hooks.plies_to_spare(state)
        hooks.soonest_win(state, 0)
        hooks.soonest_win(state, 1)
        list(hooks.candidate_moves(state) if state.turn != CHANCE else ())
        for move in legal if state.turn != CHANCE else ():
            hooks.move_priority(state, move)
    if "view" in methods:
        for player in range(hooks.player_count(state)):
            hooks.view(state, player)
    if "tactical_moves" in methods:
        list(hooks.tactical_moves(state))
        hooks.in_danger(state)
        hooks.rough_key(state)
        for move in legal:
            float(hooks.move_gain(state, move) + hooks.move_loss(state, move))


def has_mover(state: Game) -> bool:
    """Whether `turn` is a player or chance."""
    return state.turn in range(CHANCE, hooks.player_count(state))


def _route(root: Game, moves: Sequence[Any]) -> str:
    if not moves:
        return "This happened in the position that the search began from."
    return f"Moves that led there: {names_of(root, moves)}"


def names_of(root: Game, moves: Sequence[Any]) -> str:
    names = []
    state = hooks.copy(root)
    for move in moves[:_MOVES_SHOWN]:
        names.append(repr(move))
        with contextlib.suppress(Exception):
            names[-1] = "(null move)" if move is NULL_MOVE else hooks.move_name(state, move)
            _play(state, move)
    rest = f" and {len(moves) - _MOVES_SHOWN:,} more" if len(moves) > _MOVES_SHOWN else ""
    return " ".join(names) + rest
