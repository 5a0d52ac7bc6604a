"""NNUEs: the shipped ones against their games' features, and one trained from nothing."""

import random
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import outply
from benchmarks import chess
from benchmarks.learning import match_row, trained
from benchmarks.measuring import ROOT, Row, timed
from benchmarks.piped_match import PipedMatch

_MIDDLE_GAMES, _MATES = 8, 10
_RELEASE = "d52ee23"


def shipped(options: Namespace) -> Iterator[Row]:
    limits = {"games": options.games, "seconds": 0.02}
    found = chess.match(options, "name=network", "weights=features", **limits)
    yield match_row("chess against its features", found, 0.5)
    othello = ROOT / "examples" / "othello.py"
    for game, network in (("checkers", "default"), (othello, othello.with_suffix(".safetensors"))):
        start, players = outply.load(game), ({"weights": network}, "weights=features")
        found = outply.match(start, *players, threads=options.jobs, **limits)
        yield match_row(f"{type(start).__name__} against its features", found, 0.5)


def against_release(options: Namespace) -> Iterator[Row]:
    """Each side has its own source, and so its own rules, search and weights."""
    engine = partial(outply.Engine, seconds=0.02, threads=1, memory_mb=32, tables=False)
    example = Path("examples", "othello.py")
    othello = outply.load(ROOT / example, weights=ROOT / example.with_suffix(".safetensors"))
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", _RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", "packages", "."]
        subprocess.run(install, cwd=folder, check=True)
        for start, game, plies, least in (
            (outply.load("checkers"), "checkers", 3, 0.65),
            (othello, folder / example, 6, 0.85),
        ):
            script = [ROOT / "benchmarks" / "release_player.py", game, 0.02]
            match = PipedMatch(start, plies, engine, script, Path(folder, "packages"))
            figure, score, _ = match.play(options.games, options.jobs)
            yield Row(type(start).__name__, figure, f"at least {least:.0%}", score >= least)


def node_rate(options: Namespace) -> Iterator[Row]:
    """Both search for a second, in positions 30 plies into shallow self-play."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    ours = theirs = 0.0
    with subprocess.Popen([chess.stockfish()], **pipes) as peer:
        for seed in range(_MIDDLE_GAMES):
            state = outply.load("chess")
            for ply in range(30):
                move = outply.search(state, nodes=2000).move
                state = state.after(random.Random(seed).choice(state.moves()) if ply < 2 else move)
            result, seconds = timed(outply.search, state, seconds=1, threads=1, memory_mb=16)
            ours += result.nodes / seconds / _MIDDLE_GAMES
            peer.stdin.write(f"position fen {state.position()}\ngo movetime 1000\n")
            while "bestmove" not in (words := peer.stdout.readline().split()):
                if "nps" in words:
                    rate = int(words[words.index("nps") + 1])
            theirs += rate / _MIDDLE_GAMES
        peer.stdin.write("quit\n")
    figure = f"{ours:,.0f} against {theirs:,.0f} for Stockfish: {ours / theirs:.2f} times"
    yield Row("nodes a second", figure, "at least 1", ours >= theirs)


def bishop_and_knight(options: Namespace) -> Iterator[Row]:
    """Stockfish defends, from seeded positions. Those that it sees to be drawn are left out."""
    import chess as library
    from chess.engine import Limit, SimpleEngine

    chooser, lengths = random.Random(0), []
    with SimpleEngine.popen_uci(chess.stockfish()) as peer:
        while len(lengths) < _MATES:
            board, engine = library.Board.empty(), outply.Engine(threads=1, tables=False)
            for square, letter in zip(chooser.sample(range(64), 4), "KBNk", strict=True):
                board.set_piece_at(square, library.Piece.from_symbol(letter))
            if not board.is_valid():
                continue
            if peer.analyse(board, Limit(depth=12))["score"].white().score(mate_score=9999) < 50:
                continue
            state = outply.load("chess", board.fen())
            while not state.is_over():
                if state.turn:
                    name = peer.play(board, Limit(time=0.05)).move.uci()
                else:
                    name = state.uci(engine.search(state, seconds=0.1).move)
                board.push_uci(name)
                state = state.after(state.parse_move(name))
            lengths.append(board.fullmove_number if board.is_checkmate() else None)
    yield Row("moves to mate", str(lengths), "all within 50", None not in lengths)


def hookless(options: Namespace) -> Iterator[Row]:
    example = type(outply.load(ROOT / "examples" / "ultimate_tictactoe.py"))
    rules = ("__init__", "moves", "play", "is_over", "utility", "player_names")
    start = type("Ultimate", (outply.Game,), {name: vars(example)[name] for name in rules})()
    path, row = trained(start, "ultimate", 20, options, "nnue")
    yield row
    limits = {"games": options.games, "seconds": 0.02, "threads": options.jobs}
    found = outply.match(start, {"weights": path}, "engine", **limits)
    yield match_row("against its untrained self, 0.02 s a move", found, 0.8)
