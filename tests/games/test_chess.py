"""Chess against published counts and python-chess."""

import pickle
import random
import re
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import oracle

import outply

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
STARTS = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "k7/8/1p1p1p2/pPpPpPp1/P1P1P1P1/8/8/K7 w - - 40 70",
]
LARGEST_PERFT = 30_000_000
"""The benchmark runs the larger counts."""


def chess(position=None, moves="", **parameters):
    state = outply.load("chess", position=position, **parameters)
    for name in moves.split():
        state = state.after(state.parse_move(name))
    return state


def test_perft_without_the_public_files(interpret):
    assert outply.perft(chess(), 3, interpret=interpret) == 8902
    assert outply.perft(chess(KIWIPETE), 3, interpret=interpret) == 97862
    assert outply.perft(chess("8/8/8/8/8/8/8/K1k3N1 w"), 1, interpret=interpret) == 4


def test_the_standard_perft_suite(data):
    lines = (data / "chess" / "perft-standard.epd").read_text().splitlines()
    for line in lines:
        for depth, count in re.findall(r";D(\d+) (\d+)", line):
            if int(count) <= LARGEST_PERFT:
                assert outply.perft(chess(line.split(";")[0]), int(depth)) == int(count), line
    assert len(lines) == 128


def test_the_tricky_perft_suite(data):
    blocks = re.findall(
        r"^epd (.*)\n((?:perft.*\n)+)", (data / "chess" / "tricky.perft").read_text(), re.M
    )
    for position, counts in blocks:
        state = outply.load("chess", position=position, chess960=True)
        for depth, count in re.findall(r"perft (\d+) (\d+)", counts):
            assert outply.perft(state, int(depth)) == int(count), position
    assert len(blocks) > 10


def test_the_widest_position(interpret):
    state = chess("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1")
    assert len(state.moves()) == outply.perft(state, 1) == 218
    assert outply.search(state, depth=2, interpret=interpret).plies == 1


@pytest.mark.parametrize("start", STARTS)
def test_random_games_agree_with_python_chess(start):
    library, endings = oracle("chess"), set()
    for seed in range(8):
        chooser, state, board = random.Random(seed), chess(start), library.Board(start)
        while True:
            assert state.position() == board.fen()
            legal = {state.uci(move): move for move in state.moves()}
            assert sorted(legal) == sorted(move.uci() for move in board.legal_moves)
            assert len(legal) == len(state.moves())
            assert state.in_danger() == board.is_check()
            reasons = {
                "checkmate": board.is_checkmate(),
                "stalemate": board.is_stalemate(),
                "insufficient material": board.is_insufficient_material(),
                "the fifty-move rule": board.halfmove_clock >= 100,
                "threefold repetition": board.is_repetition(3),
            }
            assert state.ending() == next((name for name in reasons if reasons[name]), None)
            assert state.is_over() == any(reasons.values())
            if state.is_over():
                assert state.utility() == reasons["checkmate"] * (-1 if board.turn else 1)
                endings.add(state.ending())
                break
            tactical = {
                move.uci()
                for move in board.legal_moves
                if move.promotion == library.QUEEN
                or (board.is_capture(move) and not move.promotion)
            }
            assert set(map(state.uci, state.tactical_moves())) == tactical
            for name in chooser.sample(sorted(legal), min(len(legal), 4)):
                san = board.san(library.Move.from_uci(name))
                assert state.move_name(legal[name]) == san
                assert state.parse_move(san) == state.parse_move(name) == legal[name]
            state = state.after(legal[name])
            board.push_uci(name)
    assert endings


def test_an_exchange_is_worth_what_playing_it_out_gives():
    library, checked = oracle("chess"), 0
    worth = dict(zip(library.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))

    def take_back(board, square, colour):
        takers = sorted(
            board.attackers(colour, square), key=lambda at: (board.piece_type_at(at), at)
        )
        if not takers:
            return 0
        later = board.copy(stack=False)
        later.set_piece_at(square, later.remove_piece_at(takers[0]))
        return max(0, worth[board.piece_type_at(square)] - take_back(later, square, not colour))

    chooser, state = random.Random(0), chess(KIWIPETE)
    for ply in range(400):
        state = chess(KIWIPETE) if state.is_over() or ply % 20 == 0 else state
        for move in state.moves():
            board, name = library.Board(state.position()), library.Move.from_uci(state.uci(move))
            if not board.is_castling(name) and not board.is_en_passant(name):
                board.push(name)
                assert state.move_loss(move) == take_back(board, name.to_square, board.turn)
                checked += state.move_loss(move) > 0
        state = state.after(chooser.choice(state.moves()))
    assert checked > 1000


SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def test_threefold_repetition_counts_the_whole_game():
    assert not chess(moves=SHUFFLE + "Nc3 Nc6 Nb1").is_over()
    drawn = chess(moves=SHUFFLE + "Nc3 Nc6 Nb1 Nb8")
    assert (drawn.ending(), drawn.utility()) == ("threefold repetition", 0)
    almost = pickle.loads(pickle.dumps(chess(moves=SHUFFLE + "Nc3 Nc6 Nb1")))
    assert almost.after(almost.parse_move("Nb8")).is_over()
    # The first position had a right to castle, so it is another.
    assert not chess("4k3/8/8/8/8/8/8/4K2R w K", "Rh2 Kd8 Rh1 Ke8 " * 2).is_over()


def test_a_search_knows_the_game_so_far(interpret):
    position, round_trip = "6k1/8/8/8/8/8/q7/6K1 w", "Kh1 Kh8 Kg1 Kg8 "
    behind = chess(position, round_trip + "Kf1 Kf8 Kg1")
    ahead = outply.search(behind, depth=3, interpret=interpret)
    assert behind.move_name(ahead.move) != "Kg8" and ahead.value < 0
    losing = chess("6k1/8/8/8/8/8/q7/7K b", "Kh8 Kg1 Kg8 Kh1 Kh8 Kg1 Kg8")
    saved = outply.search(losing, depth=3, interpret=interpret)
    assert (losing.move_name(saved.move), saved.value) == ("Kh1", 0)


def test_an_engine_does_not_carry_a_proof_to_a_game_with_another_past():
    start, engine = "7k/8/5K2/8/8/8/8/R7 w", outply.Engine()
    assert engine.solve(chess(start)).plies == 3
    # Kg6 mates in two. Once its position has come up twice, it draws instead.
    spoilt = chess("7k/8/6K1/8/8/8/8/R7 b", "Kg8 Kf6 Kh8 Kg6 Kg8 Kf6 Kh8")
    result = engine.solve(spoilt, moves=[spoilt.parse_move("Kg6")])
    assert (result.value, result.exact) == (0, True)
    fresh = chess(spoilt.position())
    assert engine.solve(fresh, moves=[fresh.parse_move("Kg6")]).plies == 3


@pytest.mark.parametrize(("clock", "value"), [(97, 1), (98, 0)])
def test_mate_counts_on_the_hundredth_ply_and_no_later(clock, value):
    engine = outply.Engine()
    engine.solve(chess("7k/8/5K2/8/8/8/8/R7 w - - 0 1"))
    result = engine.solve(chess(f"7k/8/5K2/8/8/8/8/R7 w - - {clock} 1"))
    assert (result.value, result.exact) == (value, True)


def test_solve_proves_the_shortest_mate(data):
    lines = (data / "chess" / "mate-in-1-to-5.epd").read_text().splitlines()
    short = [line for line in lines if re.search("bm #[123];", line)]
    for line in short:
        state = chess(line.split(" bm ")[0])
        result = outply.solve(state, nodes=30_000_000)
        assert result.exact and result.plies == 2 * int(line.split("#")[1][0]) - 1, line
        for move in result.line:
            state = state.after(move)
        assert state.ending() == "checkmate"
    assert len(short) == 44


def test_being_mated_is_proved_too(interpret):
    result = outply.solve(chess("7k/8/6K1/8/8/8/8/R7 b"), interpret=interpret)
    assert (result.value, result.plies, result.exact) == (1, 2, True)
    assert outply.search(chess(moves="f3 e5 g4"), depth=2, interpret=interpret).exact


def test_solve_admits_what_it_cannot_prove():
    assert not outply.solve(chess(), nodes=300_000).exact
    assert not outply.solve(chess(), depth=3).exact


def test_both_backends_search_alike(monkeypatch):
    # A search that needs more room does some of its work again.
    monkeypatch.setattr("outply.runtime.tree_runner.first_slot_count", lambda _: 1024)
    compiled, interpreted = (
        outply.search(chess(KIWIPETE), depth=4, interpret=way) for way in (False, True)
    )
    assert (compiled.line, compiled.value, compiled.nodes) == (
        interpreted.line,
        interpreted.value,
        interpreted.nodes,
    )


def test_the_evaluation_favours_neither_colour():
    library, chooser, state = oracle("chess"), random.Random(1), chess()
    for _ in range(900):
        state = chess() if state.is_over() else state
        mirrored = chess(library.Board(state.position()).mirror().fen())
        assert mirrored.evaluate() == pytest.approx(-state.evaluate(), abs=1e-9), state
        state = state.after(chooser.choice(state.moves()))


def test_plain_material():
    assert chess("rnb1kbn1/ppp5/8/8/8/8/PP6/RNBQKBNR w", weights="material").evaluate() == 9 + 5 - 1
    assert chess("8/8/4k3/8/8/8/8/KR5n w - - 60 90", weights="material").evaluate() == 2


