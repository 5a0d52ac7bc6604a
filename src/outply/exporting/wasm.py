"""An export as WebAssembly. LLVM's object runs as it is, so no linker is needed."""

import re
from collections.abc import Iterator
from pathlib import Path

from outply.native import object_loader
from outply.native.compiler import driver

_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint,+mutable-globals"
_CUSTOM, _CODE = 0, 10
_HAS_ADDEND = 3, 4, 5
_PADDED = {0: False, 1: True, 3: False, 4: True, 6: False, 7: False, 20: False}
"""The kinds of relocation in code, and whether each is of a number with a sign."""


def compiled(text: str) -> bytes:
    text = re.sub(
        r"(?m)^(@\w+ = internal constant) \[\d+ x i64\] \[(.*ptrtoint.*)\]", _narrowed, text
    )
    text = text.replace("@llvm.smul.with.overflow.i64(", "@outply.multiply(")
    text = re.sub(r"(?m)^(define i64 @outply.call.*) \{$", r'\1 "wasm-export-name"="call" {', text)
    support = (Path(__file__).parent / "static" / "wasm.ll").read_text(encoding="ascii")
    machine = object_loader.foreign_machine("wasm32-unknown-unknown", _FEATURES)
    return _stripped(driver.object_code(f"{support}\n{text}", machine))


def _narrowed(found: re.Match[str]) -> str:
    """A pointer fills half of its word."""
    kinds, parts = list[str](), list[str]()
    for pointer, number in re.findall(r"i64 ptrtoint \((.*?) to i64\)|(i64 -?\d+)", found[2]):
        kinds += ("ptr", "i32") if pointer else ("i64",)
        parts += (pointer, "i32 0") if pointer else (number,)
    return f"{found[1]} {{{', '.join(kinds)}}} {{{', '.join(parts)}}}"


def _number(data: bytes, at: int) -> tuple[int, int]:
    """In LEB128. Returns its end too."""
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128:
            return value, at


def _encoded(value: int, has_sign: bool = False) -> bytes:
    """It is not negative."""
    count = max(-(-(value.bit_length() + has_sign) // 7), 1)
    return bytes(value >> 7 * at & 127 | 128 * (at < count - 1) for at in range(count))


def _sections(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 8
    while at < len(data):
        size, start = _number(data, at + 1)
        yield data[at], data[start : (at := start + size)]


def _stripped(data: bytes) -> bytes:
    """Without what only a linker reads, and without the room that it would write in."""
    sections = list(_sections(data))
    notes = next(body for kind, body in sections if body.startswith(b"\nreloc.CODE"))
    kept = ((kind, _packed(body, notes) if kind == _CODE else body) for kind, body in sections)
    parts = (bytes([kind]) + _encoded(len(body)) + body for kind, body in kept if kind != _CUSTOM)
    return data[:8] + b"".join(parts)


def _packed(code: bytes, notes: bytes) -> bytes:
    count, at = _number(notes, _number(notes, 1 + notes[0])[1])
    padded = []
    for _ in range(count):
        kind, (place, at) = notes[at], _number(notes, at + 1)
        for _ in range(1 + (kind in _HAS_ADDEND)):
            at = _number(notes, at)[1]
        padded.append((place, _PADDED[kind]))
    padded.sort(reverse=True)
    count, at = _number(code, 0)
    packed = bytearray(_encoded(count))
    while at < len(code):
        size, at = _number(code, at)
        body, end = bytearray(), at + size
        while padded and padded[-1][0] < end:
            place, has_sign = padded.pop()
            value, after = _number(code, place)
            body += code[at:place] + (
                code[place:after] if value >> 31 else _encoded(value, has_sign)
            )
            at = after
        body += code[at : (at := end)]
        packed += _encoded(len(body)) + body
    return bytes(packed)
