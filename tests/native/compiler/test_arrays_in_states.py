"""A state's arrays are copied, shared and compared as the interpreter's are."""

import numpy as np
import pytest

import outply
from outply.native import compiled

START = np.zeros((2, 3), np.int8)


class Cells(outply.Game):
    """The players mark cells in turn. Each cell is worth its place."""

    def __init__(self):
        self.board, self.worth = START.copy(), np.arange(6).reshape(2, 3)

    def moves(self):
        return [(row, column) for row, column in np.argwhere(self.board == 0)]

    def play(self, move):
        self.board[move] = 1 - 2 * self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.board.all()

    def utility(self):
        return (self.board * self.worth).sum()


class RowsAsMoves(Cells):
    def moves(self):
        return list(np.argwhere(self.board == 0))

    def play(self, move):
        super().play(tuple(move))


class BytesAsKey(Cells):
    def table_key(self):
        return self.board.tobytes()


class Turning(Cells):
    def play(self, move):
        super().play(move)
        self.board, self.worth = np.flip(self.board), np.roll(self.worth, 1)


class ViewFromTheStart(Cells):
    """A copy of the state parts the row from the board."""

    def __init__(self):
        super().__init__()
        self.row = self.board[0]

    def utility(self):
        return super().utility() + 100 * self.row.sum()


class ViewFromPlay(ViewFromTheStart):
    """The row is a view until the state is next copied."""

    def play(self, move):
        super().play(move)
        self.row = self.board[move[0], ::-1]

    def utility(self):
        self.board *= 2
        found = self.row[0] + 10 * self.row[2]
        self.board //= 2
        return found


class ViewThatCopiesKeep(ViewFromTheStart):
    def copy(self):
        twin = ViewThatCopiesKeep()
        twin.board[:], twin.turn = self.board, self.turn
        return twin


def answers(state, interpret):
    result = outply.solve(state, interpret=interpret)
    assert result.compiled != interpret
    return result.value, result.move


@pytest.mark.parametrize("game", [Cells, BytesAsKey, Turning, ViewFromTheStart, ViewFromPlay])
def test_the_backends_agree(game):
    assert answers(game(), False) == answers(game(), True)


def test_moves_may_be_arrays():
    assert outply.perft(RowsAsMoves(), 4) == 6 * 5 * 4 * 3


def test_views_that_only_the_games_own_copy_keeps_are_interpreted():
    with pytest.warns(outply.InterpretedWarning, match="views of one array"):
        value = outply.solve(ViewThatCopiesKeep()).value
    assert value == outply.solve(ViewThatCopiesKeep(), interpret=True).value


def test_fixed_arrays_and_ints_are_one_block(monkeypatch):
    layouts, adopt = [], compiled.CompiledBackend._adopt

    def noting(backend, facts):
        layouts.append(facts["layout"])
        adopt(backend, facts)

    monkeypatch.setattr(compiled.CompiledBackend, "_adopt", noting)
    outply.solve(type("Unmet", (Cells,), {})())  # A class that it has met keeps its backend.
    figures = layouts[-1]
    assert not figures["is_scattered"] and not figures["has_unpacked"]
    assert figures["state"] == 6 + 1 + 1  # The cells, the turn, and a pointer to their worth.
