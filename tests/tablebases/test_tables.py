"""Endgame tables of checkers and chess: their values, their files, and searches that read them."""

import collections
import json
import random
import shutil
import signal
import subprocess
import sys
import time
import zlib

import oracles
import pytest
from conftest import ROOT, oracle

import outply
from outply.games.checkers import Checkers
from outply.tablebases import builder

CHINOOK = {1: 120, 2: 6972, 3: 261224, 4: 7092774}
"""OEIS A055213."""
SAMPLE = ROOT / "tests" / "samples" / "tables-1"
TWO_KINGS = "B:WK32:BK1,K2"


def checkers(position=None):
    return outply.load("checkers", position)


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return outply.Tables(checkers(), tmp_path_factory.mktemp("four")).build(4)


@pytest.fixture
def two(tmp_path):
    return outply.Tables(checkers(), tmp_path / "two").build(2)


def samples(start, pieces, count):
    chooser, slices = random.Random(pieces), list(start.endgame_slices(pieces))
    while count:
        (number, _, size), state = chooser.choice(slices), start.copy()
        if state.set_endgame(number, chooser.randrange(size)) and not state.is_over():
            state = state.after(chooser.choice(state.moves())) if count % 2 else state
            if not state.is_over():
                count -= 1
                yield outply.load(type(start).__name__.lower(), state.position())


class TestCheckers:
    def test_sizes_are_chinooks_and_every_entry_follows(self, four):
        sizes = collections.Counter()
        for each in four.slices():
            sizes[each.pieces] += each.positions
        assert {pieces: sizes[pieces] for pieces in CHINOOK} == CHINOOK
        assert four.verify() == sizes.total()

    def test_entries_agree_with_forward_search(self, four):
        proved = 0
        for state in samples(checkers(), 4, 120):
            value, plies = four.probe(state)
            found = outply.solve(state, depth=11, algorithm="alphabeta", tables=False)
            if plies is not None and plies <= 11:
                assert (found.exact, found.value, found.plies) == (True, value, plies)
                proved += 1
            else:
                assert not found.exact or (found.value, found.plies) == (value, plies)
        assert proved > 20

    def test_solve_ends_when_the_win_lies_beyond_its_depth(self, four):
        state = next(x for x in samples(checkers(), 4, 120) if four.probe(x) == (1, 13))
        found = outply.solve(state, depth=11, algorithm="alphabeta", tables=False, nodes=10**8)
        assert found.nodes < 10**8 and not found.exact

    def test_a_search_above_the_tables_reads_them(self, four):
        """Whatever is proved with them follows from them, one move on."""
        proved = 0
        for state in samples(checkers(), 5, 200):
            later = [state.after(move) for move in state.moves()]
            known = [None if each.is_over() else four.probe(each) for each in later]
            if all(known) and all((plies or 0) < 80 for _, plies in known):
                result = outply.solve(state, tables=four.folder, nodes=100_000)
                assert result.exact
                assert result.value == (min if state.turn else max)(value for value, _ in known)
                proved += 1
        assert proved > 5

    def test_a_won_ending_is_converted(self, four):
        state = next(x for x in samples(checkers(), 4, 9999) if (four.probe(x)[1] or 0) > 80)
        value, plies = four.probe(state)
        engine = outply.Engine(nodes=2000, tables=four.folder)
        for _ in range(plies):
            state = state.after(engine.search(state).move)
        assert state.is_over() and state.utility() == value

    def test_a_win_that_the_forty_move_rule_spoils_is_not_called_exact(self, four):
        assert four.probe(checkers(TWO_KINGS + ":H76"))[0] == 1
        result = outply.solve(checkers(TWO_KINGS + ":H76"), tables=four.folder, seconds=20)
        assert (result.value, result.exact) == (0, True)

    def test_searches_find_the_usual_folder(self, cli, tmp_path):
        home = {"OUTPLY_TABLES_DIR": tmp_path / "home"}
        assert "261,224" in cli("tables", "build", "checkers", "--pieces", 3, **home).stdout
        assert "KKvK " in cli("tables", "info", "checkers", **home).stdout
        checked = json.loads(cli("tables", "verify", "checkers", "--json", **home).stdout)
        assert checked == {"verified": 1 + 120 + 6972 + 261224}
        best = ("best", "checkers", "--position", TWO_KINGS, "--nodes", 100, "--json")
        assert json.loads(cli(*best, **home).stdout)["exact"]
        assert not json.loads(cli(*best, "--tables", "none", **home).stdout)["exact"]


