"""Dicts, sets, and `collections`."""

import copy
import dataclasses
import enum
import random
import types
from collections import Counter, OrderedDict, defaultdict, deque
from typing import NamedTuple

import pytest
from harness import Trapped, agrees, compiled, each_agrees

from outply import Game, solve


class Colour(enum.Enum):
    WHITE = 1
    BLACK = 2


class Rank(enum.IntEnum):
    PAWN = 1
    KING = 9


class Cell(NamedTuple):
    row: int
    column: int


@dataclasses.dataclass(frozen=True)
class Frozen:
    name: str
    row: int


class Hashed:
    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return self.number % 3

    def __eq__(self, other):
        return isinstance(other, Hashed) and self.number == other.number


class Plain:
    pass


class Holder(Game):
    def __init__(self, held):
        self.held = held


KEYS = [1, -1, True, 2.5, 2**70, None, "x", "a long key ♞", (1, "x"), (), Cell(1, 2), Colour.WHITE]
KEYS += [Rank.KING, Frozen("x", 1), Hashed(4), frozenset([1, 2]), int]
TABLE, MEMBERS = {key: at for at, key in enumerate(KEYS)}, set(KEYS)
PROXY = types.MappingProxyType({"x": 1, "o": -1})
DICTS = [{}, {1: 2}, {3: 1, 1: 5, 2: 2}, {at: at % 3 for at in range(20, 0, -1)}]


def test_dicts():
    text = """
        a[1]; a.get(3); a.get(3, -1); 2 in a; len(a); bool(a); a == b; a != b; list(a); a | b
        list(a.values()); list(a.items()); list(reversed(a)); list(reversed(a.items())); {**a, 0: 1}
        dict(a); dict(a.items(), x=1); dict.fromkeys(a, 0); {v: k for k, v in a.items()}
        2 in a.values(); (1, 2) in a.items(); a.keys() == b.keys(); a.items() == b.items()
        list(a.keys() & b.keys()); list(a.keys() - b); list(a.keys() | b); list({1, 7} - a.keys())
        list(a.keys() ^ b.keys()); a.keys() <= b.keys(); a.keys().isdisjoint(b); max(a, key=a.get)
        a.setdefault(3, 9); a.pop(1); a.pop(2, None); a.popitem(); a.copy(); a.update(b)
        copy.deepcopy(a); a.clear(); a.update([(5, 6)]); a; PROXY['x']; PROXY.get('.')
    """
    each_agrees("a, b", text, *[(a, dict(b)) for a in DICTS for b in DICTS])


def test_a_dict_keeps_its_order_as_keys_come_and_go():
    def compute(keys):
        table, seen = {}, []
        for at, key in enumerate(keys):
            if table.pop(key, None) is None:
                table[key] = at
            if at % 7 == 0:
                table = copy.deepcopy(table)
                seen.append(list(table.items()))
        return seen

    chance = random.Random(1)
    agrees(compute, *[(chance.choices(range(size), k=200),) for size in (3, 20, 100)])


@pytest.mark.parametrize(
    "make",
    [
        lambda n: n << 70,
        lambda n: n / 2 if n % 3 else n // 2,
        lambda n: "xo♞"[n % 3] * n,
        lambda n: (1, "x")[: n % 3],
        lambda n: Cell(1, n) if n % 2 else (1, n),
        lambda n: (None, Colour.WHITE, Colour.BLACK, Rank.PAWN, 9, True, int)[n % 7],
        lambda n: Frozen("x", n),
        lambda n: Hashed(n),
        lambda n: frozenset([1, n]),
    ],
)
def test_keys_of_each_kind(make):
    def compute(given, numbers):
        found = []
        for n in numbers:
            key = make(n)
            found.append((given.get(key), TABLE.get(key), key in MEMBERS, key in set(given)))
            given[key] = n
        return found, list(given.values())

    agrees(compute, ({make(n): -n for n in (1, 4, 6)}, [*range(12), 4, 2]))


def test_plain_objects_are_keys_by_identity():
    def compute(table, pieces):
        other = Plain()
        table[other], both = 5, set(pieces)
        twins, twin_table = copy.deepcopy((pieces, table))
        found = [table.get(x) for x in (*pieces, other, *twins)]
        return found, [twin_table.get(x) for x in twins], len(both), other in both

    one, other = Plain(), Plain()
    agrees(compute, ({one: 1, other: 2}, [other, one, other, Plain()]))


class Collecting(Game):
    def __init__(self):
        self.taken, self.owners = set(), {}

    def moves(self):
        return [row for row in range(5) if Frozen("x", row) not in self.taken]

    def play(self, move):
        self.taken.add(Frozen("x", move))
        self.owners[1, Hashed(move)] = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return len(self.taken) == 5

    def utility(self):
        return self.owners[1, Hashed(0)] + self.owners[1, Hashed(3)] - 1


def test_tables_that_start_empty_come_back_from_python_with_objects_in_them():
    assert solve(Collecting()).value == solve(Collecting(), interpret=True).value


