"""Bridge on the page, and what the server tells of it."""

import json
import re

from paging import cell, click, downloaded, part, wait_for_link
from playwright.sync_api import expect

ENDING = "N:AQ.K.A. K876... 32.A.2. JT9.2.."
BOARD = f"""[Board "3"]
[Room "Open"]
[Deal "{ENDING}"]
[Declarer "S"]
[Contract "7NT"]
[Play "W"]
H2 HK S6 HA
SJ SQ {{Worth a try.}} SK S2
*
"""


def test_a_seat_is_sent_nothing_that_depends_on_the_hidden_hands(server):
    swapped = "N:AQ.K.A. JT9.2.. 32.A.2. K876..."
    for side, deals in ((2, (ENDING, swapped)), (3, (ENDING, "N:32.A.2. K876... AQ.K.A. JT9.2.."))):
        lines = ({"game": "bridge", "position": f"{x} contract=7NT", "side": side} for x in deals)
        one, other = (json.dumps(server.ask("position", **x, is_playing=True)) for x in lines)
        assert one == other and "Declarer has 0" in one


def test_the_declarer_clicks_the_cards_of_both_hands(visit):
    page = visit(f"play?game=bridge&side=2&position={ENDING} contract%3D7NT")
    for card in range(2):
        expect(part(page, "turn")).to_have_text("Your move, as South.")
        page.locator("main:visible .cell").first.click()
        wait_for_link(page, f"(&m=[^&]*){{{card + 1}}}")
    expect(part(page, "board")).to_contain_text("Last trick: W")


def test_one_click_deals_a_hand_to_analyse(visit):
    page = visit("analyse?game=bridge")
    part(page, "chance").click()
    expect(part(page, "board")).to_contain_text("East to play")
    expect(part(page, "chance")).to_be_hidden()


def test_a_board_is_analysed_changed_and_downloaded(visit):
    page = visit("analyse?game=tictactoe")
    expect(part(page, "turn")).not_to_be_empty()
    file = {"name": "club.pbn", "mimeType": "text/plain", "buffer": BOARD.encode()}
    part(page, "file").set_input_files(file)
    expect(part(page, "verdict")).to_contain_text("Declarer takes 3 tricks")
    expect(cell(page, "SJ")).to_have_accessible_name("jack of spades")
    click(page, "SJ")
    wait_for_link(page, "m=SJ")
    text = downloaded(page, part(page, "download")).decode()
    assert '[Room "Open"]' in text and re.search(
        r"H2 \{Or SJ\} HK.*SQ \{Worth a try.\}", text, re.S
    )
