"""Seeded deals, DDS's answers through `endplay`, and the files of its own test hands."""

import re

import outply

RANKS, STRAINS = "AKQJT98765432", ("S", "H", "D", "C", "NT")


def random_deal(rng, size=13):
    cards = rng.sample(range(52), 4 * size)
    hands = (sorted(cards[seat::4]) for seat in range(4))
    suits = (
        ("".join(RANKS[x % 13] for x in hand if x // 13 == s) for s in range(4)) for hand in hands
    )
    return "N:" + " ".join(map(".".join, suits))


def random_position(rng, size, strain):
    """Half of them are some cards into the play."""
    state = outply.load(
        "double_dummy", random_deal(rng, size), trumps=strain, declarer=rng.choice("NESW")
    )
    for _ in range(rng.randrange(min(4 * size - 4, 12) + 1) * rng.randrange(2)):
        state = state.after(rng.choice(list(state.moves())))
    return state


def as_endplay(state):
    from endplay.types import Deal, Denom, Player

    words = state.position().split()
    deal = Deal(" ".join(words[:4]), first=Player(state.opener), trump=Denom(state.strain()))
    for card in (word for word in words[4:] if "=" not in word):
        deal.play(card)
    return deal


def values_by_dds(state):
    """The declarer's tricks in all, after each card."""
    from endplay.dds import solve_board

    left = state.tricks_left()
    return {
        "SHDC"[card.suit] + card.rank.abbr: state.won + (left - tricks if state.turn else tricks)
        for card, tricks in solve_board(as_endplay(state))
    }


def values_by_outply(state, **options):
    best = outply.search(state, lines=13, seconds=600, **options)
    assert all(each.exact for each in (best, *best.alternatives))
    return {state.move_name(each.move): each.value for each in (best, *best.alternatives)}


def dds_hands(path):
    """Each as a board of PBN, with its table by strain and declarer, its par and contracts."""
    pattern = r'PBN (\d) (\d) \d \d "(.*)".*\n.*\nTABLE (.*)\n.*\nPAR2 "(-?\d+)"(.*)'
    for dealer, vulnerable, deal, table, par, contracts in re.findall(pattern, path.read_text()):
        sides = ("None", "All", "NS", "EW")[int(vulnerable)]
        board = f'[Dealer "{"NESW"[int(dealer)]}"]\n[Vulnerable "{sides}"]\n[Deal "{deal}"]\n\n'
        yield board, list(map(int, table.split())), int(par), re.findall(r'"(.*?)"', contracts)
