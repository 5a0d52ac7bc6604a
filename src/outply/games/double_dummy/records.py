"""Boards in PBN, as games of `double_dummy` or of `bridge`."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from outply.core import hooks, multiplayer
from outply.core.files import to_json
from outply.core.open_handed import open_game
from outply.errors import IllegalMoveError, LoadError, OptionError, PositionError, excerpt
from outply.formats import pbn, pgn
from outply.formats.record import (
    MATCH_TAG,
    Framing,
    MoveNode,
    Played,
    Record,
    Replay,
    children_of,
    main_line,
    single_line,
)
from outply.games.double_dummy import DoubleDummy, notation
from outply.games.double_dummy.notation import SEATS, STRAINS, VULNERABILITIES
from outply.games.spec import RecordFormat

_UNKNOWN = "", "?", "-"
_REQUIRED = "Event Site Date Board West North East South Dealer Vulnerable Deal Scoring Declarer"
_UTILITY_TAG = "OutplyUtility"
_SPELLINGS = {x.lower(): x for x in (*_REQUIRED.split(), "Contract", "Trumps", "Play")}
_ANNOTATION = re.compile(r"[{;%$^!?=]")


class Pbn(RecordFormat):
    name = "PBN"
    position_line = re.compile(r"\s*[NESWnesw]\s*:")
    framing = Framing(
        re.compile(rb"(?m)(?:\A|(?<=\n\n)|(?<=\n\r\n))\["),
        re.compile(rb'\[Event "outply match"\](?:\r?\n.+)*\s*|\[(?:E[ "a-z]*)?'),
        re.compile(rf'\[{MATCH_TAG} "[^"]*"\]'.encode()),
    )

    def read(self, lines: Iterable[str], start: Any) -> Iterator[Record]:
        for board in pbn.boards(lines):
            first = board[0]
            record = Record(
                first.line, offset=first.offset, text=pbn.written(x.text for x in board)
            )
            for section in reversed(board):  # Of a tag that is given twice, the first counts.
                name = _SPELLINGS.get(section.name) or re.findall(r"\w+", section.head)[0]
                record.tags[name] = section.value
            try:
                _fill_in(record, board, start)
            except LoadError as error:
                number = record.tags.get("Board", "")
                label = number if number.isdecimal() and len(number) < 9 else excerpt(number)
                record.damage = f"board {label}, " * (number not in _UNKNOWN) + str(error)
            yield record

    def title(self, record: Record) -> str:
        board, contract, seat = (
            record.tags.get(x, "")[:20] for x in ("Board", "Contract", "Declarer")
        )
        played = f": {contract} by {seat}" * (seat not in _UNKNOWN and contract not in _UNKNOWN)
        return f"Board {board or '?'}{played}"

    def as_opening(self, record: Record, start: Any) -> Record:
        """Only its deal and its contract."""
        record.moves = []
        return record

    def tree(self, record: Record, start: Any) -> tuple[Any, list[MoveNode]]:
        nodes = single_line(record.moves)
        nodes[0].kept = {"text": [record.text or ""]}
        for ply, notes in record.notes.items():
            nodes[ply].comment = "\n".join(notes)
        return start, nodes

    def write(
        self, nodes: Sequence[MoveNode], tags: Mapping[str, str], start: Any, end: Any
    ) -> str:
        """PBN has no variations, so each becomes a comment."""
        children, places = children_of(nodes), {id(node): at for at, node in enumerate(nodes)}
        notes = []
        for node in main_line(nodes):
            elder, *others = children[node.parent] if node.parent is not None else [0]
            assert elder == places[id(node)]
            lines = [f"Or {_variation(nodes, children, other)}" for other in others]
            notes.append("\n".join(filter(None, [node.comment, *lines])))
        if "text" not in nodes[0].kept:
            return _written(end, tags, notes)
        board = next(pbn.boards(nodes[0].kept["text"][0].split("\n")), [])
        texts = [section.text for section in board if section.name != "play"]
        if not any(x.name == "declarer" and x.value not in _UNKNOWN for x in board):
            replaced = ("play", "declarer", "trumps")
            texts = [x.text for x in board if x.name not in replaced]
            texts += (pbn.tag(name.title(), end.settings()[name]) for name in replaced[1:])
        return pbn.written([*texts, _play(end, notes)])

    def write_played(self, game: Replay, tags: Mapping[str, str], played: Played) -> str:
        end, known = game.states[-1], {"Board": tags["Round"], **tags}
        if isinstance(end, DoubleDummy):
            sides = [known.pop(name) for name in end.player_names]
            known |= {name: sides[(x ^ end.declaring) & 1] for x, name in enumerate(SEATS)}
        last = {"Termination": played.termination, _UTILITY_TAG: to_json(played.utility)}
        last[MATCH_TAG] = known.pop(MATCH_TAG)  # Last, so that it vouches for all the rest.
        return _written(end, known, [], last)


def dealer_and_vulnerability(tags: Mapping[str, str]) -> tuple[int, int]:
    """Those that the board's number stands for, unless its tags say."""
    number = int(board) - 1 if (board := tags.get("Board", "")[:9]).isdecimal() else 0
    dealer, vulnerable = tags.get("Dealer", ""), tags.get("Vulnerable", "")
    return (
        number % 4 if dealer in _UNKNOWN else notation.seat_of("Dealer", dealer),
        (number + number // 4) % 4
        if vulnerable in ("", "?")
        else notation.vulnerability_of(vulnerable),
    )


@contextlib.contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except (OptionError, PositionError, IllegalMoveError) as error:
        raise LoadError(f"{place}: {error}") from None


def _fill_in(record: Record, board: pbn.Board, start: Any) -> None:
    sections = {section.name: section for section in reversed(board)}
    if damage := next((section.damage for section in board if section.damage), None):
        raise LoadError(damage)
    if "deal" not in sections:
        raise LoadError(f"line {record.line}: there is no Deal tag.")
    with _at(f"line {sections['deal'].line}"):
        deal = notation.deal_text(notation.hands_of(sections["deal"].value))
    with _at(f"line {record.line}"):
        settings = _settings(record.tags)
        play = sections.get("play") if record.tags.get("Play", "") not in _UNKNOWN else None
        leader = play and "NESW"[notation.seat_of("Play", play.value)]
        record.start, table = hooks.copy(start), DoubleDummy()
        table.set_position(notation.position_text(deal, settings | {"leader": leader}, []))
        is_whole = "contract" in settings and "declarer" in settings and table.tricks_in_all() == 13
        if is_whole and table.opener != (usual := table.declaring + 1 & 3):
            raise OptionError(f"Play must name {SEATS[usual]}, who leads, on the declarer's left.")
        if isinstance(start, DoubleDummy):
            settings["leader"] = leader
        else:
            settings.pop("trumps", None)
        hooks.set_position(record.start, notation.position_text(deal, settings, []))
    if play:
        _read_play(record, play, table)
    if record.moves and not (has_contract(record.tags) and "declarer" in settings):
        raise LoadError(f"line {record.move_lines[0]}: cards need a Contract and a Declarer.")
    with contextlib.suppress(KeyError, ValueError, TypeError):
        record.utility = json.loads(record.tags[_UTILITY_TAG][:200])
        record.result = pgn.result_of(multiplayer.lead_of(record.utility, 0))


def has_contract(tags: Mapping[str, str]) -> bool:
    said = (tags.get(name, "").upper() for name in ("Contract", "Trumps"))
    return any(each not in (*_UNKNOWN, "PASS", "P", "AP") for each in said)


def _settings(tags: Mapping[str, str]) -> dict[str, Any]:
    settings: dict[str, Any] = {"vulnerable": VULNERABILITIES[dealer_and_vulnerability(tags)[1]]}
    if has_contract({"Contract": tags.get("Contract", "")}):
        settings["contract"], seat = notation.contract_of(tags["Contract"])
        settings |= {} if seat is None else {"declarer": "NESW"[seat]}
    elif has_contract(tags):
        settings["trumps"] = STRAINS[notation.strain_of(tags["Trumps"])]
    if (declarer := tags.get("Declarer", "").lstrip("^")) not in _UNKNOWN:
        settings["declarer"] = "NESW"[notation.seat_of("Declarer", declarer)]
    return settings


def _read_play(record: Record, play: pbn.Section, table: DoubleDummy) -> None:
    """Each row is a trick, by seats from the opening leader. It stops at the first unknown card."""
    cards: list[tuple[int, str, list[str]]] = []
    notes = record.notes[0] = []
    is_over = False
    for line, word in play.words():
        is_over |= word in ("*", "+")
        if word[0] in "{;":
            notes.append(word.strip("{;} \n"))
        elif not (is_over or _ANNOTATION.match(word)):
            cards.append((line, word.rstrip("!?*"), notes := []))
    for trick in itertools.count():
        for _ in SEATS:
            place = 4 * trick + (table.seat - table.opener) % 4
            if place >= len(cards) or not cards[place][1].strip("-"):
                last = record.notes[len(record.moves)]
                last += (x for *_, notes in cards[4 * trick :] for x in notes if x not in last)
                return
            line, name, notes = cards[place]
            with _at(f"line {line}, trick {trick + 1}"):
                table.play(card := table.parse_move(name))
            record.moves.append(notation.card_name(card))
            record.move_lines.append(line)
            record.notes[len(record.moves)], cards[place] = notes, (line, name, [])


def _variation(nodes: Sequence[MoveNode], children: list[list[int]], first: int) -> str:
    words, waiting = [], list[int | str]([first])
    while waiting:
        if isinstance(at := waiting.pop(), str):
            words.append(at)
            continue
        words += filter(None, (nodes[at].name, nodes[at].comment))
        waiting += children[at][:1]
        for other in reversed(children[at][1:]):
            waiting += ")", other, "(or"
    return " ".join(words)


def _written(
    end: Any, tags: Mapping[str, str], notes: Sequence[str], last: Mapping[str, str] = {}
) -> str:
    table: Any = open_game(end)
    known = dict.fromkeys([*_REQUIRED.split(), "Contract", "Result"], "?") | dict(tags)
    known |= {"Deal": notation.deal_text(table.dealt()), "Declarer": "NESW"[table.declaring]}
    known |= {"Result": str(table.won) if table.is_over() else "?"}
    if table is end:
        known["Trumps"] = STRAINS[table.strain()]
    else:
        known |= {"Contract": str(end.contract()), "Vulnerable": VULNERABILITIES[end.vulnerability]}
    after = itertools.starmap(pbn.tag, last.items())
    return pbn.written([*itertools.starmap(pbn.tag, known.items()), _play(table, notes), *after])


def _play(table: DoubleDummy, notes: Sequence[str]) -> str:
    """The last of the notes belongs to the last card."""
    history = table.history()
    first, *others = [*[""] * (1 + len(history) - len(notes)), *notes][-1 - len(history) :]
    rows = [["-"] * 4 for _ in range((len(history) + 3) // 4)]
    for number, ((seat, card), note) in enumerate(zip(history, others, strict=True)):
        word = notation.card_name(card) + f" {pbn.comment(note)}" * bool(note)
        rows[number // 4][(seat - table.opener) % 4] = word
    lines = [pbn.comment(first)] * bool(first) + list(map(" ".join, rows))
    return pbn.tag("Play", "NESW"[table.opener]) + "\n".join(lines + ["*"] * (len(history) < 52))


PBN = Pbn()
