"""In the student's process: a tree as each style of function expects it, noting each value read."""

import itertools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from outply.core.game import CHANCE, Game
from outply.grader.cases import Case

_serials = itertools.count()


class Run:
    """One call of the function. Its nodes equal none of another run, so no cache can mislead."""

    current: "Run"

    def __init__(self, case: Case) -> None:
        Run.current, self.case, self.serial = self, case, next(_serials)
        self.nodes, self._firsts = dict(case.tree.walk()), case.transpositions()
        self.reads: list[tuple[int, str, list[str]]] = []
        """Each one's time, its node, and the lines of code that led to it."""
        self.clock = itertools.count()
        self.listed: dict[int, Position] = {}
        self.plays_in_place = False
        """Whether it has played on a state whose moves it was going through."""

    def width(self, path: str) -> int:
        return len(self.nodes[path].children)

    def turn(self, path: str) -> int:
        """A leaf has the player who would move next."""
        turn = self.case.turn_at(len(path))
        return turn if turn != CHANCE or self.width(path) else self.player(path)

    def player(self, path: str) -> int:
        turn = self.case.turn_at(len(path))
        return self.case.turn_at(len(path) + 1) if turn == CHANCE else turn

    def child(self, path: str, move: Any, moves: list[Any]) -> str:
        if move not in moves:
            raise ValueError(f"It plays {move!r}, but the moves there are {moves}.")
        path += str(moves.index(move))
        return self._firsts.get(path, path)

    def odds(self, path: str, place: int) -> float:
        children = self.nodes[path].children
        return children[place].weight / sum(child.weight for child in children)

    def read(self, path: str, time: int | None = None) -> int:
        frame: FrameType | None = sys._getframe(1)
        lines = set()
        while frame is not None:
            lines.add(f"{frame.f_code.co_name}:{frame.f_lineno}")
            frame = frame.f_back
        self.reads.append((next(self.clock) if time is None else time, path, list(lines)))
        return self.nodes[path].value

    def utility(self, path: str) -> int:
        if self.width(path):
            raise ValueError("It asks for the utility of a position where the game is not over.")
        return self.read(path)

    def is_at_limit(self, path: str) -> bool:
        made = sum(self.case.turn_at(ply) != CHANCE for ply in range(len(path)))
        return not self.width(path) or made >= (self.case.depth or sys.maxsize)


class Style:
    """It makes the root of a run, and knows its nodes and its moves again."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.root: Any = self.node("")
        self.game: Any = None
        self.helpers: dict[str, Any] = {}
        """They take the place of the module's own."""

    def node(self, path: str) -> Any:
        raise NotImplementedError

    def path_of(self, value: Any) -> str | None:
        return value.path if isinstance(value, Position | AimaState | Board | Leaf) else None

    def moves(self, path: str) -> list[Any]:
        return list(range(self.run.width(path)))

    def evaluate(self, node: Any, *player: Any) -> int:
        return self.run.read(self.path_of(node) or "")

    def is_intact(self) -> bool:
        return self.path_of(self.root) == ""


class Position(Game):
    """Its moves are in a list, as most games' boards are, so that a shallow copy shows."""

    always_interpret = True
    serial: int = 0
    played: list[int] = []

    @property
    def path(self) -> str:
        return "".join(map(str, self.played))

    def moves(self) -> list[int]:
        Run.current.listed[id(self)] = self
        return list(range(Run.current.width(self.path)))

    def play(self, move: int) -> None:
        run = Run.current
        run.plays_in_place |= id(self) in run.listed
        path = run.child(self.path, move, list(range(run.width(self.path))))
        self.played[:] = map(int, path)
        self.turn = run.turn(path)

    def odds(self, move: int) -> float:
        return Run.current.odds(self.path, move)

    def is_over(self) -> bool:
        return not Run.current.width(self.path)

    def utility(self) -> int:
        return Run.current.utility(self.path)

    def evaluate(self) -> int:
        return Run.current.read(self.path)


class States(Style):
    def node(self, path: str) -> Position:
        return Position(serial=self.run.serial, turn=self.run.turn(path))


class Leaf(float):
    """It passes for an int, and counts as read once its value is used.

    A true int could not tell when a float is compared with it.
    """

    path: str
    met_at: int | None = None
    is_read = False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        self.met_at, self.is_read = next(Run.current.clock), False
        return int

    def used(self) -> int:
        if not self.is_read:
            self.is_read = True
            Run.current.read(self.path, self.met_at)
        return Run.current.nodes[self.path].value

    def __hash__(self) -> int:
        return hash((Run.current.serial, self.path))

    def __repr__(self) -> str:
        return str(Run.current.nodes[self.path].value)

    def __deepcopy__(self, copies: Any) -> "Leaf":
        return self


