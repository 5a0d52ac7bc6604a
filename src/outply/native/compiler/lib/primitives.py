"""The machine code for those of `native.primitives` that hash values or touch single words."""

from typing import Any

from outply.native import carried, object_loader, primitives
from outply.native.compiler.lib import kernel, keys
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    address,
    context,
    dispatch,
    fold,
    is_fixed,
    llvm,
    models,
    shared,
    unchecked,
)

_GOLDEN_RATIO = primitives.GOLDEN_RATIO - (1 << 64)


@shared
@unchecked
def _hashed(words: Pointer, count: int) -> tuple[int, int]:
    one, other = count, -count
    for at in range(count):
        one = _scattered(one ^ words[at], _GOLDEN_RATIO)
        other = _scattered(other + words[at], 0x2545F4914F6CDD1D) + one
    return one & primitives.LOW_63_BITS, other & primitives.LOW_63_BITS


@unchecked
def _scattered(word: int, factor: int) -> int:
    """No two words give the same."""
    word = (word ^ _shifted(word, 32)) * factor
    word = (word ^ _shifted(word, 29)) * factor
    return word ^ _shifted(word, 32)


def _shifted(word: int, count: int) -> int:
    return llvm(int, "lshr i64 {}, {}", word, count)


@models(primitives.digest)
def _digest(value: Any) -> tuple[int, int]:
    found = _hashed(*kernel.key_of(value, keys.write_view))
    kernel.release(context().arena)
    return found


@models(primitives.move_hash)
@shared
def _move_hash(move: Any) -> Any:
    return dispatch(_hash_of_one, move)


@unchecked
def _hash_of_one(move: Any) -> int:
    if move is None:
        return 0
    if type(move) is int:
        return move & primitives.LOW_63_BITS
    if is_fixed(move):
        return _hash_of_parts(move, 0)
    return _hashed(*kernel.key_of(move, keys.write))[0]


@unchecked
def _hash_of_parts(parts: Any, code: int) -> int:
    if not len(parts):
        return code
    return _hash_of_parts(parts[1:], code * 67 + _move_hash(parts[0]) & primitives.LOW_63_BITS)


@models(primitives.mix)
@unchecked
def _mix(word: int) -> int:
    return _shifted((word ^ _shifted(word, 32)) * _GOLDEN_RATIO, 1)


def _has_bmi2() -> bool:
    return carried.destination is None and "+bmi2" in object_loader.host()[2]


@models(primitives.extract_bits)
def _extract_bits(word: int, mask: int) -> Any:
    if not fold(_has_bmi2):
        return primitives._extract_in_turn(word, mask)
    return llvm(int, "call i64 @llvm.x86.bmi.pext.64(i64 {}, i64 {})", word, mask)


@models(primitives.deposit_bits)
def _deposit_bits(packed: int, mask: int) -> Any:
    if not fold(_has_bmi2):
        return primitives._deposit_in_turn(packed, mask)
    return llvm(int, "call i64 @llvm.x86.bmi.pdep.64(i64 {}, i64 {})", packed, mask)


@models(primitives.float_to_bits)
def _float_to_bits(number: float) -> Any:
    return llvm(int, "bitcast double {} to i64", float(number))


@models(primitives.bits_to_float)
def _bits_to_float(bits: int) -> Any:
    return llvm(float, "bitcast i64 {} to double", bits)


@models(primitives.is_above)
def _is_above(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return (one[0] > other[0]) | ((one[0] == other[0]) & (one[1] > other[1]))


@models(primitives.bring_greatest)
@unchecked
def _bring_greatest(words: Pointer, start: int, end: int) -> Any:
    greatest = words[start]
    for at in range(start + 1, end):
        words[at], greatest = min(words[at], greatest), max(words[at], greatest)
    words[start] = greatest
    return greatest


@models(primitives.prefetch)
def _prefetch(words: Pointer, index: int) -> None:
    llvm(None, "call void @llvm.prefetch.p0(ptr {}, i32 0, i32 3, i32 1)", words + index)


@models(primitives.load_shared)
def _load_shared(words: Pointer, index: int) -> Any:
    return llvm(int, "load atomic i64, ptr {} acquire, align 8", words + index)


@models(primitives.store_shared)
def _store_shared(words: Pointer, index: int, value: int) -> None:
    llvm(None, "store atomic i64 {}, ptr {} release, align 8", value, words + index)


@models(primitives.fence)
def _fence() -> None:
    llvm(None, "fence acq_rel")


@models(primitives.add_shared)
def _add_shared(words: Pointer, index: int, amount: int) -> Any:
    return llvm(int, "atomicrmw add ptr {}, i64 {} acq_rel", words + index, amount)


@models(primitives.swap_if)
def _swap_if(words: Pointer, index: int, expected: int, value: int) -> Any:
    swap = "cmpxchg ptr {}, i64 {}, i64 {} acq_rel acquire"
    return llvm(
        bool, "extractvalue {{i64, i1}} {}, 1", llvm(int, swap, words + index, expected, value)
    )


@models(primitives.stack_address)
def _stack_address() -> int:
    return address(llvm(memoryview, "call ptr @llvm.stacksave.p0()"))


@models(primitives.past)
def _past(deadline: float) -> bool:
    return context().is_past(deadline)
