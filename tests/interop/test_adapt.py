"""Games written for other libraries give the values of those libraries' own searches."""

import copy
import json
import pickle
import random

import numpy as np
import pytest
from conftest import ROOT, oracle
from foreign import aima_style, cs50_style

import outply
from outply.core.identity import identity_of

pytestmark = pytest.mark.filterwarnings("ignore::outply.InterpretedWarning")
EASYAI_GAMES = [
    *("TicTacToe", "ConnectFour", "Knights", "GameOfBones", "Nim", "Cram", "ThreeMusketeers"),
    *("AweleTactical", "Awele", "Chopsticks", "Hexapawn", "Reversi"),
]


def easyai_game(name):
    easyai = oracle("easyAI")
    return getattr(oracle(f"easyAI.games.{name}"), name)(
        [easyai.Human_Player(), easyai.Human_Player()]
    )


@pytest.mark.parametrize("name", EASYAI_GAMES)
def test_easyais_bundled_games(name):
    game, chooser, values = easyai_game(name), random.Random(2), set()

    def scoring(each):
        each.is_over()  # ThreeMusketeers scores by this call, which easyAI skips at a leaf.
        return each.scoring() if hasattr(each, "scoring") else -100 * each.lose()

    for ply in range(70):
        if game.is_over():
            break
        if ply % 3 == 0 or name != "Reversi":
            state, peer = outply.adapt(game), oracle("easyAI").Negamax(2, scoring)
            peer(copy.deepcopy(game))
            # easyAI adds a thousandth for each ply to spare, so as to hurry.
            value = outply.search(state, depth=2, interpret=name != "ConnectFour").value
            assert value * (-1 if state.turn else 1) == pytest.approx(peer.alpha, rel=0.0021)
            values.add(value)
        game.play_move(chooser.choice(game.possible_moves()))
    assert any(values) or name == "Awele"  # Its captures never happen, so nobody scores.


def leaves(game, depth):
    """By easyAI's own protocol."""
    if not depth or game.is_over():
        return int(not depth)
    total = 0
    for move in game.possible_moves():
        later = game.copy()
        later.play_move(move)
        total += leaves(later, depth - 1)
    return total


@pytest.mark.filterwarnings("error::outply.InterpretedWarning")
@pytest.mark.parametrize("name", EASYAI_GAMES)
def test_easyais_bundled_games_compile(name):
    game, chooser = easyai_game(name), random.Random(5)
    for _ in range(2):
        game.play_move(chooser.choice(game.possible_moves()))
    depth = 2 if name == "Cram" else 3
    assert outply.perft(outply.adapt(game), depth) == leaves(game, depth)


@pytest.mark.filterwarnings("error::outply.InterpretedWarning")
def test_an_easyai_game_compiles_with_the_callers_evaluation():
    def corners(game):
        return int((game.board == game.current_player)[:4].sum())

    game, peer = easyai_game("Reversi"), oracle("easyAI").Negamax(3, corners)
    peer(game.copy())
    assert outply.search(outply.adapt(game, evaluate=corners), depth=3).value == peer.alpha


def test_easyais_connect_four_compiles_and_pickles():
    state = outply.adapt(easyai_game("ConnectFour")).after(3)
    assert outply.search(state, depth=3).compiled
    assert pickle.loads(pickle.dumps(state)) == state


def test_an_easyai_game_whose_names_clash_with_ours():
    class Clashing(type(easyai_game("GameOfBones"))):
        def __init__(self):
            super().__init__()
            self.pile, self.turn, self.moves = 9, 0, []

        def make_move(self, move):
            self.turn += 5
            super().make_move(move)

    result = outply.solve(outply.adapt(Clashing()))
    assert result.compiled and result.value == -100


def test_an_engine_plays_in_easyai():
    easyai = oracle("easyAI")
    players = [easyai.AI_Player(outply.Engine(interpret=True)), easyai.AI_Player(easyai.Negamax(2))]
    game = oracle("easyAI.games").GameOfBones(players)
    game.play(verbose=False)
    assert game.current_player == 1  # The other took the last bone, and lost.


