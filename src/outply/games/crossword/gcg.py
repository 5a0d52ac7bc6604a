"""Games in GCG. Each turn is one step of a record: its rack, its move, and what came of it.

A step is written `RACK: MOVE`, then `--` if the move was challenged off, then any points that the
mover and the other player got or lost besides, as in `+5/+0`. Tiles that no line names are unknown.
"""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from outply.core import hooks
from outply.core.game import CHANCE
from outply.errors import IllegalMoveError, LoadError, PositionError, excerpt
from outply.formats import pgn
from outply.formats.record import (
    MATCH_TAG,
    Annotation,
    Framing,
    MoveNode,
    Played,
    Record,
    Replay,
    main_line,
    single_line,
)
from outply.games.crossword import Crossword, notation, tiles
from outply.games.crossword.position import MOST_SCORELESS
from outply.games.crossword.tiles import LETTER, PASS
from outply.games.spec import RecordFormat

MAX_LINES = 20_000
_STEP = re.compile(r"([A-Z?]{0,7}): (.+?)( --)?(?: ([-+]\d{1,5})/([-+]\d{1,5}))?")
_EVENT = re.compile(r">\s*([^:]+?)\s*:\s*(.*?)\s+([-+]-?\d{1,5})\s+(-?\d{1,5})(?:\s+[A-Za-z,]+)?")
_PRAGMA = re.compile(r"#\s*([\w-]*)\s*(.*)")
_OWN_NOTE = re.compile(r"Value (?:[-+#][-\d.]+|draw)\.(?: \w+; better is [^.]+\.)?")
_OPENERS = "character-encoding", "title", "player1", "player2"
_UTILITY_TAG = "OutplyUtility"
_MATCH_TITLE = "#title outply match"


def step(state: Crossword, text: str) -> tuple[Crossword, Any, str, Crossword] | None:
    """None if the text is a plain move. The move is None if it is unknown, or was taken back."""
    if not (found := _STEP.fullmatch(text.strip())):
        return None
    if state.is_over():
        raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
    before, player = state.copy(), state.due
    before.forget_rack(player)
    before.go_on()
    for tile in map(notation.tile_of, found[1]):
        if not before.pool[tile & LETTER]:
            before.forget_rack(1 - player)  # It is only as the record last had it.
        if not before.pool[tile & LETTER] or not before.owed[player]:
            raise IllegalMoveError(f"The rack {found[1]} has more tiles than are left.")
        before.draw(player, tile)
    is_unknown = re.fullmatch(r"-[1-7]", found[2])
    move = PASS if is_unknown else notation.parse(before, found[2], knows_words=False)
    (later := before.copy()).play(PASS if found[3] else move)
    if is_unknown:
        later.forget_rack(player)
        later.turn = later.turn if later.is_over() else CHANCE
    if later.scoreless == MOST_SCORELESS:  # Where a rack is unknown, the record has its cost.
        later.go_on()
        later.has_ended = True
    later.scores[player] += int(found[4] or 0)
    later.scores[1 - player] += int(found[5] or 0)
    name = found[2] if is_unknown else before.move_name(move)
    name = f"{notation.text_of(before.racks[player])}: {name}{text.strip()[found.end(2) :]}"
    return before, None if is_unknown or found[3] else move, name, later


class _Reader:
    """It replays a game as it reads, to hold each line against the scores."""

    def __init__(self, record: Record, start: Crossword) -> None:
        self.record, self.start, self.state = record, start, start
        self.nicknames: list[str] = []
        self._before, self._text, self._extra = start, "", [0, 0]

    def take(self, line: str, number: int) -> None:
        if not (found := _EVENT.fullmatch(line)):
            raise IllegalMoveError("A move is written as in >name: DINNVWY 8D WINDY +32 32.")
        nickname, words, total = found[1].casefold(), found[2].split(), int(found[4])
        if nickname not in self.nicknames:
            self.nicknames.append(nickname)
        if (place := self.nicknames.index(nickname)) > 1:
            raise IllegalMoveError(f"{excerpt(found[1])} would be a third player.")
        player, last = place ^ self.start.due, "".join(words[-1:])
        if last.startswith("(") or last == "--":
            if not self._text:
                raise IllegalMoveError("This line comes before any move.")
            self._text += " --" * (last == "--")
            self._extra = [0, 0] if last == "--" else self._extra
        elif player != self.state.due:
            raise IllegalMoveError(f"{excerpt(found[1])} moves twice in a row.")
        else:
            is_placement = not last.startswith("-") and last.lower() != "pass"
            move = (
                " ".join(words[-2:]).replace(words[-2:][0], words[-2:][0].upper(), 1)
                if is_placement
                else last
            )
            rack = "".join(words[: -2 if is_placement else -1]).upper().replace("_", "?")
            used = re.sub(r"[^A-Za-z?]|^pass$", "", last)
            rack = rack or (re.sub("[a-z]", "?", used) if is_placement else used.upper())
            self._before, self._text, self._extra = self.state, f"{rack}: {move}", [0, 0]
            self.record.moves.append("")
            self.record.move_lines.append(number)
        self._replay()
        if total != self.state.scores[player]:
            self._extra[player ^ self._before.due] += total - self.state.scores[player]
            self._replay()

    def _replay(self) -> None:
        text = self._text + " {:+}/{:+}".format(*self._extra) * any(self._extra)
        if (made := step(self._before, text)) is None:
            raise IllegalMoveError(f"Cannot read the rack and the move in {excerpt(text)}.")
        self.record.moves[-1], self.state = made[2:]