def _reading(name: str) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        in_order = sorted((x for x in operands if type(x) is Leaf), key=lambda x: x.path)
        values = {id(leaf): leaf.used() for leaf in in_order}
        own, *others = (values.get(id(each), each) for each in operands)
        return getattr(float(own) if others else own, name)(*others)

    return method


_USES = "lt le gt ge eq ne neg pos abs bool int float index add radd sub rsub mul rmul truediv"
for _name in map("__{}__".format, _USES.split()):
    setattr(Leaf, _name, _reading(_name))


class NestedLists(Style):
    """A chance node is a list of pairs: a probability, and a child."""

    def __init__(self, run: Run) -> None:
        self._lists: dict[int, tuple[str, list[Any], list[Any]]] = {}
        super().__init__(run)
        self.helpers = {"type": _type_of} | ({"evaluate": self.evaluate} if run.case.depth else {})

    def node(self, path: str) -> Any:
        if not self.run.width(path):
            (leaf := Leaf(self.run.nodes[path].value)).path = path
            return leaf
        items = [self.node(f"{path}{place}") for place in range(self.run.width(path))]
        if self.run.turn(path) == CHANCE:
            items = [(self.run.odds(path, place), item) for place, item in enumerate(items)]
        self._lists[id(items)] = path, items, items[:]
        return items

    def path_of(self, value: Any) -> str | None:
        return value.path if type(value) is Leaf else self._lists.get(id(value), (None,))[0]

    def is_intact(self) -> bool:
        pairs = self._lists.values()
        return all(list(map(id, now)) == list(map(id, before)) for _, now, before in pairs)


def _type_of(value: Any, *others: Any) -> Any:
    return type(value, *others) if others else value.__class__


class AimaState:
    def __init__(self, path: str) -> None:
        self.path, self._serial = path, Run.current.serial
        self.to_move = ("MAX", "MIN")[Run.current.player(path)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AimaState) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self._serial, self.path))

    def __repr__(self) -> str:
        return f"<state {self._serial}.{self.path}>"


class Aima(Style):
    """It is also the game, with the methods of both editions."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.game, self.initial = self, self.root

    def node(self, path: str) -> AimaState:
        return AimaState(path)

    def moves(self, path: str) -> list[str]:
        return [f"a{path}{place}" for place in range(self.run.width(path))]

    def actions(self, state: AimaState) -> list[str]:
        return self.moves(state.path)

    def result(self, state: AimaState, move: str) -> AimaState:
        return AimaState(self.run.child(state.path, move, self.moves(state.path)))

    def outcome(self, state: AimaState, chance: str) -> AimaState:
        """That code hands it the state that the last throw gave, whose dice it replaces."""
        is_thrown = self.run.case.turn_at(len(state.path)) != CHANCE
        return self.result(AimaState(state.path[:-1]) if is_thrown else state, chance)

    def probability(self, chance: str) -> float:
        return self.run.odds(chance[1:-1], int(chance[-1]))

    def is_terminal(self, state: AimaState) -> bool:
        return not self.run.width(state.path)

    def to_move(self, state: AimaState) -> str:
        return state.to_move

    def evaluate(self, node: Any, player: str = "MAX") -> int:
        return self.run.read(node.path) * (1 if player == "MAX" else -1)

    def utility(self, state: AimaState, player: str) -> int:
        """That code also uses it as the estimate."""
        value = self.run.read(state.path) if self.run.case.depth else self.run.utility(state.path)
        return value if player == "MAX" else -value

    chances, terminal_test = actions, is_terminal


class Board(list[list[Any]]):
    """Its first cell tells it from every other board, and from the empty one."""

    def __init__(self, path: str) -> None:
        super().__init__([[f"{Run.current.serial}.{path}", None, None], [None] * 3, [None] * 3])
        self.path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.path,)


class Cs50(Style):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.helpers = {
            "player": lambda board: "XO"[run.turn(board.path)],
            "actions": lambda board: _Actions(self.moves(board.path)),
            "result": lambda x, move: Board(run.child(x.path, move, self.moves(x.path))),
            "terminal": lambda board: not run.width(board.path),
            "utility": lambda board: run.utility(board.path),
            "winner": lambda x: None if run.width(x.path) else (None, "X", "O")[run.read(x.path)],
            "evaluate": self.evaluate,
        }

    def node(self, path: str) -> Board:
        return Board(path)

    def moves(self, path: str) -> list[tuple[int, int]]:
        return [divmod(place + 1, 3) for place in range(self.run.width(path))]

    def is_intact(self) -> bool:
        return bool(self.root == Board(""))


class _Actions(set[tuple[int, int]]):
    """A set that goes from left to right."""

    def __iter__(self) -> Any:
        return iter(sorted(super().__iter__()))


STYLES: dict[str, type[Style]] = {"state": States, "lists": NestedLists, "aima": Aima, "cs50": Cs50}
