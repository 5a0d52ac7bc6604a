"""The abstract interpreter: it runs a function's operations on typed values."""

import builtins
import contextlib
from collections.abc import Sequence
from importlib import import_module
from types import CodeType
from typing import Any, NoReturn

from outply.core.reachability.purity import is_foreign, is_pure
from outply.native.compiler.codegen import (
    attributes,
    calls,
    functions,
    intrinsics,
    iteration,
    memory,
    operators,
)
from outply.native.compiler.codegen.attributes import Raised
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Keywords, Unreachable
from outply.native.compiler.codegen.functions import GENERATOR, KeywordArguments
from outply.native.compiler.codegen.walker import Walker
from outply.native.compiler.frontend.bytecode import NULL
from outply.native.compiler.lib import syntax
from outply.native.compiler.typing.types import MAX_NESTING, NONE, UNBOUND, Const, Struct

_UNNEST = "Use a list. Or, where a field takes a move that is an int, store int(move)."
_FUNCTION_PARTS = ("closure", "defaults", "keywords")
_REMEDIES = {
    "assigns to a global": "Keep all that changes in fields.",
    "defines a class inside a function": "Define it at the top of the file.",
}


def _is_null(value: Value) -> bool:
    return isinstance(value.type, Const) and value.type.value is NULL


