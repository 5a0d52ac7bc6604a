"""Exports to C: the example is built and run here, and the other targets' objects are read."""

import ctypes
import re
import subprocess

import pytest
from conftest import ROOT, program

import outply
from outply.exporting import c
from outply.exporting.module import Module
from outply.exporting.recipe import Recipe

FORMATS = {
    "linux": "elf64",
    "android": "elf64",
    "windows": "COFF",
    "macos": "Mach-O",
    "ios": "Mach-O",
}
UNDEFINED = r"\bType: Undef|Section: (Undefined|IMAGE_SYM_UNDEFINED)"
FROM_THE_SYSTEM = {"clock_gettime", "QueryPerformanceCounter", "QueryPerformanceFrequency"}
FROM_THE_SYSTEM |= {"memset", "memcpy", "memmove", "bzero", "chkstk", "chkstk_darwin", "fltused"}
FROM_THE_SYSTEM |= {"log", "floor", "trunc", "fmod"}


def test_the_example_plays_as_python_does(tmp_path):
    compiler, state = program("cc"), outply.load("tictactoe")
    outply.export(state, tmp_path, to="c")
    outply.exporting._write(tmp_path, {"engine.o": (tmp_path / "engine.o").read_bytes()})
    (tmp_path / "mine.h").write_text("int mine;")
    with pytest.raises(outply.OptionError, match=r"mine\.h is not as an export left it"):
        outply.exporting._write(tmp_path, {"engine.o": b"", "mine.h": b""})
    source, flags = ROOT / "examples" / "exported" / "play.c", ["-lm", "-Wall", "-Werror", "-I."]
    subprocess.check_call([compiler, source, "engine.o", *flags, "-o", "play"], cwd=tmp_path)
    moves = []
    while not state.is_over():
        moves.append(outply.search(state, nodes=5000, seed=1, tables=False).move)
        state = state.after(moves[-1])
    printed = subprocess.check_output(tmp_path / "play", text=True)
    assert printed.split() == [*map(str, moves), "Utility:", "0"]

    subprocess.check_call([compiler, "-shared", "engine.o", "-lm", "-o", "engine.so"], cwd=tmp_path)
    engine = ctypes.CDLL(tmp_path / "engine.so")
    engine.engine_error.restype = engine.engine_move.restype = ctypes.c_char_p
    size = int(re.search(r"\(size_t\)(\d+)", (tmp_path / "engine.h").read_text())[1]) + (1 << 20)
    one, other = (ctypes.create_string_buffer(b"\xa5" * size) for _ in range(2))
    assert [engine.engine_open(one, ctypes.c_size_t(x)) for x in (10, 1 << 20)] == [-5, -5]
    assert b"too little memory" in engine.engine_error(one)
    assert [engine.engine_open(x, ctypes.c_size_t(size)) for x in (one, other)] == [0, 0]
    assert (engine.engine_play(one, 4), engine.engine_play(one, 8)) == (0, -2)
    assert (engine.engine_move(one, 8), engine.engine_move(other, 8)) == (None, b"8")
    limits, result = (ctypes.c_double * 6)(0.05), (ctypes.c_int64 * 5)()
    assert engine.engine_search(one, None, None) == -3
    assert engine.engine_search(one, limits, result) == 0
    assert engine.engine_move(one, result[0]) in b"0268"  # Only a corner holds the draw.


def test_every_target_has_its_format_and_needs_only_the_c_library(tmp_path):
    reader, state = program("llvm-readobj"), outply.load("pig")
    text = Module(state, Recipe(state, "expectiminimax"), {}).text
    for target in c.TARGETS:
        (path := tmp_path / target).write_bytes(c.compiled(text, target, "pig"))
        found = subprocess.check_output([reader, "--symbols", "--sections", path], text=True)
        system, processor = target.split("-")
        assert f"Format: {FORMATS[system]}" in found
        assert f"Arch: {processor.replace('arm', 'aarch')}" in found
        symbols = re.findall(r"Symbol \{\s+Name: _*(\w+)([^}]*)", found)
        lacking = {name for name, rest in symbols if re.search(UNDEFINED, rest)}
        assert lacking <= FROM_THE_SYSTEM and {"pig_open", "pig_search"} <= dict(symbols).keys()
