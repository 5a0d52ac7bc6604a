"""What a user's game needs to be written as chess is: a history, 64-bit boards and helpers."""

import pickle

import oracles
import pytest

import outply

TOP = 1 << 63
ALL = (1 << 64) - 1


class Trail(outply.Game):
    """A token walks a ring, and may stand nowhere three times. Whoever cannot move has lost."""

    at: int = 0
    visited: outply.History = outply.History([0])

    def moves(self):
        return [step for step in (1, 2, 4) if self.visited.count((self.at + step) % 5) < 2]

    def play(self, move):
        self.at = (self.at + move) % 5
        self.visited.add(self.at)
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.moves()

    def utility(self):
        return 1 if self.turn else -1

    def candidate_moves(self):
        return self.moves()  # So that forced moves are played in place.


def test_rules_that_look_back(interpret, eager_threads):
    state = Trail()
    for move in (1, 2, 4, 4, 1):
        assert outply.perft(state, 7, interpret=interpret) == oracles.perft(state, 7)
        result = outply.solve(state, interpret=interpret, threads=2)
        assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(state))
        assert result.compiled != interpret
        state = state.after(move) if move in state.moves() else state


def test_a_history_is_a_value():
    state = Trail().after(1)
    later = state.after(2)
    assert (state.visited.tolist(), later.visited.tolist()) == ([0, 1], [0, 1, 3])
    assert pickle.loads(pickle.dumps(later)) == later != state
    state.set_position(later.position())
    assert state == later == eval(repr(later))
    assert not outply.check(Trail()).faults


def test_a_long_history_is_not_copied():
    state = Trail(visited=outply.History([*range(10, 200_000), 0]))
    assert state.copy().visited._latest is state.visited._latest
    assert outply.perft(state, 3) == oracles.perft(Trail(), 3)


class Greedy(Trail):
    def play(self, move):
        for key in range(100, 170):
            self.visited.add(key)
        super().play(move)


def test_too_many_keys_at_once_fall_back():
    with pytest.warns(outply.InterpretedWarning, match="more than 32 keys"):
        assert outply.perft(Greedy(), 4) == oracles.perft(Trail(), 4)


MASKS = [TOP, TOP | 5, ALL]


def add_bits(found, bits):
    while bits:
        found.append(bits.bit_length() - 1)
        bits ^= 1 << (bits.bit_length() - 1)


def add_ends(found, board):
    add_bits(found, board >> 62 << 62)
    add_bits(found, board & 7)


class Rotation(outply.Game):
    unsigned_ints = True
    board: int = TOP | TOP >> 1 | 0b1011

    def moves(self):
        found = []
        add_ends(found, self.board)
        return found

    def play(self, move):
        board = self.board ^ 1 << move
        self.board = (board >> 1 | board << 63 & ALL) & ~(MASKS[move % 2] >> 70)
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.board & (3 << 62 | 7)

    def utility(self):
        return (self.board & MASKS[2]).bit_count() - 1 + self.turn


def test_unsigned_boards_compile():
    for depth in range(1, 6):
        assert outply.perft(Rotation(), depth) == oracles.perft(Rotation(), depth)
    result = outply.solve(Rotation())
    assert result.compiled
    assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(Rotation()))
    assert not outply.check(Rotation()).faults


def drop_last(found):
    found.pop()


class Trimmed(Trail):
    def moves(self):
        found = []
        found.append(1)
        add_bits(found, 0b10100)
        drop_last(found)
        return found

    def is_over(self):
        return False


def test_a_helper_that_does_more_than_append_gets_a_real_list():
    assert outply.perft(Trimmed(), 4) == 2**4


class Named(Trail):
    def play(self, move):
        if move and (further := abs(move) + 1) > 1:
            move = move * (further - 1) // abs(move)
        Trail.play(self, move)


def test_an_assignment_expression_compiles():
    assert outply.perft(Named(), 5) == outply.perft(Trail(), 5, interpret=True)
