"""Replays a recorded game, by the conventions of its game."""

from outply import games
from outply.core import hooks
from outply.core.game import CHANCE, Game, is_multiplayer
from outply.errors import IllegalMoveError, LoadError, PositionError
from outply.formats import epd
from outply.formats.record import MoveNode, Record, Replay


def replay(record: Record, start: Game) -> Replay:
    """Raises LoadError, whose text starts with the line."""
    if record.damage:
        raise LoadError(record.damage)
    start = record.start or start
    state, conventions = hooks.copy(start), games.spec_of(start).conventions
    if record.position not in (None, hooks.position(start)):
        try:
            hooks.set_position(state, str(record.position))
        except PositionError as error:
            raise LoadError(f"line {record.line}: {error}") from None
    found = Replay([state], [], [])
    for ply, text in enumerate(record.moves):
        try:
            found.states[-1], move, name, later = conventions.step(found.states[-1], text)
        except IllegalMoveError as error:
            line = record.move_lines[ply] if record.move_lines else record.line
            number = conventions.label(found.states[-1], ply)
            number = number if number.endswith("...") else number.rstrip(".")
            raise LoadError(f"line {line}, move {number}: {error}") from None
        found.names.append(name)
        found.moves.append(move)
        found.states.append(later)
    return found


def replay_tree(nodes: list[MoveNode], start: Game) -> Game:
    """Names and numbers each move, or gives it an error. Returns the end of the main line."""
    conventions, last_child = games.spec_of(start).conventions, dict[int | None, int]()
    for place, node in enumerate(nodes):
        last_child[node.parent] = place
    reached, tip, end = {0: (start, 0)}, 0, start
    for place, node in enumerate(nodes[1:], 1):
        parent = node.parent or 0
        state, ply = reached.pop(parent) if last_child[parent] == place else reached[parent]
        node.name, node.player, node.error = "", None, nodes[parent].error
        if node.move is not None and not node.error:
            try:
                before, _, node.name, state = conventions.step(state, node.move)
            except IllegalMoveError as error:
                node.error = str(error)
            else:
                node.label, node.player = conventions.label(before, ply), before.turn
                ply += before.turn != CHANCE
        if place in last_child:
            reached[place] = state, ply
        if parent == tip:
            tip, end = place, state
    return end


def read_problem(line: str, start: Game) -> epd.Problem:
    records = games.spec_of(start).records
    assert records is not None
    return epd.parse(line, records.start_for(start, epd.fen_of(line)))


def side_tags(state: Game) -> tuple[str, ...]:
    """The tags that name MAX and MIN."""
    spec = games.spec_of(state)
    if is_multiplayer(state):
        return hooks.player_names(state)
    return spec.game.player_names if spec.records else ("White", "Black")
