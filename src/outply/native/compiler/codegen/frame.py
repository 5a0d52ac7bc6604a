"""A frame: one function's variables as they are evaluated, and the control flow within one step."""

import abc
import enum
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NoReturn

from outply.native.compiler.codegen.builder import (
    ZEROS,
    Block,
    Builder,
    Narrowing,
    Value,
    double,
    known,
)
from outply.native.compiler.codegen.unit import ENTRY, Instance, Unit
from outply.native.compiler.frontend.flow import Operation
from outply.native.compiler.typing import values
from outply.native.compiler.typing.image import Misfit, Offset
from outply.native.compiler.typing.types import (
    BOOL,
    FLOAT,
    INT,
    INTS,
    NO_POINTER,
    STR,
    Const,
    Object,
    Scalar,
    Struct,
    Type,
    Union,
    bits_of,
    members,
)
from outply.native.refusal import Place, Trap

Keywords = dict[str, Value]
Thunk = Callable[[], Value]

ONE_KIND = "Keep each variable to one kind of value."


class Unreachable(Exception):
    """The path has ended: it has jumped, returned or trapped, or needs a type not yet known."""


class Blocked(Unreachable):
    """By something that never compiles."""


class Frame(abc.ABC):
    def __init__(
        self, unit: Unit, instance: Instance, builder: Builder, parent: "Frame | None" = None
    ) -> None:
        self.unit, self.instance, self.builder = unit, instance, builder
        self.parent = parent
        """The frame that it is inlined into."""
        self.lattice, self.routine, self.emit = unit.lattice, instance.routine, builder.emit
        self.locals: dict[str, Value] = {}
        self.stack: list[Value] = []
        self.task = instance, ENTRY
        """What to infer again if a type that it has read changes."""
        self.at = 0

    @abc.abstractmethod
    def call(self, callee: Value, *arguments: Value, keywords: Keywords | None = None) -> Value: ...

    @abc.abstractmethod
    def enter(self, instance: Instance, arguments: Sequence[Value]) -> Value:
        """Call or inline a function."""

    @abc.abstractmethod
    def unwind(self, status: str) -> NoReturn:
        """Go on at the handler of an exception."""

    @property
    def operation(self) -> Operation:
        return self.instance.flow.operations[self.at]

    @property
    def place(self) -> Place | None:
        """The line of the rules that is running."""
        if self.routine.is_written_as_rules:
            return self.routine.code.co_filename, self.operation.line
        return self.parent.place if self.parent else self.instance.origin

    def library(self, function: Any, *arguments: Value) -> Value:
        return self.call(known(function), *arguments)

    # Traps and exceptions.

    def trap(self, reason: str, remedy: str = "", **details: Any) -> NoReturn:
        if not self.builder.is_dry:
            status = self.unit.trap(Trap(reason, remedy, self.place, **details))
            self.builder.jump(self.builder.failure, [str(status)])
        raise Unreachable

    def block(self, reason: str, remedy: str = "") -> NoReturn:
        """Trap at something that never compiles."""
        if self.unit.survey is not None and self.place:
            self.unit.survey.setdefault(self.place, Trap(reason, remedy, self.place, True))
            raise Blocked
        self.trap(reason, remedy, is_blocker=True)

    def throw(self, exception: type) -> NoReturn:
        if exception in (TypeError, AttributeError):
            self.trap(f"meets a value for which it would raise {exception.__name__}", ONE_KIND)
        self.unwind(str(self.unit.exception(exception)))

    def rarely(self, flag: str, action: Callable[[], NoReturn]) -> None:
        rare, usual = self.builder.branch(flag, is_rare=True)
        self.builder.block = rare
        try:
            action()
        except Unreachable:
            self.builder.block = usual

    def trap_if(self, flag: str, reason: str, remedy: str = "", **details: Any) -> None:
        if not self.builder.is_dry:
            self.rarely(flag, lambda: self.trap(reason, remedy, **details))

    # Branches that meet again.

    def split(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Act on a value as whichever member of its union it is."""
        if not isinstance(value.type, Union):
            return action(value)
        kinds = members(value.type)
        blocks = self.builder.switch(value.words[0], list(map(self.lattice.tag, kinds)))

        def thunk(member: Type) -> Thunk:
            return lambda: action(self.builder.member(value, member))

        return self.cases(zip(blocks, map(thunk, kinds), strict=True))

    def choose(self, condition: Value, if_true: Thunk, if_false: Thunk) -> Value:
        if isinstance(condition.type, Const):
            return if_true() if condition.type.value else if_false()
        blocks = self.builder.branch(self.flag(condition))
        return self.cases(zip(blocks, (if_true, if_false), strict=True))

    def cases(self, branches: Iterable[tuple[Block, Thunk]]) -> Value:
        ends = []
        for self.builder.block, thunk in branches:
            try:
                value = thunk()
            except Unreachable:
                continue
            ends.append((self.builder.block, value))
        joined = None
        for _, value in ends:
            joined = self.lattice.join(joined, value.type)
        return self.merge(ends, joined)

    def merge(self, ends: list[tuple[Block, Value]], joined: Type | None) -> Value:
        if joined is None or not ends:
            raise Unreachable
        if len(ends) == 1:
            self.builder.block = ends[0][0]
            return self.coerce(ends[0][1], joined)
        target = self.builder.new_block()
        result = Value(joined, self.builder.phis(target, joined.words))
        for block, value in () if self.builder.is_dry else ends:
            self.builder.block = block
            words = self.coerce(value, joined).words
            self.builder.jump(target, words)
        self.builder.block = target
        return result

    # Values.

    def flag(self, condition: Value) -> str:
        """A bool as an `i1`."""
        if isinstance(condition.type, Const):
            return "true" if condition.type.value else "false"
        return condition.flag or self.emit(f"icmp ne i64 {condition.words[0]}, 0")

    def boolean(self, instruction: str) -> Value:
        flag = self.emit(instruction)
        return Value(BOOL, [self.emit(f"zext i1 {flag} to i64")], flag)

    def is_among(self, value: Value, kinds: frozenset[Hashable]) -> Value:
        """Whether a value is of one of these kinds."""
        own = {each.kind: each for each in members(value.type)}
        wanted = [each for kind, each in own.items() if kind in kinds]
        if len(wanted) in (0, len(own)):
            return known(bool(wanted))
        tests = [f"icmp eq i64 {value.words[0]}, {self.lattice.tag(each)}" for each in wanted]
        while len(tests) > 1:
            tests.append(f"or i1 {self.emit(tests.pop())}, {self.emit(tests.pop())}")
        result = self.boolean(tests[0])
        result.narrowing = Narrowing(value, kinds, frozenset(own) - kinds)
        return result

    def narrowed(self, value: Value, kinds: Iterable[Hashable]) -> Value:
        """A value that is known to be of one of these kinds."""
        if not isinstance(value.type, Union):
            return value
        left = [each for each in members(value.type) if each.kind in kinds]
        if len(left) == 1:
            return self.builder.member(value, left[0])
        union, pointers = Union(left), value.words[1 + value.type.numbers :]
        words = [*value.words[: 1 + union.numbers], *pointers]
        return Value(union, words[: len(union.words)])

    def coerce(self, value: Value, wanted: Type) -> Value:
        """As a type that holds the value's own."""
        given = value.type
        if given is wanted:
            return value
        if self.builder.is_dry:
            return Value(wanted, ["_"] * len(wanted.words))
        if isinstance(wanted, Const | Object):
            return Value(wanted, value.words)
        if isinstance(wanted, Union):
            return self._into_union(value, wanted)
        if isinstance(given, Const):
            return Value(wanted, self._words_of(given.value, wanted))
        if given is NO_POINTER:
            return Value(wanted, ["null"])
        if isinstance(wanted, Scalar) and len(wanted.words) == len(value.words):
            return Value(wanted, value.words)
        if isinstance(wanted, Scalar):
            sign = self.emit(f"ashr i64 {value.words[-1]}, 63")
            return Value(wanted, [*value.words, *[sign] * (len(wanted.words) - len(value.words))])
        assert isinstance(wanted, Struct)
        parts = map(self.coerce, value.parts, wanted.items)
        return Value(wanted, [word for part in parts for word in part.words])

    def _into_union(self, value: Value, wanted: Union) -> Value:
        given, words = value.type, [ZEROS[word] for word in wanted.words]
        if not isinstance(given, Union):
            member = wanted.members[given.kind]
            words[0] = str(self.lattice.tag(member))
            own = zip(self.coerce(value, member).words, member.words, strict=True)
            for at, (word, kind) in zip(wanted.places(member), own, strict=True):
                words[at] = self.builder.cast(word, kind, "i64")
        elif all(each.key() == wanted.members[each.kind].key() for each in members(given)):
            pointers = value.words[1 + given.numbers :]
            words[: 1 + given.numbers] = value.words[: 1 + given.numbers]
            words[1 + wanted.numbers : 1 + wanted.numbers + len(pointers)] = pointers
        else:
            return self.split(value, lambda member: self._into_union(member, wanted))
        return Value(wanted, words)

    def constant(self, value: Any) -> Value:
        value = value if self.routine.is_checked else values.wrapped(value)
        if self.routine.is_library and values.is_literal(value):
            return known(value)  # The game's `unsigned_ints` does not apply.
        given = self.unit.constants.type_of(value)
        if self.builder.is_dry or not given.words:
            return Value(given, ["_"] * len(given.words))
        if id(value) not in self.unit.constant_words:
            self.unit.constant_words[id(value)] = self._words_of(value, given)
        return Value(given, self.unit.constant_words[id(value)])

    def _words_of(self, value: Any, wanted: Type) -> list[str]:
        if wanted is FLOAT:
            return [double(value)]
        if wanted in (INT, BOOL):
            return [str(int(value))]
        try:
            words = self.unit.image.words_of(value, wanted)
        except Misfit:
            self.block(f"uses a constant {type(value).__name__} that cannot be laid out")
        return [_spelled(word, kind) for word, kind in zip(words, wanted.words, strict=True)]

    def plain(self, value: Value) -> Value:
        """An `IntEnum`'s or a `StrEnum`'s member as its int or its string."""
        if isinstance(value.type, Const) and isinstance(member := value.type.value, enum.Enum):
            return self.constant(member.value) if isinstance(member, int | str) else value
        return value

    def int_word(self, value: Value) -> str:
        """Of a value that must be an int."""
        if isinstance(value.type, Union):
            return self.split(value, lambda each: Value(INT, [self.int_word(each)])).words[0]
        value = self.plain(value)
        if value.type.kind not in (int, bool):
            self.throw(TypeError)
        low, *high = self.coerce(value, INTS[bits_of(value.type)]).words
        for word in high:
            is_large = self.emit(f"icmp ne i64 {word}, {self.emit(f'ashr i64 {low}, 63')}")
            self.trap_if(is_large, "uses an int of more than 63 bits as a count or a float")
        return low

    def text_parts(self, value: Value) -> list[Value]:
        """A literal's code is a literal too."""
        assert isinstance(value.type, Const)
        code = values.text_parts(value.type.value)[0]
        return [known(code), self.coerce(value, STR).parts[1]]

    def literal(self, value: Value) -> Any:
        """What a value is, which the compiler must know."""
        if isinstance(value.type, Struct) and value.type.cls is tuple:
            return tuple(map(self.literal, value.parts))
        if not isinstance(value.type, Const):
            self.block(
                "works out an attribute's name, a class or a format as it goes",
                "Write it out in full. In place of numbered attributes, use a list or a dict.",
            )
        return value.type.value


def _spelled(word: int, kind: str) -> str:
    if type(word) is Offset:
        return f"getelementptr (i64, ptr @constants, i64 {word})"
    if kind == "double":
        return f"0x{word & (1 << 64) - 1:016x}"
    return "null" if kind == "ptr" else str(word)
