"""The built-in functions, `itertools`, `operator`, `functools`, `heapq` and `bisect`."""

# ruff: noqa: F401

import bisect
import functools
import heapq
import itertools as it
import operator as op
import random

from harness import each_agrees

LISTS = [([], 0), ([4], 1), ([3, 1, 3, 3], 2), ([0, 5, -2, 5, 1], 3), ([2, 2], 5), ([1, 2], -1)]
SECOND, THRICE = op.itemgetter(1), functools.partial(op.mul, 3)
ROW = op.attrgetter("row")


class Cell:
    def __init__(self, row, other=None):
        self.row, self.other = row, other

    def shifted(self, by):
        return self.row + by


def test_built_in_functions():
    text = """
        list(enumerate(a, n)); list(zip(a, 'abc')); list(zip(a, a[1:], strict=True))
        list(zip(*[a, a])); list(map(abs, a)); list(map(max, a, a[1:])); list(filter(None, a))
        list(reversed(a)); sorted(a, key=abs, reverse=True); any(a); all(a); sum(a, n); min(a)
        max(a, default=None); max(a, key=lambda x: -x); min(n, 2, 1); next(iter(a), None)
        sum([a, a], []); callable(n); callable(len)
    """
    each_agrees("a, n", text, *LISTS)


def test_ranges():
    text = """
        list(r); len(r); r[n]; r[1:]; r[::-2]; n in r; 2.0 in r; list(reversed(r)); r == range(n)
        (r.start, r.stop, r.step); bool(r); range(0, 5, n); r.index(n); r.count(n)
        slice(n, None, -1).indices(4)
    """
    spans = range(3), range(0), range(9, -4, -3), range(-1, 9, 2)
    each_agrees("r, n", text, *[(r, n) for r in spans for n in (-1, 0, 3)])


def test_iterators():
    text = """
        list(it.chain(a, (n,), 'ab')); list(it.chain.from_iterable([a, a])); list(it.repeat(1, n))
        list(zip(a, it.count(n, 2))); list(it.islice(it.cycle(a), 7)); list(it.islice(a, n))
        list(it.islice(a, 1, None, 2)); list(it.accumulate(a)); list(it.pairwise(a))
        list(it.accumulate(a, max, initial=n)); list(it.takewhile(bool, a))
        list(it.dropwhile(bool, a)); list(it.compress('abc', a)); list(it.filterfalse(None, a))
        list(it.starmap(op.sub, zip(a, a[1:]))); list(it.zip_longest(a, 'ab', fillvalue=n))
        [(key, len(list(run))) for key, run in it.groupby(a)]
        [(key, list(run)) for key, run in it.groupby(a, lambda x: x > n)]
        [list(run) for _, run in list(it.groupby(a))]
    """
    each_agrees("a, n", text, *LISTS)


def test_combinations():
    text = """
        list(it.product(a, 'ab')); list(it.product(range(2), repeat=2)); list(it.product(*[a, a]))
        list(it.product(a, repeat=n)); list(it.product()); list(it.combinations(a, 2))
        list(it.combinations(a, n)); list(it.combinations_with_replacement(a, 2))
        list(it.combinations_with_replacement(a, n)); list(it.permutations(a))
        list(it.permutations(a, n))
    """
    each_agrees("a, n", text, *LISTS)


def test_operator():
    names = "lt le gt ge eq ne add sub mul truediv floordiv mod and_ or_ xor lshift rshift iadd ior"
    text = """
        op.neg(n); op.pos(n); op.invert(n); op.not_(n); op.truth(a); op.abs(n); op.pow(n, 2)
        op.concat(a, a); op.is_(a, None); op.is_not(a, a); op.contains(a, n); op.getitem(a, n)
        op.countOf(a, 3); op.setitem(a, n, 9); op.index(n); op.itemgetter(n, 0)(a); SECOND(a)
        op.attrgetter('row', 'other.row')(Cell(n, Cell(1))); ROW(Cell(n))
        op.methodcaller('shifted', n)(Cell(1)); op.delitem(a, 0); a
    """
    each_agrees("a, n", text + ";".join(f"op.{x}(7, n)" for x in names.split()), *LISTS)


def test_functools():
    text = """
        functools.reduce(op.xor, a, 0); functools.reduce(max, [n, *a]); THRICE(n)
        functools.partial(sorted, key=abs)(a, reverse=True)
        sorted(a, key=functools.cmp_to_key(lambda x, y: y % 3 - x % 3))
        max(a, key=functools.cmp_to_key(op.sub))
    """
    each_agrees("a, n", text, *LISTS)


def test_heaps_and_bisection():
    text = """
        heapq.nsmallest(n, a); heapq.nlargest(n, a, key=abs); heapq.heapify(a), a[:]
        heapq.heappush(a, n), a[:]; heapq.heappushpop(a, 2), a[:]; heapq.heapreplace(a, 4), a[:]
        heapq.heappop(a), a[:]; heapq.heappop(a); a.sort(); bisect.bisect(a, n)
        bisect.bisect_left(a, n); bisect.bisect_right(a, n, 1, len(a) - 1); bisect.bisect(a, n, n)
        bisect.bisect_left(a, n, key=abs); bisect.insort(a, n); bisect.insort_left(a, 2)
        bisect.insort(a, 3, key=abs); a
    """
    chance = random.Random(1)
    each_agrees("a, n", text, *LISTS, *[(chance.choices(range(-9, 9), k=k), 3) for k in range(20)])
