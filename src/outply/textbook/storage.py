"""A trace as JSON. Reading takes the tree and the convention, and works the steps out again."""

import dataclasses
import json
import math
import re
from fractions import Fraction
from typing import Any

from outply.core import files
from outply.core.game import CHANCE
from outply.engine.loading import TRACE_FORMAT, SavedTrace
from outply.errors import LoadError, OptionError
from outply.formats.tree_text import graph
from outply.textbook import nodes, ucb, values
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node, Term
from outply.textbook.record import Record, Subject
from outply.textbook.recorder import Step

VERSION = 1
Stored = tuple[Subject, Convention]
_NUMBER = (int, float)


def _summary(record: Record) -> dict[str, Any]:
    line = [node.move for node in record.line[1:]]
    return {
        "value": values.plain(record.value),
        "move": line[0] if line else None,
        "move_name": record.move_name,
        "line": line,
        "leaves_read": record.leaves_read,
        "leaves_pruned": record.leaves_pruned,
    }


def write(record: Record) -> str:
    data = {
        "format": TRACE_FORMAT,
        "version": VERSION,
        **_summary(record),
        "convention": dataclasses.asdict(record.rules),
        "game": record.subject.game or None,
        "players": record.subject.players,
        "steps": [_step_data(step) for step in record.steps],
        "nodes": [_node_data(node) for node in record.subject.nodes],
    }
    if record.rules.deepen:
        data["iterations"] = [_summary(each) for each in (*record.earlier, record)]
    if simulations := [simulation._asdict() for simulation in record.subject.simulations]:
        data |= {"exploration": record.subject.exploration, "simulations": simulations}
    return files.to_json(data)


def _step_data(step: Step) -> dict[str, Any]:
    data = step._asdict()
    if step.visits is None:
        del data["visits"], data["bonus"]
    for name in ("alpha", "beta", "value"):
        if isinstance(data[name], values.Finish):
            data[name], data[f"{name}_plies"] = data[name].utility, data[name].plies
    return data


def _node_data(node: Node) -> dict[str, Any]:
    data = {
        "parent": node.parent_id if node.id else None,
        "name": node.name,
        "turn": CHANCE if node.is_chance else node.mover or int(not node.is_max),
        "move": node.move,
        "label": node.label,
    }
    if node.is_leaf:
        data |= {"leaf": node.first_leaf, "value": values.plain(node.value)}
    if node.estimate_label:
        data["estimate"] = node.value
    if node.infoset:
        data["infoset"] = node.infoset
    if node.share is not None:
        data["odds"] = str(node.share)
    if node.is_estimate:
        data["terms"] = node.terms
    if node.board:
        data["board"] = node.board
    return data


def read(saved: SavedTrace) -> Stored:
    try:
        return _parse(saved.text)
    except LoadError as error:
        raise LoadError(f"{saved.origin}{error}") from None


