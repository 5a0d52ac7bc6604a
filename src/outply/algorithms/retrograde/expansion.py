"""The forward pass of retrograde analysis: each move leads to a node, or out to a known score."""

from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.graph import Graph
from outply.core import hooks
from outply.native import primitives
from outply.runtime import nodes, scores, tablebase_probe, workspace
from outply.runtime.scores import Score
from outply.runtime.workspace import halt

_OUT = -1


def expand(graph: Graph) -> None:
    """The kernel. Links are counted in one pass and written in a second, to halve the memory."""
    graph.status = workspace.RUNNING
    while graph.node < min(graph.end, graph.size):
        if graph.task != g.LINK or graph.marks[graph.node] >> 32 & g.LEADS_INSIDE:
            if _load(graph):
                _visit(graph)
            elif graph.task == g.COUNT:
                graph.marks[graph.node] |= g.VACANT << 32
            elif graph.task == g.CHECK:
                _check(graph, tablebase_probe.NO_POSITION, scores.DRAW)
        graph.node += graph.step


def find(graph: Graph) -> None:
    """The kernel that sets `node` to that of the state in the child's slot, adding it if new."""
    graph.status = workspace.RUNNING
    if not graph.is_indexed:
        graph.node = _node_of_child(graph, 0)


def _load(graph: Graph) -> bool:
    if not graph.is_indexed:
        primitives.copy_state(graph.states, g.FIRST_NODE + graph.node, g.PARENT)
        return True
    state = primitives.copy_state(graph.states, g.TEMPLATE, g.PARENT)
    if not hooks.set_endgame(state, graph.number, graph.node):
        return False
    number, index = hooks.endgame_index(state)
    if number != graph.number:
        halt(graph, g.BAD_INDEX)
    return bool(index == graph.node)  # If not, it mirrors a position with another index.


def _visit(graph: Graph) -> None:
    state, best, inside, has_exit = graph.states[g.PARENT], scores.WORST, 0, False
    side = nodes.mover(graph, state)
    if state.is_over():
        best, has_exit = nodes.result(graph, state, side), True
    else:
        count = primitives.list_moves(state, graph.moves, 0, graph.move_room)
        if not 0 < count <= graph.move_room:
            halt(graph, workspace.NEEDS_SLOTS if count else workspace.NO_MOVES)
        for place in range(count):
            link, score = _follow(graph, place, side)
            if link == _OUT:
                best, has_exit = scores.better(best, score), True
            else:
                inside += 1
                _connect(graph, link >> 1, graph.node << 1 | link & 1)
    if graph.task == g.LINK:
        return
    graph.positions += 1
    graph.link_count += inside
    if graph.task == g.COUNT:
        _note(graph, inside, has_exit, best)
    elif graph.task == g.CHECK:
        _check(graph, tablebase_probe.FOUND, best)


def _follow(graph: Graph, place: int, side: int) -> tuple[int, Score]:
    """The node that a move leads to, with a bit set if `side` moves again; or _OUT and a score."""
    move = graph.moves[place]
    child = primitives.copy_state(graph.states, g.PARENT, g.CHILD)
    child.play(move)
    if child.is_over():
        return _OUT, scores.earlier(nodes.result(graph, child, side), 1)
    again = int(nodes.mover(graph, child) == side)
    if not graph.is_indexed:
        return _node_of_child(graph, place) << 1 | again, scores.DRAW
    found_number, found_index = hooks.endgame_index(child)
    number, index = int(found_number), int(found_index)
    if not 0 <= number < tablebase_probe.MAX_SLICES:
        halt(graph, g.BAD_INDEX)
    if number == graph.number and graph.task != g.CHECK:
        if not 0 <= index < graph.size:
            halt(graph, g.BAD_INDEX)
        return index << 1 | again, scores.DRAW
    if graph.task == g.LINK:
        return _OUT, scores.DRAW
    found, score = tablebase_probe.probe(graph.tablebase, number, index)
    if found == tablebase_probe.NO_POSITION:
        halt(graph, g.BAD_INDEX)
    if found == tablebase_probe.NO_SLICE:
        graph.wanted[number] = 1
        if graph.task != g.SCOUT:
            halt(graph, g.NEEDS_SLICE)
    return _OUT, scores.earlier(score if again else scores.flip(score), 1)


def _connect(graph: Graph, target: int, link: int) -> None:
    if graph.task == g.COUNT:
        graph.marks[target] += 1
    elif graph.task == g.LINK:
        graph.marks[target] -= 1
        g.fill_half(graph.links, graph.marks[target] & g.LOW_HALF, link)


def _note(graph: Graph, inside: int, has_exit: bool, best: Score) -> None:
    """The best way out counts as one more move. If it draws, it is never found to lose."""
    graph.marks[graph.node] |= (inside + has_exit | g.LEADS_INSIDE * (inside > 0)) << 32
    if has_exit and best[0] != 0:
        outcome = _level_of(graph, abs(best[0])) << g.LEVEL_AT | int(abs(best[1])) << 1
        graph.seeds[graph.seed_count] = (outcome | (best[0] > 0)) << 32 | graph.node
        graph.seed_count += 1


def _level_of(graph: Graph, utility: float) -> int:
    """Levels are numbered as they come up, and sorted afterwards."""
    bits = primitives.float_to_bits(utility)
    for level in range(graph.level_count):
        if graph.levels[level] == bits:
            return level
    if graph.level_count == g.MAX_LEVELS:
        halt(graph, g.TOO_VARIED)
    graph.levels[graph.level_count] = bits
    graph.level_count += 1
    return graph.level_count - 1


def _check(graph: Graph, expected: int, best: Score) -> None:
    found, score = tablebase_probe.probe(graph.tablebase, graph.number, graph.node)
    if found != expected or score[0] != best[0] or score[1] != best[1]:
        halt(graph, g.WRONG_ENTRY)


def _node_of_child(graph: Graph, place: int) -> int:
    """Its key is written where the next node's belongs, and stays if it is new."""
    child, size = graph.states[g.CHILD], primitives.key_size(graph.key_words)
    at, code = graph.size * size, int(child.turn)
    if not primitives.write_key(graph.codec, child, graph.keys, at):
        halt(graph, workspace.NEEDS_WIDER_KEYS)
    for word in range(size):
        code = primitives.mix(code + 1 ^ graph.keys[at + word])
    bucket = (code >> 31) * graph.bucket_count >> 32
    while graph.buckets[bucket]:
        node = graph.buckets[bucket] - 1
        same = 0
        while same < size and graph.keys[node * size + same] == graph.keys[at + same]:
            same += 1
        if same == size and graph.states[g.FIRST_NODE + node].turn == child.turn:
            return node
        bucket = bucket + 1 if bucket + 1 < graph.bucket_count else 0
    if graph.size == graph.capacity:
        halt(graph, g.FULL)
    primitives.copy_state(graph.states, g.CHILD, g.FIRST_NODE + graph.size)
    graph.origins[graph.size] = graph.node << 32 | place
    graph.size += 1
    graph.buckets[bucket] = graph.size
    return graph.size - 1
