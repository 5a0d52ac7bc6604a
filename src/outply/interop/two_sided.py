"""A `MultiplayerGame` of two opposed teams, or of one, as a game of MAX and MIN."""

import functools
import math
import types
from typing import Any, ClassVar, Final

from outply.core import hooks, multiplayer, random_play, sources, views
from outply.core.game import Game, defines, has_secrets, is_multiplayer, title_of
from outply.core.multiplayer import Values
from outply.errors import UnsuitableGameError
from outply.native.reachability import analyse_rules
from outply.runtime import initial_state, rule_errors

_USUAL_PLIES, _MOST_PLIES = 300, 1000
_NO_PLAYER = 2
_CONSTANTS = "always_interpret runtime_checks unsigned_ints evaluation_unit rules_version"


class NotOpposed(UnsuitableGameError):
    """A result does not fit two sides."""


class TwoSided(Game):
    """The first player's team is MAX. Each player keeps its own view."""

    game: Any
    seat: int = 0
    """The player whose turn it is."""
    sides: Final[tuple[int, ...]] = ()
    even: Final[float] = 0.0
    """Half of what the two teams share."""
    _has_chance: ClassVar[bool | None]

    def __init__(self, game: Any, even: float) -> None:
        vars(self).update(game=game, sides=multiplayer.teams_of(game), even=even)
        self._follow()

    def _follow(self) -> None:
        turn = self.seat = int(self.game.turn)
        is_player = 0 <= turn < len(self.sides)
        self.turn = self.sides[turn] if is_player else -1 if turn == -1 else _NO_PLAYER

    def moves(self) -> Any:
        return self.game.moves()

    def play(self, move: Any) -> None:
        self.game.play(move)
        self._follow()

    def is_over(self) -> Any:
        return self.game.is_over()

    def utility(self) -> float:
        values = [float(each) for each in self.game.utility()]
        if len(values) != len(self.sides):
            return math.nan
        for player in range(len(values)):
            wanted = 2 * self.even - values[0] if self.sides[player] else values[0]
            if values[player] != wanted and not abs(values[player] - wanted) <= 1e-9:
                if math.isnan(values[0]) or math.isnan(values[player]):
                    return math.nan
                raise NotOpposed(values)
        return values[0] - self.even

    def _lead(self, given: Any) -> float:
        values = [float(each) for each in given]
        if len(values) != len(self.sides):
            return math.nan
        ours, theirs, others = 0.0, 0.0, sum(self.sides)
        for player in range(len(values)):
            if self.sides[player]:
                theirs += values[player] / others
            else:
                ours += values[player] / (len(values) - others)
        return ours / 2 - theirs / 2 if others else ours

    def _player_of(self, side: int) -> int:
        """The mover, if that is one of the side's players."""
        if self.turn == side:
            return self.seat
        return self.sides.index(side) if side in self.sides else 0

    def values(self, value: float) -> Values:
        """Each player's, where MAX's is this."""
        return tuple(self.even - value if side else self.even + value for side in self.sides)

    def around(self, game: Game) -> "TwoSided":
        """Another position of the same game, in this form."""
        return _wrapped(game, self.even)

    @property
    def _seated(self) -> Any:
        game = hooks.copy(self.game)
        if has_secrets(game):
            vars(game)[views.PAST] = vars(self)[views.PAST]
        return game

    @property
    def player_names(self) -> tuple[str, ...]:  # type: ignore[override]
        pairs = list(zip(hooks.player_names(self.game), self.sides, strict=True))
        teams = ([name for name, side in pairs if side == wanted] for wanted in (0, 1))
        return tuple(" and ".join(names) or "Nobody" for names in teams)

    def first_state(self) -> Any:
        return _wrapped(initial_state.first_state(self._seated), self.even)

    def move_name(self, move: Any) -> str:
        return hooks.move_name(self.game, move)

    def diagram(self) -> str:
        return hooks.diagram(self.game)

    def __reduce__(self) -> tuple[Any, ...]:
        return _wrapped, (self._seated, self.even)


