"""The JSON API, on a real server."""

import asyncio
import json
import random
import socket
import time
from types import SimpleNamespace

import pytest
import trees
from inputs import HOSTILE
from serving import CARDS, JSON, OPEN_CARDS, PAWNS, Server
from test_records_api import SCHOLAR

import outply
from outply.games import BUILT_IN
from outply.textbook.editing import TreeEditor
from outply.web.error_responses import ApiError
from outply.web.job_queue import JobQueue
from outply.web.positions import board_for
from outply.web.replay import Node
from outply.web.schemas.playing import Outcome


def test_a_game_of_three_is_played_and_analysed(server):
    line = {"game": "landlord", "parameters": {"players": 3}, "moves": ["roll", "6"]}
    assert len(server.ask("move", **line, depth=1)["value"]) == 3
    told = server.ask("position", **line, side=2, is_playing=True)["story"]
    assert told[-1]["text"] == "Red threw 6, and came to Wren Close."
    found = server.ask("analysis", **line, seconds=0.05)
    assert {each["name"] for each in found["moves"]} == {"buy", "auction"}
    assert "for Green" in found["verdict"] and "player 1" in server.ask("why", **line)["html"]
    assert len(server.ask("course", **line)["course"]) == 3


def test_a_program_can_ask_for_a_move(server):
    answer = server.ask("move", game="tictactoe", position="XX.OO....")
    assert [answer[key] for key in ("move", "move_name", "value", "plies")] == [2, "2", 1, 1]
    answer = server.ask("move", game="nim", parameters={"heaps": [1, 2, 4]}, moves=["0,1"])
    assert (answer["move"], answer["value"], answer["exact"]) == ([2, 2], -1, True)
    names = [game["name"] for game in server.ask("games")["games"]]
    assert names == ["kalah", "pawns", *BUILT_IN]
    assert "/api/move" in server.send("/openapi.json")[1]["paths"]


def test_analysis_proves_each_move_of_a_small_game(server):
    """After a corner, only the centre draws."""
    found = server.ask("analysis", game="tictactoe", moves=["0"], seconds=20)
    assert found["verdict"] == "A draw with best play"
    assert (found["moves"][0]["name"], found["moves"][0]["text"]) == ("4", "draw")
    assert [move["value"] for move in found["moves"]] == [0] + [1] * 7


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test:80"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": str(5 << 20)}, 413),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
    ],
)
def test_foreign_and_large_requests_are_refused(server, headers, status):
    assert server.send("/api/position", {"game": "nim"}, JSON | headers)[0] == status


def test_a_request_names_no_path_and_runs_no_code(server, tmp_path):
    trap, sign = tmp_path / "trap.py", tmp_path / "ran"
    trap.write_text(code := f"open({str(sign)!r}, 'w')")
    tree = tmp_path / "tree.txt"
    tree.write_text("[[31415, 2], [3, 4]]")
    assert server.refusal("position", game=str(trap))[0] == "game"
    assert server.refusal("position", game="chess", parameters={"weights": 1})[0] == "parameters"
    assert server.refusal("position", game="nim", parameters={"heaps": code})[0] == "parameters"
    assert server.refusal("position", game="pawns", position=f"turn={code}")[0] == "position"
    assert server.refusal("move", game="nim", weights=str(trap))[0] == "weights"
    for text in (code, str(trap), str(tree)):
        assert "31415" not in str(server.send("/api/trees/explain", {"tree": text}))
    saved = {"format": "outply game", "version": 1, "game": str(trap), "set": [], "moves": []}
    assert "error" in server.read(json.dumps(saved | {"position": None, "person": 0, "level": 1}))
    assert server.send("/../app.py")[0] == 404
    assert not sign.exists()


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"game": "chees"}, "game", "Did you mean 'chess'"),
        ({"game": "nim", "seconds": 31}, "seconds", "30"),
        ({"game": "nim", "moves": ["0,1", "0,9"]}, "moves", "Move 2: '0,9' is not a legal"),
        ({"game": "nim", "moves": ["0,1"] * 2001}, "moves", "2000"),
        ({"game": "tictactoe", "position": "X"}, "position", "needs 9"),
        ({"game": "connect4", "parameters": {"width": 99}}, "parameters", "64"),
        ({"game": "nim", "algorithm": "best"}, "algorithm", "one of: auto"),
        ({"game": "nim", "deal": "a"}, "deal", "hides nothing"),
    ],
)
def test_an_error_names_its_field(server, body, field, words):
    found, message = server.refusal("move", **body)
    assert found == field and words in message


