"""The games and players of the stored samples that are not built in."""

import outply


class Referee:
    LAST = 1

    def score(self, turn):
        return self.LAST if turn == 1 else -self.LAST


REFEREE = Referee()


class Keyed(outply.Game):
    """Take one stone or two."""

    always_interpret = True
    stones: int = 10
    taken: dict = {}

    def moves(self):
        return [count for count in (1, 2) if count <= self.stones]

    def play(self, count):
        self.stones, self.turn = self.stones - count, 1 - self.turn
        self.taken[count] = True

    def is_over(self):
        return self.stones == 0

    def utility(self):
        return REFEREE.score(self.turn)


class Indexed(Keyed):
    def endgame_slices(self, pieces):
        return [(0, "stones", 11)] if pieces == 1 else []

    def endgame_index(self):
        return 0, self.stones

    def set_endgame(self, number, index):
        self.stones, self.turn, self.taken = index, 0, {}
        return True


class Lottery(outply.Game):
    """A tree of over 20,000 nodes. MAX sees if its ticket is high, and folds or bets."""

    always_interpret = True
    turn: int = outply.CHANCE
    ticket: int = -1
    said: tuple = ()

    def moves(self):
        return range(4200) if self.ticket < 0 else ["fold", "call" if self.said else "bet"]

    def play(self, move):
        if self.ticket < 0:
            self.ticket = move
        else:
            self.said += (move,)
        self.turn = len(self.said) % 2

    def is_over(self):
        return "fold" in self.said or "call" in self.said

    def utility(self):
        if "call" in self.said:
            return REFEREE.LAST * (2 if self.ticket % 2 else -2 - 90 * (self.ticket == 2))
        return -1 if self.said == ("fold",) else 1

    def view(self, player):
        return self.ticket % 2 if player == 0 and self.ticket >= 0 else None, self.said


def lowest(state):
    return min(state.moves())


def highest(state):
    return max(state.moves())
