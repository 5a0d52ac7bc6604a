"""Discounted CFR (Brown and Sandholm, 2019) and exact best responses, in the sequence form.

A player's choices are sorted by how many of its own come before them, so that a pass over the game
is one product over its ends, and then a few operations on whole arrays for each level.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from outply.algorithms.common.infosets import BEFORE, COUNT, FIRST, SIDE
from outply.runtime import scores

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Profile = tuple[Floats, Floats]
"""Each player's probability of each of its choices."""

_TREMBLE = 1e-9
_WEIGHT_OF_INFINITY = 50
"""Nothing is sampled here, so infinity can count for more than it does in a sampled mean."""
NEVER = 1e-100
"""A probability below this is 0."""


class Player:
    """Its own numbering of its choices, in which 0 is again none."""

    def __init__(self, sets: Ints, levels: Ints, numbers: Ints) -> None:
        """It writes its numbers for the table's choices into `numbers`."""
        order = np.argsort(levels, kind="stable")
        sets, levels = sets[order], levels[order]
        self._counts = counts = sets[:, COUNT]
        starts = np.cumsum(counts) - counts + 1
        self.size = int(counts.sum()) + 1
        own = np.arange(1, self.size)
        numbers[own + np.repeat(sets[:, FIRST] - starts, counts)] = own
        befores = numbers[sets[:, BEFORE]]
        self._before = np.concatenate([[0], np.repeat(befores, counts)])
        self._set_of = np.repeat(np.arange(len(sets)), counts)
        cuts = [*np.flatnonzero(np.diff(levels, prepend=-1)).tolist(), len(sets)]
        edges = [*starts.tolist(), self.size]
        self._levels = [
            (slice(edges[a], edges[b]), starts[a:b] - edges[a], befores[a:b])
            for a, b in itertools.pairwise(cuts)
        ]

    def totals(self, amounts: Floats) -> Floats:
        """For each choice, the sum over its set."""
        totals = np.bincount(self._set_of, amounts[1:], len(self._counts))
        return np.concatenate([[amounts[0]], totals[self._set_of]])

    def shares(self, weights: Floats) -> Floats:
        """In proportion to the weights of each set, or evenly where it has none."""
        weights = weights + 1e-300
        return weights / self.totals(weights)

    def reach(self, policy: Floats) -> Floats:
        """The probability that it makes each choice, and all those that lead there."""
        found = np.ones(self.size)
        for part, _, _ in self._levels:
            found[part] = policy[part] * found[self._before[part]]
        return found

    def back_up(self, worths: Floats, policy: Floats | None) -> Floats:
        """Add to each choice what follows it, under a policy or else under the best."""
        for part, starts, befores in reversed(self._levels):
            if policy is None:
                values = np.maximum.reduceat(worths[part], starts)
            else:
                values = np.add.reduceat(worths[part] * policy[part], starts)
            worths[: part.start] += np.bincount(befores, values, part.start)
        return worths


