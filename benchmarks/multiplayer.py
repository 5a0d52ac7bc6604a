"""More than two players: MCTS beside OpenSpiel's, and Landlord's rules and strength."""

import collections
import csv
import math
import random
import statistics
from argparse import Namespace
from collections.abc import Iterator

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, timed
from benchmarks.simulating import _our_rate, _their_rate
from outply.core import sources
from outply.games.landlord import Landlord, rules, squares
from outply.games.landlord.estates import cost_to_lift
from outply.runtime import chance

RESERVE = 200
GAMES, SECONDS, THROWS = 400, 0.1, 1_000_000


def speed(options: Namespace) -> Iterator[Row]:
    import pyspiel

    state = outply.load(ROOT / "examples" / "three_pigs.py")
    game = pyspiel.load_game("pig", {"players": 3, "winscore": state.goal, "horizon": 100_000})
    chooser = random.Random(0)
    for _ in range(200):
        ours, theirs = state.copy(), game.new_initial_state()
        while not ours.is_over():
            ours.play(move := chance.random_move(ours, chooser))
            is_thrown = theirs.is_chance_node()
            theirs.apply_action(move - 1 if is_thrown else move)
        agree("three-player Pig", list(ours.utility()), theirs.returns())
    outply.search(state, algorithm="mcts", nodes=1)
    runs = [(_our_rate(state), _their_rate(game, 20_000)) for _ in range(5)]
    one, other = map(statistics.median, zip(*runs, strict=True))
    figure = f"{one:,.0f} a second against {other:,.0f}: {one / other:.1f} times"
    yield Row("MCTS, Pig for three", figure, "at least 5 times", one >= 5 * other)
    puzzle = outply.load(ROOT / "examples" / "eight_puzzle.py")
    outply.solve(puzzle, nodes=1)
    result, seconds = timed(outply.solve, puzzle)
    figure = f"{result.plies} moves in {seconds:.2f} s"
    yield Row("the hardest 8-puzzle", figure, "31, proved", result.exact and result.plies == 31)


def rule_based(state: Landlord) -> rules.Move:
    """It buys what it can, trades to complete a set, and builds while it keeps a reserve."""
    player, moves = state.turn, state.moves()
    spare = state.cash[player] - RESERVE

    def completes(square: int) -> bool:
        group = squares.GROUP_OF[square]
        return state.held(player, group) == len(squares.GROUPS[group]) - 1

    def merit(move: rules.Move) -> float:
        kind, detail, given, cash = move
        price, is_early = (
            squares.PRICES[state.lot],
            -1 in map(state.owners.__getitem__, squares.DEEDS),
        )
        if kind in (rules.MORTGAGE, rules.SELL):  # Only for a debt, and first what earns least.
            is_lone = state.held(player, squares.GROUP_OF[detail]) == 1
            return -10 + 2 * (kind == rules.MORTGAGE) + is_lone - squares.PRICES[detail] / 1000
        if kind == rules.BID:
            most = min(2 * price, spare + RESERVE) if completes(state.lot) else min(price, spare)
            return 1 / detail if detail <= most else -1
        wishes = {
            rules.BUY: lambda: 1,
            rules.ACCEPT: lambda: bool(state.given),  # A set for a set, and never for cash.
            rules.BUILD: lambda: (spare >= squares.HOUSE_COSTS[detail]) * (3 + detail / 40),
            rules.LIFT: lambda: (spare >= cost_to_lift(detail)) * 2,
            rules.OFFER: lambda: (spare >= cash) * (5 + bool(given) - cash / 10_000),
            rules.USE_PARDON: lambda: is_early * 1.5,
            rules.BAIL: lambda: is_early and spare >= rules.FINE,
        }
        return (wishes[kind]() or -1) if kind in wishes else 0

    return max(moves, key=merit)


def strength(options: Namespace) -> Iterator[Row]:
    for players, least in ((2, 0.65), (4, 0.40)):
        standings = outply.match(
            outply.load("landlord", players=players),
            f"seconds={SECONDS}",
            rule_based,
            games=GAMES,
            threads=options.jobs,
            progress=lambda x: x.games % 50 or progress(str(x)),
        )
        share = standings.wins / standings.games
        error = 1.96 * math.sqrt(share * (1 - share) / standings.games)
        figure = f"{standings.wins} wins in {standings.games}: {share:.1%} ± {error:.1%}"
        is_met = share >= least and not any(standings.forfeits)
        yield Row(f"against {players - 1} rule-based", figure, f"at least {least:.0%}", is_met)


def landings(options: Namespace) -> Iterator[Row]:
    tally = sources.import_file(ROOT / "tests" / "games" / "landlord_landings.py").landings
    with (options.data / "landlord" / "landing.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for column, stays in (("percent_pay_at_once", False), ("percent_stay_in_jail", True)):
        seen: collections.Counter[str] = tally(THROWS, stays)
        shares = [(seen[row["square"]] / THROWS, float(row[column]) / 100) for row in rows]
        gaps = [abs(x - y) / math.sqrt(max(y * (1 - y), 1e-12) / THROWS) for x, y in shares]
        figure = f"the worst of {len(gaps)} is off by {max(gaps):.1f} standard errors"
        yield Row(column, figure, "under 4", max(gaps) < 4)
