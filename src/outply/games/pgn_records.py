"""The record format and the conventions that chess and checkers share: PGN, and claimed draws."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.formats import pgn, variations
from outply.formats.record import MATCH_TAG, Annotation, Framing, MoveNode, Played, Record, Replay
from outply.games.spec import Conventions, RecordFormat

_NAGS = {"inaccuracy": "$6", "mistake": "$2", "blunder": "$4"}


class ClaimedDraws(Conventions):
    """People play on past a draw that they could have claimed."""

    def step(self, state: Any, text: str) -> tuple[Game, Any, str, Game]:
        move, later = hooks.parse_move(state, text), hooks.copy(state)
        later.play(move)
        return state, move, hooks.move_name(state, move), later

    def reopened(self, state: Any, *, is_played_on: bool) -> Any:
        return state.unclaimed() if is_played_on else state

    def ending(self, state: Any) -> str | None:
        reason: str | None = state.ending()
        return reason


class PgnFormat(RecordFormat):
    game: type[Game]
    conventions: Conventions
    dialect: pgn.Dialect
    own_tags: Mapping[str, str] = {}
    """Those that every game is written with."""
    framing = Framing(
        re.compile(rb"(?m)(?:\A|(?<=\n\n)|(?<=\n\r\n))\[|^\[Event "),
        re.compile(rb'\[Event "outply match"\](?:\r?\n\[.*)*\s*|\[(?:E[ "a-z]*)?'),
        re.compile(rb"(?:1-0|0-1|1/2-1/2|\*)(?:\s|\Z)"),
    )

    def read(self, lines: Iterable[str], start: Any) -> Iterator[Record]:
        return pgn.read(lines, self.dialect)

    def tree(self, record: Record, start: Game) -> tuple[Game, list[MoveNode]]:
        nodes, said = variations.read(record, self.dialect), record.tags.get("Result", "*")
        tags = record.tags | ({"Result": record.result} if said == "*" != record.result else {})
        nodes[0].kept = {name: [*record.overridden.get(name, ()), x] for name, x in tags.items()}
        return start, nodes

    def setup_tags(self, state: Any) -> dict[str, str]:
        position = hooks.position(state)
        return {} if position == hooks.position(self.game()) else {"SetUp": "1", "FEN": position}

    def write(
        self, nodes: Sequence[MoveNode], tags: Mapping[str, str], start: Game, end: Game
    ) -> str:
        """A game that was read keeps its tags as they were."""
        kept = nodes[0].kept
        known = {name: values[-1] for name, values in kept.items() if values} | dict(tags)
        result = self.dialect.results.get(known.get("Result", ""), "*")
        if not kept:
            result = pgn.result_of(end.utility()) if end.is_over() else result
            known = pgn.completed({**known, **self.setup_tags(start), **self.own_tags}, result)
        elif result != "*":
            result = known["Result"]
        pairs = ((name, x) for name in known for x in (*kept.get(name, [])[:-1], known[name]))
        return pgn.write(pairs, variations.words(nodes, self.dialect), result)

    def write_played(self, game: Replay, tags: Mapping[str, str], played: Played) -> str:
        known = {**tags, **self.setup_tags(game.states[0]), "Termination": played.termination}
        known[MATCH_TAG] = known.pop(MATCH_TAG)  # Last, so that it vouches for all the tags.
        plies = played.opening_plies
        notes = {plies: [pgn.comment("end of the opening")]} if plies else {}
        notes.setdefault(len(game.moves), []).append(pgn.comment(played.reason))
        return self._text(game, known, notes, pgn.result_of(played.utility))

    def annotate(self, record: Record, game: Replay, moves: Sequence[Annotation]) -> str:
        notes = {0: record.notes.get(0, [])}
        for ply, move in enumerate(moves):
            own = record.notes.get(ply + 1, [])
            marks = [_NAGS[move.mark]] if move.mark else []
            value = "0.00" if move.value == "draw" else move.value.lstrip("+")
            remark = f" {move.mark.capitalize()}. {move.better[0]} is better." if move.mark else ""
            ours = [] if move.ends_game else [pgn.comment(f"[%eval {value}]{remark}")]
            line = [self._variation(game.states[ply], ply, move.better)] if move.mark else []
            lead = next((at for at, note in enumerate(own) if note[0] != "$"), len(own))
            marks += (each for each in own[:lead] if each not in marks)  # Viewers show the first.
            notes[ply + 1] = [*marks, *ours, *own[lead:], *line]
        tags = {"Annotator": "outply", **record.tags, **self.setup_tags(game.states[0])}
        return self._text(game, tags, notes, record.result)

    def _variation(self, start: Game, ply: int, names: Sequence[str]) -> str:
        state, words = hooks.copy(start), list[str]()
        for at, name in enumerate(names, ply):
            words += [name] if state.turn and words else [self.conventions.label(state, at), name]
            state.play(hooks.parse_move(state, name))
        return f"( {' '.join(words)} )"

    def _text(
        self, game: Replay, tags: Mapping[str, str], notes: Mapping[int, Sequence[str]], result: str
    ) -> str:
        words = list(notes.get(0, ()))
        for ply, name in enumerate(game.names):
            state = game.states[ply]
            is_numbered = not state.turn or not ply or notes.get(ply)
            words += [self.conventions.label(state, ply), name] if is_numbered else [name]
            words += notes.get(ply + 1, ())
        tags = pgn.completed({**tags, **self.own_tags}, result)
        return pgn.write(tags.items(), " ".join(words).split(), result)