def test_a_wrong_route_or_method(server):
    assert server.send("/api/nothing", {})[0] == 404
    assert server.send("/api/move") == (405, {"error": "This route takes POST.", "field": None})


def test_the_winning_line_of_connect_four_is_marked(server):
    board = server.ask("position", game="connect4", moves=list("12233434464"))["board"]
    columns = sorted(cell["label"] for cell in board["cells"] if cell["id"] in board["won"])
    assert columns == [f"column {number}" for number in (1, 2, 3, 4)]


def test_throws_are_not_numbered(server):
    played = server.ask("position", game="backgammon", moves=["31", "8/5 6/5"])["played"]
    assert played[1]["label"] == "1."


def test_a_body_that_is_not_json(server):
    assert "Character 9" in server.send("/api/move", b'{"game": nim}')[1]["error"]
    assert server.send("/api/move", b"[" * 100_000)[0] == 400


def test_a_client_that_leaves_stops_its_search(server):
    """Otherwise these would hold every slot for longer than the last request waits."""
    server.ask("move", game="connect4", depth=1)
    for route in ("move", "analysis") * 16:
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            body = json.dumps({"game": "connect4", "seconds": 30})
            head = f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
            client.sendall(f"{head}\r\nContent-Type: application/json\r\n\r\n{body}".encode())
            time.sleep(0.03)
    last = server.open("/api/move", {"game": "connect4", "depth": 1})
    last.sock.settimeout(20)
    assert last.getresponse().status == 200
    last.close()


def test_work_is_capped_in_number_and_in_time():
    def endless(job):
        job.search(outply.load("connect4"), {"seconds": 600, "interpret": True})

    async def crowd():
        queue, request = JobQueue(1, 1, 0.3), SimpleNamespace(receive=asyncio.Event().wait)
        works = (endless, lambda _: Outcome(outcome="next"))
        admitted = [asyncio.create_task(queue.answer(request, work)) for work in works]
        await asyncio.sleep(0)
        with pytest.raises(ApiError, match="busy with 2 requests"):
            await queue.answer(request, endless)
        return [json.loads(each.body) for each in await asyncio.gather(*admitted)]

    slow, quick = asyncio.run(crowd())
    assert "more than 0.3 s" in slow["error"] and quick["outcome"] == "next"


@pytest.mark.parametrize("game", ["kuhn", "leduc", "liars_dice", "battleship", "matrix"])
def test_what_a_player_is_sent_depends_on_their_view_alone(game):
    from outply.web.positions import describe
    from outply.web.schemas.playing import PositionQuestion

    small = {"width": 3, "height": 2, "ships": (2,)} if game == "battleship" else {}
    rng, seen, repeats = random.Random(0), {}, 0
    for _ in range(60):
        state, plies = outply.load(game, **small), 0
        while not state.is_over():
            for side in (0, 1):
                sent = describe(Node(state), PositionQuestion(game=game, side=side, deal="a"))
                first = seen.setdefault((side, state.view(side), plies), (state, sent))
                repeats += first[0] != state
                assert sent == first[1]
            state, plies = state.after(rng.choice(list(state.moves()))), plies + 1
    assert repeats > 10


def test_a_deal_stays_on_the_server(server):
    line = {"game": "kuhn", "deal": "secret", "side": 1}
    assert server.ask("reply", **line) == {"move_name": None, "resigns": False}
    position = server.ask("position", **line)
    assert (position["turn"], position["position"], position["played"]) == (1, None, [])
    cards = [shape["text"] for shape in position["board"]["shapes"] if shape["text"] in set("JQK")]
    assert len(cards) == 1
    assert server.ask("position", **line) == position
    assert server.ask("position", **line | {"side": 0})["moves"] == []
    assert len(server.ask("move", **line)["line"]) == 1
    for route in ("analysis", "course", "why", "records/write"):
        assert server.refusal(route, **line)[0] == "deal"


