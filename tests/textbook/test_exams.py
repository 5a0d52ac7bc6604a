"""Exams: LaTeX, ties, even difficulty, and a variant for each student."""

import csv
import subprocess

import oracles
import pytest
import trees
from conftest import program
from inputs import HOSTILE
from trees import NINE

import outply
from outply.formats import roster

AWKWARD = [r"\input{x} $_&#%^~", "José Łukasz Straße", "=1+1", "<b>--", "李明"]


def compiled(path):
    """The text of the PDF."""
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, errors="replace")
    assert not done.returncode and "Missing character" not in done.stdout, done.stdout[-2000:]
    command = [program("pdftotext"), path.with_suffix(".pdf"), "-"]
    return subprocess.check_output(command, encoding="utf-8")


def test_every_kind_of_picture_compiles(tmp_path):
    outply.explain(NINE).save(tmp_path / "whole.tex")
    assert "Leaves pruned: 2" in compiled(tmp_path / "whole.tex")
    traces = [
        outply.explain(HOSTILE),
        outply.explain({"root": {name: [1, -2] for name in AWKWARD}}),
        outply.explain("[4, chance(1/4: 12, 3/4: [8, 2])]"),
        outply.explain(outply.load("tictactoe", "XO..O...X"), depth=2),
        outply.explain("kuhn"),
        outply.explain(NINE, algorithm="mcts"),
    ]
    outply.explain(NINE).save(tmp_path / "blank.tikz", blank=True)
    body = "\n\n".join([r"\input{blank.tikz}", *(trace.tikz() for trace in traces)])
    head = r"\documentclass{article}\usepackage{tikz}\begin{document}"
    (tmp_path / "own.tex").write_text(head + body + r"\end{document}", encoding="utf-8")
    text = compiled(tmp_path / "own.tex")
    assert "[bold]x[/]" in text and "input{x}" in text and "[U+674E]" in text


def test_each_student_gets_a_sheet_of_equal_work(tmp_path):
    options = {"branching": "2-3", "leaves": range(-9, 10), "ties": True, "seed": 4}
    made = outply.exercises(2, students=AWKWARD, **options)
    assert len(set(map(str, made.trees))) == 10 and made.students[1:3] == AWKWARD[:2]
    assert len({(len(x.leaves_read), len(x.leaves_pruned), len(x.steps)) for x in made}) == 1
    assert made.trees == outply.exercises(2, students=[*AWKWARD, "Late"], **options).trees[:10]
    for tree, trace in zip(made.trees, made, strict=True):
        assert trace.value == oracles.tree_value(tree, True) and min(trees.leaves_of(tree)) < 0
        assert trace.leaves_pruned != outply.explain(tree, strict=True).leaves_pruned
    made.save(tmp_path)
    sheet, key = compiled(tmp_path / "sheet.tex"), compiled(tmp_path / "key.tex")
    assert sheet.count("Name:") == key.count("Name:") == 5 and "input{x}" in sheet
    assert "cannot matter" in key and "cannot matter" not in sheet
    assert "&lt;b&gt;--" in made.sheet() and not list(tmp_path.glob("exercise-*"))
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file))[4]["student"] == "'=1+1"
    made.save(tmp_path)
    with pytest.raises(outply.OptionError, match="another exam's"):
        outply.exercises(1, students=["Late"]).save(tmp_path)


def test_strict_exercises_depend_on_it_where_they_can():
    for tree in outply.exercises(20, depth=4, strict=True, seed=1).trees:
        assert outply.explain(tree, strict=True).leaves_pruned != outply.explain(tree).leaves_pruned
    assert outply.exercises(depth=2, strict=True)[0].leaves_pruned


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nBo Wu\n",
        '# Section 2\r\n\r\n  Ann  Lee \r\n"Bo Wu"\r\n',
        "NAME\nAnn Lee\nBo Wu",
        "Class list, 2027\n\nFirst Name;Grade;Last name\nAnn;A;Lee\n;;\nBo;B;Wu\n",
        'Section\tStudent\n1\tAnn Lee\n2\t"Bo Wu"\n',
    ],
)
def test_a_list_of_students_as_people_save_it(text, tmp_path):
    (tmp_path / "list.csv").write_text(text, encoding="utf-16")
    assert roster.names_of(tmp_path / "list.csv") == ["Ann Lee", "Bo Wu"]
    assert roster.names_of(["Lee, Ann", "Lee, Ann"]) == ["Lee, Ann", "Lee, Ann (2)"]


def test_a_notebook_has_a_still_picture_where_frames_are_removed():
    trace = outply.explain(NINE)
    assert trace._repr_svg_() == trace.svg() and "data:image/svg+xml" in trace._repr_html_()
