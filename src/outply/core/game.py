"""The contract between a game's rules and every algorithm."""

import functools
import math
import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, Self

from outply.core import fields, hooks, learned, list_lengths, move_names, sources, views
from outply.core.annotations import annotations_of
from outply.core.history import History
from outply.core.learned import Evaluator, value_of, values_of
from outply.core.weights import FIELD as WEIGHTS_FIELD
from outply.core.weights import Weight, Weights, sum_features
from outply.errors import (
    IllegalMoveError,
    OptionError,
    PositionError,
    RulesError,
    excerpt,
    suggestion,
)

CHANCE = -1
"""The value of `turn` when the dice are to move."""

REQUIRED_METHODS = ("moves", "play", "is_over", "utility")
UNBOUNDED_PLIES = 1 << 40
ENDLESS_PLIES = 2000
"""A random game that is not over by then counts as a draw."""


@hooks.declaration
class Game:
    """One state of a two-player zero-sum game. Subclass it and write four methods.

    Annotated attributes, and whatever `__init__` assigns, are fields: every state owns its copy.
    Other attributes are constants. Every value is read from MAX's side. A member overrides one of
    the hooks below only if it takes the same arguments. Any other use of the name is the game's.
    """

    turn: int = 0
    """Who moves: 0 is MAX, 1 is MIN, `CHANCE` is the dice."""

    player_names: ClassVar[tuple[str, ...]] = ("MAX", "MIN")
    runtime_checks: ClassVar[bool] = True
    """Whether compiled code checks for an index out of range and for 64-bit overflow."""
    always_interpret: ClassVar[bool] = False
    """Never compile this game, and give no warning about that."""
    unsigned_ints: ClassVar[bool] = False
    """Compiled ints wrap at 64 bits, and `>>` and the counts of bits read them as unsigned."""
    perft_ignores_is_over: ClassVar[bool] = False
    """Perft goes on for as long as `moves()` gives any, as chess programs count."""
    feature_weights: ClassVar[Mapping[str, Weight]] = Weights()
    """Each feature's name and weight, in the order of `features()`."""
    named_weights: ClassVar[Mapping[str, Mapping[str, Weight]]] = MappingProxyType({})
    """Other weights that `load(weights=name)` can choose. Features that one leaves out weigh 0."""
    evaluation_unit: ClassVar[float] = 1
    """What a small but clear lead is worth to `evaluate`, such as a pawn."""
    rules_version: ClassVar[int | None] = None
    """A promise that the rules and their index change only with it, so tables outlive edits."""

    network_file: ClassVar[str | os.PathLike[str] | None] = None
    """A network that `train` wrote, which is then the default `evaluate`."""

    _is_multiplayer: ClassVar[bool] = False
    _network: ClassVar[Callable[[], Evaluator] | None] = None
    _usual_value: ClassVar[Any] = None
    _declared_fields: ClassVar[tuple[str, ...]] = ("turn",)
    _final_fields: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        annotations = {
            name: str(annotation).removeprefix("typing.")
            for base in reversed(cls.__mro__)
            for name, annotation in annotations_of(base).items()
        }
        cls._declared_fields = tuple(
            name for name, text in annotations.items() if not re.match(r"(\w+\.)?ClassVar\b", text)
        )
        cls._final_fields = frozenset(
            name for name, text in annotations.items() if re.match(r"(\w+\.)?Final\b", text)
        )
        if defines(cls, "features") and not defines(cls, "evaluate"):
            setattr(cls, hooks.evaluate.free_name(cls), weighted_sum)
        has_own_evaluate = "evaluate" in vars(cls) and not hooks.evaluate.is_taken(cls)
        if vars(cls).get("network_file") is not None and not has_own_evaluate:
            cls._network = staticmethod(functools.cache(lambda: learned.reader(cls)))
            cls._usual_value = learned_evaluate(cls)
            setattr(
                cls,
                hooks.evaluate.free_name(cls),
                _usual_value if defines(cls, "features") else cls._usual_value,
            )
        elif "_network" not in vars(cls) and cls._network and defines(cls, "features"):
            # A network knows only the rules that it was trained under. Features suit any.
            cls._network, cls._usual_value = None, weighted_sum
            if not has_own_evaluate:
                setattr(cls, hooks.evaluate.free_name(cls), weighted_sum)
        elif "_network" not in vars(cls) and has_own_evaluate:
            cls._network = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Fields get their starting values here, so that an __init__ need not call super().
        state = object.__new__(cls)
        copies: dict[int, Any] = {}
        for name in cls._declared_fields:
            hook = hooks.TABLE.get(name)
            if hasattr(cls, name) and not (hook and getattr(cls, name) is hook.default):
                state.__dict__[name] = fields.clone(getattr(cls, name), copies)
        if defines(cls, "view"):
            state.__dict__[views.PAST] = views.Past(*fields.clone((args, kwargs), {}))
        return state

    def __init__(self, **values: Any) -> None:
        known = self._declared_fields
        copies: dict[int, Any] = {}
        for name, value in values.items():
            if name not in known:
                raise OptionError(
                    f"{type(self).__name__} has no field {name!r}.{suggestion(name, known)} "
                    f"Its fields are: {', '.join(known)}."
                )
            self.__dict__[name] = fields.clone(value, copies)

    # The rules.

    def moves(self) -> Iterable[Any]:
        """The legal moves, as a list or a generator. A pass is a move."""
        raise self._missing("moves(self)")

    def play(self, move: Any) -> None:
        """Make a legal move in place, and set `turn`."""
        raise self._missing("play(self, move)")

    def is_over(self) -> bool:
        """Whether the game has ended."""
        raise self._missing("is_over(self)")

    def utility(self) -> Any:
        """The result of a finished game: any number, or infinity. Above 0, MAX won."""
        raise self._missing("utility(self)")

    def evaluate(self) -> Any:
        """An estimate of an unfinished position, on any scale. Above 0 favours MAX."""
        return 0

    def features(self) -> Iterable[float] | Iterable[tuple[int, float]]:
        """The amounts whose sum, weighted by `feature_weights`, is then the default `evaluate`.

        Give one for each weight, or only some, each as (its weight's place, the amount).
        """
        return ()

    def phase(self) -> float:
        """From 0 to 1: how far each weight that is a pair has gone from its first to its second."""
        return 0

    def odds(self, move: Any) -> float:
        """The weight of a chance move."""
        return 1

    def view(self, player: int) -> Hashable:
        """All that a player knows, and has known. Defining it makes the rest hidden."""
        return hooks.table_key(self)

    # Hooks for hidden information.

    def resample(self, player: int, roll: int) -> None:
        """Replace all that the player cannot see, at random. `roll` is 48 random bits."""

    def first_state(self) -> Self | None:
        """The game before anything was dealt. By default, the class is called as it was before."""
        return None

    def view_text(self, player: int) -> str:
        """A view, as a person should see it."""
        return views.text_of(hooks.view(self, player))

    # Hooks that make a search faster. None of them changes an exact answer.

    def table_key(self) -> Hashable:
        """An int or a tuple of ints. Positions that share it and `turn` have the same value."""
        return fields.freeze(self.__dict__)  # type: ignore[no-any-return]

    def move_priority(self, move: Any) -> int:
        """Moves with a higher priority are tried first."""
        return 0

    def candidate_moves(self) -> Iterable[Any]:
        """Some of the legal moves, among them at least one best move."""
        return self.moves()

    def value_bounds(self) -> tuple[float, float]:
        """The least and the most that this unfinished position can be worth under best play."""
        return -math.inf, math.inf

    def soonest_win(self, player: int) -> int:
        """`player` cannot force a win in fewer plies than this."""
        return 1

    def max_plies_left(self) -> int:
        """The game is sure to end within this many plies."""
        return UNBOUNDED_PLIES

    # Hooks that make `search` selective: deeper and stronger, but no longer plain minimax.

    def tactical_moves(self) -> Iterable[Any]:
        """The legal moves, such as captures, that must be played out before `evaluate` is asked."""
        return ()

    def in_danger(self) -> bool:
        """Whether the player to move must answer a threat at once, as with a check."""
        return False

    def move_gain(self, move: Any) -> float:
        """What the mover wins at once, on the scale of `evaluate`. A quiet move gains 0."""
        return 0

    def move_loss(self, move: Any) -> float:
        """What the mover then gives back, if the opponent makes the most of the exchange."""
        return 0

    def play_null(self) -> bool:
        """Give up the turn in place; or return False where having to move may be a burden."""
        return False

    def rough_key(self) -> int:
        """A hash of the position. Unlike `table_key`, it may leave out what seldom matters."""
        return 0

    # Hooks that guide Monte Carlo tree search.

    def playout_move(self, roll: int) -> Any:
        """The legal move that a playout makes. `roll` is 48 random bits."""
        moves = list(self.moves())
        return moves[roll % len(moves)]

    def playout_score(self) -> Any:
        """What a finished game counts for in the means, such as a win whatever its margin."""
        return self.utility()

    def move_prior(self, move: Any) -> float:
        """How many playouts the move is taken to have won in advance; below 0, lost."""
        return 0

    def rave_code(self, move: Any) -> int:
        """From 0 to 4095: moves with one code are about as good whenever they come. Or -1."""
        return -1

    # Hooks that help a network to learn.

    def network_inputs(self) -> Iterable[int | tuple[int, float]]:
        """What a network sees: each input that is 1 as its place, (place, amount), or `Bits`."""
        return ()

    def network_side(self) -> int:
        """The player from whose side `network_inputs` describes the position."""
        return 0

    def network_output(self, move: Any) -> int:
        """The place of the output that tells how promising a move is."""
        return 0

    def symmetries(self, move: Any) -> Sequence[Any]:
        """What a move becomes under each symmetry of the board, always in the same order."""
        return ()

    # Hooks for endgame tables that are built slice by slice.

    def endgame_slices(self, pieces: int) -> Iterable[tuple[int, str, int]]:
        """Each slice with just this many pieces: its number, its name and its count of indexes."""
        return ()

    def endgame_index(self) -> tuple[int, int]:
        """This position's slice and its index there, or (-1, 0) if it is in none.

        Positions that share both are worth the same to the player to move.
        """
        return -1, 0

    def set_endgame(self, number: int, index: int) -> bool:
        """Become the position with this index, and with no past; or return False if it has none."""
        return False

    def plies_to_spare(self) -> int:
        """A win that takes no more plies is safe from draws by rules that look back."""
        return UNBOUNDED_PLIES

    # Hooks that give the web app a board to click on.

    def grid(self) -> Iterable[Iterable[Any]]:
        """The board's rows, from the top. A cell is text, or empty as "", ".", "-" or None."""
        return ()

    def move_cells(self, move: Any) -> Iterable[tuple[int, int]]:
        """The (row, column) of each cell to click, in order. By default, those that change."""
        return ()

    # Provided, and open to override.

    def copy(self) -> Self:
        """A state that shares nothing changeable with this one."""
        twin = object.__new__(type(self))
        copies: dict[int, Any] = {id(self): twin}
        twin.__dict__ = {
            name: value if type(value) is int else fields.clone(value, copies)
            for name, value in vars(self).items()
        }
        fields.sort_sets(copies)
        return twin

    def after(self, move: Any) -> Self:
        """The state after a legal move. This one is left as it is."""
        legal = self._legal_moves(repr(move))
        if move not in legal:
            raise move_names.illegal(repr(move), [repr(option) for option in legal])
        state = hooks.copy(self)
        state.play(move := legal[legal.index(move)])
        if past := vars(self).get(views.PAST):
            vars(state)[views.PAST] = past.after_move_in(self, move)
        return state

    def move_name(self, move: Any) -> str:
        """A move as people write it."""
        return move_names.name_of(move)

    def parse_move(self, text: str) -> Any:
        """The legal move that `text` names. Case, brackets and spacing are forgiven."""
        legal = self._legal_moves(excerpt(text))
        names = [hooks.move_name(self, move) for move in legal]
        parts = [] if defines(type(self), "move_name") else list(map(move_names.parts_of, legal))
        return legal[move_names.place_of(text, names, parts)]

    def diagram(self) -> str:
        """The position in a few short lines, to draw at a node of a tree."""
        if defines(type(self), "__str__"):
            return str(self)
        shown = {name: fields.sketch(value) for name, value in self._fields() if name != "turn"}
        labelled = (
            text if "\n" in text or len(shown) == 1 else f"{name}: {text}"
            for name, text in shown.items()
        )
        return "\n".join(labelled)

    def position(self) -> str:
        """Text that `set_position`, and so `load(position=...)`, reads back."""
        return ", ".join(f"{name}={fields.as_literal(value)!r}" for name, value in self._fields())

    def set_position(self, text: str) -> None:
        """Become the position that `text` describes, or raise `PositionError`."""
        values = fields.read_fields(text, dict(self._fields()))
        if values.get("turn", 0) not in (*range(hooks.player_count(self)), CHANCE):
            raise PositionError(f"turn must be {turns_of(self)}, not {values['turn']!r}.")
        given = object.__new__(type(self))
        given.__dict__ = self.__dict__ | values
        list_lengths.require_possible(self, given)
        self.__dict__.update(values)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return bool(fields.freeze(self.__dict__) == fields.freeze(other.__dict__))

    def __hash__(self) -> int:
        return hash(fields.freeze(self.__dict__))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._fields())
        return f"{type(self).__name__}({values})"

    def __reduce__(self) -> tuple[Any, ...]:
        return sources.blank_instance, (sources.class_reference(type(self)),), self.__dict__

    def _fields(self) -> Iterable[tuple[str, Any]]:
        """A state's weights and its past lie among its fields, but are none of them."""
        return (each for each in vars(self).items() if each[0] not in (WEIGHTS_FIELD, views.PAST))

    def _legal_moves(self, wanted: str) -> list[Any]:
        if self.is_over():
            raise IllegalMoveError(f"{wanted} cannot be played: the game is over.")
        return list(self.moves())

    def _missing(self, signature: str) -> RulesError:
        return RulesError(f"{type(self).__name__} needs a method {signature}.")


