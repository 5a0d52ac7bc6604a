"""The move generator: from each anchor, it follows the lexicon leftwards and then rightwards.

It works on two padded copies of the board, of which the second is turned so that down is across.
A *part* is the number of some of the rack's tiles, with a digit for each letter.
"""

from outply.games.crossword import tiles
from outply.games.crossword.lexicon import CHILDREN, LETTERS, TURN, WHOLE, child
from outply.games.crossword.position import Position
from outply.games.crossword.tiles import (
    BINGO,
    BLANK,
    CENTRE,
    DOWN,
    KINDS,
    LETTER,
    POINTS,
    RACK,
    SIDE,
    SQUARES,
    TILES,
)

_ROW = SIDE + 1
_HALF = _ROW * (SIDE + 1)
_CELLS = 2 * _HALF + _ROW + 1
_ACROSS = tuple(_ROW + 1 + x // SIDE * _ROW + x % SIDE for x in range(SQUARES))
_DOWNWARDS = tuple(_HALF + _ACROSS[x % SIDE * SIDE + x // SIDE] for x in range(SQUARES))
_PLACES = dict(
    zip(_ACROSS + _DOWNWARDS, [*range(SQUARES), *range(DOWN, DOWN + SQUARES)], strict=True)
)
_STARTS = tuple(_PLACES.get(at, 0) for at in range(_CELLS))
"""For each cell, the square and the direction of a move that begins there."""
_ANY = tuple(LETTERS * (at in _PLACES) for at in range(_CELLS))
_LETTER_FACTORS = tuple(tiles.LETTER_FACTORS[x & 255] for x in _STARTS)
_WORD_FACTORS = tuple(tiles.WORD_FACTORS[x & 255] for x in _STARTS)
_NO_WORD = -1


class Generator:
    """It lists every placement in `found`; or with `values`, it only keeps the `best`."""

    def __init__(self, state: Position) -> None:
        self.graph, self.found = state.lexicon, list[int]()
        self.values = list[float]()
        """For each part, what it is worth to keep it, in points."""
        self.best, self.most = 0, 0.0
        self.first = self.beyond = 0
        self.strides, self.parts, self.held = [0] * KINDS, [0], [0]
        """`parts` has each part's row, and `held` a bit for each of its letters."""
        for tile in tiles.each_of(state.racks[state.due]):
            letter, size = tile & LETTER, len(self.parts)
            self.strides[letter] = self.strides[letter] or size
            for part in range(size - self.strides[letter], size):
                self.parts.append(self.parts[part] | tile << 6 * tiles.size_of(self.parts[part]))
                self.held.append(self.held[part] | 1 << letter)
        self.tiles, self.allowed = [0] * _CELLS, list(_ANY)
        self.crossing, self.is_anchor = [_NO_WORD] * _CELLS, [False] * _CELLS
        """`crossing` has the points of the tiles in the word that a tile here would cross."""
        for square in range(SQUARES):
            if tile := state.tile_at(square):
                for at in (_ACROSS[square], _DOWNWARDS[square]):
                    self.tiles[at], self.allowed[at] = tile, 0
        self.anchors = list[int]()
        self._find_anchors()

    def _find_anchors(self) -> None:
        board = self.tiles
        for at in range(_ROW, _CELLS - _ROW):
            if (
                self.allowed[at]
                and board[at - 1] | board[at + 1] | board[at - _ROW] | board[at + _ROW]
            ):
                self.is_anchor[at] = True
                if board[at - _ROW] | board[at + _ROW]:
                    self._cross_check(at)
                if self.allowed[at]:
                    self.anchors.append(at)
        if not any(board):  # A first word that runs down is only the mirror image of one across.
            self.anchors.append(_ACROSS[CENTRE])

    def _cross_check(self, at: int) -> None:
        graph, board, held = self.graph, self.tiles, self.held[-1]
        top, bottom, points, allowed = at, at, 0, 0
        while board[top - _ROW]:
            top, points = top - _ROW, points + POINTS[board[top - _ROW]]
        while board[bottom + _ROW]:
            bottom, points = bottom + _ROW, points + POINTS[board[bottom + _ROW]]
        # Tiles above are spelled backwards, and then the path turns. Else those below lead to it.
        node, start, end = (
            graph[0],
            at - _ROW if top < at else bottom,
            top if top < at else at + _ROW,
        )
        for cell in range(start, end - 1, -_ROW):
            node = child(graph, node, board[cell] & LETTER)
        node = child(graph, node, 0) if top < at else node
        options = node & LETTERS & (LETTERS if held & 1 else held)
        while options:
            bit = options & -options
            options, later = options ^ bit, child(graph, node, bit.bit_length() - 1)
            for cell in range(at + _ROW, bottom + 1 if top < at else 0, _ROW):
                later = child(graph, later, board[cell] & LETTER)
            allowed |= bit if later & WHOLE else 0
        self.allowed[at], self.crossing[at] = allowed, points

    def run(self) -> None:
        for anchor in self.anchors:
            self.grow_from(anchor)

    def grow_from(self, anchor: int) -> None:
        node, points, self.beyond = self.graph[0], 0, anchor + 1
        while self.tiles[self.beyond]:
            self.beyond += 1
        for at in range(self.beyond - 1, anchor, -1):
            node = child(self.graph, node, self.tiles[at] & LETTER)
            points += POINTS[self.tiles[at]]
        self._lay(anchor, -1, node, len(self.parts) - 1, points, 1, 0, 0, 0)

    def _lay(
        self,
        at: int,
        step: int,
        node: int,
        part: int,
        word: int,
        factor: int,
        others: int,
        row: int,
        count: int,
    ) -> None:
        """Try each tile of a part on an empty cell. The score so far is word * factor + others."""
        graph, board, held = self.graph, self.tiles, self.held[part]
        options = node & self.allowed[at] & (LETTERS if held & 1 else held)
        crossing, own_factor = self.crossing[at], _WORD_FACTORS[at]
        factor *= own_factor
        while options:
            bit = options & -options
            options ^= bit
            later, further = graph[(node >> CHILDREN) + (node & bit - 1).bit_count()], at + step
            passed, letter = word, bit.bit_length() - 1
            while board[further] and later:
                later = child(graph, later, board[further] & LETTER)
                passed, further = passed + POINTS[board[further]], further + step
            ways = (bool(held & bit) | 2 * (held & 1)) if later else 0
            while ways:
                tile, ways = letter if ways & 1 else letter | BLANK, ways & ways - 1
                left = part - self.strides[letter if tile < BLANK else 0]
                own = POINTS[tile] * _LETTER_FACTORS[at]
                extra = others + (crossing + own) * own_factor * (crossing != _NO_WORD)
                laid = row | tile << 6 * count if step > 0 else row << 6 | tile
                self.first = self.first if step > 0 else at
                # A lone tile that makes two words counts as a move across.
                if later & WHOLE and (count or at < _HALF or crossing == _NO_WORD):
                    score = (passed + own) * factor + extra + BINGO * (count == RACK - 1)
                    self._note(laid << TILES | _STARTS[self.first], score, left)
                usable = LETTERS if self.held[left] & 1 else self.held[left]
                if step < 0 and later & TURN:
                    turned = graph[later >> CHILDREN]
                    if turned & usable & self.allowed[self.beyond]:
                        self._lay(
                            self.beyond,
                            1,
                            turned,
                            left,
                            passed + own,
                            factor,
                            extra,
                            laid,
                            count + 1,
                        )
                # A move is found from the first anchor that it covers.
                if later & usable & self.allowed[further] and (
                    step > 0 or not self.is_anchor[further]
                ):
                    self._lay(
                        further, step, later, left, passed + own, factor, extra, laid, count + 1
                    )

    def _note(self, move: int, score: int, left: int) -> None:
        if not self.values:
            self.found.append(move)
        elif score + self.values[left] > self.most:
            self.best, self.most = move, score + self.values[left]
