"""The table of hooks: the optional methods of a game, and the engine's way to call them.

A member is a hook only if it has the hook's shape. Anything else of that name is the game's own,
so the engine never calls `state.view(player)`, but `hooks.view(state, player)`.

A row gives a hook's name, result and group. Its parameters, default and description are those of
its method in `Game`. A new row has `declared_by`, so that it captures no existing game's method.
"""

import enum
import functools
import inspect
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from dataclasses import KW_ONLY, dataclass
from types import FunctionType, MethodType
from typing import Any, Generic, TypeVar, get_args

from outply.core import sources
from outply.core.annotations import annotations_of, signature_of
from outply.errors import RulesError

T = TypeVar("T")

TABLE: dict[str, "Hook[Any]"] = {}


class Group(enum.Enum):
    EVALUATION = "evaluation"
    CHANCE = "chance"
    HIDDEN = "hidden information"
    OPEN_GAME = "open game"
    SIMULATION = "simulation"
    SPEED = "speed"
    PARTITION = "partition search"
    SELECTIVE = "selective search"
    PLAYOUTS = "playouts"
    NETWORK = "networks"
    ENDGAME_INDEX = "endgame index"
    BOARD = "clickable board"
    STORY = "narration"
    PROVIDED = "copies and notation"
    """Their defaults run only in the interpreter."""


@dataclass(eq=False, repr=False)
class Hook(Generic[T]):
    """A row of the table. Calling it calls the state's version, or else the default."""

    name: str
    group: Group
    _: KW_ONLY
    declared_by: str = "Game"
    """The class that has the default: `Game`, or a subclass that `declaration` marks.

    Only its own subclasses can define the hook.
    """
    needs: Callable[[Any], bool] | None = None
    """What else a class must have, for a method of this shape to count."""
    is_auxiliary: bool = False
    """Whether it only refines what another hook of its group switches on."""

    def __post_init__(self) -> None:
        self.spare_name = f"_{self.name}_hook"
        self._last: tuple[Any, Any, Any] = None, None, None
        """The class that it last served, what that had under this name, and what was called."""
        TABLE[self.name] = self

    def bind(self, base: type) -> None:
        self.base, self.default = base, vars(base)[self.name]
        code = self.default.__code__
        self.parameters: tuple[str, ...] = code.co_varnames[1 : code.co_argcount]
        result = annotations_of(self.default)["return"]
        self.gives_many = "Iterable[" in str(result)
        """Whether its result is a list or a generator."""
        self._size = len(get_args(result)) if str(result).startswith("tuple[") else None

    def checked(self, state: Any, *arguments: Any) -> T:
        """A call that also refuses a tuple of the wrong length."""
        found: Any = self(state, *arguments)
        if self._size and not (isinstance(found, Sized) and len(found) == self._size):
            raise RulesError(f"{self.name}() returns {found!r:.60}. Return {self._size} values.")
        return found  # type: ignore[no-any-return]

    @property
    def description(self) -> str:
        return str(self.default.__doc__).partition("\n")[0]

    def __call__(self, state: Any, *arguments: Any) -> T:
        game, seen, function = self._last
        if game is not type(state) or seen is not getattr(game, self.name, None):
            game = type(state)
            function = _as_function(self.member(game))
            self._last = game, getattr(game, self.name, None), function
        return function(state, *arguments)  # type: ignore[no-any-return]

    def of(self, state: Any) -> Callable[..., T]:
        return functools.partial(self, state)

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(('self', *self.parameters))})"

    def member(self, game: type) -> Any:
        """The nearest member of this shape, as it was written; or else the default."""
        if issubclass(game, self.base) and (self.needs is None or self.needs(game)):
            for owner in game.__mro__:
                for name in (self.name, self.spare_name):
                    if name in vars(owner) and _has_shape(owner, name, self.parameters):
                        return vars(owner)[name]
        return self.default

    def is_defined(self, game: type) -> bool:
        return self.member(game) is not self.default

    def is_taken(self, game: type) -> bool:
        """Whether the class uses this name for something of its own."""
        written = inspect.getattr_static(game, self.name, self.default)
        return _is_field(game, self.name) or written is not self.member(game)

    def free_name(self, game: type) -> str:
        """Where the engine may give a class this hook, and hide nothing of the class's own."""
        return self.spare_name if self.is_taken(game) else self.name


def declaration(base: type[T]) -> type[T]:
    """Decorates a class whose methods are the defaults of the rows that name it."""
    for hook in TABLE.values():
        if hook.declared_by == base.__name__:
            hook.bind(base)
    return base


def names(group: Group) -> tuple[str, ...]:
    return tuple(name for name, hook in TABLE.items() if hook.group is group)


def uses(game: type, group: Group) -> bool:
    """Whether a game defines a hook that switches the group's feature on."""
    members = (TABLE[name] for name in names(group))
    return any(not hook.is_auxiliary and hook.is_defined(game) for hook in members)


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


def _has_shape(owner: type, name: str, parameters: tuple[str, ...]) -> bool:
    member, function = vars(owner)[name], getattr(owner, name, None)
    if not callable(function) or isinstance(function, type) or _is_field(owner, name):
        return False
    takes_self = _binds(member) and not isinstance(member, staticmethod | classmethod)
    fits = _fits if type(function) is FunctionType else _fits.__wrapped__
    return fits(function, takes_self, parameters)


