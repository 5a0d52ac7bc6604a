"""The moves from which a player's observation history is read, in a game of hidden information."""

import contextlib
from typing import Any

from outply.core import hooks, views
from outply.core.game import CHANCE, Game


def history(state: Game, first: Game) -> list[Any] | None:
    """Moves from the first state to the mover's view, or None if `after` did not make this one."""
    player, moves = state.turn, moves_made(state)
    wanted, dealings = _view(state, player), list[list[int]]()
    if _view_after(first, moves, player, dealings) != wanted:
        return None
    # The order in which the mover was dealt its cards must not count, unless its view keeps that.
    for shown in dealings:
        for plies in (shown, shown[:-1]):  # The last card of a pack may only seem to have shown.
            tidied, cards = moves[:], sorted((moves[x] for x in plies), key=views.text_of)
            for ply, card in zip(plies, cards, strict=True):
                tidied[ply] = card
            if tidied == moves or _view_after(first, tidied, player) == wanted:
                moves = tidied
                break
    return moves


def moves_made(state: Game) -> list[Any]:
    return list(vars(state)[views.PAST].moves)


def _view(state: Game, player: int) -> str:
    return views.text_of(hooks.view(state, player))


def _view_after(
    first: Game, moves: list[Any], player: int, dealings: list[list[int]] | None = None
) -> str | None:
    """None if a move is illegal. `dealings` gets the plies that showed in each run of chance."""
    state, was_chance = hooks.copy(first), False
    with contextlib.suppress(Exception):
        for ply, move in enumerate(moves):
            legal = [] if state.is_over() else list(state.moves())
            move, is_chance = legal.pop(legal.index(move)), state.turn == CHANCE
            if dealings is not None and is_chance:
                dealings += [] if was_chance else [[]]
                other = hooks.copy(state)
                for each in legal[:1]:
                    other.play(each)
                state.play(move)
                dealings[-1] += [ply] * (hooks.view(state, player) != hooks.view(other, player))
            else:
                state.play(move)
            was_chance = is_chance
        return _view(state, player)
    return None
