"""Plays as people write them: 8/5 6/5, bar/22*, 6/off, 13/11(2), 24/18*/13."""

import collections
import itertools
import re

from outply.errors import IllegalMoveError, excerpt
from outply.games.backgammon import plays
from outply.games.backgammon.plays import BAR, HOME, NO_PLAY, OFF, Checkers
from outply.games.backgammon.rules import Rules

_NAMES = {BAR: "bar", OFF: "off"}
_POINTS = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF} | {str(x): x for x in range(BAR + 1)}
_PASSES = ("pass", "none", "no move", "no play", "cannot move", "can't move")
_PATH = re.compile(r"(\w+(?:\*?[/-]\w+)+)\*?(?:\(([1-4])\))?\*?")
_LONGEST_TEXT = 200

Step = tuple[int, int]


def steps_of(play: int) -> list[Step]:
    codes = play.to_bytes(4, "little").rstrip(b"\0")
    return [(code >> 3, max((code >> 3) - (code & 7), OFF)) for code in codes]


def _hits(state: Rules, steps: list[Step]) -> set[int]:
    blots = plays.facing(state.checkers(1 - state.roller), 1)
    return {target for _, target in steps if blots >> target & 1}


def _after(checkers: Checkers, steps: list[Step]) -> Checkers:
    for step in steps:
        checkers = plays.moved(checkers, *step)
    return checkers


def write(state: Rules, play: int) -> str:
    """One checker's steps are joined, and show a point between them only for a hit."""
    steps, paths = steps_of(play), list[list[int]]()
    for source, target in steps:
        path = next((path for path in paths if path[-1] == source), None)
        if path is None:
            paths.append(path := [source])
        path.append(target)
    unmarked, ends, words = _hits(state, steps), {path[-1] for path in paths}, []
    shown = [(a, *(x for x in rest if x in unmarked - ends), b) for a, *rest, b in paths]
    for points, count in sorted(collections.Counter(shown).items(), reverse=True):
        marks = (_NAMES.get(x, str(x)) + "*" * (x in unmarked - {points[0]}) for x in points)
        words.append("/".join(marks) + (f"({count})" if count > 1 else ""))
        unmarked -= set(points[1:])
    return " ".join(words) or "pass"


def mirrored(name: str) -> str:
    """With the points as the other side counts them."""
    return re.sub(r"(?<![(\d])\d+", lambda point: str(BAR - int(point[0])), name)


def read(state: Rules, text: str) -> int:
    """A checker that passes a blot hits it only if the text says so, or it has no other way."""
    steps, legal = _written_steps(text), state.moves()
    own, hits = state.checkers(state.roller), _hits(state, steps)
    problem = _impossibility(state, steps)
    same = [x for x in legal if not problem and _after(own, steps_of(x)) == _after(own, steps)]
    fitting = [play for play in same if _hits(state, steps_of(play)) >= hits]
    fitting = [play for play in fitting if _hits(state, steps_of(play)) == hits] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        options = " or ".join(write(state, play) for play in fitting)
        raise IllegalMoveError(f"{excerpt(text)} could mean {options}.")
    problem = problem or _misuse_of_dice(state, steps, legal)
    raise IllegalMoveError(f"{excerpt(text)} cannot be played: {problem}.")


def _written_steps(text: str) -> list[Step]:
    plain = re.sub(r"\s*([/(-])\s*", r"\1", text[:_LONGEST_TEXT].strip().lower())
    plain = re.sub(r"^[1-6]-?[1-6] ?:", "", plain).strip(" .")
    steps: list[Step] = []
    for word in () if plain in _PASSES else plain.replace(",", " ").split() or [""]:
        found = _PATH.fullmatch(word)
        names = re.split(r"\*?[/-]", found[1]) if found else [""]
        if not found or not all(name in _POINTS for name in names):
            raise IllegalMoveError(
                f"Cannot read {excerpt(text)}. Write a play such as 8/5 6/5, bar/22*, 6/off, "
                "13/11(2) or pass."
            )
        steps += list(itertools.pairwise(map(_POINTS.__getitem__, names))) * int(found[2] or 1)
    return sorted(steps, reverse=True)


def _impossibility(state: Rules, steps: list[Step]) -> str:
    """What no roll would allow."""
    own, blocked = state.checkers(state.roller), plays.facing(state.checkers(1 - state.roller), 2)
    for source, target in steps:
        if target >= source:
            return f"checkers move to lower points, and not from {source} to {target}"
        if not plays.count(own, source):
            return f"there is no checker to move from {'the bar' if source == BAR else source}"
        if blocked >> target & 1:
            return f"point {target} is blocked"
        own = plays.moved(own, source, target)
    if plays.count(own, BAR) and any(source != BAR for source, _ in steps):
        return "every checker on the bar must enter first"
    if plays.holding(own, 1) >> HOME + 1 and any(target == OFF for _, target in steps):
        return "all checkers must be home before one is borne off"
    return ""


def _misuse_of_dice(state: Rules, steps: list[Step], legal: list[int]) -> str:
    high, low = divmod(state.roll, 10)
    lengths, most = [source - target for source, target in steps], len(steps_of(legal[0]))
    if legal == [NO_PLAY]:
        return "no checker can move, so write pass"
    if not steps:
        return "a player who can move must move"
    if high == low and not any(length % high for length in lengths) and sum(lengths) < most * high:
        return f"as much of a double as can be played must be, and here that is {most} steps"
    if high != low and lengths in ([high], [low]) and most == 2:
        return "both dice can be played, so both must be"
    if lengths == [low] and legal[0] & 7 == high != low:
        return f"where only one die can be played, it must be the larger, the {high}"
    if any(target == OFF and source not in (high, low) for source, target in steps):
        return "a die bears a checker off a lower point only if none stands higher"
    if sum(lengths) == (4 * high if high == low else high + low) and len(steps) == 1:
        return "the points on the way are blocked"
    return f"it is no way to play a {high} and a {low}"
