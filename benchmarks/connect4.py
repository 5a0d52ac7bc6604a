"""Solving connect four: right answers on Pascal Pons's sets, and time beside BitBully."""

import random
from argparse import Namespace
from collections.abc import Iterator

import outply
from benchmarks.measuring import Row, agree, progress, ratio_row, timed

TABLE_MB = 96
SETS = {"L3_R1": 1000, "L2_R1": 1000, "L2_R2": 1000, "L1_R1": 1000, "L1_R2": 1000, "L1_R3": 200}


def read_set(options: Namespace, name: str, count: int) -> list[tuple[str, int]]:
    lines = (options.data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]
    return [(position, int(score)) for position, score in map(str.split, lines)]


def score(engine: outply.Engine, position: str, threads: int = 1) -> int:
    """The mover's score: 22 less the winner's stones, or 0."""
    state = outply.load("connect4", position=position)
    result = engine.solve(state, threads=threads)
    assert result.exact and result.compiled
    winners_stones = (len(position) + (result.plies or 0) + 1) // 2
    return int(result.value) * (1 - 2 * state.turn) * (22 - winners_stones)


def exactness(options: Namespace) -> Iterator[Row]:
    for name, count in SETS.items():
        right, count = 0, min(count, options.each)
        for number, (position, published) in enumerate(read_set(options, name, count)):
            right += all(score(outply.Engine(), position, x) == published for x in (1, 8))
            if number % 100 == 0:
                progress(f"{name}, {number} of {count}")
        yield Row(f"Test_{name}", f"{right} of {count} scores right", "all", right == count)


def openings(count: int) -> list[str]:
    """Seeded random games of 6 to 9 plies, in which the mover cannot win at once."""
    rng, found = random.Random(0), []
    for plies in range(6, 10):
        while len(found) < count * (plies - 5):
            state = outply.load("connect4")
            while len(state.position()) < plies and not state.is_over():
                state = state.after(rng.choice(list(state.moves())))
            if not state.is_over() and not any(state.after(m).is_over() for m in state.moves()):
                found.append(state.position())
    return found


def speed(options: Namespace) -> Iterator[Row]:
    import bitbully

    peer = bitbully.BitBully(opening_book=None)
    engine = outply.Engine(memory_mb=TABLE_MB)
    score(engine, "4453321")  # Compiles and makes the table, off the clock as the peer's is.
    hard = [position for position, _ in read_set(options, "L1_R3", options.hard)]
    sets = ("openings", openings(options.openings), 3.5), ("hard set", hard, 6)
    for name, positions, least in sets:
        times = []
        for position in positions:
            peer.reset_transposition_table()
            board = bitbully.Board([int(column) - 1 for column in position])
            runs = [timed(peer.mtdf, board)]
            for threads in (1, 2):
                engine.clear()
                runs.append(timed(score, engine, position, threads))
            agree(position, *(answer for answer, _ in runs))
            times.append([seconds for _, seconds in runs])
            progress(
                f"{position}: BitBully, one thread, two threads: {[round(t, 2) for t in times[-1]]}"
            )
        theirs, one, two = map(sum, zip(*times, strict=True))
        title = f"{name}, {len(positions)} positions"
        yield ratio_row(f"{title}, one thread", one, "BitBully", theirs, least)
        yield ratio_row(f"{title}, two threads", two, "one thread", one, 1.75)
        lost = [(p, t[1] - t[0]) for p, t in zip(positions, times, strict=True) if t[0] < t[1]]
        listed = ", ".join(f"{position} by {margin:.3f} s" for position, margin in lost)
        yield Row(f"{name}, where BitBully is faster", listed or "nowhere")