@pytest.mark.parametrize(
    "position", ["8/8/8/4k3/8/8/8/KQ6 w", "8/8/8/4k3/8/8/8/KR6 w", "8/8/8/4k3/8/8/8/KBB5 w"]
)
def test_it_mates_a_bare_king(position):
    state, engine = chess(position), outply.Engine(nodes=100_000)
    while not state.is_over():
        state = state.after(engine.search(state).move)
    assert state.utility() == 1


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("8/8/8/8/8/8/8/K7 w", "Black has no king"),
        ("kk6/8/8/8/8/8/8/K7 w", "Black has 2 kings"),
        ("k6P/8/8/8/8/8/8/K7 w", "pawn on h8"),
        ("k7/8/8/8/8/8/R7/K7 w", "Black is in check, but it is White's move"),
        ("k7/8/8/8/8/8/K7 w", "has 7"),
        ("k7/8/8/8/8/8/7/K7 w", "Rank 2 has 7 squares"),
        ("k7/8/8/3x4/8/8/8/K7 w", "Rank 5 has 'x'"),
        ("k7/8/8/8/8/8/8/K7 white", "w or b"),
        ("k7/8/8/8/8/8/8/K7 w K", "king on e1 and a rook on h1"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "passed over e6"),
        ("k7/8/8/8/8/8/8/K7 w - e3", "rank 6"),
        ("k7/8/8/8/8/8/8/K7 w - - x 1", "whole number"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w", "9 pawns"),
        ("", "0 parts"),
    ],
)
def test_an_impossible_fen_says_why(position, words):
    state = chess()
    with pytest.raises(outply.PositionError, match=words):
        state.set_position(position)
    assert state == chess()


def test_a_fen_needs_no_counters():
    assert chess(" " + KIWIPETE[:-4].replace(" ", "  ")) == chess(KIWIPETE)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *[(text, "O-O") for text in ("0-0", "o-o", "e1g1", "O-O+")],
        *[(text, "Nxf7") for text in ("nf7", "Ne5-f7", "NXF7!?", "♘xf7", "E5F7")],
        ("gh3", "gxh3"),
        ("bxa6", "Bxa6"),
        ("b3", "b3"),
    ],
)
def test_moves_as_people_type_them(text, name):
    state = chess(KIWIPETE)
    assert state.move_name(state.parse_move(text)) == name


def test_moves_that_cannot_be_played():
    with pytest.raises(outply.IllegalMoveError, match=r"could mean a8=Q\+ or a8=R"):
        chess("7k/P7/8/8/8/8/8/K7 w").parse_move("a8")
    with pytest.raises(outply.IllegalMoveError, match="could mean Rad1 or Rhd1"):
        chess("6k1/8/8/8/8/8/4K3/R6R w").parse_move("Rd1")
    with pytest.raises(outply.IllegalMoveError, match="king is in check"):
        chess(moves="e4 f5 Qh5").parse_move("a6")


def test_the_board_is_drawn():
    state = chess(moves="e4")
    assert str(state).splitlines()[4] == "4  . . . . P . . ."
    assert len(ElementTree.fromstring(state.svg()).findall(".//{*}path")) == 32
    assert "pawn" in outply.explain(chess(KIWIPETE, weights="material"), depth=1).json()


def test_chess960_agrees_with_python_chess():
    library, chooser, castlings = oracle("chess"), random.Random(9), 0
    for number in chooser.sample(range(960), 25):
        board = library.Board.from_chess960_pos(number)
        state = outply.load("chess", position=board.shredder_fen(), chess960=True)
        while not state.is_over() and board.castling_rights and board.ply() < 80:
            names = {state.uci(move): state.move_name(move) for move in state.moves()}
            assert names == {move.uci(): board.san(move) for move in board.legal_moves}
            assert state.position() == board.fen()
            castles = [uci for uci, name in names.items() if name.startswith("O")]
            others = [uci for uci, name in names.items() if name[0] not in "KR"]
            chosen = chooser.choice(castles or others or list(names))
            castlings += chosen in castles
            assert state.parse_move(names[chosen]) == state.parse_move(chosen)
            state = state.after(state.parse_move(chosen))
            board.push_uci(chosen)
    assert castlings > 15


@pytest.mark.parametrize(
    "position", ["8/8/8/4k3/8/8/8/KBN5 w", "7K/8/8/8/3k4/8/1b6/n7 b", "k7/8/8/8/8/8/8/1NB4K w"]
)
def test_bishop_and_knight_mate_within_fifty_moves(position):
    state = start = outply.load("chess", position)
    engine = outply.Engine(nodes=100_000, tables=False)
    while not state.is_over():
        state = state.after(engine.search(state).move)
    assert state.ending() == "checkmate" and state.turn != start.turn
