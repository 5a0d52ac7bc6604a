"""What the tests of the page share."""

from urllib.parse import parse_qs

import pytest
from conftest import PATIENCE_MS, ROOT, lacking
from playwright.sync_api import Error, expect

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
IN_BOTH_BROWSERS = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def reload(page):
    """Firefox drops a reload if the page changes its address just then, as a late answer can."""
    try:
        page.reload()
    except Error as error:
        if "NS_BINDING_ABORTED" not in error.message:
            raise
        page.reload()


def part(page, name):
    return page.locator(f"main:visible [data-part={name}]")


def error(page, field):
    return page.locator(f"main:visible [data-error={field}]")


def cell(page, name):
    return page.locator(f'main:visible [data-cell="{name}"]')


def click(page, *cells):
    for name in cells:
        cell(page, name).click()


def press(page, name):
    part(page, "buttons").get_by_role("button", name=name, exact=True).click()


def type_move(page, text):
    expect(part(page, "typing").get_by_role("button")).to_be_enabled()
    part(page, "typed").fill(text)
    part(page, "typed").press("Enter")


def link(page):
    """Playwright's own `url` lags in Firefox."""
    return page.evaluate("location.hash")[1:]


def query(page):
    return parse_qs(link(page).partition("?")[2])


def played(page):
    return query(page).get("m", [])


def wait_for_link(page, pattern):
    page.wait_for_function("pattern => RegExp(pattern).test(location.hash)", arg=pattern)


def steps(page):
    return part(page, "steps").locator("iframe").content_frame


def downloaded(page, button):
    """Playwright does not hear of Firefox's downloads, so their folder is watched."""
    if folder := getattr(page.context.browser, "downloads", None):
        button.click()
        for _ in range(PATIENCE_MS // 50):
            page.wait_for_timeout(50)
            files = list(folder.iterdir())
            if len(files) == 1 and files[0].suffix != ".part" and (data := files[0].read_bytes()):
                files[0].unlink()
                return data
        pytest.fail("Nothing was downloaded.")
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def forgive_refusals(page):
    """Chromium itself logs a request that fails."""
    page.trouble[:] = [each for each in page.trouble if "Failed to load resource" not in each]


def serious_faults(frame):
    """What axe finds in a page or a frame."""
    if not (axe := ROOT / "node_modules" / "axe-core" / "axe.min.js").exists():
        lacking("axe is not installed; run npm install")
    frame.evaluate(axe.read_text("utf-8") + ";0")
    found = frame.evaluate("axe.run({iframes: false, preload: false})")["violations"]
    return [
        (each["id"], node["html"], node["failureSummary"])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
