"""Games of Go in SGF. Only the main line is played, but annotations keep the whole tree."""

from collections.abc import Iterator, Mapping, Sequence

from outply.core import hooks
from outply.core.errors import LoadError, PositionError
from outply.formats import sgf
from outply.games.go import Go, kifu
from outply.interop.records.record import MAX_PLIES, Record

TAGS = {"PB": "Black", "PW": "White", "EV": "Event", "RO": "Round", "DT": "Date", "RE": "Result"}
TAGS["OM"] = "OutplyMatch"
_WINNERS = {"B": "1-0", "W": "0-1", "0": "1/2-1/2", "D": "1/2-1/2", "J": "1/2-1/2"}


def read(text: str, game: Go) -> Iterator[Record]:
    for root in sgf.parse(text):
        try:
            if isinstance(root, LoadError):
                raise root
            yield _record(root, game)
        except LoadError as error:
            yield Record(0, damage=str(error))


def _record(root: sgf.Node, game: Go) -> Record:
    """A move's text has in front of it the words that set its position up."""
    tags = {name: root.text(key) for key, name in TAGS.items() if root.text(key)}
    start, waiting = game.start_of(root), list[str]()
    record = Record(root.line, tags, start=start, tree=root)
    record.result = _WINNERS.get(root.text("RE")[:1].upper(), "*")
    if root.text("RE").upper()[1:3] in ("+F", "+T"):
        tags["Termination"] = "abandoned"
    for node, words, move in kifu.steps(root, start.size):
        waiting += words
        if not record.moves:
            try:
                start.set_up(" ".join(waiting))
            except PositionError as error:
                raise LoadError(f"line {node.line}: {str(error).partition(': ')[2]}") from None
            waiting = []
        if move is not None:
            if len(record.moves) == MAX_PLIES:
                raise LoadError(f"line {node.line}: a game has at most {MAX_PLIES:,} moves.")
            record.moves.append(" ".join([*waiting, move]))
            record.move_lines.append(node.line)
            waiting = []
    return record


def tree_of(state: Go, tags: Mapping[str, str]) -> sgf.Node:
    facts = {key: tags[name] for key, name in TAGS.items() if name in tags}
    return kifu.tree_of(hooks.position(state).split(), state.size, state.komi, facts)


def _noted_nodes(root: sgf.Node) -> list[sgf.Node]:
    """The root, and then those that hold a move."""
    return [root, *(node for node in root.main_line() if {"B", "W"} & {*node.properties})]


def comments(record: Record) -> dict[int, str]:
    """By the number of moves before them."""
    nodes = _noted_nodes(record.tree) if record.tree else []
    return {ply: node.text("C") for ply, node in enumerate(nodes) if node.text("C")}


def add_comments(root: sgf.Node, texts: Mapping[int, str], plies: int) -> None:
    """They count from where the last `plies` moves start."""
    for ply, node in enumerate(_noted_nodes(root)[-plies - 1 :]):
        if ply in texts:
            node.properties["C"] = [texts[ply]]


def annotated(
    root: sgf.Node, size: int, notes: Sequence[tuple[str, dict[str, str], Sequence[str]]]
) -> str:
    """For each of the last moves: a comment, further properties, and a better line."""
    root = sgf.first_game(sgf.write(root))
    root.properties |= {"CA": ["UTF-8"], "FF": ["4"]}
    line = list(root.main_line())
    played = [
        pair
        for pair in zip([None, *line], line, strict=False)
        if {"B", "W"} & {*pair[1].properties}
    ]
    for (parent, node), (comment, facts, better) in zip(played[::-1], notes[::-1], strict=False):
        own = node.properties.get("C", [])[:1]
        node.properties |= {"C": ["\n".join([*own, comment])]} | {k: [v] for k, v in facts.items()}
        colour = "B" if "B" in node.properties else "W"
        if parent is not None:
            _branch(parent, colour, [kifu.letters(name, size) for name in better])
    return sgf.write(root)


def _branch(node: sgf.Node, colour: str, points: list[str]) -> None:
    for point in points:
        node.children.append(sgf.Node({colour: [point]}))
        node, colour = node.children[-1], "W" if colour == "B" else "B"
