"""What each move is worth at a glance, by what the mover sees: fights, dangers and ways to prey."""

from outply.core.weights import weight_of
from outply.games.dealt import next_roll
from outply.games.hidden_army.arranging import fitness
from outply.games.hidden_army.evaluation import PIECE, SECRET, SUPREMACY, WIN, Evaluation
from outply.games.hidden_army.habits import HABITS, Habits
from outply.games.hidden_army.pieces import (
    BOMB,
    DRAFT,
    FLAG,
    LAKE,
    MINER,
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
    distance,
    is_mobile,
    outcome,
)
from outply.games.hidden_army.rules import BATTLE

_DRAFTS_MADE = 3
_FADING = tuple(0.85**steps for steps in range(SQUARES))
_OUTCOMES = tuple(outcome(one, other) for one in range(RANKS) for other in range(RANKS))
_NOISE = 2.0


class _Outlook:
    """The mover's odds against each enemy piece."""

    def __init__(self, state: Evaluation, habits: Habits) -> None:
        self.board, self.player, self.habits = state.board, state.turn, habits
        self.kind = state.kind
        self.enemy, self.own_flag = RED << 1 - state.turn, state.flag_of(state.turn)
        self.own = _values(state, state.turn, habits)
        self.prey = _values(state, 1 - state.turn, habits)
        self.secrets = [
            max(weight_of(state, state.first_weight + SECRET + x), 0.0) for x in range(RANKS)
        ]
        self.boldness = habits.boldness + habits.impatience * state.quiet
        # By the mover's rank, against an unshown piece that can move.
        self.gains, self.kills, self.deaths = [0.0] * RANKS, [0.0] * RANKS, [0.0] * RANKS
        unshown = state.unshown[RANKS * (1 - state.turn) : RANKS * (2 - state.turn)]
        mobile = max(sum(unshown) - unshown[FLAG] - unshown[BOMB], 1)
        for other in range(1, BOMB):
            if share := unshown[other] / mobile:
                for rank in range(1, BOMB):
                    self.gains[rank] += share * self._probe(rank, other)
                    self.kills[rank] += share * (_OUTCOMES[RANKS * rank + other] >= 0)
                    self.deaths[rank] += share * (_OUTCOMES[RANKS * other + rank] > 0)
        unmoved = total = 0
        for square in range(SQUARES):
            if self.board[square] & (LAKE | MOVED | SHOWN) == self.enemy:
                unmoved += 1
                total += fitness(self.kind, FLAG, square, 0, 1 - self.player)
        self.flag_unit = unshown[FLAG] / max(total, 1)
        self.bomb_share = unshown[BOMB] / max(unmoved - unshown[FLAG], 1)
        self.steps, self.firsts, self.queue = [0] * SQUARES, [0] * SQUARES, [0] * SQUARES
        self.pulls = [0.0] * SQUARES
        self.shield = habits.shield * (state.alive[RANKS * (1 - state.turn) + SCOUT] > 0)
        self._post_guards()

    def _post_guards(self) -> None:
        """Find how near the enemy is to our flag, and the two pieces that guard it best."""
        self.siege, self.keeper, self.best_cover, self.next_cover = SIDE, -1, 0.0, 0.0
        for square in range(SQUARES):
            if self.board[square] & (LAKE | MOVED) == self.enemy | MOVED:
                self.siege = min(self.siege, distance(square, self.own_flag))
        for square in range(SQUARES):
            if (cell := self.board[square]) & LAKE == RED << self.player and is_mobile(cell):
                cover = self._cover(cell, square)
                self.next_cover = max(self.next_cover, min(cover, self.best_cover))
                if cover > self.best_cover:
                    self.keeper, self.best_cover = square, cover

    def _cover(self, piece: int, square: int) -> float:
        lag = distance(square, self.own_flag) - self.siege // 2
        return self.kills[piece & RANK] * _FADING[max(lag, 0)]

    def guarding(self, start: int, end: int) -> float:
        others = self.next_cover if start == self.keeper else self.best_cover
        gain = max(others, self._cover(self.board[start], end)) - self.best_cover
        shields = (distance(end, self.own_flag) == 1) - (distance(start, self.own_flag) == 1)
        return self.habits.guard * _FADING[self.siege] * gain + self.shield * shields

    def _duel(self, rank: int, other: int) -> float:
        result = _OUTCOMES[RANKS * rank + other]
        loss = self.own[rank] * (self.habits.caution if result else 1.0) * (result <= 0)
        return self.prey[other] * (result >= 0) - loss

    def _probe(self, rank: int, other: int) -> float:
        return self._duel(rank, other) + self.habits.curiosity * self.secrets[other]

    def attack(self, piece: int, square: int) -> float:
        rank, cell, habits = piece & RANK, self.board[square], self.habits
        gain, kills = self.gains[rank], self.kills[rank]
        if cell & SHOWN:
            gain = self._duel(rank, cell & RANK)
            kills = float(_OUTCOMES[RANKS * rank + (cell & RANK)] >= 0)
        if cell & MOVED:
            gain += kills * habits.defence * _FADING[2 * distance(square, self.own_flag)]
        elif not cell & SHOWN:
            flag = self.flag_unit * fitness(self.kind, FLAG, square, 0, 1 - self.player)
            gain += self.bomb_share * (self._probe(rank, BOMB) - gain)
            gain += flag * (habits.flag - gain)
        gain -= habits.fear_after * kills * self.danger(piece | SHOWN, square)
        return (
            gain
            - self.cost_of_showing(piece)
            + (self.boldness if kills or not cell & SHOWN else 0.0)
        )

    def cost_of_showing(self, piece: int) -> float:
        return 0.0 if piece & SHOWN else self.habits.secrecy * self.secrets[piece & RANK]

    def danger(self, piece: int, square: int) -> float:
        rank, worst, habits = piece & RANK, 0.0, self.habits
        for way in range(4):
            cell = self.board[NEXT[4 * square + way]]
            if cell & (LAKE | SHOWN) == self.enemy:
                risk = self.deaths[rank] * (1.0 if cell & MOVED else 1 - self.bomb_share)
                worst = max(worst, habits.fear_unknown * risk)
            elif cell & LAKE == self.enemy and is_mobile(cell):
                worst = max(worst, float(_OUTCOMES[RANKS * (cell & RANK) + rank] > 0))
        return (
            worst * self.own[rank] * (habits.fear_shown if piece & SHOWN else habits.fear_unshown)
        )

    def look_from(self, start: int) -> None:
        """Breadth first. Each first step gets, in `pulls`, the worth of the best prey beyond it."""
        board, piece, steps, queue = self.board, self.board[start], self.steps, self.queue
        for square in range(SQUARES):
            steps[square] = 0
        steps[start], queue[0], count, at = 1, start, 1, 0
        runs = piece & RANK == SCOUT
        while at < count:
            here, at = queue[at], at + 1
            for way in range(4):
                square = NEXT[4 * here + way]
                while True:
                    cell, first = board[square], square if here == start else self.firsts[here]
                    if not steps[square]:
                        steps[square], self.pulls[square] = steps[here] + 1, 0.0
                        if not cell:
                            self.firsts[square], queue[count], count = first, square, count + 1
                        elif cell & LAKE == self.enemy and here != start:
                            pull = self.attack(piece, square) * _FADING[steps[here] - 1]
                            pull *= self.habits.flight if cell & MOVED else 1.0
                            pull *= self.habits.aim if runs else 1.0
                            self.pulls[first] = max(self.pulls[first], pull)
                    if cell or not runs:
                        break
                    square = NEXT[4 * square + way]


