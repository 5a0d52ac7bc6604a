"""The builder of one LLVM function's text, and the values that it computes."""

import struct
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from outply.native.compiler.typing.types import Const, Struct, Type, Union

ZEROS = {"i64": "0", "double": "0.0", "ptr": "null"}


class Narrowing(NamedTuple):
    """What a condition tells of another value: its possible kinds on each branch."""

    subject: "Value"
    if_true: frozenset[Hashable]
    if_false: frozenset[Hashable]


class Value:
    __slots__ = ("flag", "narrowing", "subject", "type", "words")

    def __init__(self, given: Type, words: Sequence[str] = (), flag: str = "") -> None:
        self.type, self.words = given, words
        self.flag = flag
        """A bool as an `i1`, if that is at hand."""
        self.narrowing: Narrowing | None = None
        self.subject: Value | None = None
        """If it is what `type(x)` gave, that x."""

    @property
    def parts(self) -> list["Value"]:
        assert isinstance(self.type, Struct)
        found, at = [], 0
        for item in self.type.items:
            found.append(Value(item, self.words[at : (at := at + len(item.words))]))
        return found


def known(value: object) -> Value:
    """A literal or a symbol."""
    return Value(Const(value))


def packed(cls: object, parts: Sequence[Value]) -> Value:
    return Value(Struct(cls, [x.type for x in parts]), [word for x in parts for word in x.words])


def double(number: float) -> str:
    return "0x" + struct.pack(">d", number).hex()


class Phi:
    def __init__(self, name: str, word: str) -> None:
        self.name, self.word, self.sources = name, word, list[str]()

    def __str__(self) -> str:
        return f"{self.name} = phi {self.word} {', '.join(self.sources)}"


class Block:
    def __init__(self, label: str) -> None:
        self.label = label
        self.phis: list[Phi] = []
        self.lines: list[str] = []


class Builder:
    is_dry = False

    def __init__(self, result: Sequence[str] = ()) -> None:
        self._count = 0
        self._blocks: list[Block] = []
        self.prologue = self.new_block()
        self.block = self.new_block()
        self.failure = self.new_block()
        """Returns the status that it is given: an exception's number, or minus a trap's."""
        self.status = self.phis(self.failure, ["i64"])[0]
        self._result = ("i64", *result)
        self.exit = self.new_block()
        """Takes a status and the result. With one way out, LLVM sees through inlined checks."""
        self._returned = self.phis(self.exit, self._result)

    @property
    def size(self) -> int:
        """Roughly, in instructions."""
        return self._count

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def emit(self, instruction: str, block: Block | None = None) -> str:
        self._count += 1
        (block or self.block).lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def phis(self, block: Block, words: Sequence[str]) -> list[str]:
        first = self._count + 1
        self._count += len(words)
        block.phis += [Phi(f"%v{first + at}", word) for at, word in enumerate(words)]
        return [f"%v{first + at}" for at in range(len(words))]

    def jump(self, target: Block, words: Sequence[str] = ()) -> None:
        """The words are for the target's phis."""
        for phi, word in zip(target.phis, words, strict=True):
            phi.sources.append(f"[{word}, %{self.block.label}]")
        self.do(f"br label %{target.label}")

    def branch(self, flag: str, *, is_rare: bool = False) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        weights = ", !prof !0" if is_rare else ""
        self.do(f"br i1 {flag}, label %{yes.label}, label %{no.label}{weights}")
        return yes, no

    def switch(self, word: str, cases: Sequence[int]) -> list[Block]:
        """The last case also takes any other value."""
        blocks = [self.new_block() for _ in cases]
        pairs = zip(cases[:-1], blocks, strict=False)
        arms = " ".join(f"i64 {case}, label %{block.label}" for case, block in pairs)
        self.do(f"switch i64 {word}, label %{blocks[-1].label} [{arms}]")
        return blocks

    def member(self, union: Value, member: Type) -> Value:
        """A union's value, which is known to be of this member."""
        assert isinstance(union.type, Union)
        pairs = zip(union.type.places(member), member.words, strict=True)
        return Value(member, [self.cast(union.words[at], "i64", word) for at, word in pairs])

    def cast(self, word: str, source: str, target: str) -> str:
        """A union holds a float's bits in an int."""
        if {source, target} != {"i64", "double"}:
            return word
        return self.emit(f"bitcast {source} {word} to {target}")

    def text(self) -> str:
        """The body."""
        self.prologue.lines.append("br label %b1")
        if self.failure.phis[0].sources:
            self.block = self.failure
            self.jump(self.exit, [self.status, *["poison"] * (len(self._result) - 1)])
        whole, made = f"{{{', '.join(self._result)}}}", "poison"
        for at, (kind, word) in enumerate(zip(self._result, self._returned, strict=True)):
            made = self.emit(f"insertvalue {whole} {made}, {kind} {word}, {at}", self.exit)
        self.exit.lines.append(f"ret {whole} {made}")
        return "\n".join(
            "\n  ".join([f"{block.label}:", *map(str, block.phis), *block.lines])
            for block in self._blocks
            if block not in (self.failure, self.exit) or block.phis[0].sources
        )


class DryBuilder(Builder):
    """For inference, which needs no code."""

    is_dry = True

    def new_block(self) -> Block:
        return _NOWHERE

    def emit(self, instruction: str, block: Block | None = None) -> str:
        return "_"

    def do(self, instruction: str) -> None:
        pass

    def phis(self, block: Block, words: Sequence[str]) -> list[str]:
        return ["_"] * len(words)

    def jump(self, target: Block, words: Sequence[str] = ()) -> None:
        pass


_NOWHERE = Block("")
