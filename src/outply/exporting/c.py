"""An export as an object file, with a C function for each call."""

import platform
import re
import sys

from outply.errors import OptionError
from outply.exporting.lib import calls
from outply.exporting.lib.session import BAD_ARGUMENT, CODES, OUT_OF_MEMORY, STACK_BYTES
from outply.native import object_loader
from outply.native.compiler import driver

TARGETS = {
    "linux-x86_64": "x86_64-unknown-linux-gnu",
    "linux-arm64": "aarch64-unknown-linux-gnu",
    "windows-x86_64": "x86_64-pc-windows-msvc",
    "windows-arm64": "aarch64-pc-windows-msvc",
    "macos-x86_64": "x86_64-apple-macosx11.0",
    "macos-arm64": "arm64-apple-macosx11.0",
    "android-x86_64": "x86_64-unknown-linux-android21",
    "android-arm64": "aarch64-unknown-linux-android21",
    "ios-x86_64": "x86_64-apple-ios14.0-simulator",
    "ios-arm64": "arm64-apple-ios14.0",
}
_SPELLINGS = {"x86-64": "x86_64", "amd64": "x86_64", "x64": "x86_64", "aarch64": "arm64"}
_SPELLINGS |= {"darwin": "macos", "win32": "windows"}

_FUNCTIONS: dict[str, tuple[int, str, *tuple[str, ...]]] = {
    "reset": (calls.RESET, "i32"),
    "play": (calls.PLAY, "i32", "i32"),
    "undo": (calls.UNDO, "i32"),
    "search": (calls.SEARCH, "i32", "ptr", "ptr"),
    "utility": (calls.UTILITY, "i32", "ptr"),
    "turn": (calls.GET_TURN, "i32"),
    "is_over": (calls.IS_OVER, "i32"),
    "move_count": (calls.GET_MOVE_COUNT, "i32"),
    "error": (calls.ERROR, "ptr"),
    "moves": (calls.MOVES, "ptr"),
    "move": (calls.MOVE, "ptr", "i32"),
    "move_names": (calls.MOVE_NAMES, "ptr"),
    "odds": (calls.ODDS, "ptr"),
    "fields": (calls.FIELDS, "ptr"),
    "text": (calls.TEXT, "ptr", "i32"),
    "grid": (calls.GRID, "ptr"),
    "move_cells": (calls.MOVE_CELLS, "ptr"),
}
"""Each one's kind of request, its result, and its parameters after the game."""
_OPEN = f"""define i32 @$open(ptr %game, i64 %bytes) nounwind {{
  %place = ptrtoint ptr %game to i64
  %is.odd = trunc i64 %place to i3
  %is.aligned = icmp eq i3 %is.odd, 0
  %is.given = icmp ne ptr %game, null
  %is.large = icmp sge i64 %bytes, 4096
  %is.there = and i1 %is.given, %is.large
  %is.fit = and i1 %is.there, %is.aligned
  br i1 %is.fit, label %open, label %refuse
open:
  %answer = call i64 @outply.call(ptr %game, i64 {calls.OPEN}, i64 %bytes, i64 {STACK_BYTES})
  %code = trunc i64 %answer to i32
  ret i32 %code
refuse:
  %why = select i1 %is.there, i32 {CODES[BAD_ARGUMENT]}, i32 {CODES[OUT_OF_MEMORY]}
  ret i32 %why
}}"""
_CLOCK = """define internal double @outply.now() nounwind {{
  %first = alloca [2 x i64]
  %second = getelementptr i64, ptr %first, i64 1
  {}
  %whole = load i64, ptr %first
  %other = load i64, ptr %second
  %a = sitofp i64 %whole to double
  %b = sitofp i64 %other to double
  {}
  ret double %seconds
}}
{}"""
_WINDOWS_CLOCK = _CLOCK.format(
    "call i32 @QueryPerformanceCounter(ptr %first) "
    "call i32 @QueryPerformanceFrequency(ptr %second)",
    "%seconds = fdiv double %a, %b",
    "declare i32 @QueryPerformanceCounter(ptr) declare i32 @QueryPerformanceFrequency(ptr)",
)


def target_named(name: str | None) -> str:
    """By default, this machine's."""
    text = (name or f"{sys.platform}-{platform.machine()}").strip().lower()
    text = re.sub("|".join(_SPELLINGS), lambda found: _SPELLINGS[found[0]], text)
    text = next((each for each, triple in TARGETS.items() if triple == name), text)
    if text not in TARGETS:
        raise OptionError(
            f"There is no target {name or text!r}. Choose from: {', '.join(TARGETS)}."
        )
    return text


def compiled(text: str, target: str, prefix: str) -> bytes:
    functions = (_function(name, *shape) for name, shape in _FUNCTIONS.items())
    shell = "\n".join([_OPEN, *functions]).replace("@$", f"@{prefix}_")
    text = text.replace("define i64 @outply.call", "define internal i64 @outply.call")
    machine = object_loader.foreign_machine(TARGETS[target])
    return driver.object_code("\n".join([text, shell, _clock(TARGETS[target])]), machine)


def _clock(triple: str) -> str:
    if "windows" in triple:
        return _WINDOWS_CLOCK
    monotonic = 6 if "apple" in triple else 1
    return _CLOCK.format(
        f"call i32 @clock_gettime(i32 {monotonic}, ptr %first)",
        "%part = fdiv double %b, 1.0e9 %seconds = fadd double %a, %part",
        "declare i32 @clock_gettime(i32, ptr)",
    )


def _function(name: str, kind: int, result: str, *parameters: str) -> str:
    listed = "".join(f", {each} %p{at}" for at, each in enumerate(parameters))
    lines = [f"define {result} @${name}(ptr %game{listed}) nounwind {{"]
    for at, each in enumerate(parameters):
        lines.append(f"%a{at} = {'ptrtoint' if each == 'ptr' else 'sext'} {each} %p{at} to i64")
    first, second, *_ = *(f"%a{at}" for at in range(len(parameters))), "0", "0"
    lines.append(
        f"%answer = call i64 @outply.call(ptr %game, i64 {kind}, i64 {first}, i64 {second})"
    )
    if result == "ptr":  # An error's code becomes NULL. An address may have its top bit set.
        lines.append(f"%has.failed = icmp uge i64 %answer, {min(CODES.values())}")
        lines.append("%place = select i1 %has.failed, i64 0, i64 %answer")
        lines.append("%result = inttoptr i64 %place to ptr")
    else:
        lines.append("%result = trunc i64 %answer to i32")
    return "\n  ".join([*lines, f"ret {result} %result"]) + "\n}"
