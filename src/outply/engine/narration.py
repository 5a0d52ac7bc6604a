"""A move in words, as one player learns of it."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from outply import games
from outply.core import hooks
from outply.core.game import CHANCE, Game, has_secrets
from outply.core.narrated import narrate
from outply.errors import RulesError

UNSEEN = "made a move that you cannot see."
_MOST_COMPARED = 5000


class Told(NamedTuple):
    text: str
    name: str | None
    """The move's, unless that is a secret."""


def names_for(state: Game, player: int) -> list[str]:
    names = hooks.player_names(state)
    others = ["the engine"] * 2 if len(names) == 2 else names
    return ["you" if seat == player else name for seat, name in enumerate(others)]


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def tell(state: Game, move: Any, player: int) -> Told:
    name = hooks.move_name(state, move)
    shown = games.spec_of(state).conventions.shown(name, state.turn, player)
    text = narrate(hooks.copy(state), move, player) if _knows_the_secrets(type(state)) else None
    if not isinstance(text, str | None):
        raise RulesError(
            f"{type(state).__name__}.narrate must give text or None, not {text!r:.60}."
        )
    is_public = (
        state.turn == player or not has_secrets(state) or _is_seen(state, move, player, text)
    )
    if text is not None:
        return Told(_worded(text, names_for(state, player)), shown if is_public else None)
    mover = "Chance" if state.turn == CHANCE else _capitalised(names_for(state, player)[state.turn])
    if is_public:
        did = (
            "passed"
            if name == "pass"
            else f"{'gave' if state.turn == CHANCE else 'played'} {shown}"
        )
        return Told(f"{mover} {did}.", shown)
    # Even that a move was made may be a secret.
    is_noticed = state.turn != CHANCE and _view_after(state, move, player) != hooks.view(
        state, player
    )
    return Told(f"{mover} {UNSEEN}" * is_noticed, None)


def _knows_the_secrets(game: type[Game]) -> bool:
    """A subclass that has its own `view` may hide what an inherited `narrate` would tell."""
    for owner in game.__mro__:
        if narrate.member(game) in vars(owner).values():
            return True
        if hooks.view.is_defined(game) and hooks.view.member(game) in vars(owner).values():
            return False
    return False


def _worded(text: str, names: list[str]) -> str:
    def name(found: re.Match[str]) -> str:
        word = (names[int(found[2])] + (found[3] or "")).replace("you's", "your")
        return word if found[1] is None else found[1] + _capitalised(word)

    seats = "|".join(map(str, range(len(names))))
    return re.sub(rf"(^|[.!?]\s+)?\{{({seats})\}}('s)?", name, text)


def _view_after(state: Game, move: Any, player: int) -> Any:
    (later := hooks.copy(state)).play(move)
    return hooks.view(later, player)


def _is_seen(state: Game, move: Any, player: int, text: str | None) -> bool:
    """The player is given the move itself, and no other move would have looked the same."""
    name, view = hooks.move_name(state, move), _view_after(state, move, player)
    gained = _count(view, move, name) > _count(hooks.view(state, player), move, name)
    if not (gained or _count(text or "", move, name)):
        return False
    others = [each for each in itertools.islice(state.moves(), _MOST_COMPARED) if each != move]
    if not others:
        return not name.isdecimal()  # A number may turn up in a view by accident.
    return all(_view_after(state, other, player) != view for other in others)


def _count(seen: Any, move: Any, name: str) -> int:
    if isinstance(seen, str):
        return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", seen))
    if type(seen) is type(move) and seen == move:
        return 1
    parts: Iterable[Any] = seen if isinstance(seen, tuple | frozenset) else ()
    return sum(_count(part, move, name) for part in parts)
