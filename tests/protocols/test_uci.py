"""`outply uci`, driven by python-chess and by hand."""

import subprocess
import sys
import time

import pytest
from conftest import oracle, program

import outply

COMMAND = [sys.executable, "-m", "outply", "uci"]
MATE_IN_2 = "7k/8/5K2/8/8/8/8/R7 w - - 0 1"


@pytest.fixture
def chess():
    oracle("chess.engine")
    return oracle("chess")


@pytest.fixture
def engine(chess):
    outply.search(outply.load("chess"), nodes=1)
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=60) as engine:
        yield engine


def talk(cli, text):
    outply.search(outply.load("chess"), nodes=1)
    done = cli("uci", stdin=text.encode())
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_whole_games_on_a_clock_from_an_empty_cache(chess, tmp_path, monkeypatch):
    """How much time is left over is for the benchmark to tell."""
    monkeypatch.setenv("OUTPLY_CACHE_DIR", str(tmp_path))
    with chess.engine.SimpleEngine.popen_uci(COMMAND) as engine:
        for game in range(2):
            board, left, notes = chess.Board(), {True: 3.0, False: 3.0}, []
            while not board.is_game_over(claim_draw=game == 0):
                limit = chess.engine.Limit(
                    white_clock=left[True], black_clock=left[False], white_inc=0.05, black_inc=0.05
                )
                started = time.perf_counter()
                played = engine.play(board, limit, game=game, info=chess.engine.INFO_ALL)
                left[board.turn] = max(left[board.turn] - time.perf_counter() + started, 0) + 0.05
                notes.append(played.info.get("string", ""))
                assert played.move in board.legal_moves
                board.push(played.move)
            assert game or any("Compiling" in note for note in notes)


def test_limits_and_info(chess, engine):
    board = chess.Board()
    board.push_san("e4")
    lines = engine.analyse(board, chess.engine.Limit(depth=6), multipv=3)
    assert [each["depth"] for each in lines] == [6] * 3 and len(
        {each["pv"][0] for each in lines}
    ) == 3
    scores = [each["score"].black() for each in lines]
    assert scores == sorted(scores, reverse=True)
    board.variation_san(lines[0]["pv"])
    assert engine.analyse(board, chess.engine.Limit(nodes=5000))["nodes"] <= 5000
    only = [chess.Move.from_uci("a7a5"), chess.Move.from_uci("g7g5")]
    assert engine.play(board, chess.engine.Limit(time=0.05), root_moves=only).move in only
    limit = chess.engine.Limit(white_clock=1, black_clock=1, remaining_moves=2)
    assert engine.play(board, limit).move in board.legal_moves


def test_scores_are_from_the_movers_side(chess, engine):
    board = chess.Board(MATE_IN_2)
    assert engine.analyse(board, chess.engine.Limit(mate=2))["score"].white().mate() == 2
    assert engine.analyse(board, chess.engine.Limit(mate=1))["score"].relative.mate() != 1
    board.push_san("Kg6")
    assert engine.analyse(board, chess.engine.Limit(depth=4))["score"].relative.mate() == -1
    queen_down = chess.Board("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1")
    assert engine.analyse(queen_down, chess.engine.Limit(depth=4))["score"].relative.score() < -500


def test_infinite_ponder_and_options(chess, engine):
    engine.configure({"Hash": 8, "Threads": 2})
    with engine.analysis(chess.Board()) as analysis:
        assert next(info for info in analysis if info.get("depth", 0) >= 8)
    board = chess.Board()
    for hit in (True, False, True):
        limit = chess.engine.Limit(white_clock=600, black_clock=600, depth=6)
        played = engine.play(board, limit, ponder=True)
        board.push(played.move)
        board.push(
            played.ponder if hit else next(m for m in board.legal_moves if m != played.ponder)
        )
    engine.configure({"Skill Level": 1})
    assert engine.analyse(chess.Board(), chess.engine.Limit(time=5))["depth"] == 1


