"""The calls of an exported engine. Each is a request of four words: its kind, two arguments, and
its answer. That is a number, the address of a text, or an error's code.
"""

from typing import Any

from outply.core import hooks
from outply.core.game import CHANCE, has_secrets, is_multiplayer
from outply.exporting.lib import history, runtime, session, stand_ins, text
from outply.exporting.lib.history import EARLIER, MOVE_COUNT, TURN
from outply.exporting.lib.session import BAD_ARGUMENT, CODES, ILLEGAL_MOVE, facts
from outply.native import primitives
from outply.native.compiled import MAX_SLOT_WORDS
from outply.native.compiler.lib import copying
from outply.native.compiler.lib.accumulators import ACCUMULATOR_WORDS
from outply.native.compiler.lib.intrinsics import (
    IN_ARENA,
    IN_STATE,
    SCRATCH_WORDS,
    Pointer,
    address,
    context,
    fence,
    fold,
    llvm,
    object_at,
    pointer_at,
    shared,
    size_of,
    trap,
    unchecked,
)
from outply.native.primitives import bits_to_float, float_to_bits
from outply.runtime import rule_errors, workspace
from outply.runtime.options import LEVELS, MAX_DEPTH

OPEN, RESET, PLAY, UNDO, SEARCH, UTILITY, GET_TURN, IS_OVER, GET_MOVE_COUNT, ERROR = range(10)
MOVES, MOVE, MOVE_NAMES, ODDS, FIELDS, TEXT, GRID, MOVE_CELLS = range(10, 18)
KIND, FIRST, SECOND, ANSWER = range(4)
ARENA_WORDS = 1 << 20
BUFFER_WORDS = ACCUMULATOR_WORDS + ARENA_WORDS + copying.MEMO_WORDS + SCRATCH_WORDS
_NO_MEMORY = CODES[session.OUT_OF_MEMORY]
_LEVEL_COUNT = len(LEVELS)


@shared
@unchecked
def answer(request: Pointer) -> None:
    """It calls `serve` as C would, since nothing else comes back from a trap."""
    own = context()
    if request[KIND] == OPEN:
        session.zero(pointer_at(address(own)), size_of(own))
        fence()
    while True:
        own.filling = IN_ARENA
        status = llvm(int, "call i64 @outply.serve(ptr %context, ptr {})", request)
        fence()
        if not status:
            return
        messages = llvm(memoryview, "getelementptr i64, ptr @messages, i64 0")
        entry = messages[messages[0] + status]
        own.status, own.message = status, pointer_at(address(messages) + (entry >> 8))
        request[ANSWER] = -(entry & 255)
        size = own.half if own.filling == IN_STATE else own.move_room
        if request[ANSWER] != _NO_MEMORY or own.filling == IN_ARENA or size >= MAX_SLOT_WORDS:
            return
        if own.filling == IN_STATE:
            own.half = 2 * size + 16
        else:
            own.move_room = 2 * size + 16


@shared
@unchecked
def serve(request: Pointer) -> None:
    own, kind = context(), request[KIND]
    if kind == ERROR:
        request[ANSWER] = address(own.message)
        return
    if kind == OPEN:
        _lay_out(request[FIRST], request[SECOND])
    elif address(own.latest):
        own.free = history.end_of(own.latest)
    else:
        trap("The game is not open.", BAD_ARGUMENT)
    own.scratch, own.fuel = own.memo + copying.MEMO_WORDS, session.FUEL
    own.stack_floor = primitives.stack_address() - 2 * own.stack_bytes
    session.leave_kernel(own.arena_end + -ARENA_WORDS)
    if kind >= MOVES:
        text.begin()
        _describe(kind, history.copy_of(own.latest), request[FIRST])
        request[ANSWER] = text.end()
    else:
        request[ANSWER] = _act(kind, request[FIRST], request[SECOND])


@unchecked
def _lay_out(size: int, stack_bytes: int) -> None:
    own = context()
    own.memory_bytes, own.stack_bytes = size - facts()[session.OVERHEAD], stack_bytes
    if own.memory_bytes <= 0:
        session.lack_memory()
    own.free = pointer_at(address(own)) + size_of(own)
    own.limit = pointer_at(address(own) + size)
    own.arena_end = session.reserve(ARENA_WORDS + 2) + ARENA_WORDS
    own.memo = session.zero(session.reserve(copying.MEMO_WORDS + SCRATCH_WORDS), copying.MEMO_WORDS)
    own.scratch_end = own.memo + (copying.MEMO_WORDS + SCRATCH_WORDS)
    own.cache, own.serial = session.zeroed(facts()[session.CACHE_WORDS]), 1
    own.accumulators = session.zero(session.reserve(ACCUMULATOR_WORDS), 1)
    own.weights = llvm(memoryview, "getelementptr i64, ptr @weights, i64 0")
    own.network = llvm(memoryview, "getelementptr i64, ptr @network, i64 0")
    own.half = max(own.half, facts()[session.HALF])
    own.move_room = max(own.move_room, facts()[session.MOVE_ROOM])


