"""The crossword game: its moves, its rules and its word lists."""

import collections
import itertools
import random
import re

import pytest
from crossword_data import move_counts, write_enable

import outply
from outply.games.crossword import lexicon
from outply.games.crossword.gcg import GCG
from outply.interop.records.replay import replay

EMPTY = "/".join(["15"] * 15)
WINDY = "15/15/15/15/15/15/15/3WINDY7/15/15/15/15/15/15/15"
SMALL = (
    "windy wind win in din dine wine wines winy yin we wed dew new end ends den dens sew news is"
)
SMALL += " at ate eat tea teas seat east set net ten tens sent nest tin tins it its sit tie ties an"
VALUES = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10],
        strict=True,
    )
)
# The upper left quarter's premiums, by the printed board.
PREMIUMS = {"A1 H1 A8": (1, 3), "B2 C3 D4 E5 H8": (1, 2), "F2 B6 F6": (3, 1)}
PREMIUMS["D1 A4 G3 C7 H4 D8 G7"] = 2, 1


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    (path := tmp_path_factory.mktemp("words") / "small.txt").write_text(SMALL.replace(" ", "\n"))
    return lambda position=None: outply.load("crossword", position, words=path)


@pytest.fixture
def enable(data, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "enable.txt"
    return path if path.exists() else write_enable(data, path)


def dealt(state, rng):
    while state.turn == outply.CHANCE:
        moves = state.moves()
        state = state.after(rng.choices(moves, list(map(state.odds, moves)))[0])
    return state


def placements(state):
    named = ((state.move_name(move), state.score_of(move)) for move in state.moves())
    return [each for each in named if each[0][0] not in "-p"]


def test_the_moves_are_magpies(data, enable):
    for position, figures in move_counts(data):
        state = outply.load("crossword", position, words=enable)
        scores = [score for _, score in placements(state)]
        assert (len(scores), sum(scores), max(scores)) == figures
        assert outply.perft(state, 1) == len(state.moves()) and state.position() == position


def by_brute_force(position, words):
    """Every word is tried on every square, by the text of the position alone."""
    rows, racks = position.split()[:2]
    cells = re.sub(r"\d+", lambda gap: "." * int(gap[0]), rows).split("/")
    board = {
        (y, x): each for y, row in enumerate(cells) for x, each in enumerate(row) if each != "."
    }
    rack, found = collections.Counter(racks.split("/")[0]), {}

    def run(tiles, y, x, dy, dx):
        while (y - dy, x - dx) in tiles:
            y, x = y - dy, x - dx
        return list(
            itertools.takewhile(tiles.__contains__, ((y + n * dy, x + n * dx) for n in range(16)))
        )

    def score(squares, tiles):
        total, factor = 0, 1
        for y, x in squares:
            name = f"{'ABCDEFGH'[min(x, 14 - x)]}{min(y, 14 - y) + 1}"
            bonus = (z for names, z in PREMIUMS.items() if name in names and (y, x) not in board)
            letter, word = next(bonus, (1, 1))
            total, factor = total + letter * VALUES.get(tiles[y, x], 0), factor * word
        return total * factor

    for word, y, x, dy in itertools.product(words, range(15), range(15), (0, 1) if board else (0,)):
        squares = [(y + n * dy, x + n * (1 - dy)) for n in range(len(word))]
        new = {at: letter for at, letter in zip(squares, word, strict=True) if at not in board}
        missing = collections.Counter(new.values()) - rack
        if max(squares[-1]) > 14 or not new or missing.total() > rack["?"]:
            continue
        for blanks in itertools.product((False, True), repeat=len(new)):
            laid = {
                at: new[at].lower() if b else new[at] for at, b in zip(new, blanks, strict=True)
            }
            if collections.Counter(z if z.isupper() else "?" for z in laid.values()) - rack:
                continue
            tiles = board | laid
            runs = {tuple(run(tiles, *at, d, 1 - d)) for at in laid for d in (0, 1)}
            runs = [each for each in runs if len(each) > 1]
            touches = any(at in board for each in runs for at in each) if board else (7, 7) in laid
            if touches and all("".join(map(tiles.get, z)).upper() in words for z in runs):
                total = sum(score(each, tiles) for each in runs) + 50 * (len(laid) == 7)
                found[frozenset(laid.items())] = total
    return found


@pytest.mark.parametrize("seed", range(2))
def test_the_generator_equals_brute_force(seed, write):
    rng, letters = random.Random(seed), "AEIONRST"
    words = {
        "".join(rng.choices(letters, k=size)) for size in [2] * 40 + [3] * 30 + [4, 5, 7, 8] * 4
    }
    path, board = write("words.txt", "\n".join(words)), EMPTY
    for turn in range(9):
        rack = "".join(rng.sample(letters, 7 - turn % 3)) + "?" * (turn % 3 if turn < 3 else 0)
        try:
            state = outply.load("crossword", f"{board} {rack}/", words=path)
        except outply.PositionError:  # The set has run out of a letter.
            continue
        moves = [
            move for move in state.moves() if state.score_of(move) or " " in state.move_name(move)
        ]
        found = {}
        for move in moves:
            assert state.parse_move(state.move_name(move)) == move
            laid = ((divmod(at, 15), chr(64 + tile)) for at, tile in state.laid(move))
            found[frozenset(laid)] = state.score_of(move)
        assert len(found) == len(moves) and found == by_brute_force(state.position(), words)
        board = (
            state.after(max(moves, key=state.score_of)).position().split()[0] if moves else board
        )
    assert board != EMPTY


@pytest.mark.parametrize(
    ("position", "text", "reason"),
    [
        (WINDY, "8D WINDYS", "WINDYS is not in the word list"),
        (WINDY, "9G TEA", "DT and YE are not in the word list"),
        (WINDY, "F8 NEW", "the rack AEISTTZ has no W"),
        (WINDY, "F6 SENSE", "has no more S"),
        (WINDY, "1A TEA", "must touch a tile"),
        (WINDY, "8D WINES", "G8 has D on it"),
        (WINDY, "F9 EST", "must take in the N on F8"),
        (WINDY, "F6 TE", "would go on to F8"),
        (WINDY, "8D WINDY", "lays no tile"),
        (WINDY, "-ZZ", "has no more Z"),
        (EMPTY, "8A TEA", "must cover H8"),
        (EMPTY, "8N TEA", "runs off the board"),
        (EMPTY, "16A TEA", "the rows are 1 to 15"),
        (EMPTY, "8H A", "at least two letters"),
        (EMPTY, "TEA", "write 8H WORD"),
    ],
)
def test_an_illegal_play_says_why(small, position, text, reason):
    with pytest.raises(outply.IllegalMoveError, match=reason):
        small(f"{position} AEISTTZ/").parse_move(text)


def test_a_play_is_read_as_people_write_it(small):
    state = small(f"{WINDY} ?ESTUVZ/")
    same = {state.parse_move(x) for x in ("F8 NEST", "f8 nest", "F8 (N)EST", "F8 .EST", " F8NEST ")}
    assert list(map(state.move_name, same)) == ["F8 NEST"]
    assert state.move_name(state.parse_move("f8 new")) == "F8 NEw"
    assert state.parse_move("exchange vu") == state.parse_move("-UV")
    opening = small(f"{EMPTY} DINNVWY/")
    assert opening.after(opening.parse_move("H4 WINDY")).scores == [32, 0]


def test_exchanged_tiles_go_back_after_the_draw(small):
    state = small(f"{EMPTY} JKQXZAE/BCDFGHL")
    state = state.after(state.parse_move("-JKQXZ"))
    assert not {*map(state.move_name, state.moves())} & {*"JKQXZ"}
    assert {*dealt(state, random.Random(0)).unseen(0)} >= {*"JKQXZ"}


def test_six_scoreless_turns_cost_each_side_its_rack(small):
    state = small(f"{WINDY} AEISTTZ/BCDFGHL 32/10 4")
    for _ in range(2):
        assert not state.is_over()
        state = state.after(state.parse_move("pass"))
    assert state.is_over() and state.scores == [32 - 16, 10 - 19]


def ending(enable, seed, most):
    rng = random.Random(seed)
    state = dealt(outply.load("crossword", words=enable), rng)
    while state.in_bag() or len(re.sub(r"\W", "", state.position().split()[1])) > most:
        later = dealt(state.after(outply.search(state, depth=1, seed=0).move), rng)
        if later.is_over():
            return ending(enable, seed + 100, most)
        state = later
    return state


def test_the_exact_search_takes_over_once_the_bag_is_empty(enable):
    def minimax(state, passes=0):
        if state.is_over():
            return state.utility()
        return (min if state.turn else max)(minimax(state.after(x)) for x in state.moves())

    state = ending(enable, 1, 9)
    racks = state.position().split()[1]
    assert outply.plan(state).reason == "nothing is hidden any more"
    with pytest.raises(outply.IllegalMoveError, match="needs 7 tiles in the bag, and it has 0"):
        state.parse_move(f"-{racks[0]}")
    while len(state.position().split()[1]) > 4:  # The rest of the tiles go anywhere.
        later = (state.after(x) for x in state.moves() if state.score_of(x))
        state = min(
            (x for x in later if not x.is_over()), key=lambda x: len(x.position().split()[1])
        )
    state.scoreless = 4
    result = outply.solve(state)
    assert result.exact and result.compiled and result.value == minimax(state)


def test_a_sure_loss_by_little_beats_a_likely_loss_by_much(enable):
    board = (
        "W1C3PEA4H1/ETA2VERB3QI1/BEN1JO6UM1/1I1ZAX5GO2/LI2V5RET2/AD1RED4ETH2/T1GALE1RILL4/"
        "IF1WINDY2I4/NU2N1EAU1g4/ODONATES2I4/4SAT3OM3/10NU3/11R3/5COY3K3/7ARIOSE2"
    )
    state = outply.load("crossword", f"{board} ?FS/EGOP 310/451 0", words=enable)
    result = outply.search(state, depth=1, interpret=True)
    assert state.after(result.move).is_over() and result.value == 310 + 21 + 2 * 7 - 451


def test_the_shortest_limit_still_gives_an_estimate(enable):
    state = outply.load("crossword", f"{WINDY} AEGLSTU/ 0/32 0", words=enable)
    move = state.parse_move("F8 NEST")
    assert outply.search(state, seconds=1e-6, moves=[move]).value != 0


def test_a_title_that_is_set_apart_is_no_word():
    text = "My club list\n\nWINDY having wind\nNEST a home\n"
    assert lexicon.words_in(text, "list") == {"WINDY", "NEST"}


def test_going_out_scores_twice_the_other_rack(data):
    text = (data / "crossword" / "doug_v_emely.gcg").read_text()
    start = outply.load("crossword")
    game = replay(next(GCG.read(text.splitlines(), start)), start)
    assert game.names[-1] == "?FS: 14L KaFS" and game.states[-1].scores == [451, 345]


def test_the_static_move_is_the_best_by_evaluate(enable):
    rng = random.Random(3)
    state = dealt(outply.load("crossword", words=enable), rng)
    while state.in_bag():
        best = outply.search(state, depth=1, seed=0).move
        if "?" not in state.position().split()[1].split("/")[0]:
            own = state.playout_move(0)
            assert state.after(own).evaluate() == pytest.approx(state.after(best).evaluate())
        state = dealt(state.after(best), rng)


def test_two_states_with_one_view_give_one_answer(enable):
    states = [
        outply.load("crossword", f"{WINDY} ADEEGIL/{x}", words=enable)
        for x in ("QUZJXKV", "?AEINRS")
    ]
    one, other = (outply.search(x, nodes=200, seed=5, lines=3) for x in states)
    assert one.algorithm == "rollouts" and one.compiled and one.nodes > 100
    assert [(x.move, x.value) for x in (one, *one.alternatives)] == [
        (x.move, x.value) for x in (other, *other.alternatives)
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x.upper(),
        lambda x: x.replace("\n", "\r\n\r\n"),
        lambda x: x.replace("\n", " to be [v -S]\n") + "\ta word",
        lambda x: x.replace("\n", ",12\n"),
        lambda x: "My own words\n" + x + "\n# The end\nit's\nco-op\na",
        lambda x: x.replace("e", "é"),
    ],
)
def test_a_word_list_reads_as_people_write_it(change):
    clean = SMALL.replace(" ", "\n")
    assert lexicon.words_in(change(clean), "") == set(SMALL.upper().split())


