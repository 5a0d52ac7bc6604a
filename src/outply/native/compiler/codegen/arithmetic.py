"""Arithmetic on ints and floats. What takes more than a few instructions is in `lib.numbers`."""

from outply.native.compiler.codegen.builder import Value, double
from outply.native.compiler.codegen.frame import Frame
from outply.native.compiler.typing.types import BOOL, FLOAT, INT, Const

NUMBERS = (int, bool, float)
OVERFLOW = "has an int that outgrows 63 bits and a sign"
SMALLER_INTS = "Keep ints within 63 bits, or split them."

_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_FLOAT_COMPARISONS = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}
_SUMS = {"+": "add", "-": "sub", "*": "mul"}
_BITS = {"&": "and", "|": "or", "^": "xor"}
_EXACT = 1 << 53


def binary(frame: Frame, symbol: str, left: Value, right: Value) -> Value | None:
    """None if the library must do it."""
    if float in (left.type.kind, right.type.kind):
        return _of_floats(frame, symbol, left, right)
    one, other = frame.int_word(left), frame.int_word(right)
    if symbol in _COMPARISONS:
        return frame.boolean(f"icmp {_COMPARISONS[symbol]} i64 {one}, {other}")
    if symbol in _BITS:
        result = BOOL if left.type.kind is right.type.kind is bool else INT
        return Value(result, [frame.emit(f"{_BITS[symbol]} i64 {one}, {other}")])
    if symbol in _SUMS:
        return Value(INT, [_sum(frame, _SUMS[symbol], one, other)])
    amount = right.type.value if isinstance(right.type, Const) else None
    if symbol in ("<<", ">>"):
        return Value(INT, [_shift(frame, symbol, one, other, amount)])
    if symbol in ("//", "%") and amount is not None and amount > 0 and amount.bit_count() == 1:
        if symbol == "%":
            return Value(INT, [frame.emit(f"and i64 {one}, {amount - 1}")])
        return Value(INT, [frame.emit(f"ashr i64 {one}, {amount.bit_length() - 1}")])
    return None


def _sum(frame: Frame, name: str, one: str, other: str) -> str:
    if not frame.routine.is_checked:
        return frame.emit(f"{name} i64 {one}, {other}")
    pair = frame.emit(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {one}, i64 {other})")
    frame.trap_if(frame.emit(f"extractvalue {{i64, i1}} {pair}, 1"), OVERFLOW, SMALLER_INTS)
    return frame.emit(f"extractvalue {{i64, i1}} {pair}, 0")


def _shift(frame: Frame, symbol: str, number: str, count: str, amount: int | None) -> str:
    if frame.routine.is_checked and (amount is None or amount < 0):
        frame.rarely(frame.emit(f"icmp slt i64 {count}, 0"), lambda: frame.throw(ValueError))
    if frame.routine.is_unsigned:
        shifted = frame.emit(f"{'lshr' if symbol == '>>' else 'shl'} i64 {number}, {count}")
        return frame.emit(
            f"select i1 {frame.emit(f'icmp ult i64 {count}, 64')}, i64 {shifted}, i64 0"
        )
    bounded = frame.emit(f"call i64 @llvm.umin.i64(i64 {count}, i64 63)")
    if symbol == ">>":
        return frame.emit(f"ashr i64 {number}, {bounded}")
    result = frame.emit(f"shl i64 {number}, {bounded}")
    if frame.routine.is_checked:
        is_lost = frame.emit(f"icmp ne i64 {frame.emit(f'ashr i64 {result}, {bounded}')}, {number}")
        is_far = frame.emit(f"icmp sgt i64 {count}, 63")
        is_far = frame.emit(f"and i1 {is_far}, {frame.emit(f'icmp ne i64 {number}, 0')}")
        frame.trap_if(frame.emit(f"or i1 {is_lost}, {is_far}"), OVERFLOW, SMALLER_INTS)
    return result


def _of_floats(frame: Frame, symbol: str, left: Value, right: Value) -> Value | None:
    if symbol in _SUMS:
        one, other = float_word(frame, left), float_word(frame, right)
        return Value(FLOAT, [frame.emit(f"f{_SUMS[symbol]} double {one}, {other}")])
    if symbol not in _COMPARISONS:
        return None
    one, other = float_word(frame, left), float_word(frame, right)
    for each in (left, right):
        # Python compares an int with a float exactly. Rounding matters only if it makes them equal.
        is_small = isinstance(each.type, Const) and abs(each.type.value) <= _EXACT
        if each.type.kind is int and frame.routine.is_checked and not is_small:
            shifted = frame.emit(f"add i64 {frame.int_word(each)}, {_EXACT}")
            is_large = frame.emit(f"icmp ugt i64 {shifted}, {2 * _EXACT}")
            is_equal = frame.emit(f"fcmp oeq double {one}, {other}")
            is_unsure = frame.emit(f"and i1 {is_large}, {is_equal}")
            frame.trap_if(is_unsure, "compares a float with an int beyond 2**53", "Use math.inf.")
    return frame.boolean(f"fcmp {_FLOAT_COMPARISONS[symbol]} double {one}, {other}")


def float_word(frame: Frame, number: Value) -> str:
    if isinstance(number.type, Const):
        return double(float(number.type.value))
    if number.type is FLOAT:
        return number.words[0]
    return frame.emit(f"sitofp i64 {number.words[0]} to double")


def unary(frame: Frame, symbol: str, number: Value) -> Value:
    if number.type is FLOAT:
        if symbol == "~":
            frame.throw(TypeError)
        return (
            Value(FLOAT, [frame.emit(f"fneg double {number.words[0]}")])
            if symbol == "-"
            else number
        )
    word = number.words[0]
    if symbol == "~":
        return Value(INT, [frame.emit(f"xor i64 {word}, -1")])
    return Value(INT, [_sum(frame, "sub", "0", word) if symbol == "-" else word])
