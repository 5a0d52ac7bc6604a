"""The view Analyse, driven in a browser."""

import io
import json
import re

import pytest
from conftest import ROOT, oracle
from paging import (
    IN_BOTH_BROWSERS,
    MARKUP,
    click,
    downloaded,
    error,
    forgive_refusals,
    link,
    part,
    played,
    press,
    reload,
    steps,
    type_move,
    wait_for_link,
)
from playwright.sync_api import expect
from serving import CARDS, PAWNS
from test_records_api import ANNOTATED, JAPANESE, SCHOLAR, pgn_trees

pytestmark = IN_BOTH_BROWSERS


def upload(page, text, name="game.pgn"):
    expect(part(page, "turn")).not_to_be_empty()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    part(page, "file").set_input_files(file)
    wait_for_link(page, "study=")


def opened(visit, text, name="game.pgn"):
    upload(page := visit("analyse?game=tictactoe"), text, name)
    return page


def move(page, name):
    return part(page, "played").get_by_role("button", name=re.compile(rf"(^|\.){name}"))


def current(page):
    return part(page, "played").locator("[aria-current]")


def test_one_person_makes_every_move_of_a_game_with_secrets_in_analysis(visit, server):
    try:
        server.pawns.write_text(CARDS)
        page = visit("analyse?game=pawns")
        for name in ("Jack", "bet", "show Ace"):
            press(page, name)
        expect(part(page, "turn")).to_have_text(re.compile("MIN has won"))
        page.close()
    finally:
        server.pawns.write_text(PAWNS)


def test_a_record_is_marked_alike_each_time_and_explained(visit):
    page = opened(visit, SCHOLAR.replace("Best.", MARKUP).replace('"A"', f'"{MARKUP}"'))
    expect(part(page, "names")).to_contain_text(MARKUP)
    expect(part(page, "played").locator(".remark")).to_have_text(MARKUP)
    expect(move(page, "Nf6").locator(".marked")).to_have_text("??")
    marks, course = part(page, "played").inner_text(), part(page, "plot").locator(".s-ink")
    outline = course.get_attribute("d")
    reload(page)
    expect(course).to_have_attribute("d", outline)
    assert part(page, "played").inner_text() == marks
    page.keyboard.press("End")
    expect(part(page, "turn")).to_have_text("White has won: checkmate.")
    page.keyboard.press("ArrowLeft")
    expect(part(page, "lines").locator("li").first).to_have_text("1#1Qxf7#")
    expect(page.locator("main:visible .arrow")).to_have_count(3)
    expect(part(page, "bar")).to_have_attribute("aria-valuenow", "1")
    part(page, "why").click()
    expect(part(page, "choice")).to_have_text("The engine plays Qxf7#.")
    expect(part(page, "verdicts").locator("dd").first).to_contain_text("White wins")


def test_why_steps_through_each_time_that_it_is_asked(visit):
    page = visit("analyse?game=tictactoe&position=XX.OO....")
    for _ in range(2):
        part(page, "why").click()
        expect(part(page, "choice")).to_have_text("The engine plays 2.")
        part(page, "textbook").click()
        expect(steps(page).locator("#step")).to_contain_text("0 /")
        steps(page).locator("#last").click()
        expect(steps(page).locator("#root")).to_have_text("W1")
        part(page, "close").click()


def test_a_side_line_is_kept_promoted_deleted_and_brought_back(visit):
    page = opened(visit, ANNOTATED + SCHOLAR)
    expect(part(page, "played").locator(".variation").first).to_contain_text("Or1...c5!?")
    move(page, "e5").click()
    click(page, "f2", "f4")
    expect(current(page)).to_have_text("2.f4")
    part(page, "comment").fill("A gambit.")
    part(page, "number").select_option("1")
    expect(move(page, "Qxf7#")).to_be_visible()
    reload(page)
    expect(move(page, "Qxf7#")).to_be_visible()
    wanted = ANNOTATED.replace("2. Nf3 $14", "2. Nf3 $14 (2. f4 {A gambit.})") + SCHOLAR
    assert pgn_trees(downloaded(page, part(page, "download")).decode()) == pgn_trees(wanted)
    part(page, "number").select_option("0")
    move(page, "f4").click()
    part(page, "promote").click()
    wait_for_link(page, "m=e4&m=e5&m=f4$")
    alone = io.StringIO(downloaded(page, part(page, "single")).decode())
    assert oracle("chess.pgn").read_game(alone).end().san() == "f4"
    part(page, "delete").click()
    expect(move(page, "f4")).to_have_count(0)
    for _ in range(2):
        part(page, "undo").click()
    expect(part(page, "played").locator(".variation [aria-current]")).to_have_text("2.f4")
    page.keyboard.press("ArrowUp")
    expect(current(page)).to_contain_text("2.Nf3")


