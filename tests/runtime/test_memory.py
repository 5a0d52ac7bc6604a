"""A search gives its memory back when it ends, however it ends, with no garbage collection."""

import contextlib
import gc
import mmap
import time
import tracemalloc
import weakref

import pytest

import outply
from outply import CHANCE

MEMORY_MB = 64


class Endless(outply.Game):
    """Far too large to finish. Its rules raise once `fuse` is lit."""

    always_interpret = True
    trail: int = 1

    def moves(self):
        return [0, 1, 2]

    def play(self, move):
        if fuse:
            time.sleep(0.05)  # So every thread raises.
            raise ValueError("burnt")
        self.trail = 3 * self.trail + move
        self.turn = self.following()

    def following(self):
        return 1 - self.turn

    def is_over(self):
        return self.trail > 3**25

    def utility(self):
        return hash((self.trail, 1)) % 7 - 3


class Selective(Endless):
    def tactical_moves(self):
        return []

    def evaluate(self):
        return self.utility()


class Dice(Endless):
    def following(self):
        return (0, 1, CHANCE)[self.trail % 3]


class Secret(Endless):
    def view(self, player):
        return self.trail


fuse = []
CALLS = {
    "alphabeta": lambda **x: outply.solve(Endless(), **x),
    "threads": lambda **x: outply.solve(Endless(), threads=2, **x),
    "selective": lambda **x: outply.search(Selective(), **x),
    "mcts": lambda **x: outply.search(Endless(), algorithm="mcts", **x),
    "expectiminimax": lambda **x: outply.search(Dice(), algorithm="expectiminimax", **x),
    "iteration": lambda **x: outply.solve(Dice(), **x),
    "cfr": lambda **x: outply.solve(Secret(), **x),
    "ismcts": lambda **x: outply.search(Secret(), algorithm="ismcts", **x),
    "rollout": lambda progress, **x: outply.rollout(Endless(), games=10**6, progress=progress),
}


def interrupt(_):
    raise KeyboardInterrupt


def light_the_fuse(_):
    fuse.append(0)


def array_bytes():
    sizes = (each.size for each in tracemalloc.take_snapshot().traces)
    return sum(size for size in sizes if size > 40_000) + sum(map(len, list(mappings)))


mappings = weakref.WeakSet()


@pytest.fixture
def no_collection(monkeypatch):
    def noted(*arguments, real=mmap.mmap, **options):
        mappings.add(made := real(*arguments, **options))
        return made

    outply.search(Endless(), nodes=1)  # The first search makes what the process keeps.
    mappings.clear()
    monkeypatch.setattr(mmap, "mmap", noted)
    gc.collect()
    gc.disable()
    tracemalloc.start()
    yield
    tracemalloc.stop()
    gc.enable()
    fuse.clear()


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    ("progress", "error"), [(interrupt, KeyboardInterrupt), (light_the_fuse, outply.RulesError)]
)
def test_a_search_that_raises_frees_its_tables(no_collection, name, progress, error):
    held = []

    def watch(result):
        held.append(array_bytes())
        progress(result)

    with contextlib.suppress(error):
        CALLS[name](progress=watch, seconds=20, memory_mb=MEMORY_MB)
    for _ in range(100):  # A thread may take a moment to end.
        if array_bytes() < held[0] / 20:
            break
        time.sleep(0.02)
    assert array_bytes() < held[0] / 20


def test_an_error_that_is_kept_does_not_keep_the_graph(no_collection):
    with pytest.raises(outply.LimitError):
        outply.solve(Endless(), algorithm="retrograde", memory_mb=4)
    assert array_bytes() < 50_000
