"""PBN: reading, analysing, annotating, and as the record of a match."""

import json

import pytest
from bridge_data import STRAINS, as_endplay, dds_hands
from conftest import ROOT, oracle

import outply
from outply.games.double_dummy.records import PBN
from outply.interop.records.replay import replay

BOARD = """[Event "Club"]
[Board "3"]
[Deal "N:AQ.K.A. K876... 32.A.2. JT9.2.."]
[Declarer "S"]
[Contract "7NT"]
[Play "W"]
H2 HK S6 HA
SJ SQ SK S2
*
"""


def read(text):
    return list(PBN.read(text.split("\n"), outply.load("double_dummy")))


def test_every_public_file_reads_and_replays(data):
    paths = sorted((data / "bridge").glob("*.pbn"))
    found = [read(path.read_text(encoding="utf-8")) for path in paths]
    assert list(map(len, found)) == [2, 299, 2]
    assert sum(bool(record.moves) for record in found[1]) == 278
    for record in (record for each in found for record in each):
        end = replay(record, record.start).states[-1]
        assert not end.is_over() or end.won == int(record.tags["Result"])


def test_tables_and_pars_are_those_of_ddss_list(data, write):
    hands = list(dds_hands(data / "bridge" / "list100.txt"))[:6]
    found = outply.analyze(write("list.pbn", "".join(board for board, *_ in hands)))
    for (_, table, par, _), each in zip(hands, found, strict=True):
        assert ([each.table[x][seat] for x in STRAINS for seat in "NESW"], each.par) == (table, par)


def test_marks_agree_with_dds_and_another_program_reads_the_annotated_file(data, cli, tmp_path):
    dds, pbn = oracle("endplay.dds"), oracle("endplay.parsers.pbn")
    source = data / "bridge" / "sample.pbn"
    done = cli("analyze", source, "--json", "-o", "marked.pbn")
    found = json.loads(done.stdout)["results"]
    record = read(source.read_text(encoding="utf-8"))[0]
    expected = list(dds.analyse_play(as_endplay(record.start), record.moves))
    assert [found[0]["tricks"], *(card["tricks"] for card in found[0]["cards"])] == expected
    assert [card["name"] for card in found[0]["cards"] if card["cost"]] == ["H2", "D9", "C5"]
    text = (tmp_path / "marked.pbn").read_text(encoding="utf-8")
    for before, after in zip(read(source.read_text(encoding="utf-8")), read(text), strict=True):
        assert before.tags | {"OptimumScore": after.tags["OptimumScore"]} == after.tags
        assert before.moves == after.moves
    assert "West's D9 costs 2 tricks" in text and '[Note "2: ♠"]' in text
    assert [len(board.play) for board in pbn.loads(text)] == [32, 0]


@pytest.mark.parametrize(
    "change",
    [
        str.lower,
        lambda x: x.replace('"3"', "3").replace('"Club"', "“Club”").replace('"7NT"', "'7NT'"),
        lambda x: "Tuesday's hands\n\n" + x.replace("\n", "\n\n"),
        lambda x: x.replace("]\n[", "] [").replace(" HK", "\tHK! =1= $7"),
        lambda x: x.replace("SJ SQ", "SJ {a comment\n\n[of two] parts} SQ ; and one more\n"),
        lambda x: x.replace("JT9", "J109").replace('"7NT"', '"7 N"').replace('"S"', '"South"'),
    ],
)
def test_a_file_reads_as_people_write_it(change):
    clean, messy = read(BOARD + "\n" + BOARD), read(change(BOARD + BOARD))
    assert [(x.damage, x.start, x.moves) for x in messy] == [
        (None, x.start, x.moves) for x in clean
    ]
    assert len(clean) == 2 and clean[0].moves[4:6] == ["S2", "SJ"]


def test_a_board_may_inherit_its_deal():
    later = BOARD.replace("N:AQ.K.A. K876... 32.A.2. JT9.2..", "#")
    first, second = read(f"{BOARD}\n{later}")
    assert first.start == second.start == read(second.text)[0].start


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("K876", "A876", "board 3, line 14: SA is dealt twice, to North and East"),
        ("K876", "K87", "board 3, line 14: The hands must have as many cards"),
        (
            "SJ SQ",
            "SJ DA",
            "board 3, line 19, trick 2: DA is a revoke: North must follow to spades",
        ),
        ('"7NT"', '"8NT"', "contract must be"),
        ('"7NT"', '"Pass"', "line 18: cards need a Contract"),
        ('"Club"]', '"Club"] {', "line 12: the comment is never closed"),
        ('"S"]', '"S]', "line 15: a tag is written"),
        ('"Club"]', '"Club]', "board 3, line 12: a tag is written"),
        (
            'AQ.K.A. K876... 32.A.2. JT9.2.."]\n[Declarer "S"]',
            '...AKQJT98765432 ..AKQJT98765432. .AKQJT98765432.. AKQJT98765432..."]\n[Declarer "N"]',
            "Play must name East",
        ),
    ],
)
def test_a_bad_board_is_named_and_the_others_are_read(write, old, new, message):
    bad = BOARD.replace(old, new).replace("[Deal", "[Deal" if "{" not in new else "[Hands")
    first, second, third = outply.analyze(write("x.pbn", f"{BOARD}\n\n{bad}\n{BOARD}"))
    assert first.table == third.table and first.tricks == 3
    assert "game 2" in second.error and message in second.error


def test_an_analysis_resumes_and_a_limit_is_not_taken_for_an_answer(write, tmp_path):
    path = write(
        "x.pbn", f'{BOARD}\n[Board "4"]\n[Deal "{outply.load("double_dummy").position()[:69]}"]'
    )
    options = {"resume": tmp_path / "kept.jsonl", "nodes": 500}
    first, again = (list(map(str, outply.analyze(path, **options))) for _ in range(2))
    assert first == again and "not solved within the limit" in first[1] and "can take 3" in first[0]


@pytest.mark.parametrize("game", ["bridge", "double_dummy"])
def test_a_match_is_kept_in_pbn_and_resumes(game, write, tmp_path):
    options = {
        "output": tmp_path / "match.pbn",
        "openings": write("deals.pbn", BOARD),
        "random_plies": 0,
    }
    players = outply.load(game), "nodes=20", "random"
    outply.match(*players, games=2, **options)
    resumed = outply.match(*players, games=4, **options)
    fresh = outply.match(*players, games=4, **options | {"output": None})
    assert str(resumed) == str(fresh)
    found = list(outply.analyze(options["output"]))
    assert [(each.tricks, len(each.cards)) for each in found] == [(3, 16)] * 4


def test_version_1_of_a_match_is_analysed():
    boards = outply.analyze(ROOT / "tests" / "samples" / "match-1.pbn")
    assert [len(board.cards) for board in boards] == [52] * 2


def test_a_match_resumes(tmp_path):
    path, seen, players = tmp_path / "match.pbn", [], (outply.load("bridge"), "random", "random")
    outply.match(*players, games=2, output=path, threads=1)
    outply.match(*players, games=4, output=path, threads=1, progress=seen.append)
    assert [each.games for each in seen] == [2, 3, 4]
    assert [len(board.cards) for board in outply.analyze(path)] == [52] * 4
