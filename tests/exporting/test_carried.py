"""Python programs that carry a compiled game, alone and in a PyInstaller bundle."""

import os
import subprocess
import sys

import pytest
from conftest import oracle
from inputs import NIM

PROGRAM = """
    import sys
    from pathlib import Path

    import outply
    from my_game import Nim

    outply.use_compiled(Path(__file__).parent / "compiled")
    for options in ({"nodes": 500}, {"depth": 3}):
        print(outply.search(Nim().after((0, 1)), **options).compiled, end=" ")
    print("outply.native.compiler.driver" in sys.modules)
    if sys.argv[1:]:
        print(outply.search(outply.load("connect4"), depth=2).compiled)
"""


@pytest.fixture
def carrying(write, cli, tmp_path):
    done = cli("export", write("my_game.py", NIM), "--to", "python", "-o", tmp_path / "compiled")
    assert not done.returncode, done.stderr
    return write("main.py", PROGRAM)


def test_a_carried_game_needs_no_compiler(carrying, python, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for name in ("main.py", "my_game.py", "compiled"):
        (tmp_path / name).rename(elsewhere / name)
    done = python(elsewhere / "main.py", OUTPLY_CACHE_DIR=str(tmp_path / "empty"))
    assert done.stdout.split() == ["True", "True", "False"], done.stderr
    objects = b"".join(each.read_bytes() for each in (elsewhere / "compiled").iterdir())
    assert tmp_path.name.encode() not in objects
    assert b"\xc5\xf8\x77" not in objects  # vzeroupper, which any code with AVX has.


@pytest.mark.install
def test_a_pyinstaller_bundle_searches(carrying, tmp_path):
    oracle("PyInstaller")
    command = [sys.executable, "-m", "PyInstaller", "main.py", "--add-data", "compiled:compiled"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    environment = {**os.environ, "OUTPLY_CACHE_DIR": str(tmp_path / "empty"), "PYTHONPATH": ""}
    bundle = [tmp_path / "dist" / "main" / "main", "and a game that is not carried"]
    printed = subprocess.check_output(bundle, env=environment, text=True)
    assert printed.split() == ["True", "True", "False", "True"]
