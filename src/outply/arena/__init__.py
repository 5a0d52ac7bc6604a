"""`match`: two players, many games, and how far apart they are."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from outply.arena.standings import Standings
from outply.core.game import Game

PlayerSpec = str | Mapping[str, Any] | Callable[[Game], Any]


def match(
    state: Game,
    one: PlayerSpec,
    other: PlayerSpec,
    *,
    games: int = 100,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: float | tuple[float, float] | tuple[float, float, int | None] | None = None,
    openings: str | os.PathLike[str] | None = None,
    random_plies: int | None = None,
    sprt: tuple[float, float] | None = None,
    output: str | os.PathLike[str] | None = None,
    max_plies: int | None = None,
    patience: float = 60,
    threads: int | None = None,
    cluster: str | None = None,
    seed: int = 0,
    progress: Callable[[Standings], None] | None = None,
) -> Standings:
    """Play each opening twice, with sides swapped. The standings are from the side of `one`.

    A player is text such as "level=4", "random" or "uci:stockfish,UCI_Elo=2000"; a dict of the
    options of `Engine`, with `weights` and `name`; or a function from a state to a move.
    With `output` every game is kept, and the same call carries on where it was stopped.
    With `cluster`, a Dask scheduler's address or "local", its workers play the games.
    """
    from outply.arena.openings import Book
    from outply.arena.players import threads_of
    from outply.arena.time_control import Control
    from outply.arena.tournament import Match
    from outply.cluster import open_pool
    from outply.runtime import cores, validation

    validation.require_rules(state)
    limits = {"seconds": seconds, "depth": depth, "nodes": nodes, "clock": clock}
    control = Control.checked(limits, max_plies, patience)
    book = Book(state, openings, random_plies, seed)
    contest = Match(state, (one, other), control, book, sprt)
    if threads is None and cluster is None:
        threads = max(cores.available() // max(map(threads_of, (one, other))), 1)
    with open_pool(cluster, threads) as pool:
        return contest.run(games, pool, output, progress or (lambda _: None))
