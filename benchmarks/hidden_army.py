"""The game of hidden armies: against random moves, against Peternlewis, and without inference."""

import functools
import random
import subprocess
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import outply
from benchmarks.measuring import Row, progress
from outply.games.hidden_army import HiddenArmy, pieces

SECONDS, RANDOM_GAMES, PEER_GAMES = 0.2, 100, 100
INFERENCE_SECONDS, INFERENCE_GAMES = 0.05, 400
SIGNS = "Fs987654321B"
"""The peer's, by our ranks."""
WAYS = {"DOWN": 10, "UP": -10, "RIGHT": 1, "LEFT": -1}


def _match(options: Namespace, army: str, games: int, *players: str) -> Any:
    return outply.match(
        outply.load("hidden_army", army=army),
        *players,
        games=games,
        threads=options.jobs,
        progress=lambda x: x.games % 20 or progress(str(x)),
    )


def against_random(options: Namespace) -> Iterator[Row]:
    for army in pieces.ARMIES:
        found = _match(options, army, RANDOM_GAMES, f"seconds={SECONDS}", "random")
        yield Row(army, str(found), "at least 99%", found.score >= 0.99)


def inference(options: Namespace) -> Iterator[Row]:
    learner = f"seconds={INFERENCE_SECONDS}"
    found = _match(options, "barrage", INFERENCE_GAMES, learner, f"{learner},without=inference")
    yield Row("barrage", str(found), "at least 58%", found.score >= 0.58)


class Lenient(HiddenArmy):
    """The peer knows neither the two-squares rule nor the chasing rule, so they bind only us."""

    peer = 0

    def shuttles(self, start: int, end: int) -> bool:
        return self.turn != self.peer and super().shuttles(start, end)

    def repeats(self, start: int, end: int) -> bool:
        return self.turn != self.peer and super().repeats(start, end)


def _report(state: Any, move: int) -> str:
    start, end = move >> 7, move & 127
    length = pieces.distance(start, end)
    way = next(name for name, step in WAYS.items() if start + step * length == end)
    text = f"{start % 10} {start // 10} {way}" + f" {length}" * (length > 1)
    if not state.board[end]:
        return f"{text} OK"
    ranks = state.board[start] & pieces.RANK, state.board[end] & pieces.RANK
    result = ("BOTHDIE", "KILLS", "DIES")[pieces.outcome(*ranks)]
    return f"{text} {result} {SIGNS[ranks[0]]} {SIGNS[ranks[1]]}"


def _rows(state: Any, player: int) -> list[str]:
    marks = {0: ".", pieces.LAKE: "+", pieces.RED << 1 - player: "#"}
    cells = [marks.get(cell & pieces.LAKE) or SIGNS[cell & pieces.RANK] for cell in state.board]
    return ["".join(cells[at : at + 10]) for at in range(0, 100, 10)]


def _game(program: Path, limits: dict[str, Any], number: int) -> int:
    """Our result, by the protocol of the UCC's contest of 2012.

    If the peer makes an illegal move, as it seldom does, another game is played instead.
    """
    state, peer, rng = Lenient(), number % 2, random.Random(number)
    vars(state)["peer"], engine, news = peer, outply.Engine(threads=1, **limits), "START"
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:

        def ask(*lines: str) -> str:
            print(*lines, sep="\n", file=bot.stdin, flush=True)
            return bot.stdout.readline().strip()

        army = ask(f"{('RED', 'BLUE')[peer]} outply 10 10")
        army += "".join(bot.stdout.readline().strip() for _ in range(3))
        for square, sign in enumerate(army, 60 * peer):
            state.board[square] = SIGNS.index(sign) | pieces.RED << peer
        while not state.is_over():
            if state.turn != peer:
                move = engine.search(state, seed=rng.getrandbits(32)).move
                news = _report(state, move) if state.changes < 0 else news
            elif state.changes >= 0:
                move = pieces.READY
            elif (words := ask(news, *_rows(state, peer)).split()) == ["SURRENDER"]:
                return 1
            else:
                start = int(words[0]) + 10 * int(words[1])
                move = start << 7 | start + WAYS[words[2]] * int(words[3] if words[3:] else 1)
                if move not in state.moves():
                    bot.kill()
                    progress(f"game {number} is void")
                    return _game(program, limits, number + 2 * PEER_GAMES)
                print(_report(state, move), file=bot.stdin, flush=True)
            state = state.after(move)
        bot.kill()
    return state.utility() * (1 if peer else -1)


def against_peternlewis(options: Namespace) -> Iterator[Row]:
    if options.peternlewis is None:
        yield Row("Peternlewis", "not played; give --peternlewis")
        return
    play, results = (
        functools.partial(_game, options.peternlewis, {"seconds": SECONDS}),
        Counter[int](),
    )
    with ProcessPoolExecutor(options.jobs) as pool:
        for result in pool.map(play, range(PEER_GAMES)):
            results[result] += 1
            progress(tally := f"+{results[1]} ={results[0]} -{results[-1]}")
    score = (results[1] + results[0] / 2) / PEER_GAMES
    yield Row("Peternlewis", f"{tally}, {score:.1%}", "at least 60%", score >= 0.6)
