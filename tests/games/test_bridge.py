"""The play of a contract with hidden hands."""

import collections
import random

import pytest
from bridge_data import random_deal

import outply

DEAL = "N:QJ6.K652.J85.T98 873.J97.AT764.Q4 K5.T83.KQ9.A7652 AT942.AQ4.32.KJ3"


def bridge(cards="", deal=DEAL, **parameters):
    return outply.load("bridge", f"{deal} {cards}", **{"contract": "1NT"} | parameters)


def test_each_seat_sees_its_own_hand_and_after_the_lead_dummys():
    def seen(state, player):
        hands = "QJ6", "873", "A7652", "AQ4"
        return "".join(
            x for x, y in zip("NESW", hands, strict=True) if y in state.view_text(player)
        )

    assert [seen(bridge(), player) for player in range(4)] == ["N", "E", "S", "W"]
    assert [seen(bridge("S4"), player) for player in range(4)] == ["NS", "NE", "NS", "NW"]
    turns = [bridge(cards).turn for cards in ("", "S4", "S4 S6", "S4 S6 S3")]
    assert turns == [3, 2, 1, 2]  # South plays North's cards.


def test_the_result_is_the_duplicate_score():
    state = bridge(contract="3NTX", declarer="S", vulnerable="NS")
    for card in outply.solve(state.open_game()).line:
        state = state.after(card)
    assert state.utility() == (-800, 800, -800, 800)  # DDS's list gives South six tricks.


def test_with_no_contract_it_deals_and_picks_one_that_fits():
    rng, misses = random.Random(0), []
    for _ in range(12):
        state = outply.load("bridge")
        while state.turn == outply.CHANCE:
            state = state.after(rng.choice(list(state.moves())))
        assert state.turn == 1 and outply.load("bridge", state.position()) == state
        misses.append(abs(outply.solve(state.open_game()).value - 6 - state.level))
    assert sum(misses) / len(misses) < 1.6


@pytest.mark.parametrize("algorithm", ["auto", "ismcts"])
def test_two_deals_with_one_view_give_one_answer_for_every_seat(algorithm):
    rng, movers = random.Random(1), set()
    for declarer, contract in zip("NESW", ("3NT", "4H", None, "5CX"), strict=True):
        state = bridge(deal=random_deal(rng, 7), contract=contract, declarer=declarer)
        for ply in range(6):
            (twin := state.copy()).resample(state.turn, rng.getrandbits(48))
            twin = outply.load("bridge", twin.position())
            assert twin != state and twin.view(state.turn) == state.view(state.turn)
            found = (
                outply.search(x, algorithm=algorithm, nodes=40, seed=ply) for x in (state, twin)
            )
            one, other = ((x.move, x.value, x.policy, x.algorithm) for x in found)
            assert one == other and one[3] == algorithm.replace("auto", "pimc")
            movers.add((state.deal.seat - state.deal.declaring) % 4)
            state = state.after(rng.choice(list(state.moves())))
    assert movers == {0, 1, 2, 3}


def test_guesses_are_uniform_over_the_deals_that_keep_a_void():
    state = bridge("SA S2 H2 S3 H5", "N:2.A3.2. .KQ2.3. 3.4.AK. AK.5..2")
    assert state.turn == 2
    state, seen, rng = state.copy(), collections.Counter(), random.Random(0)
    for _ in range(1200):
        state.resample(2, rng.getrandbits(48))
        seen[state.position().split()[3]] += 1
    # West keeps the king of spades, and has one of the other four cards that South cannot see.
    assert seen.keys() == {"AK.K5..", "AK.Q5..", "AK.5.3.", "AK.5..2"}
    assert 250 < min(seen.values()) <= max(seen.values()) < 350


@pytest.mark.parametrize("threads", [1, 2])
def test_the_declarer_takes_the_finesse_whoever_has_the_king(threads):
    """West plays low, and the queen wins whenever West has the king. The ace gains far less."""
    for east, west in (("K876...", "JT9.2.."), ("J876...", "KT9.2..")):
        state = bridge("H2 HK S6 HA S2 S9", f"N:AQ.K.A. {east} 32.A.2. {west}", contract="7NT")
        result = outply.search(state, nodes=400, threads=threads, seed=0)
        assert state.move_name(result.move) == "SQ" and result.compiled


def test_every_search_compiles():
    state = outply.load("bridge", "N:AQ.K.A. K876... 32.A.2. JT9.2.. contract=7NT")
    assert all(outply.search(state, algorithm=x, nodes=20).compiled for x in ("ismcts", "pimc"))