def test_a_word_list_is_compiled_once_and_again_when_it_changes(write, python):
    script = (
        "import outply, sys; outply.load('crossword', words='w.txt'); print('numpy' in sys.modules)"
    )
    write("w.txt", "once\nmore")
    assert [python("-c", script).stdout for _ in range(2)] == ["True\n", "False\n"]
    state = outply.load("crossword", f"{EMPTY} CEMNORS/", words=write("w.txt", "ones"))
    assert {name.split()[1] for name, _ in placements(state)} == {"ONES"}
    with pytest.raises(outply.LoadError, match=r"w\.txt must have .* first line is '123'"):
        outply.load("crossword", words=write("w.txt", "123\n456"))


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ("15/15 AB/", "2 rows"),
        (f"{WINDY.replace('Y7', 'Y6')} AB/", "Row 8 of the board"),
        (f"{WINDY} WWA/", "W too often. The set has 2"),
        (f"{WINDY} ABCDEFGH/", "more than 7 tiles"),
        (f"{WINDY} AB/ 3-4", "cannot go on with '3-4"),
        (WINDY, "A position is CGP"),
    ],
)
def test_a_bad_position_is_named(small, position, reason):
    with pytest.raises(outply.PositionError, match=reason):
        small(position)


@pytest.mark.parametrize(
    ("asked", "game"), [("Scrabble", "crossword"), ("stratego", "hidden_army")]
)
def test_the_usual_names_suggest_the_games(asked, game):
    with pytest.raises(outply.LoadError, match=f"Did you mean '{game}'"):
        outply.load(asked)
