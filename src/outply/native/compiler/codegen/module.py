"""A whole program: inference to a fixed point, and then the text of its LLVM module."""

import graphlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from outply.native.compiler.codegen import flattening, memory
from outply.native.compiler.codegen.builder import Builder, Value
from outply.native.compiler.codegen.evaluator import Evaluator
from outply.native.compiler.codegen.unit import ENTRY, Instance, Unit
from outply.native.compiler.codegen.walker import Unsettled, result_type
from outply.native.compiler.typing.image import Offset
from outply.native.compiler.typing.types import Type, reachable
from outply.native.refusal import Refusal, Trap

_MAX_TASKS = 400_000
_LARGEST_INLINED = 3000
_STACK_FLOOR = "stack_floor"


def add_entry(unit: Unit, function: Callable[..., Any], *parameters: Type) -> Instance:
    routine = unit.routine(function.__code__, function.__globals__, function)
    named = dict(zip(function.__code__.co_varnames, parameters, strict=False))
    instance = Instance(routine, named, None)
    unit.lattice.pending[instance, ENTRY] = None
    return instance


def infer(unit: Unit) -> None:
    pending = unit.lattice.pending
    for _ in range(_MAX_TASKS):
        if not pending and not flattening.classify_fields(unit):
            return
        if pending:
            task = next(iter(pending))
            del pending[task]
            Evaluator.infer(unit, *task)
    raise Refusal("its values have too many different types", "Keep each variable to one kind.")


def lower(unit: Unit, entries: dict[str, Instance]) -> str:
    """Each entry becomes a C function of a context and a pointer, which returns a status."""
    while True:
        infer(unit)
        unit.begin_lowering()
        try:
            return _module(unit, entries)
        except Unsettled:
            continue


def _module(unit: Unit, entries: dict[str, Instance]) -> str:
    flattening.lay_out(unit)
    unit.lasting = reachable(unit.named.values())
    parts = [_wrapper(unit, name, instance) for name, instance in entries.items()]
    bodies: dict[Instance, tuple[str, Builder]] = {}
    while waiting := [each for each in unit.symbols if each not in bodies]:
        bodies |= {instance: _function(unit, instance) for instance in waiting}
    recursive = _cycle_breakers(unit.calls)
    hints = _inlining_hints(
        {x: builder.size for x, (_, builder) in bodies.items()}, unit, recursive
    )
    for instance, (head, builder) in bodies.items():
        head += hints.get(instance, "")
        if instance in recursive:
            _check_stack(unit, instance, builder)
            head += ' "disable-tail-calls"="true"'  # Endless recursion would become a loop.
        parts.append(f"{head} {{\n{builder.text()}\n}}")
    if unit.image.has_history:
        raise Refusal("it has a History among its constants", "Keep it in a field.")
    parts.append(constant("constants", words := [*unit.image.words, 0]))
    parts += ['!0 = !{!"branch_weights", i32 1, i32 2000}', '!1 = !{!"memory"}']
    for tag in unit.alias_tags.values():
        parts.append(f"!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}")
        parts.append(f'!{tag + 1} = !{{!"{tag}", !1, i64 0}}')
    return "\n".join(parts).replace(memory.CONSTANT_BYTES, str(8 * len(words)))


def constant(name: str, words: list[int]) -> str:
    """A global array. An `Offset` points to another of its words."""
    spelled = (
        f"i64 ptrtoint (ptr getelementptr (i64, ptr @{name}, i64 {word}) to i64)"
        if type(word) is Offset
        else f"i64 {int(word)}"
        for word in words
    )
    return f"@{name} = internal constant [{len(words)} x i64] [{', '.join(spelled)}]"


def _wrapper(unit: Unit, name: str, instance: Instance) -> str:
    whole = result_type(instance)
    return f"""define i64 @{name}(ptr %context, ptr %argument) nounwind {{
  %made = call fastcc {whole} {unit.symbol(instance)}(ptr %context, ptr %argument)
  %status = extractvalue {whole} %made, 0
  ret i64 %status
}}"""


def _function(unit: Unit, instance: Instance) -> tuple[str, Builder]:
    builder = Builder(instance.result.words if instance.result else ())
    arguments, listed = [], ["ptr nonnull %context"]
    for each in instance.parameters.values():
        names = [f"%a{len(listed) + at}" for at in range(len(each.words))]
        listed += map(" ".join, zip(each.words, names, strict=True))
        arguments.append(Value(each, names))
    Evaluator(unit, instance, builder).run(arguments)
    head = f"{result_type(instance)} {unit.symbol(instance)}({', '.join(listed)})"
    return f"define internal fastcc {head} nounwind", builder


def _inlining_hints(
    sizes: dict[Instance, int], unit: Unit, recursive: set[Instance]
) -> dict[Instance, str]:
    """LLVM inlines too little of a move generator, and optimises a large caller again and again."""
    graph = {each: {*unit.calls.get(each, ())} - recursive for each in sizes}
    sites, hints = sum(unit.calls.values(), Counter[Instance]()), dict[Instance, str]()
    for each in graphlib.TopologicalSorter(graph).static_order():
        inlined = (x for x in graph[each] if "noinline" not in hints.get(x, ""))
        sizes[each] += sum(sizes[x] * unit.calls[each][x] for x in inlined)
        if each.routine.is_cold:
            hints[each] = " noinline cold"
        elif not each.routine.is_written_as_rules:
            continue
        elif sizes[each] > _LARGEST_INLINED:
            hints[each] = " noinline"
        elif sizes[each] * (sites[each] - 1) <= _LARGEST_INLINED and each not in recursive:
            hints[each] = " alwaysinline"
    return hints


def _cycle_breakers(calls: dict[Instance, Counter[Instance]]) -> set[Instance]:
    """Functions such that every recursion passes through one."""
    graph, found = dict(calls), set[Instance]()
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            found.add(chosen := error.args[1][0])
            del graph[chosen]
        else:
            return found


def _check_stack(unit: Unit, instance: Instance, builder: Builder) -> None:
    code = instance.routine.code
    is_own = instance.routine.is_written_as_rules
    place = (code.co_filename, code.co_firstlineno) if is_own else instance.origin
    trap = Trap("recurses too deeply", "Use a loop and a list.", place, False)
    offset = unit.named["context"].offsets()[0][_STACK_FLOOR]
    builder.block = builder.prologue
    floor = builder.emit(
        f"load ptr, ptr {builder.emit(f'getelementptr i64, ptr %context, i64 {offset}')}"
    )
    is_low = builder.emit(f"icmp ult ptr {builder.emit('call ptr @llvm.stacksave.p0()')}, {floor}")
    rare, builder.prologue = builder.branch(is_low, is_rare=True)
    builder.block = rare
    builder.jump(builder.failure, [str(unit.trap(trap))])
