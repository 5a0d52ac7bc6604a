"""What the library is written with: its decorators, and the functions that the compiler provides.

The library is Python that is only ever compiled. Inside it:

- A function is inlined and typed anew at each call, with its literal arguments known, so that
  `isinstance`, `is None` and `len` of a short tuple cost nothing and a branch not taken is never
  typed. Each call site of a function that makes an object gets a type of its own for that object.
- A `shared` function is compiled once for each list of argument types. Long or recursive ones must
  be, and should leave the making of objects to an inlined caller.
- Int arithmetic traps when it overflows, except in an `unchecked` function.
- Raising `TypeError` or `AttributeError` traps, as does any operation that is not understood. A
  trap hands the search to the interpreter, so it is always a safe answer.
"""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, TypeVar

T = TypeVar("T")

FUNCTIONS: dict[Any, Any] = {}
"""For a function or class of Python's, the library's function that is called in its place."""
CLASSES: dict[type, type] = {}
"""For a type of Python's, the library's class that has its methods."""
SHARED: set[Any] = set()
COLD: set[Any] = set()
UNCHECKED: set[Any] = set()

OUT_OF_MEMORY = "needs more than 64 MiB for one call of the rules"
IN_ARENA, IN_STATE, IN_MOVE = range(3)
SEARCHING, COPYING = -1, -2
SCRATCH_WORDS = 1 << 17
TAIL_WORDS = 129
"""They follow a state that holds an `Address`, and are not copied with it. See `histories`."""

Pointer = Any
"""The address of some ints. `p[i]` reads or writes one, with no check, and `p + n` moves on."""


LIBRARIES = __package__, "outply.exporting.lib"


def is_library(value: Any) -> bool:
    return str(getattr(value, "__module__", "")).startswith(LIBRARIES)


def models(*originals: Any) -> Callable[[T], T]:
    """A function stands for calls of the originals. A class gives their instances its methods.

    A class with instances of its own also converts them, with two static methods that Python runs:
    `parts_of(value)` gives its fields by name, and `value_of(**fields)` is the reverse. There an
    `Items` stands for a `Buffer`, and a `memoryview` of ints for a `Pointer`. Its `exact_fields`
    are compiled in as constants for as long as all instances of a type agree on them.
    """

    def register(model: Any) -> Any:
        for original in originals:
            (CLASSES if isinstance(model, type) else FUNCTIONS)[original] = model
        if isinstance(model, type):
            model.python_type = originals[0]
        return model

    return register


def shared(function: T) -> T:
    SHARED.add(function)
    return function


def cold(function: T) -> T:
    """`shared`, and seldom called, so that LLVM never inlines it."""
    COLD.add(function)
    return shared(function)


def unchecked(function: T) -> T:
    UNCHECKED.add(function)
    return function


class ByValue:
    """An immutable value that needs no memory. Its annotations are its parts, given in order."""

    static_parts: ClassVar[int] = 0
    """So many of the first are constants, and values that differ in them differ in type."""

    def __init__(self, *parts: Any) -> None: ...


class Text(ByValue):
    """A string. Its methods are those of the class that models `str`."""

    code: int
    """A short string whole: its length in the top byte, and its first letter in the lowest.

    A string is short if it has up to 7 letters, all below 256. Any other has minus its length.
    """
    letters: Pointer
    """The code points of a string that is not short."""


class Buffer:
    """`Buffer(n)` is room for n values, not yet set. Indexes are not checked.

    `buffer + n` is the same room from its nth value on.
    """

    def __init__(self, count: int) -> None: ...
    def __getitem__(self, index: int) -> Any: ...
    def __setitem__(self, index: int, value: Any) -> None: ...
    def __add__(self, count: int) -> Any: ...


class Address(int):
    """Of memory that copies of a state share. One that Python makes keeps its `words` alive."""

    words: Any = None


class Items(list[Any]):
    """The values that a `Buffer` starts with. `spare` is room for more."""

    spare = 0


class Context:
    """One thread's variables. Each is a word."""

    top: Pointer
    end: Pointer
    """Of the memory that objects are made in: the arena, or else a slot that is being filled."""
    arena: Pointer
    arena_end: Pointer
    """Of the memory for temporaries, which is freed whenever the rules return to a kernel."""
    is_dirty: int
    """Whether a state has come to point into the arena."""
    stack_bytes: int
    stack_floor: int
    fuel: int
    """How many more turns the rules' `while` loops may take."""
    memo: Pointer
    epoch: int
    memo_count: int
    """See `copying`."""
    cursor: Pointer
    cursor_end: Pointer
    """See `keys`."""
    filling: int
    """What `top` lies in: `IN_ARENA`, `IN_STATE` or `IN_MOVE`."""
    offer: Pointer
    offered: int
    """Room for so many moves, which a new list may take."""
    copying: int
    """See `copying`."""
    scratch: Pointer
    scratch_end: Pointer
    """Of a stack of ints, for when `top` is not to be moved."""
    hashing: int
    is_arbitrary: int
    """See `hashing`."""
    slot: Pointer
    """That of the state whose rules are running, if it has a tail."""
    weights: Pointer
    network: Pointer
    """See `native.weight_words`."""
    accumulators: Pointer
    ply: int
    """See `accumulators`."""
    cache: Pointer
    serial: int
    unkept: int
    """See `caching`. Each backend has another serial number."""
    line: int
    """What is running, in a profiled program: a line of the rules, `SEARCHING` or `COPYING`."""

    def is_past(self, deadline: float) -> bool:
        """Python's timer stops the kernels, so they need not read a clock."""
        return False


def context() -> Context:
    raise NotImplementedError


def game_setting(name: str) -> Any:
    """A constant of the game's class, such as `runtime_checks`."""


