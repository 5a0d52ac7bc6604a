"""Heuristic checks over all the playouts. Most prove nothing, so they give warnings."""

import collections
import difflib
import inspect
import math
import statistics
from collections.abc import Callable, Iterator

from outply.checking import position_checks
from outply.checking.report import Finding, blame
from outply.checking.sample_positions import MAX_PLIES, Explorer, Playout
from outply.core import hooks
from outply.core.game import CHANCE, Game, defines, is_multiplayer
from outply.core.multiplayer import even_utility, teams_of
from outply.core.reachability.bytecode import nested_code

_ENOUGH = 20
"""Fewer cases than this show nothing."""
_OFTEN_MISSPELLED: tuple[str, ...] = ("evaluate", "move_name", "parse_move", "move_features")
_OFTEN_MISSPELLED += tuple(hooks.names(hooks.Group.SPEED))
_PARTNERS = {"position": ", with set_position()", "features": ", with feature_weights"}
_FROM_MAX = "Score every position for the first player (turn 0), whoever is to move."
_Series = dict[Playout, dict[int, float]]


def endlessness(explorer: Explorer) -> tuple[list[Finding], list[Finding]]:
    """A fault if no game ends, or if most run away without a repetition. Else a warning."""
    start, playouts = explorer.start, explorer.playouts
    endless = [playout for playout in playouts if not playout.has_ended]
    if not endless or hooks.player_count(start) == 1:  # Random play seldom solves a puzzle.
        return [], []
    seen = set()
    problem = f"was still going after {MAX_PLIES:,} plies"
    usual = max((len(playout.moves) for playout in playouts if playout.has_ended), default=_ENOUGH)
    route, is_cyclic = endless[0].moves[: usual + 1], False
    for ply, state in endless[0].states.items():
        explorer.tick()
        if (key := position_checks.frozen(state)) in seen:
            route, is_cyclic = endless[0].moves[:ply], True
            problem += ", and positions come round again"
            break
        seen.add(key)
    problem = f"{len(endless)} of {len(playouts)} random games did not end. The first {problem}."
    remedy = (
        "Check that is_over() can become true, and that play() changes what it tests. "
        "Play that never ends counts as a draw."
    )
    finding = blame(start, "is_over", "endless", problem, remedy).after(start, route)
    runs_away = not is_cyclic and len(endless[0].states) > MAX_PLIES
    is_certain = not explorer.saw_an_end or (runs_away and 2 * len(endless) > len(playouts))
    return ([finding], []) if is_certain else ([], [finding])


def find(start: Game, playouts: list[Playout]) -> Iterator[Finding]:
    distinct = list({repr(playout.moves): playout for playout in playouts}.values())
    yield from _about_the_class(start)
    yield from _about_results(start, distinct)
    yield from _about_turns(start, distinct)
    ended = [playout for playout in distinct if playout.has_ended and playout.moves]
    if is_multiplayer(start):
        yield from filter(None, [_backwards(start, ended)])
        return
    if utility_finding := _one_sided(start, ended) or _alternating(start, ended, "utility"):
        yield utility_finding
    if defines(type(start), "evaluate"):
        finding = _alternating(start, distinct, "evaluate")
        if finding is None and utility_finding is None:
            finding = _backwards(start, ended)
        if finding:
            yield finding


def _about_the_class(start: Game) -> Iterator[Finding]:
    for name, value in vars(start).items():
        rows = [row for row in value if isinstance(row, list)] if isinstance(value, list) else []
        if len({id(row) for row in rows}) < len(rows):
            problem = f"The rows of {name!r} are one list, so a change to one shows in the others."
            remedy = "Write [[0] * 3 for _ in range(3)], not [[0] * 3] * 3."
            yield Finding("shared", problem, remedy)
    for name, remedy in _meant_as_hooks(start):
        yield blame(start, name, "spelling", f"The engine never calls {name}().", remedy).finding


def _meant_as_hooks(start: Game) -> Iterator[tuple[str, str]]:
    """With a remedy: each uncalled method with a hook's name, and each with nearly such a name."""
    game = type(start)
    bases = (base for base in game.__mro__[:-1] if base is not Game)
    methods = (each for base in bases for each in vars(base).values() if inspect.isfunction(each))
    codes = (code for method in methods for code in nested_code(method.__code__))
    used = {name for code in codes for name in code.co_names}
    for name, hook in hooks.TABLE.items():
        is_method = inspect.isfunction(getattr(game, name, None)) and name not in vars(start)
        if is_method and hook.is_taken(game) and name not in used:
            base = f", in a class that derives from outply.{hook.declared_by}"
            partner = _PARTNERS.get(name, "") if isinstance(start, hook.base) else base
            yield name, f"If it should, write it as {hook}{partner}."
    offered = (name for name in _OFTEN_MISSPELLED if isinstance(start, hooks.TABLE[name].base))
    unused = [name for name in offered if not defines(game, name)]
    for name in sorted(set(dir(game)) - set(dir(Game)) - hooks.TABLE.keys()):
        if meant := difflib.get_close_matches(name, unused, n=1, cutoff=0.88):
            yield name, f"Did you mean {meant[0]}()?"


def _about_results(start: Game, playouts: list[Playout]) -> Iterator[Finding]:
    if not playouts[0].moves:
        problem = "The game is over before the first move."
        remedy = "Check that empty cells make no line, and that each method is called with ()."
        yield blame(start, "is_over", "result", problem, remedy).finding
    ended = [playout for playout in playouts if playout.has_ended]
    results = (x for each in ended for x in (each.snapshots[-1].value, *each.snapshots[-1].values))
    if len(ended) >= 3 * _ENOUGH and not any(results):
        problem = f"All {len(ended)} games are drawn."
        flaw = blame(start, "utility", "result", problem, "Check that utility() can see a winner.")
        yield flaw.after(start, min((playout.moves for playout in ended), key=len))