@pytest.mark.parametrize(
    ("name", "parameters", "depth"),
    [
        ("tic_tac_toe", {}, 9),
        ("nim", {"pile_sizes": "1;3;5"}, 9),
        ("nim", {}, 16),
        ("hex", {"board_size": 3}, 9),
        ("mancala", {}, 5),
    ],
)
def test_openspiels_games(name, parameters, depth):
    game, search = (
        oracle("pyspiel").load_game(name, parameters),
        oracle("open_spiel.python.algorithms.minimax"),
    )
    spiel, chooser = game.new_initial_state(), random.Random(3)

    def estimate(state):
        seeds = state.observation_tensor(0)
        return (seeds[7] - seeds[0]) / 100

    if name == "nim" and not parameters:
        # Its own search takes minutes here. Bouton: 1 ^ 3 ^ 5 ^ 7 is 0, so the first player loses.
        assert outply.solve(outply.adapt(game)).value == -1
        spiel.apply_action(spiel.legal_actions()[-1])
    while not spiel.is_terminal():
        theirs, _ = search.alpha_beta_search(game, spiel, estimate, depth, maximizing_player_id=0)
        if name == "mancala":
            assert (
                outply.search(outply.adapt(spiel, evaluate=estimate), depth=depth).value == theirs
            )
        else:
            assert outply.solve(outply.adapt(spiel)).value == theirs
        spiel.apply_action(chooser.choice(spiel.legal_actions()))


def test_an_engine_is_an_openspiel_bot():
    pyspiel = oracle("pyspiel")
    game = pyspiel.load_game("hex", {"board_size": 3})
    for seed in range(3):
        bots = [outply.Engine().as_openspiel_bot(), pyspiel.make_uniform_random_bot(1, seed)]
        assert pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) == [1, -1]
    with pytest.raises(outply.UnsuitableGameError, match="chance as explicit moves"):
        outply.load("openspiel:negotiation")


def test_the_aima_style():
    game, chooser = aima_style.TicTacToe(), random.Random(0)
    result = outply.solve(outply.adapt(game))
    assert result.compiled and result.value == 0
    for _ in range(5):
        state = game.result(
            game.result(game.initial, chooser.randrange(4)), chooser.randrange(4, 9)
        )
        while not game.terminal_test(state):
            assert outply.solve(outply.adapt(game, state)).value == aima_style.minimax(
                game, state, "X"
            )
            state = game.result(state, chooser.choice(state.moves))
    for game in map(aima_style.Countdown, range(1, 14)):
        assert outply.solve(outply.adapt(game)).value == aima_style.minimax(
            game, game.initial, "me"
        )


def test_the_cs50_style():
    chooser = random.Random(0)
    assert outply.count(outply.adapt(cs50_style)).positions == 5478
    for _ in range(5):
        board = cs50_style.initial_state()
        for ply in range(9):
            if ply >= 3:
                assert outply.solve(
                    outply.adapt(cs50_style, board)
                ).value == cs50_style.minimax_value(board)
            if cs50_style.terminal(board):
                break
            board = cs50_style.result(board, chooser.choice(sorted(cs50_style.actions(board))))
    state = outply.adapt(cs50_style).after((1, 1))
    assert pickle.loads(pickle.dumps(state)) == state and outply.check(state, playouts=5)
    assert outply.solve(state).compiled


def test_the_identity_of_adapted_rules_covers_their_result(write):
    rules = (ROOT / "tests" / "foreign" / "cs50_style.py").read_text()
    texts = {"one": rules, "same": rules, "other": rules.replace("] = player(board)", "] = X")}
    one, same, other = (
        identity_of(outply.load(write(f"{folder}/rules.py", text))).digest
        for folder, text in texts.items()
    )
    assert one == same != other


def test_the_command_line_takes_their_files(cli):
    oracle("pyspiel")
    foreign = ROOT / "tests" / "foreign"
    for arguments, value in [
        ([foreign / "cs50_style.py", "--moves", "0,0 0,1"], 1),
        ([f"{foreign / 'aima_style.py'}:Countdown", "--set", "stones=8"], -1),
        ([oracle("easyAI.games.GameOfBones").__file__, "--interpret"], 100),
        (["openspiel:hex", "--set", "board_size=3"], 1),
    ]:
        done = cli("solve", *arguments, "--json")
        assert json.loads(done.stdout)["value"] == value, done.stderr


def test_what_cannot_be_adapted_is_told_what_it_lacks():
    with pytest.raises(outply.OptionError, match="possible_moves"):
        outply.adapt(object())
    with pytest.raises(outply.OptionError, match="not its class"):
        outply.adapt(aima_style.TicTacToe)


