"""The 8-puzzle, from one of its two hardest positions. A move names the tile that slides."""

import outply

GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]


class EightPuzzle(outply.MultiplayerGame):
    players = 1

    tiles: list[int] = [8, 6, 7, 2, 5, 4, 3, 0, 1]

    def moves(self):
        gap = self.tiles.index(0)
        near = [at for at in range(9) if abs(at // 3 - gap // 3) + abs(at % 3 - gap % 3) == 1]
        return [self.tiles[at] for at in near]

    def play(self, tile):
        gap, at = self.tiles.index(0), self.tiles.index(tile)
        self.tiles[gap], self.tiles[at] = tile, 0

    def is_over(self):
        return self.tiles == GOAL

    def utility(self):
        return (1,)
