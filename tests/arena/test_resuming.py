"""A match's record resumes for the same players and rules, and for no others."""

import contextlib
import json
import os
import random
import shutil

import pytest
from conftest import ROOT

import outply

SAMPLES = ROOT / "tests" / "samples"


def lowest(state):
    return min(state.moves())


class TestMatches:
    def play(self, path, one=lowest, other="random", games=2, game="tictactoe", **options):
        seen = []
        options = {"games": games, "threads": 1, "output": path, "progress": seen.append, **options}
        outply.match(outply.load(game), one, other, **options)
        return seen[0].games

    def test_players_are_known_by_their_code_and_data(self, tmp_path):
        def at(place):
            return lambda state: state.moves()[place]

        self.play(path := tmp_path / "m.jsonl", at(0))
        assert self.play(path, at(0), games=4) == 2
        for other in (at(-1), lambda state: state.moves()[-1]):
            with pytest.raises(outply.OptionError, match="other rules, position, parameters, code"):
                self.play(path, other)

    def test_a_player_that_uses_dice_an_engine_or_a_cache_resumes(self, tmp_path):
        engine, dice, cache = outply.Engine(depth=1, interpret=True), random.Random(), {}
        players = (
            lambda state: random.choice(state.moves()),
            lambda state: dice.choice(state.moves()),
            lambda state: engine.search(state).move,
            lambda state: cache.setdefault(state, lowest(state)),
        )
        for number, player in enumerate(players):
            self.play(path := tmp_path / f"{number}.jsonl", player)
            assert self.play(path, player, games=4) == 2

    def test_a_player_that_cannot_be_followed_must_be_vouched_for(self, tmp_path):
        def reader(state):
            return state.moves()[int(os.environ.get("PLACE", 0))]

        self.play(tmp_path / "a.jsonl", reader)
        with pytest.raises(outply.OptionError, match=r"cannot follow os\._Environ in .*reader"):
            self.play(tmp_path / "a.jsonl", reader)
        reader.rules_version = 1
        self.play(tmp_path / "b.jsonl", reader)
        assert self.play(tmp_path / "b.jsonl", reader) == 2

    def test_a_strategy_is_known_by_its_content(self, tmp_path):
        player, kuhn = f"strategy={tmp_path / 'k.json'}", outply.load("kuhn")
        outply.solve(kuhn, interpret=True, nodes=1).strategy.save(tmp_path / "k.json")
        self.play(path := tmp_path / "m.jsonl", player, game="kuhn")
        assert self.play(path, player, game="kuhn") == 2
        outply.solve(kuhn, interpret=True).strategy.save(tmp_path / "k.json")
        with pytest.raises(outply.OptionError, match="left as it is"):
            self.play(path, player, game="kuhn")

    def test_parameters_and_trees_that_no_position_shows(self, tmp_path):
        states = [outply.load("matrix", payoffs=[[each, 0]]) for each in (1, 2)]
        for number, pair in enumerate([states, [outply.Tree([[x, 0], [1]]) for x in (1, 2)]]):
            options = {"games": 2, "output": tmp_path / f"{number}.jsonl", "random_plies": 0}
            outply.match(pair[0], "random", "random", **options)
            with pytest.raises(outply.OptionError, match="left as it is"):
                outply.match(pair[1], "random", "random", **options)

    def test_two_runs_cannot_share_a_record(self, tmp_path, cli):
        command, refusals = ("match", "tictactoe", "random", "random", "-o", "m.jsonl"), []

        def meanwhile(standings):
            if not refusals:
                refusals.append(cli(*command))

        outply.match(
            outply.load("tictactoe"),
            "random",
            "random",
            games=2,
            output=tmp_path / "m.jsonl",
            progress=meanwhile,
        )
        assert refusals[0].returncode == 2 and "in use by another run" in refusals[0].stderr
        assert [each.name for each in tmp_path.iterdir()] == ["m.jsonl"]

    @pytest.mark.parametrize("name", ["m.jsonl", "m.pgn", "m.sgf"])
    def test_only_a_torn_game_of_this_match_is_ever_cut(self, tmp_path, name):
        game = "go" if name.endswith("sgf") else "chess"
        path, options = tmp_path / name, {"game": game, "max_plies": 6, "random_plies": 0}
        self.play(path, "random", **options)
        whole = path.read_bytes()
        for text, count in (
            (whole.rstrip(), 2),
            (whole[:-20], 1),
            (whole.replace(b"\n", b"\r\n"), 2),
        ):
            path.write_bytes(text)
            with pytest.raises(outply.OptionError):
                self.play(path, "random", seed=1, **options)
            assert path.read_bytes() == text
            assert self.play(path, "random", games=3, **options) == count
            assert self.play(path, "random", games=3, **options) == 3
        for text in (whole + b"1. e4 e5", whole[:30], whole + b'[Event "mine"]\n\n1. d4'):
            path.write_bytes(text)
            with contextlib.suppress(outply.OptionError):
                self.play(path, "random", **options)
            assert path.read_bytes().startswith(text)

    def test_a_record_without_an_identity_is_checked_against_the_code(self, tmp_path):
        path = shutil.copy(SAMPLES / "match-1-functions.jsonl", tmp_path / "m.jsonl")
        source, seen = (SAMPLES / "games.py").read_text(), []

        def resume(text):
            exec(text, found := {})
            players = found["Keyed"](), found["lowest"], found["highest"]
            outply.match(*players, games=3, threads=1, output=path, progress=seen.append)

        for edit in ("LAST = 1", "LAST = -1"), ("return max", "return min"):
            with pytest.raises(outply.OptionError, match="does not show"):
                resume(source.replace(*edit))
        resume(source)
        assert [each.games for each in seen] == [2, 3]
        assert "identity" in json.loads(path.read_text().splitlines()[0])
