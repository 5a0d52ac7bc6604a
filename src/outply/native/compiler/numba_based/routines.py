"""Python functions as callees: each is typed and lowered once for each tuple of argument types."""

import functools
import inspect
import re
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import (
    callconv,
    cgutils,
    errors,
    funcdesc,
    imputils,
    types,
    typing,
)
from numba.core.postproc import PostProcessor
from numba.core.registry import cpu_target

from outply.core.annotations import annotations_of
from outply.native import symbols
from outply.native.compiler.numba_based import aliasing, frontend, inference
from outply.native.compiler.numba_based.build import Revised, Untypable, active
from outply.native.compiler.numba_based.lowering import Lowering
from outply.native.compiler.numba_based.types import MIXED, NUMBER_TYPES, WORD, Callee, plain, word
from outply.native.refusal import PLAIN_DATA, Place, Refusal

MAX_RECURSION = 2000
_INLINED_SIZE = 1000
_UNSAFE_TYPES = r"\b(uint64|unicode_type|DictType|LiteralList|LiteralStrKey|complex\d+|pyobject)"


_apart: set[FunctionType] = set()


@functools.lru_cache(maxsize=4096)
def routine(function: FunctionType, *, into_sink: bool = False) -> "Routine":
    return Routine(function, into_sink)


def apart(function: Any) -> Any:
    """Marks a function whose frame is too large to inline in a recursive search."""
    _apart.add(function)
    return function


class Routine(Callee):
    """With `into_sink`, what the function yields or returns goes to an extra, last argument."""

    def __init__(self, function: FunctionType, into_sink: bool) -> None:
        self.function = function
        self.into_sink = into_sink
        self.name = function.__name__
        self.is_rules = frontend.is_rules(function)

    @property
    def place(self) -> Place | None:
        code = self.function.__code__
        return (code.co_filename, code.co_firstlineno) if self.is_rules else None

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        parameters = None
        if not self.into_sink:
            parameters = inspect.signature(frontend.bare(self.function, self.function.__code__))
            arguments = self._fold(parameters, arguments, keywords)
        returned = self.specialise(arguments).return_type()
        return typing.signature(returned, *arguments).replace(pysig=parameters)

    def _fold(self, parameters: Any, arguments: Any, keywords: Any) -> tuple[Any, ...]:
        def default(index: int, parameter: Any, value: Any) -> Any:
            return default_type(self.name, value, self.place)

        def starred(*_: Any) -> Any:
            raise Untypable(f"{self.name}() takes *arguments", "Name each one.", self.place)

        try:
            return tuple(
                typing.fold_arguments(parameters, arguments, keywords, _given, default, starred)
            )
        except (TypeError, errors.TypingError) as error:
            if isinstance(error, Untypable):
                raise
            if not self.is_rules:
                raise Untypable(
                    "it passes a built-in an argument such as key=", "Write a loop."
                ) from None
            raise Untypable(
                f"the arguments do not fit {self.name}()", "Correct the call."
            ) from None

    def specialise(self, arguments: tuple[Any, ...]) -> "Specialisation":
        known = active().specialisations
        if (self, arguments) not in known:
            known[self, arguments] = Specialisation(self, arguments)
            known[self, arguments].infer()
        return known[self, arguments]  # type: ignore[no-any-return]

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return self.specialise(tuple(signature.args)).call(context, builder, values)

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        return self.specialise(tuple(signature.args)).rebinds


def call(context: Any, builder: Any, function: Any, *arguments: tuple[Any, Any]) -> Any:
    """Emit a call of a Python function. Each argument is a value and its type."""
    values, kinds = zip(*arguments, strict=True)
    return (
        routine(function).specialise(tuple(map(plain, kinds))).call(context, builder, list(values))
    )


def default_type(function: str, value: Any, place: Place | None = None) -> Any:
    if type(value) in (int, float, bool, type(None)):
        return cpu_target.typing_context.resolve_value_type(value)
    if symbols.is_symbol(value):
        return MIXED
    raise Untypable(
        f"{function}() has a default that is not a number or a string", "Pass it.", place
    )


def _given(index: int, parameter: Any, value: Any) -> Any:
    return value