def test_a_result_that_changes_its_argument_is_refused(write):
    rules = (ROOT / "tests" / "foreign" / "cs50_style.py").read_text()
    shallow = write("shallow.py", rules.replace("copy.deepcopy(board)", "board.copy()"))
    with pytest.raises(outply.RulesError, match=r"shallow: result\(\) changes the state"):
        outply.solve(outply.load(shallow))
    (fault,) = outply.check(outply.load(shallow)).faults
    assert "deepcopy" in fault.remedy and outply.load(shallow).player_names == ("X", "O")


class Seat:
    """Told apart by identity, which a copy would lose."""


class Table:
    __slots__ = ("mark",)


class Late:
    """Stones, in AIMA's style. With 2 left, one of its methods meddles with the state."""

    def __init__(self, method, meddle):
        self.method, self.meddle, self.seats = method, meddle, (Seat(), Seat())
        table = Table()
        table.mark = 0
        shared = {"list": [[1], 2], "set": {1}, "array": np.zeros(2), "object": table}
        self.initial = (151, self.seats[0], shared)

    def called(self, method, state):
        if method == self.method and state[0] <= 2:
            self.meddle(state[2])

    def to_move(self, state):
        self.called("to_move", state)
        return state[1]

    def actions(self, state):
        self.called("actions", state)
        return [take for take in (1, 2) if take <= state[0]]

    def result(self, state, take):
        self.called("result", state)
        return state[0] - take, self.seats[state[1] is self.seats[0]], state[2]

    def terminal_test(self, state):
        self.called("terminal_test", state)
        return state[0] == 0

    def utility(self, state, player):
        self.called("utility", state)
        return -1 if state[1] is player else 1


MEDDLING = [
    lambda shared: shared["list"][0].append(5),
    lambda shared: shared["set"].clear(),
    lambda shared: shared["array"].fill(3),
    lambda shared: setattr(shared["object"], "mark", 1),
    lambda shared: shared.update(extra=1),
]


METHODS = ["result", "actions", "to_move", "terminal_test", "utility"]


@pytest.mark.parametrize("method", METHODS)
def test_the_callers_game_is_unchanged_however_late_it_meddles(method):
    for meddle in MEDDLING:
        game, interpret = Late(method, meddle), meddle is not MEDDLING[METHODS.index(method)]
        state = outply.adapt(game)
        for _ in range(147):
            state = state.after(1)
        if method == "result":
            with pytest.raises(outply.RulesError, match="changes the state that it is given"):
                outply.solve(state, interpret=interpret)
        else:
            assert outply.solve(state, interpret=interpret).value == -1  # MIN takes one of four.
        shared = game.initial[2]
        assert (shared["list"], shared["set"], shared["object"].mark) == ([[1], 2], {1}, 0)
        assert len(shared) == 4 and not shared["array"].any()


class Tidy:
    """Stones, in AIMA's style. `actions` tries out a move, and may forget to take it back."""

    def __init__(self, forgets_at):
        self.initial, self.forgets_at = {"stones": 13, "mover": "A"}, forgets_at

    def to_move(self, state):
        return state["mover"]

    def actions(self, state):
        found = []
        for take in (1, 2, 3):
            state["stones"] -= take
            found += [take] * (state["stones"] >= 0)
            state["stones"] += take
        state["stones"] += state["stones"] == self.forgets_at
        return found

    def result(self, state, take):
        return {"stones": state["stones"] - take, "mover": "AB"[state["mover"] == "A"]}

    def terminal_test(self, state):
        return not state["stones"]

    def utility(self, state, player):
        return -1 if state["mover"] == player else 1


def test_compiled_code_hands_over_only_if_a_lent_state_is_left_changed():
    result = outply.solve(outply.adapt(Tidy(forgets_at=99)))
    assert (result.compiled, result.value, result.move) == (True, 1, 1)
    with pytest.warns(outply.InterpretedWarning, match="changes a state that it is given"):
        result = outply.solve(outply.adapt(Tidy(forgets_at=4)))
    assert (result.value, result.move) == (1, 1)


def test_an_easyai_game_is_searched_in_a_copy():
    game = easyai_game("GameOfBones")
    before = {**vars(game), "players": list(game.players)}
    outply.search(outply.adapt(game, evaluate=type(game).scoring), depth=12)
    assert vars(game) == before
