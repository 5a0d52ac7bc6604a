"""Laying tiles and arranging an army on the page, and what the server tells of them."""

import json

from paging import cell, click, downloaded, part, played, press, type_move, wait_for_link
from playwright.sync_api import expect

BOARD = "15/15/15/15/15/15/15/3WINDY7/15/15/15/15/15/15/15"


def test_a_player_is_sent_nothing_that_depends_on_a_secret(server):
    armies = "f1{}7/10/10/10/10/10/10/10/10/F1M7 r"
    games = {
        "crossword": [f"{BOARD} AEGLSTU/{x}" for x in ("QZJXKVB", "??AEINR")],
        "hidden_army": [armies.format("m"), armies.format("f").replace("f1", "m1", 1)],
    }
    for game, positions in games.items():
        lines = ({"game": game, "position": x, "side": 0, "is_playing": True} for x in positions)
        one, other = (json.dumps(server.ask("position", **line)) for line in lines)
        assert one == other and '"board": {' in one


def clicked(page, *cells):
    for name in cells:
        with page.expect_response("**/position"):
            click(page, name)


def test_tiles_are_laid_by_clicks_and_a_bad_word_is_named(visit):
    page = visit(f"play?game=crossword&level=1&position={BOARD} AEGLST%3F/")
    expect(cell(page, "tile 6")).to_have_accessible_name("Tile blank")
    clicked(page, "F9", "F9", "tile 2")
    expect(part(page, "board")).to_contain_text("NG is not in the word list")
    clicked(page, "F9", "clear", "F9", "F9", "tile 1", "tile 6", "letter X", "tile 5")
    expect(part(page, "board")).to_contain_text("That scores 3.")
    press(page, "F8 NExT")
    expect(part(page, "news")).to_contain_text("You played F8 NExT for 3.")
    expect(part(page, "turn")).to_have_text("Your move, as First.")
    clicked(page, "tile 0")
    press(page, "-A")
    wait_for_link(page, "m=-A")


def test_a_record_is_opened_played_on_and_downloaded(visit):
    page = visit("analyse?game=tictactoe")
    expect(part(page, "turn")).not_to_be_empty()
    text = (
        b"#player1 a Ann\n#player2 b Bob\n>a: DINNVWY 8D WINDY +32 32\n>b: AEEISTZ 9G ZIT +50 50\n"
    )
    part(page, "file").set_input_files({"name": "x.gcg", "mimeType": "text/plain", "buffer": text})
    expect(part(page, "played")).to_contain_text("9G ZIT")
    part(page, "last").click()
    part(page, "chance").click()
    expect(part(page, "turn")).to_have_text("First to move.")
    expect(part(page, "lines").locator("li").first).to_be_visible()
    type_move(page, "pass")
    wait_for_link(page, "m=pass")
    written = downloaded(page, part(page, "download")).decode()
    assert ">Bob: AEEISTZ 9G ZIT +50 50\n" in written and written.endswith(" - +0 32\n")


def test_an_army_is_chosen_and_arranged(visit):
    page = visit("play?game=hidden_army&level=1")
    expect(part(page, "turn")).to_have_text("Your move, as Red.")
    part(page, "setup").locator("summary").click()
    part(page, "parameters").locator("select").select_option("barrage")
    page.get_by_role("button", name="Start from this").click()
    wait_for_link(page, "barrage")
    expect(page.locator("main:visible .cell[aria-label$=empty]")).to_have_count(32)
    press(page, "draft 1")
    wait_for_link(page, "m=draft")
    expect(part(page, "turn")).to_have_text("Your move, as Red.")
    flag = page.locator("main:visible .cell[aria-label$='Red flag']").get_attribute("data-cell")
    clicked(page, flag, "e4")
    expect(cell(page, "e4")).to_have_accessible_name("e4, Red flag")
    press(page, "ready")
    expect(part(page, "news")).to_contain_text("The engine set up.")
    assert len(played(page)) == 3
