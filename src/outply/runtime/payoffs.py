"""Payoff vectors in kernels: a row of floats, with one for each player of a `MultiplayerGame`."""

import operator
from collections.abc import Iterable
from typing import Any

from outply.core import hooks
from outply.core.game import Game, is_multiplayer
from outply.core.multiplayer import MAX_PLAYERS, Values
from outply.native import primitives
from outply.native.primitives import Words
from outply.native.record import Trait, new_words
from outply.runtime import nodes, scores, workspace
from outply.runtime.workspace import Record, halt, real, set_real


class Payoffs(Record):
    is_multiplayer: Trait
    players: int
    payoffs: Words


class Samples(Payoffs):
    """For simulations. The first row of `payoffs` is the running one's result."""

    totals: Words
    """For each first move, its simulations and each player's mean result."""
    lowest: float
    highest: float
    """Of the results so far. They set the scale of exploration."""
    largest: float
    """See `scores.counted`."""


def mover(work: Payoffs, state: Game) -> int:
    if not work.is_multiplayer:
        return nodes.mover(work, state)
    turn = int(state.turn)
    if turn != state.turn or not 0 <= turn < work.players:
        halt(work, workspace.BAD_TURN)
    return turn


def result(work: Payoffs, state: Game, at: int) -> None:
    if not primitives.write_utilities(state, work.payoffs, at, work.players):
        halt(work, workspace.BAD_UTILITY)


def playout_score(work: Payoffs, state: Game) -> None:
    if not primitives.write_playout_scores(state, work.payoffs, 0, work.players):
        halt(work, workspace.BAD_UTILITY)


def estimate(work: Payoffs, state: Game, at: int) -> None:
    if not primitives.write_estimates(state, work.payoffs, at, work.players):
        halt(work, workspace.BAD_ESTIMATE)


def clear(work: Payoffs, at: int) -> None:
    for player in range(work.players):
        work.payoffs[at + player] = 0


def count_sample(work: Samples, first_move: int) -> None:
    row = first_move * (work.players + 1)
    work.totals[row] += 1
    share = 1 / float(work.totals[row])
    for player in range(work.players):
        value, at = scores.counted(work, real(work.payoffs, player)), row + 1 + player
        work.lowest, work.highest = min(work.lowest, value), max(work.highest, value)
        set_real(work.payoffs, player, value)
        set_real(work.totals, at, real(work.totals, at) * (1 - share) + value * share)


# Python runs the rest.


def prepare(work: Samples, state: Game, first_moves: int) -> None:
    if is_multiplayer(state):
        work.players, work.payoffs = hooks.player_count(state), new_words(MAX_PLAYERS)
        work.totals = new_words(max(first_moves, 1) * (work.players + 1))


def means(team: list[Any], first_moves: Iterable[int]) -> Values | None:
    """Over some threads and some first moves, in a game of any number of players."""
    if not team[0].is_multiplayer:
        return None
    count = team[0].players
    rows = [(work.totals, move * (count + 1)) for move in first_moves for work in team if count]
    visits = [words[at] for words, at in rows]
    shares = [each / (sum(visits) or 1) for each in visits]
    columns = ([real(words, at + 1 + player) for words, at in rows] for player in range(count))
    return tuple(sum(map(operator.mul, shares, column)) for column in columns) or None
