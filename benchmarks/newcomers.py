"""Games as newcomers write them: how much compiling buys, and how well `check` forecasts."""

import statistics
from argparse import Namespace
from collections.abc import Iterator

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, ratio_row, timed

EXAMPLES = ROOT / "examples"
DOZEN = ROOT / "tests" / "dozen"
OTHELLO_PERFT_9 = 3_005_288  # OEIS A124004
FORECAST_PATIENCE = 60


def dozen(options: Namespace) -> Iterator[Row]:
    for path in sorted(DOZEN.glob("*.py")):
        progress(path.name)
        state = outply.load(f"{path}:Losing" if path.stem == "inherited_gomoku" else path)
        outply.perft(state, 2)
        depth = 3
        while (trial := timed(outply.perft, state, depth, interpret=True))[1] < 0.5 and trial[0]:
            depth += 1
        pairs = []
        for _ in range(3):
            count, theirs = timed(outply.perft, state, depth, interpret=True)
            same, ours = timed(outply.perft, state, depth, threads=1)
            agree(path.name, count, same)
            pairs.append((theirs / ours, ours, theirs))
        _, ours, theirs = sorted(pairs)[1]
        yield ratio_row(f"{path.stem}, perft {depth}", ours, "the interpreter", theirs, 20)


def adapted_connect4(options: Namespace) -> Iterator[Row]:
    from easyAI import Human_Player, Negamax, TranspositionTable
    from easyAI.games import ConnectFour

    class WithKey(ConnectFour):
        def ttentry(self):
            return self.board.tobytes()

    def opening(kind, moves):
        game = kind([Human_Player(), Human_Player()])
        for move in moves:
            game.play_move(move)
        return game

    compiling = timed(outply.search, outply.adapt(opening(ConnectFour, ())), depth=1)[1]
    seconds = dict.fromkeys(("ours", "interpreted", "plain", "table"), 0.0)
    for moves in ((), (3, 3), (3, 2, 4, 4)):
        progress(f"easyAI's connect four after {moves}")
        state = outply.adapt(opening(ConnectFour, moves))
        result, taken = timed(outply.search, state, depth=8)
        seconds["ours"] += taken
        seconds["interpreted"] += timed(outply.search, state, depth=8, interpret=True)[1]
        for name, kind, table in (
            ("plain", ConnectFour, None),
            ("table", WithKey, TranspositionTable()),
        ):
            peer = Negamax(8, tt=table)
            seconds[name] += timed(peer, opening(kind, moves))[1]
            agree(f"the value after {moves}", result.value, 100 * round(peer.alpha / 100))
    yield ratio_row("depth 8", seconds["ours"], "easyAI as it comes", seconds["plain"], 3)
    yield ratio_row("depth 8", seconds["ours"], "easyAI given a table", seconds["table"], 3)
    yield ratio_row(
        "the same, interpreted",
        seconds["interpreted"],
        "easyAI as it comes",
        seconds["plain"],
        None,
    )
    yield Row("compiling, once", f"{compiling:.1f} s")


def othello(options: Namespace) -> Iterator[Row]:
    game = EXAMPLES / "othello.py"
    outply.perft(outply.load(game), 2)
    count, seconds = timed(outply.perft, outply.load(game), 9, threads=1)
    agree("Othello's perft", count, OTHELLO_PERFT_9)
    yield Row("perft 9", f"{count:,} in {seconds:.2f} s")
    times = []
    for line in (options.data / "othello" / "fforum-1-19.obf").read_text().splitlines():
        position, *moves = (part.strip() for part in line.split(";") if part.strip())
        state = outply.load(game, position)
        result = outply.solve(state, threads=1)
        progress(f"position {len(times) + 1}: {result.seconds:.1f} s")
        scores = {name.lower(): int(score) for name, score in (move.split(":") for move in moves)}
        value = -result.value if state.turn else result.value
        agree(position, value, max(scores.values()), scores[state.move_name(result.move)])
        times.append(result.seconds)
    yield Row(
        f"{len(times)} FFO positions, all exact",
        f"{sum(times):.0f} s in all (slowest {max(times):.0f} s)",
    )


def forecasts(options: Namespace) -> Iterator[Row]:
    kalah = EXAMPLES / "kalah.py"
    games = {
        "connect4 7x5": outply.load("connect4", height=5),
        "connect4 6x7": outply.load("connect4", width=6, height=7),
        "connect4 after 44": outply.load("connect4", "44"),
        "Kalah 5x3": outply.load(kalah, size=5, seeds=3),
        "Kalah 5x4": outply.load(kalah, size=5, seeds=4),
        "Kalah 6x2": outply.load(kalah, seeds=2),
        "Kalah 6x3": outply.load(kalah, seeds=3),
        "plain connect four, 12 plies in": _after(outply.load(EXAMPLES / "plain_connect4.py"), 12),
        "Othello, 42 plies in": _after(outply.load(EXAMPLES / "othello.py"), 42),
        "ultimate tic-tac-toe, 30 plies in": _after(
            outply.load(EXAMPLES / "ultimate_tictactoe.py"), 30
        ),
    }
    errors = []
    for name, state in games.items():
        progress(name)
        outlook = outply.check(state, playouts=20).outlook
        guess, result = outlook.solve_seconds, outply.solve(state, seconds=FORECAST_PATIENCE)
        truth = f"{result.seconds:.1f} s" if result.exact else f"over {FORECAST_PATIENCE} s"
        if outlook.value is not None:
            yield Row(name, f"solved by check itself; took {truth}")
            continue
        is_inside = result.seconds <= guess.high and (
            guess.low <= result.seconds or not result.exact
        )
        errors += [max(guess.likely / result.seconds, result.seconds / guess.likely)] * result.exact
        figure = f"guessed {guess.likely:.2g} s ({guess.low:.2g} to {guess.high:.2g}); took {truth}"
        yield Row(name, figure, "inside its range", is_inside)
    yield Row(
        "the guess is out by a factor of",
        f"{statistics.median(errors):.1f}, the median of {len(errors)}",
    )


def _after(state: outply.Game, plies: int) -> outply.Game:
    for ply in range(plies):
        state = state.after(outply.search(state, depth=4, variety=True, seed=ply).move)
    return state
