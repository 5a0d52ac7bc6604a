"""`match` and `tournament`: players, many games, and how far apart they are."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from outply.arena.seating import Seating
from outply.arena.standings import Standings
from outply.core import multiplayer
from outply.core.arguments import whole_number
from outply.core.game import Game
from outply.errors import OptionError

if TYPE_CHECKING:
    from outply.arena.cross_table import CrossTable

PlayerSpec = str | os.PathLike[str] | Mapping[str, Any] | Callable[[Game], Any]
ClockSpec = float | tuple[float, float] | tuple[float, float, int | None]
AGENT_MEMORY_MB = 1024


def match(
    state: Game,
    one: PlayerSpec,
    other: PlayerSpec,
    *others: PlayerSpec,
    games: int = 100,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: ClockSpec | None = None,
    openings: str | os.PathLike[str] | None = None,
    random_plies: int | None = None,
    sprt: tuple[float, float] | None = None,
    output: str | os.PathLike[str] | None = None,
    max_plies: int | None = None,
    patience: float = 60,
    memory_mb: float = AGENT_MEMORY_MB,
    allow_printing: bool = False,
    threads: int | None = None,
    cluster: str | None = None,
    seed: int = 0,
    progress: Callable[[Standings], None] | None = None,
) -> Standings:
    """Play each opening twice, with sides swapped. The standings are from the side of `one`.

    In a `MultiplayerGame`, `one` takes each seat in turn, and the other players fill the rest.
    A player is text such as "level=4", "agent.py" or "uci:stockfish,UCI_Elo=2000"; a dict of the
    options of `Engine`, with `weights` and `name`; or a function from a state to a move.
    `memory_mb` and `allow_printing` are for the agents in files.
    With `output` every game is kept, and the same call carries on where it was stopped.
    With `cluster`, a Dask scheduler's address or "local", its workers play the games.
    """
    given = dict(locals())
    specs, teams = _expanded([one, other, *others], given), _teams_of(state)
    if len(specs) > (most := max(max(teams) + 1, 2)):
        limit = "two" if most == 2 else f"at most {most}"
        raise OptionError(
            f"That makes {len(specs)} players, and a match has {limit}. Use tournament."
        )

    def report(table: "CrossTable") -> None:
        if progress is not None:
            progress(table.between(0, 1))

    return _play(specs, Seating(teams, len(specs) - 1), given | {"progress": report}).between(0, 1)


def tournament(
    state: Game,
    *players: PlayerSpec | Iterable[PlayerSpec],
    games: int = 2,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: ClockSpec | None = None,
    openings: str | os.PathLike[str] | None = None,
    random_plies: int | None = None,
    output: str | os.PathLike[str] | None = None,
    max_plies: int | None = None,
    patience: float = 60,
    memory_mb: float = AGENT_MEMORY_MB,
    allow_printing: bool = False,
    threads: int | None = None,
    cluster: str | None = None,
    seed: int = 0,
    progress: Callable[["CrossTable"], None] | None = None,
) -> "CrossTable":
    """A round robin, in which each pair plays a `match` of so many games, from the same openings.

    A player may also be a folder of agents, or a list of players.
    """
    given = dict(locals())
    if whole_number("games", games, 2, 10**6) % 2:
        raise OptionError(f"Each opening is played twice, so games must be even, not {games}.")
    listed = [x for each in players for x in (each if isinstance(each, list | tuple) else [each])]
    seating = Seating(_teams_of(state), is_mutual=True)
    given |= {"sprt": None, "games": games + -games % seating.games}
    return _play(_expanded(listed, given), seating, given)


def _teams_of(state: Game) -> tuple[int, ...]:
    from outply.runtime import validation

    validation.require_rules(state)
    return multiplayer.teams_of(state)


def _expanded(players: list[Any], given: dict[str, Any]) -> list[Any]:
    from outply.arena.players import expanded

    of_agents = given["memory_mb"], bool(given["allow_printing"])
    return [each for player in players for each in expanded(player, *of_agents)]


def _play(specs: list[Any], seating: Seating, given: dict[str, Any]) -> "CrossTable":
    from outply.arena.openings import Book
    from outply.arena.players import threads_of
    from outply.arena.runner import RoundRobin
    from outply.arena.time_control import LIMITS, Control
    from outply.cluster import open_pool
    from outply.runtime import cores

    state, threads = given["state"], given["threads"]
    limits = {name: given[name] for name in (*LIMITS, "clock")}
    control = Control.checked(limits, given["max_plies"], given["patience"])
    book = Book(state, given["openings"], given["random_plies"], given["seed"])
    contest = RoundRobin(state, specs, seating, control, book, given["sprt"])
    if threads is None and given["cluster"] is None:
        threads = max(cores.available() // max(map(threads_of, specs)), 1)
    with open_pool(given["cluster"], threads) as pool:
        report = given["progress"] or (lambda _: None)
        return contest.run(given["games"], pool, given["output"], report)
