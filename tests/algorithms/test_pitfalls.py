"""Small inputs on which game-search programs are known to go wrong."""

import numpy as np
import pytest
from graphs import Graph, graph, tree

import outply

MAX, MIN = 0, 1


@pytest.fixture(params=["solve", "search", "search to a depth"])
def find(request, interpret):
    run = outply.solve if request.param == "solve" else outply.search
    limit = {"depth": 9} if "depth" in request.param else {"seconds": 60}
    return lambda state, **options: run(state, interpret=interpret, **limit, **options)


def tictactoe(position):
    return outply.load("tictactoe", position=position)


def test_same_player_moves_twice(find):
    assert find(tree([2, (MAX, [1, 5])])).value == 5


def test_forced_pass(find):
    assert find(tree([0, [[-1, 1]]])).value == 1


def test_does_not_dawdle_when_winning(find):
    result = find(tictactoe("XOX.O.X.."))
    assert (result.move, result.value, result.plies) == (7, -1, 1)


def test_does_not_give_up_when_losing(find):
    result = find(tictactoe(".X...XOOX"))
    assert (result.move, result.value, result.plies) == (2, 1, 4)


def test_a_bound_is_not_taken_for_a_tie(find):
    assert {find(tree([[3, 5], [3, 1]]), seed=seed).move for seed in range(20)} == {0}


def test_seeds_do_break_true_ties(find):
    assert {find(tree([[3, 5], [3, 4]]), seed=seed).move for seed in range(20)} == {0, 1}


def test_a_bound_is_not_cached_as_exact(find):
    shared = [4, 9]
    assert find(tree([[3, shared], [shared]])).value == 9


@pytest.mark.parametrize("near_first", [True, False])
def test_win_distance_is_not_cached_from_another_ply(interpret, near_first):
    win = [1]
    routes = [[win], [[[win]]]][:: 1 if near_first else -1]
    for method, limit in ((outply.Engine.solve, {}), (outply.Engine.search, {"depth": 6})):
        engine = outply.Engine(interpret=interpret, **limit)
        plies = [method(engine, tree(routes), moves=[move]).plies for move in (0, 1)]
        assert plies == [3, 5][:: 1 if near_first else -1]
        assert method(engine, tree(routes)).plies == 3


def test_root_raises_alpha():
    read = set()
    note = read.add  # A set that the rules name would be watched, with games of its own.

    class Watched(Graph):
        def utility(self):
            note(self.node)
            return self.utilities[self.node]

    game = Watched(**vars(tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])))
    assert outply.search(game, depth=2, interpret=True).value == 3
    assert len(read) <= 7


def test_a_win_on_a_full_board_counts(find):
    result = find(tictactoe("XOXOXOOX."))
    assert (result.move, result.value, result.plies) == (8, 1, 1)


def test_cycles_end(find):
    pass_or_resign = graph([[2, 1], [3, 0], [], []], [MAX, MIN, MIN, MAX], [0, 0, -1, 1])
    result = find(pass_or_resign)
    assert (result.move, result.value) == (1, 0)
    assert outply.solve(pass_or_resign).exact


class Nested(outply.Game):
    board: list[list[int]] = [[0, 0], [0, 0]]

    def moves(self):
        return [
            (row, column) for row in range(2) for column in range(2) if not self.board[row][column]
        ]

    def play(self, move):
        self.board[move[0]][move[1]] = self.turn + 1
        self.turn = 1 - self.turn

    def is_over(self):
        return len(self.moves()) == 1

    def utility(self):
        return 1 if self.board[0][0] == 1 else 0


class InArray(Nested):
    def __init__(self):
        self.board = np.zeros((2, 2), dtype=np.int8)


@pytest.mark.parametrize("game", [Nested, InArray])
def test_an_unhashable_board_needs_no_key_and_is_not_written_on(find, game):
    state = game()
    result = find(state)
    assert (result.move, result.value, result.plies) == ((0, 0), 1, 3)
    assert state == game()


def test_an_abort_leaves_the_state_alone():
    class Interrupted(Nested):
        def play(self, move):
            super().play(move)
            if len(self.moves()) == 1:
                raise KeyboardInterrupt

    state = Interrupted()
    with pytest.raises(KeyboardInterrupt):
        outply.solve(state, interpret=True)
    assert state == Interrupted()


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"seconds": 1e-9}])
@pytest.mark.parametrize("run", [outply.search, outply.solve])
def test_there_is_a_move_before_depth_one_ends(interpret, run, limit):
    state = tictactoe("XO.......")
    result = run(state, interpret=interpret, **limit)
    assert result.move in state.moves()
    assert not result.exact
    assert result.nodes <= 1


def test_not_over_yet_no_moves(find):
    class Stuck(Graph):
        def is_over(self):
            return self.children[self.node][0] < 0 and self.utilities[self.node] != 7

    with pytest.raises(outply.RulesError, match=r"(?s)not over.*no move.*led there: 1 0$"):
        find(Stuck(**vars(tree([[0, 0], [7, 1]]))))


def test_alphabeta_refuses_chance_and_hidden_information(find):
    class Hidden(Nested):
        def view(self, player):
            return ()

    with pytest.raises(outply.UnsuitableGameError, match="hidden information"):
        find(Hidden(), algorithm="alphabeta")
    with pytest.raises(outply.UnsuitableGameError, match="chance"):
        find(tree([0, (outply.CHANCE, [10, 0])]), algorithm="alphabeta")
