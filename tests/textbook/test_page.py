"""The HTML page, driven in Chromium."""

import itertools
import math
import random

import pytest
import trees
from inputs import HOSTILE
from playwright.sync_api import expect
from trees import NINE

import outply

OVERLAPS = """(selector) => {
  const labels = [...document.querySelectorAll(selector)].map((label) => {
    const { left, right, top, bottom, height } = label.getBoundingClientRect();
    const air = height / 6;  // A line's box is taller than its letters.
    return { text: label.textContent, left, right, top: top + air, bottom: bottom - air };
  });
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const pairs = labels.flatMap((a, at) =>
    labels.slice(0, at).filter((b) => meet(a, b)).map((b) => [a.text, b.text]));
  return [labels.length, pairs];
}"""


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML from a file. The test fails on any error, dialog or request."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    trouble = []

    def open_page(html):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda report: trouble.append(str(report)))
        page.on("request", lambda asked: asked.url == path.as_uri() or trouble.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not trouble


def counters(page):
    return [page.locator(f"#{name}").inner_text() for name in ("read", "pruned", "root")]


def test_keys_buttons_and_counters(show):
    page = show(outply.explain(NINE).html())
    assert counters(page) == ["0", "0", "?"]
    for key in ("ArrowRight", "Space", "Space", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator("#reason")).to_have_text("Read leaf 3.")
    expect(page.locator(".running")).to_contain_text("if leaf")
    page.click("#next-cut")
    assert counters(page) == ["4", "2", "≥3"]
    expect(page.locator(".running")).to_contain_text("if v ≤ α: return v")
    expect(page.locator("#world .scissors")).to_have_count(2)
    expect(page.locator("#world .pruned")).to_have_text(["4", "6"])
    page.keyboard.press("Space")  # One step, although a button has the focus.
    expect(page.locator("#step")).to_have_text("15 / 25")
    page.click("#back")
    page.click("#back")
    expect(page.locator("#world .scissors")).to_have_count(0)
    page.keyboard.press("End")
    assert counters(page) == ["7", "2", "3"]
    expect(page.locator("#world path.s-best")).to_have_count(2)
    page.keyboard.press("Home")
    assert counters(page) == ["0", "0", "?"]


def test_playing_full_screen_and_the_dark_theme(show):
    page = show(outply.explain([1, 2]).html())
    page.select_option("#speed", label="Fast")
    page.keyboard.press("p")
    expect(page.locator("#reason")).to_contain_text("MAX chooses leaf 2")
    expect(page.locator("#play")).to_have_text("Play")
    page.keyboard.press("f")
    expect(page.locator("html:fullscreen")).to_have_count(1)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")
    expect(page.locator("#world text.f-ink").first).to_have_css("fill", "rgb(233, 237, 243)")


def test_grading(show):
    page = show(outply.explain(NINE).html(blank=True))
    verdict = page.locator("#verdict")

    def check(words):
        page.click("#check")
        expect(verdict).to_contain_text(words)

    expect(page.locator("#root")).to_be_hidden()
    check("Nothing is filled in")
    for leaf in ("4 under C", "6 under C", "12 under B"):
        page.get_by_label(f"Cross out leaf {leaf}").click()
    check("Leaf 12 under B is read, not pruned")
    page.get_by_label("Cross out leaf 12 under B").press("Space")
    check("Correct as far as it goes")
    for name in "ABCD":
        page.get_by_label(f"Value of {name}").fill("3")
    check("The value of C is ≤2")
    expect(verdict).to_contain_text("another convention: alpha-beta, fail-hard")
    page.get_by_label("Value of D").fill("two")
    check("needs a number")
    page.get_by_label("Value of C").fill("<=2")
    page.get_by_label("Value of D").fill("2")
    for name, window in {"A": "3 inf", "B": "−∞ 3", "C": "3 2", "D": "3 5"}.items():
        for end, text in zip("αβ", window.split(), strict=True):
            page.get_by_label(f"{end} of {name}").fill(text)
    check("The window of D ends as [3, 2]")
    page.get_by_label("β of D").fill("2")
    check("Correct.")
    page.click("#mode")
    page.keyboard.press("End")
    assert counters(page) == ["7", "2", "3"]


def test_several_in_one_notebook(show):
    traces = (outply.explain(NINE), outply.explain(HOSTILE))
    page = show('<meta charset="utf-8">' + "".join(trace._repr_html_() for trace in traces))
    first, second = page.frames[1:]
    second.click("#last")
    page.keyboard.press("ArrowLeft")
    assert (counters(first)[0], counters(second)[0]) == ("0", "8")
    for name in ("<script>", "</script><b>", "{{script}}"):
        expect(second.locator("#world")).to_contain_text(name)


def test_a_large_tree_folds_zooms_and_follows_the_search(show):
    leaves = iter(random.Random(0).choices(range(1000), k=10_000))
    trace = outply.explain(trees.uniform(10, 4, leaves))
    page = show(trace.html())
    drawn = page.locator("#world .node")
    expect(drawn).to_have_count(11)
    page.locator('[data-id="1"]').click()
    assert drawn.count() > 11
    page.locator("#slider").fill(str(len(trace.steps) // 2))
    expect(page.locator(".now")).to_be_in_viewport(ratio=1)
    before = drawn.count()
    for _ in range(5):
        page.click("#zoom-out")
    assert before < drawn.count() < 200
    page.keyboard.press("End")
    assert counters(page) == [
        f"{len(trace.leaves_read):,}",
        f"{len(trace.leaves_pruned):,}",
        str(trace.value),
    ]


def crowded_traces():
    chooser = random.Random(3)
    yield outply.explain(NINE, negamax=True)
    yield outply.explain(trees.irregular(chooser, 40, range(-9, 30)))
    yield outply.explain(trees.irregular(chooser, 25, [-1234.5678, 1e-9, math.inf, 7, 10**12]))
    yield outply.explain(trees.uniform(3, 5, itertools.cycle(range(17))))
    yield outply.explain({"W" * 50: ["漢字漢字", "mmmm", [1]], "漢字漢字": 5, "mmmm": [1, 2]})
    yield outply.explain(HOSTILE)
    yield outply.explain(outply.load("tictactoe", "XO..O...X"), depth=3)
    yield outply.explain(outply.load("nim", "1 2 2"))


def test_labels_never_overlap(show):
    for trace in crowded_traces():
        count, pairs = show(f'<meta charset="utf-8">{trace.svg()}').evaluate(OVERLAPS, "text")
        assert count > 10 and not pairs
        page = show(trace.html())
        for step in (len(trace.steps) // 2, len(trace.steps)):
            page.locator("#slider").fill(str(step))
            count, pairs = page.evaluate(OVERLAPS, "#world text")
            assert count > 5 and not pairs
    count, pairs = show(f'<meta charset="utf-8">{outply.costs(NINE).svg()}').evaluate(
        OVERLAPS, "text"
    )
    assert count > 10 and not pairs


def test_the_tree_of_simulations_grows_step_by_step(show):
    page = show(outply.explain("tictactoe", algorithm="mcts", nodes=14).html())
    expect(page.locator(".node")).to_have_count(1)
    for _ in range(10):
        page.keyboard.press("c")
    expect(page.locator("#read")).to_have_text("10")
    expect(page.locator(".node")).to_have_count(11)
    expect(page.locator('.node[data-id="0"]')).to_contain_text("n=10")
    expect(page.locator(".running").first).to_contain_text("each node above")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#reason")).to_contain_text("greatest UCB")
    assert page.evaluate(OVERLAPS, "#world text")[1] == []
