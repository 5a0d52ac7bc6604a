"""PGN, PDN and EPD in the forms that programs and annotators give them."""

import io
import random

import pytest
from conftest import oracle

import outply
from outply.formats import variations
from outply.games import spec_named
from outply.interop.records.replay import read_problem, replay

PROMOTING = '[FEN "7k/4P3/8/8/8/8/8/R3K3 w Q - 0 1"]\n'
CASTLING = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. "


def games(text, name="chess"):
    start = outply.load(name)
    records = list(spec_named(name).records.read(text.splitlines(), start))
    return records, [" ".join(replay(each, start).names) for each in records]


def comments(record):
    nodes = variations.read(record, spec_named("chess").records.dialect)[: len(record.moves) + 1]
    return {ply: node.comment for ply, node in enumerate(nodes) if node.comment}


def rewritten(record):
    played, form = replay(record, outply.load("chess")), spec_named("chess").records
    tags = record.tags | form.setup_tags(played.states[0])
    return form._text(played, tags, record.notes, record.result)


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize(
    ("mark", "nag"),
    [
        *zip(
            ["+-", "-+", "=", "±", "∓", "∞", "N", "+=", "=+", "+/-", "-/+", "\u2a72", "□", "‼"],
            [18, 19, 10, 16, 17, 13, 146, 14, 15, 16, 17, 14, 7, 3],
            strict=True,
        ),
        ("+\u2212", 18),
        *((mark, None) for mark in ["=/∞", "→", "⇆", "⨀", "!!!"]),
    ],
)
def test_a_mark_is_no_move_and_is_kept(mark, nag, gap):
    """The numbers are those of the PGN standard."""
    (record,), names = games(f"1. e4{gap}{mark} e5 2. Nf3{gap}{mark}\n2... Nc6 *")
    assert names == ["e4 e5 Nf3 Nc6"]
    assert record.notes == {ply: [f"${nag}" if nag else f"{{ {mark} }}"] for ply in (1, 3)}


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        (PROMOTING + "1. e8N", "e8=N"),
        (PROMOTING + "1. e8=NN", "e8=N"),
        (PROMOTING + "1. e8(Q)+", "e8=Q+"),
        (PROMOTING + "1. e7e8q±", "e8=Q+"),
        (PROMOTING + "1. e8=Q++-", "e8=Q+"),
        (PROMOTING + "1. Rb1N", "Rb1"),
        (PROMOTING + "1. 0-0-0!?N=", "O-O-O"),
        (PROMOTING + "1. 000 Kh7", "O-O-O Kh7"),
        ("1\\. e2\u2013e4, e7-e5= (=) 2. ♘f3± 0000 3. d4", "e4 e5 Nf3 -- d4"),
        ("1. e4 a6 2. e5 d5 3. exd6 ep cxd6 4. Bb5 ch axb5", "e4 a6 e5 d5 exd6 cxd6 Bb5+ axb5"),
        ('[SetUp "1"]\n[FEN " "]\n1. e4', "e4"),
        ('[Result "0-0"]\n1. e4 e5 0-0', "e4 e5"),
        ('[White "Ada"]\n0-0', ""),
        (f'[Result "0-0"]\n{CASTLING}0-0 0-0 0-0', "e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O"),
        (f'[Result "0-0"]\n{CASTLING}0-0 0-0', "e4 e5 Nf3 Nf6 Be2 Be7 O-O"),
        (f'[Result "0-0"]\n{CASTLING}0-0', "e4 e5 Nf3 Nf6 Be2 Be7 O-O"),
        (f'[Result "0-0"]\n{CASTLING}0-0 0-0 *', "e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O"),
        (f"{CASTLING}0-0 0-0", "e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O"),
    ],
)
def test_moves_as_they_are_typed_and_as_they_are_written_back(text, moves):
    (record,), names = games(text)
    assert names == games(rewritten(record))[1] == [moves]
    back = oracle("chess.pgn").read_game(io.StringIO(rewritten(record)))
    assert not back.errors and " ".join(node.san() for node in back.mainline()) == moves