class Gcg(RecordFormat):
    name = "GCG"
    position_line = re.compile(r"\W*(?:cgp\s+)?(?:[A-Za-z\d]+/){14}")
    framing = Framing(
        re.compile(rf"(?m)^{_MATCH_TITLE}|(?<=\n\n)#".encode()),
        re.compile(rf"{_MATCH_TITLE}[^\0]*|#[a-z ]*".encode()),
        re.compile(rf"#{MATCH_TAG} .*\n".encode()),
    )

    def read(self, lines: Iterable[str], start: Any) -> Iterator[Record]:
        game, names, offset, first = list[tuple[int, str]](), set[str](), 0, 0
        for number, line in enumerate(lines, 1):
            name = found[1].lower() if (found := _PRAGMA.match(line.strip())) else line.strip()[:1]
            if name in _OPENERS and names & {name, ">"}:
                yield _record(game, start, first)
                game, names, first = [], set(), offset
            if line.strip() and (game or name == ">" or found) and len(game) <= MAX_LINES:
                game.append((number, line.strip()))
            names.add(name)
            offset += len(line) + 1
        if game:
            yield _record(game, start, first)

    def as_opening(self, record: Record, start: Any) -> Record:
        record.damage = f"line {record.line}: an opening is a position in CGP, and this is a game."
        return record

    def tree(self, record: Record, start: Any) -> tuple[Any, list[MoveNode]]:
        nodes = single_line(record.moves)
        nodes[0].kept = {name: [text] for name, text in record.tags.items()}
        for ply, notes in record.notes.items():
            nodes[ply].comment = "\n".join(notes)
        return record.start or start, nodes

    def write(
        self, nodes: Sequence[MoveNode], tags: Mapping[str, str], start: Any, end: Any
    ) -> str:
        """GCG has no variations, so it gets the main line."""
        root, *line = main_line(nodes)
        kept = {name: texts[0] for name, texts in root.kept.items()} | dict(tags)
        notes = {ply: [x.comment] for ply, x in enumerate([root, *line]) if x.comment}
        return _written(start, [x.name for x in line], kept, notes)

    def write_played(self, game: Replay, tags: Mapping[str, str], played: Played) -> str:
        last = {"Round": tags["Round"], "Termination": played.termination}
        last |= {_UTILITY_TAG: str(played.utility), MATCH_TAG: tags[MATCH_TAG]}
        text = _written(game.states[0], game.names, {"title": tags["Event"], **tags}, {})
        return text + "".join(f"#{name} {value}\n" for name, value in last.items()) + "\n"

    def annotate(self, record: Record, game: Replay, moves: Sequence[Annotation]) -> str:
        notes = {
            ply: [x for x in each if not _OWN_NOTE.fullmatch(x)]
            for ply, each in record.notes.items()
        }
        for ply, move in enumerate(moves, 1):
            remark = f" {move.mark.capitalize()}; better is {move.better[0]}." if move.mark else ""
            notes.setdefault(ply, []).append(f"Value {move.value}.{remark}")
        return _written(record.start or game.states[0], game.names, record.tags, notes) + "\n"


