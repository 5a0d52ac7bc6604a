"""Take a coin from either end of a row. Moves are words, and scores are in a dict."""

import outply


class Coins(outply.Game):
    coins: list[int] = [8, 15, 3, 7, 2, 9, 11, 4, 6, 1, 12, 5, 10, 14, 2, 7, 3, 9, 6, 13, 4, 8]
    scores: dict[str, int] = {"alice": 0, "bob": 0}

    @property
    def player(self):
        return ["alice", "bob"][self.turn]

    def moves(self):
        return ["left", "right"] if len(self.coins) > 1 else ["left"]

    def play(self, move):
        if move == "left":
            self.scores[self.player] += self.coins.pop(0)
        elif move == "right":
            self.scores[self.player] += self.coins[-1]
            self.coins = self.coins[:-1]
        else:
            raise ValueError(f"unknown move {move}")
        self.turn = 1 - self.turn

    def is_over(self):
        return self.coins == []

    def utility(self):
        return self.scores["alice"] - self.scores["bob"]
