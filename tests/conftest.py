import importlib
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from outply.runtime import tree_runner

ROOT = Path(__file__).parent.parent
PATIENCE_MS = int(os.environ.get("OUTPLY_TEST_PATIENCE_MS", 200_000))
"""A game may have to compile."""
FIREFOX_ON_ABORT = "The operation was aborted. "
"""It may log this of a request that a reload cuts short. Chromium tells of any that we let slip."""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session", autouse=True)
def compile_cache(tmp_path_factory):
    """An empty cache for the run, which its parallel workers share; and no endgame tables."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OUTPLY_CACHE_DIR", os.environ.get("OUTPLY_TEST_CACHE", str(base / "cache")))
        patch.setenv("OUTPLY_TABLES_DIR", str(base / "no-tables"))
        yield


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_reaches_children():
    """A shell's background job ignores SIGINT, and the commands that tests start would too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=[False, True], ids=["compiled", "interpreted"])
def interpret(request):
    return request.param


@pytest.fixture
def eager_threads(monkeypatch):
    """Small searches would otherwise be over before a second thread joins."""
    monkeypatch.setattr(tree_runner, "SOLO_NODES", 0)


def lacking(reason):
    """Skips the test, except in CI, where a skip would hide that it never runs."""
    (pytest.fail if os.environ.get("OUTPLY_REQUIRE_TOOLS") else pytest.skip)(reason)


@pytest.fixture
def data():
    folder = Path(os.environ.get("OUTPLY_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        lacking(f"the public test files are not at {folder}; set OUTPLY_DATA")
    return folder


def program(*names):
    """The path of an outside program."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        lacking(f"{names[0]} is not installed")
    return path


def oracle(module):
    """Another library. Without it a test is skipped, except in CI."""
    if os.environ.get("OUTPLY_REQUIRE_TOOLS"):
        return importlib.import_module(module)
    return pytest.importorskip(module)


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def python(tmp_path):
    """Runs Python in a new process, in the test's folder."""

    def run(*arguments, stdin=b"", **environment):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **{name: str(value) for name, value in environment.items()}},
            timeout=300,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture
def cli(python):
    return lambda *arguments, **options: python("-m", "outply", *arguments, **options)


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    """Chromium, unless a test gives `firefox` as its parameter."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if getattr(request, "param", None) == "firefox":
            path, folder = program("firefox-esr", "firefox"), tmp_path_factory.mktemp("downloads")
            firefox = playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, downloads_path=folder
            )
            firefox.downloads = folder
            yield firefox
        else:
            path = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def server(tmp_path_factory, compile_cache):
    """With Kalah, which has no drawing code, and `pawns`, whose file a test may change."""
    from serving import PAWNS, Server

    path = tmp_path_factory.mktemp("served") / "pawns.py"
    path.write_text(PAWNS)
    with Server(ROOT / "examples" / "kalah.py", path) as running:
        running.pawns = path
        yield running


@pytest.fixture
def visit(browser, server):
    """The test fails on any error, dialog or foreign request that it has not taken out."""
    from playwright.sync_api import expect

    contexts, trouble = [], []
    expect.set_options(timeout=PATIENCE_MS)

    def open_page(link, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda report: trouble.append(str(report)))
        own = server.url.rstrip("/"), "data:", "blob:"
        page.on("request", lambda x: x.url.startswith(own) or trouble.append(x.url))
        page.goto(f"{server.url}#{link}")
        page.trouble = trouble
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not [each for each in trouble if each != FIREFOX_ON_ABORT]
