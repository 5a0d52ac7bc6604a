"""`Game` and `load`."""

import dataclasses
import enum
import pickle
from typing import ClassVar, NamedTuple

import numpy as np
import pytest
from inputs import NIM

import outply


@pytest.fixture
def nim(write):
    return type(outply.load(write("nim.py", NIM)))


def test_the_example_from_the_design(nim):
    result = outply.solve(nim())
    assert (result.move, result.value, result.exact, result.compiled) == ((0, 2), 1, True, True)
    assert pickle.loads(pickle.dumps(result)) == result


def test_every_state_owns_its_fields(nim):
    given = [1, 2, 3]
    first, second = nim(), nim(heaps=given, turn=1)
    first.play((0, 1))
    second.play((0, 1))
    assert (nim().heaps, first.heaps, given) == ([3, 4, 5], [2, 4, 5], [1, 2, 3])
    assert repr(second) == "Nim(turn=0, heaps=[0, 2, 3])"
    with pytest.raises(outply.OptionError, match="Did you mean 'heaps'"):
        nim(heap=[1])


def test_after_checks_the_move_and_leaves_the_state(nim):
    state = nim()
    assert state.after((0, 3)) == nim(heaps=[0, 4, 5], turn=1)
    assert state == nim() != state.after((0, 1))
    with pytest.raises(outply.IllegalMoveError, match=r"\(0, 4\) is not a legal move"):
        state.after((0, 4))
    with pytest.raises(outply.IllegalMoveError, match="game is over"):
        nim(heaps=[0, 0, 0]).after((0, 1))


@pytest.mark.parametrize("text", ["1,2", " (1, 2) ", "1 2", "[1,2]"])
def test_moves_are_read_as_people_type_them(nim, text):
    assert nim().parse_move(text) == (1, 2)


class Mark(enum.Enum):
    NONE, CROSS = range(2)


class Assorted(outply.Game):
    LIMIT: ClassVar[int] = 3
    marks: list[Mark] = [Mark.NONE, Mark.CROSS]

    def __init__(self, width=2):
        self.board = np.zeros((1, width), dtype=np.int8)
        self.last = None
        self.pairs = [(1, "a")]


def test_an_init_needs_no_super_and_its_position_reads_back():
    state = Assorted(width=3)
    assert set(vars(state)) == {"turn", "marks", "board", "last", "pairs"}
    changed = state.copy()
    changed.board[0, 1], changed.last, changed.marks[0] = 5, (2, 1), Mark.CROSS
    assert changed != state
    state.set_position(changed.position())
    assert changed == state
    assert state.board.dtype == np.int8


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("heaps=[1, 2", "at character"),
        ("heeps=[1]", "Did you mean 'heaps'"),
        ("turn=2", "turn must be"),
        ("heaps=3", "cannot hold '3'"),
        ("heaps=__import__('os').getcwd()", "cannot hold"),
        ("heaps=" + "[" * 5000, "Cannot read"),
        ("1 2 3", "Expected name=value"),
    ],
)
def test_a_default_position_is_parsed_and_never_run(nim, text, words):
    with pytest.raises(outply.PositionError, match=words):
        nim().set_position(text)


def test_a_dataclass_is_a_game():
    @dataclasses.dataclass
    class Pile(outply.Game):
        stones: list[int] = dataclasses.field(default_factory=lambda: [2])

    assert vars(Pile().copy()) == {"turn": 0, "stones": [2]}


def test_files_import_their_own_neighbours_and_edits_are_seen(write):
    text = (
        "import outply\nfrom rules.size import SIZE\nclass G(outply.Game):\n    size: int = SIZE\n"
    )
    paths = [write(f"{folder}/game.py", text) for folder in "ab"]
    write("a/rules/size.py", "SIZE = 1")
    write("b/rules/size.py", "SIZE = 2")
    assert [outply.load(path).size for path in (*paths, *paths)] == [1, 2, 1, 2]
    assert outply.load(paths[0]) == outply.load(paths[0])
    write("a/rules/size.py", "SIZE = 3")
    assert outply.load(paths[0]).size == 3


def test_a_state_from_a_file_unpickles_in_another_process(nim, python):
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).after((0, 1)))"
    done = python("-c", program, stdin=pickle.dumps(nim(heaps=[1, 1, 1])))
    assert done.stdout.strip() == "Nim(turn=1, heaps=[0, 1, 1])"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_loads_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "saved.py"
    text = "import outply\r\nclass G(outply.Game):\r\n    name: str = 'caf\xe9'\r\n"
    path.write_bytes(text.encode(encoding))
    assert outply.load(path).name == "caf\xe9"


def test_a_class_is_chosen_by_name(write):
    path = write(
        "two.py", "import outply\nclass One(outply.Game): ...\nclass Two(outply.Game): ..."
    )
    assert type(outply.load(f"{path}:Two")).__name__ == "Two"
    with pytest.raises(outply.LoadError, match=r"several games.*two.py:One"):
        outply.load(path)
    with pytest.raises(outply.LoadError, match="Did you mean 'Two'"):
        outply.load(f"{path}:Twoo")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1", "no class that derives"),
        ("\ndef f(", r'(?s)SyntaxError.*broken.py", line 1'),
        ("x = 1\nimport no_such_module", r'(?s)ModuleNotFoundError.*broken.py", line 2'),
        ("raise SystemExit(3)", "SystemExit"),
        ("import outply\nclass G(outply.Game):\n def __init__(self, n): ...", "argument: 'n'"),
    ],
)
def test_a_broken_file_gets_one_error(write, text, words):
    with pytest.raises(outply.LoadError, match=words):
        outply.load(write("broken.py", text))


def test_a_missing_file_suggests_its_neighbour(write):
    path = write("my_game.py", "")
    with pytest.raises(outply.LoadError, match=r"Did you mean .*my_game.py"):
        outply.load(path.with_name("mygame.py"))


def test_importing_outply_imports_nothing_heavy(python):
    program = "import sys, outply.cli; print({'numpy', 'llvmlite', 'rich'} & set(sys.modules))"
    assert python("-c", program).stdout.strip() == "set()"


@dataclasses.dataclass(frozen=True)
class Take:
    stones: int

    def __str__(self):
        return f"take {self.stones}"


class Suit(enum.Enum):
    HEARTS = 1

    def __str__(self):
        return "H"


class Square(NamedTuple):
    file: int
    rank: int

    def __str__(self):
        return f"{'abc'[self.file]}{self.rank + 1}"


class Plain(enum.IntEnum):
    LEFT = 7


def test_a_moves_own_text_names_it_and_its_parts_still_read():
    moves = [Take(2), Suit.HEARTS, Square(1, 2), (Square(0, 0), Square(2, 1)), Plain.LEFT]
    state = type("Mixed", (outply.Game,), {"moves": lambda _: moves, "is_over": lambda _: False})()
    names = ["take 2", "H", "b3", "a1-c2", "LEFT"]
    assert list(map(state.move_name, moves)) == names
    assert list(map(state.parse_move, names)) == moves
    assert list(map(state.parse_move, ["2", "HEARTS", "1,2", "0,0-2,1"])) == moves[:4]
