"""NumPy's functions and operators give NumPy's own values, types and shapes."""

import numpy as np
import pytest
from harness import Trapped, agrees, compiled

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def boards(dtype=int, shape=(3, 4), count=4, low=-1, high=3):
    chooser = np.random.default_rng(0)
    return [(chooser.integers(low, high, shape).astype(dtype),) for _ in range(count)]


def test_items_and_slices():
    def read(a, i, j):
        views = a[i], a[:, j], a[i:, :j], a[::-1, 1::2], a[j:i:-1], a[..., j], a[None, i]
        return a[i, j], a[i][j], a[(i, j)], views, a.flat[j], a.item(i, j), a.shape, len(a), a.size

    a = np.arange(12).reshape(3, 4)
    agrees(read, *((a, i, j) for i in range(-4, 5) for j in range(-5, 6)))


def test_masks_and_arrays_of_indexes():
    def read(a, rows):
        return a[a > 0], a[a[:, 0] == 0], a[rows], a[rows, rows], a[1, [0, 2]], a[:, rows]

    agrees(read, *((a, rows) for (a,) in boards() for rows in ([0, 2, -1], [1])))


def test_writes_reach_every_view():
    def write(a, i):
        row, turned = a[i], a.T
        row[1] = 7
        turned[0] += 2
        a[a == 0] = 5
        a[1:, :2] = a[:-1, 1:3]
        a[0, [0, 3]] = [8, 9]
        a[i, 2] -= 1
        a[:, 3].fill(i)
        a.ravel()[5], a.flatten()[6], a.copy()[0, 0], a.flat[2] = 11, 12, 13, 14
        a[[0, 1]] = a[[1, 0]]
        a *= -1
        return a, row, turned

    agrees(write, *((a, i) for (a,) in boards(np.int8) for i in (0, -1, 3)))


def test_searches():
    def search(a):
        rows, columns = np.where(a == 0)
        return (
            list(zip(rows, columns, strict=True)),
            [tuple(cell) for cell in np.argwhere(a > 1)],
            np.argwhere(a == 9),
            np.where(a > 0, a, -0.5),
            (np.flatnonzero(a), np.count_nonzero(a), a.nonzero(), np.isin(a, [0, 2])),
            (2 in a, 9 in a[0], np.array_equal(a[0], a[1]), np.array_equal(a, a.copy())),
            np.unravel_index(a.argmax(), a.shape),
        )

    agrees(search, *boards())


@pytest.mark.parametrize("dtype", [bool, np.uint8, float])
def test_reductions(dtype):
    def reduce(a):
        return (
            (a.sum(), a.any(), a.all(), a.min(), a.max(), a.argmin(), np.argmax(a), a.mean()),
            (a.sum(axis=0), np.any(a, 1), a.all(axis=-1), a.max(axis=1), a.prod(), np.trace(a)),
            (a[0].cumsum(), np.sort(a[1]), np.unique(a), sum(a[0]), max(a[2])),
        )

    agrees(reduce, *boards(dtype))


def test_turns_and_flips():
    def turn(a, k):
        return (
            (a.diagonal(k), np.diag(np.fliplr(a), k), np.diag(a[0], k), np.flipud(a).diagonal()),
            (np.rot90(a, k), np.flip(a), np.flip(a, axis=1), np.roll(a, k, axis=1), np.roll(a, k)),
            (a.T.flatten(), a.reshape(2, -1), a.T.reshape(-1), np.swapaxes(a, 0, 1), a.transpose()),
        )

    agrees(turn, *((np.arange(12).reshape(3, 4), k) for k in range(-4, 6)))


def test_joining():
    def join(a):
        return (
            np.concatenate([a[0], a[:, 1]]),
            np.stack([a == 1, a == -1]),
            np.vstack((a, a[0])),
            np.hstack((a, a * 0.5)),
            np.append(a[0], 5),
            (np.expand_dims(a, 0), np.pad(a, 1, constant_values=-1), np.diff(a)),
            np.column_stack(np.where(a == 0)),
        )

    agrees(join, *boards())


