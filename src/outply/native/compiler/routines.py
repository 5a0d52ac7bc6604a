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

from outply.native.compiler import aliasing, frontend, inference
from outply.native.compiler.build import Revised, Untypable, active
from outply.native.compiler.lowering import Lowering
from outply.native.compiler.types import NUMBER_TYPES, WORD, Callee, plain, word
from outply.native.refusal import NUMBERS_ONLY, Place, Refusal

MAX_RECURSION = 2000
_INLINED_SIZE = 1000
_UNSAFE_TYPES = r"\b(uint64|unicode_type|DictType|LiteralList|LiteralStrKey|complex\d+|pyobject)"


@functools.lru_cache(maxsize=4096)
def routine(function: FunctionType, *, into_sink: bool = False) -> "Routine":
    return Routine(function, into_sink)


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
            parameters = inspect.signature(self.function, follow_wrapped=False)
            arguments = self._fold(parameters, arguments, keywords)
        returned = self.specialise(arguments).return_type()
        return typing.signature(returned, *arguments).replace(pysig=parameters)

    def _fold(self, parameters: Any, arguments: Any, keywords: Any) -> tuple[Any, ...]:
        def default(index: int, parameter: Any, value: Any) -> Any:
            if type(value) not in (int, float, bool, type(None)):
                raise Untypable(
                    f"{self.name}() has a default that is not a number", place=self.place
                )
            return cpu_target.typing_context.resolve_value_type(value)

        def starred(*_: Any) -> Any:
            raise Untypable(f"{self.name}() takes *arguments", "Name each one.", self.place)

        try:
            return tuple(
                typing.fold_arguments(parameters, arguments, keywords, _given, default, starred)
            )
        except (TypeError, errors.TypingError) as error:
            if isinstance(error, Untypable):
                raise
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


def _given(index: int, parameter: Any, value: Any) -> Any:
    return value


class Specialisation:
    def __init__(self, owner: Routine, arguments: tuple[Any, ...]) -> None:
        self.owner = owner
        self.arguments = arguments
        self.rebinds: set[tuple[str, int]] = set()
        self.size = 0
        """Statements, with those of the functions that it calls."""
        self._typed: Any = None
        self._refusal: Refusal | None = None
        self._assumed: Any = None
        self._descriptor: Any = None

    def return_type(self) -> Any:
        if self._refusal is not None:
            raise Untypable(self._refusal.reason, self._refusal.remedy, self._refusal.place)
        if self._typed is not None:
            return plain(self._typed.return_type)
        if self._assumed is None:  # The function has called itself.
            annotation = self.owner.function.__annotations__.get("return", bool)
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
        except Refusal as refusal:
            self._refusal = refusal
        except Exception as error:
            self._refusal = self._explain(error, getattr(error, "loc", None))
        if self._refusal is not None:
            self._refusal.place = self._refusal.place or self.owner.place
            return
        self._typed = state
        if self._assumed is not None and self._assumed != self.return_type():
            active().guesses.return_types[self._key] = self.return_type()
            raise Revised
        self.rebinds = aliasing.rebound_lists(state)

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
        state, build = self._typed, active()
        if self.owner.is_rules:
            self._refuse_unsafe_types()
            self._refuse_leaks()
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
        if self._assumed is None and (self.size <= _INLINED_SIZE or not self.owner.is_rules):
            lowering.function.attributes.add("alwaysinline")

    def _refuse_unsafe_types(self) -> None:
        for block in self._typed.func_ir.blocks.values():
            for statement in block.body:
                target = getattr(statement, "target", None)
                typ = self._typed.typemap.get(getattr(target, "name", None))
                if not isinstance(typ, types.Callable) and (
                    found := re.search(_UNSAFE_TYPES, str(typ))
                ):
                    what = "a list of unlike items" if found[1] == "LiteralList" else found[1]
                    raise Refusal(f"it uses {what}", NUMBERS_ONLY, frontend.place_of(statement.loc))

    def _refuse_leaks(self) -> None:
        """Numba frees nothing that a generator holds unless the generator runs to its end."""
        generator, models = self._typed.return_type, cpu_target.target_context.data_model_manager
        if isinstance(generator, types.Generator):
            held = (*generator.arg_types, *generator.state_types)
            if any(models[typ].contains_nrt_meminfo() for typ in held):
                reason = "a generator that the rules call holds a list or an array while it yields"
                raise Refusal(reason, "Return a list instead.", self.owner.place)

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
        return context.cast(builder, value, descriptor.restype, self.return_type())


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
