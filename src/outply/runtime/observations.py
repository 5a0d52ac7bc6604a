"""The moves from which a player's observation history is read, in a game of hidden information."""

import contextlib
from typing import Any

from outply.core import hooks, views
from outply.core.game import CHANCE, Game


def history(state: Game, first: Game) -> list[Any] | None:
    """Moves from the first state to the mover's view, or None if `after` did not make this one."""
    player, moves = state.turn, list(vars(state)[views.PAST].moves)
    wanted, dealings = views.text_of(hooks.view(state, player)), list[list[int]]()
    if _view_after(first, moves, player, dealings) != wanted:
        return None
    # The order in which the mover was dealt its cards must not count, unless its view keeps that.
    for plies in dealings:
        tidied, cards = moves[:], sorted((moves[x] for x in plies), key=views.text_of)
        for ply, card in zip(plies, cards, strict=True):
            tidied[ply] = card
        if tidied != moves and _view_after(first, tidied, player) == wanted:
            moves = tidied
    return moves


def _view_after(
    first: Game, moves: list[Any], player: int, dealings: list[list[int]] | None = None
) -> str | None:
    """None if a move is illegal. `dealings` gets the plies that showed in each run of chance."""
    state, seen = hooks.copy(first), None
    with contextlib.suppress(Exception):
        for ply, move in enumerate(moves):
            if state.is_over() or move not in (legal := list(state.moves())):
                break
            if dealings is None or state.turn != CHANCE:
                state.play(legal[legal.index(move)])
                seen = None
                continue
            if seen is None:
                seen = views.text_of(hooks.view(state, player))
                dealings.append([])
            state.play(legal[legal.index(move)])
            before, seen = seen, views.text_of(hooks.view(state, player))
            dealings[-1] += [ply] * (seen != before)
        else:
            return views.text_of(hooks.view(state, player))
    return None