def test_default_and_ordered_dicts():
    text = """
        d[n].append(1); d.get(7); copy.deepcopy(d); d.copy()[8]; d; defaultdict(lambda: n)[0]
        defaultdict(int, {1: 2})[n]; defaultdict()[n]; defaultdict(set)[n]; dict(d)
        o.move_to_end(n), list(o); o.move_to_end(3, last=False), list(o); o == OrderedDict(o)
        o == OrderedDict(reversed(o.items())); o.popitem(last=False); o.popitem(); o
    """
    cases = [(defaultdict(list, {1: [2]}), OrderedDict(x), n) for x in DICTS for n in (1, 4)]
    each_agrees("d, o, n", text, *cases)


def test_counters():
    text = """
        a['x']; a.total(); list(a.elements()); a.most_common(); a.most_common(1); a + b; a - b
        a | b; a & b; +a; -a; a == b; a <= b; a >= b; a < b; a > b; Counter('abca'); Counter(a, x=2)
        a.update(b), a.copy(); a.subtract('xxy'), a.copy(); a.__iadd__(b).copy(); a.__isub__(b)
    """
    counters = [Counter(), Counter("xxo"), Counter(o=3, x=0, y=-1), Counter("oxx.")]
    each_agrees("a, b", text, *[(a, b.copy()) for a in counters for b in counters])


def test_deques():
    text = """
        d[0]; d[-1]; len(d); n in d; d.count(n); d.index(n); d.maxlen; list(reversed(d))
        d == deque([1]); deque(d, 2); d.append(n), d.copy(); d.appendleft(7), d.copy()
        d.rotate(n), d.copy(); d.extend([8, 9]), d.copy(); d.extendleft(d), d.copy(); d.pop()
        d.popleft(); d.insert(1, n); d.remove(n); d.reverse(); copy.deepcopy(d); d.clear(); d.pop()
    """
    cases = [deque(), deque([1]), deque([3, 1, 2], 3), deque(range(12))]
    each_agrees("d, n", text, *[(d, n) for d in cases for n in (1, -2)])


def test_set_queries():
    text = """
        a == b; a != b; a <= b; a < b; a >= b; a > b; a.issubset([1, 2]); a.issuperset(b); len(a)
        a.isdisjoint(b); 1 in a; sorted(a); min(a); hash(frozenset(a)); a.remove(1); a.pop()
    """
    sets = [set(), {1}, {1, 2}, {8, 0, 16, -1}]
    each_agrees("a, b", text, *[(a, frozenset(b)) for a in sets for b in sets])


def _changed(held, other, how, keys):
    match how:
        case 0:
            held.update(keys)
        case 1:
            for key in keys:
                held.discard(key)
        case 2:
            held |= other
        case 3:
            held &= other
        case 4:
            held -= other
        case 5:
            held ^= other
        case 6:
            held.difference_update(keys)
        case 7:
            held.symmetric_difference_update(keys)
        case 8 if held:
            held.pop()
        case 9:
            held.update(dict.fromkeys(keys))
        case 10:
            return held | other
        case 11:
            return held & other
        case 12:
            return held - other
        case 13:
            return held ^ other
        case 14:
            return held.copy()
        case 15:
            return copy.copy(held)
        case 16:
            return copy.deepcopy(held)
        case 17:
            return Holder(held).copy().held
        case 18:
            return held.intersection(keys)
        case 19:
            return held.difference(keys, other)
        case 20:
            return set(frozenset(held).union(keys))
        case 21:
            return {key for key in keys if key not in held}
    return held


@pytest.mark.parametrize("make", [lambda n: 7 * n - 90, lambda n: divmod(n, 8)])
def test_sets_have_the_order_of_pythons(make):
    def compute(steps):
        sets, seen = [set(), set()], []
        for which, how, keys in steps:
            sets[which] = _changed(sets[which], sets[1 - which], how, keys)
            seen.append(list(sets[which]))
        return seen

    chance = random.Random(1)

    def step(size):
        keys = [make(chance.randrange(size)) for _ in range(chance.randrange(size))]
        return chance.randrange(2), chance.choice([0, 0, 0, *range(22)]), keys

    agrees(compute, *[([step(size) for _ in range(30)],) for size in [6, 12, 40, 120] * 15])


def test_copies_of_a_set_of_objects_have_the_order_of_pythons():
    def compute(held):
        twins = copy.deepcopy(held), Holder(held).copy().held, held.copy()
        return [[each.row for each in twin] for twin in twins]

    native = compiled(compute, ({Frozen(1, 2)},))
    for size in range(40):
        held = {Frozen(1, row) for row in range(2 * size)}
        held -= {Frozen(1, row) for row in range(size)}
        assert native(held) == compute(held)


def test_displays_of_sets_have_the_order_of_pythons():
    text = "list({n, 8, 16, 0, 24}); list({32, 8, 16, 0, 24}); [x for x in {32, 8, 16, 0, 24}]"
    each_agrees("n", text + "; list({*range(n), 64})", (32,), (3,))


@pytest.mark.parametrize("take", [lambda held: held.pop(), lambda held: next(iter(held))])
def test_the_first_of_a_set_of_strings_is_left_to_python(take):
    native = compiled(take, ({"x", "o"},))
    assert native({"x"}) == "x"
    with pytest.raises(Trapped, match="order of a set"):
        native({"x", "o"})
