"""The table of hooks: the members that a game may write, and that the engine then calls.

A member is a hook only if it has the hook's shape. Anything else of that name is the game's own,
so the engine never calls `state.view(player)`, but `hooks.view(state, player)`.
"""

import functools
import inspect
from collections.abc import Callable, Hashable, Iterable, Sequence
from types import FunctionType, MethodType
from typing import Any, Generic, TypeVar

from outply.core import sources
from outply.core.annotations import signature_of
from outply.core.errors import RulesError

T = TypeVar("T")

TABLE: dict[str, "Hook[Any]"] = {}


class Hook(Generic[T]):
    """A method's name and parameters. Calling it calls the state's version, or else the default."""

    def __init__(self, name: str, *parameters: str, needs: Callable[[Any], bool] | None = None):
        self.name, self.parameters = name, parameters
        self._needs = needs
        """What else a class must have, for a method of this shape to count."""
        self._spare_name = f"_{name}_hook"
        self._last: tuple[Any, Any, Any] = None, None, None
        """The class that it last served, what that had under this name, and what was called."""
        TABLE[name] = self

    def __call__(self, state: Any, *arguments: Any) -> T:
        game, seen, function = self._last
        if game is not type(state) or seen is not getattr(game, self.name):
            game = type(state)
            function = _as_function(self.member(game))
            self._last = game, getattr(game, self.name), function
        return function(state, *arguments)  # type: ignore[no-any-return]

    def of(self, state: Any) -> Callable[..., T]:
        return functools.partial(self, state)

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(('self', *self.parameters))})"

    def member(self, game: type) -> Any:
        """The nearest member of this shape, as it was written."""
        return self._find(game)[1]

    def is_defined(self, game: type) -> bool:
        return self.member(game) is not vars(_contract_of(game))[self.name]

    def is_taken(self, game: type) -> bool:
        """Whether the class uses this name for something of its own."""
        written = inspect.getattr_static(game, self.name)
        return _is_field(game, self.name) or written is not self.member(game)

    def free_name(self, game: type) -> str:
        """Where the engine may give a class this hook, and hide nothing of the class's own."""
        return self._spare_name if self.is_taken(game) else self.name

    def _find(self, game: type) -> tuple[type, Any]:
        is_met = self._needs is None or self._needs(game)
        for base in game.__mro__ if is_met else (_contract_of(game),):
            own = vars(base)
            for name in (self.name, self._spare_name):
                if name in own and _has_shape(base, name, len(self.parameters)):
                    return base, own[name]
        raise AssertionError(f"{game.__name__} has no default for {self}")


def _contract_of(game: type) -> type:
    """`Game` itself, which holds every default."""
    return next(base for base in reversed(game.__mro__) if "_declared_fields" in vars(base))


def _is_field(game: type, name: str) -> bool:
    return name in getattr(game, "_declared_fields", ())


def _binds(member: Any) -> bool:
    return hasattr(type(member), "__get__") and not isinstance(member, MethodType)


def _as_function(member: Any) -> Any:
    """It takes the state first, even for a static method."""
    if type(member) is FunctionType:
        return member
    if _binds(member):
        return lambda state, *arguments: member.__get__(state, type(state))(*arguments)
    return lambda state, *arguments: member(*arguments)


def _has_shape(owner: type, name: str, parameters: int) -> bool:
    member, function = vars(owner)[name], getattr(owner, name, None)
    if not callable(function) or isinstance(function, type) or _is_field(owner, name):
        return False
    takes_self = _binds(member) and not isinstance(member, staticmethod | classmethod)
    fits = _fits if type(function) is FunctionType else _fits.__wrapped__
    return fits(function, parameters + takes_self)


@functools.lru_cache(maxsize=4096)
def _fits(function: Any, arguments: int) -> bool:
    # A decorator that takes any arguments has the shape of what it wraps.
    code = getattr(function, "__code__", None)
    passes_on = code is None or bool(code.co_flags & inspect.CO_VARARGS)
    try:
        signature_of(function, follow_wrapped=passes_on).bind(*range(arguments))
    except (TypeError, ValueError):
        return False
    return True