def test_the_server_keeps_secrets_from_a_request_that_knows_of_none(server):
    try:
        server.pawns.write_text(OPEN_CARDS)
        line = {"game": "pawns", "moves": ["Jack", "bet"], "side": 0}
        assert "Ace" in server.ask("position", **line)["text"]
        server.pawns.write_text(CARDS + "def (")
        assert server.ask("games")["games"][1]["hidden"]
        server.pawns.write_text(CARDS)
        for moves in ([], ["Jack"], ["Jack", "bet"]):
            asked = line | {"moves": moves}
            assert server.ask("position", **asked)["hidden"]
            assert server.refusal("reply", game="pawns", moves=moves)[0] == "deal"
            for route in server.send("/openapi.json")[1]["paths"]:
                assert "Ace" not in json.dumps(server.send(route, asked)), route
        # Whoever names no side makes every move, and sees what the mover sees.
        shown = server.ask("position", game="pawns", moves=["Jack", "bet"])
        assert (shown["text"], shown["moves"][0]["name"]) == ("Ace, 2", "show Ace")
    finally:
        server.pawns.write_text(PAWNS)


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_legal_move_can_be_clicked_or_has_a_button(game):
    rng, state = random.Random(1), outply.load(game)
    for _ in range(80):
        state = outply.load(game) if state.is_over() else state
        moves = list(state.moves())
        move = rng.choice(moves)
        board = board_for(state, max(state.turn, 0), Node(state))
        assert board or state.turn == outply.CHANCE
        if board and (cells := board.cells_for(move)):
            drawing = board.drawing(moves, cells)
            assert state.move_name(move) in drawing["choices"]
            assert set(cells) <= {cell["id"] for cell in drawing["cells"]}
        state = state.after(move)


def test_a_changed_file_is_loaded_again_and_a_broken_one_is_told(server):
    def facts():
        return server.ask("games")["games"][1]

    before = facts()["revision"]
    try:
        server.pawns.write_text(PAWNS.replace("return [(r, c, r + way)", "return [(r, c, r + way"))
        assert "pawns.py" in facts()["error"]
        server.pawns.write_text(PAWNS.replace("for r, c in own]", "for r, c in own[:1]]"))
        assert facts()["revision"] != before
        assert len(server.ask("position", game="pawns")["moves"]) == 1
    finally:
        server.pawns.write_text(PAWNS)
    cells = [move["cells"] for move in server.ask("position", game="pawns")["moves"]]
    assert cells == [["3,0", "2,0"], ["3,1", "2,1"]]


@pytest.mark.parametrize(
    ("text", "game", "plies"),
    [
        (SCHOLAR, "chess", 7),
        (SCHOLAR.replace("\n", "\r\n").encode("utf-16"), "chess", 7),
        ("1. e4 e5", "chess", 2),
        ('[Variant "Chess960"]\n[FEN "4k3/8/8/8/8/8/8/5KR1 w K -"]\n1. O-O', "chess", 1),
        ("4k3/8/8/8/8/8/8/5KR1 w G -", "chess", 0),
        (" 7k/8/5K2/8/8/8/8/R7 w - - 0 1\n", "chess", 0),
        ("1. 11-15 23-19 2. 8-11 *", "checkers", 3),
        ("B:W21,22:B1,K2", "checkers", 0),
        ("(;SZ[5]KM[0.5]AB[aa];W[cc]C[Mine.];B[dd])", "go", 2),
    ],
)
def test_a_record_opens_and_comes_back_the_same(server, text, game, plies):
    opened = server.read(text)
    assert (opened["line"]["game"], len(opened["line"]["moves"])) == (game, plies)
    notes = {key: opened[key] for key in ("tags", "comments")}
    again = server.read(server.ask("records/write", **opened["line"], **notes)["text"])
    assert again["comments"] == opened["comments"]
    ends = (server.ask("position", **each["line"])["text"] for each in (opened, again))
    assert len(set(ends)) == 1