def test_solve_proves_a_draw_with_no_table_built():
    result = outply.solve(checkers("B:WK32,K27:BK1,K6"))
    assert (result.value, result.exact, result.algorithm) == (0, True, "retrograde")


class TestChess:
    @pytest.fixture(scope="class")
    @staticmethod
    def tables(tmp_path_factory):
        folder = tmp_path_factory.mktemp("chess")
        outply.Tables(outply.load("chess"), folder).build(3)
        return outply.Tables(outply.load("chess", "4k3/8/8/8/8/8/8/1NB1K3 w"), folder).build()

    def test_the_longest_mates(self, tables):
        moves = {each.name: (each.longest_win + 1) // 2 for each in tables.slices()}
        assert [moves[name] for name in ("KQvK", "KRvK", "KBNvK", "KPvK")] == [10, 16, 33, 28]
        assert tables.verify() == sum(each.positions for each in tables.slices())

    def test_lines_end_in_mate_for_python_chess(self, tables):
        chess, mates = oracle("chess"), 0
        for state in samples(outply.load("chess"), 3, 40):
            result, board = outply.solve(state, tables=tables.folder), chess.Board(state.position())
            for move in result.line:
                board.push_uci(state.uci(move))
            assert result.exact and board.is_checkmate() == (result.value != 0)
            assert result.plies in (None, len(result.line))
            mates += result.value != 0
        assert mates > 10

    def test_every_index_comes_back(self):
        for state in samples(outply.load("chess"), 4, 400):
            twin = state.copy()
            assert twin.set_endgame(*state.endgame_index())
            assert twin.endgame_index() == state.endgame_index()
            assert len(twin.moves()) == len(state.moves())

    def test_a_right_to_take_en_passant_has_its_own_index(self):
        passant, plain = (
            outply.load("chess", f"k7/8/8/3pP3/8/8/8/K7 w - {x}") for x in ("d6", "-")
        )
        assert passant.endgame_index() != plain.endgame_index()
        assert plain.set_endgame(*passant.endgame_index())
        assert len(plain.moves()) == len(passant.moves())


class TestFiles:
    def largest(self, tables):
        return max(tables.slices(), key=lambda each: each.bytes).path

    @pytest.mark.parametrize(
        ("spoil", "reason"),
        [
            (lambda data: data[:-100], "should have"),
            (lambda data: b"", "does not start as"),
            (lambda data: data[:-50] + bytes([data[-50] ^ 1]) + data[-49:], "checksum"),
            (lambda data: data.replace(b'"number": ', b'"number":1'), "checksum"),
            (lambda data: data.replace(b'"version": 2', b'"version": 9'), "Upgrade outply"),
        ],
    )
    def test_a_damaged_table_is_named_set_aside_and_built_again(self, two, spoil, reason):
        path = self.largest(two)
        data = path.read_bytes()
        path.unlink()
        path.write_bytes(spoil(data))
        with pytest.raises(outply.TableError, match=f"{path.name}.*{reason}"):
            two.verify()
        with pytest.warns(UserWarning, match=f"{path.name}.*set aside"):
            assert outply.solve(checkers("B:WK14:BK9"), tables=two.folder).plies == 1
            two.build(2)
        assert path.read_bytes() == data

    def test_verify_finds_a_wrong_entry_under_a_right_checksum(self, two):
        path = self.largest(two)
        data = bytearray(path.read_bytes()[:-8])
        data[-50] ^= 1
        path.unlink()
        path.write_bytes(data + zlib.crc32(data).to_bytes(8, "little"))
        with pytest.raises(outply.TableError, match="does not follow"):
            two.verify()

    def test_other_rules_cannot_use_them(self, two):
        class Losing(Checkers):
            def utility(self):
                return -super().utility()

        class Reweighed(Checkers):
            def evaluate(self):
                return 0

        for state in (Losing(), outply.load("chess")):
            with pytest.raises(outply.TableError, match="was built for 'Checkers'"):
                outply.Tables(state, two.folder).slices()
        assert outply.Tables(Reweighed(), two.folder).slices() == two.slices()

    def test_a_users_tables_outlive_comments_but_not_new_rules(self, write, tmp_path):
        source = (ROOT / "examples" / "morris.py").read_text()
        outply.Tables(outply.load(write("a/morris.py", source)), tmp_path / "t").build()
        moved = "# A comment\n\n" + source.replace("A move is", "Each move is")
        assert outply.Tables(outply.load(write("b/morris.py", moved)), tmp_path / "t").slices()
        for place, changed in enumerate([("< 3", "< 4"), (", (2, 4, 6)", "")]):
            state = outply.load(write(f"{place}/morris.py", source.replace(*changed)))
            with pytest.raises(outply.TableError, match="other rules"):
                outply.Tables(state, tmp_path / "t").slices()

    def test_version_2_opens(self):
        tables = outply.Tables(outply.load("nim", "1 2 3"), SAMPLE.with_name("tables-2"))
        assert tables.verify() == 38 and tables.probe(outply.load("nim", "1 2 3"))[0] == -1

    @pytest.mark.parametrize("name", ["Keyed", "Indexed"])
    def test_version_1_serves_the_rules_that_it_fits(self, name, monkeypatch, write):
        """The release's digest did not cover the helper, so only a check can tell."""
        monkeypatch.setenv("OUTPLY_TABLES_DIR", str(SAMPLE / "home"))
        source = (ROOT / "tests" / "samples" / "games.py").read_text()
        start = outply.load(f"{write('a/games.py', source)}:{name}")
        for state in (start.after(1).after(2), start):
            result = outply.solve(state)
            assert (result.algorithm, result.value) == ("retrograde", 1 if state.stones % 3 else -1)
        assert outply.Tables(state).verify() > 0
        state = outply.load(
            f"{write('b/games.py', source.replace('LAST = 1', 'LAST = -1'))}:{name}"
        )
        result = outply.solve(state)
        assert (result.algorithm, result.value) == ("alphabeta", oracles.minimax(state)[0])

    def test_version_1_opens(self):
        tables = outply.Tables(checkers(), SAMPLE / "checkers")
        assert tables.verify() == 1 + 120 + 6972
        assert tables.probe(checkers("B:WK14:BK9")) == (1, 1)
        tables = outply.Tables(outply.load("nim", "1 2 3"), SAMPLE / "nim")
        assert tables.verify() > 0
        assert tables.probe(outply.load("nim", "1 2 3"))[0] == -1  # 1 ^ 2 ^ 3 is 0.


class TestBuilding:
    def test_disk_and_memory_are_checked_first(self, tmp_path, monkeypatch):
        tables = outply.Tables(checkers(), tmp_path)
        with pytest.raises(outply.LimitError, match="memory_mb is 5"):
            tables.build(4, memory_mb=5)
        full = shutil.disk_usage(tmp_path)._replace(free=1000)
        monkeypatch.setattr(builder.shutil, "disk_usage", lambda path: full)
        with pytest.raises(outply.LimitError, match="free"):
            tables.build(4)
        assert not tables.slices()

    @pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
    @pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
    def test_a_build_resumes(self, how, tmp_path):
        command = ["tables", "build", "checkers", "--pieces", "5", "--tables", str(tmp_path)]
        with subprocess.Popen([sys.executable, "-m", "outply", *command]) as process:
            while len(list(tmp_path.glob("*.table"))) < 22 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(getattr(signal, how))
        assert process.returncode == (130 if how == "SIGINT" else -9)
        kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.table")}
        tables = outply.Tables(checkers(), tmp_path).build(4)
        assert kept == {path: path.stat().st_mtime_ns for path in kept}
        assert sum(each.positions for each in tables.slices() if each.pieces == 4) == CHINOOK[4]

    @pytest.mark.parametrize(
        ("arguments", "reason"),
        [
            (("build", "checkers"), "--pieces 4"),
            (("build", "chess", "--pieces", 5), "2 to 4 pieces"),
            (("build", "nim", "--pieces", 2), "knows nothing of pieces"),
            (("verify", "checkers"), "holds no table"),
        ],
    )
    def test_bad_requests(self, cli, arguments, reason):
        done = cli("tables", *arguments)
        assert done.returncode == 2 and reason in done.stderr and "Traceback" not in done.stderr
