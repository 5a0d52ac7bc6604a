"""The kernels. From a guess, one test after another closes in on the value, as in MTD(f).

Each move of the root has a floor and a ceiling, from the mover's side.
"""

from outply.algorithms.partition import patterns, search
from outply.algorithms.partition.patterns import LARGEST
from outply.algorithms.partition.search import CONTRADICTION, LARGEST_UTILITY, Partition
from outply.runtime import nodes
from outply.runtime.workspace import ROOT_MOVE, halt


def solve(work: Partition) -> None:
    """Make the bounds of the `width` best moves meet."""
    nodes.begin(work)
    patterns.prepare(work.table)
    target, limit, found = work.guess, LARGEST, 0
    while found < min(work.width, work.root_count):
        target = _best_below(work, limit, target)
        limit, found = target, 0
        for place in range(work.root_count):
            found += work.floors[place] >= target
        for place in range(work.root_count):
            if found < work.width and work.floors[place] < target <= work.ceilings[place]:
                found += _test(work, place, target)


def _best_below(work: Partition, limit: int, target: int) -> int:
    """The best value of the moves that are worth less than the limit."""
    low, high, steps = -LARGEST, limit - 1, 0
    while low < high:
        target = max(low + 1, min(target, high))
        if abs(target) > 4 * LARGEST_UTILITY:
            halt(work, CONTRADICTION)
        stride = 1 << min(max(steps - 2, 0), 26)
        if _does_any_reach(work, limit, target):
            low, target = target, min(target + stride, (target + high + 1) // 2)
        else:
            high, target = target - 1, max(target - stride, (low + target) // 2)
        steps += 1
    return low


def _does_any_reach(work: Partition, limit: int, target: int) -> bool:
    """The move that has done best so far goes first."""
    leader = -1
    for place in range(work.root_count):
        if -LARGEST < work.floors[place] < limit and work.ceilings[place] >= target:
            leader = place if leader < 0 or work.floors[place] > work.floors[leader] else leader
    if leader >= 0 and _test(work, leader, target):
        return True
    for place in range(work.root_count):
        if work.floors[place] < limit and _test(work, place, target):
            return True
    return False


def _test(work: Partition, place: int, target: int) -> bool:
    if work.floors[place] < target <= work.ceilings[place]:
        slot, is_max = ROOT_MOVE + work.root_count, not work.states[0].turn
        nodes.list_moves(work, work.states[0], 0, slot, True)  # It makes sure of the room.
        nodes.make_child(work, 0, ROOT_MOVE + place, slot, 0)
        if search.reaches(work, slot, 1, slot + 1, target if is_max else 1 - target)[0] == is_max:
            work.floors[place] = target
        else:
            work.ceilings[place] = target - 1
    return work.floors[place] >= target


def follow(work: Partition) -> None:
    """Best play to the end, after a move of the root that is worth `value` to MAX."""
    nodes.begin(work)
    parent, chosen, ply = 0, ROOT_MOVE, 0
    while True:
        work.line[ply] = work.moves[chosen]
        state = nodes.make_child(work, parent, chosen, chosen, ply)
        parent, ply = chosen, ply + 1
        if state.is_over():
            break
        target = work.value + nodes.mover(work, state)
        chosen = search.try_moves(work, parent, ply, parent + 1, target)[2]
        if not chosen:
            halt(work, CONTRADICTION)
    if search.whole_utility(work, state) != work.value:
        halt(work, CONTRADICTION)
    work.line_length = ply
