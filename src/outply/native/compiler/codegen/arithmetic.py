"""Arithmetic on ints and floats. What takes more than a few instructions is in `lib.numbers`."""

from outply.native.compiler.codegen.builder import Value, double, known
from outply.native.compiler.codegen.frame import Frame
from outply.native.compiler.typing import widths
from outply.native.compiler.typing.types import BOOL, FLOAT, INTS, Const, bits_of
from outply.native.compiler.typing.widths import WORD

NUMBERS = (int, bool, float)

_OVERFLOW = f"has an int that outgrows {widths.WIDEST - 1:,} bits and a sign"
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_FLOAT_COMPARISONS = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}
_SUMS = {"+": "add", "-": "sub", "*": "mul"}
_BITS = {"&": "and", "|": "or", "^": "xor"}
_EXACT = 1 << 53


def binary(frame: Frame, symbol: str, left: Value, right: Value) -> Value | None:
    """None if the library must do it."""
    if float in (left.type.kind, right.type.kind):
        return _of_floats(frame, symbol, left, right)
    bits = max(bits_of(left.type), bits_of(right.type))
    if bits > WORD and not (frame.routine.is_checked or frame.routine.is_library):
        remedy = "Remove unsigned_ints and runtime_checks from the class."
        frame.block("has an int of more than 64 bits, where ints wrap", remedy)
    if symbol in ("<<", ">>"):
        return _shift(frame, symbol, left, right)
    if symbol in _SUMS:
        return _sum(frame, symbol, left, right, bits)
    one, other = _whole(frame, left, bits), _whole(frame, right, bits)
    if symbol in _COMPARISONS:
        return frame.boolean(f"icmp {_COMPARISONS[symbol]} i{bits} {one}, {other}")
    if symbol in _BITS:
        result = frame.emit(f"{_BITS[symbol]} i{bits} {one}, {other}")
        if left.type.kind is right.type.kind is bool:
            return Value(BOOL, [result])
        masks = [bits_of(x.type) for x in (left, right) if symbol == "&" and _least(x) >= 0]
        return _split(frame, result, bits, min(masks, default=bits))
    if symbol in ("//", "%") and (amount := _least(right)) > 0 and amount.bit_count() == 1:
        if symbol == "//":
            return _split(frame, frame.emit(f"ashr i{bits} {one}, {amount.bit_length() - 1}"), bits)
        result = frame.emit(f"and i{bits} {one}, {amount - 1}")
        return _split(frame, result, bits, widths.of_int(amount - 1))
    return _divide(frame, symbol, left, right, bits) if symbol in ("//", "%") else None


def _least(number: Value) -> int:
    """A constant's value, and else -1."""
    return int(number.type.value) if isinstance(number.type, Const) else -1


def _whole(frame: Frame, number: Value, bits: int) -> str:
    """As one LLVM integer of this width, which is no less than its own."""
    if isinstance(number.type, Const):
        return str(int(number.type.value))
    own = bits_of(number.type)
    whole = _resized(frame, "zext", number.words[0], WORD, own)
    for at, word in enumerate(number.words[1:], 1):
        part = frame.emit(f"shl i{own} {_resized(frame, 'zext', word, WORD, own)}, {WORD * at}")
        whole = frame.emit(f"or i{own} {whole}, {part}")
    return _resized(frame, "sext", whole, own, bits)


def _resized(frame: Frame, how: str, number: str, bits: int, wanted: int) -> str:
    return number if bits == wanted else frame.emit(f"{how} i{bits} {number} to i{wanted}")


def _split(frame: Frame, whole: str, bits: int, kept: int = 0) -> Value:
    """The reverse of `_whole`. The number is known to fit the width that is `kept`."""
    shifts = range(0, kept or bits, WORD)
    parts = (frame.emit(f"lshr i{bits} {whole}, {at}") if at else whole for at in shifts)
    return Value(INTS[kept or bits], [_resized(frame, "trunc", x, bits, WORD) for x in parts])


def _site(frame: Frame, symbol: str) -> str:
    if not frame.routine.is_library and symbol == "<<":
        return widths.SHIFTS
    within = f"{frame.routine.code.co_qualname} {frame.at}" if frame.routine.is_library else ""
    return f"{frame.place} {within}"


def _require_fit(frame: Frame, overflows: str, site: str, bits: int) -> None:
    frame.trap_if(overflows, _OVERFLOW, "Mask its high bits away.", site=site, bits=bits)


def _narrowed(frame: Frame, whole: str, room: int, site: str, bits: int) -> Value:
    """A result that was worked out with more room than it may take."""
    kept = _resized(frame, "sext", _resized(frame, "trunc", whole, room, bits), bits, room)
    _require_fit(frame, frame.emit(f"icmp ne i{room} {kept}, {whole}"), site, bits)
    return _split(frame, whole, room, bits)


def _sum(frame: Frame, symbol: str, left: Value, right: Value, bits: int) -> Value:
    name, site = _SUMS[symbol], _site(frame, symbol) if frame.routine.is_checked else ""
    bits = max(bits, frame.unit.widths.get(site, WORD))
    room = bits if bits == WORD or not site else 2 * bits if symbol == "*" else bits + WORD
    one, other = _whole(frame, left, room), _whole(frame, right, room)
    if not site or room > bits:
        whole = frame.emit(f"{name} i{room} {one}, {other}")
        return _narrowed(frame, whole, room, site, bits) if site else _split(frame, whole, bits)
    pair = frame.emit(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {one}, i64 {other})")
    _require_fit(frame, frame.emit(f"extractvalue {{i64, i1}} {pair}, 1"), site, bits)
    return _split(frame, frame.emit(f"extractvalue {{i64, i1}} {pair}, 0"), bits)


