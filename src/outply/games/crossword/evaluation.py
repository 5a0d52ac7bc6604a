"""The evaluation, in points: the spread, and what the tiles on each rack are worth.

It is meant for the position just after a move, when the mover's rack is its *leave*.
"""

from collections.abc import Iterator

from outply.core.game import CHANCE
from outply.core.weights import weight_of
from outply.games.crossword import tiles
from outply.games.crossword.generation import Generator
from outply.games.crossword.position import Position
from outply.games.crossword.tiles import BLANK, DRAW, EXCHANGE, KINDS, LETTER, PASS, RACK, TILES
from outply.games.feature_names import FeatureNames

SIGNS = "?ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_IS_VOWEL = tuple(int(sign in "AEIOU") for sign in SIGNS)
_COPIES = [sign * copies for sign in SIGNS for copies in (1, 2, 3)]
_FULLEST = 12

NAMES = FeatureNames()
_SPREAD = NAMES.add("spread")
_BAG = NAMES.add("{} left in the bag", (*range(_FULLEST), "more"))
_ENDGAME = NAMES.add("endgame: {}", ("the move", "points left", "tiles left", "points to play"))
_KEPT = NAMES.add("{} kept", _COPIES)
_PAIRS = NAMES.add("{} kept", (SIGNS[x] + SIGNS[y] for y in range(KINDS) for x in range(y)))
_BALANCE = NAMES.add(
    "{0[0]} vowels and {0[1]} consonants kept",
    ((vowels, size - vowels) for size in range(RACK + 1) for vowels in range(size + 1)),
)
_TO_PLAY = NAMES.add("{} to play", _COPIES)
_VOWELS_TO_PLAY = NAMES.add("{} vowels to play", range(RACK + 1))


def _copies(rack: int) -> Iterator[int]:
    """Each tile's place in `_COPIES`."""
    last = copies = 0
    for tile in tiles.each_of(rack):
        last, copies = tile, min(copies + 1, 2) if tile == last else 0
        yield 3 * (tile & LETTER) + copies


def _leave_features(rack: int, in_bag: int) -> Iterator[tuple[int, int]]:
    """`in_bag` is what the bag holds after the draw, or -1 if it was empty before."""
    if in_bag < 0:
        yield _ENDGAME + 1, tiles.points_of(rack)
        yield _ENDGAME + 2, tiles.size_of(rack)
        return
    yield _BAG + min(in_bag, _FULLEST), 1
    seen = vowels = size = 0
    for place in _copies(rack):
        yield _KEPT + place, 1
        letter, earlier = place // 3, 0 if place % 3 else seen
        while earlier:
            other = (earlier & -earlier).bit_length() - 1
            low, high, earlier = min(letter, other), max(letter, other), earlier & earlier - 1
            yield _PAIRS + high * (high - 1) // 2 + low, 1
        seen, vowels, size = seen | 1 << letter, vowels + _IS_VOWEL[letter], size + (letter > 0)
    yield _BALANCE + size * (size + 1) // 2 + vowels, 1


class Evaluation(Position):
    feature_weights = NAMES.fitted(__package__)
    named_weights = {"greedy": {"spread": 1}}
    evaluation_unit = 20
    rollout_width, rollout_depth = 12, 3

    def moves(self) -> list[int]:
        if self.turn == CHANCE:
            return [DRAW | (x or BLANK) << TILES for x in range(KINDS) if self.pool[x]]
        generator = Generator(self)
        generator.run()
        for part in generator.parts if self.in_bag() >= RACK else [0]:
            generator.found.append(EXCHANGE | part << TILES)
        return generator.found

    def features(self) -> Iterator[tuple[int, int]]:
        yield _SPREAD, self.utility()
        moved, sign = 1 - self.due, 1 if self.due else -1
        in_bag = self.in_bag() + tiles.size_of(self.aside)
        is_endgame = not (in_bag or self.owed[moved])
        for place, amount in _leave_features(self.racks[moved], -1 if is_endgame else in_bag):
            yield place, sign * amount
        if is_endgame:
            yield _ENDGAME, -sign
            yield _ENDGAME + 3, -sign * self.points_against(moved)
            return
        vowels = 0
        for place in _copies(self.racks[self.due]):
            vowels += _IS_VOWEL[place // 3]
            yield _TO_PLAY + place, -sign
        yield _VOWELS_TO_PLAY + vowels, -sign

    def _worth(self, rack: int, in_bag: int) -> float:
        """Of a leave, in points scored."""
        total = 0.0
        for place, amount in _leave_features(rack, in_bag):
            total += weight_of(self, place) * amount
        return total / (weight_of(self, _SPREAD) or 1)

    def playout_move(self, roll: int) -> int:
        """The move that `evaluate` likes best, without making each."""
        generator, in_bag = Generator(self), self.in_bag()
        parts, size = generator.parts, tiles.size_of(self.racks[self.due])
        for part in parts:
            after = max(in_bag - size + tiles.size_of(part), 0) if in_bag else -1
            generator.values.append(self._worth(part, after))
        if not in_bag:
            points = self.points_against(self.due)
            usual = weight_of(self, _ENDGAME) + weight_of(self, _ENDGAME + 3) * points
            generator.values[0] = 2 * points + usual
        generator.best, generator.most = PASS, generator.values[-1]
        for part in range(len(parts) - 1 if in_bag >= RACK else 0):
            is_full = in_bag >= _FULLEST + RACK
            value = generator.values[part] if is_full else self._worth(parts[part], in_bag)
            if value > generator.most:
                generator.best, generator.most = EXCHANGE | parts[-1 - part] << TILES, value
        generator.run()
        return generator.best
