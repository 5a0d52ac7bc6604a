"""Compiles some functions to one object: inference, lowering, and LLVM's optimiser."""

import contextlib
import gc
import re
import sys
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from outply.core.cache import Entry
from outply.core.game import Game
from outply.native import carried, object_loader, primitives, record
from outply.native.compiler.codegen import module
from outply.native.compiler.codegen.memory import FIXED
from outply.native.compiler.codegen.unit import Instance, Unit
from outply.native.compiler.lib import intrinsics, kernel
from outply.native.compiler.typing.types import FLOAT, INT, POINTER, Const, Object, Struct, Type
from outply.native.compiler.typing.values import Typist
from outply.native.program import Program
from outply.native.refusal import Place, Trap

# LLVM would divide ints of two words by calling its runtime library, which a process may lack.
llvm.set_option("outply", "-expand-div-rem-bits=64")

_PYTHON_FRAMES = 20_000
_MEMBERS: dict[Any, Type] = {
    float: FLOAT,
    intrinsics.Pointer: POINTER,
    primitives.Words: POINTER,
    primitives.KeyCodec: POINTER,
    primitives.States: Struct(kernel.States, [POINTER]),
    primitives.Moves: Struct(kernel.Moves, [POINTER]),
}


def new_unit(game: type[Game], skipped: Container[int], widths: dict[str, int]) -> Unit:
    unit = Unit(game, skipped, widths)
    unit.named["context"] = record_type(unit, intrinsics.Context, {})
    unit.named |= {name: unit.lattice.new_object(kernel.Holder) for name in ("move", "key")}
    return unit


def add_state(unit: Unit, fields: dict[str, Any], state: Game, is_exact: bool) -> None:
    typist = Typist(
        unit.lattice, "$state", unit.skipped, is_unsigned=state.unsigned_ints, is_exact=is_exact
    )
    unit.named["state"] = typist.object_of(state, type(state), fields)


def record_type(unit: Unit, cls: type, traits: dict[str, Any]) -> Object:
    made = unit.lattice.new_object(cls)
    made.is_open = False
    made.facts.add(FIXED)
    for name, annotation in record.members(cls).items():
        is_trait = annotation is record.Trait
        made.fields[name] = (
            Const(traits.get(name, 0)) if is_trait else _MEMBERS.get(annotation, INT)
        )
    return made


def _add_program(
    unit: Unit, program: Program, fields: dict[str, Any], state: Game, is_exact: bool
) -> dict[str, Instance]:
    unit.numbers_moves, unit.is_profiled = program.numbers_moves, program.is_profiled
    add_state(unit, fields, state, is_exact)
    unit.named["record"] = work = record_type(unit, program.record, dict(program.traits))
    entries = {"learn_moves": module.add_entry(unit, kernel.learn_moves, work)}
    entries |= {
        each.__name__: module.add_entry(unit, kernel.enter, Const(each), work)
        for each in program.kernels
    }
    return entries


def survey(unit: Unit, program: Program, fields: dict[str, Any], state: Game) -> list[Trap]:
    """The lines that do not compile, also those that come after another such."""
    found = unit.survey = dict[Place, Trap]()
    _add_program(unit, program, fields, state, True)
    with _room_to_work(), contextlib.suppress(Exception):  # It goes where types are not known.
        module.infer(unit)
    return list(found.values())


def compile_program(
    unit: Unit, program: Program, fields: dict[str, Any], state: Game, is_exact: bool
) -> Entry:
    """Object code, with the facts needed to run it. `fields` are those that the rules may read."""
    code = emit(unit, _add_program(unit, program, fields, state, is_exact))
    facts = {
        "widths": unit.widths,
        "changing": sorted(unit.changing),
        "packed": [name for name in unit.named["state"].root.fields if name in unit.packed],
        "layout": unit.layout,
        "traps": list(unit.traps),
        "lines": list(unit.lines),
        "scatterers": sorted(unit.scatterers),
        "halt": unit.exception(primitives.Halt),
    }
    return Entry(facts, code)


def emit(unit: Unit, entries: dict[str, Instance]) -> bytes:
    target = object_loader.target_machine(is_portable=carried.destination is not None)
    return object_code(lower(unit, entries), target)


def lower(unit: Unit, entries: dict[str, Instance]) -> str:
    """The LLVM module, which suits any processor."""
    with _room_to_work():
        text = module.lower(unit, entries)
    if "@outply_layer" in text:
        text += _library_text("layers.ll")
    if shape := re.search(r"@outply_accumulate_(\d+)_(\d+)", text):
        template = _library_text("accumulators.ll")
        text += template.replace("WORDS", shape[1]).replace("UNITS", shape[2])
    for name in sorted({*re.findall(r"call double @(\w+)\(", text)}):
        text += f"\ndeclare double @{name}(double) nounwind"
    return text


def _library_text(name: str) -> str:
    return "\n" + Path(kernel.__file__).with_name(name).read_text(encoding="ascii")


def object_code(text: str, target: Any, speed_level: int = 2) -> bytes:
    parsed = llvm.parse_assembly(text)
    parsed.triple, parsed.data_layout = target.triple, str(target.target_data)
    parsed.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=speed_level)
    builder = llvm.create_pass_builder(target, tuning)
    builder.getModulePassManager().run(parsed, builder)
    return bytes(target.emit_object(parsed))


@contextlib.contextmanager
def _room_to_work() -> Iterator[None]:
    """The garbage collector would spend its time on objects that are all still alive."""
    was_enabled, limit = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(max(limit, _PYTHON_FRAMES))
    try:
        yield
    finally:
        if sys.getrecursionlimit() == _PYTHON_FRAMES:
            sys.setrecursionlimit(limit)
        if was_enabled:
            gc.enable()