def layout(name: str) -> int:
    """A figure of `codegen.flattening`. Types cannot depend on it, but LLVM sees a constant."""
    raise NotImplementedError


def is_embedded(value: Any) -> bool:
    """Whether an object lies within a state, so that nothing else points to it. Like `layout`."""
    raise NotImplementedError


def note(value: Any) -> None:
    """Mark an object's type, whether or not this call is ever reached."""


def is_noted(value: Any) -> bool:
    """Whether any code marks an object's type. Like `layout`."""
    raise NotImplementedError


def instance_number() -> int:
    """Differs for each `shared` function, and for each list of its arguments' types."""
    raise NotImplementedError


def mark_line(number: int) -> None:
    """Set the context's `line`, if the program is profiled."""


def numbers_moves() -> bool:
    """See `Program`."""
    raise NotImplementedError


def is_among_constants(pointer: Pointer) -> bool:
    raise NotImplementedError


def is_wide(value: Any) -> bool:
    """Whether it is an int of more than one word."""
    raise NotImplementedError


def is_short(text: Any) -> bool:
    """Whether the compiler knows a string to be short."""
    raise NotImplementedError


def short_text(code: int) -> Any:
    """A short string. Its type says so, which spares a pointer wherever it is kept."""


def llvm(result: Any, instruction: str, *operands: Any) -> Any:
    """One instruction, with `{}` for each operand.

    `result` is `int`, `float`, `memoryview` for a `Pointer`, `bool` for an `i1`, "i32" for one to
    be widened, or None.
    """


def pointer_at(number: int) -> Pointer:
    """The reverse of `address`."""
    return llvm(memoryview, "inttoptr i64 {} to ptr", number)


def fence() -> None:
    """Memory is about to hold values of other types."""
    llvm(None, 'fence syncscope("singlethread") seq_cst')


def trap(reason: str, remedy: str = "") -> NoReturn:
    """Hand over to the interpreter, "because it `reason`"."""
    raise NotImplementedError


def allocate(count: int) -> Pointer:
    """Room for so many ints, not yet set."""


def new_like(model: T, place: Pointer = None) -> T:
    """A new object of the same type, with the same values in its fields; perhaps at an address."""
    raise NotImplementedError


def buffer_like(model: Any, count: int) -> Any:
    """A new `Buffer` of the same type."""


def copy_items(target: Any, source: Any, count: int) -> None:
    """Between two `Buffer`s of one type, such as one and a `buffer_like` it. They may overlap."""


def item_words(buffer: Any) -> int:
    raise NotImplementedError


def is_constant(value: Any) -> bool:
    """Whether the compiler knows the value."""
    raise NotImplementedError


def is_fixed(value: Any) -> bool:
    """Whether it is a tuple whose length the compiler knows."""
    raise NotImplementedError


def has_pointers(value: Any) -> bool:
    """Whether values of its type may point to memory. For a `Buffer`, whether its items may."""
    raise NotImplementedError


def is_opaque(value: Any) -> bool:
    """Whether it is of a kind that compiled code can hold but not use."""
    raise NotImplementedError


def is_object(value: Any) -> bool:
    """Whether it has an address, unlike a number, a string, a tuple or a constant."""
    raise NotImplementedError


def fold(function: Callable[..., T], *constants: Any) -> T:
    """Call a function in Python, while compiling. If that raises, this traps."""
    raise NotImplementedError


def dispatch(function: Callable[..., T], value: Any, *rest: Any) -> T:
    """Call a function with a value of one type, whichever of its possible ones it has."""
    raise NotImplementedError


def mapped(value: T, function: Callable[..., Any], *rest: Any) -> T:
    """A tuple or `ByValue` with `function(part, *rest)` for each part. An object is changed."""
    raise NotImplementedError


def visit(value: Any, function: Callable[..., Any], *rest: Any) -> None:
    """Call `function(part, *rest)` for each part of a tuple, a `ByValue` or an object."""


def visit_attributes(value: Any, function: Callable[..., Any], *rest: Any) -> None:
    """Call `function(name, part, *rest)` for each attribute that an object has."""


def visit_unpacked(state: Any, function: Callable[..., Any]) -> None:
    """`visit`, but not the fields among the first `layout("packed")` words."""


def special(value: Any, name: str) -> Any:
    """A special method of a value of one type, bound to it; or None."""


def tag_of(value: Any) -> int:
    """A small number for a value's kind, such as its class or its being a certain constant."""
    raise NotImplementedError


def address(value: Any) -> int:
    """Of an object, a `Buffer` or a `Pointer`."""
    raise NotImplementedError


def object_at(pointer: Pointer, model: Any) -> Any:
    """Memory as an object or `Buffer` like another; or as the "state" or the holder of a "move"."""


def size_of(value: Any) -> int:
    """An object's words."""
    raise NotImplementedError


def resume(generator: Any) -> Any:
    """Its next value in a tuple of one, or None at its end."""


def start(iterable: Any) -> Any:
    """An iterator, which is a value: `step` does not change it, but gives the next.

    A class of the library takes part with `__start__(self)`, which gives a cursor, and
    `__step__(self, cursor)`, which gives `(item, next cursor)` or None.
    """


def step(iterator: Any) -> Any:
    """`(item, next iterator)`, or None at the end."""


def replaced(value: Any, changes: Any) -> Any:
    """A named tuple with other values for some fields. `changes` is what `**changes` holds."""


def keywords_of(named: Any) -> Any:
    """What `**named` holds, as a fixed tuple of pairs."""


def count_parts(value: Any) -> int:
    """The length of a fixed tuple."""
    raise NotImplementedError


def joined(one: Any, other: Any) -> Any:
    """Two fixed tuples as one that is fixed too, which `+` does not give."""
