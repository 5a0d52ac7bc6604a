"""The still pictures, and the commands that write them."""

import itertools
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import trees
from conftest import ROOT, program
from inputs import HOSTILE, NAMES
from trees import NINE

import outply


def texts_of(svg):
    return [
        each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]


def test_the_slide_has_every_mark():
    texts = texts_of(outply.explain(NINE).svg())
    assert {"≤2", "[3, 2]", "[−∞, 3]", "α-cut"} <= set(texts) and texts.count("✂") == 3
    assert any("Leaves read: 7" in text and "Leaves pruned: 2" in text for text in texts)
    assert "β-cut" in texts_of(outply.explain(NINE, root="min").svg())


def test_names_stay_text():
    trace = outply.explain(HOSTILE)
    shown = [name.replace("\x1b", "\\x1b") for name in NAMES]
    drawn = subprocess.run(
        [program("dot"), "-Tsvg"], input=trace.dot().encode(), capture_output=True
    )
    assert not drawn.stderr
    for picture in (texts_of(trace.svg()), texts_of(drawn.stdout), trace.text()):
        assert all(name in picture for name in shown)
    assert "\x1b" not in trace.text()


def test_large_pictures_fold():
    trace = outply.explain(trees.uniform(4, 6, itertools.cycle(range(37))))
    assert len(texts_of(trace.svg())) < 500 < 4096 < len(texts_of(trace.svg(fold=False)))
    assert len(trace.text().splitlines()) < 200 and "leaves)" in trace.text()


def test_the_page_grows_linearly():
    def size(depth):
        tree = trees.uniform(3, depth, itertools.count())
        return len(outply.explain(tree, algorithm="minimax").html().encode()) / 3**depth

    assert size(8) < 1.1 * size(6)


def test_a_typed_tree_loads_no_compiler(python):
    script = (
        "import sys; from outply.cli.app import application; app = application();"
        f"app(['explain', '{NINE}', '-o', 'a.html', '-o', 'a.svg'], standalone_mode=False);"
        "print({'numpy', 'llvmlite', 'rich'} & set(sys.modules))"
    )
    assert python("-c", script).stdout.strip() == "set()"


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([str(NINE)], b""),
        (str(NINE).split(), b""),
        (["tree.py"], b""),
        (["-"], str(NINE).encode("utf-16")),
        ([], b"A\r\n B: 3 12 8\r\n C: 2 4 6\r\n D: 14 5 2\r\n"),
        (["3 12 8 2 4 6 14 5 2", "--branching", "3"], b""),
        (["-3 -12 -8 -2 -4 -6 -14 -5 -2", "--branching", "3,3", "--root", "MIN"], b""),
    ],
)
def test_the_command_takes_a_tree_from_anywhere(arguments, stdin, cli, write):
    write("tree.py", f"TREE = {NINE}  # homework")
    answer = json.loads(cli("explain", *arguments, "--json", stdin=stdin).stdout)
    assert (abs(answer["value"]), answer["move"]) == (3, 0)
    assert answer["leaves_read"] == [0, 1, 2, 3, 6, 7, 8]
    assert {"node", "alpha", "beta", "value", "reason"} <= answer["steps"][0].keys()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["[[1,2]"], "Line 1, column 7"),
        (["[1,2]", "--strcit"], "Did you mean '--strict'?"),
        (["[1,2]", "--order", "bset"], "Did you mean 'best'?"),
        (["[1,2]", "-o", "a.png"], ".svg"),
        (["[1,2]", "-o", "no/a.svg"], "Cannot write"),
        (["[[1],2]", "--depth", "1"], "only at its leaves"),
        (["tree.txt", "-o", "./tree.txt"], "is the input"),
        (["missing.txt"], "no file"),
        (["connect4", "--depth", "9", "-o", "a.svg"], "depth of 5 at most"),
    ],
)
def test_bad_input_gets_one_message(arguments, words, cli, write):
    write("tree.txt", "[1, 2]")
    done = cli("explain", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


def test_a_search_too_large_to_draw_gives_each_move(cli):
    answer = json.loads(
        cli("explain", "connect4", "--position", "4455", "--depth", 7, "--json").stdout
    )
    assert answer["move"] in (3, 6) and answer["plies"] == 3 and len(answer["moves"]) == 7


def test_the_manuals_pictures_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs" / "pictures" / "draw.py", tmp_path], check=True)
    drawn = {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.svg")}
    kept = {
        path.name: path.read_text("utf-8") for path in (ROOT / "docs" / "pictures").glob("*.svg")
    }
    assert drawn and drawn == kept, "run: python docs/pictures/draw.py"
