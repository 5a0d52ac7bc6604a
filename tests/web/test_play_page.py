"""The view Play, driven in a browser."""

import re

import pytest
from paging import (
    IN_BOTH_BROWSERS,
    PHONE,
    cell,
    click,
    error,
    forgive_refusals,
    link,
    part,
    played,
    press,
    query,
    reload,
    type_move,
    wait_for_link,
)
from playwright.sync_api import expect
from serving import CARDS, OPEN_CARDS, PAWNS

from outply.games import BUILT_IN

pytestmark = IN_BOTH_BROWSERS
YOUR_MOVE = re.compile("Your move")


def move_by_mouse(page, server):
    """Makes the first legal move, and returns its name."""
    expect(part(page, "turn")).to_have_text(YOUR_MOVE)
    line = {key: values[0] for key, values in query(page).items() if key in ("game", "deal")}
    move = server.ask("position", **line, moves=played(page))["moves"][0]
    before = played(page)
    if move["cells"]:
        click(page, *move["cells"])
    else:
        press(page, move["name"])
    wait_for_link(page, f"(&m=[^&]*){{{len(before) + 1}}}")
    assert played(page)[len(before)] == move["name"]
    return move["name"]


@pytest.mark.parametrize("game", [*BUILT_IN, "kalah", "pawns"])
def test_each_game_is_played_by_mouse(game, visit, server, browser):
    if browser.browser_type.name == "firefox" and game not in ("nim", "leduc", "kalah", "pawns"):
        pytest.skip("The page knows no game, so a second browser needs only each kind of board.")
    page = visit(f"play?game={game}&level=1")
    move_by_mouse(page, server)
    expect(part(page, "turn")).to_have_text(re.compile("Your move|won|drawn"))
    expect(part(page, "news")).to_contain_text(re.compile("You |(North|South) played"))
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
    expect(part(page, "turn")).to_have_text("The engine has won.")
    expect(part(page, "news")).to_contain_text("The engine took the middle right.")
    assert played(page)[1] == "5" and page.locator("main:visible .won").count() == 3
    again = visit(link(page))
    expect(part(again, "turn")).to_have_text("The engine has won.")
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
    assert "analyse?game=backgammon" in link(page) and played(page) == ["31"]