def test_a_download_of_any_game_resumes_in_the_terminal(server, write, cli):
    line = {"game": "nim", "parameters": {"heaps": [1, 6]}, "moves": ["1,2", "0,1"]}
    text = server.ask("records/write", **line)["text"]
    assert line.items() <= server.read(text)["line"].items()
    words = "play", "nim", "--resume", write("game.json", text), "--interpret"
    assert "Player 1 has won" in cli(*words, stdin=b"1,4\n").stdout


def test_a_bad_record_is_told_with_its_place(server):
    answer = server.read(SCHOLAR.replace("Nc6", "Nc5"))
    assert answer["field"] == "data" and "Nc5" in answer["error"] and "line 4" in answer["error"]
    assert "no game 2" in server.read(SCHOLAR, number=2)["error"]


def test_trees_are_compared_and_edited(server):
    tree = str(trees.NINE)
    orderings = server.ask("trees/orderings", tree=tree)["orderings"]
    assert [each["leaves_read"] for each in orderings] == [5, 7, 9]
    for action, path, value, wanted in [
        ("set", [1, 0], "-1/3", "[[3, 12, 8], [-1/3, 4, 6], [14, 5, 2]]"),
        ("remove", [0], "", "[[2, 4, 6], [14, 5, 2]]"),
        ("left", [2, 2], "", "[[3, 12, 8], [2, 4, 6], [14, 2, 5]]"),
        ("add", [0, 0], "", "[[[3, 0], 12, 8], [2, 4, 6], [14, 5, 2]]"),
    ]:
        edited = server.ask("trees/edit", tree=tree, action=action, path=path, value=value)
        assert edited["tree"] == wanted
    assert (
        server.refusal("trees/edit", tree=tree, action="set", path=[0, 0], value="x")[0] == "value"
    )


@pytest.mark.parametrize(
    "text",
    [
        "[4, chance(1/4: 12, 3/4: [8, 2])]",
        "A (min)\n  B (min): 3 12\n  C\n    x = 4\n    B",
        '{"top node": ["1st", "nan 2"], "1st": [0.1, -7], "nan 2": 1e999}',
        json.dumps(HOSTILE),
    ],
)
def test_editing_keeps_a_trees_meaning(text):
    before, after = outply.explain(text), outply.explain(TreeEditor(text, None).text())
    assert (after.value, after.leaves_read) == (before.value, before.leaves_read)


def test_editing_keeps_names_and_comments(server):
    tree = "# Top\nA\n  # Above\n  B: 3 12  # Beside\n  C\n    x = 4\n    5\n# Foot"
    edited = server.ask("trees/edit", tree=tree, action="right", path=[0])["tree"]
    assert edited == "# Top\nA\n  C\n    x = 4\n    5\n  # Above\n  B: 3 12  # Beside\n# Foot"
    edited = server.ask("trees/edit", tree="[[1, 2], 3] # Mine", action="remove", path=[0, 0])
    assert edited["tree"] == "[[2], 3]  # Mine"


def test_another_site_may_call_only_if_it_is_allowed(browser, server, cli):
    with Server("--allow-origin", server.url) as allowing:
        page = browser.new_page(bypass_csp=True)
        call = """url => fetch(`${url}api/position`, {
            method: "POST", headers: {"Content-Type": "application/json"}, body: '{"game": "nim"}',
        }).then((response) => response.json()).then((answer) => answer.position, () => null)"""
        page.goto(f"{server.url}openapi.json")
        assert page.evaluate(call, allowing.url) == "3 4 5"
        page.goto(f"{allowing.url}openapi.json")
        assert page.evaluate(call, server.url) is None
        other = JSON | {"Origin": "http://127.0.0.1:1"}
        assert allowing.send("/api/position", {"game": "nim"}, other)[0] == 403
    done = cli("serve", "--allow-origin", "*", "--no-browser")
    assert done.returncode == 2 and "takes one site" in done.stderr


def test_a_port_in_use_is_one_error(server, cli):
    done = cli("serve", "--port", server.port, "--no-browser")
    assert done.returncode == 2 and f"port {server.port}" in done.stderr
