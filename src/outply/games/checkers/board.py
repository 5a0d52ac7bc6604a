"""Bitboards: a set of squares as 35 bits, and a move as an int.

Square 1 is the lowest bit. An unused bit follows every eighth square, so that each diagonal step is
a shift by 4 or 5, and a step off the side lands on no square.

A move is its origin (6 bits), its target (6), and then a 1 followed by each jump's direction (2).
"""

BLACK, WHITE = 0, 1
BITS = 35
PLACES = [square + square // 8 for square in range(32)]
"""The bit of each square, counting squares from 0."""
BOARD = sum(1 << place for place in PLACES)
ROWS = [sum(1 << place for place in PLACES[4 * row : 4 * row + 4]) for row in range(8)]
CROWNING_ROWS = [ROWS[7], ROWS[0]]
STEPS = [4, 5, -4, -5]
"""Black's men take the first two, and White's the others."""
NO_JUMPS = 1

_REVERSED = [int(f"{byte:08b}"[::-1], 2) for byte in range(256)]


def lowest(squares: int) -> int:
    return (squares & -squares).bit_length() - 1


def shifted(squares: int, step: int) -> int:
    return (squares << step if step > 0 else squares >> -step) & BOARD


def turned(squares: int) -> int:
    """As the other player sees them."""
    low = _REVERSED[squares >> 27] | _REVERSED[squares >> 18 & 255] << 9
    return low | _REVERSED[squares >> 9 & 255] << 18 | _REVERSED[squares & 255] << 27


def packed(squares: int) -> int:
    """Without the unused bits."""
    low = squares & 0xFF | squares >> 1 & 0xFF00
    return low | squares >> 2 & 0xFF0000 | squares >> 3 & 0xFF000000


def unpacked(bits: int) -> int:
    return bits & 0xFF | (bits & 0xFF00) << 1 | (bits & 0xFF0000) << 2 | (bits & 0xFF000000) << 3


def steppers(up: int, down: int, empty: int) -> int:
    """Those that can step, of the pieces that go up the numbers and those that go down."""
    return up & (empty >> 4 | empty >> 5) | down & (empty << 4 | empty << 5)


def jumpers(up: int, down: int, prey: int, empty: int) -> int:
    upwards = (empty >> 4 & prey) >> 4 | (empty >> 5 & prey) >> 5
    return up & upwards | down & ((empty << 4 & prey) << 4 | (empty << 5 & prey) << 5)


def move_of(origin: int, target: int, route: int) -> int:
    return origin | target << 6 | route << 12


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return move >> 6 & 63


def route_of(move: int) -> int:
    """The last jump is in its lowest bits."""
    return move >> 12


def add_steps(found: list[int], pieces: int, step: int, empty: int) -> None:
    targets = shifted(pieces, step) & empty
    while targets:
        found.append(move_of(lowest(targets) - step, lowest(targets), NO_JUMPS))
        targets &= targets - 1


def add_jumps(found: list[int], origin: int, first: int, end: int, prey: int, empty: int) -> None:
    """Each whole route of one piece, whose directions are `first` to `end`.

    The route so far serves as the stack. A man on the last row has no jump left, so it stops.
    """
    place, route, direction, is_whole = origin, NO_JUMPS, first, False
    while direction < end or route != NO_JUMPS:
        if direction == end:
            if is_whole:
                found.append(move_of(origin, place, route))
            step = STEPS[route & 3]
            prey |= 1 << (place - step)
            place, route, direction, is_whole = place - 2 * step, route >> 2, (route & 3) + 1, False
            continue
        step = STEPS[direction]
        if shifted(shifted(1 << place, step) & prey, step) & empty:
            prey ^= 1 << (place + step)
            place, route, direction, is_whole = (
                place + 2 * step,
                route << 2 | direction,
                first,
                True,
            )
        else:
            direction += 1
