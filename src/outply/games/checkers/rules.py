"""The rules of checkers: a position, its moves, and the ways in which a game ends."""

import random

from outply.core.game import Game
from outply.core.history import History
from outply.games.checkers.board import (
    BLACK,
    BOARD,
    CROWNING_ROWS,
    NO_JUMPS,
    STEPS,
    WHITE,
    add_jumps,
    add_steps,
    jumpers,
    lowest,
    origin_of,
    route_of,
    steppers,
    target_of,
)

FORTY_MOVES = 80
_dice = random.Random(32)
_BLACK_HASH, _WHITE_HASH, _KING_HASH = (_dice.getrandbits(62) | 1 for _ in range(3))
_LOW_63 = (1 << 63) - 1


class Rules(Game):
    player_names = ("Black", "White")
    unsigned_ints = True
    runtime_checks = False

    sides: list[int]
    kings: int
    attackers: int
    """The mover's pieces that can jump."""
    quiet_plies: int
    """Since the last capture or move of a man."""
    seen: History
    """A hash of each earlier position that could come up again."""
    repeats: int
    """How many of those are this position."""
    seen_twice: int
    """A hash of the positions that would now be drawn by coming up again."""

    def moves(self) -> list[int]:
        found: list[int] = []
        side, left, empty = self.turn, self.attackers, self.empty()
        if not left:
            for direction in range(4):
                add_steps(found, self.going(direction >> 1), STEPS[direction], empty)
        while left:
            origin = lowest(left)
            first, end = (0, 4) if self.kings >> origin & 1 else (2 * side, 2 * side + 2)
            add_jumps(found, origin, first, end, self.sides[1 - side], empty | 1 << origin)
            left &= left - 1
        return found

    def play(self, move: int) -> None:
        side, origin, target = self.turn, 1 << origin_of(move), 1 << target_of(move)
        place, route, taken = target_of(move), route_of(move), 0
        while route != NO_JUMPS:
            taken |= 1 << (place - STEPS[route & 3])
            place, route = place - 2 * STEPS[route & 3], route >> 2
        if taken or not self.kings & origin:
            self.forget_the_past()
        else:
            self.seen.add(self.identity())
            self.quiet_plies += 1
        crowned = target if self.kings & origin else target & CROWNING_ROWS[side]
        self.kings = self.kings & ~(origin | taken) | crowned
        self.sides[side] ^= origin ^ target
        self.sides[1 - side] ^= taken
        self.hand_to(1 - side)
        if self.quiet_plies >= 4:
            self.repeats = self.seen.count(self.identity())
            if self.repeats == 1:
                self.seen_twice ^= self.identity()

    def is_over(self) -> bool:
        is_drawn = self.repeats >= 2 or self.quiet_plies >= FORTY_MOVES
        return is_drawn or not self.can_move() or not self.sides[1 - self.turn]

    def utility(self) -> int:
        if not self.sides[BLACK] or not self.sides[WHITE]:
            return 1 if self.sides[BLACK] else -1
        return 0 if self.can_move() else -1 if self.turn == BLACK else 1

    def can_move(self) -> bool:
        return self.attackers | steppers(self.going(BLACK), self.going(WHITE), self.empty()) != 0

    def empty(self) -> int:
        return BOARD ^ self.sides[BLACK] ^ self.sides[WHITE]

    def going(self, side: int) -> int:
        """The mover's pieces that can go the way of this side's men."""
        return self.sides[side] if side == self.turn else self.sides[self.turn] & self.kings

    def hand_to(self, side: int) -> None:
        self.turn, self.repeats = side, 0
        self.attackers = jumpers(
            self.going(BLACK), self.going(WHITE), self.sides[1 - side], self.empty()
        )

    def set_up(self, black: int, white: int, kings: int, side: int) -> None:
        """A position without a past."""
        self.sides[BLACK], self.sides[WHITE], self.kings = black, white, kings
        self.forget_the_past()
        self.hand_to(side)

    def forget_the_past(self) -> None:
        self.seen.clear()
        self.quiet_plies = self.seen_twice = 0

    def identity(self) -> int:
        pieces = self.sides[BLACK] * _BLACK_HASH + self.sides[WHITE] * _WHITE_HASH
        return (pieces + self.kings * _KING_HASH + self.turn) & _LOW_63
