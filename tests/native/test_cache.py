"""The compile cache and its traps, each across processes."""

import concurrent.futures
import os

import pytest

from outply.core import cache

GAME = """
    import outply
    from helpers import bonus

    LIMIT = {limit}

    class Fan(outply.Game):
        EXTRA = {extra}
        cells: list[int] = [0, 0]

        def moves(self):
            return range(LIMIT + self.EXTRA + bonus() + {literal})

        def play(self, move):
            self.cells[move % {cells}] += 1
            self.turn = 1 - self.turn

        def is_over(self):
            return sum(self.cells) == 3

        def utility(self):
            return self.cells[0] - 1
"""
COUNT = """
    import sys, warnings, outply
    warnings.simplefilter("error")
    print(*(outply.perft(outply.load(path), 2) for path in sys.argv[1:]))
    print("outply.native.compiler.driver" in sys.modules)
"""


@pytest.fixture
def game(write):
    def write_game(folder=".", bonus=0, **parts):
        parts = {"limit": 2, "extra": 0, "literal": 0, "cells": 2, **parts}
        helpers = write(f"{folder}/helpers.py", f"def bonus():\n    return {bonus}\n")
        path = write(f"{folder}/fan.py", GAME.format(**parts))
        for file in (helpers, path):
            os.utime(file, (1e9, 1e9))  # An edit need change neither a file's time nor its size.
        return path

    return write_game


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLY_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def count(python, write, folder):
    """Each game's perft to depth 2 in one new process, and whether that had to compile."""
    script = write("count.py", COUNT)

    def run(*paths, **environment):
        done = python(script, *paths, **environment)
        assert done.returncode == 0, done.stderr
        *counts, compiled = done.stdout.split()
        return [*map(int, counts), compiled == "True"]

    return run


def test_edited_rules_never_run_stale(game, count):
    assert count(game()) == [4, True]
    assert count(game()) == [4, False]
    assert count(game(literal=1)) == [9, True]
    assert count(game(limit=4)) == [16, True]
    assert count(game(extra=3)) == [25, True]
    assert count(game(bonus=4)) == [36, True]
    assert count(game()) == [4, False]


def test_games_cached_apart_do_not_mix_in_one_process(game, count):
    first, second = game("one", bonus=1), game("two", bonus=2)
    assert (count(first), count(second)) == ([9, True], [16, True])
    assert count(first, second, first) == [9, 16, 9, False]


def test_a_cached_recursive_search_gives_the_same_result_again(game, python, folder):
    program = (
        f"import dataclasses, outply; state = outply.load({str(game())!r})\n"
        "for result in outply.solve(state), outply.search(state, depth=3):\n"
        "    print(dataclasses.replace(result, seconds=0))"
    )
    first, second = python("-c", program), python("-c", program)
    assert (first.returncode, second.returncode) == (0, 0)
    assert first.stdout == second.stdout
    assert first.stdout.count("value=1, exact=True, plies=3") == 2
    assert first.stdout.count("compiled=True") == 2


def test_an_index_out_of_range_is_an_error_fresh_and_cached(game, cli, folder):
    path = game(limit=3, cells=3)
    for _ in range(2):
        done = cli("perft", path, 3)
        assert done.returncode == 2
        assert "IndexError" in done.stderr
        assert 'fan.py", line 14' in done.stderr


def test_a_damaged_entry_is_replaced(game, count, folder):
    count(game())
    (entry,) = folder.iterdir()
    data = entry.read_bytes()
    for damaged in (b"", data[:-100], data[:-50] + b"\xcc" * 50):
        entry.write_bytes(damaged)
        assert cache.read(entry.stem) is None
    assert count(game()) == [4, True]
    assert count(game()) == [4, False]


def test_an_entry_under_another_name_is_not_used(folder):
    cache.write("one", cache.Entry({"game": 1}, b"code"))
    assert cache.read("one") == cache.Entry({"game": 1}, b"code")
    (entry,) = folder.iterdir()
    entry.rename(entry.with_stem("two"))
    assert cache.read("two") is None


def test_a_folder_that_cannot_be_made_only_costs_time(game, count, tmp_path):
    unusable = game() / "below-a-file"
    assert count(game(), OUTPLY_CACHE_DIR=unusable) == [4, True]


def test_a_read_only_folder_is_read_and_left_alone(folder, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    cache.write("old", cache.Entry({}, b"old"))
    # Permission bits do not bind root, so the refusal is put where the system would make it.
    for name in ("open", "utime"):
        monkeypatch.setattr(os, name, refuse)
    cache.write("new", cache.Entry({}, b"new"))
    assert (cache.read("old").code, cache.read("new")) == (b"old", None)


def test_processes_may_start_at_once(game, count, folder):
    path = game()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        assert [result[0] for result in pool.map(count, [path] * 3)] == [4, 4, 4]
    assert len(list(folder.iterdir())) == 1
    assert count(path) == [4, False]


def test_the_entries_used_longest_ago_go_first(folder, monkeypatch):
    monkeypatch.setenv("OUTPLY_CACHE_MB", "1")
    folder.mkdir()
    (folder / "notes.txt").write_bytes(bytes(2 << 20))
    for number, name in enumerate("abc"):
        cache.write(name, cache.Entry({}, bytes(300_000)))
        os.utime(folder / f"{name}.outply", (number, number))
    cache.read("a")
    cache.write("d", cache.Entry({}, bytes(300_000)))
    assert sorted(path.stem for path in folder.iterdir()) == ["a", "c", "d", "notes"]
