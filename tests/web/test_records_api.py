"""Game records through the API: nothing is lost between a file and its download."""

import base64
import io
import re

import pytest
from conftest import oracle

SCHOLAR = '[White "A"]\n[Black "B"]\n\n1. e4 {Best.} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n'
ANNOTATED = """[Event "A \\"match\\""]
[White "Ada"]
[Black "Bo"]
[Result "1/2-1/2"]
[Own_Tag "kept"]

{First words.} 1. e4! {[%clk 0:03:00] Two
lines.} e5 ({Or} 1... c5!? 2. Nf3 (2. c3 d5 (2... Nf6 $13)) 2... d6) (1... -- 2. d4)
2. Nf3 $14 Nc6?! $200 1/2-1/2

"""
JAPANESE = (
    "(;GM[1]FF[4]SZ[5]RU[Japanese]KM[6.5]PB[Ada]XY[mine];B[cc]TE[1]LB[aa:A][bb:B]C[A \\] b.]"
    "(;W[dd]BL[12];C[No move.];AB[aa]AE[cc];B[bb])(;W[bb]BM[2];B[zz]))"
)
PROBLEM = """[Event "Shot"]
[Event "Said twice"]
[Result "0-2"]
[GameType "21,B,8,8,N1,0"]
[FEN "W:W32,27,24,22:B20,15,10,7"]

1. 27-23! {Only this.} (1. 22-17? 7-11) 20x27* 2. 23-18 (as in game 12) 0-2
"""


def pgn_trees(text):
    """As python-chess sees each game."""

    def tree(node):
        own = getattr(node, "starting_comments", []), node.comments
        words = [" ".join(each).split() for each in own]
        return node.move, sorted(node.nags), words, list(map(tree, node.variations))

    file = io.StringIO(text)
    games = iter(lambda: oracle("chess.pgn").read_game(file), None)
    return [(dict(game.headers), tree(game)) for game in games]


def sgf_trees(data):
    """As sgfmill sees each game."""

    def tree(game):
        return game.sequence, list(map(tree, game.children))

    return list(map(tree, oracle("sgfmill.sgf_grammar").parse_sgf_collection(data)))


def pdn_words(text):
    """The tags, comments, marks and brackets, and each move by its ends."""
    text = re.sub(r"(?<![\w\"-])\d+\.+(?=[^\"{}]*(\{|\[|$))", " ", text)
    found = re.findall(r'\[\w+\s+".*?"\]|\{.*?\}|\d+(?:[-x]\d+)+[!?*]*|[()]', text, re.DOTALL)
    words = (" ".join(each.strip("{}").split()).replace("[Setup", "[SetUp") for each in found)
    return [re.sub(r"^(\d+)(?:[-x]\d+)*[-x](\d+[!?*]*)$", r"\1-\2", each) for each in words]


def split(server, data):
    return server.ask("records/split", data=base64.b64encode(data).decode())


def rewritten(server, text, **known):
    opened = server.read(text, **known)
    line = {key: opened["line"][key] for key in ("game", "parameters", "position")}
    return server.ask("records/write", **line, nodes=opened["nodes"])["text"]


def test_pgn_comes_back_whole(server):
    assert pgn_trees(text := rewritten(server, ANNOTATED)) == pgn_trees(ANNOTATED)
    assert "Two\nlines." in text and "[Round" not in text


def test_sgf_comes_back_whole(server):
    assert sgf_trees(rewritten(server, JAPANESE).encode()) == sgf_trees(JAPANESE.encode())
    opened = server.read(JAPANESE)
    assert [node["marks"] for node in opened["nodes"] if node["marks"]] == [[1], [4]]
    assert [bool(node["error"]) for node in opened["nodes"]] == [False] * 7 + [True]
    rows = server.ask("position", **opened["line"])["text"].splitlines()
    assert [row[3:] for row in rows[:3]] == ["X . . . .", ". X . . .", ". . . . ."]


def test_an_sgf_in_another_character_set_says_that_it_has_become_utf8(server):
    data = "(;CA[ISO-8859-1]SZ[5]PB[Zoë];B[aa])".encode("latin-1")
    assert split(server, data)["games"][0]["text"] == "(;CA[UTF-8]SZ[5]PB[Zoë];B[aa])"


def test_pdn_comes_back_whole(server):
    text = rewritten(server, PROBLEM)
    assert [x for x in pdn_words(text) if x != "12"] == pdn_words(PROBLEM)
    assert re.search(r"\(\sas\sin\sgame\s\{ 12 \}\s\)", text)


@pytest.mark.parametrize(
    "parts",
    [
        ["1. e4 e5 1-0", " 1. d4 d5 0-1"],
        [SCHOLAR.replace("e5", "e5 )") + "\n", ANNOTATED + "{Afterwards.}\n\n", SCHOLAR],
        ["(;GM[1]SZ[5];B[aa])", "(;GM[1]SZ[5];B[aa]?)\n", "(;GM[1]SZ[99])"],
    ],
)
def test_a_file_is_split_into_the_texts_of_its_games(server, parts):
    head = "My games\n\n" * parts[0].startswith("[")
    contents = split(server, (head + "".join(parts)).encode())
    assert [contents["head"], *(game["text"] for game in contents["games"])] == [head, *parts]


def test_variations_nest_to_any_depth(server):
    text = "1. e4 " + "(1. d4 d5 (1... e5) " + "(1... c5 " * 3000 + ")" * 3001 + " *"
    assert rewritten(server, text).count("c5") == 3000


def test_a_tree_that_is_none_is_refused(server):
    nodes = [{}, {"parent": 1, "move": "e4"}]
    assert server.refusal("records/write", game="chess", nodes=nodes)[0] == "nodes"


def test_only_a_record_may_pass_in_chess(server):
    assert "not a legal" in server.refusal("position", game="chess", moves=["--"])[1]
    assert server.ask("position", **server.read("1. e4 -- 2. d4")["line"])["turn"] == 1
    cheat = {"game": "go", "moves": ["B=A1,B1 C3"], "is_playing": True}
    assert server.refusal("position", **cheat)[0] == "moves"
