"""axe finds nothing serious on any screen, and none is wider than a phone."""

import re

import pytest
from paging import PHONE, part, serious_faults
from playwright.sync_api import expect
from test_analyse_page import opened
from test_learn_page import ready, tab
from test_records_api import ANNOTATED

LOOKS = {"light": {}, "dark phone": {"color_scheme": "dark", **PHONE}}


def require_sound(page):
    for frame in page.frames:
        assert serious_faults(frame) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(params=LOOKS)
def looking(request, visit):
    return lambda link: visit(link, **LOOKS[request.param])


def test_play(looking):
    page = looking("play?game=pig&m=roll&m=4")
    expect(part(page, "turn")).to_have_text(re.compile("Your move"))
    for name in ("setup", "telling"):
        part(page, name).locator("summary").click()
    require_sound(page)


def test_analyse(looking):
    page = opened(looking, ANNOTATED * 2)
    expect(part(page, "lines").locator("li").first).to_be_visible()
    require_sound(page)
    part(page, "why").click()
    require_sound(page)


def test_learn(looking):
    page = looking("learn")
    for name in ("Step through", "Edit", "Compare orders", "Practise"):
        tab(page, name)
        expect(page.locator(".stale")).to_have_count(0)
        ready(page)
        require_sound(page)
