"""Bridge beside DDS, through `endplay`, and a plain game of hearts beside OpenSpiel's ISMCTS."""

import collections
import functools
import random
import statistics
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, timed

sys.path.insert(0, str(ROOT / "tests"))
import bridge_data
from bridge_data import STRAINS

DEALS, POSITIONS, PLAYED, HANDS = 100, 1000, 200, 200
CARD_SECONDS, PEERS_SAMPLES, HEARTS_SECONDS = 1.0, 20, 0.2
HEARTS = ROOT / "examples" / "hearts.py"
PEERS_EXPLORATION = 13.0
"""Half of the range of the scores."""


def _dds() -> Any:
    from endplay import _dds, dds

    _dds.SetMaxThreads(1)
    return dds


def _tables(deals: list[str]) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "deals.pbn")).write_text("".join(deals), encoding="utf-8")
        yield from outply.analyze(path, threads=1)


def _cells(found: Any) -> list[int]:
    return [found.table[strain][seat] for strain in STRAINS for seat in "NESW"]


def _time_row(measure: str, ours: float, theirs: float) -> Row:
    figure = f"{ours:.3g} s against {theirs:.3g} s for DDS: {ours / theirs:.2f} times its time"
    return Row(measure, figure, "at most 1.5 times", ours <= 1.5 * theirs)


def exactness(options: Namespace) -> Iterator[Row]:
    hands = list(bridge_data.dds_hands(options.data / "bridge" / "list100.txt"))
    for (board, table, par, _), found in zip(hands, _tables([x[0] for x in hands]), strict=True):
        agree(board, (_cells(found), found.par), (table, par))
    yield Row("tables and pars of list100.txt", f"all {len(hands)} match")
    _dds()
    rng, cards = random.Random(0), 0
    for number in range(POSITIONS):
        size = 13 if number % 2 else rng.randrange(1, 13)
        state = bridge_data.random_position(rng, size, STRAINS[number % 5])
        agree(
            repr(state),
            bridge_data.values_by_outply(state),
            each := bridge_data.values_by_dds(state),
        )
        cards += len(each)
        if not number % 100:
            progress(f"position {number}")
    yield Row(f"{POSITIONS:,} deals and endings", f"all {cards:,} cards have DDS's values")


def speed(options: Namespace) -> Iterator[Row]:
    """The two take turns, deal by deal."""
    from endplay.dds.solve import SolveMode

    dds, rng, ours, theirs = _dds(), random.Random(1), 0.0, 0.0
    deals = [bridge_data.random_deal(rng) for _ in range(DEALS)]
    states = [
        outply.load("double_dummy", deal, trumps=STRAINS[number % 5], declarer=rng.choice("NESW"))
        for number, deal in enumerate(deals)
    ]
    outply.solve(outply.load("double_dummy"))
    for state in states:
        result, own = timed(outply.solve, state, threads=1)
        board, other = timed(dds.solve_board, bridge_data.as_endplay(state), SolveMode.OptimalOne)
        agree(repr(state), result.value, 13 - next(iter(board))[1])
        ours, theirs = ours + own, theirs + other
    yield _time_row(f"{DEALS} random deals, one result each", ours, theirs)
    tables, ours, theirs = _tables([f'[Deal "{deal}"]\n\n' for deal in deals]), 0.0, 0.0
    for state in states:
        found, own = timed(next, tables)
        table, other = timed(dds.calc_dd_table, bridge_data.as_endplay(state))
        agree(repr(state), _cells(found), [x for row in table.to_list() for x in row])
        ours, theirs = ours + own, theirs + other
    yield _time_row("their full tables", ours, theirs)


def _by_dds(state: Any, seed: int) -> int:
    """The card with the most tricks in all, over some deals that fit what the mover has seen."""
    rng, totals, guess = random.Random(seed), collections.Counter[str](), state.copy()
    for _ in range(PEERS_SAMPLES):
        guess.resample(state.turn, rng.getrandbits(48))
        totals.update(bridge_data.values_by_dds(guess.open_game()))
    sign = -1 if state.deal.turn else 1
    return max(state.moves(), key=lambda card: (sign * totals[state.move_name(card)], -(card & 15)))


def _by_outply(state: Any, seed: int, **options: Any) -> int:
    return outply.search(state, seconds=CARD_SECONDS, threads=1, seed=seed, **options).move


