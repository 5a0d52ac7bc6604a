"""The LLVM module of an export, for no machine in particular: the engine and its constants."""

import array
import itertools
import re
from pathlib import Path
from typing import Any

from outply.algorithms.alphabeta.portfolio import search_program
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines, is_multiplayer
from outply.core.weights import weights_of
from outply.exporting.lib import STAND_INS, calls, session
from outply.exporting.recipe import Recipe
from outply.native import slots, weight_words
from outply.native.compiler import driver
from outply.native.compiler.codegen import module as codegen
from outply.native.compiler.lib import caching, catalogue, intrinsics, kernel
from outply.native.compiler.typing.image import Image, Misfit
from outply.native.compiler.typing.types import POINTER
from outply.native.compiler.typing.values import Parts
from outply.native.machine_code import samples
from outply.native.primitives import float_to_bits
from outply.native.reachability import RulesAnalysis, analyse_rules
from outply.native.refusal import Refusal, Trap
from outply.native.utility_range import utility_range
from outply.nn.network import network_of
from outply.runtime.runner import TooDeep

MARK = "exported by outply"
"""Every file of an export has it. In text, a checksum follows it."""
_SPARE_BYTES, _SPARE_SLOTS, _MOST_SLOT_BYTES = 8 << 20, 6000, 64 << 20
"""For the game's states and a search's slots."""
_ENTRY = f"""
define i64 @outply.call(ptr %game, i64 %kind, i64 %first, i64 %second) noinline nounwind {{
  %request = alloca [4 x i64]
  %a = insertvalue [4 x i64] zeroinitializer, i64 %kind, {calls.KIND}
  %b = insertvalue [4 x i64] %a, i64 %first, {calls.FIRST}
  %c = insertvalue [4 x i64] %b, i64 %second, {calls.SECOND}
  store [4 x i64] %c, ptr %request
  call i64 @outply.answer(ptr %game, ptr %request)
  %at = getelementptr i64, ptr %request, i64 {calls.ANSWER}
  %answer = load i64, ptr %at
  ret i64 %answer
}}"""
_UNUSED = hooks.Group.PROVIDED, hooks.Group.STORY, hooks.Group.BOARD, hooks.Group.PARTITION


def fields_of(state: Game) -> dict[str, Any]:
    return dict(state._fields())