def defines(game: type[Game], method: str) -> bool:
    """Whether a game has written its own version of a method. A hook must have its shape."""
    if method in hooks.TABLE:
        return hooks.TABLE[method].is_defined(game)
    own = getattr(game, method, None)
    return callable(own) and own is not getattr(Game, method, None)


@functools.singledispatch
def title_of(state: Game) -> str:
    """The game's name. An adapter registers its own way to tell."""
    return type(state).__name__


def is_selective(game: type[Game]) -> bool:
    return hooks.uses(game, hooks.Group.SELECTIVE) or has_learned_margins(game)


def has_learned_margins(game: type[Game]) -> bool:
    """Whether its network's values are on the scale of `evaluation_unit`, whatever the game."""
    return game._network is not None and game._network().unit > 0


def has_secrets(state: Game) -> bool:
    return defines(type(state), "view")


def is_multiplayer(state: Game | type[Game]) -> bool:
    return state._is_multiplayer


def turns_of(state: Game) -> str:
    last = hooks.player_count(state) - 1
    return f"from 0 to {last}" if is_multiplayer(state) else "0 (MAX) or 1 (MIN)"


def looks_back(state: Game) -> bool:
    return any(isinstance(value, History) for value in vars(state).values())


def is_weighted(game: type[Game]) -> bool:
    """Whether `evaluate` is the weighted sum of the features."""
    return hooks.evaluate.member(game) is weighted_sum


def has_weights(game: type[Game]) -> bool:
    """For its positions, or else for its moves."""
    return is_weighted(game) or defines(game, "move_features")


def has_network(game: type[Game]) -> bool:
    return game._network is not None


def learned_evaluate(game: type[Game]) -> Callable[[Game], Any]:
    return _learned_values if is_multiplayer(game) else learned_value


def _learned_values(self: Game) -> list[float]:
    low, high = hooks.value_bounds(self)
    return [min(max(value, float(low)), float(high)) for value in values_of(self)]


def learned_value(self: Game) -> float:
    low, high = hooks.value_bounds(self)
    return value_of(self, float(low), float(high)) + hooks.network_bonus(self)


def _usual_value(self: Game) -> Any:
    """A subclass that has no network reaches its features through `super().evaluate()`."""
    return self._usual_value()


def weighted_sum(self: Game) -> float:
    early, late = sum_features(self)
    return early + (late - early) * hooks.phase(self)