def test_no_bestmove_before_stop(chess):
    outply.search(outply.load("chess"), nodes=1)
    with subprocess.Popen(
        COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as running:

        def until(command, word):
            running.stdin.write(command + "\n")
            lines = [running.stdout.readline()]
            while word not in lines[-1]:
                lines.append(running.stdout.readline())
            return "".join(lines)

        until(f"position fen {MATE_IN_2}\ngo infinite", "score mate 2")
        assert "bestmove" not in until("isready", "readyok")
        until("stop", "bestmove")
        running.stdin.write("quit\n")


def test_nonsense_is_ignored(cli):
    said = talk(
        cli,
        "\ufeffhello\r\n\n  joho  isready \r\nsetoption name Hash value lots\ngo depth x depth 2\n",
    )
    assert (
        said[0] == "readyok"
        and said[1].startswith("info string")
        and said[-1].startswith("bestmove")
    )


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("fen 8/8/8/8/8/8/8/8 w - - 0 1", "no king"),
        ("startpos moves e2e5", "not a legal move"),
        ("", "0 parts"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "mate 0"),
    ],
)
def test_no_move_is_given_without_a_position_to_play(cli, position, words):
    said = talk(cli, f"position {position}\ngo depth 1\n")
    assert words in said[0] and said[-1] == "bestmove 0000"


@pytest.mark.parametrize(
    "position",
    [
        "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 3,
        "fen 7k/8/8/8/8/8/8/KR6 w - - 120 99",
        "fen 7k/8/8/8/8/8/8/K7 w",
    ],
)
def test_it_plays_on_if_the_gui_claims_no_draw(cli, position):
    assert talk(cli, f"position {position}\ngo depth 3\n")[-1].split()[1] != "0000"


def test_a_damaged_table_is_reported_and_done_without(tmp_path, monkeypatch):
    chess, engines = oracle("chess"), oracle("chess.engine")
    monkeypatch.setenv("OUTPLY_TABLES_DIR", str(tmp_path))
    tables = outply.Tables(outply.load("chess")).build(2)
    path = tables.slices()[0].path
    data = path.read_bytes()
    path.unlink()
    path.write_bytes(data[:-9])
    with engines.SimpleEngine.popen_uci(COMMAND) as engine:
        board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
        info = engine.analyse(board, engines.Limit(depth=3))
    assert info["pv"][0].uci() == "a1a8" and f"{path.name} is damaged" in info["string"]


def test_a_null_move_passes_the_turn_unless_in_check(cli, chess):
    lines = talk(cli, "position startpos moves e2e4 0000 d2d4 0000\ngo depth 1\n")
    board = chess.Board("rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR w KQkq - 1 3")
    assert chess.Move.from_uci(lines[-1].split()[1]) in board.legal_moves
    lines = talk(cli, "position startpos moves e2e4 f7f6 d1h5 0000\ngo depth 1\n")
    assert "in check cannot pass" in lines[0] and lines[-1] == "bestmove 0000"


def test_it_castles_as_chess960_does_when_told(chess, engine):
    board = chess.Board("1r2k3/8/8/8/8/8/8/1R3KR1 w GBb - 0 1", chess960=True)
    board.push_san("O-O")
    castling = board.parse_san("O-O-O")
    assert engine.play(board, chess.engine.Limit(depth=2), root_moves=[castling]).move == castling


def test_a_chess960_match_tells_the_programs(chess, tmp_path, write):
    stockfish = f"uci:{program('stockfish', '/usr/games/stockfish')}"
    start = outply.load("chess", "4rkr1/4p1p1/8/8/8/8/8/5KR1 w K - 0 1", chess960=True)
    options = {"games": 2, "depth": 4, "random_plies": 0}
    outply.match(start, stockfish, stockfish, output=tmp_path / "games.pgn", **options)
    with (tmp_path / "games.pgn").open() as file:
        game = oracle("chess.pgn").read_game(file)
    assert game.board().chess960 and [node.san() for node in game.mainline()] == ["O-O#"]
    plain = write("plain.py", "for line in open(0): print('uciok\\nreadyok', flush=True)")
    with pytest.raises(outply.OptionError, match="does not play Chess960"):
        outply.match(start, f"uci:{sys.executable} {plain}", stockfish, **options)
    with pytest.raises(outply.OptionError, match="UCI_Chess960 set by the match"):
        outply.match(outply.load("chess"), f"{stockfish},UCI_Chess960=true", stockfish, **options)


def test_a_rating_limits_the_nodes(chess, engine):
    def nodes(**options):
        engine.configure(options)
        return engine.analyse(chess.Board(), chess.engine.Limit(nodes=60_000))["nodes"]

    least, most = engine.options["UCI_Elo"].min, engine.options["UCI_Elo"].max
    assert nodes(UCI_Elo=least) == 60_000
    ratings = least, (least + most) // 2, most
    counts = [nodes(UCI_LimitStrength=True, UCI_Elo=rating) for rating in ratings]
    assert 2 * counts[0] < counts[1] < counts[2] / 2 and counts[2] < 60_000
