"""Go's rules, against GNU Go and a plain count; and SGF."""

import random
import subprocess

import pytest
from conftest import ROOT, program
from inputs import KO, WALLS, go

import outply
from outply.engine import adjudication
from outply.formats import sgf
from outply.games.go import shapes


def stones(state, mark):
    return {
        f"{'ABCDEFGHJKLMNOPQRST'[column]}{state.size - row}"
        for row, line in enumerate(state.diagram().splitlines())
        for column, cell in enumerate(line.split())
        if cell == mark
    }


def area(state):
    """Black's less White's, by flooding the diagram."""
    rows = [line.split() for line in state.diagram().splitlines()]
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    lead = 0
    for start, cell in cells.items():
        region, reached = [start], {cell} - {"."}
        for x, y in region if cell == "." else ():
            for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if cells.get(near) == "." and near not in region:
                    region.append(near)
                reached |= {cells.get(near)} & {"X", "O"}
        lead += (reached == {"X"}) - (reached == {"O"})
    return lead


@pytest.fixture
def gnugo():
    command = [program("gnugo", "/usr/games/gnugo"), "--mode", "gtp", "--chinese-rules"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*command, "--positional-superko"], **pipes) as process:

        def ask(line):
            print(line, file=process.stdin)
            answer = "".join(iter(process.stdout.readline, "\n")).split()
            assert answer[0] == "=", (line, answer)
            return set(answer[1:])

        yield ask


@pytest.mark.parametrize(("size", "games"), [(2, 20), (3, 20), (5, 12), (9, 5), (13, 1), (19, 1)])
def test_moves_captures_and_scores_on_random_games(gnugo, size, games):
    rng, captures = random.Random(size), 0
    gnugo(f"boardsize {size}")
    for _ in range(games):
        gnugo("clear_board")
        state, seen = go(size=size, komi=0.5), set()
        while not state.is_over() and len(seen) < min(3 * size * size, 480):
            seen.add(state.diagram())
            colour, names = "BW"[state.turn], set(map(state.move_name, state.moves()))
            theirs = gnugo(f"all_legal {colour}")
            assert names - {"pass"} <= theirs
            # GNU Go's list knows only the simple ko, so its own board must show the repetition.
            for name in theirs - names:
                trial = state.copy()
                trial.play(next(p for p in state.points() if state.move_name(p) == name))
                assert trial.diagram() in seen
            move = rng.choice(state.moves()[:-1] or state.moves())
            before, state = len(stones(state, ".")), state.after(move)
            assert state.move_name(move) == "pass" or state.diagram() not in seen
            captures += len(stones(state, ".")) >= before
            gnugo(f"play {colour} {state.move_name(move)}")
            assert stones(state, "X") == gnugo("list_stones black")
            assert stones(state, "O") == gnugo("list_stones white")
            if size < 10 or len(seen) % 40 == 0:
                assert state.utility() == area(state) - 0.5
    assert captures


def test_compiled_rules_count_as_the_interpreters_do():
    state = go("B2 A2 B1 C2 B3", size=3)
    assert outply.perft(state, 7) == outply.perft(state, 7, interpret=True)


@pytest.mark.parametrize(("size", "value"), [(2, 1), (3, 9)])
def test_small_boards_have_their_published_values(size, value):
    result = outply.solve(go(size=size, komi=0))
    assert (result.value, result.exact) == (value, True)


@pytest.mark.parametrize(
    ("position", "move", "why"),
    [("E5", "e5", "occupied"), ("A2 E5 B1", "A1", "suicide"), (KO, "C2", "ko"), ("", "I5", "no I")],
)
def test_an_illegal_move_says_why(position, move, why):
    with pytest.raises(outply.IllegalMoveError, match=why):
        go(position).parse_move(move)


@pytest.mark.parametrize("size", [7, 9, 12, 13, 19])
def test_handicap_stones_stand_where_gnu_go_puts_them(gnugo, size):
    gnugo(f"boardsize {size}")
    for count in range(2, 10 if size in (9, 13, 19) else 5):
        gnugo("clear_board")
        state = go(size=size, handicap=count)
        assert (stones(state, "X"), state.turn) == (gnugo(f"fixed_handicap {count}"), 1)


@pytest.mark.parametrize("playouts", ["shapes", "random"])
def test_playouts_are_legal_and_end(playouts):
    rng = random.Random(1)
    for _ in range(3):
        state = go(playouts=playouts)
        for _ in range(600):
            if not state.is_over():
                state = state.after(state.playout_move(rng.getrandbits(48)))
        assert state.is_over() and len(stones(state, ".")) < 30


def test_it_saves_its_stones_by_a_capture():
    state = go("B=D4,D5,D6,E3,F4,F5,F6 W=E4,E5,E6,C4,C5,C6,D3 turn=B")
    assert state.move_name(outply.search(state, nodes=3000).move) == "E7"