def _record(lines: list[tuple[int, str]], start: Any, offset: int) -> Record:
    start = hooks.copy(start)
    record, players = Record(lines[0][0], offset=offset, start=start), {}
    reader, notes = _Reader(record, start), None
    for number, line in lines:
        try:
            if len(lines) > MAX_LINES:
                raise LoadError(f"A game has at most {MAX_LINES:,} lines.")
            if line.startswith(">"):
                reader.take(line, number)
                notes = None
            elif not (found := _PRAGMA.match(line)):
                if notes is not None:  # A note goes on over several lines.
                    notes[-1] += f"\n{line}"
                elif re.search(r":.*\d$", line):
                    raise LoadError("A move's line starts with >.")
            elif found[1].lower() == "note":
                (notes := record.notes.setdefault(len(record.moves), [])).append(found[2])
            elif found[1].lower() in ("player1", "player2") and found[2]:
                nickname, *name = found[2].split()
                players[nickname.casefold()] = " ".join(name) or nickname
            elif found[1].lower() == "cgp" and not record.moves:
                reader.start.set_position(found[2])
            elif found[1]:
                record.tags[found[1]] = found[2]
        except (IllegalMoveError, LoadError, PositionError) as error:
            record.damage = f"line {number}: {error}"
            return record
    order = [*dict.fromkeys([*reader.nicknames, *players])][:2]
    sides = start.player_names[:: -1 if start.due else 1]
    record.tags |= {side: players.get(x, x) for side, x in zip(sides, order, strict=False)}
    with contextlib.suppress(KeyError, ValueError, TypeError):
        record.utility = json.loads(record.tags[_UTILITY_TAG][:20]) + 0
    if record.utility is not None or reader.state.is_over():
        record.result = pgn.result_of(record.utility or reader.state.utility())
    return record


def _written(
    start: Any, names: Sequence[str], tags: Mapping[str, str], notes: Mapping[int, list[str]]
) -> str:
    players = [" ".join(tags.get(side, "").split()) or side for side in start.player_names]
    nicknames = [re.sub(r"[\s:]+", "_", name) for name in players]
    if nicknames[0].casefold() == nicknames[1].casefold():
        nicknames[1] += "2"
    own = {*start.player_names, "Event", "Round", "Result", "Termination", _UTILITY_TAG, MATCH_TAG}
    pragmas = {x: y for x, y in tags.items() if x not in own and re.fullmatch(r"[\w-]+", x)}
    pragmas.pop("character-encoding", None)
    last = [f"#{x} {pragmas.pop(x)}" for x in ("rack1", "rack2") if x in pragmas]
    lines = [f"#title {' '.join(pragmas.pop('title').split())}"] if "title" in pragmas else []
    lines += ["#character-encoding UTF-8"]
    lines += (f"#player{x + 1} {nicknames[x]} {players[x]}" for x in range(2))
    lines += (f"#{name} {' '.join(text.split())}" for name, text in pragmas.items())
    lines += [f"#cgp {start.position()}"] * (any(start.board) or any(start.scores) or start.due)
    state = start
    for ply, name in enumerate(["", *names]):
        if ply:
            if (made := step(state, name)) is None:
                made = state, (move := state.parse_move(name)), name, state.after(move)
            lines += _events(nicknames, *made)
            state = made[-1]
        lines += (f"#note {' '.join(note.split())}" for note in notes.get(ply, ()))
    return "\n".join([*lines, *last, ""])


def _events(nicknames: list[str], before: Any, move: Any, name: str, later: Any) -> Iterator[str]:
    totals, player = before.scores[:], before.due

    def event(who: int, text: str, points: int) -> str:
        totals[who] += points
        return f">{nicknames[who]}: {text} {points:+} {totals[who]}"

    if before.turn != CHANCE:
        found, rack = _STEP.fullmatch(name), notation.text_of(before.racks[player])
        if found and not found[3] and move is None:
            yield event(player, f"{rack} {found[2]}", 0)
        else:
            made = notation.parse(before, found[2] if found else name, knows_words=False)
            text = "-" if made == PASS else notation.move_name(before, made, has_dots=True)
            yield event(player, f"{rack} {text}", before.score_of(made))
            if move is None:
                yield event(player, f"{rack} --", -before.score_of(made))
    ending = dict[int, tuple[str, int]]()
    if later.is_over() and later.scoreless:
        racks = enumerate(map(notation.text_of, later.racks))
        ending = {x: (f"{rack} ({rack})", -tiles.points_of(later.racks[x])) for x, rack in racks}
    elif later.is_over():
        ending = {player: (f"({later.unseen(player)})", 2 * later.points_against(player))}
    for who in (player, 1 - player):
        if extra := later.scores[who] - totals[who] - ending.get(who, ("", 0))[1]:
            yield event(who, "(challenge)" if extra > 0 else "(time)", extra)
        if who in ending:
            yield event(who, *ending[who])


GCG = Gcg()
