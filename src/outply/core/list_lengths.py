"""A check that the lists in a position have lengths that the game can give them."""

import ast
import inspect
import itertools
import math
import random
import textwrap
from collections.abc import Iterator
from typing import Any

from outply.core import fields, hooks
from outply.errors import PositionError

_SHORT_WALK, _WALK = 2000, 20_000
"""In moves played."""
_LONGEST_LINE = 400
_RESIZERS = frozenset({"append", "extend", "insert", "pop", "remove", "clear", "resize"})
_RESIZERS_OF_ARGUMENT = frozenset({"heappush", "heappop", "insort", "insort_left", "insort_right"})
_REPLACES, _RESIZES = "replaces", "resizes"
_REPLACEMENTS = 5000


def require_possible(held: Any, given: Any) -> None:
    """Refuse a state in which a list differs in length, unless play changes that length."""
    for name, value in vars(given).items():
        found = _differences(vars(held).get(name), value, name)
        for depth, words in dict(reversed(list(found))).items():
            if not _can_change(held, given, name, depth):
                raise PositionError(
                    f"{words}, and no move changes that. "
                    "For a game of another size, pass it as a keyword, or with --set."
                )


def _differences(usual: Any, value: Any, label: str, depth: int = 0) -> Iterator[tuple[int, str]]:
    """Each list that differs in length: how deep it lies, and the difference in words."""
    is_array = fields.is_array(usual)
    usual, value = (each.tolist() if fields.is_array(each) else each for each in (usual, value))
    if is_array and not isinstance(value, list) and isinstance(usual, list):
        value = [value]
    if isinstance(usual, dict) and isinstance(value, dict):
        for key in (key for key in value if key in usual):
            yield from _differences(usual[key], value[key], f"{label}[{key!r}]", depth + 1)
    elif isinstance(usual, list | tuple) and isinstance(value, list | tuple):
        if len(usual) != len(value):
            yield depth, f"{label} has a length of {len(value)}, but this game's has {len(usual)}"
        for place, (model, item) in enumerate(zip(itertools.cycle(usual), value)):
            if isinstance(model, list | tuple | dict):
                yield from _differences(model, item, f"{label}[{place}]", depth + 1)


def _can_change(held: Any, given: Any, name: str, depth: int) -> bool:
    sites = list(_resizing_sites(held, name, depth))
    if not sites:
        return any(_walk(start, name, depth, _SHORT_WALK) for start in (held, given))
    # One statement that has often replaced it, always at one length, is how play changes a tuple.
    enough = _REPLACEMENTS if sites == [_REPLACES] else math.inf
    # The change may be rare, so only a walk over the whole game rules it out.
    try:
        first = type(held)()
    except Exception:
        return True
    starts = [held] if first == held else [held, first]
    return any(_walk(start, name, depth, _WALK, enough) is not False for start in starts)


def _walk(
    start: Any, name: str, depth: int, moves_left: int, enough: float = math.inf
) -> bool | None:
    """Whether play changes such a length. None if it was not seen to, but some play was left.

    Once `enough` moves have changed the field and kept its length, that settles it.
    """
    chooser, seen, is_whole, changed = random.Random(0), set(), True, 0
    waiting: list[tuple[Any, Any, int]] = [(start, None, 0)]
    for played in range(moves_left):
        if not waiting:
            return False if is_whole else None
        # Mostly a line goes on to its end. Now and then another starts from anywhere.
        parent, move, plies = waiting.pop(-1 if played % 100 else chooser.randrange(len(waiting)))
        try:
            state = hooks.copy(parent)
            if plies:
                state.play(move)
            changes = _differences(vars(start)[name], vars(state).get(name), name)
            if any(at == depth for at, _ in changes):
                return True
            changed += fields.freeze(vars(state).get(name)) != fields.freeze(vars(parent)[name])
            if (key := fields.freeze(vars(state))) in seen or state.is_over():
                continue
            seen.add(key)
            legal = list(itertools.islice(state.moves(), moves_left))
        except Exception:  # It is for a search or `check` to report that.
            is_whole = False
            continue
        if plies == _LONGEST_LINE:
            is_whole, legal = False, []
        chooser.shuffle(legal)
        waiting += ((state, each, plies + 1) for each in legal)
    return False if changed >= enough else None


def _resizing_sites(state: Any, name: str, depth: int) -> Iterator[str]:
    """The statements that may change such a length. It errs towards too many."""
    from outply.core.reachability.bytecode import summary_of
    from outply.core.reachability.walk import Reach

    reach = Reach()
    reach.add_methods(state, ["play"])
    reach.add_code_in(vars(state).values())
    reach.close()
    if reach.unknown or reach.reflects or "__init__" in reach.names:
        yield _RESIZES
    for function in reach.functions:
        if function.__module__ == "outply.core.game":
            continue
        try:
            tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        except (OSError, TypeError, SyntaxError):
            code = summary_of(function.__code__)  # It was typed at a prompt.
            is_cut = code.opnames & {"DELETE_SUBSCR", "STORE_SLICE", "BUILD_SLICE", "BUILD_LIST"}
            if is_cut or {*code.names} & (_RESIZERS | _RESIZERS_OF_ARGUMENT):
                yield _RESIZES
            elif name in code.assigned or (depth and "STORE_SUBSCR" in code.opnames):
                yield _REPLACES
            continue
        takes_lists = function.__name__ != "play"
        arguments = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        aliases = _aliases(tree, name, arguments - {"self"} if takes_lists else set())
        for target in _changed_in(tree):
            indexes, is_store = 0, type(getattr(target, "ctx", None)) is ast.Store
            while isinstance(target, ast.Subscript):
                target, indexes = target.value, indexes + 1
            is_plain = isinstance(target, ast.Name | ast.Attribute)
            label = getattr(target, "id", None) or getattr(target, "attr", None)
            if indexes <= depth and (label in aliases or not is_plain):
                yield _REPLACES if is_store else _RESIZES


def _names_in(tree: ast.AST) -> set[str]:
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in ast.walk(tree)}


def _aliases(tree: ast.AST, field: str, arguments: set[str]) -> set[str]:
    """The names that may stand for the field, or for a part of it."""
    bindings = []
    for node in ast.walk(tree):
        source = getattr(node, "iter", None) or getattr(node, "value", None)
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        if isinstance(source, ast.AST) and not isinstance(node, ast.AugAssign):
            bound = (part for each in filter(None, targets) for part in ast.walk(each))
            stored = {x.id for x in bound if isinstance(x, ast.Name) and type(x.ctx) is ast.Store}
            is_from_method = any(
                isinstance(part, ast.Call) and isinstance(part.func, ast.Attribute)
                for part in ast.walk(source)
            )
            bindings.append((stored, _names_in(source) | ({field} if is_from_method else set())))
    aliases = {field, *arguments}
    for _ in bindings:
        aliases.update(*(stored for stored, read in bindings if read & aliases))
    return aliases


def _changed_in(tree: ast.AST) -> Iterator[ast.expr]:
    """Each expression whose value may be resized, or replaced by one of another length."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            if isinstance(node.func, ast.Attribute) and called in _RESIZERS:
                yield node.func.value
            elif called in _RESIZERS_OF_ARGUMENT:
                yield from node.args[:1]
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            if isinstance(node.op, ast.Add | ast.Mult):
                yield node.target
        elif isinstance(node, ast.Subscript | ast.Attribute) and type(node.ctx) is not ast.Load:
            is_cut = isinstance(node, ast.Subscript) and (
                type(node.ctx) is ast.Del or isinstance(node.slice, ast.Slice)
            )
            yield node.value if is_cut else node
