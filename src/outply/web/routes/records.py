"""The routes that read and write game records. A request holds the bytes, so no file is opened."""

from outply import games
from outply.core import fields, hooks
from outply.core.game import title_of
from outply.errors import LoadError, PositionError, excerpt
from outply.formats.record import MoveNode, main_line, single_line
from outply.interop.records.replay import replay, replay_tree
from outply.interop.records.saved_games import SavedGame
from outply.web import record_files
from outply.web.error_responses import ApiError, blaming
from outply.web.replay import Replayer, require_open
from outply.web.routes import Router
from outply.web.schemas.common import MAX_PLIES, Line
from outply.web.schemas.records import MAX_NODES, Contents, Download, Opened, Upload, Written

router = Router(tags=["records"])


@router.job("/records/split", "quick")
def split(question: Upload) -> Contents:
    """The text of each game in a file, sound or not."""
    with blaming("data"):
        return record_files.split(question.data, question.format)


@router.job("/records/read", "quick")
def read(question: Upload, replayer: Replayer) -> Opened:
    """One game or position of a file."""
    with blaming("data"):
        contents, number = record_files.split(question.data, question.format), question.number
        if number > (count := len(contents.games)):
            raise LoadError(f"There is no game {number:,} among the {count:,} that were read.")
        entry = contents.games[number - 1]
        if contents.format is None:
            return _unrecorded(entry.text, question.game, replayer)
        above = "\n" * (entry.line + question.first_line - 2)
        try:
            opened = _recorded(contents.format, above + entry.text)
        except LoadError as error:
            raise LoadError(f"Game {number:,}, {error}" if count > 1 else f"In {error}") from None
        opened.titles = [each.title for each in contents.games]
        return opened


def _recorded(format_name: str, text: str) -> Opened:
    spec, form = record_files.using(format_name)
    usual = spec.game()
    record = next(form.read(text.split("\n"), usual))
    start, nodes = form.tree(record, replay(record, usual).states[0])
    main = [node for node in main_line(nodes) if node.move is not None]
    if len(nodes) > MAX_NODES or len(main) > MAX_PLIES:
        limit = f"{MAX_PLIES:,} plies, and {MAX_NODES:,} with its variations"
        raise LoadError(f"line {record.line}: a game on the page has at most {limit}.")
    replay_tree(nodes, start)
    line = Line(
        game=spec.name,
        parameters=form.parameters(start),
        position=None if hooks.position(start) == hooks.position(usual) else hooks.position(start),
        moves=[str(node.move) if record.tree else node.name for node in main],
        recorded=True,
    )
    tags = {name: value for name, value in record.tags.items() if name not in ("FEN", "SetUp")}
    return Opened(
        line=line,
        tags={"Result": record.result} | tags,
        comments={ply: x.comment for ply, x in enumerate([nodes[0], *main]) if x.comment},
        nodes=nodes,
    )


def _unrecorded(text: str, likeliest: str, replayer: Replayer) -> Opened:
    if record_files.is_saved_game(text):
        line = _saved_line(text, likeliest, replayer)
    else:
        line = Line(game=likeliest, position=text.strip()[:100_000])
    try:
        replayer.end(line)
    except ApiError as refusal:
        raise PositionError(str(refusal)) from None
    replay_tree(nodes := single_line(line.moves), replayer.start(line))
    return Opened(line=line, nodes=nodes)


def _saved_line(text: str, likeliest: str, replayer: Replayer) -> Line:
    saved = SavedGame.parse(text, "The file")
    names = {kind: name for name, kind in games.BUILT_IN.items()}
    for facts in sorted(replayer.catalogue.listing(), key=lambda each: each.name == likeliest):
        names[facts.title] = facts.name
    if saved.game not in names:
        raise LoadError(f"This is a game of {excerpt(saved.game)}, which the server does not have.")
    if len(saved.moves) > MAX_PLIES:
        raise LoadError(f"A game on the page has at most {MAX_PLIES:,} plies.")
    settings = (setting.partition("=") for setting in saved.set)
    return Line(
        game=names[saved.game],
        parameters={name.strip(): fields.read_value(value) for name, _, value in settings},
        position=saved.position,
        moves=saved.moves,
        side=1 if saved.person else 0,
    )


def _commented(moves: list[str], comments: dict[int, str]) -> list[MoveNode]:
    nodes = single_line(moves)
    for ply, node in enumerate(nodes):
        node.comment = comments.get(ply, "")
    return nodes


@router.job("/records/write", "quick")
def write(question: Download, replayer: Replayer) -> Written:
    """A game in its own format, such as PGN; or else as `outply play --resume` reads it."""
    require_open(question)
    replayer.end(question)
    start = replayer.start(question)
    nodes = question.nodes or _commented(question.moves, question.comments)
    with blaming("nodes"):
        end = replay_tree(nodes, start)
        if error := main_line(nodes)[-1].error:
            raise LoadError(error)
        if records := games.spec_of(start).records:
            text = records.write(nodes, question.tags, start, end)
            return Written(filename=f"{question.game}.{records.name.lower()}", text=text)
    settings = [f"{name}={value!r}" for name, value in question.parameters.items()]
    names = [node.name for node in main_line(nodes)[1:]]
    position, side, level = question.position, question.side, question.level
    saved = SavedGame(title_of(start), settings, position, side, level, names)
    return Written(filename=f"{question.game}.json", text=saved.text())