def test_playing_on_leaves_a_finished_games_main_line_alone(visit):
    page = opened(visit, '[White "A"]\n[Result "1-0"]\n\n1. e4 e5 1-0')
    page.keyboard.press("End")
    wait_for_link(page, "ply=2")
    type_move(page, "--")
    expect(error(page, "moves")).to_contain_text("not a legal move")
    type_move(page, "d4")
    expect(current(page)).to_have_text("2.d4")
    assert b"1. e4 e5 ( 1... e5 2. d4 ) 1-0" in downloaded(page, part(page, "download"))


def test_an_sgf_keeps_its_rules_and_all_else_through_a_side_line_and_a_reload(visit):
    page = opened(visit, JAPANESE, "game.sgf")
    click(page, "A1")
    expect(current(page)).to_have_text("1.A1")
    reload(page)
    expect(current(page)).to_have_text("1.A1")
    text = downloaded(page, part(page, "download")).decode().replace("\n", "")
    assert text == JAPANESE.replace("XY[mine];", "XY[mine](;")[:-1] + ")(;B[ae]))"


def test_a_bad_game_hides_no_other_and_the_picker_names_what_is_shown(visit):
    bad = SCHOLAR.replace("Nc6", "Nc5")
    text = bad + "".join(f'\n[White "No {n}"]\n\n1. d4 d5 *\n' for n in range(2, 1103))
    page = opened(visit, text)
    expect(part(page, "unread")).to_have_text(re.compile("Game 1 cannot.*line 4.*Nc5"))
    expect(part(page, "number")).to_have_value("1")
    part(page, "number").focus()
    part(page, "number").select_option(label="1102. No 1102 against ?")
    wait_for_link(page, "n=1102")
    page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("1.d4")
    part(page, "number").select_option("0")
    expect(part(page, "unread")).to_contain_text("Game 1 cannot")
    expect(part(page, "number")).to_have_value("1101")
    assert downloaded(page, part(page, "download")).decode() == text
    forgive_refusals(page)


def test_version_1_of_a_stored_study_opens(visit):
    page = visit("learn?tab=edit")
    sample = json.loads((ROOT / "tests" / "samples" / "study-1.json").read_text("utf-8"))
    page.evaluate("async x => new (await import('/study.js')).Study(x).store()", sample)
    page.evaluate("location.hash = 'analyse?game=chess&study=sample&n=1&node=2&m=d4'")
    expect(current(page)).to_have_text("1.d4")
    text = downloaded(page, part(page, "download"))
    assert text == b'[White "Ada"]\n[Black "Bo"]\n\n1. e4 $1 ( 1. d4 { Mine. } ) *\n\n1. c4 *\n'


def test_each_position_of_a_suite_is_on_offer(visit):
    rows = (f'7k/8/5K2/8/8/8/8/{rook} w - - bm Kg6; id "{rook}";' for rook in ("R7", "1R6"))
    page = opened(visit, "\n".join(rows), "suite.epd")
    part(page, "number").select_option(label="2. 1R6")
    expect(page.locator("main:visible [aria-label='b1, white rook']")).to_be_visible()
    expect(part(page, "played")).to_contain_text("bm Kg6")


@pytest.mark.parametrize("way", ["Back", "another browser"])
def test_work_comes_back(visit, way):
    page = opened(visit, SCHOLAR)
    if way == "Back":
        part(page, "game").select_option("nim")
        wait_for_link(page, "game=nim")
        part(page, "return").click()
        expect(part(page, "names")).to_have_text("A against B, 1-0")
    else:
        page = visit(link(page))
    expect(move(page, "Qxf7#")).to_be_visible()
    assert len(played(page)) == 7