def test_dead_stones_are_judged():
    state = go(WALLS)
    judgement = adjudication.adjudicator(state).count
    dead = {state.move_name(stone) for chain in judgement.chains["dead"] for stone in chain}
    assert (dead, judgement.margin) == ({"A9", "J5"}, 45 - 36 - 7.5)


@pytest.mark.parametrize(
    ("written", "komi"),
    [
        ("KM[375]RU[Chinese]AP[GNU Go:3.8]AP[foxwq]", 7.5),
        ("KM[650]RU[Japanese]AP[foxwq]", 6.5),
        ("KM[750]RU[Chinese]", 7.5),
        ("KM[325]", 6.5),
        ("KM[350]RU[Chinese]", 7),
        ("KM[-375]", -7.5),
        ("KM[50]RU[Japanese]AP[foxwq]", 0.5),
        ("KM[0]AP[foxwq]", 0),
        ("KM[6.5]AP[foxwq]", 6.5),
        ("KM[3.75]RU[Chinese]", 7.5),
        ("KM[50]", 50),
    ],
)
def test_komi_in_hundredths_or_in_stones_is_read_in_points(written, komi):
    assert go(f"(;SZ[19]{written};B[qd])").komi == komi


@pytest.mark.parametrize("komi", [3.75, 250, -375, 6.5])
def test_any_komi_survives_sgf(komi):
    assert go(go(komi=komi).sgf()).komi == komi


@pytest.mark.parametrize(
    ("written", "rules"),
    [
        ("Japanese (1989)", "japanese"),
        ("jp", "japanese"),
        ("Korean rules", "korean"),
        ("中国", "chinese"),
        ("Chinese, pair go", "chinese"),
        ("GOE", "ing"),
        ("New Zealand", "new-zealand"),
        ("aga", "aga"),
        ("koPOSITIONALscoreAREAtaxNONEsui1", "tromp-taylor"),
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", "japanese"),
        ("", "aga"),
    ],
)
def test_the_rules_of_a_record_survive_its_position_and_sgf(written, rules):
    state = go(f"(;SZ[9]RU[{written}]KM[7.5]HA[2]AB[cc][gg];W[ee])", rules="aga")
    assert state.rules == go(state.sgf(), rules="korean").rules == rules
    assert go(state.position()) == state
    assert go("E5").position() == "E5"


@pytest.mark.parametrize("name", ["Ancient Chinese", "koSIMPLEscoreAREAtaxALLsui0", "Tibetan"])
def test_unknown_rules_are_refused(name):
    with pytest.raises(outply.PositionError, match=f"line 2: the rules are '{name}'.*japanese"):
        go(f"\n(;RU[{name}];B[aa])")
    with pytest.raises(outply.OptionError, match="rules must be chinese"):
        go(rules=name)


@pytest.mark.parametrize(
    ("rules", "points"),
    [("chinese", 4), ("ing", 4), ("aga", 3), ("nz", 0), ("tromp-taylor", 0), ("japanese", 4)],
)
def test_each_set_of_rules_pays_for_a_handicap_in_its_way(rules, points):
    """Under Japanese rules the four stones are simply no territory."""
    assert go(handicap=4, komi=0, rules=rules).utility() == 81 - points


def test_territory_and_prisoners_on_random_games(gnugo):
    rng = random.Random(2)
    gnugo("boardsize 5")
    for _ in range(10):
        gnugo("clear_board")
        state = go(size=5, komi=0.5, rules="japanese")
        while not state.is_over():
            move = rng.choice(state.moves())
            gnugo(f"play {'BW'[state.turn]} {state.move_name(move)}")
            state = state.after(move)
            territory = area(state) - len(stones(state, "X")) + len(stones(state, "O"))
            black, white = (int(*gnugo(f"captures {colour}")) for colour in "BW")
            assert state.utility() == territory + black - white - 0.5


def test_public_files_end_as_in_gnu_go(data, gnugo):
    paths = sorted((data / "go").glob("*.sgf"))
    assert len(paths) == 8
    for path in paths:
        state = go().from_sgf(sgf.first_game(sgf.decode(path.read_bytes())))
        gnugo(f"loadsgf {path}")
        assert stones(state, "X") == gnugo("list_stones black"), path
        assert stones(state, "O") == gnugo("list_stones white"), path
        assert go(state.sgf()).diagram() == state.diagram()
        assert go(state.position(), size=state.size).diagram() == state.diagram()


def test_sgf_has_set_up_stones_variations_and_two_passes():
    state = go(r"(;SZ[5]KM[2]AB[aa:ba]AW[cc]C[a \] and ( and \\];W[tt];B[](;W[dd])(;W[ee]))")
    assert (stones(state, "X"), stones(state, "O"), state.komi) == ({"A5", "B5"}, {"C3", "D2"}, 2)
    text = "(;C[a \\] and \\\\ b\\\nc](;B[aa])(;B[bb]))"
    root = sgf.first_game(sgf.write(sgf.first_game(text)))
    assert (root.properties["C"], len(root.children)) == (["a ] and \\ bc"], 2)