def _tricks_lost(choose: Callable[[Any, int], int], number: int) -> int:
    """It declares in every other deal, and defends in the rest. The other side sees all."""
    _dds()
    picked = outply.load("bridge", deal := bridge_data.random_deal(random.Random(number)))
    declarer = "NESW"[picked.deal.declaring]
    state, engine = (
        outply.load("bridge", deal, contract=picked.contract(), declarer=declarer),
        outply.Engine(),
    )
    possible = engine.solve(state.open_game()).value
    while not state.is_over():
        if state.deal.turn != number % 2 or len(list(state.candidate_moves())) == 1:
            state = state.after(engine.solve(state.open_game(), distance=False).move)
        else:
            state = state.after(choose(state, number))
    return abs(state.deal.won - possible)


def _each(options: Namespace, function: Callable[[int], Any], count: int) -> list[Any]:
    found = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for result in pool.map(function, range(count)):
            found.append(result)
            if not len(found) % 20:
                progress(f"{len(found)} of {count}")
    return found


def _mean(values: Any) -> str:
    values = list(values)
    return f"{statistics.mean(values):.2f} ± {statistics.stdev(values) / len(values) ** 0.5:.2f}"


def play(options: Namespace) -> Iterator[Row]:
    ours = _each(options, functools.partial(_tricks_lost, _by_outply), PLAYED)
    theirs = _each(options, functools.partial(_tricks_lost, _by_dds), PLAYED)
    for side, part in (("declaring", slice(0, None, 2)), ("defending", slice(1, None, 2))):
        yield Row(f"tricks lost in {side}", f"{_mean(ours[part])} against {_mean(theirs[part])}")
    more = [x - y for x, y in zip(ours, theirs, strict=True)]
    figure = f"{_mean(ours)} against {_mean(theirs)} for DDS: {_mean(more)} more"
    yield Row(f"tricks lost in {PLAYED} deals", figure, "at most 0.1", statistics.mean(more) <= 0.1)


def _hand_of_hearts(number: int) -> list[float]:
    """The points of each seat, from ours on. Both libraries follow the one game."""
    import pyspiel

    rules = {"pass_cards": False, "qs_breaks_hearts": True, "must_break_hearts": True}
    game, rng, seat = pyspiel.load_game("hearts", rules), random.Random(number // 4), number % 4
    state, theirs = outply.load(HEARTS), game.new_initial_state()
    theirs.apply_action(0)  # Nothing is passed.
    actions = {state.move_name(card): card for card in range(52)}
    cards = {x: actions[theirs.action_to_string(pyspiel.PlayerId.CHANCE, x)] for x in range(52)}
    dealt = rng.sample(range(52), 52)
    for place in range(52):
        theirs.apply_action(dealt[place])
        state = state.after(cards[dealt[place // 4 * 4 + -place % 4]])
    outply.search(state, nodes=1)
    evaluator, policy = pyspiel.RandomRolloutEvaluator(1, number), pyspiel.ISMCTSFinalPolicyType
    bot = pyspiel.ISMCTSBot(
        *(number, evaluator, PEERS_EXPLORATION, 10**9),
        final_policy_type=policy.MAX_VISIT_COUNT,
        max_wall_clock_time=HEARTS_SECONDS,
    )
    while not state.is_over():
        legal = {cards[action]: action for action in theirs.legal_actions()}
        agree(
            "the rules",
            (state.turn, sorted(state.moves())),
            (theirs.current_player(), sorted(legal)),
        )
        if len(legal) == 1:
            (card,) = legal
        elif state.turn == seat:
            card = outply.search(state, seconds=HEARTS_SECONDS, threads=1, seed=number).move
        else:
            card = cards[bot.step(theirs)]
        state = state.after(card)
        theirs.apply_action(legal[card])
    agree("the score", [26 + each for each in state.utility()], theirs.returns())
    return [-state.utility()[(seat + later) % 4] for later in range(4)]


def hearts(options: Namespace) -> Iterator[Row]:
    """Each deal is played from all four seats."""
    ours, *others = zip(*_each(options, _hand_of_hearts, HANDS), strict=True)
    figure = f"{_mean(ours)} against {', '.join(map(_mean, others))}"
    is_best = all(sum(ours) < sum(each) for each in others)
    yield Row(f"points taken in {HANDS} hands of hearts", figure, "the fewest", is_best)


def against_ismcts(options: Namespace) -> Iterator[Row]:
    """`auto` takes `pimc` for the first game, and `ismcts` for the second."""
    for title, game, count in (("bridge", "bridge", 120), ("hearts", HEARTS, 60)):
        players = ("algorithm=pimc", "algorithm=ismcts")
        found = outply.match(
            outply.load(game), *players, games=count, seconds=0.1, threads=options.jobs
        )
        low, high = found.mean_range or (0, 0)
        yield Row(f"{title}, {count} games", f"{found.mean:+.1f} ({low:+.1f} to {high:+.1f})")
