"""Replays a request's moves, with a cache. With a deal, the server fills in the secret moves."""

import contextlib
import hashlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from outply import games
from outply.core.game import CHANCE, Game, has_secrets
from outply.core.lru import LruCache
from outply.errors import IllegalMoveError, OptionError
from outply.formats.record import NULL_MOVE, Record, Replay
from outply.interop.records.replay import replay
from outply.web.catalogue import Catalogue
from outply.web.error_responses import ApiError, blaming
from outply.web.schemas.common import Line
from outply.web.schemas.playing import PlayedMove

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
    """With a deal, this names what the others do next."""
    choices: int = 0
    """How many of the moves were a player's."""

    def after(self, text: str) -> "Node":
        conventions = games.spec_of(self.state).conventions
        before, move, name, later = conventions.step(self.state, text)
        label = conventions.label(before, self.choices)
        played = (*self.played, PlayedMove(name=name, label=label, player=before.turn))
        if before.turn == CHANCE:
            return Node(later, played, self.choice, move, choices=self.choices)
        choice = None if name == NULL_MOVE else (before, move)
        return Node(later, played, choice, choices=self.choices + 1)


class Replayer:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._nodes = LruCache[bytes, Node](_POSITIONS_KEPT)
        self._turns = LruCache[bytes, list[str]](_TURNS_KEPT)

    def start(self, line: Line) -> Game:
        return self.catalogue.start(line.game, line.parameters, line.position)

    def end(self, line: Line) -> Node:
        start = self.start(line)
        setting = _chained(b"", (line.game, line.parameters, line.position))
        key = _chained(setting, (self.catalogue.revision(line.game, start), has_secrets(start)))
        if line.deal is None:
            return self._walk(Node(start), key, line.moves, 0)[0]
        if not has_secrets(start):
            raise ApiError("This game hides nothing, so it takes no deal.", "deal")
        with keeping_secrets(line):
            return self._dealt(line, Node(start), key, _chained(setting, (line.deal, line.side)))

    def _dealt(self, line: Line, node: Node, key: bytes, turn_key: bytes) -> Node:
        for number, own in enumerate([*line.moves, None]):
            try:
                node, key = self._walk(node, key, self._turns.get(turn_key) or [], 0)
            except ApiError:
                raise ApiError("The rules have changed. Start a new game.", "deal") from None
            if own is None:
                break
            if not node.state.is_over() and node.state.turn != line.side:
                raise ApiError("The server does not know this deal. Start a new game.", "deal", 404)
            node, key = self._walk(node, key, [own], number)
            turn_key = _chained(turn_key, node.played[-1].name)
        own_moves = [each for each in node.played if each.player == line.side]
        played = (x.model_copy(update={"label": f"{at}."}) for at, x in enumerate(own_moves, 1))
        return replace(node, played=tuple(played), choice=None, throw=None, turn_key=turn_key)

    def keep(self, node: Node, names: list[str]) -> None:
        """The secret moves that follow a node in a deal."""
        assert node.turn_key is not None
        self._turns.setdefault(node.turn_key, names)

    def _walk(self, node: Node, key: bytes, names: list[str], done: int) -> tuple[Node, bytes]:
        for number, name in enumerate(names, done + 1):
            key = _chained(key, name)
            if (later := self._nodes.get(key)) is None:
                try:
                    self._nodes.setdefault(key, later := node.after(name))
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
    return line.deal is not None or (has_secrets(state) and "side" in line.model_fields_set)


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
