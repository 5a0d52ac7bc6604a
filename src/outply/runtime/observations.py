"""A player's observation history: its views since a game of hidden information began."""

import contextlib
import itertools
from typing import Any

from outply.core import hooks, views
from outply.core.game import CHANCE, Game


def waypoints(state: Game, first: Game) -> list[Game]:
    """A state for each view that the mover has had, or none if `after` did not make this one."""
    player, moves = state.turn, list(vars(state)[views.PAST].moves)
    line = _line(first, moves)
    seen = [views.text_of(hooks.view(each, player)) for each in line]
    if len(line) <= len(moves) or seen[-1] != views.text_of(hooks.view(state, player)):
        return []
    # The order in which the mover was dealt its cards must not count, unless its view keeps that.
    for is_chance, run in itertools.groupby(range(len(moves)), lambda x: line[x].turn == CHANCE):
        plies, tidied = [ply for ply in run if is_chance and seen[ply] != seen[ply + 1]], moves[:]
        for ply, move in zip(
            plies, sorted((moves[x] for x in plies), key=views.text_of), strict=True
        ):
            tidied[ply] = move
        if tidied != moves and (other := _line(first, tidied))[len(moves) :]:
            moves = tidied if views.text_of(hooks.view(other[-1], player)) == seen[-1] else moves
    same = itertools.groupby(
        _line(first, moves), lambda each: views.text_of(hooks.view(each, player))
    )
    return [next(states) for _, states in same]


def _line(first: Game, moves: list[Any]) -> list[Game]:
    """As far as the moves are legal."""
    line = [first]
    with contextlib.suppress(Exception):
        for move in moves:
            line.append(hooks.after(line[-1], move))
    return line