def test_making():
    def make(n):
        return (
            (
                np.zeros((n, 2)),
                np.ones(n, dtype=bool),
                np.full((2, n), -1),
                np.eye(n, dtype="int8"),
            ),
            (np.arange(1, 9, n + 1), np.array([[n, 1.5], [True, 0]]), np.array((n, 2), np.uint8)),
            (np.zeros_like(np.arange(n)), np.array([i for i in range(n) if i % 2]), np.identity(2)),
        )

    agrees(make, (0,), (1,), (3,), (-2,))


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int64, np.uint64])
def test_ints_wrap_as_numpys_do(dtype):
    def compute(a):
        x, y = a[0], a[1]
        return (
            (x + y, x - y, x * y, x // y, x % y, x / y, -x, ~x),
            (x << 3, x >> 2, x & y, x | 5, 3 ^ y, x**2, abs(x), x < y),
            (x == -1, x + 0.5, x + True, x * np.int32(9), a * 100, a - a[::-1], np.sign(a)),
            (int(x), float(x), bool(y), str(x), x.astype(np.int8), a.astype(float), a.tolist()),
        )

    edges = np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1, 7, np.iinfo(dtype).max // 2 + 1
    agrees(compute, *((np.array([x, y], dtype),) for x in edges for y in edges))


def test_bools_and_floats():
    def compute(a):
        mine, small = a > 0, a.astype(np.float32) / 3
        return (
            (mine + mine, mine * 2, ~mine, mine & (a < 2), mine[0, 0] + 1, mine[0, 0] is True),
            (small, small * 0.1, small + a, a / 0, a // 0.75, (a * 1.5).astype(int), a.clip(0, 1)),
            (np.maximum(a, 0), np.logical_or(a, a[0]), np.abs(a), np.floor(small), a @ a.T),
        )

    agrees(compute, *boards(float))


def test_numpys_scalars_serve_as_pythons():
    def use(a):
        x, counts = a[0, 0], {0: "a", 1: "b"}
        return (
            ([4, 5, 6][x], "abc"[x], list(range(x)), [0] * x, x * [1], counts.get(x), x in (1, 2)),
            ({x, 1, a[0, 1]} == {1}, (x, 1) == (1, 1), max(x, 1), f"{x}", 1 << x),
            (isinstance(x, int), isinstance(x, np.integer), isinstance(a, np.ndarray), x.item()),
            (x == "a", x != None, a[0].tobytes() == a[1].tobytes(), len({y.tobytes() for y in a})),  # noqa: E711
            (sorted(a[1]), list(a[2]).count(0), a.dtype == np.int64, divmod(x, 2), round(x / 3)),
        )

    agrees(use, *boards(count=8))


def test_a_variable_may_hold_arrays_of_two_dtypes():
    def use(a):
        either = a if a[0, 0] > 0 else a * 0.5
        x = either[1, 1]
        return either.sum(), either.copy(), either.reshape(-1).tolist(), x.item(), x.astype(int)

    agrees(use, *boards(count=8))


def test_lists_of_arrays_and_iteration():
    steps = [np.array([0, 1]), np.array([1, -1])]

    def lines(a):
        found = [*a, *a.T, a.diagonal(), np.fliplr(a).diagonal()]
        (first, *_), at, path = a, np.array([0, 1]), []
        for step in steps:
            at += step
            path.append(+at)
        return (
            [int(line.sum()) for line in found if not all(line == 0)],
            (first, path, [a[tuple(each)] for each in path], (0, 1) + steps[0], path != []),
            ([at for at, x in np.ndenumerate(a) if x], list(np.ndindex(2, 2)), list(a.flat)),
            (list(reversed(a[0])), [(i, x) for i, x in enumerate(a[1])], tuple(map(tuple, a))),
        )

    agrees(lines, *boards())


def test_numpys_errors():
    def fail(a, which):
        if which == 0:
            return a.reshape(7, -1)
        if which == 1:
            return a + a[:, 0]
        if which == 2:
            a.diagonal()[0] = 1
        if which == 3:
            return a.reshape(5, -1)
        return a[:0].max() if which == 4 else np.array([[1], [which] * 2])

    agrees(fail, *((np.zeros((3, 4), int), which) for which in range(6)))


TABLE = np.arange(4)


def test_what_might_differ_from_numpy_traps():
    def risky(which):
        if which == 0:
            TABLE[1:][0] = 5
        if which == 1:
            np.zeros(2, np.int8)[0] = 300 * which
        return np.full(3, 0.1 * which).sum()

    native = compiled(risky, (0,), (1,))
    for which, reason in enumerate(["changes a constant", "cannot hold", "must be rounded"]):
        with pytest.raises(Trapped, match=reason):
            native(which)


def test_a_reshape_that_numpy_would_copy_is_never_taken_for_a_view():
    def write_through(a, which):
        b = a.T + 1 if which == 0 else a[:, [0, 1]] if which == 1 else (a.T + 1).copy()
        b.ravel()[0] = 9
        return b

    board = np.arange(6).reshape(2, 3)
    agrees(write_through, (board, 2))
    for which in (0, 1):
        with pytest.raises(Trapped, match="by columns"):
            compiled(write_through, (board, which))(board, which)
