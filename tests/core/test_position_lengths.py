"""A position's list has the game's length, unless play changes that length."""

import numpy as np
import pytest

import outply
from outply.core import list_lengths


class Row(outply.Game):
    cells: list[int] = [0] * 12

    def moves(self):
        found = []
        for place, cell in enumerate(self.cells):
            if not cell:
                found.append(place)
        return found

    def play(self, move):
        self.mark(move)
        self.turn = 1 - self.turn

    def mark(self, move):
        self.cells[move] = self.turn + 1

    def is_over(self):
        return not self.moves()

    def utility(self):
        return 0


class Arrayed(Row):
    cells: np.ndarray = np.zeros(12, int)


class Spliced(Row):
    cells: tuple[int, ...] = (0, 0, 0, 0)

    def mark(self, move):
        self.cells = (*self.cells[:move], 1, *self.cells[move + 1 :])


class Tallied(Row):
    rows: list[list[int]] = [[0, 0], [0, 0, 0]]

    def mark(self, move):
        super().mark(move)
        self.rows[self.turn][0] += move


class Stacked(Row):
    columns: list[list[int]] = [[], []]

    def mark(self, move):
        super().mark(move)
        self.columns[move % 2].append(move)


@pytest.mark.parametrize(
    ("game", "text", "words"),
    [
        (Row, "cells=[0, 0]", "cells has a length of 2, but this game's has 12"),
        (Row, f"turn=1, cells={[0] * 13}", "length of 13"),
        (Row, "cells=[]", "length of 0"),
        (Arrayed, "cells=[0, 1]", "length of 2"),
        (Arrayed, "cells=0", "length of 1"),
        (Spliced, "cells=(0, 1, 0)", "length of 3"),
        (Tallied, "rows=[[0, 0], [0, 0]]", r"rows\[1\] has a length of 2"),
        (Tallied, "rows=[[0, 0]]", "rows has a length of 1"),
        (Stacked, "columns=[[2], [1], []]", "columns has a length of 3"),
    ],
)
def test_a_length_that_play_cannot_reach_is_refused(game, text, words):
    state = game()
    with pytest.raises(outply.PositionError, match=words):
        state.set_position(text)
    assert state == game()


def grow(items):
    items.append(1)


class Rare(Row):
    """One game in millions changes the length of the log."""

    log: list[int] = [0]
    code: int = 0

    def mark(self, move):
        super().mark(move)
        self.code = self.code * 12 + move
        if self.code == int("31405926", 12):
            self.note()


def by_method(self):
    self.log.append(1)


def by_alias(self):
    log = self.log
    log += [1]


def by_helper(self):
    grow(self.log)


def by_replacing(self):
    self.log = [*self.log, 1]


def by_slice(self):
    self.log[1:] = [1, 2]


def by_deleting(self):
    del self.log[0]


@pytest.mark.parametrize(
    "note", [by_method, by_alias, by_helper, by_replacing, by_slice, by_deleting]
)
def test_a_length_that_changes_only_rarely_is_read_back(note, monkeypatch):
    monkeypatch.setattr(list_lengths, "_WALK", 500)
    game = type("Rarely", (Rare,), {"note": note})
    state = game()
    for move in (3, 1, 4, 0, 5, 9, 2, 6):
        state = state.after(move)
    assert len(state.log) != 1
    twin = game()
    twin.set_position(state.position())
    assert twin == state


def test_lengths_that_play_changes_are_read_in_both_directions():
    later, state = Stacked().after(1).after(3), Stacked()
    state.set_position(later.position())
    assert state == later
    state.set_position(Stacked().position())
    assert state == Stacked()


def test_another_size_is_a_keyword():
    state = Row(cells=[0, 0])
    state.set_position("cells=[0, 1]")
    assert state.moves() == [0]