class _Hooks(TwoSided):
    """A game's two-sided form takes from here those that the game itself defines."""

    def evaluate(self) -> float:
        return self._lead(self.game.evaluate())

    def playout_score(self) -> float:
        return self._lead(self.game.playout_score())

    def value_bounds(self) -> tuple[float, float]:
        low, high = self.game.value_bounds()
        return low - self.even, high - self.even

    def table_key(self) -> Any:
        return self.game.turn, self.game.table_key()

    def view(self, player: int) -> Any:
        return self._player_of(player), self.game.view(self._player_of(player))

    def view_text(self, player: int) -> Any:
        return self.game.view_text(self._player_of(player))

    def odds(self, move: Any) -> Any:
        return self.game.odds(move)

    def move_priority(self, move: Any) -> Any:
        return self.game.move_priority(move)

    def candidate_moves(self) -> Any:
        return self.game.candidate_moves()

    def max_plies_left(self) -> Any:
        return self.game.max_plies_left()

    def playout_move(self, roll: int) -> Any:
        return self.game.playout_move(roll)

    def move_prior(self, move: Any) -> Any:
        return self.game.move_prior(move)

    def rave_code(self, move: Any) -> Any:
        return self.game.rave_code(move)

    def network_inputs(self) -> Any:
        return self.game.network_inputs()

    def network_side(self) -> Any:
        return self.game.network_side()

    def copy(self) -> Any:
        twin = object.__new__(type(self))
        twin.__dict__ = vars(self) | {"game": hooks.copy(self.game)}
        return twin


@title_of.register
def _title(state: TwoSided) -> str:
    return title_of(state.game)


def two_sided(state: Game, wanted_by: str) -> Game:
    """A game of two sides is given back as it is. Raises UnsuitableGameError."""
    if not is_multiplayer(state):
        return state
    multiplayer.require_players(state)
    teams = multiplayer.teams_of(state)
    if max(teams) > 1:
        count = f"{max(teams) + 1} {'teams' if len(teams) > max(teams) + 1 else 'players'}"
        raise refusal(state, wanted_by, f"has {count}")
    ends = _sampled_ends(state)  # Not remembered, since the sum may depend on the position.
    analyse_rules(game := hooks.copy(state), ["play"])  # It gives the state all its fields.
    halves = [end[0] / 2 + end[teams.index(1)] / 2 for end in ends if 1 in teams]
    halves = [0.0 if math.isnan(half) else half for half in halves] or [0.0]
    for end, half in zip(ends, halves * len(ends), strict=False):
        is_shared = all(end[player] == end[teams.index(team)] for player, team in enumerate(teams))
        if not is_shared or not math.isclose(half, halves[0], abs_tol=1e-9):
            raise unopposed(state, wanted_by, end)
    return _wrapped(game, halves[0])


def unopposed(state: Game, wanted_by: str, end: Any) -> UnsuitableGameError:
    told = ", ".join(f"{each:g}" for each in end)
    return refusal(state, wanted_by, f"has results that are not opposed, such as ({told})")


def refusal(state: Game, wanted_by: str, problem: str) -> UnsuitableGameError:
    others = "ismcts" if has_secrets(state) else "maxn, paranoid or mcts"
    return UnsuitableGameError(
        f"{title_of(state)} {problem}, and {wanted_by} needs two sides, of which one loses what "
        f"the other wins. To search it, use {others}; or give it two opposed `teams`."
    )


def _sampled_ends(state: Game) -> list[Values]:
    ends: list[Values] = []
    with rule_errors.blamed(state):
        for plies, (end, moves) in enumerate(random_play.sample(state, _MOST_PLIES, _MOST_PLIES)):
            if not moves and end.is_over():
                ends += filter(None, [rule_errors.as_values(state, end.utility())])
            if ends and plies >= _USUAL_PLIES:
                break
    return ends


def _wrapped(game: Any, even: float) -> TwoSided:
    kind: Any = type(game)
    names = (name for name in vars(_Hooks) if name in hooks.TABLE and defines(kind, name))
    own = tuple(name for name in names if not hooks.TABLE[name].is_taken(kind))
    constants = [(name, getattr(game, name)) for name in _CONSTANTS.split()]
    constants.append(("_has_chance", getattr(game, "_has_chance", None)))
    teams = multiplayer.teams_of(game)
    constants.append(("_has_partners", len(teams) > len(set(teams))))
    state: TwoSided = _subclass(kind, own, tuple(constants))(hooks.copy(game), even)
    if views.PAST in vars(state.game):  # Compiled code leaves it out only at the top.
        vars(state)[views.PAST] = vars(state.game).pop(views.PAST)
    return state


@functools.lru_cache(maxsize=16)
def _subclass(game: Any, own: tuple[str, ...], constants: tuple[tuple[str, Any], ...]) -> Any:
    members = {name: vars(_Hooks)[name] for name in own} | dict(constants)
    members |= {"__module__": __name__, sources.WRITTEN_CLASS: TwoSided}
    members["_network"] = game._network and staticmethod(game._network)
    return types.new_class(game.__name__, (TwoSided,), exec_body=lambda x: x.update(members))
