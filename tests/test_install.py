"""Installed as users install it, outside the checkout and with no extras, every command works."""

import json
import shutil
import subprocess
import sys
import urllib.request
import venv

import pytest
import typer
from conftest import ROOT
from inputs import NIM
from serving import Server

from outply.cli.app import application

pytestmark = pytest.mark.install

COMMANDS = [
    ("games", "", "backgammon"),
    ("best my_game.py", "", "Best move: 0,2"),
    ("best backgammon --moves 31 --depth 1 --interpret", "", "Best move: 8/5 6/5"),
    ("perft my_game.py 1 --interpret", "", "12\n"),
    ("check my_game.py --playouts 5 --interpret", "", "no faults"),
    ("play my_game.py", "0,2\nquit\n", "MIN plays"),
    ("match my_game.py engine random --games 2", "", "engine against random"),
    ("tournament tictactoe ada.py random", "", "ada"),
    ("grade ada.py:alphabeta", "", "Right"),
    ("rollout my_game.py --games 5 --interpret", "", "over 5 games"),
    ("export kuhn", "", "EFG 2 R"),
    ("export tictactoe --to wasm --algorithm alphabeta -o engine", "", "engine.wasm"),
    ("explain [[3,12,8],[2,4,6]] -o steps.html", "", ""),
    ("why my_game.py", "", "MAX plays 0,2"),
    ("costs [[3,12,8],[2,4,6]]", "", "minimax"),
    ("count tictactoe", "", "255,168"),
    ("exercises -o practice", "", ""),
    ("match my_game.py random random --games 2 -o games.jsonl", "", "random"),
    ("analyze games.jsonl --game my_game.py", "", "Game 2"),
    ("tables build my_game.py --tables tables --interpret", "", "positions"),
    ("train examples/othello.py --games 2 --rounds 1 --nodes 2 --interpret", "", "Wrote"),
    ("uci", "uci\nquit\n", "uciok"),
    ("gtp", "name\nquit\n", "= outply"),
]
NEEDING_EXTRAS = [
    ("train my_game.py", '".[learn]"'),
    ("match my_game.py random random --cluster local", '".[cluster]"'),
    ("solve my_game.py --cluster local", '".[cluster]"'),
]


def run(*command, cwd, stdin="", status=0):
    pipes = {"input": stdin, "capture_output": True, "text": True}
    done = subprocess.run(list(map(str, command)), cwd=cwd, **pipes)
    assert done.returncode == status, (command, done.stderr)
    return done.stderr if status else done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_every_command_works_or_names_its_extra(source, tmp_path, write):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("outply-*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(shutil.which("pip", path=scripts), "install", package, cwd=tmp_path)
    program, game = shutil.which("outply", path=scripts), write("my_game.py", NIM)
    write("examples/othello.py", (ROOT / "examples" / "othello.py").read_text("utf-8"))
    shutil.copy(ROOT / "examples" / "class" / "ada.py", tmp_path)
    assert list((tmp_path / "env").glob("**/outply/py.typed"))

    answer = json.loads(run(program, "solve", game, "--json", cwd=tmp_path))
    assert (answer["move"], answer["value"], answer["compiled"]) == ([0, 2], 1, True)
    for words, stdin, wanted in COMMANDS:
        assert wanted in run(program, *words.split(), cwd=tmp_path, stdin=stdin)
    assert "<script" in (tmp_path / "steps.html").read_text("utf-8")
    assert (tmp_path / "practice" / "key.html").exists()
    for words, extra in NEEDING_EXTRAS:
        assert f"pip install {extra}" in run(program, *words.split(), cwd=tmp_path, status=2)
    with Server(game, program=[program]) as server:
        assert server.ask("move", game="my_game")["move_name"] == "0,2"
        with urllib.request.urlopen(f"{server.url}main.js") as script:
            assert script.headers.get_content_type() == "text/javascript"
    tried = {words.split()[0] for words, _, _ in COMMANDS} | {"solve", "serve"}
    assert tried == set(typer.main.get_command(application()).commands)