def _weighs_features(game: Any) -> bool:
    """Without weights, `features` may be a helper of the game's own `evaluate`."""
    return bool(game.feature_weights) or not evaluate.is_defined(game) or _is_summed(game)


def _is_summed(game: Any) -> bool:
    return getattr(evaluate.member(game), "__module__", None) == _contract_of(game).__module__


evaluate = Hook[float]("evaluate")
features = Hook[Iterable[Any]]("features", needs=_weighs_features)
phase = Hook[float]("phase")
odds = Hook[float]("odds", "move")

view = Hook[Hashable]("view", "player")
resample = Hook[None]("resample", "player", "roll")
first_state = Hook[Any]("first_state")
view_text = Hook[str]("view_text", "player")

table_key = Hook[Hashable]("table_key")
move_priority = Hook[int]("move_priority", "move")
candidate_moves = Hook[Iterable[Any]]("candidate_moves")
value_bounds = Hook[tuple[float, float]]("value_bounds")
soonest_win = Hook[int]("soonest_win", "player")
max_plies_left = Hook[int]("max_plies_left")

tactical_moves = Hook[Iterable[Any]]("tactical_moves")
in_danger = Hook[bool]("in_danger")
move_gain = Hook[float]("move_gain", "move")
move_loss = Hook[float]("move_loss", "move")
play_null = Hook[bool]("play_null")
rough_key = Hook[int]("rough_key")

playout_move = Hook[Any]("playout_move", "roll")
playout_score = Hook[float]("playout_score")
move_prior = Hook[float]("move_prior", "move")
rave_code = Hook[int]("rave_code", "move")

network_inputs = Hook[Iterable[int | tuple[int, float]]]("network_inputs")
network_side = Hook[int]("network_side")
network_output = Hook[int]("network_output", "move")
symmetries = Hook[Sequence[Any]]("symmetries", "move")

endgame_slices = Hook[Iterable[tuple[int, str, int]]]("endgame_slices", "pieces")
endgame_index = Hook[tuple[int, int]]("endgame_index")
set_endgame = Hook[bool]("set_endgame", "number", "index")
plies_to_spare = Hook[int]("plies_to_spare")

grid = Hook[Iterable[Iterable[Any]]]("grid")
move_cells = Hook[Iterable[tuple[int, int]]]("move_cells", "move")

move_name = Hook[str]("move_name", "move")
parse_move = Hook[Any]("parse_move", "text")
diagram = Hook[str]("diagram")
set_position = Hook[None]("set_position", "text")
position = Hook[str]("position", needs=set_position.is_defined)

_after = Hook[Any]("after", "move")
_copy = Hook[Any]("copy")


def member(game: type, name: str) -> Any:
    """What the engine calls under a name, be it a hook's or that of one of the rules."""
    return TABLE[name].member(game) if name in TABLE else getattr(game, name, None)


def after(state: T, move: Any) -> T:
    return _after(state, move)  # type: ignore[no-any-return]


def copy(state: T) -> T:
    """Refuses a copy that would be searched under other rules, or that is no copy."""
    twin: T = _copy(state)
    if type(twin) is type(state) and twin is not state:
        return twin
    game = sources.written_class(type(state))
    if type(twin) is game and twin is not state:
        twin.__class__ = type(state)  # The game's own class knows nothing of its network.
        return twin
    what = "self" if twin is state else "None" if twin is None else f"a {type(twin).__name__}"
    raise RulesError(
        f"{game.__name__}.copy() returns {what}, and not a new {game.__name__}. "
        "Make the copy with type(self), or delete copy() and use the one provided."
    )


def player_names(state: Any) -> tuple[str, str]:
    """Its shape is a pair, whether a constant, a field or a property holds it."""
    inherited: Any = (vars(base).get("player_names") for base in type(state).__mro__)
    first, second = next(filter(_is_pair, (state.player_names, *inherited)))
    return str(first), str(second)


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple | list | str) and len(value) == 2