class Module:
    """Raises Refusal."""

    def __init__(self, state: Game, recipe: Recipe, widths: dict[str, int]) -> None:
        catalogue.load()
        methods = (name for name, hook in hooks.TABLE.items() if hook.group not in _UNUSED)
        rules = analyse_rules(state, (*REQUIRED_METHODS, *methods, *sorted(recipe.shown)))
        self._state, self.takes_depth = state, recipe.takes_depth
        self.unit = unit = driver.new_unit(type(state), rules.skipped, widths)
        unit.stand_ins = STAND_INS
        traits = {"recipe": recipe.for_unit(unit)}
        unit.named["context"] = driver.record_type(unit, session.Session, traits)
        driver.add_state(unit, fields_of(state), state, True)
        entries = {
            f"outply.{each.__name__}": codegen.add_entry(unit, each, POINTER)
            for each in (kernel.learn_moves, calls.answer, calls.serve)
        }
        code = driver.lower(unit, entries).replace(
            "define i64 @outply.", "define internal i64 @outply."
        )
        if "value" not in unit.named["move"].root.fields:
            raise Refusal("moves() never gives a move", others=self.blockers)
        weights = weights_of(state) if rules.uses_weights else None
        network = network_of(type(state)) if rules.uses_network else None
        constants = {
            "start": self._image(state).words,
            "facts": self._facts(),
            "messages": self._messages(),
            "weights": weight_words.of_weights(weights).tolist(),
            "network": weight_words.of_network(network).tolist(),
        }
        lines = (f"{codegen.constant(*each)}, align 64" for each in constants.items())
        self.text = "\n".join([self._with_small_drivers(code), *lines, _ENTRY])

    def _with_small_drivers(self, code: str) -> str:
        """Only what kernels call must be fast. `minsize` would need a library for wide shifts."""
        unit = self.unit
        hot = {x for x in unit.symbols if x.routine.code is session.halts.__code__}
        waiting = list(hot)
        while waiting:
            waiting += (found := unit.calls.get(waiting.pop(), {}).keys() - hot)
            hot |= found
        fast = {unit.symbols[each] for each in hot}
        head = r"(?m)^(define internal fastcc .*? (@f[\w.]+)\(.*) \{$"
        return re.sub(head, lambda x: x[0] if x[2] in fast else f"{x[1]} optsize {{", code)

    @property
    def blockers(self) -> list[Trap]:
        return sorted(
            {x.place: x for x in self.unit.traps if x.is_blocker and x.place}.values(),
            key=lambda x: x.place or (),
        )

    def _image(self, state: Game) -> Image:
        image = Image(self.unit.lattice.tags, is_unsigned=state.unsigned_ints, stands_alone=True)
        try:
            image.place(state, self.unit.named["state"], Parts(type(state), fields_of(state)))
        except Misfit:
            raise Refusal(
                "its fields hold values that cannot be laid out", "Keep them to plain data."
            ) from None
        return image

    def _facts(self) -> list[int]:
        unit, state = self.unit, self._state
        layout, held = unit.layout, unit.named["state"].root
        half, move_room = self._sampled_sizes()
        slot_bytes = 8 * (layout["state"] + 2 * half + layout["move"] + move_room)
        caches = any(x.routine.code is caching._cached.__code__ for x in unit.symbols)
        self.overhead = 8 * (calls.BUFFER_WORDS + caching.CACHE_WORDS * caches) + _SPARE_BYTES
        self.overhead += min(_SPARE_SLOTS * slot_bytes, _MOST_SLOT_BYTES) >> 16 << 16
        utilities = float("-inf"), float("inf")
        if not is_multiplayer(state):
            rules = RulesAnalysis(state, search_program(type(state)).methods)
            has_fixed_lists = not (layout["is_scattered"] or layout["hides_stores"])
            utilities = utility_range(state, rules, has_fixed_lists)
        packed = () if defines(type(state), "table_key") else unit.packed
        sizes = [held.size_of(name) for name in held.fields if name in packed]
        first = half, move_room, caching.CACHE_WORDS * caches, self.overhead
        return [*first, *map(float_to_bits, utilities), len(sizes), *sizes]

    def _sampled_sizes(self) -> tuple[int, int]:
        """A first guess at the words that a state and a move point to."""
        unit, half, move_room = self.unit, 0, 0
        held, move = unit.named["state"].root, unit.named["move"].root.fields["value"]
        tags, is_unsigned = unit.lattice.tags, self._state.unsigned_ints
        for state, moves in samples(self._state, fields_of):
            try:
                image = Image(tags, is_unsigned=is_unsigned)
                for name in unit.scattered & vars(state).keys():
                    image.words_of(vars(state)[name], held.fields[name])
                images = [slots.move_image(x, move, tags, is_unsigned) for x in moves]
            except Misfit:
                break
            half = max(half, 2 * len(image.words))
            move_room = max([move_room, *(2 * (len(x.words) - len(move.words)) for x in images)])
        return half, move_room

    def _messages(self) -> list[int]:
        """Where status 0 lies; for each status its text's place and its code; then the texts."""
        unit = self.unit
        errors = [*map(_of_trap, reversed(unit.traps)), (MARK, session.RULES_FAULT)]
        errors += map(_of_exception, unit.exceptions)
        texts = [text.encode(errors="replace") + b"\0" for text in dict(errors)]
        starts = itertools.accumulate(map(len, texts), initial=8 * (len(errors) + 1))
        places, data = dict(zip(dict(errors), starts, strict=False)), b"".join(texts)
        entries = [places[text] << 8 | -session.CODES[code] for text, code in errors]
        return [len(unit.traps) + 1, *entries, *array.array("q", data + bytes(-len(data) % 8))]


def _of_trap(trap: Trap) -> tuple[str, str]:
    if trap.remedy in session.CODES:
        return trap.reason, trap.remedy
    if trap.reason == intrinsics.OUT_OF_MEMORY:
        return "One call of the rules needs more than 8 MiB.", session.OUT_OF_MEMORY
    where = f", in line {trap.place[1]} of {Path(trap.place[0]).name}" if trap.place else ""
    reason = "has an int that is wider than any in the export's trial" if trap.site else trap.reason
    return f"The game {reason}{where}.", session.RULES_FAULT


def _of_exception(cls: Any) -> tuple[str, str]:
    if cls is TooDeep:
        return (
            "A line of the search is too long for the stack. Limit the depth.",
            session.OUT_OF_MEMORY,
        )
    return f"The rules raised {cls.__name__}.", session.RULES_FAULT
