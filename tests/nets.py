"""Networks with random weights, and a game with every kind of field that one can read."""

import dataclasses
import enum
import random

import numpy as np

import outply
from outply.learn.neural.design import Sample
from outply.learn.nnue.design import first_network
from outply.runtime import chance


def random_network(state, *, has_policy=False, hidden=(70, 9)):
    network, rng = Sample(state).network(hidden, 0, has_policy=has_policy), np.random.default_rng(1)
    layers = [(weights, biases) for weights, biases in network.layers]
    layers[-1] = np.zeros((hidden[-1], 12 if has_policy else 1)), np.zeros(12 if has_policy else 1)
    noisy = tuple(
        tuple((each + rng.normal(0, 0.1, each.shape)).astype(np.float32) for each in layer)
        for layer in layers
    )
    return dataclasses.replace(network, layers=noisy)


def random_states(start, count):
    rng, state = random.Random(0), start
    for _ in range(count):
        state = state.after(chance.random_move(state, rng))
        state = start if state.is_over() else state
        yield state


class Mood(enum.Enum):
    CALM = enum.auto()
    WILD = enum.auto()


class Medley(outply.Game):
    def __init__(self):
        self.marks = [["."] * 3 for _ in range(2)]
        self.stacks = [[], [], []]
        self.grid = np.zeros((2, 3), np.int8)
        self.bits = self.plies = 0
        self.heat = 0.5
        self.mood = Mood.CALM
        self.last = None

    def moves(self):
        return [(row, column) for row in range(2) for column in range(3)]

    def play(self, move):
        row, column = move
        self.marks[row][column] = "O" if self.turn else "X"
        if len(self.stacks[column]) < 3:
            self.stacks[column].append(self.turn)
        self.grid[row, column] += 1 - 2 * self.turn
        self.bits ^= 1 << 7 * self.plies + column
        self.heat = self.heat / 2 + row
        self.mood = Mood.WILD if row else Mood.CALM
        self.last = None if column == 1 else move
        self.plies += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 8

    def utility(self):
        return int(self.grid[0, 0]) - int(self.grid[1, 2])


def random_nnue(state, units=40):
    network = first_network(state, Sample(state), units, 0)
    rng = np.random.default_rng(1)
    return network.with_floats([x + rng.normal(0, 0.05, x.shape) for x in network.as_floats()])
