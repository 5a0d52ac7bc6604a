"""The view Learn, driven in a browser."""

import re

from paging import error, forgive_refusals, part
from playwright.sync_api import expect

import outply


def test_a_tree_is_stepped_edited_compared_and_restored(visit):
    page = visit("learn")
    steps = part(page, "steps").content_frame
    steps.locator("#next-cut").click()
    expect(steps.locator("#pruned")).to_have_text("2")
    page.get_by_role("button", name="Edit").click()
    part(page, "sketch").get_by_role("button", name="3", exact=True).click()
    part(page, "value").fill("7")
    part(page, "value").press("Enter")
    expect(page.locator("[name=tree]")).to_have_value("[[7, 12, 8], [2, 4, 6], [14, 5, 2]]")
    page.get_by_label("Right to left").check()
    page.get_by_role("button", name="Compare orders").click()
    expect(page.locator("figcaption")).to_have_count(3)
    again = visit(page.url.partition("#")[2])
    expect(again.locator("figcaption").nth(1)).to_contain_text("9 leaves read, 0 pruned")
    again.locator("[name=tree]").fill("[[1, 2]")
    expect(error(again, "tree")).to_contain_text("column")
    expect(again.locator("[name=tree]")).to_have_value("[[1, 2]")
    forgive_refusals(again)


def test_an_exercise_is_graded(visit, server):
    tree = server.ask("trees/exercise", branching="2", depth=3, seed=5)["tree"]
    leaves, pruned = re.findall(r"-?\d+", tree), outply.explain(tree).leaves_pruned
    sheet = part(visit("learn?tab=practise&seed=5"), "steps").content_frame
    sheet.get_by_label(f"Cross out leaf {leaves[0]} under").click()
    sheet.locator("#check").click()
    expect(sheet.locator("#verdict")).to_contain_text("is read, not pruned")
    for leaf in (0, *pruned):
        sheet.get_by_label(f"Cross out leaf {leaves[leaf]} under").click()
    sheet.locator("#check").click()
    expect(sheet.locator("#verdict")).to_contain_text("Correct as far as it goes")
