"""Replays a request's moves, with a cache. With a deal, the server fills in the secret moves."""

import contextlib
import hashlib
import logging
import os
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from outply import games
from outply.core import hooks
from outply.core.game import CHANCE, Game, has_secrets
from outply.core.lru import LruCache
from outply.engine import narration
from outply.errors import IllegalMoveError, OptionError, excerpt
from outply.formats.record import NULL_MOVE, Record, Replay
from outply.interop.records.replay import replay
from outply.web.catalogue import Catalogue
from outply.web.error_responses import ApiError, blaming
from outply.web.schemas.common import Line
from outply.web.schemas.playing import Event, PlayedMove

_POSITIONS_KEPT, _TURNS_KEPT = 2000, 100_000


@dataclass(frozen=True)
class Node:
    """A position, with the moves that led to it. Requests share it, so none may change it."""

    state: Game
    played: tuple[PlayedMove, ...] = ()
    choice: tuple[Game, Any] | None = None
    """The last move of a player, and where it was made."""
    throw: Any = None
    """The last move, if it was one of chance."""
    turn_key: bytes | None = None
    """This names what the others do next."""
    choices: int = 0
    """How many of the moves were a player's."""
    throws: int = 0
    story: tuple[Event, ...] = ()
    others: int = 0
    """With a deal, how many of the moves were not those of its side."""

    def after(self, text: str, line: Line) -> "Node":
        conventions = games.spec_of(self.state).conventions
        rules = games.Conventions() if line.is_playing else conventions
        before, move, name, later = rules.step(self.state, text)
        if name == NULL_MOVE and move is None and not line.recorded:
            raise IllegalMoveError(f"{excerpt(text)} is not a legal move.")
        label, story = conventions.label(before, self.choices), self.story
        played = (*self.played, PlayedMove(name=name, label=label, player=before.turn))
        if line.is_playing and any(told := narration.tell(before, move, line.side)):
            label = "" if has_secrets(before) else label  # Nothing may count the secret moves.
            event = Event(**told._asdict(), label=label, player=before.turn)
            if not (told.text.endswith(narration.UNSEEN) and story[-1:] == (event,)):
                story += (event,)
        node = replace(self, state=later, played=played, story=story)
        if before.turn == CHANCE:
            return replace(node, throw=move, throws=self.throws + 1)
        choice = None if name == NULL_MOVE else (before, move)
        return replace(node, choice=choice, throw=None, choices=self.choices + 1)


class Replayer:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._nodes = LruCache[bytes, Node](_POSITIONS_KEPT)
        self._turns = LruCache[bytes, list[str]](_TURNS_KEPT)
        self._secret = os.urandom(16)

    def start(self, line: Line) -> Game:
        return self.catalogue.start(line.game, line.parameters, line.position)

    def end(self, line: Line) -> Node:
        start = self.start(line)
        count = hooks.player_count(start)
        if line.side >= (count if line.is_playing or has_secrets(start) else max(count, 2)):
            raise ApiError(f"side is a player of this game, from 0 to {count - 1}.", "side")
        setting = _chained(b"", (line.game, line.parameters, line.position))
        key = _chained(setting, (self.catalogue.revision(line.game, start), has_secrets(start)))
        key = _chained(key, (line.recorded, line.is_playing and line.side + 1))
        if line.deal is None:
            node, key = self._walk(line, Node(start), key, line.moves, 0)
            return replace(node, turn_key=key)
        if not has_secrets(start):
            raise ApiError("This game hides nothing, so it takes no deal.", "deal")
        with keeping_secrets(line):
            return self._dealt(line, Node(start), key, _chained(setting, (line.deal, line.side)))

    def _dealt(self, line: Line, node: Node, key: bytes, turn_key: bytes) -> Node:
        for number, own in enumerate([*line.moves, None]):
            try:
                node, key = self._walk(line, node, key, self._turns.get(turn_key) or [], 0)
            except ApiError:
                raise ApiError("The rules have changed. Start a new game.", "deal") from None
            if own is None:
                break
            if not node.state.is_over() and node.state.turn != line.side:
                raise ApiError("The server does not know this deal. Start a new game.", "deal", 404)
            node, key = self._walk(line, node, key, [own], number)
            turn_key = _chained(turn_key, node.played[-1].name)
        own_moves = [each for each in node.played if each.player == line.side]
        played = (x.model_copy(update={"label": f"{at}."}) for at, x in enumerate(own_moves, 1))
        node = replace(node, others=len(node.played) - len(own_moves), turn_key=turn_key)
        return replace(node, played=tuple(played), choice=None, throw=None)

    def keep(self, node: Node, names: list[str]) -> None:
        """The secret moves that follow a node in a deal."""
        assert node.turn_key is not None
        self._turns.setdefault(node.turn_key, names)

    def dice(self, line: Line, text: str | None, throws: int) -> random.Random:
        """A game's throws are fixed in advance. Those of a deal cannot be worked out from it."""
        if line.deal is not None:
            return random.Random(_chained(self._secret, (line.deal, throws)))
        return random.Random(None if text is None else _chained(b"", (text, throws)))

    def repeated(self, node: Node, occasion: object, choose: Callable[[], list[str]]) -> list[str]:
        """What was chosen here before, since a search by the clock may not choose so again."""
        key = _chained(node.turn_key or b"", occasion)
        return self._turns.get(key) or self._turns.setdefault(key, choose())

    def _walk(
        self, line: Line, node: Node, key: bytes, names: list[str], done: int
    ) -> tuple[Node, bytes]:
        for number, name in enumerate(names, done + 1):
            key = _chained(key, name)
            if (later := self._nodes.get(key)) is None:
                try:
                    self._nodes.setdefault(key, later := node.after(name, line))
                except IllegalMoveError as error:
                    raise ApiError(f"Move {number}: {error}", "moves") from None
            node = later
        return node, key

    def replay(self, line: Line) -> Replay:
        require_open(line)
        self.end(line)
        with blaming("moves"):
            return replay(Record(0, moves=line.moves), self.start(line))


def _chained(key: bytes, value: object) -> bytes:
    return hashlib.blake2b(key + ascii(value).encode(), digest_size=16).digest()


def is_seated(line: Line, state: Game) -> bool:
    """Whether the request is a player's, who may learn only what that player sees."""
    has_side = line.is_playing or "side" in line.model_fields_set
    return line.deal is not None or (has_secrets(state) and has_side)


def person_of(line: Line) -> int | None:
    return line.side if line.is_playing else None


def require_open(line: Line, state: Game | None = None) -> None:
    """Without the state, it lets a player have back the moves that the request itself holds."""
    if line.deal is not None or (state is not None and is_seated(line, state)):
        raise ApiError("That would give the other player's secrets away.", "deal")


@contextlib.contextmanager
def keeping_secrets(line: Line) -> Iterator[None]:
    """A fault's message tells the moves that led to it, so in a deal only the terminal gets it."""
    try:
        yield
    except Exception as error:
        if line.deal is None or isinstance(error, ApiError | OptionError):
            raise
        logging.getLogger("outply").error("%s: %s", type(error).__name__, error)
        message = "The game's rules failed. The server's terminal tells how."
        raise ApiError(message, "game") from None