@pytest.mark.parametrize("text", ["1. N f3", "1. \ufffdf3", "1. ♘ f3", "1. e4 e5 0-0 Nf6"])
def test_a_broken_move_is_not_taken_for_a_mark_and_a_pawn(text):
    with pytest.raises(outply.LoadError, match="line 1"):
        games(text)


TWO_DIALECTS = pytest.mark.parametrize(
    ("name", "one", "other"), [("chess", "e4 e5", "d4"), ("checkers", "11-15 23-18", "9-13")]
)


@TWO_DIALECTS
@pytest.mark.parametrize(
    "title",
    ["My games\n", "\ufeff60 games (1957-67\n=====\n\n", "Ada 1-0 Cy\n\n", "Lines with 6. Bg5\n"],
)
def test_a_title_above_the_first_tags_is_skipped(title, name, one, other):
    records, names = games(f'{title}[White "Ada"]\n1. {one} *\n[White "Cy"]\n1. {other} *', name)
    assert names == [one, other] and records[0].line == title.count("\n") + 1
    assert (records[0].tags, records[0].notes) == ({"White": "Ada"}, {})


@pytest.mark.parametrize("first", ["1. e4 e5", "E4 E5", "e2\u2013e4 e5", "{Short}\ne4 e5"])
def test_a_game_without_tags_is_no_title(first):
    assert games(f'{first}\n\n[White "Ada"]\n1. d4 *')[1] == ["e4 e5", "d4"]


@pytest.mark.parametrize("first", ["1. N f3", 'Event "x"]', "My games\n1. e4 *"])
def test_a_bad_first_game_is_no_title(first):
    with pytest.raises(outply.LoadError, match="line 1"):
        games(f'{first}\n[White "Ada"]\n1. d4 *')


@TWO_DIALECTS
@pytest.mark.parametrize("words", ["resigns", "Resigns.", "White resigns", "Red lost on time"])
@pytest.mark.parametrize("number", ["", "2. "])
def test_words_before_the_result_are_a_comment(number, words, name, one, other):
    records, names = games(f"1. {one} {number}{words} {{sadly}} 0-1 1. {other} *", name)
    assert names == [one, other] and records[0].result == "0-1"
    assert comments(records[0]) == {2: f"sadly {words}"}


@pytest.mark.parametrize(
    "text",
    [*(f"1. e4 {x} 1-0" for x in ("Nf", "Qhl resigns", "PxP", "OO", "resigns e5")), "Ada won 1-0"],
)
def test_a_mistyped_move_is_not_taken_for_a_last_word(text):
    with pytest.raises(outply.LoadError, match="line 1"):
        games(text)


@TWO_DIALECTS
def test_a_blank_line_and_move_1_part_games_without_tags(name, one, other):
    records, names = games(f"1. {one}\n\n1. {other}\n \n\n1.{one}", name)
    assert names == [one, other, one] and [each.line for each in records] == [1, 3, 6]


@pytest.mark.parametrize(
    "text", ["1. e4\n\n1... e5", "1. e4\n\ne5", "1. e4 (\n\n1. d4) e5", "1. e4 {\n\n1. d4} e5"]
)
def test_a_blank_line_alone_parts_no_games(text):
    assert games(text)[1] == ["e4 e5"]


def test_a_double_forfeit_keeps_its_tag_and_its_comment():
    first, second = games('[Result "0-0"]\n\n0-0 {Nobody came}\n\n[Result "1:0"]\n1. e4 1:0')[0]
    assert comments(first) == {0: "Nobody came"} and '[Result "0-0"]' in rewritten(first)
    assert (first.result, second.result) == ("*", "1-0")