def _about_turns(start: Game, playouts: list[Playout]) -> Iterator[Finding]:
    turns = {turn for playout in playouts for turn in playout.turns}
    longest = max(playouts, key=lambda playout: len(playout.moves))
    teams = dict(enumerate(teams_of(start)))  # One partner may play for another.
    idle = {seat for seat, team in teams.items() if team not in map(teams.get, turns)}
    if is_multiplayer(start) and idle and len(longest.moves) > hooks.player_count(start):
        problem = f"turn is never {min(idle)}, so that player never moves."
        remedy = "End play() with self.turn = (self.turn + 1) % self.players."
        yield blame(start, "play", "turn", problem, remedy).finding
    elif len(longest.moves) > 2 and idle and not is_multiplayer(start):
        problem = "Only one player ever moves."
        if CHANCE in turns:
            problem += " turn becomes -1, which means that dice are thrown."
        remedy = "End play() with self.turn = 1 - self.turn. The players are 0 and 1."
        yield blame(start, "play", "turn", problem, remedy).after(start, longest.moves[:2])


def _one_sided(start: Game, ended: list[Playout]) -> Finding | None:
    even = even_utility(start)
    decided = [playout for playout in ended if playout.snapshots[-1].value != even]
    signs = {playout.snapshots[-1].value > even for playout in decided}
    is_count = defines(type(start), "banked")  # Such as of tricks, which is never below 0.
    if len(decided) < _ENOUGH or len(signs) > 1 or is_count:
        return None
    winner = 0 if signs.pop() else 1
    # Under most rules the last move wins, so a loser's last move is the one that looks wrong.
    odd = [playout for playout in ended if playout.snapshots[-2].turn != winner]
    if len(odd) < _ENOUGH // 4:
        return None
    problem = (
        f"{hooks.player_names(start)[winner]} wins all {len(decided)} decided games, "
        "whoever moves last. utility() may be written from the mover's side, or never go below 0."
    )
    remedy = "Return a number above 0 if the first player won, and below 0 if the second did."
    route = min((playout.moves for playout in odd), key=len)
    return blame(start, "utility", "side", problem, remedy).after(start, route)


def _alternating(start: Game, playouts: list[Playout], method: str) -> Finding | None:
    """From one side, a lead lasts from ply to ply. From the mover's, its sign keeps changing."""
    series = {playout: _values(playout, method) for playout in playouts}
    leads = _above_usual(series, lambda playout, ply: playout.snapshots[ply].turn)
    pairs = [
        (lead[ply], lead[ply + 1], playout, ply)
        for playout, lead in leads.items()
        for ply in lead
        if ply + 1 in lead and playout.snapshots[ply].turn != playout.snapshots[ply + 1].turn
    ]
    if _correlation([pair[:2] for pair in pairs]) > -0.4:
        return None
    flips = [pair for pair in pairs if pair[0] * pair[1] < 0]
    *_, playout, ply = min(flips, key=lambda pair: pair[0] * pair[1] / (pair[3] + 1) ** 2)
    problem = (
        f"{method}() changes its sign with the turn, here from {series[playout][ply]:g} to "
        f"{series[playout][ply + 1]:g}. It may be written from the mover's side."
    )
    return blame(start, method, "side", problem, _FROM_MAX).after(start, playout.moves[: ply + 1])


def _above_usual(series: _Series, group_of: Callable[[Playout, int], int]) -> _Series:
    """Each value less the mean of its group."""
    groups = collections.defaultdict(list)
    for playout, values in series.items():
        for ply, value in values.items():
            groups[group_of(playout, ply)].append(value)
    means = {group: statistics.fmean(values) for group, values in groups.items()}
    return {
        playout: {ply: value - means[group_of(playout, ply)] for ply, value in values.items()}
        for playout, values in series.items()
    }


def _values(playout: Playout, method: str) -> dict[int, float]:
    """By ply. A score that counts pieces usually answers before the end as well."""
    estimates = dict(enumerate(snapshot.value for snapshot in playout.snapshots[:-1]))
    found = estimates if method == "evaluate" else playout.utilities
    return {ply: value for ply, value in found.items() if abs(value) < 1e100}


def _backwards(start: Game, ended: list[Playout]) -> Finding | None:
    """An estimate above the usual one for its ply should point at MAX's winning."""
    series = {playout: _values(playout, "evaluate") for playout in ended}
    pairs = [
        (statistics.fmean(lead.values()), math.copysign(1, playout.snapshots[-1].value))
        for playout, lead in _above_usual(series, lambda _, ply: ply).items()
        if playout.snapshots[-1].value and lead
    ]
    if _correlation(pairs) > -max(0.15, 2.5 / math.sqrt(len(pairs) or 1)):
        return None
    wrong = (each for each in ended if each.snapshots[-2].value * each.snapshots[-1].value < 0)
    route = min((each.moves[:-1] for each in wrong), key=len, default=[])
    problem = "evaluate() favours whoever is about to lose, so it or utility() has the wrong sign."
    remedy = "List the players from 0, whoever is to move." if is_multiplayer(start) else _FROM_MAX
    return blame(start, "evaluate", "side", problem, remedy).after(start, route)


def _correlation(pairs: list[tuple[float, float]]) -> float:
    if len(pairs) < _ENOUGH:
        return 0
    one, other = zip(*pairs, strict=True)
    is_flat = min(max(each) - min(each) for each in (one, other)) < 1e-9
    return 0 if is_flat else statistics.correlation(one, other)