@unchecked
def _act(kind: int, first: int, second: int) -> int:
    own = context()
    if kind == OPEN:
        start = object_at(llvm(memoryview, "getelementptr i64, ptr @start, i64 0"), "state")
        ply = history.new_ply(start)
        ply[EARLIER] = 0
        own.first = own.latest = _appraised(ply)
    elif kind == RESET:
        own.latest = own.first
    elif kind == PLAY:
        _require_move(first)
        own.latest = _appraised(history.after(first))
    elif kind == UNDO:
        if not own.latest[EARLIER]:
            trap("There is no move to undo.", ILLEGAL_MOVE)
        own.latest = pointer_at(own.latest[EARLIER])
    elif kind == SEARCH:
        _search(pointer_at(first) if first else session.zeroed(6), _given(second))
    elif kind == UTILITY:
        if own.latest[MOVE_COUNT]:
            trap("The game is not over, so it has no utility.", BAD_ARGUMENT)
        state = history.copy_of(own.latest)
        _write_values(rule_errors.utility(state, (), state), _given(first))
    elif kind == IS_OVER:
        return int(not own.latest[MOVE_COUNT])
    else:
        return own.latest[TURN if kind == GET_TURN else MOVE_COUNT]
    return 0


def _given(place: int) -> Pointer:
    if not place:
        trap("The place for the answer is NULL.", BAD_ARGUMENT)
    return pointer_at(place)


def _require_move(place: int) -> None:
    if not context().latest[MOVE_COUNT]:
        trap("The game is over.", ILLEGAL_MOVE)
    if not 0 <= place < context().latest[MOVE_COUNT]:
        trap("That is not the number of a legal move.", ILLEGAL_MOVE)


@shared
def _appraised(ply: Pointer) -> Pointer:
    state = history.copy_of(ply)
    ply[MOVE_COUNT] = 0 if state.is_over() else len(rule_errors.legal_moves(state))
    ply[TURN] = state.turn
    if ply[MOVE_COUNT] and not CHANCE <= state.turn < hooks.player_count(state):
        runtime.breach(workspace.BAD_TURN)
    return ply


def _write_values(value: Any, words: Pointer) -> None:
    """One for each player."""
    for player, each in enumerate((value, -value) if isinstance(value, float) else value):
        words[player] = float_to_bits(each + 0.0)


def _search(limits: Pointer, result: Pointer) -> None:
    """`engine.h` has the layouts of the two."""
    own, seconds, depth, nodes, level = (
        context(),
        bits_to_float(limits[0]),
        limits[1],
        limits[2],
        limits[3],
    )
    if not (seconds >= 0 and 0 <= depth <= MAX_DEPTH and nodes >= 0 and 0 <= level <= _LEVEL_COUNT):
        trap("A level is at most 10, a depth at most 1000, and no limit is negative.", BAD_ARGUMENT)
    seed = limits[4] if limits[5] else None
    asked = stand_ins.Limits(seconds or None, depth or None, nodes or None, level or None, seed)
    state = copying.copied(history.copy_of(own.latest), copying.AS_A_STATE)
    if not own.latest[MOVE_COUNT]:
        _write_values(rule_errors.utility(state, (), state), result + 3)
        result[0], result[1], result[2] = -1, 1, 0
        return
    call = stand_ins.Call(state, asked.for_search())
    if not call.settings.has_own_depth:
        found = _follow(own.recipe.steps, call)
    elif own.recipe.steps_to_depth:
        found = _follow(own.recipe.steps_to_depth, call)
    else:
        trap("This search takes a limit in seconds or nodes, not a depth.", BAD_ARGUMENT)
    best = found.best
    value = float(best.score[0] or best.score[1]) * (-1 if state.turn == 1 else 1)
    _write_values(best.values if is_multiplayer(state) else value, result + 3)
    moves = history.moves_of(history.copy_of(own.latest))
    result[0] = moves.index(best.line[0]) if best.line else -1
    result[1], result[2] = best.exact, found.nodes


def _follow(steps: Any, call: Any) -> Any:
    found = steps[0](call)
    return _follow(steps[1:], call) if len(steps) > 1 and found is None else found


def _describe(kind: int, state: Any, number: int) -> None:
    """What the game has no method for is null."""
    copying.forget()
    if kind == FIELDS:
        return text.write(state)
    if kind == TEXT:
        return text.write(_text_for(state, number))
    if kind == GRID:
        return text.write([list(row) for row in hooks.grid(state)] if _has(state, "grid") else None)
    moves = (
        history.moves_of(state)[: context().latest[MOVE_COUNT]]
        if context().latest[MOVE_COUNT]
        else []
    )
    if kind == MOVES:
        return text.write_items(moves)
    if kind == MOVE:
        _require_move(number)
        return text.write(moves[number])
    if kind == ODDS and state.turn == CHANCE:
        return text.write_items(hooks.odds(state, move) for move in moves)
    if kind == MOVE_NAMES and _has(state, "move_name"):
        return text.write_items(hooks.move_name(state, move) for move in moves)
    if kind == MOVE_CELLS and _has(state, "move_cells"):
        return text.write_items(list(hooks.move_cells(state, move)) for move in moves)
    return text.write(None)


def _has(state: Any, method: str) -> bool:
    return fold(context().recipe.shows, method)


def _text_for(state: Any, player: int) -> Any:
    if not 0 <= player < hooks.player_count(state):
        trap("That is not the number of a player.", BAD_ARGUMENT)
    if not has_secrets(state):
        return str(state) if _has(state, "__str__") else None
    return hooks.view_text(state, player) if _has(state, "view_text") else None
