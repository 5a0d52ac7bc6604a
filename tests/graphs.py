"""Games played on a graph that is given as data, so that all of them compile once."""

import random

from oracles import one_ply_earlier

import outply

NODES, BRANCHES = 48, 4
UTILITY_SETS = [(-1, 0, 1), (-1, 1), (-7, -2, 0, 0, 3, 5), (-0.3, 0.1, 0.1 + 0.2, 0.3, 1e18, -1e-9)]


class Graph(outply.Game):
    node: int = 0
    children: list[list[int]]
    turns: list[int]
    utilities: list[float]
    estimates: list[float]

    def moves(self):
        return [move for move in range(BRANCHES) if self.children[self.node][move] >= 0]

    def play(self, move):
        self.node = self.children[self.node][move]
        self.turn = self.turns[self.node]

    def is_over(self):
        return self.children[self.node][0] < 0

    def utility(self):
        return self.utilities[self.node]

    def evaluate(self):
        return self.estimates[self.node]

    def __deepcopy__(self, memo):
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def copy(self):
        return self.__deepcopy__({})  # The lists never change.


class HookedGraph(Graph):
    """With hooks that are true but loose, as far as `with_hooks` chose to make them."""

    worth_trying: list[list[int]]
    priorities: list[list[int]]
    bounds: list[tuple[float, float]]
    soonest: list[list[int]]

    def table_key(self):
        return self.node // 7, self.node % 7

    def move_priority(self, move):
        return self.priorities[self.node][move]

    def candidate_moves(self):
        for move in self.moves():
            if self.worth_trying[self.node][move]:
                yield move

    def value_bounds(self):
        return self.bounds[self.node]

    def soonest_win(self, player):
        return self.soonest[self.node][player]


def graph(children, turns, utilities, estimates=()):
    def padded(items, length, filler):
        return [*items, *[filler] * (length - len(items))]

    return Graph(
        turn=turns[0],
        children=[padded(row, BRANCHES, -1) for row in padded(children, NODES, ())],
        turns=padded(turns, NODES, 0),
        utilities=[float(value) for value in padded(utilities, NODES, 0)],
        estimates=[float(value) for value in padded(estimates, NODES, 0)],
    )


def tree(nested):
    """Nested lists with MAX at the root. `(turn, list)` says who moves; one list may be shared."""
    children, turns, utilities, numbers = [], [], [], {}

    def add(node, turn):
        if isinstance(node, tuple):
            turn, node = node
        if isinstance(node, list) and id(node) in numbers:
            return numbers[id(node)]
        number = numbers[id(node)] = len(children)
        children.append([])
        turns.append(turn)
        utilities.append(0 if isinstance(node, list) else node)
        for below in node if isinstance(node, list) else ():
            children[number].append(add(below, 1 - turn))
        return number

    add(nested, 0)
    return graph(children, turns, utilities)


def random_graph(seed, *, cycles):
    """Full of ties, transpositions, extra turns and forced moves."""
    rng = random.Random(seed)
    size = rng.randint(8, NODES)
    values = rng.choice(UTILITY_SETS)
    ending, looping = rng.choice([0.05, 0.15, 0.3]), rng.choice([0.1, 0.4]) * cycles
    children = []
    for node in range(size):
        ends = node > size - 4 or (node > 3 and rng.random() < ending)
        ahead = range(node + 1, min(size, node + 9))
        children.append(
            [
                rng.randrange(size) if rng.random() < looping else rng.choice(ahead)
                for _ in range(0 if ends else rng.randint(1, BRANCHES))
            ]
        )
    scale = rng.choice([1, 1000, 0.37])
    return graph(
        children,
        [rng.randrange(2) for _ in range(size)],
        [rng.choice(values) for _ in range(size)],
        [rng.randint(-3, 3) * scale for _ in range(size)],
    )


def true_outcomes(game):
    """Each node's outcome, by lengthening a horizon worth 0 until nothing changes."""
    outcomes = [(0, 0)] * NODES
    while True:
        longer = [
            (min if turn else max)(one_ply_earlier(outcomes[below]) for below in row if below >= 0)
            if row[0] >= 0
            else (utility, 0)
            for row, turn, utility in zip(game.children, game.turns, game.utilities, strict=True)
        ]
        if longer == outcomes:
            return outcomes
        outcomes = longer


def with_hooks(game, seed):
    rng = random.Random(seed)
    outcomes = true_outcomes(game)
    worth_trying = []
    for outcome, row in zip(outcomes, game.children, strict=True):
        best = [
            m for m, to in enumerate(row) if to >= 0 and one_ply_earlier(outcomes[to]) == outcome
        ]
        kept = rng.choice(best or [0])
        worth_trying.append([int(move == kept or rng.random() < 0.5) for move in range(BRANCHES)])
    slack = (0, 0, 1, 2, 1e19)
    return HookedGraph(
        **vars(game),
        worth_trying=worth_trying,
        priorities=[[rng.randint(-2, 2) for _ in range(BRANCHES)] for _ in range(NODES)],
        bounds=[(float(u - rng.choice(slack)), float(u + rng.choice(slack))) for u, _ in outcomes],
        soonest=[
            [rng.randint(1, max(1, abs(rest)) if u * sign > 0 else 9) for sign in (1, -1)]
            for u, rest in outcomes
        ],
    )