def _values(state: Evaluation, player: int, habits: Habits) -> list[float]:
    """Of each rank of one side, as things stand."""
    values, rivals, theirs = [0.0] * RANKS, 1, RANKS * (1 - player)
    supremacy = weight_of(state, state.first_weight + SUPREMACY)
    for rank in range(BOMB, FLAG, -1):
        rivals += state.alive[theirs + rank] * (rank < BOMB)
        value = weight_of(state, state.first_weight + PIECE + rank)
        values[rank] = max(value + supremacy / rivals * (rank < BOMB), 1.0)
    miners = max(state.alive[RANKS * player + MINER], 1)
    values[MINER] += habits.mining * state.alive[theirs + BOMB] / miners
    return values


class Policy(Evaluation):
    temperature = 8.0
    rollout_width, rollout_depth = 6, 6

    def habits(self) -> Habits:
        return HABITS[self.kind]

    def move_merits(self) -> list[float]:
        if self.changes != BATTLE:
            wanted = DRAFT if self.changes < _DRAFTS_MADE else READY
            return [float(WIN if move & wanted else 0) for move in self.moves()]
        habits = self.habits()
        outlook, merits, last, fear = _Outlook(self, habits), list[float](), -1, 0.0
        for move in self.moves():
            start, end, piece = move >> 7, move & 127, self.board[move >> 7]
            if start != last:
                outlook.look_from(start)
                last, fear = start, outlook.danger(piece, start)
            merit = fear - (0.0 if piece & (MOVED | SHOWN) else habits.stillness)
            merit += outlook.guarding(start, end)
            if self.board[end]:
                merit += outlook.attack(piece, end)
            else:
                merit += habits.pull * outlook.pulls[end] - outlook.danger(piece, end)
                merit -= outlook.cost_of_showing(piece) * (distance(start, end) > 1)
            merits.append(merit - _NOISE * (self.recent[3 * self.turn] == end << 7 | start))
        return merits

    def playout_move(self, roll: int) -> int:
        merits, best, most = self.move_merits(), 0, 0.0
        for place, move in enumerate(self.moves()):
            roll = next_roll(roll)
            if (merit := merits[place] + _NOISE * roll / (1 << 48)) > most or not place:
                best, most = move, merit
        return best