@functools.lru_cache(maxsize=4096)
def _fits(function: Any, takes_self: bool, parameters: tuple[str, ...]) -> bool:
    # A decorator that takes any arguments has the shape of what it wraps.
    code = getattr(function, "__code__", None)
    passes_on = code is None or bool(code.co_flags & inspect.CO_VARARGS)
    try:
        signature = signature_of(function, follow_wrapped=passes_on)
        signature.bind(*range(takes_self + len(parameters)))
    except (TypeError, ValueError):
        return False
    # `view(self, colour=False)` needs no argument and draws the board. `player=0` is the hook's.
    positional = [x for x in signature.parameters.values() if x.kind <= x.POSITIONAL_OR_KEYWORD]
    if parameters and (own := positional[takes_self:]) and own[0].default is not own[0].empty:
        return own[0].name.lstrip("_") == parameters[0]
    return True


def _weighs_features(game: Any) -> bool:
    """Without weights, `features` may be a helper of the game's own `evaluate`."""
    # The default and the weighted sum both lie beside `Game`.
    is_provided = getattr(evaluate.member(game), "__module__", None) == evaluate.base.__module__
    return bool(game.feature_weights) or is_provided


evaluate = Hook[float]("evaluate", Group.EVALUATION)
features = Hook[Iterable[Any]]("features", Group.EVALUATION, needs=_weighs_features)
phase = Hook[float]("phase", Group.EVALUATION, is_auxiliary=True)

odds = Hook[float]("odds", Group.CHANCE)

view = Hook[Hashable]("view", Group.HIDDEN)
resample = Hook[None]("resample", Group.HIDDEN, is_auxiliary=True)
first_state = Hook[Any]("first_state", Group.HIDDEN, is_auxiliary=True)
view_text = Hook[str]("view_text", Group.HIDDEN, is_auxiliary=True)

table_key = Hook[Hashable]("table_key", Group.SPEED)
move_priority = Hook[int]("move_priority", Group.SPEED)
candidate_moves = Hook[Iterable[Any]]("candidate_moves", Group.SPEED)
value_bounds = Hook[tuple[float, float]]("value_bounds", Group.SPEED)
soonest_win = Hook[int]("soonest_win", Group.SPEED)
max_plies_left = Hook[int]("max_plies_left", Group.SPEED)

tactical_moves = Hook[Iterable[Any]]("tactical_moves", Group.SELECTIVE)
in_danger = Hook[bool]("in_danger", Group.SELECTIVE)
move_gain = Hook[float]("move_gain", Group.SELECTIVE)
move_loss = Hook[float]("move_loss", Group.SELECTIVE)
play_null = Hook[bool]("play_null", Group.SELECTIVE)
rough_key = Hook[int]("rough_key", Group.SELECTIVE, is_auxiliary=True)

playout_move = Hook[Any]("playout_move", Group.PLAYOUTS)
playout_score = Hook[float]("playout_score", Group.PLAYOUTS)
move_prior = Hook[float]("move_prior", Group.PLAYOUTS)
rave_code = Hook[int]("rave_code", Group.PLAYOUTS)

network_inputs = Hook[Iterable[int | tuple[int, float]]]("network_inputs", Group.NETWORK)
network_side = Hook[int]("network_side", Group.NETWORK)
network_output = Hook[int]("network_output", Group.NETWORK)
symmetries = Hook[Sequence[Any]]("symmetries", Group.NETWORK)
network_bonus = Hook[float]("network_bonus", Group.NETWORK, declared_by="HelpedNetwork")

endgame_slices = Hook[Iterable[tuple[int, str, int]]](
    "endgame_slices", Group.ENDGAME_INDEX, is_auxiliary=True
)
endgame_index = Hook[tuple[int, int]]("endgame_index", Group.ENDGAME_INDEX)
set_endgame = Hook[bool]("set_endgame", Group.ENDGAME_INDEX, is_auxiliary=True)
plies_to_spare = Hook[int]("plies_to_spare", Group.ENDGAME_INDEX, is_auxiliary=True)

grid = Hook[Iterable[Iterable[Any]]]("grid", Group.BOARD)
move_cells = Hook[Iterable[tuple[int, int]]]("move_cells", Group.BOARD, is_auxiliary=True)

move_name = Hook[str]("move_name", Group.PROVIDED)
parse_move = Hook[Any]("parse_move", Group.PROVIDED)
diagram = Hook[str]("diagram", Group.PROVIDED)
set_position = Hook[None]("set_position", Group.PROVIDED)
position = Hook[str]("position", Group.PROVIDED, needs=set_position.is_defined)
_after = Hook[Any]("after", Group.PROVIDED)
_copy = Hook[Any]("copy", Group.PROVIDED)


def declared_calls(state: Any, moves: list[Any]) -> Iterator[tuple[Hook[Any], tuple[Any, ...]]]:
    """The state's hooks that a base class declares, with arguments to try each on."""
    for hook in TABLE.values():
        if hook.declared_by != "Game" and hook.is_defined(type(state)):
            players = list(range(player_count(state)))
            choices = [{"move": moves, "player": players}.get(x, []) for x in hook.parameters]
            yield from ((hook, each) for each in itertools.product(*choices))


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


def player_count(state: Any) -> int:
    return int(state.players) if state._is_multiplayer else 2


def player_names(state: Any) -> tuple[str, ...]:
    """Its shape is a name for each player, whether a constant, a field or a property holds it."""
    inherited: Any = (vars(base).get("player_names") for base in type(state).__mro__)
    count, is_many = player_count(state), state._is_multiplayer
    for names in (state.player_names, *inherited):
        if isinstance(names, tuple | list | str) and not (is_many and names == ("MAX", "MIN")):
            if len(names) == count or (is_many and len(names) > count):
                return tuple(map(str, names[:count]))
    return tuple(f"Player {number + 1}" for number in range(count))