class Evaluator(Walker):
    """Each operation is the method of its name after `do_`."""

    def call(self, callee: Value, *arguments: Value, keywords: Keywords | None = None) -> Value:
        return calls.call(self, callee, arguments, keywords or {})

    def _pop(self, count: int) -> list[Value]:
        first = len(self.stack) - count
        taken, self.stack[first:] = self.stack[first:], []
        return taken

    # The stack and variables.

    def do_const(self, value: Any) -> None:
        self.stack.append(self.constant(value))

    def do_pop(self, _: None) -> None:
        self.stack.pop()

    def do_copy(self, depth: int) -> None:
        self.stack.append(self.stack[-depth])

    def do_swap(self, depth: int) -> None:
        self.stack[-1], self.stack[-depth] = self.stack[-depth], self.stack[-1]

    def do_peek(self, name: str) -> None:
        self.stack.append(self.locals.get(name) or Value(UNBOUND))

    def do_load(self, name: str) -> None:
        value = self.locals.get(name) or Value(UNBOUND)
        if not self.routine.is_library:
            self.locals[name] = value = attributes.unless_unbound(self, value, self._unbound)
        self.stack.append(value)

    def _unbound(self) -> NoReturn:
        self.trap("reads a variable that has no value")

    def do_store(self, name: str) -> None:
        self.locals[name] = self.stack.pop()

    def do_delete(self, name: str) -> None:
        self.locals.pop(name, None)

    def do_global(self, name: str) -> None:
        namespace = self.routine.namespace if name in self.routine.namespace else vars(builtins)
        self.do_const(namespace[name] if name in namespace else self._unbound())

    def do_import(self, name: str) -> None:
        level, _ = map(self.literal, self._pop(2))
        if level or "." in name or not is_pure(name, "") or not is_foreign(import_module(name)):
            self.block("imports a module inside a function", "Import it at the top of the file.")
        self.do_const(import_module(name))

    def do_make_cell(self, name: str) -> None:
        made = self.instance.made.get(name) or self.lattice.new_object(intrinsics.Cell)
        cell = memory.new_object(self, self.instance.made.setdefault(name, made))
        memory.store(self, cell, "contents", self.locals.get(name) or Value(UNBOUND), widens=False)
        self.locals[name] = cell

    def do_load_cell(self, name: str) -> None:
        self.stack.append(intrinsics.cell_contents(self, self.locals[name]))

    def do_store_cell(self, name: str) -> None:
        if self.locals[name].type.kind is not intrinsics.Cell:
            self.block(f"assigns to {name}, which all states share", "Keep it in a field.")
        memory.store(self, self.locals[name], "contents", self.stack.pop(), widens=False)

    # Operators.

    def do_attribute(self, name: str) -> None:
        self.stack.append(attributes.get(self, self.stack.pop(), name))

    def do_set_attribute(self, name: str) -> None:
        value, holder = self._pop(2)
        attributes.assign(self, holder, name, value)

    def do_delete_attribute(self, name: str) -> None:
        self.split(self.stack.pop(), lambda each: attributes.delete(self, each, name))

    def do_unary(self, symbol: str) -> None:
        self.stack.append(operators.unary(self, symbol, self.stack.pop()))

    def do_binary(self, symbol: str) -> None:
        self.stack.append(operators.binary(self, symbol, *self._pop(2)))

    def do_get_item(self, _: None) -> None:
        self.stack.append(operators.get_item(self, *self._pop(2)))

    def do_set_item(self, _: None) -> None:
        value, container, key = self._pop(3)
        operators.set_item(self, container, key, value)

    def do_apply(self, helper: tuple[str, int]) -> None:
        self.stack.append(self.library(getattr(syntax, helper[0]), *self._pop(helper[1])))

    # Tuples.

    def do_tuple(self, count: int) -> None:
        self.stack.append(packed(tuple, self._pop(count)))
        if self.stack[-1].type.nesting > MAX_NESTING:
            self.block("nests tuples ever more deeply", _UNNEST)

    def do_unpack(self, counts: tuple[int, int | None]) -> None:
        before, after = counts
        if after is None:
            parts = iteration.unpack(self, self.stack.pop(), before).parts
        else:
            split = self.library(syntax.split_up, self.stack.pop(), known(before), known(after))
            first, middle, last = split.parts
            parts = [*iteration.unpack(self, first, before).parts, middle]
            parts += iteration.unpack(self, last, after).parts
        self.stack += parts[::-1]

    def do_interleave(self, _: None) -> None:
        """Some values and then a tuple of their keys, as key, value, key, value."""
        *values, keys = self.stack.pop().parts
        keys = packed(tuple, [self.constant(x) for x in self._written_before(2)])
        pairs = zip(keys.parts, values, strict=True)
        self.stack.append(packed(tuple, [part for pair in pairs for part in pair]))

    def _written_before(self, steps: int) -> Any:
        """The constant of an earlier operation. A long tuple's items are not in its type."""
        return self.instance.flow.operations[self.at - steps].argument

    def do_keywords(self, _: None) -> None:
        parts = self.stack.pop().parts
        names = tuple(map(self.literal, parts[::2]))
        self.stack.append(packed(KeywordArguments(names), parts[1::2]))

    def do_concatenate(self, _: None) -> None:
        one, other = self._pop(2)
        if isinstance(getattr(one.type, "cls", None), KeywordArguments):
            merged = self._named(one) | self._named(other)
            self.stack.append(packed(KeywordArguments(tuple(merged)), list(merged.values())))
        else:
            self.stack.append(self.library(syntax.concatenate, one, other))

    def _named(self, value: Value) -> Keywords:
        if _is_null(value):
            return {}
        if not isinstance(cls := getattr(value.type, "cls", None), KeywordArguments):
            self.block("calls a function with `**` before a dict", "Name each argument.")
        return dict(zip(cls.names, value.parts, strict=True))

    # Functions.

    def do_call(self, shape: tuple[int, tuple[str, ...] | None]) -> None:
        count, names = shape
        if names is None:
            names = self._written_before(1)
            self.stack.pop()
        callee, *arguments = (each for each in self._pop(count + 2) if not _is_null(each))
        first = len(arguments) - len(names)
        keywords = dict(zip(names, arguments[first:], strict=True))
        self.stack.append(calls.call(self, callee, arguments[:first], keywords))

    def do_call_starred(self, _: None) -> None:
        *slots, arguments, keywords = self._pop(4)
        (callee,) = (each for each in slots if not _is_null(each))
        self.stack.append(calls.call_starred(self, callee, arguments, self._named(keywords)))

    def do_function(self, _: None) -> None:
        code: CodeType = self.literal(self.stack.pop())
        routine = self.unit.routine(code, self.routine.namespace)
        routine.is_checked = self.routine.is_checked
        parts = [packed(tuple, []), packed(tuple, []), packed(KeywordArguments(()), [])]
        self.stack.append(packed(routine, parts))

    def do_function_part(self, name: str) -> None:
        part, function = self._pop(2)
        assert isinstance(function.type, Struct)
        parts = function.parts
        if name == "keywords" or (name == "defaults" and not operators.is_tuple(part.type)):
            self.block("defines a local function with such defaults", "Define it at the top level.")
        if name in _FUNCTION_PARTS:
            parts[_FUNCTION_PARTS.index(name)] = part
        self.stack.append(packed(function.type.cls, parts))

    # Control flow.

    def do_jump(self, target: int) -> None:
        self.go_to(target, self.locals, self.stack)

    def do_branch(self, jump: tuple[int, bool]) -> None:
        target, when = jump
        condition = operators.truth(self, self.stack.pop())
        if isinstance(condition.type, Const):
            return self.do_jump(target) if condition.type.value == when else None
        blocks = self.builder.branch(self.flag(condition))
        self.builder.block = blocks[not when]
        with contextlib.suppress(Unreachable):
            self.go_to(target, *self._knowing(condition, when))
        self.builder.block = blocks[when]
        self.locals, self.stack = self._knowing(condition, not when)
        return None

    def _knowing(self, condition: Value, truth: bool) -> tuple[dict[str, Value], list[Value]]:
        """The variables and the stack on one side of a branch."""
        old = new = None
        if (found := condition.narrowing) is not None:
            old = found.subject
            new = self.narrowed(old, found.if_true if truth else found.if_false)
        return (
            {name: new if new and value is old else value for name, value in self.locals.items()},
            [new if new and value is old else value for value in self.stack],
        )

    def do_iterate(self, _: None) -> None:
        self.stack.append(iteration.start(self, self.stack.pop()))

    def do_next(self, loop: tuple[int, int, bool, bool]) -> None:
        target, depth, drops_iterator, leaves_none = loop

        def leave() -> NoReturn:
            stack = self.stack[: len(self.stack) - drops_iterator] + [known(None)] * leaves_none
            self.go_to(target, dict(self.locals), stack)

        item, self.stack[-depth] = iteration.advance(self, self.stack[-depth], leave).parts
        self.stack.append(item)

    def do_return(self, _: None) -> None:
        value = self.stack.pop()
        if GENERATOR in self.instance.parameters and value.type.kind != NONE.kind:
            self.block("returns a value from a generator", "Yield it.")
        self.give_back(value)

    def do_yield(self, _: None) -> None:
        if self.instance.flow.cleans_up(self.at) and not self.routine.manages_context:
            remedy = "Collect the values in a list, or yield after the block."
            self.block("yields before a `finally` or a bare `except`, or inside `with`", remedy)
        value, self.stack[-1] = self.stack[-1], known(None)
        functions.save(self, self.generator, self.routine, self.at + 1, self.locals, self.stack)
        self.give_back(packed(tuple, [value]))

    def do_raise(self, _: None) -> None:
        def throw(error: Value) -> NoReturn:
            if isinstance(error.type, Const) and isinstance(error.type.value, type):
                error = self.call(error)
            if getattr(error.type, "cls", None) is not Raised:
                self.throw(TypeError)
            self.unwind(self.int_word(error.parts[0]))

        self.split(self.stack.pop(), throw)

    def do_match_exception(self, _: None) -> None:
        wanted = self.literal(self.stack.pop())
        self.stack.append(
            attributes.is_raised(self, self.stack[-1], lambda x: issubclass(x, wanted))
        )

    def do_match_class(self, count: int) -> None:
        subject, cls, named = self._pop(3)
        written = getattr(self.literal(cls), "__match_args__", None)
        names: Sequence[str] = (*(written or ())[:count], *self.literal(named))

        def of(each: Value) -> Value:
            def matched() -> Value:
                itself = [each] * (count if written is None else 0)
                return packed(tuple, itself + [attributes.get(self, each, x) for x in names])

            return self.choose(self.library(isinstance, each, cls), matched, lambda: known(None))

        self.stack.append(self.split(subject, of))

    def do_unsupported(self, reason: str) -> None:
        self.block(reason, _REMEDIES.get(reason, ""))
