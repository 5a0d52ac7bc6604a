"""The pool reuses its threads, never deadlocks, and outlives stuck work and a fork."""

import decimal
import functools
import subprocess
import sys
import threading
import weakref

import pytest

import outply
from outply.runtime import threads


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("count", [1, 3])
def test_a_repeated_search_starts_no_thread(monkeypatch, eager_threads, algorithm, count):
    def search():
        options = {"nodes": 200, "threads": count, "algorithm": algorithm, "interpret": True}
        outply.search(outply.load("connect4"), **options)

    barrier = threading.Barrier(count)  # Quick helpers could otherwise share a thread at first.
    for future in [threads.submit(barrier.wait) for _ in range(count)]:
        future.result(60)
    started = []
    start = threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: (started.append(self), start(self)))
    for _ in range(3):
        search()
    assert not started


def test_nested_calls_do_not_deadlock():
    def nest(depth):
        return depth and 1 + threads.run(functools.partial(nest, depth - 1))

    assert threads.submit(functools.partial(nest, 20)).result(60) == 20


def test_a_stuck_thread_is_abandoned_and_replaced():
    stuck, is_looping = [], threading.Event()

    def loop():
        stuck.append(threading.current_thread())
        is_looping.set()
        while True:
            pass

    future = threads.submit(loop)
    assert is_looping.wait(60)
    assert threads.run(threading.current_thread) is not stuck[0]
    assert "loop" in [frame.name for frame in threads.abandon(future)]
    stuck[0].join(60)
    assert not stuck[0].is_alive()
    assert threads.run(lambda: 7) == 7


def test_abandoning_work_that_has_ended_spares_its_thread():
    future = threads.submit(threading.current_thread)
    thread = future.result(60)
    assert not threads.abandon(future)
    assert threads.run(threading.current_thread) is thread


def test_a_call_leaves_nothing_on_its_thread():
    class Table:
        pass

    def work(table):
        decimal.getcontext().prec = 3
        return table

    table = weakref.ref(threads.run(functools.partial(work, Table())))
    assert threads.run(lambda: decimal.getcontext().prec) != 3
    assert table() is None


FORK_AND_EXIT = """
import os, threading
from outply.runtime import threads

threads.submit(threading.Event().wait)
assert threads.run(lambda: 1) == 1
if child := os.fork():
    raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
raise SystemExit(threads.submit(lambda: 42).result(30))
"""


def test_the_pool_works_after_a_fork_and_does_not_hold_up_the_exit():
    assert subprocess.run([sys.executable, "-c", FORK_AND_EXIT], timeout=60).returncode == 42