class Specialisation:
    def __init__(self, owner: Routine, arguments: tuple[Any, ...]) -> None:
        self.owner = owner
        self.arguments = arguments
        self.rebinds: set[tuple[str, int]] = set()
        self.size = 0
        """Statements, with those of the functions that it calls."""
        self.typed: Any = None
        self._refusal: Refusal | None = None
        self._assumed: Any = None
        self._descriptor: Any = None
        self._early: Any = None
        """For a generator that is run to its end at once, the iterator over what it gave."""

    def return_type(self) -> Any:
        if self._refusal is not None:
            raise Untypable(self._refusal.reason, self._refusal.remedy, self._refusal.place)
        if self.typed is not None:
            return self._early or plain(self.typed.return_type)
        if self._assumed is None:  # The function has called itself.
            annotation = annotations_of(self.owner.function).get("return", bool)
            self._assumed = active().guesses.return_types.get(self._key, _annotated(annotation))
        return self._assumed

    @property
    def _key(self) -> Any:
        return self.owner, str(self.arguments)

    def infer(self) -> None:
        try:
            state = inference.infer(
                self.owner.function, self.arguments, into_sink=self.owner.into_sink
            )
            if _would_leak(state.return_type):
                state = self._run_early()
        except Refusal as refusal:
            self._refusal = refusal
        except Exception as error:
            self._refusal = self._explain(error, getattr(error, "loc", None))
        if self._refusal is not None:
            self._refusal.place = self._refusal.place or self.owner.place
            return
        self.typed = state
        if self._assumed is not None and self._assumed != self.return_type():
            active().guesses.return_types[self._key] = self.return_type()
            raise Revised
        self.rebinds = aliasing.rebound_lists(state)

    def _run_early(self) -> Any:
        """`aliasing` refuses the callers that could tell."""
        from outply.native.compiler.numba_based.walking import Walk

        state = inference.infer(
            self.owner.function, self.arguments, into_sink=False, into_list=True
        )
        if aliasing.rebound_lists(state) or any("list(" in str(typ) for typ in self.arguments):
            reason = (
                "a generator that holds a list also changes the state, or is given a local list"
            )
            raise Refusal(reason, "Return a list instead.", self.owner.place)
        named = (typ for name, typ in state.typemap.items() if "$" not in name)
        if "list(" in str(state.return_type.dtype) and any("list(" in str(typ) for typ in named):
            reason = "a generator yields lists, and also keeps one in a variable"
            raise Refusal(reason, "Return a list of copies instead.", self.owner.place)
        self._early = Walk(state.return_type, label=aliasing.EARLY)
        return state

    def _explain(self, error: Exception, location: Any) -> Refusal:
        place = frontend.place_of(location) if location and self.owner.is_rules else None
        inner = Untypable.behind(error) or inference.reworded(error)
        return Refusal(inner.reason, inner.remedy, inner.place or place)

    def symbol(self) -> str:
        """Lower the function if that has not begun, and return its name."""
        if self._descriptor is None:
            self.return_type()
            self._lower()
        return str(self._descriptor.mangled_name)

    def _lower(self) -> None:
        state, build = self.typed, active()
        if self.owner.is_rules:
            self._refuse_unsafe_types()
            returned = state.return_type
            if isinstance(returned, types.SimpleIteratorType) and not isinstance(
                returned, types.Generator
            ):
                raise Refusal("it returns an iterator", "Return a list instead.", self.owner.place)
            aliasing.check(state)
        PostProcessor(state.func_ir).run(emit_dels=True)
        context = state.targetctx.subtarget(
            enable_nrt=True,
            enable_boundscheck=build.checked,
            error_model=callconv.create_error_model("python", state.targetctx),
        )
        self._descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            mangler=context.mangler,
            inline=False,
            noalias=False,
            abi_tags=[],
        )
        checked = build.checked and not frontend.is_kernel(self.owner.function)
        before = build.statements
        with context.push_code_library(build.library):
            lowering = Lowering(context, self._descriptor, state.func_ir, checked=checked)
            try:
                lowering.lower()
            except Exception as error:
                raise self._explain(error, lowering.loc) from error
        self.size, build.statements = build.statements - before, before
        if self.owner.function in _apart:
            lowering.function.attributes.add("noinline")
        elif self._assumed is None and (self.size <= _INLINED_SIZE or not self.owner.is_rules):
            lowering.function.attributes.add("alwaysinline")

    def _refuse_unsafe_types(self) -> None:
        for block in self.typed.func_ir.blocks.values():
            for statement in block.body:
                target = getattr(statement, "target", None)
                typ = self.typed.typemap.get(getattr(target, "name", None))
                if not isinstance(typ, types.Callable) and (
                    found := re.search(_UNSAFE_TYPES, str(typ))
                ):
                    what = "a list of unlike items" if found[1] == "LiteralList" else found[1]
                    raise Refusal(f"it uses {what}", PLAIN_DATA, frontend.place_of(statement.loc))

    def call(self, context: Any, builder: Any, values: list[Any]) -> Any:
        self.symbol()
        active().statements += self.size
        descriptor = self._descriptor
        function = context.declare_function(builder.module, descriptor)
        guarded = self._assumed is not None and self.owner.is_rules
        depth = _enter_recursion(context, builder) if guarded else None
        status, value = context.call_conv.call_function(
            builder, function, descriptor.restype, descriptor.argtypes, values
        )
        if depth is not None:
            builder.atomic_rmw("sub", depth, word(1), "monotonic")
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        real = typing.signature(descriptor.restype)
        value = imputils.fix_returning_optional(context, builder, real, status, value)
        if self._early is not None:
            iterator = self._early.start(context, builder, value)
            context.nrt.decref(builder, descriptor.restype, value)
            return iterator
        return context.cast(builder, value, descriptor.restype, self.return_type())


def _would_leak(typ: Any) -> bool:
    """Numba frees nothing that a generator holds unless the generator runs to its end."""
    models = cpu_target.target_context.data_model_manager
    held = (
        (*typ.arg_types, *typ.state_types, typ.yield_type)
        if isinstance(typ, types.Generator)
        else ()
    )
    return any(models[each].contains_nrt_meminfo() for each in held)


def _enter_recursion(context: Any, builder: Any) -> Any:
    """Count a level of the rules' own recursion, so that it cannot run off the stack."""
    depth = builder.module.globals.get("recursion_depth")
    if depth is None:
        depth = ir.GlobalVariable(builder.module, WORD, "recursion_depth")
        depth.initializer, depth.linkage = word(0), "linkonce_odr"
    too_deep = builder.icmp_signed(">", builder.load(depth), word(MAX_RECURSION))
    why = f"a function calls itself more than {MAX_RECURSION} levels deep"
    active().trap_if(context, builder, too_deep, why, "Use a loop.")
    builder.atomic_rmw("add", depth, word(1), "monotonic")
    return depth


def _annotated(annotation: Any) -> Any:
    if getattr(annotation, "__origin__", None) is tuple:
        return types.BaseTuple.from_types([_annotated(part) for part in annotation.__args__])
    return NUMBER_TYPES.get(getattr(annotation, "__name__", ""), types.boolean)
