"""The manual's examples run and print what it says, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from conftest import ROOT

import outply
from outply.cli.app import application

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [(language, text) for language, text in found if language in languages]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pages_with("pycon")
def test_python_examples(page):
    namespace = {"__name__": "example"}
    for language, text in blocks(page, "python", "pycon"):
        if language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        else:
            example = doctest.DocTestParser().get_doctest(text, namespace, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            failed, attempted = runner.run(example, clear_globs=False)
            assert attempted and not failed
            namespace = example.globs


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pages_with("console")
def test_shell_examples(page):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for _, text in blocks(page, "console"):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            environment = {**os.environ, "PATH": path}
            printed = subprocess.check_output(
                command, shell=True, text=True, cwd=ROOT, env=environment
            )
            assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), (
                printed
            )


def test_links():
    for page in PAGES:
        for target in re.findall(r'\]\((?!http)([^)#"]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)


def test_the_reference_has_every_public_name_and_command():
    def words(page):
        return set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", page.read_text("utf-8")))))

    members = {name for name in vars(outply.Game) if not name.startswith("_")}
    errors = {name for name in outply.__all__ if name.endswith("Error")}
    assert (members | set(outply.__all__)) - errors <= words(DOCS / "reference/interface.md")
    assert errors - {"OutplyError"} <= words(DOCS / "guides/searching.md")
    assert set(typer.main.get_command(application()).commands) <= words(
        DOCS / "reference/interface.md"
    )