def _shift(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    is_checked, count, bits = frame.routine.is_checked, frame.int_word(right), bits_of(left.type)
    site = _site(frame, symbol) if is_checked and symbol == "<<" else ""
    bits = max(bits, frame.unit.widths.get(site, WORD))
    number, kind = _whole(frame, left, bits), f"i{bits}"
    if is_checked and _least(right) < 0:
        frame.rarely(frame.emit(f"icmp slt i64 {count}, 0"), lambda: frame.throw(ValueError))
    wraps = symbol == "<<" and not is_checked and frame.routine.is_written_as_rules
    if frame.routine.is_unsigned or wraps:
        shifted = frame.emit(f"{'lshr' if symbol == '>>' else 'shl'} i64 {number}, {count}")
        is_near = frame.emit(f"icmp ult i64 {count}, 64")
        return _split(frame, frame.emit(f"select i1 {is_near}, i64 {shifted}, i64 0"), bits)
    if is_checked or bits > WORD or symbol == ">>":
        bounded = frame.emit(f"call i64 @llvm.umin.i64(i64 {count}, i64 {bits - 1})")
    else:
        bounded = frame.emit(f"and i64 {count}, 63")
    bounded = _resized(frame, "zext", bounded, WORD, bits)
    result = frame.emit(f"{'ashr' if symbol == '>>' else 'shl'} {kind} {number}, {bounded}")
    if site and _least(left) > 0:
        most = bits - 1 - _least(left).bit_length()
        _require_fit(frame, frame.emit(f"icmp sgt i64 {count}, {most}"), site, bits)
    elif site:
        back = frame.emit(f"ashr {kind} {result}, {bounded}")
        is_lost = frame.emit(f"icmp ne {kind} {back}, {number}")
        is_far = frame.emit(f"icmp sge i64 {count}, {bits}")
        is_far = frame.emit(f"and i1 {is_far}, {frame.emit(f'icmp ne {kind} {number}, 0')}")
        _require_fit(frame, frame.emit(f"or i1 {is_lost}, {is_far}"), site, bits)
    return _split(frame, result, bits)


def _divide(frame: Frame, symbol: str, left: Value, right: Value, bits: int) -> Value:
    """Rounding down, as Python does."""
    site, divisor = _site(frame, symbol), _least(right)
    bits = max(bits, frame.unit.widths.get(site, WORD) if frame.routine.is_checked else WORD)
    one, other, kind = _whole(frame, left, bits), _whole(frame, right, bits), f"i{bits}"
    if divisor <= 0:
        is_zero = frame.emit(f"icmp eq {kind} {other}, 0")
        frame.rarely(is_zero, lambda: frame.throw(ZeroDivisionError))
        is_least = frame.emit(f"icmp eq {kind} {one}, {-1 << bits - 1}")
        is_negating = frame.emit(f"icmp eq {kind} {other}, -1")
        _require_fit(frame, frame.emit(f"and i1 {is_least}, {is_negating}"), site, bits)
    quotient = frame.emit(f"sdiv {kind} {one}, {other}")
    remainder = frame.emit(f"sub {kind} {one}, {frame.emit(f'mul {kind} {quotient}, {other}')}")
    signs = remainder if divisor > 0 else frame.emit(f"xor {kind} {remainder}, {other}")
    is_short = frame.emit(f"icmp slt {kind} {signs}, 0")
    is_short = frame.emit(f"and i1 {is_short}, {frame.emit(f'icmp ne {kind} {remainder}, 0')}")
    if symbol == "//":
        lower = frame.emit(f"sub {kind} {quotient}, {frame.emit(f'zext i1 {is_short} to {kind}')}")
        return _split(frame, lower, bits)
    extra = frame.emit(f"select i1 {is_short}, {kind} {other}, {kind} 0")
    return _split(frame, frame.emit(f"add {kind} {remainder}, {extra}"), bits, bits_of(right.type))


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
            size = frame.emit(f"call double @llvm.fabs.f64(double {one})")
            is_large = frame.emit(f"fcmp oge double {size}, {double(float(_EXACT))}")
            is_equal = frame.emit(f"fcmp oeq double {one}, {other}")
            is_unsure = frame.emit(f"and i1 {is_large}, {is_equal}")
            frame.trap_if(is_unsure, "compares a float with an int beyond 2**53", "Use math.inf.")
    return frame.boolean(f"fcmp {_FLOAT_COMPARISONS[symbol]} double {one}, {other}")


def float_word(frame: Frame, number: Value) -> str:
    if isinstance(number.type, Const):
        return double(float(number.type.value))
    if number.type is FLOAT:
        return number.words[0]
    if bits_of(number.type) > WORD:
        return frame.call(known(float), number).words[0]
    return frame.emit(f"sitofp i64 {frame.int_word(number)} to double")


def unary(frame: Frame, symbol: str, number: Value) -> Value | None:
    if number.type is not FLOAT:
        operator, constant = {"~": ("^", -1), "-": ("-", 0), "+": ("|", 0)}[symbol]
        return binary(frame, operator, Value(Const(constant)), number)
    if symbol == "-":
        return Value(FLOAT, [frame.emit(f"fneg double {number.words[0]}")])
    return number if symbol == "+" else None
