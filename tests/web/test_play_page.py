"""The view Play, driven in a browser."""

import re
from urllib.parse import parse_qs

import pytest
from paging import click, error, forgive_refusals, part, played
from playwright.sync_api import expect
from serving import CARDS, OPEN_CARDS, PAWNS

from outply.games import BUILT_IN


def move_by_mouse(page, server):
    """Makes the first legal move, and returns its name."""
    expect(part(page, "turn")).to_have_text(re.compile("Your move"))
    query = parse_qs(page.url.partition("?")[2])
    line = {key: query[key][0] for key in ("game", "deal") if key in query}
    move = server.ask("position", **line, moves=played(page))["moves"][0]
    before = played(page)
    if move["cells"]:
        click(page, *move["cells"])
    else:
        part(page, "buttons").get_by_role("button", name=move["name"], exact=True).click()
    page.wait_for_url(lambda _: len(played(page)) > len(before))
    assert played(page)[len(before)] == move["name"]
    return move["name"]


@pytest.mark.parametrize("game", [*BUILT_IN, "kalah", "pawns"])
def test_each_game_is_played_by_mouse(game, visit, server):
    page = visit(f"play?game={game}&level=1")
    move_by_mouse(page, server)
    expect(part(page, "turn")).to_have_text(re.compile("Your move|won|drawn"))
    expect(part(page, "picture" if game == "kalah" else "board")).to_be_visible()
    if "Your move" in part(page, "turn").inner_text():
        move_by_mouse(page, server)
    expect(error(page, "moves")).to_be_hidden()


def test_a_game_is_finished_by_keyboard_and_its_link_restores_it(visit):
    page = visit("play?game=tictactoe&position=X..OO...X&level=10")
    expect(part(page, "turn")).to_have_text("Your move, as X.")
    part(page, "hint").click()
    expect(part(page, "advice")).to_have_text("Try 5.")
    page.keyboard.press("Tab")
    page.locator("main:visible .cell[tabindex='0']").focus()
    page.keyboard.press("ArrowDown")
    assert page.evaluate("document.activeElement.dataset.cell").startswith("2,")
    page.keyboard.press("Enter")
    expect(part(page, "turn")).to_have_text("O has won.")
    assert played(page)[1] == "5" and page.locator("main:visible .last").count() == 1
    again = visit(page.url.partition("#")[2])
    expect(part(again, "turn")).to_have_text("O has won.")
    part(again, "undo").click()
    expect(part(again, "turn")).to_have_text("Your move, as X.")
    assert played(again) == []


def test_half_a_play_is_undone_and_the_analyse_tab_follows_the_game(visit):
    page = visit("play?game=backgammon&m=31")
    click(page, "8", "5")
    expect(page.locator("main:visible .spent").first).to_be_visible()
    part(page, "undo").click()
    expect(page.locator("main:visible .spent")).to_have_count(0)
    page.locator("#to-analyse").click()
    assert "analyse?game=backgammon" in page.url and played(page) == ["31"]


def test_a_promotion_by_touch_on_a_phone(visit):
    phone = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
    page = visit("play?game=chess&position=7k/P7/6K1/8/8/8/8/8 w - - 0 1", **phone)
    for cell in ("a7", "a8"):
        page.locator(f'main:visible [data-cell="{cell}"]').tap()
    page.get_by_role("button", name="a8=R#").tap()
    expect(part(page, "turn")).to_have_text("White has won: checkmate.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_error_is_beside_its_cause_and_the_text_is_kept(visit):
    page = visit("play?game=tictactoe")
    expect(part(page, "turn")).to_have_text("Your move, as X.")
    part(page, "typed").fill("99")
    part(page, "typed").press("Enter")
    expect(error(page, "moves")).to_contain_text("not a legal move")
    expect(part(page, "typed")).to_have_value("99")
    page.get_by_text("Set-up").locator("visible=true").click()
    part(page, "position").fill("XXX")
    part(page, "position").press("Enter")
    expect(error(page, "position")).to_contain_text("needs 9")
    expect(part(page, "position")).to_have_value("XXX")
    expect(part(page, "board")).to_be_hidden()
    forgive_refusals(page)


def test_a_users_game_is_drawn_again_when_its_file_changes(visit, server):
    page = visit("play?game=pawns")
    expect(page.locator("main:visible .tile")).to_have_count(8)
    try:
        server.pawns.write_text(PAWNS.replace("return self.board\n", "return self.board * 2\n"))
        expect(page.locator("main:visible .tile")).to_have_count(16)
    finally:
        server.pawns.write_text(PAWNS)


@pytest.mark.parametrize("slip", ["typo", "no view"])
def test_a_hand_stays_hidden_whatever_the_page_took_the_game_for(slip, visit, server):
    try:
        server.pawns.write_text(CARDS if slip == "typo" else OPEN_CARDS)
        page = visit("play?game=pawns")
        expect(part(page, "turn")).to_have_text(re.compile("Your move"))
        if slip == "typo":
            server.pawns.write_text(CARDS + "def (")
            expect(error(page, "game")).to_be_visible()
            part(page, "new").click()
            page.wait_for_url(lambda url: "deal" not in url)
            expect(error(page, "game")).to_be_visible()
        answers = []
        page.on("response", lambda response: answers.append(response))
        server.pawns.write_text(CARDS)
        page.wait_for_url(lambda url: "deal" in url)
        expect(part(page, "picture")).to_have_text(re.compile("^(Jack|Queen), 1$"))
        expect(part(page, "played")).to_be_empty()
        assert not any("Ace" in each.text() for each in answers if "position" in each.url)
        page.trouble[:] = [each for each in page.trouble if "status of 400" not in each]
    finally:
        server.pawns.write_text(PAWNS)