class SequenceForm:
    def __init__(self, sets: Ints, ends: Ints) -> None:
        size = int(sets[:, COUNT].sum()) + 1
        self.numbers = np.zeros(size, np.int64)
        """For each of the table's choices, its player's number for it."""
        levels = _levels_of(sets)
        self.players = [
            Player(sets[own], levels[own], self.numbers)
            for own in (sets[:, SIDE] == side for side in (0, 1))
        ]
        self._choices = self.numbers[ends[:, 0]], self.numbers[ends[:, 1]]
        self._chances, utilities = ends[:, 2:].view(np.float64).T
        largest = float(np.abs(utilities).max(initial=0, where=np.isfinite(utilities)))
        self.has_infinity = bool(np.isinf(utilities).any())
        self.most = scores.stand_in(_WEIGHT_OF_INFINITY * largest) if self.has_infinity else np.inf
        """What an infinite utility counts for."""
        self._wins = utilities == np.inf, utilities == -np.inf
        utilities = utilities.clip(-self.most, self.most)
        self.range = float(np.ptp(utilities))
        self._payoffs = self._chances * utilities
        self._regrets = [np.zeros(player.size) for player in self.players]
        self._sums = [np.zeros(player.size) for player in self.players]
        self._policies = [each.shares(np.zeros(each.size)) for each in self.players]
        self._reaches = list(map(Player.reach, self.players, self._policies))
        self.iterations = 0

    def _worths(self, side: int, other_reach: Floats, payoffs: Floats) -> Floats:
        weighted = payoffs * other_reach[self._choices[1 - side]]
        found = np.bincount(self._choices[side], weighted, self.players[side].size)
        return found.astype(np.float64, copy=False)

    def iterate(self) -> None:
        self.iterations += 1
        growth = self.iterations**1.5
        for side, player in enumerate(self.players):
            policy, regrets = self._policies[side], self._regrets[side]
            worths = self._worths(side, self._reaches[1 - side], self._payoffs)
            player.back_up(worths, policy)
            gains = worths - player.totals(worths * policy)
            regrets += -gains if side else gains
            regrets *= np.where(regrets > 0, growth / (growth + 1), 0.5)
            self._policies[side] = player.shares(np.maximum(regrets, 0))
            self._reaches[side] = player.reach(self._policies[side])
            self._sums[side] += self.iterations**2 * self._reaches[side]

    def average(self, least: float = 0) -> Profile:
        """Without probabilities below `least`. Where one hardly goes, the last policy counts."""
        found = []
        for player, sums, last in zip(self.players, self._sums, self._policies, strict=True):
            policy = player.shares(sums + _TREMBLE * max(sums[0], 1) * last)
            found.append(player.shares(np.where(policy < least, policy * 1e-200, policy)))
        return found[0], found[1]

    def judge(self, profile: Profile) -> tuple[float, float]:
        """Its value, and the mean of what the players would gain by their best responses."""
        reaches = list(map(Player.reach, self.players, profile))
        worths = [self._worths(side, reaches[1 - side], self._payoffs) for side in (0, 1)]
        value = float(worths[0] @ reaches[0])
        most = self.players[0].back_up(worths[0], None)[0]
        least = -self.players[1].back_up(-worths[1], None)[0]
        return value, max(float(most - least) / 2, 0.0)

    def true_value(self, profile: Profile, value: float) -> float | None:
        """Given the value in which `most` stands for infinity. None if the profile proves none."""
        sure = (np.where(policy < NEVER, 0, policy) for policy in profile)
        reaches = list(map(Player.reach, self.players, sure))

        def best(side: int, payoffs: Floats) -> float:
            worths = self._worths(side, reaches[1 - side], payoffs)
            return float(self.players[side].back_up(worths, None)[0])

        wins = [self._chances * each for each in self._wins]
        hopeful = [side for side in (0, 1) if best(side, wins[side]) > 0]
        if len(hopeful) == 1 and best(1 - hopeful[0], -wins[hopeful[0]]) < 0:
            return -np.inf if hopeful[0] else np.inf
        return None if hopeful else value

    def values(self, profile: Profile, side: int) -> Floats:
        """What each of a player's choices is worth to MAX, for one who has come to it."""
        player, other = self.players[side], self.players[1 - side]
        reach = other.reach(other.shares(profile[1 - side] + _TREMBLE))
        worths, chances = (
            player.back_up(self._worths(side, reach, each), profile[side])
            for each in (self._payoffs, self._chances)
        )
        return worths / np.maximum(chances, 1e-300)


def _levels_of(sets: Ints) -> Ints:
    set_of = np.zeros(int(sets[:, COUNT].sum()) + 1, np.int64)
    set_of[1:] = np.repeat(np.arange(len(sets)), sets[:, COUNT])
    levels, befores = np.zeros(len(sets), np.int64), sets[:, BEFORE]
    while befores.any():
        levels += befores > 0
        befores = np.where(befores > 0, sets[set_of[befores], BEFORE], 0)
    return levels
