"""The view Learn, driven in a browser."""

import re
import struct
from xml.etree import ElementTree

from paging import (
    IN_BOTH_BROWSERS,
    PHONE,
    downloaded,
    error,
    forgive_refusals,
    link,
    part,
    reload,
    steps,
    wait_for_link,
)
from playwright.sync_api import expect

import outply

pytestmark = IN_BOTH_BROWSERS


def tab(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def node(page, name):
    return part(page, "sketch").get_by_role("button", name=name, exact=True)


def ready(page):
    """The frame, once it is the one that was asked for and has its place."""
    expect(part(page, "steps")).not_to_have_class("stale")
    expect(part(page, "steps").locator("iframe")).to_have_attribute("data-ready", "")
    return steps(page)


def test_a_tree_is_stepped_edited_compared_and_restored(visit):
    page = visit("learn")
    ready(page).locator("#next-cut").click()
    expect(steps(page).locator("#pruned")).to_have_text("2")
    step = steps(page).locator("#step").inner_text()
    wait_for_link(page, f"step={step.split()[0]}&")
    expect(steps(visit(link(page))).locator("#step")).to_have_text(step)
    tab(page, "Edit")
    node(page, "3").click()
    part(page, "value").fill("7")
    part(page, "value").press("Enter")
    expect(page.locator("[name=tree]")).to_have_value("[[7, 12, 8], [2, 4, 6], [14, 5, 2]]")
    tab(page, "Compare orders")
    page.get_by_label("Right to left").check()
    wait_for_link(page, "right_to_left")
    again = visit(link(page))
    expect(again.locator("figcaption").nth(1)).to_contain_text("9 leaves read, 0 pruned")
    again.locator("[name=tree]").fill("[[1, 2]")
    expect(error(again, "tree")).to_contain_text("column")
    expect(again.locator("[name=tree]")).to_have_value("[[1, 2]")
    forgive_refusals(again)


def test_answers_are_graded_and_outlast_a_reload_and_a_change_of_tab(visit, server):
    tree = server.ask("trees/exercise", branching="2", depth=3, seed=5)["tree"]
    leaves, trace = re.findall(r"-?\d+", tree), outply.explain(tree)
    sheet = ready(page := visit("learn?tab=practise&seed=5"))
    sheet.get_by_label(f"Cross out leaf {leaves[0]} under").click()
    sheet.locator("#check").click()
    expect(sheet.locator("#verdict")).to_contain_text("is read, not pruned")
    for leaf in (0, *trace.leaves_pruned):
        sheet.get_by_label(f"Cross out leaf {leaves[leaf]} under").click()
    sheet.locator("#check").click()
    expect(sheet.locator("#verdict")).to_contain_text("Correct as far as it goes")
    sheet.get_by_label("Value of A").fill("41")
    page.wait_for_function("() => JSON.stringify(sessionStorage).includes('\"41')")
    tab(page, "Step through")
    ready(page)
    reload(page)
    tab(page, "Practise")
    expect(sheet.get_by_label("Value of A")).to_have_value("41")
    expect(sheet.locator("#answers [aria-pressed=true]")).to_have_count(len(trace.leaves_pruned))


def test_the_editor_makes_chance_nodes_keeps_comments_and_undoes(visit):
    page, before = visit("learn?tab=edit"), "# Mine\nTop\n  Left: 3 12  # worse\n  Right: 2 4"
    text = page.locator("[name=tree]")
    expect(node(page, "A")).to_be_visible()
    text.fill(before)
    node(page, "Right").click()
    part(page, "mover").select_option("chance")
    expect(part(page, "odds")).to_have_value("1/2, 1/2")
    part(page, "odds").fill("25% 0.75")
    part(page, "odds").press("Enter")
    after = before.replace("Right: 2 4", "Right (chance)\n    1/4: 2\n    3/4: 4")
    expect(text).to_have_value(after)
    expect(page.get_by_role("button", name="Compare orders")).to_be_hidden()
    for _ in range(2):
        part(page, "undo").click()
    expect(text).to_have_value(before)
    part(page, "redo").click()
    expect(text).to_have_value(re.compile("1/2: 4"))


def test_each_picture_saves_as_svg_and_png(visit):
    page = visit("learn")
    for name in ("Step through", "Edit", "Compare orders"):
        tab(page, name)
        place = ready(page) if name == "Step through" else page.locator("#learn")
        expect(page.locator(".stale")).to_have_count(0)
        svg, png = (
            downloaded(page, place.get_by_role("button", name=f"Save as {kind}").first)
            for kind in ("SVG", "PNG")
        )
        drawing = ElementTree.fromstring(svg)
        assert {"12", "14"} <= set(drawing.itertext()) and b"var(" not in svg
        assert png[1:4] == b"PNG"
        assert struct.unpack(">I", png[16:20])[0] == int(2 * float(drawing.get("width")))


def test_a_row_takes_one_branching_and_only_what_works_is_offered(visit):
    page = visit("learn?tree=3 12 8 2 4 6 14 5 2&strict=true")
    expect(error(page, "tree")).to_contain_text("a number under Branching, such as 3,")
    page.get_by_label("Branching").fill("3")
    ready(page).locator("#last").click()
    expect(steps(page).locator("#root")).to_have_text("3")
    page.get_by_label("Algorithm").select_option("mcts")
    expect(steps(page).locator("h1")).to_contain_text("Monte Carlo")
    expect(page.get_by_label("Equality does not cut")).to_be_hidden()
    page.locator("[name=tree]").fill("[4, chance(1/4: 12, 3/4: 8)]")
    expect(page.get_by_label("Branching")).to_be_hidden()
    expect(page.locator("[name=algorithm] :enabled")).to_have_count(3)
    expect(error(page, "tree")).to_be_hidden()
    forgive_refusals(page)


def test_an_exercise_suits_a_thumb_and_cannot_be_swiped_away(visit):
    sheet = ready(page := visit("learn?tab=practise&grade=deep&seed=5", **PHONE))
    boxes = sheet.locator("#answers > *").evaluate_all("x => x.map(y => y.getBoundingClientRect())")
    assert min(min(box["width"], box["height"]) for box in boxes) >= 40
    expect(sheet.locator("#stage")).to_have_css("touch-action", "pan-y pinch-zoom")
    top = sheet.get_by_label("Value of A").evaluate("x => x.getBoundingClientRect().top")
    page.mouse.move(30, 660)
    for _ in range(8):
        page.mouse.down()
        page.mouse.move(340, 690, steps=2)
        page.mouse.up()
        page.mouse.move(30, 660)
    lefts = sheet.locator("#answers > *").evaluate_all(
        "x => x.map(y => y.getBoundingClientRect().x)"
    )
    assert 0 < min(lefts) < 80
    assert (
        abs(sheet.get_by_label("Value of A").evaluate("x => x.getBoundingClientRect().top") - top)
        < 2
    )
