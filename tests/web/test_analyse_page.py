"""The view Analyse, driven in a browser."""

import re

from paging import MARKUP, part
from playwright.sync_api import expect
from serving import CARDS, PAWNS
from test_web_api import SCHOLAR


def test_one_person_makes_every_move_of_a_game_with_secrets_in_analysis(visit, server):
    try:
        server.pawns.write_text(CARDS)
        page = visit("analyse?game=pawns")
        for name in ("Jack", "bet", "show Ace"):
            part(page, "buttons").locator(f'[value="{name}"]').click()
        expect(part(page, "turn")).to_have_text(re.compile("MIN has won"))
        page.close()
    finally:
        server.pawns.write_text(PAWNS)


def test_an_uploaded_record_is_analysed_explained_and_downloaded(visit):
    page = visit("analyse?game=tictactoe")
    text = SCHOLAR.replace("Best.", MARKUP).replace('"A"', f'"{MARKUP}"')
    upload = {"name": "game.pgn", "mimeType": "text/plain", "buffer": text.encode()}
    part(page, "file").set_input_files(upload)
    expect(part(page, "turn")).to_have_text("White has won: checkmate.")
    expect(part(page, "played").locator(".marked").last).to_have_text("Nf6??")
    expect(part(page, "plot")).to_be_visible()
    expect(part(page, "names")).to_contain_text(MARKUP)
    part(page, "played").get_by_role("button").first.click()
    expect(part(page, "comment")).to_contain_text(MARKUP)
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    expect(part(page, "line")).to_have_text("Best line: Qxf7#")
    expect(page.locator("main:visible .value.best")).to_have_text("#1")
    expect(part(page, "bar")).to_have_attribute("aria-valuenow", "1")
    with page.expect_download() as download:
        part(page, "download").click()
    assert "Qxf7# 1-0" in " ".join(download.value.path().read_text().split())
    part(page, "why").click()
    steps = part(page, "steps").content_frame
    steps.locator("#last").click()
    expect(steps.locator("#reason")).to_contain_text("Qxf7#")