def test_a_promotion_by_touch_on_a_phone(visit, browser):
    tap = "click" if browser.browser_type.name == "firefox" else "tap"  # Its taps send no event.
    page = visit("play?game=chess&position=7k/P7/6K1/8/8/8/8/8 w - - 0 1", **PHONE)
    for each in (cell(page, "a7"), cell(page, "a8"), page.get_by_role("button", name="a8=R#")):
        getattr(each, tap)()
    expect(part(page, "turn")).to_have_text("You have won: checkmate.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_error_is_beside_its_cause_and_the_text_is_kept(visit):
    page = visit("play?game=tictactoe&m=0&m=4")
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
    expect(part(page, "board")).to_be_visible()
    assert played(page) == ["0", "4"]
    forgive_refusals(page)


def drag(page, start, end):
    box = cell(page, start).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"], steps=2)
    expect(page.locator("main:visible .dragged > *").first).to_be_visible()
    box = end(box)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    page.mouse.up()


def test_a_piece_is_dragged_a_pass_is_refused_and_a_player_resigns(visit):
    page = visit("play?game=chess&level=1")
    type_move(page, "--")
    expect(error(page, "moves")).to_contain_text("--")
    drag(page, "e2", lambda box: box | {"y": box["y"] - 2 * box["height"]})
    expect(part(page, "news")).to_have_text(re.compile("You played e4. The engine played"))
    expect(part(page, "played").locator("li")).to_have_count(2)
    part(page, "resign").click()
    reload(page)
    expect(part(page, "turn")).to_have_text("You resigned. The engine has won.")
    part(page, "undo").click()
    expect(part(page, "turn")).to_have_text(YOUR_MOVE)
    assert len(played(page)) == 2
    forgive_refusals(page)


def test_a_finger_drags_a_piece_and_not_the_page(visit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot send it touches.")
    page = visit(
        "play?game=checkers&level=1", **PHONE | {"viewport": {"width": 375, "height": 500}}
    )
    box, screen = cell(page, "11").bounding_box(), page.context.new_cdp_session(page)
    for step in range(7):
        share = step / 6
        point = {"x": box["x"] + (0.5 + share) * box["width"]}
        point["y"] = box["y"] + (0.5 - share) * box["height"]
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    wait_for_link(page, "m=11-15")
    assert page.evaluate("scrollY") == 0


def test_backgammons_plays_use_the_numbers_on_the_board(visit):
    page = visit("play?game=backgammon&m=13&m=8/5 6/5&m=65")
    expect(part(page, "news")).to_contain_text("The engine played 17/20 19/20.")
    expect(part(page, "played")).to_contain_text("17/20 19/20")
    target = cell(page, "13").bounding_box()
    drag(page, "24", lambda _: target)
    wait_for_link(page, "m=24%2F13")


def test_the_same_moves_meet_the_same_dice(visit):
    page, throws = visit("play?game=pig&level=1&dice=fixed"), set()
    for _ in range(4):
        press(page, "roll")
        wait_for_link(page, "m=roll&m=")
        expect(part(page, "turn")).to_have_text(YOUR_MOVE)
        throws.add(tuple(played(page)))
        part(page, "undo").click()
        wait_for_link(page, "dice=fixed$")
    assert len(throws) == 1


def test_a_showdown_is_told_and_cannot_be_undone(visit):
    page = visit("play?game=kuhn&level=1")
    press(page, "bet")
    expect(part(page, "news")).to_have_text(re.compile("You bet 1. The engine .* took the pot"))
    expect(part(page, "played")).to_contain_text(re.compile("youbetengine(call|fold)"))
    expect(part(page, "undo")).to_be_disabled()


def test_the_end_of_a_game_of_go_shows_dead_stones_and_territory(visit):
    walls = "B=C1,C2,C3,C4,C5,A3,B3 W=D1,D2,D3,D4,D5,E3,A5"
    page = visit(f'play?game=go&set={{"size":5}}&position={walls}&m=pass&m=pass')
    expect(part(page, "news")).to_have_text("You passed. The engine passed.")
    expect(page.locator("main:visible .dead")).to_have_count(1)
    expect(page.locator("main:visible .territory.black")).to_have_count(8)
    expect(page.locator("main:visible .territory.white")).to_have_count(4)
    expect(part(page, "turn")).to_have_text("The engine has won by 2.5.")


@pytest.mark.parametrize("change", ["game", "side", "new"])
def test_back_returns_to_the_game_that_was_left(visit, change):
    page = visit("play?game=battleship&deal=mine")
    click(page, "A1", "A5")
    expect(part(page, "news")).to_have_text("You placed a ship of 5 on A1-A5.")
    if change == "new":
        part(page, "new").click()
    else:
        part(page, change).select_option("nim" if change == "game" else "1")
    wait_for_link(page, "^(?!.*mine)")
    page.evaluate("history.back()")
    expect(part(page, "news")).to_have_text("You placed a ship of 5 on A1-A5.")


def test_a_failed_reply_is_tried_again(visit):
    page = visit("play?game=nim&level=1")
    expect(part(page, "turn")).to_have_text(YOUR_MOVE)
    page.evaluate("""() => {
        const usual = fetch;
        fetch = (route, ...rest) => route.includes("reply")
            ? ((fetch = usual), Promise.reject(new TypeError())) : usual(route, ...rest);
    }""")
    type_move(page, "0,1")
    expect(error(page, "moves")).to_contain_text("does not answer")
    part(page, "retry").click()
    expect(part(page, "news")).to_contain_text("You took 1 from heap 0. The engine took")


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
            wait_for_link(page, "^(?!.*deal)")
            expect(error(page, "game")).to_be_visible()
        page.evaluate("""() => {
            const usual = fetch;
            window.answers = [];
            fetch = async (...given) => {
                const response = await usual(...given);
                response.clone().text().then((text) => answers.push(text), () => {});
                return response;
            };
        }""")
        server.pawns.write_text(CARDS)
        wait_for_link(page, "deal")
        expect(part(page, "picture")).to_have_text(re.compile("^(Jack|Queen), 1$"))
        answers = page.evaluate("answers.join()")
        assert '"hidden": true' in answers and "Ace" not in answers
        forgive_refusals(page)
    finally:
        server.pawns.write_text(PAWNS)


def test_a_request_that_the_browser_aborts_is_no_uncaught_error(visit):
    page = visit("play?game=tictactoe")
    expect(part(page, "typing").get_by_role("button")).to_be_enabled()
    page.evaluate("fetch = () => Promise.reject(new DOMException('Cut short', 'AbortError')); 0")
    type_move(page, "4")
    expect(error(page, "moves")).to_contain_text("The server does not answer")
