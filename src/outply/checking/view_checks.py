"""Checks of the hooks for hidden information: consistent information sets and perfect recall."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from outply.checking import position_checks
from outply.checking.report import Finding, FindingError, Route, bad_method, blame, names_of
from outply.checking.sample_positions import Explorer
from outply.core import fields, hooks, views
from outply.core.game import CHANCE, Game, defines
from outply.core.multiplayer import values_of

_RESAMPLED = 200


class _Member(NamedTuple):
    state: Game
    route: Route
    moves: set[Any]
    before: tuple[str, Any] | None
    """The mover's last view, and the move that it made there."""


def find(explorer: Explorer) -> Iterator[Finding]:
    checker = _ViewChecker(start := explorer.start)
    with explorer.stage() as tick:
        for route in explorer.routes:
            state, befores = start, dict[int, tuple[str, Any]]()
            for ply in range(len(route) + 1):
                tick()
                if not state.is_over() and state.turn != CHANCE:
                    view = checker.visit(state, route[:ply], befores.get(state.turn))
                    befores[state.turn] = view, fields.freeze(route[ply : ply + 1])
                if ply < len(route):
                    state = hooks.copy(state)
                    state.play(route[ply])
    yield from checker.findings.values()


def find_warnings(explorer: Explorer, tick: Callable[[], None]) -> Iterator[Finding]:
    """The first view that is None, or that drops what was seen on the other player's turn."""
    befores: dict[tuple[int, str], str | None] = {}
    for route in explorer.routes:
        state, lasts = hooks.copy(explorer.start), dict[int, str]()
        for ply, move in enumerate(route):
            tick()
            for player in range(hooks.player_count(state)) if state.turn != CHANCE else ():
                view, last = _view(state, player), lasts.get(player)
                lasts[player] = view
                if view == "None" and player == state.turn:
                    problem, remedy = "view() gives None.", "Return all that the player knows."
                elif view != last and befores.setdefault((player, view), last) != last:
                    problem = (
                        f"{hooks.player_names(state)[player]}'s view {view} follows {last} here, "
                        f"and {befores[player, view]} in another game, so it has lost something."
                    )
                    remedy = "Keep what a player has seen, and go by `player`, not by `turn`."
                else:
                    continue
                flaw = blame(state, "view", "recall", problem, remedy)
                yield flaw.after(explorer.start, route[:ply])
                return
            state.play(move)


class _ViewChecker:
    def __init__(self, start: Game) -> None:
        self.findings: dict[str, Finding] = {}
        self._start = start
        self._members: dict[tuple[int, str], _Member] = {}
        self._resampled = 0

    def visit(self, state: Game, route: Route, before: tuple[str, Any] | None) -> str:
        try:
            view = views.text_of(position_checks.ask(state, "view", state.turn))
            position_checks.call(state, "view_text", (state.turn + 1) % hooks.player_count(state))
            own = _Member(state, route, set(map(fields.freeze, state.moves())), before)
            self._compare(own, self._members.setdefault((state.turn, view), own), view)
            if defines(type(state), "open_game"):
                _compare_open_game(state, own.moves)
        except FindingError as flaw:
            self.findings.setdefault(flaw.finding.kind, flaw.after(self._start, route))
            return ""
        return view

    def _compare(self, own: _Member, other: _Member, view: str) -> None:
        state = own.state
        if own.moves != other.moves or (own.before != other.before and not self.findings):
            names = " ".join(names_of(self._start, other.route))
            where = f"after {names}" if names else "at the start"
            same = f"The view {view} is the same here as {where}"
            if own.moves != other.moves:
                states = own.state, other.state
                one, two = (" ".join(map(hooks.move_name.of(x), x.moves())) for x in states)
                problem = f"{same}, but the moves here are {one}, and there {two}."
                remedy = "Put all that decides a player's moves in its view."
                raise blame(state, "view", "view", problem, remedy)
            problem = f"{same}, though on the way the player saw or did different things."
            remedy = "Keep its earlier views and moves in the view. Else cfr cannot solve the game."
            raise blame(state, "view", "recall", problem, remedy)
        texts = (position_checks.call(each.state, "view_text", state.turn) for each in (own, other))
        if own is not other and len(set(map(str, texts))) > 1:
            problem = f"view_text() differs between two states with the view {view}."
            remedy = "Let it show nothing that is not in the view."
            raise blame(state, "view_text", "view", problem, remedy)
        if defines(type(state), "resample") and self._resampled < _RESAMPLED:
            self._resampled += 1
            self._resample(state, other.state, view)

    def _resample(self, state: Game, other: Game, view: str) -> None:
        roll = self._resampled * 0x9E3779B97F4B % (1 << 48)
        player, guesses = state.turn, [hooks.copy(state), hooks.copy(other)]
        for guess in guesses:
            position_checks.call(guess, "resample", player, roll)
        remedy = "Draw all that is hidden anew, from the view and the roll alone."
        if guesses[0].turn != player or _view(guesses[0], player) != view:
            raise bad_method(state, "resample", "changes what the player sees", remedy)
        players = range(hooks.player_count(state))
        if len({tuple(_view(guess, each) for each in players) for guess in guesses}) > 1:
            problem = "keeps something that the player cannot see"
            raise bad_method(state, "resample", problem, remedy)


def _compare_open_game(state: Game, moves: set[Any]) -> None:
    opened = position_checks.call(hooks.copy(state), "open_game")
    if not isinstance(opened, Game) or set(map(fields.freeze, opened.moves())) != moves:
        remedy = "Return a Game in the same position, whose moves are written in the same way."
        raise bad_method(state, "open_game", "does not give a game with these moves", remedy)
    move, later, opened = next(iter(state.moves())), hooks.copy(state), hooks.copy(opened)
    later.play(move)
    opened.play(move)
    if later.is_over() and opened.is_over():
        given = position_checks.call(state, "open_result", opened.utility())
        if values_of(given) != values_of(later.utility()):
            problem = f"gives {given} for {opened.utility()}, but the utility is {later.utility()}"
            raise bad_method(state, "open_result", problem, "Make the two agree at the end.")


def _view(state: Game, player: int) -> str:
    return views.text_of(hooks.view(state, player))
