"""The rules: the set-up, moves and fights, the two-squares and chasing rules, and the secrets."""

from collections.abc import Iterator

from outply.core.simulated import Simulated
from outply.games.dealt import mixed
from outply.games.hidden_army.arranging import arrange
from outply.games.hidden_army.pieces import (
    DRAFT,
    FLAG,
    HOME,
    KEYS,
    LAKE,
    LAKES,
    MOVED,
    NEXT,
    RANK,
    RANKS,
    READY,
    RED,
    SCOUT,
    SHOWN,
    SIDE,
    SQUARES,
    SWAP,
    distance,
    is_mobile,
    outcome,
    own_square,
)

DRAFTS, MOST_CHANGES = 64, 60
LONGEST_CHASE = 48
BATTLE = -1


class Rules(Simulated):
    board: list[int] = [LAKE * (square in LAKES) for square in range(SQUARES)]
    alive: list[int] = [0] * (2 * RANKS)
    unshown: list[int] = [0] * (2 * RANKS)
    """How many of each rank each side has, and has not shown."""
    changes: int = 0
    """How often the mover has changed its set-up, or else `BATTLE`."""
    quiet: int = 0
    """The moves since the last fight."""
    max_quiet: int
    kind: int
    """The army's place in `ARMIES`."""
    recent: list[int] = [0] * 6
    """Each side's last three moves, the latest first."""
    key: int = 0
    """Of which side is on which square."""
    chases: list[int] = [0] * (2 * LONGEST_CHASE)
    chased: list[int] = [0, 0]
    """How many keys each side's run of threats has left in `chases`."""
    fight: int = 0
    """If the last move was one, the attacker's rank times 16 and the defender's."""
    memories: list[int] = [0, 0]
    """A digest of all that each player has seen."""

    def moves(self) -> Iterator[int]:
        board, own = self.board, RED << self.turn
        if self.changes != BATTLE:
            yield READY
            yield from self._changes()
            return
        for start in range(SQUARES):
            if board[start] & LAKE == own and is_mobile(board[start]):
                is_free = self.recent[3 * self.turn] & 127 != start and not self.chased[self.turn]
                for way in range(4):
                    end = NEXT[4 * start + way]
                    while not board[end] & own:
                        if is_free or not (self.shuttles(start, end) or self.repeats(start, end)):
                            yield start << 7 | end
                        if board[end] or board[start] & RANK != SCOUT:
                            break
                        end = NEXT[4 * end + way]

    def _changes(self) -> Iterator[int]:
        if self.changes < MOST_CHANGES:
            yield from range(DRAFT, DRAFT + DRAFTS)
            first = (SQUARES - HOME) * self.turn
            for one in range(first, first + HOME):
                for other in range(one + 1, first + HOME):
                    if self.board[one] != self.board[other]:
                        yield SWAP | one << 7 | other

    def shuttles(self, start: int, end: int) -> bool:
        """Whether one piece would cross the same boundary a fourth time running."""
        low, high, is_across = min(start, end), max(start, end), abs(start - end) < SIDE
        for back in range(3):
            move = self.recent[3 * self.turn + back]
            if not move or move & 127 != start or (abs((move >> 7) - start) < SIDE) != is_across:
                return False
            low, high, start = (
                max(low, min(move >> 7, start)),
                min(high, max(move >> 7, start)),
                move >> 7,
            )
        return low < high

    def repeats(self, start: int, end: int) -> bool:
        """Whether a chaser would bring back a position, other than by stepping straight back."""
        player = self.turn
        if self.board[end] or self.recent[3 * player] == end << 7 | start:
            return False
        key, first = (
            self.key ^ KEYS[2 * start + player] ^ KEYS[2 * end + player],
            LONGEST_CHASE * player,
        )
        return any(
            self.chases[first + at] == key for at in range(min(self.chased[player], LONGEST_CHASE))
        )

    def play(self, move: int) -> None:
        if self.changes == BATTLE:
            self._advance(move >> 7, move & 127)
            return
        player, board = self.turn, self.board
        self.memories[player], self.changes = mixed(self.memories[player], move), self.changes + 1
        if move == READY:
            self.turn, self.changes = 1 - player, BATTLE if player else 0
            if player:
                self.take_stock()
        elif move & DRAFT:
            self.draft(player, mixed(self.sight(player), move))
        else:
            one, other = move >> 7 & 127, move & 127
            board[one], board[other] = board[other], board[one]

    def draft(self, player: int, roll: int) -> None:
        squares = [own_square(square, player) for square in range(HOME)]
        for square in squares:
            self.board[square] = RED << player
        arrange(
            self.kind,
            self.board,
            squares,
            self.alive[RANKS * player : RANKS * (player + 1)],
            player,
            roll >> 14,
        )
        for square in squares:
            self.board[square] = 0

    def take_stock(self) -> None:
        """Work out all that follows from the board."""
        self.key = 0
        for at in range(2 * RANKS):
            self.alive[at] = self.unshown[at] = 0
        for square in range(SQUARES):
            if (cell := self.board[square]) and cell != LAKE:
                player = (cell & LAKE) // RED - 1
                self.alive[RANKS * player + (cell & RANK)] += 1
                self.unshown[RANKS * player + (cell & RANK)] += not cell & SHOWN
                self.key ^= KEYS[2 * square + player] * (self.changes == BATTLE)
        for player in range(2):
            self.memories[player] = mixed(self.memories[player], self.sight(player))

    def _advance(self, start: int, end: int) -> None:
        player, board, move = self.turn, self.board, start << 7 | end
        piece, victim = board[start] | MOVED, board[end]
        if not self.fight and distance(self.recent[3 - 3 * player] & 127, start) != 1:
            self._end_chase(1 - player)  # This is no evasion.
        if victim or distance(start, end) > 1:
            piece = self._shown(piece, player)
        self.key ^= KEYS[2 * start + player] ^ KEYS[2 * end + player]
        board[start], board[end] = 0, piece
        self.fight, self.quiet = (
            victim and (piece & RANK) << 4 | victim & RANK,
            0 if victim else self.quiet + 1,
        )
        if victim:
            result, victim = outcome(piece & RANK, victim & RANK), self._shown(victim, 1 - player)
            board[end] = piece if result > 0 else victim if result < 0 else 0
            for side, rank, falls in (
                (player, piece, result <= 0),
                (1 - player, victim, result >= 0),
            ):
                self.alive[RANKS * side + (rank & RANK)] -= falls
                self.key ^= KEYS[2 * end + side] * falls
                self._end_chase(side)
        elif any(board[NEXT[4 * end + way]] & LAKE == RED << 1 - player for way in range(4)):
            self.chases[LONGEST_CHASE * player + self.chased[player] % LONGEST_CHASE] = self.key
            self.chased[player] += 1
        else:
            self._end_chase(player)
        recent, at = self.recent, 3 * player
        recent[at], recent[at + 1], recent[at + 2] = move, recent[at], recent[at + 1]
        for side in range(2):
            self.memories[side] = mixed(self.memories[side], move << 8 | self.fight)
        self.turn = 1 - player

    def _shown(self, cell: int, player: int) -> int:
        self.unshown[RANKS * player + (cell & RANK)] -= not cell & SHOWN
        return cell | SHOWN

    def _end_chase(self, player: int) -> None:
        for at in range(min(self.chased[player], LONGEST_CHASE)):
            self.chases[LONGEST_CHASE * player + at] = 0
        self.chased[player] = 0

    def is_stuck(self) -> bool:
        for _ in self.moves():
            return False
        return True

    def is_over(self) -> bool:
        has_flags = self.alive[FLAG] and self.alive[RANKS + FLAG]
        return not has_flags or self.quiet >= self.max_quiet or self.is_stuck()

    def mobile_count(self, player: int) -> int:
        return sum(self.alive[RANKS * player + rank] for rank in range(1, RANKS - 1))

    def utility(self) -> int:
        if self.alive[FLAG] != self.alive[RANKS + FLAG]:
            return self.alive[FLAG] - self.alive[RANKS + FLAG]
        if not self.is_stuck() or self.mobile_count(0) + self.mobile_count(1) == 0:
            return 0
        return 1 if self.turn else -1

    # What is hidden.

    def seen(self, square: int, player: int) -> int:
        """A cell as a player sees it. A rank that it does not know is `RANK`."""
        cell = self.board[square]
        if cell & LAKE != RED << 1 - player or cell & SHOWN:
            return cell
        return cell | RANK if self.changes == BATTLE else 0

    def sight(self, player: int) -> int:
        digest = self.quiet
        for square in range(SQUARES):
            digest = mixed(digest, self.seen(square, player))
        for count in self.unshown:
            digest = mixed(digest, count)
        for move in self.recent:
            digest = mixed(digest, move)
        return digest

    def view(self, player: int) -> tuple[int, int]:
        return self.turn, self.memories[player]

    def resample(self, player: int, roll: int) -> None:
        other = 1 - player
        if self.changes == BATTLE:
            squares = [x for x in range(SQUARES) if self.seen(x, player) & RANK == RANK]
            arrange(
                self.kind,
                self.board,
                squares,
                self.unshown[RANKS * other : RANKS * (other + 1)],
                other,
                roll,
            )
        else:
            self.draft(other, roll << 14)
            self.changes *= self.turn == player
        self.memories[other] = self.sight(other)

    def is_open(self) -> bool:
        """A side has no secret left once its unshown pieces are all of one rank."""
        kinds = [sum(self.unshown[RANKS * x + rank] > 0 for rank in range(RANKS)) for x in range(2)]
        return self.changes == BATTLE and max(kinds) <= 1
