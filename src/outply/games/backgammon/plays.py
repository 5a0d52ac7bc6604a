"""Move generation: one side's checkers, and every way in which they can play a roll.

Each side counts the points from its own home: 1 to 24, with OFF below them and BAR above. Its
checkers are two words, with four bits for each of 13 places. A set of points is a bit for each.
A play has a byte for each step, the first lowest: 8 times the point that it leaves, plus the die.
"""

OFF, BAR, HOME, CHECKERS = 0, 25, 6, 15
NO_PLAY = 0
_SPLIT = 13
_ABOVE_HOME = (1 << BAR + 1) - (1 << HOME + 1)

Checkers = tuple[int, int]


def count(checkers: Checkers, point: int) -> int:
    if point < _SPLIT:
        return checkers[0] >> 4 * point & 15
    return checkers[1] >> 4 * (point - _SPLIT) & 15


def added(checkers: Checkers, point: int, number: int) -> Checkers:
    if point < _SPLIT:
        return checkers[0] + (number << 4 * point), checkers[1]
    return checkers[0], checkers[1] + (number << 4 * (point - _SPLIT))


def moved(checkers: Checkers, source: int, target: int) -> Checkers:
    return added(added(checkers, source, -1), target, 1)


def holding(checkers: Checkers, least: int) -> int:
    """The points, and the bar, that have at least so many."""
    points = 0
    for point in range(1, BAR + 1):
        points |= int(count(checkers, point) >= least) << point
    return points


def facing(checkers: Checkers, least: int) -> int:
    """The same points without the bar, as the other side counts them."""
    points = 0
    for point in range(1, BAR):
        points |= int(count(checkers, point) >= least) << BAR - point
    return points


def sources(held: int, blocked: int, die: int) -> int:
    """The points from which one die can be played."""
    inside = held & ~(blocked << die) & -(2 << die)
    if held >> BAR:
        return inside & 1 << BAR
    if held & _ABOVE_HOME or not held:
        return inside
    highest = held.bit_length() - 1
    return inside | held & 1 << min(die, highest)


def _after_step(checkers: Checkers, held: int, source: int, die: int) -> tuple[Checkers, int]:
    target = max(source - die, OFF)
    checkers = moved(checkers, source, target)
    held = held if count(checkers, source) else held ^ 1 << source
    return checkers, (held | 1 << target) & -2


def legal_plays(own: Checkers, other: Checkers, high: int, low: int) -> list[int]:
    """One for each position that can be reached. Any play can be made from the top down."""
    held, blocked = holding(own, 1), facing(other, 2)
    found: list[int] = []
    if high == low:
        _add_doubles(found, own, held, blocked, high, BAR, 0, NO_PLAY)
        return found
    blots, reached = facing(other, 1), [(0, 0, 0)]
    for first, second in ((high, low), (low, high)):
        starts = sources(held, blocked, first)
        while starts:
            source = starts.bit_length() - 1
            starts ^= 1 << source
            middle, still_held = _after_step(own, held, source, first)
            nexts = sources(still_held, blocked, second) & (2 << source) - 1
            while nexts:
                point = nexts.bit_length() - 1
                nexts ^= 1 << point
                end = moved(middle, point, max(point - second, OFF))
                hits = blots & (1 << max(source - first, OFF) | 1 << max(point - second, OFF))
                if (end[0], end[1], hits) not in reached:
                    reached.append((end[0], end[1], hits))
                    found.append(8 * source + first | 8 * point + second << 8)
    for die in (high, low):
        starts = 0 if found else sources(held, blocked, die)
        while starts:
            source = starts.bit_length() - 1
            starts ^= 1 << source
            found.append(8 * source + die)
    if not found:
        found.append(NO_PLAY)
    return found


def _add_doubles(
    found: list[int],
    own: Checkers,
    held: int,
    blocked: int,
    die: int,
    top: int,
    made: int,
    play: int,
) -> None:
    """Only the longest plays stay in `found`."""
    starts = sources(held, blocked, die) & (2 << top) - 1 if made < 4 else 0
    if not starts:
        longest = found[0].bit_length() + 7 >> 3 if found else 0
        if made > longest:
            found.clear()
        if made >= longest:
            found.append(play)
    while starts:
        source = starts.bit_length() - 1
        starts ^= 1 << source
        later, still_held = _after_step(own, held, source, die)
        step = 8 * source + die << 8 * made
        _add_doubles(found, later, still_held, blocked, die, source, made + 1, play | step)
