"""Installed as users install it, outside the checkout, it solves a user's game."""

import json
import shutil
import subprocess
import sys
import venv

import pytest
from conftest import ROOT
from test_contract import NIM

pytestmark = pytest.mark.install


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_solves_a_users_game(source, tmp_path, write):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("outply-*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(shutil.which("pip", path=scripts), "install", package, cwd=tmp_path)
    write("my_game.py", NIM)
    command = shutil.which("outply", path=scripts), "solve", "my_game.py", "--json"
    answer = json.loads(run(*command, cwd=tmp_path))
    assert (answer["move"], answer["value"], answer["compiled"]) == ([0, 2], 1, True)
