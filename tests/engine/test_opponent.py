"""Levels, variety, thinking in the background, and `outply play`."""

import asyncio
import json
import shutil
import time

import oracles
import pytest
from conftest import ROOT

import outply


def test_low_levels_miss_deep_ideas_but_not_near_ones():
    win_now, must_block, fork = (
        outply.load("connect4", text) for text in ("112233", "11223", "4455")
    )
    for seed in range(8):
        options = {"variety": True, "seed": seed}
        assert outply.search(win_now, level=1, **options).move == 4
        assert outply.search(must_block, level=2, **options).move == 4
        assert outply.search(fork, level=2, **options).plies is None
        assert outply.search(fork, level=3, **options).plies == 3
    with pytest.raises(outply.OptionError, match="from 1 to 10"):
        outply.search(fork, level=11)


def test_the_top_level_never_loses_tictactoe():
    engine, seen = outply.Engine(level=10, variety=True), set()

    def explore(state, side):
        if state.is_over():
            assert state.utility() * (-1 if side else 1) >= 0
        elif (state, side) not in seen:
            seen.add((state, side))
            chosen = (
                {engine.search(state, seed=seed).move for seed in range(2)}
                if state.turn == side
                else state.moves()
            )
            for move in chosen:
                explore(state.after(move), side)

    for side in (0, 1):
        explore(outply.load("tictactoe"), side)
    assert len(seen) > 500


@pytest.mark.parametrize("depth", [None, 1, 2, 3])
@pytest.mark.parametrize("position", ["X........", "XO.......", "XOX.O.X..", "....X...O"])
def test_variety_gives_every_best_move_and_no_other(position, depth):
    state = outply.load("tictactoe", position)
    outcomes = oracles.move_outcomes(state, depth or 9)
    best = (min if state.turn else max)(outcomes.values())
    results = [outply.search(state, depth=depth, variety=True, seed=seed) for seed in range(60)]
    assert {result.move for result in results} == {
        move for move in outcomes if outcomes[move] == best
    }
    assert {(each.value, each.plies) for each in results} == {oracles.value_and_plies(best)}


def test_variety_is_not_narrowed_by_a_games_hooks():
    state = outply.load("connect4", width=4, height=4)
    values = {move: outply.solve(state, moves=[move]).value for move in state.moves()}
    chosen = {outply.solve(state, variety=True, seed=seed).move for seed in range(40)}
    assert chosen == {move for move, value in values.items() if value == 0} and len(chosen) > 1


def test_thinking_can_be_polled_and_cancelled():
    state, engine = outply.load("connect4"), outply.Engine(seconds=600)
    first, queued = engine.think(state), engine.think(state, seconds=500)
    state.play(4)  # They have their own copies.
    while (first.poll() or queued.poll()) is None:
        time.sleep(0.01)
    assert not first.done() and not queued.done()
    for thinking in (queued, first):
        thinking.cancel()
    for thinking in (first, queued):
        assert thinking.result(timeout=60).move in range(1, 8)
        assert thinking.done() and thinking.poll() == thinking.result()
    assert engine.search(outply.load("connect4", "112233")).move == 4


def test_thinking_can_be_awaited():
    async def main():
        engine = outply.Engine()
        assert (await engine.think(outply.load("tictactoe", "XX.OO...."))).move == 2
        endless = engine.think(outply.load("connect4"), seconds=600)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(endless, 0.05)
        assert endless.result(timeout=60).move in range(1, 8)
        with pytest.raises(outply.IllegalMoveError):
            await engine.think(outply.load("tictactoe"), moves=[11])

    asyncio.run(main())


def test_hint_undo_why_and_level(cli):
    done = cli("play", "tictactoe", "--position", "XX.OO....", stdin=b"why\nundo\nhint\n8\n")
    assert (
        done.returncode == 0
        and "has not chosen" in done.stdout
        and "no move to take back" in done.stdout
    )
    assert "Try 2. X wins in 1 move" in done.stdout and done.stdout.endswith("O has won.\n")
    done = cli(
        "play",
        "tictactoe",
        "--moves",
        "0 4",
        stdin=b"1\nwhy?\nundo\nlevel 11\nlevel 2\nhnit\n1\nq\n",
    )
    assert done.stdout.count("O plays 2.") == 3 and "Refuted by 2" in done.stdout
    assert "from 1 to 10" in done.stdout and "Did you mean 'hint'?" in done.stdout


def test_a_saved_game_resumes(cli, tmp_path, write):
    write("notes.txt", "mine")
    typed = b"4\nsave notes.txt\nsave game.json\n4\n"
    done = cli(
        "play", "connect4", "--set", "width=5", "--level", 2, "--side", "second", stdin=typed
    )
    assert "is there already" in done.stdout and (tmp_path / "notes.txt").read_text() == "mine"
    saved = json.loads((tmp_path / "game.json").read_text())
    assert (len(saved["moves"]), saved["level"], saved["person"]) == (5, 2, 1)
    again = cli("play", "connect4", "--resume", "game.json", stdin=b"undo\n")
    assert str(outply.load("connect4", "".join(saved["moves"]), width=5)) in again.stdout
    assert json.loads((tmp_path / "game.json").read_text())["moves"] == saved["moves"][:3]
    assert "use --resume" in cli("play", "connect4", "--save", "game.json").stderr
    assert "holds a game of 'ConnectFour'" in cli("play", "nim", "--resume", "game.json").stderr


def test_the_sample_of_saved_game_version_1(cli, tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "game-1.json", tmp_path)
    done = cli("play", "nim", "--resume", "game-1.json", stdin=b"moves\n")
    assert (
        "You are Player 1, against level 3" in done.stdout and "Moves: 0,1 2,1 2,2" in done.stdout
    )