def _parse(text: str) -> Stored:
    try:
        data = json.loads(text.replace("\ufeff", "").rstrip("\x1a"))
    except json.JSONDecodeError as error:
        raise LoadError(f"Line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise LoadError("This is not a trace that outply wrote.") from None
    version = _field(data, "version", int)
    if version != VERSION:
        raise LoadError(
            f"This trace has version {version}, and this outply reads version {VERSION}."
        )
    game, players = _field(data, "game", (str, type(None))), _field(data, "players", list)
    try:
        rules = Convention().updated(_field(data, "convention", dict))
    except OptionError as error:
        raise LoadError(f"The trace's convention cannot be read. {error}") from None
    has_finishes = bool(game) and rules.algorithm in ("alphabeta", "minimax")
    count = len(_field(data, "value", list)) if rules.algorithm == "maxn" else None
    if len(players) != (count if count and game else 2):
        raise LoadError("The trace's 'players' must hold a name for each player.")
    root = _tree(_field(data, "nodes", list), count, is_game=has_finishes)
    names = tuple(nodes.clipped(str(name)) for name in players)
    subject = Subject(nodes.unfold(root), nodes.clipped(game or ""), names)
    if rules.algorithm == "mcts":
        return _with_simulations(subject, data), rules
    for node in subject.nodes:
        if node.value is None and not node.children:
            raise LoadError(f"Node {node.id} of the trace has neither a value nor a child.")
    return subject, rules


def _with_simulations(subject: Subject, data: Any) -> Subject:
    listed, found, reached = _field(data, "simulations", list), [], {0}
    for number, each in enumerate(listed[: ucb.MAX_SIMULATIONS]):
        where = f"Simulation {number + 1}"
        tip, plies = (_field(each, name, int, where) for name in ("tip", "plies"))
        is_listed = 0 <= tip < len(subject.nodes)
        if not is_listed or (tip and subject.nodes[tip].parent_id not in reached):
            raise LoadError(f"{where} of the trace cannot reach node {tip}.")
        playout = tuple(nodes.clipped(str(x)) for x in _field(each, "playout", list, where))
        found.append(ucb.Simulation(tip, playout, plies, _field(each, "result", _NUMBER, where)))
        reached.add(tip)
    if not found or len(found) < len(listed) or len(reached) < len(subject.nodes):
        raise LoadError("The trace's simulations do not fit its nodes.")
    exploration = _field(data, "exploration", _NUMBER)
    return dataclasses.replace(subject, simulations=tuple(found), exploration=exploration)


def _tree(listed: list[Any], players: int | None, *, is_game: bool) -> Node:
    """`players` is for max^n."""
    if not 1 <= len(listed) <= graph.MAX_NODES:
        raise LoadError(f"A trace has from 1 to {graph.MAX_NODES:,} nodes.")
    made: list[Node] = []
    for number, data in enumerate(listed):
        where = f"Node {number}"
        turn = _field(data, "turn", int, where)
        node = Node(turn != 1, id=number, infoset=nodes.clipped(str(data.get("infoset", "")), 100))
        node.shares = [] if turn == CHANCE or node.infoset else None
        node.name = nodes.clipped(_field(data, "name", str, where), 2 * nodes.MAX_NAME)
        node.board = nodes.tidy_board(data.get("board", ""))
        if made:
            _attach(node, made, data, where)
        if players is not None:
            _seat(node, data, players, where)
        elif "value" in data:
            _make_leaf(node, data, where, is_game=is_game)
        made.append(node)
    for node, data in zip(made, listed, strict=True):
        if node.children and "estimate" in data:
            node.value = _field(data, "estimate", _NUMBER, f"Node {node.id}")
    return made[0]


def _attach(node: Node, made: list[Node], data: dict[str, Any], where: str) -> None:
    above = _field(data, "parent", int, where)
    parent = made[above] if 0 <= above < len(made) else None
    if parent is None or parent.value is not None or parent.depth == graph.MAX_DEPTH:
        raise LoadError(f"{where} of the trace cannot have the parent {above}.")
    move, node.depth = data.get("move"), parent.depth + 1
    label = nodes.clipped(_field(data, "label", str, where))
    parent.children.append(node)
    parent.moves.append((tuple(move) if isinstance(move, list) else move, label))
    if parent.shares is not None:
        share = _field(data, "odds", str, where)
        if not re.fullmatch(r"[0-9]{1,400}(/[1-9][0-9]{0,400})?", share):
            raise LoadError(f"{where} of the trace lacks a valid 'odds'.")
        parent.shares.append(Fraction(share))


def _seat(node: Node, data: dict[str, Any], players: int, where: str) -> None:
    node.is_max, node.mover, node.is_estimate = True, max(data["turn"], 0), "terms" in data
    if "value" in data:
        listed = _field(data, "value", list, where)
        node.value = tuple(_field({"value": x}, "value", _NUMBER, where) for x in listed)
    if (len(node.value) != players) if "value" in data else node.mover >= players:
        raise LoadError(f"{where} of the trace does not fit its {players} players.")


def _make_leaf(node: Node, data: dict[str, Any], where: str, *, is_game: bool) -> None:
    node.value = _field(data, "value", _NUMBER, where)
    node.is_estimate = "terms" in data
    if is_game and node.value and not node.is_estimate:
        node.value = values.Finish(node.value, node.depth)
    for term in _field(data, "terms", list, where) if node.is_estimate else ():
        parts = dict(zip(Term._fields, term, strict=False)) if isinstance(term, list) else {}
        name = nodes.clipped(_field(parts, "name", str, where))
        weight, amount = (_field(parts, part, _NUMBER, where) for part in ("weight", "amount"))
        node.terms += (Term(name, weight, amount),)


def _field(data: Any, name: str, kind: type | tuple[type, ...], where: str = "The top") -> Any:
    value = data.get(name, ...) if isinstance(data, dict) else ...
    is_odd = isinstance(value, _NUMBER) and not (abs(value) < 1 << 1024 or abs(value) == math.inf)
    if not isinstance(value, kind) or is_odd:
        raise LoadError(f"{where} of the trace lacks a valid {name!r}.")
    return value
