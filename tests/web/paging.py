"""What the tests of the page share."""

from urllib.parse import parse_qs

MARKUP = "<img src=x onerror=alert(1)>"


def part(page, name):
    return page.locator(f"main:visible [data-part={name}]")


def error(page, field):
    return page.locator(f"main:visible [data-error={field}]")


def click(page, *cells):
    for cell in cells:
        page.locator(f'main:visible [data-cell="{cell}"]').click()


def played(page):
    return parse_qs(page.url.partition("?")[2]).get("m", [])


def forgive_refusals(page):
    """Chromium itself logs a response of status 400."""
    assert page.trouble and all("status of 400" in each for each in page.trouble)
    page.trouble.clear()