@pytest.mark.parametrize("second", ['[White "Cy"]\n1. d4 *', "1. d4 *"])
@pytest.mark.parametrize(
    ("between", "owner"),
    [
        (" {note} ", 0),
        (" ; note\n", 0),
        ("\n{\nnote\n\n}\n", 0),
        (" $1 {note}\n\n", 0),
        ("\n\n{note}\n\n", 0),
        ("\n\n{note}\n", 1),
    ],
)
def test_a_comment_between_games_goes_with_the_game_that_it_touches(between, owner, second):
    records, names = games(f"1. e4 1-0{between}{second}\n\n{{last}}")
    expected = [{}, {1: "last"}]
    expected[owner][1 - owner] = "note"
    assert names == ["e4", "d4"] and list(map(comments, records)) == expected


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("C:\\games\\", "C:\\games\\"),
        ("C:\\\\games\\\\", "C:\\games\\"),
        ("\\", "\\"),
        ('a \\"] b', 'a "] b'),
        ('the "big" one\\', 'the "big" one\\'),
        ("A\u2013B, C", "A\u2013B, C"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", " "])
def test_backslashes_in_a_tag(written, value, gap):
    (record,), _ = games(f'[Site "{written}"]{gap}[White "Ada"]{gap}1. e4 *')
    assert record.tags == {"Site": value, "White": "Ada"}
    assert games(rewritten(record))[0][0].tags["Site"] == value


def test_chess960_games_are_those_that_python_chess_wrote():
    chess, library, rng = oracle("chess"), oracle("chess.pgn"), random.Random(0)
    castlings = 0
    for variant in ["Chess960", "chess 960", "Fischerandom", "Fischer Random", None] * 4:
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        for _ in range(80):
            if moves := list(board.generate_castling_moves()) or list(board.legal_moves):
                board.push(rng.choice(moves))
        game = library.Game.from_board(board)
        game.headers["FEN"] = board.root().fen(shredder=rng.random() < 0.5)
        expected = " ".join(node.san() for node in game.mainline())
        text = str(game).replace('[Variant "Chess960"]', f'[Variant "{variant}"]' * bool(variant))
        (record,), names = games(text)
        back = library.read_game(io.StringIO(rewritten(record)))
        assert names == [expected] and (back.board().chess960 or not variant)
        assert back.end().board().fen() == board.fen()
        castlings += expected.count("O-O")
    assert castlings >= 5


def test_stale_castling_rights_do_not_make_a_game_chess960():
    with pytest.raises(outply.LoadError, match="needs White's king on e1"):
        games('[FEN "4k3/8/8/8/8/8/8/5K1R w K - 0 1"]\n1. O-O *')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. 11-15% a { note\n% another\n23-18 *", ["11-15 23-18"]),
        ("1. 11-15 {100%} 23-18 *", ["11-15 23-18"]),
        ("1. 11-15*\n1. 9-13 22-18!* {end}\n1. 10-14*", ["11-15", "9-13 22-18", "10-14"]),
        ("1. 11-15 22-18*1. 9-13 *", ["11-15 22-18", "9-13"]),
        ("1. 11-15 22-18* 2. 15x22!* 25x18 *", ["11-15 22-18 15x22 25x18"]),
        ("1. 11-15* {forced} 1. ... 22-18 0-0", ["11-15 22-18"]),
    ],
)
def test_percent_signs_and_stars_in_pdn(text, expected):
    assert games(text, "checkers")[1] == expected


@pytest.mark.parametrize(
    ("rest", "counters"),
    [
        ("7 bm Ra8#;", "7 1"),
        ("7; bm Ra8#", "7 1"),
        ("7\tbm Ra8#; fmvn 30;", "7 30"),
        ("7 30 bm Ra8#; c0 I am sure;", "7 30"),
        ('hmvc 7; id "a bm b"; bm Ra8#;', "7 1"),
    ],
)
def test_epd_with_any_number_of_counters(rest, counters):
    problem = read_problem(f"7k/8/6K1/8/8/8/8/R7 w - - {rest}", outply.load("chess"))
    assert problem.state.position().endswith(counters)
    assert list(map(problem.state.move_name, problem.best)) == ["Ra8#"]


@pytest.mark.parametrize("rest", ["0 1 1 bm Ra8#;", 'id "a" bm Ra8#;', 'c0 "a" dm 1;'])
def test_an_operation_is_never_lost_in_another(rest):
    with pytest.raises(outply.LoadError, match="Put a ; between"):
        read_problem(f"7k/8/6K1/8/8/8/8/R7 w - - {rest}", outply.load("chess"))


def test_epd_in_shredders_form():
    problem = read_problem("4k3/8/8/8/8/8/8/5KR1 w G - bm O-O;", outply.load("chess"))
    assert problem.state.uci(*problem.best) == "f1g1"
