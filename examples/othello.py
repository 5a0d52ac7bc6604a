"""Othello. A player with no move must pass, and a pass is a move like any other.

Try: outply play examples/othello.py --level 4
For a far stronger opponent, add: --weights examples/othello.safetensors
"""

import outply

BLACK, WHITE, EMPTY = "X", "O", "-"
PASS = 64
STEPS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
CORNERS = (0, 7, 56, 63)
DIAGONALS = [(0, 9), (7, 14), (56, 49), (63, 54)]


def ray(square, dr, dc):
    r, c = divmod(square, 8)
    cells = [(r + i * dr, c + i * dc) for i in range(1, 8)]
    return [8 * r + c for r, c in cells if 0 <= r < 8 and 0 <= c < 8]


# From each square, the squares in each direction that is long enough to flip along.
RAYS = [[line for step in STEPS if len(line := ray(square, *step)) > 1] for square in range(64)]


class Othello(outply.Game):
    player_names = ("Black", "White")
    # A first guess. `outply train` finds better weights.
    feature_weights = {
        "lead in corners": 10,
        "lead in legal moves": 1,
        "lead diagonally beside empty corners": 0,
        "lead in discs": 0,
    }

    def __init__(self):
        self.board = [EMPTY] * 64
        self.board[28] = self.board[35] = BLACK
        self.board[27] = self.board[36] = WHITE

    def flips(self, line, disc):
        """How many discs along a line would turn over."""
        for count, square in enumerate(line):
            if self.board[square] == EMPTY:
                return 0
            if self.board[square] == disc:
                return count
        return 0

    def is_legal(self, square, disc):
        return self.board[square] == EMPTY and any(self.flips(line, disc) for line in RAYS[square])

    def can_move(self, disc):
        return any(self.is_legal(square, disc) for square in range(64))

    def moves(self):
        disc = (BLACK, WHITE)[self.turn]
        legal = [square for square in range(64) if self.is_legal(square, disc)]
        if legal:
            return legal
        return [PASS]

    def play(self, move):
        disc = (BLACK, WHITE)[self.turn]
        if move != PASS:
            for line in RAYS[move]:
                for i in range(self.flips(line, disc)):
                    self.board[line[i]] = disc
            self.board[move] = disc
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.can_move(BLACK) and not self.can_move(WHITE)

    def utility(self):
        """The margin in discs. Empty squares go to the winner."""
        lead, empty = self.board.count(BLACK) - self.board.count(WHITE), self.board.count(EMPTY)
        return lead + empty if lead > 0 else lead - empty if lead < 0 else 0

    def features(self):
        corners = sum(self.lead_on(at) for at in CORNERS)
        mobility = sum(self.is_legal(at, BLACK) - self.is_legal(at, WHITE) for at in range(64))
        beside = sum(self.lead_on(at) for corner, at in DIAGONALS if self.board[corner] == EMPTY)
        return corners, mobility, beside, self.board.count(BLACK) - self.board.count(WHITE)

    def lead_on(self, square):
        return (self.board[square] == BLACK) - (self.board[square] == WHITE)

    # Hooks, which make it faster.

    def move_priority(self, move):
        """Corners first, and the squares beside them last."""
        rim = [min(line, 7 - line) for line in divmod(move % 64, 8)]
        return 2 if max(rim) == 0 else -1 if max(rim) == 1 else 0

    def value_bounds(self):
        return -64, 64

    def max_plies_left(self):
        return 2 * self.board.count(EMPTY)

    # What a network sees: the mover's discs, and then the opponent's.

    def network_side(self):
        return self.turn

    def network_inputs(self):
        own, other = (WHITE, BLACK) if self.turn else (BLACK, WHITE)
        return [
            outply.Bits(first + half, self.bits_of(disc, half))
            for first, disc in ((0, own), (64, other))
            for half in (0, 32)
        ]

    def bits_of(self, disc, first):
        return sum((self.board[first + n] == disc) << n for n in range(32))

    def symmetries(self, move):
        """Those that the first position has: a half turn, and a flip over either diagonal."""
        flipped = 8 * (move % 8) + move // 8
        return [PASS] * 3 if move == PASS else [63 - move, flipped, 63 - flipped]

    # How people read and write it.

    def move_name(self, move):
        return "pass" if move == PASS else f"{'abcdefgh'[move % 8]}{move // 8 + 1}"

    def position(self):
        return f"{''.join(self.board)} {(BLACK, WHITE)[self.turn]}"

    def set_position(self, text):
        """64 squares from a1 to h8, row by row, and then who moves: X or O."""
        letters = list("".join(text.upper().replace(".", EMPTY).split()))
        if len(letters) != 65 or set(letters) - {BLACK, WHITE, EMPTY} or letters[64] == EMPTY:
            raise outply.PositionError("Give 64 squares, each X, O or -, and then X or O to move.")
        self.board, self.turn = letters[:64], int(letters[64] == WHITE)

    def grid(self):
        """A board to click on, in `outply serve`."""
        return [self.board[8 * r : 8 * r + 8] for r in range(8)]

    def diagram(self):
        return "\n".join(" ".join(self.board[8 * r : 8 * r + 8]) for r in range(8))

    def __str__(self):
        rows = (f"{r} {row}" for r, row in enumerate(self.diagram().splitlines(), 1))
        return "\n".join(["  a b c d e f g h", *rows])
