"""What `analyze` tells of a board: its table of tricks, its par, and the cards that cost one."""

import dataclasses
import itertools
from dataclasses import dataclass, field
from typing import Any

from outply.core.files import to_json
from outply.errors import joined
from outply.formats import pbn
from outply.formats.record import Record, Replay
from outply.games.double_dummy import DoubleDummy, records, scoring
from outply.games.double_dummy.notation import SEATS, STRAINS, VULNERABILITIES, card_name, deal_text
from outply.games.spec import Solve

_OUR_TAGS = "doubledummytricks", "optimumscore", "optimumresulttable"


@dataclass(frozen=True)
class CardAnalysis:
    trick: int
    seat: str
    name: str
    tricks: int
    """The declarer's in all, with best play after it."""
    cost: int
    better: tuple[str, ...]
    """If it cost anything, the cards that would not have."""

    def __str__(self) -> str:
        cost = f"{self.cost} trick{'s' * (self.cost > 1)}"
        said = f"Trick {self.trick}: {SEATS['NESW'.index(self.seat)]}'s {self.name} costs {cost}"
        return f"{said}; better is {joined(self.better, 'or')}."


@dataclass(frozen=True)
class DealAnalysis:
    number: int
    tags: dict[str, str]
    deal: str
    table: dict[str, dict[str, int]]
    """The declarer's tricks, by strain and then by declarer."""
    par: int | None
    """For North and South. An ending has none."""
    par_contracts: tuple[str, ...]
    tricks: int | None
    """In the board's own contract, with best play."""
    cards: tuple[CardAnalysis, ...]
    _record: Record = field(repr=False)

    def json(self) -> str:
        members = {name: x for name, x in vars(self).items() if not name.startswith("_")}
        return to_json(members | {"cards": list(map(dataclasses.asdict, self.cards))})

    def annotated(self) -> str:
        """The board as it was, with the usual tags for a table and a par, and a comment."""
        board = next(pbn.boards((self._record.text or "").split("\n")))
        texts = list[str]()
        for section in board:
            kept = (x for _, x in section.words() if x[0] == "{" and section.name in _OUR_TAGS)
            texts += kept if section.name in _OUR_TAGS else [section.text]
            marks = "\n".join(str(card) for card in self.cards if card.cost)
            if section.name == "play" and marks and pbn.comment(marks) not in section.text:
                texts.append(pbn.comment(marks))
        cells = list(itertools.product("NSEW", ("NT", *STRAINS[:4])))
        digits = "".join(f"{self.table[strain][seat]:x}" for seat, strain in cells)
        texts += [pbn.tag("DoubleDummyTricks", digits)]
        texts += [pbn.tag("OptimumScore", f"NS {self.par}")] * (self.par is not None)
        rows = (f"{seat} {strain:>2} {self.table[strain][seat]:2}" for seat, strain in cells)
        head = pbn.tag("OptimumResultTable", r"Declarer;Denomination\2R;Result\2R")
        return pbn.written([*texts, head + "\n".join(rows)])

    def __str__(self) -> str:
        dealer, vulnerability = records.dealer_and_vulnerability(self.tags)
        facts = f"dealer {SEATS[dealer]}, {VULNERABILITIES[vulnerability]} vulnerable"
        lines = [f"Board {self.tags.get('Board') or self.number}: {facts}", self.deal]
        lines.append("  " + "".join(f"{strain:>4}" for strain in STRAINS))
        lines += (f"{x:2}" + "".join(f"{self.table[y][x]:4}" for y in STRAINS) for x in "NSEW")
        if self.par is not None:
            lines.append(
                f"Par: NS {self.par:+}, {joined(self.par_contracts or ['passed out'], 'or')}"
            )
        if self.tricks is not None:
            start: Any = self._record.start
            contract = (
                f"{self.tags.get('Trumps') or self.tags['Contract']} by {SEATS[start.declaring]}"
            )
            lines.append(f"{contract}: the declarer can take {self.tricks}.")
            marked = [str(card) for card in self.cards if card.cost]
            lines += marked or ["No card cost a trick."] * bool(self.cards)
        return "\n".join(lines)


def review(number: int, record: Record, played: Replay, solve: Solve) -> DealAnalysis:
    states: list[Any] = played.states
    hands, total = states[0].hands, states[0].tricks_in_all()
    has_contract = records.has_contract(record.tags)
    # With North as the declarer throughout, the four leads of a strain can share a table.
    groups = [[_led_by(hands, strain, seat) for seat in (1, 3, 0, 2)] for strain in range(5)]
    *by_leader, values = solve([*groups, states if has_contract else []])
    tricks = [[int(x) for x in (e, total - s, w, total - n)] for e, w, n, s in by_leader]
    par, contracts = scoring.par(tricks, *records.dealer_and_vulnerability(record.tags))
    cards = []
    for ply, (state, name) in enumerate(zip(states, played.names, strict=False)):
        cost, better = int(abs(values[ply + 1] - values[ply])), list[str]()
        if cost:
            moves = list(state.moves())
            each = zip(moves, solve([list(map(state.after, moves))])[0], strict=True)
            better = [card_name(card) for card, value in each if value == values[ply]]
        seat, after = "NESW"[state.seat], int(values[ply + 1])
        cards.append(CardAnalysis(ply // 4 + 1, seat, name, after, cost, tuple(better)))
    return DealAnalysis(
        *(number, record.tags, deal_text(hands)),
        table={x: dict(zip("NESW", y, strict=True)) for x, y in zip(STRAINS, tricks, strict=True)},
        par=par if total == 13 else None,
        par_contracts=tuple(contracts if total == 13 else ()),
        tricks=int(values[0]) if has_contract else None,
        cards=tuple(cards),
        _record=record,
    )


def _led_by(hands: list[int], strain: int, seat: int) -> DoubleDummy:
    state = DoubleDummy(STRAINS[strain], "N", "NESW"[seat])
    state.hands = hands[:]
    return state
