"""Cards, seats, deals and contracts as people write them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from outply.errors import OptionError, PositionError, excerpt, joined, suggestion
from outply.games.double_dummy.cards import NO_TRUMPS, PACK

SEATS = ("North", "East", "South", "West")
STRAINS = ("S", "H", "D", "C", "NT")
STRAIN_WORDS = ("spades", "hearts", "diamonds", "clubs", "no trumps")
VULNERABILITIES = ("None", "NS", "EW", "All")
"""A side is vulnerable if its bit is set."""
RANKS, SYMBOLS = "23456789TJQKA", "♠♥♦♣"
_LONGEST_TEXT = 2000
_CARD = re.compile(rf"([SHDC])([{RANKS}])|([{RANKS}])([SHDC])")
_CONTRACT = re.compile(r"([1-7])(NT?|[SHDC])(X{0,2})(?:BY|-)?([NESW]?)(X{0,2})")
_PLAIN = str.maketrans("♠♥♦♣♤♡♢♧\u2013\u2014*", "SHDCSHDC--X", "\ufe0f")


class Contract(NamedTuple):
    level: int
    strain: int
    doubles: int = 0

    def __str__(self) -> str:
        return f"{self.level}{STRAINS[self.strain]}{'X' * self.doubles}"


def _plain(text: object) -> str:
    return str(text).upper().translate(_PLAIN).replace("10", "T").strip()


def card_name(card: int) -> str:
    return STRAINS[card >> 4 & 3] + RANKS[card & 15]


def card_named(text: str) -> int | None:
    found = _CARD.fullmatch(_plain(text).replace(" ", ""))
    if found is None:
        return None
    return 16 * STRAINS.index(found[1] or found[4]) + RANKS.index(found[2] or found[3])


def cards_in(cards: int) -> list[int]:
    """By suit, and from the top."""
    return [
        x for suit in range(0, 64, 16) for x in range(suit + 12, suit - 1, -1) if cards >> x & 1
    ]


def holdings(hand: int) -> list[str]:
    ranks = list(enumerate(RANKS))[::-1]
    return ["".join(x for at, x in ranks if hand >> 16 * suit + at & 1) for suit in range(4)]


def deal_text(hands: list[int]) -> str:
    return "N:" + " ".join(".".join(holdings(hand)) for hand in hands)


def seat_of(name: str, value: object) -> int:
    for seat, word in enumerate(SEATS):
        if _plain(value) in (word[0], word.upper()):
            return seat
    raise OptionError(f"{name} must be N, E, S or W, not {excerpt(str(value))}.")


def strain_of(value: object) -> int:
    text = _plain(value).replace(" ", "")
    for strain, word in enumerate(x.upper().replace(" ", "") for x in STRAIN_WORDS):
        if text in (STRAINS[strain], word[0], word, word[:-1]):
            return strain
    raise OptionError(f"trumps must be S, H, D, C or NT, not {excerpt(str(value))}.")


def vulnerability_of(value: object) -> int:
    text = re.sub(r"[-/\s]", "", _plain(value))
    known = {"": 0, "NONE": 0, "LOVE": 0, "NS": 1, "EW": 2, "ALL": 3, "BOTH": 3}
    if text not in known:
        raise OptionError(f"vulnerable must be None, NS, EW or All, not {excerpt(str(value))}.")
    return known[text]


def contract_of(value: object) -> tuple[Contract, int | None]:
    """And its declarer, if it names one."""
    found = _CONTRACT.fullmatch("".join(_plain(value).split()))
    if found is None or (found[3] and found[5]):
        raise OptionError(
            "contract must be a level from 1 to 7 and a strain, as in 3NT or 4SX, "
            f"not {excerpt(str(value))}."
        )
    strain = NO_TRUMPS if found[2][0] == "N" else STRAINS.index(found[2])
    declarer = "NESW".index(found[4]) if found[4] else None
    return Contract(int(found[1]), strain, len(found[3] + found[5])), declarer


def hands_of(text: str) -> list[int]:
    """From North. One hand of a full deal may be given as `-`."""
    first, _, rest = _plain(text).rpartition(":")
    words = re.findall(r"[^\s,]+", rest)
    if first.strip() not in ("", *"NESW") or len(words) != len(SEATS):
        raise PositionError(
            "A deal is a seat and four hands from it, clockwise, as in "
            f"N:AQ... K2... 43... 65..., not {excerpt(text, 80)}."
        )
    hands = [0] * len(SEATS)
    for place, word in enumerate(words, "NESW".index(first.strip() or "N")):
        seat = place % len(SEATS)
        for card in _cards_of(word, seat) if word != "-" else ():
            if holders := [other for other, hand in enumerate(hands) if hand >> card & 1]:
                whom = joined(dict.fromkeys((SEATS[holders[0]], SEATS[seat])), "and")
                raise PositionError(f"{card_name(card)} is dealt twice, to {whom}.")
            hands[seat] |= 1 << card
    if words.count("-") == 1 and sum(hands).bit_count() == 39 and hands.count(0) == 1:
        hands[hands.index(0)] = PACK - sum(hands)
    if len({hand.bit_count() for hand in hands}) > 1 or not any(hands):
        sizes = (f"{name} has {x.bit_count()}" for name, x in zip(SEATS, hands, strict=True))
        raise PositionError(f"The hands must have as many cards, but {joined(sizes, 'and')}.")
    return hands


def _cards_of(word: str, seat: int) -> Iterator[int]:
    if len(suits := word.split(".")) != len(SYMBOLS):
        raise PositionError(
            f"{SEATS[seat]}'s hand, {excerpt(word)}, must be four suits with a dot between them."
        )
    for suit, ranks in enumerate(suits):
        for rank in ranks.strip("-"):
            if rank not in RANKS:
                raise PositionError(f"{SEATS[seat]}'s hand has {excerpt(rank)}, which is no rank.")
            yield 16 * suit + RANKS.index(rank)


def read_position(text: str, known: tuple[str, ...]) -> tuple[str, dict[str, str], list[str]]:
    """The deal, the words such as `trumps=H`, and the cards."""
    if len(text) > _LONGEST_TEXT:
        raise PositionError(f"A position has at most {_LONGEST_TEXT:,} characters.")
    deal, settings, cards = list[str](), dict[str, str](), list[str]()
    for word in re.findall(r"[^\s,\"']+", re.sub(r"\s*([=:])\s*", r"\1", text)):
        name, is_setting, value = word.lower().partition("=")
        if is_setting and name not in known:
            raise PositionError(
                f"A position has no {excerpt(name)}.{suggestion(name, known)} "
                f"It may have {joined(known, 'and')}."
            )
        if is_setting:
            settings[name] = value
        elif not cards and ("." in word or ":" in word or word == "-"):
            deal.append(word)
        else:
            is_run = not _CARD.sub("", _plain(word))
            cards += [x[0] for x in _CARD.finditer(_plain(word))] if is_run else [word]
    return " ".join(deal), settings, cards


def position_text(deal: str, settings: Mapping[str, Any], cards: list[int]) -> str:
    words = (f"{name}={value}" for name, value in settings.items() if value is not None)
    return " ".join([deal, *words, *map(card_name, cards)]).strip()
