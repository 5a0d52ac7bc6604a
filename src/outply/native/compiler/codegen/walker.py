"""The walk over a function's control-flow graph: jumps, returns, exceptions and calls."""

import abc
import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

from outply.native.compiler.codegen import memory
from outply.native.compiler.codegen.attributes import Raised
from outply.native.compiler.codegen.builder import Block, Builder, DryBuilder, Value, known, packed
from outply.native.compiler.codegen.frame import Blocked, Frame, Unreachable
from outply.native.compiler.codegen.functions import GENERATOR, SAVED
from outply.native.compiler.codegen.unit import ENTRY, Instance, Unit
from outply.native.compiler.typing.types import INT, UNBOUND, UNKNOWN, Struct, Type

_DRY = DryBuilder()
_FREE = ("const", "copy", "global", "load", "pop", "store", "swap")
_TRANSFERS = ("branch", "jump", "next", "raise", "return", "yield")
_GIVERS = (
    "apply",
    "attribute",
    "binary",
    "call",
    "call_starred",
    "get_item",
    "import",
    "iterate",
    "unary",
)
_MAX_DEPTH = 30
"""Deeper calls are inferred later, so that Python's own stack holds."""


class Unsettled(Exception):
    """A type has changed during lowering, which must start again."""


def result_type(instance: Instance) -> str:
    """A status, which is 0 if all went well, and then the result's words."""
    return f"{{{', '.join(('i64', *(instance.result.words if instance.result else ())))}}}"