@pytest.mark.parametrize("charset", ["Shift_JIS", "GBK", "UTF-8", "Big5"])
def test_character_sets(charset):
    """In Shift JIS, the second byte of the first character is a backslash."""
    text = sgf.decode(f"(;CA[{charset}]PB[表能]PW[b])".encode(charset))
    assert sgf.first_game(text).text("PB") == "表能"


def test_a_level_for_every_move_reads_and_writes():
    text = "(;SZ[9]" + "".join(f"(;{'BW'[ply % 2]}[]" for ply in range(5000)) + ")" * 5001
    assert len(list(sgf.first_game(sgf.write(sgf.first_game(text))).main_line())) == 5001


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("(;SZ[9]\n;B[aa", "line 2, column 3: this . is never closed"),
        ("(;SZ[9]\n;B[aa]", "line 2.*ends before"),
        ("(;SZ[9]\n;B[zz])", "line 2: 'zz' is no point"),
        ("(;SZ[9];B[aa]\n\n;W[aa])", "line 3: A9 cannot be played: the point is occupied"),
        ("(;SZ[25])", "size is '25'"),
        ("(;GM[6])", "not a game of Go"),
    ],
)
def test_damage_has_its_place(text, problem):
    with pytest.raises(outply.PositionError, match=problem):
        go(text)


def test_analysis_keeps_the_tree_and_goes_on_after_a_bad_game(write):
    path = write("games.sgf", "(;SZ[9];B[aa];W[aa])\n(;SZ[9]PB[Ann];B[ee]C[mine](;W[aa])(;W[cc]))")
    bad, good = outply.analyze(path, nodes=300)
    assert "occupied" in bad.error and [move.name for move in good.moves] == ["E5", "A9"]
    first = sgf.first_game(good.annotated()).children[0]
    assert first.text("C").startswith("mine Value for Black")
    assert [child.text("W") for child in first.children[:2]] == ["aa", "cc"]


def test_a_match_against_gnu_go_is_kept_as_sgf_and_resumes(tmp_path):
    peer = f"gtp:{program('gnugo', '/usr/games/gnugo')} --mode gtp --level 1 --chinese-rules"
    options = {"nodes": 200, "output": tmp_path / "games.sgf"}
    assert outply.match(go(), "random", peer, games=2, **options).losses == 2
    standings = outply.match(go(), "random", peer, games=3, **options)
    assert (standings.losses, standings.forfeits) == (3, (0, 0))
    assert (tmp_path / "games.sgf").read_text().count("GM[1]") == 3


def test_a_match_of_version_1_opens():
    found = list(outply.analyze(ROOT / "tests" / "samples" / "match-1.sgf", nodes=1))
    assert [(each.number, bool(each.moves)) for each in found] == [(1, True), (2, True)]


def test_a_match_by_territory_takes_dead_stones_off_and_gives_openings_its_rules(write):
    book, record = write("book.sgf", go(WALLS).sgf()), write("games.sgf", "")
    players = [lambda state: state.parse_move("pass")] * 2
    start = go(rules="japanese", komi=0.5)
    outply.match(start, *players, games=1, openings=book, random_plies=0, output=record)
    root = sgf.first_game(record.read_text())
    assert (root.text("RU"), root.text("RE")) == ("Japanese", "B+7.5")


def test_shapes_are_numbered_once_for_all_their_images():
    """By Burnside's lemma there are 954 in the middle, 135 on an edge and 18 in a corner."""
    assert len(set(shapes.NAMES)) == len(shapes.NAMES) == 954 + 135 + 18


def test_a_move_keeps_its_features_when_the_board_turns_and_the_colours_swap():
    rng, start = random.Random(0), go(size=7)
    state, images = start, [go(size=7, position="turn=W") for _ in range(7)]
    for _ in range(45):
        for move in state.moves():
            for image, turned in zip(images, start.symmetries(move), strict=True):
                assert sorted(image.move_features(turned)) == sorted(state.move_features(move))
        move = state.playout_move(rng.getrandbits(48))
        state = state.after(move)
        images = [x.after(turned) for x, turned in zip(images, start.symmetries(move), strict=True)]


@pytest.mark.parametrize(
    ("position", "move", "names"),
    [
        ("B=D5,E6,F5 W=E5", "E4", {"captures a stone", "line 4"}),
        ("B=D5,E6,F5 W=E5 turn=W", "E4", {"extends a stone from atari", "in line with XO"}),
        ("B=A2 turn=W", "A1", {"self-atari of a stone"}),
        ("E5", "D3", {"5 from the last move", "an open knight's move from an enemy stone"}),
        ("B=A2,B1", "A1", {"fills an eye"}),
    ],
)
def test_features_are_what_their_names_say(position, move, names):
    state = go(position=position)
    places = state.move_features(state.parse_move(move))
    assert names <= {list(state.feature_weights)[place] for place in places}
