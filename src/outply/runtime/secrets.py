"""Where a game of hidden information began, and what one player has seen since."""

import contextlib
import inspect
import itertools
from typing import Any

from outply import fields, playouts, views, weights
from outply.game import CHANCE, REQUIRED_METHODS, Game
from outply.native.survey import Survey
from outply.runtime import faults

_SAMPLED_PLIES = 300


def first_state(state: Game) -> Game:
    """Arguments that set a field which play changes were a position, and are left out."""
    with faults.blamed(state):
        first = state.first_state() or _set_up_anew(state)
    if weights.FIELD in vars(state):
        vars(first)[weights.FIELD] = state.feature_weights
    return first


def _set_up_anew(state: Game) -> Game:
    game, past = type(state), vars(state)[views.PAST]
    if not (past.arguments or past.keywords):
        return game()
    parameters = inspect.signature(game.__init__).parameters
    given = dict(zip(list(parameters)[1:], past.arguments, strict=False)) | past.keywords
    needed = {name for name, each in parameters.items() if each.default is each.empty}
    needed |= {name for name in game._declared_fields if not hasattr(game, name)} - {*parameters}
    changing = Survey(state, REQUIRED_METHODS).assigned
    if given.keys() & vars(state).keys() - changing:
        changing |= _changed_in_place(game(**{name: given[name] for name in needed & {*given}}))
    kept = {name: value for name, value in given.items() if name in needed or name not in changing}
    return game(**fields.clone(kept, {}))


def _changed_in_place(start: Game) -> set[str]:
    before = {name: fields.clone(x, {}) for name, x in vars(start).items() if type(x) is not int}
    return {
        name
        for later, _ in playouts.sample(start, _SAMPLED_PLIES if len(before) > 1 else 0)
        for name, value in before.items()
        if fields.freeze(vars(later).get(name)) != fields.freeze(value)
    }


def waypoints(state: Game, first: Game) -> list[Game]:
    """A state for each view that the mover has had, or none if `after` did not make this one."""
    player, moves = state.turn, list(vars(state)[views.PAST].moves)
    line = _line(first, moves)
    seen = [views.text_of(each.view(player)) for each in line]
    if len(line) <= len(moves) or seen[-1] != views.text_of(state.view(player)):
        return []
    # The order in which the mover was dealt its cards must not count, unless its view keeps that.
    for is_chance, run in itertools.groupby(range(len(moves)), lambda x: line[x].turn == CHANCE):
        plies, tidied = [ply for ply in run if is_chance and seen[ply] != seen[ply + 1]], moves[:]
        for ply, move in zip(
            plies, sorted((moves[x] for x in plies), key=views.text_of), strict=True
        ):
            tidied[ply] = move
        if tidied != moves and (other := _line(first, tidied))[len(moves) :]:
            moves = tidied if views.text_of(other[-1].view(player)) == seen[-1] else moves
    same = itertools.groupby(_line(first, moves), lambda each: views.text_of(each.view(player)))
    return [next(states) for _, states in same]


def _line(first: Game, moves: list[Any]) -> list[Game]:
    """As far as the moves are legal."""
    line = [first]
    with contextlib.suppress(Exception):
        for move in moves:
            line.append(line[-1].after(move))
    return line