class Walker(Frame, abc.ABC):
    def __init__(
        self, unit: Unit, instance: Instance, builder: Builder, parent: Frame | None = None
    ) -> None:
        super().__init__(unit, instance, builder, parent)
        self.generator = known(None)
        self._waiting: list[tuple[Block, int, dict[str, Value], list[Value]]] = []
        self._merges: dict[int, Block] = {}
        self._returns: list[tuple[Block, Value]] = []
        self._version = unit.lattice.version

    @classmethod
    def infer(cls, unit: Unit, instance: Instance, at: int) -> None:
        """From the function's start or from a merge point, as far as the next ones."""
        frame = cls(unit, instance, _DRY)
        frame.task = instance, at
        if at == ENTRY:
            frame.run([_blank(each) for each in instance.parameters.values()])
            return
        if GENERATOR in instance.parameters:
            frame.generator = _blank(instance.parameters[GENERATOR])
        frame._queue(at, list(map(_blank, instance.entries[at])))
        frame._walk()

    def run(self, arguments: Sequence[Value]) -> None:
        with contextlib.suppress(Unreachable):
            if GENERATOR not in self.instance.parameters:
                self.go_to(0, dict(zip(self.instance.parameters, arguments, strict=True)), [])
            (self.generator,) = arguments
            saved = memory.load(self, self.generator, SAVED)
            memory.store(self, self.generator, SAVED, known(None))
            self.split(saved, self._resume)
        self._walk()

    def _resume(self, saved: Value) -> NoReturn:
        if not isinstance(saved.type, Struct):
            self.give_back(known(None))
        self.go_to(saved.type.cls.at, *self._named_and_stack(saved.type.cls.at, saved.parts))

    def _named_and_stack(
        self, at: int, values: list[Value]
    ) -> tuple[dict[str, Value], list[Value]]:
        live = self.instance.flow.live[at]
        return dict(zip(live, values, strict=False)), values[len(live) :]

    def _queue(self, at: int, values: list[Value], block: Block | None = None) -> None:
        self._waiting.append((block or self.builder.block, at, *self._named_and_stack(at, values)))

    def _walk(self) -> None:
        operations, merges = self.instance.flow.operations, self.instance.flow.merges
        is_profiled = self.unit.is_profiled and self.routine.is_written_as_rules
        lines = self.unit.lines
        while self._waiting:
            self.builder.block, self.at, self.locals, self.stack = self._waiting.pop()
            try:
                while True:
                    name, argument, _, _ = operations[self.at]
                    if is_profiled and name not in _FREE and (place := self.place):
                        memory.mark_line(self, lines.setdefault(place, len(lines)))
                    is_cut_short = name not in _TRANSFERS
                    try:
                        getattr(self, "do_" + name)(argument)
                    except Blocked:
                        self._go_past(name, argument)
                    is_cut_short = False
                    if self.at + 1 in merges:
                        self.go_to(self.at + 1, self.locals, self.stack)
                    self.at += 1
            except Unreachable:
                self._require_settled()
                # What comes after a line that always fails has not been looked at.
                if is_cut_short and not self.builder.is_dry and self.routine.is_written_as_rules:
                    self.unit.layout["hides_stores"] = 1

    def _go_past(self, name: str, argument: Any) -> None:
        """In a survey. An operation has taken its operands by the time that it is blocked."""
        unknown = Value(UNKNOWN)
        if name == "unpack":
            self.stack += [unknown] * (argument[0] + (argument[1] is not None and argument[1] + 1))
        elif name in ("branch", "next"):
            left = self.stack[:-1] if name == "next" and argument[2] else self.stack[:]
            with contextlib.suppress(Unreachable):
                is_padded = name == "next" and argument[3]
                self.go_to(argument[0], dict(self.locals), left + [unknown] * is_padded)
            self.stack += [unknown] * (name == "next")
        elif name in _GIVERS:
            self.stack.append(unknown)
        elif name not in ("set_attribute", "set_item", "delete_attribute"):
            raise Unreachable

    def _require_settled(self) -> None:
        if not self.builder.is_dry and self.lattice.version != self._version:
            raise Unsettled

    def go_to(self, at: int, variables: dict[str, Value], stack: list[Value]) -> NoReturn:
        instance, builder = self.instance, self.builder
        if at not in instance.flow.merges:
            self._waiting.append((builder.block, at, variables, stack))
            raise Unreachable
        given = [variables.get(name) or Value(UNBOUND) for name in instance.flow.live[at]] + stack
        old: Sequence[Type | None] = instance.entries.get(at, [None] * len(given))
        new = [self.lattice.join(was, now.type) for was, now in zip(old, given, strict=True)]
        if at not in instance.entries or new != old:
            instance.entries[at] = new
            self.lattice.version += 1
            self.lattice.pending[instance, at] = None
        if not builder.is_dry:
            self._require_settled()
            if at <= self.at and self._may_loop_for_ever(at):
                memory.burn_fuel(self)
            words = [word for each in map(self.coerce, given, new) for word in each.words]
            if at not in self._merges:
                block = self._merges[at] = builder.new_block()
                self._queue(at, [Value(x, builder.phis(block, x.words)) for x in new], block)
            builder.jump(self._merges[at], words)
        raise Unreachable

    def _may_loop_for_ever(self, start: int) -> bool:
        """A `for` loop can do so only through a `while` loop in its iterator."""
        is_jump = self.operation.name in ("jump", "branch")
        is_while = is_jump and self.instance.flow.operations[start].name != "next"
        is_generator = GENERATOR in self.instance.parameters
        return is_while and (self.routine.is_written_as_rules or is_generator)

    def give_back(self, value: Value) -> NoReturn:
        instance, builder = self.instance, self.builder
        result = self.lattice.join(instance.result, value.type)
        if result is not instance.result:
            instance.result = result
            self.lattice.version += 1
            self.lattice.pending |= instance.callers
        self._require_settled()
        if self.parent is not None:
            self._returns.append((builder.block, value))
        elif not builder.is_dry:
            builder.jump(builder.exit, ["0", *self.coerce(value, result).words])
        raise Unreachable

    def unwind(self, status: str) -> NoReturn:
        if (handler := self.operation.handler) is not None:
            stack = self.stack[: handler.depth] + [known(0)] * handler.wants_offset
            self.go_to(
                handler.target, self.locals, [*stack, packed(Raised, [Value(INT, [status])])]
            )
        if self.parent is not None:
            self.parent.unwind(status)
        if GENERATOR in self.instance.parameters:
            is_stop = self.emit(f"icmp eq i64 {status}, {self.unit.exception(StopIteration)}")
            self.trap_if(is_stop, "raises StopIteration inside a generator")
        self.builder.jump(self.builder.failure, [status])
        raise Unreachable

    def enter(self, instance: Instance, arguments: Sequence[Value]) -> Value:
        if self.builder.is_dry:
            self._settle(instance)
            instance.callers[self.task] = None
            if self.operation.handler is not None:
                self.rarely("_", lambda: self.unwind("_"))
            if instance.result is None:
                raise Unreachable
            return _blank(instance.result)
        self._require_settled()
        arguments = list(map(self.coerce, arguments, instance.parameters.values()))
        if instance.routine.is_shared or GENERATOR in instance.parameters:
            return self._emit_call(instance, arguments)
        inlined = type(self)(self.unit, instance, self.builder, self)
        inlined.run([Value(each.type, each.words, each.flag) for each in arguments])
        result = self.merge(inlined._returns, instance.result)
        return Value(result.type, result.words, result.flag)

    def _settle(self, instance: Instance) -> None:
        """Infer a callee at once, so that its caller seldom has to be inferred twice."""
        unit, pending = self.unit, self.lattice.pending
        if instance.callers or unit.depth >= _MAX_DEPTH:
            return
        unit.depth += 1
        while places := [at for at in instance.entries if (instance, at) in pending]:
            del pending[instance, min(places)]
            self.infer(unit, instance, min(places))
        unit.depth -= 1

    def _emit_call(self, instance: Instance, arguments: Sequence[Value]) -> Value:
        host: Frame = self
        is_handled = self.operation.handler is not None
        while host.parent is not None:
            host = host.parent
            is_handled |= host.operation.handler is not None
        self.unit.calls.setdefault(host.instance, Counter())[instance] += 1
        words = (zip(each.type.words, each.words, strict=True) for each in arguments)
        listed = "".join(f", {kind} {word}" for pairs in words for kind, word in pairs)
        whole = result_type(instance)
        made = self.emit(f"call fastcc {whole} {self.unit.symbol(instance)}(ptr %context{listed})")
        status = self.emit(f"extractvalue {whole} {made}, 0")

        def pass_on() -> NoReturn:
            self.builder.jump(self.builder.failure, [status])
            raise Unreachable

        def fail() -> NoReturn:
            if is_handled:
                self.rarely(self.emit(f"icmp slt i64 {status}, 0"), pass_on)
            self.unwind(status)

        if instance.result is None:
            fail()
        self.rarely(self.emit(f"icmp ne i64 {status}, 0"), fail)
        places = range(1, 1 + len(instance.result.words))
        return Value(
            instance.result, [self.emit(f"extractvalue {whole} {made}, {x}") for x in places]
        )


def _blank(given: Type) -> Value:
    return Value(given, ["_"] * len(given.words))
