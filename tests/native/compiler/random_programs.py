"""Differential testing: random programs must give the same answer compiled as interpreted.

    python tests/native/compiler/random_programs.py --minutes 60 --seed 1000
    python tests/native/compiler/random_programs.py --seed 1234 --shrink

A program has "failed" if the compiler itself raised an exception.
"""

import argparse
import ast
import collections
import contextlib
import faulthandler
import itertools
import linecache
import multiprocessing
import os
import sys
import tempfile
import time
import traceback
import types
import warnings
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import NamedTuple

import harness
from random_source import source_of

import outply

CASES = [(0, 0), (1, 2), (2, 1), (3, 5), (-1, 4), (6, -3)]
MOST_LINES = 400_000
"""A program that runs more of them in Python is skipped."""
STUCK_SECONDS = 120
FAULTS = ("differed", "failed", "crashed")


class Verdict(NamedTuple):
    kind: str
    """Of one case: "agreed", "trapped", "skipped", or one of FAULTS."""
    detail: str = ""


class TooLong(BaseException):
    pass


@contextlib.contextmanager
def _bounded():
    lines, before = itertools.count(), sys.gettrace()

    def trace(frame, event, argument):
        if next(lines) > MOST_LINES:
            raise TooLong
        return trace if "random_" in frame.f_code.co_filename else None

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _judge_function(function):
    with _bounded():
        expected = [harness.outcome(function, case) for case in CASES]
    if ("raises", NameError) in expected:  # Shrinking has left out too much.
        return [Verdict("skipped")]
    native, verdicts = harness.compiled(function, *CASES), []
    for case, wanted in zip(CASES, expected, strict=True):
        try:
            found = harness.outcome(native, case)
        except harness.Trapped as trap:
            verdicts.append(Verdict("trapped", trap.args[0].reason))
            continue
        verdicts.append(_compared(f"for {case}", found, wanted))
    return verdicts


def _compared(what, found, wanted):
    if found == wanted:
        return Verdict("agreed")
    return Verdict("differed", f"{what}\n{found}\nwhere Python gives\n{wanted}")


def _questions(game, **how):
    yield [outply.perft(game(), depth, **how) for depth in (4, 6)]
    # A state that is copied or keyed wrongly may well leave the first state's value as it is.
    for state in (game(), *map(game().after, game().moves())):
        yield outply.solve(state, threads=1, memory_mb=1, **how).value


def _judge_game(game):
    try:
        with _bounded():
            outply.perft(game(), 5, interpret=True)
        expected = list(_questions(game, interpret=True))
    except Exception:
        return [Verdict("skipped")]
    warnings.simplefilter("error", outply.InterpretedWarning)
    verdicts = []
    try:
        for found, wanted in zip(_questions(game), expected, strict=True):
            verdicts.append(_compared("in solve" if verdicts else "in perft", found, wanted))
    except outply.InterpretedWarning as warning:
        reason = str(warning).split("because ", 1)[-1].removeprefix("it ")
        verdicts.append(Verdict("differed" if "Python does not" in reason else "trapped", reason))
    return verdicts


def _judge(source):
    """In the worker."""
    faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
    warnings.simplefilter("ignore")
    module = sys.modules["random_program"] = types.ModuleType("random_program")
    linecache.cache["random_program.py"] = 0, None, source.splitlines(True), "random_program.py"
    try:
        code = compile(source, "random_program.py", "exec")
    except SyntaxError:
        return [Verdict("skipped")]
    try:
        exec(code, vars(module))
        if hasattr(module, "Random"):
            return _judge_game(module.Random)
        return _judge_function(module.compute)
    except TooLong:
        return [Verdict("skipped")]
    except Exception as error:
        lines = traceback.format_exception(error, limit=-6)
        return [Verdict("failed", "".join([f"{error!r}\n", *lines]))]
    finally:
        faulthandler.cancel_dump_traceback_later()


class Judge:
    """Runs programs in another process, so that a crash or a hang is laid to the right one."""

    def __init__(self):
        self._cache = tempfile.TemporaryDirectory()
        self._start()

    def _start(self):
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, spawn, _use_cache, (self._cache.name,))

    def __call__(self, source):
        try:
            return self._pool.submit(_judge, source).result()
        except BrokenProcessPool:
            self._start()
            return [Verdict("crashed", "or hung")]

    def close(self):
        self._pool.shutdown()
        self._cache.cleanup()


def _use_cache(folder):
    os.environ["OUTPLY_CACHE_DIR"] = folder


def _simplifications(tree):
    """Each is in force while this waits, and stays if this is sent True. Statements come first."""
    for wanted in (ast.stmt, ast.expr):
        waiting = collections.deque([tree.body[-1]])
        while waiting:
            holder = waiting.popleft()
            for name, old in ast.iter_fields(holder):
                at = len(old) if isinstance(old, list) else 1
                while (at := at - 1) >= 0:
                    old = getattr(holder, name)
                    for new in _smaller(old, at, wanted):
                        setattr(holder, name, new)
                        if (yield):
                            break
                        setattr(holder, name, old)
            waiting += ast.iter_child_nodes(holder)


def _smaller(field, at, wanted):
    is_list = isinstance(field, list)
    node = field[at] if is_list else field
    if not isinstance(node, wanted) or isinstance(node, ast.Name | ast.Constant):
        return
    if wanted is ast.stmt:
        options = [[], *([node.body] if hasattr(node, "body") else [])]
    else:
        options = [[x] for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr)]
    for option in options:
        yield field[:at] + option + field[at + 1 :] if is_list else option[0]


def worst(verdicts):
    return max(verdicts, key=lambda each: (each.kind in FAULTS, each.kind == "trapped"))


def shrunk(source, judge, seconds):
    """A shorter program with the same kind of fault."""
    kind, tree = worst(judge(source)).kind, ast.parse(source)
    end = time.monotonic() + seconds
    steps, is_kept = _simplifications(tree), None
    with contextlib.suppress(StopIteration):
        while time.monotonic() < end:
            steps.send(is_kept)
            if is_kept := worst(judge(tried := ast.unparse(tree))).kind == kind:
                source = tried
    return source


def run(seeds, without=()):
    """Some counts, the reasons for traps, and the seeds with faults. It prints a line for each."""
    counts = dict.fromkeys(["programs", "cases", "agreed", "trapped", "skipped", *FAULTS], 0)
    traps, faulty = collections.Counter(), []
    with contextlib.closing(Judge()) as judge:
        for seed in seeds:
            verdicts = judge(source_of(seed, without))
            for name in ["programs", *["cases"] * len(verdicts), *(x.kind for x in verdicts)]:
                counts[name] += 1
            kind, detail = worst(verdicts)
            detail = detail.partition("\n")[0]
            if kind == "trapped":
                traps[detail] += 1
            elif kind in FAULTS:
                faulty.append(seed)
                print(f"Seed {seed} {kind} {detail}", flush=True)
    return counts, traps, faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--without", nargs="*", default=(), help="features to leave out")
    parser.add_argument("--shrink", action="store_true", help="shorten that seed's program")
    given = parser.parse_args()
    if given.shrink:
        with contextlib.closing(Judge()) as judge:
            source = shrunk(source_of(given.seed, given.without), judge, 60 * given.minutes)
            print(source, *worst(judge(source)), sep="\n")
        return 0
    end = time.monotonic() + 60 * given.minutes
    seeds = itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(given.seed))
    counts, traps, faulty = run(seeds, given.without)
    for reason, count in traps.most_common(20):
        print(f"{count:6} {reason}")
    print(", ".join(f"{count} {name}" for name, count in counts.items()))
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
