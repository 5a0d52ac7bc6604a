"""The syntax of Portable Bridge Notation: boards, which are tags with some text after each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

MAX_BOARD_LENGTH = 1 << 20
TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^"\\\n]|\\.)*+)"\s*\]')
_LOOSE_TAG = r"""\[\s*+(\w++)(?:\s++[“”']?([^][“”"]{0,300}?)[“”']?\s*\])?"""
"""Its quotes are curly or missing. Without its second group, it is beyond reading."""
_PIECE = re.compile(rf"{TAG.pattern}|{_LOOSE_TAG}|\{{[^}}]*+\}}?|;.*|\[|[^\[{{;]++")
_BAD_TAG = 'line {}: a tag is written as [Name "value"].'
_WORD = re.compile(r"\{[^}]*+\}?|;.*|^%.*|=\d+=|[^\s{;,=]+", re.MULTILINE)
_OPENING = re.compile(r'\s*\[\s*(event|deal)\s*"', re.IGNORECASE)
_ONCE = "event", "board", "deal"


@dataclass
class Section:
    name: str
    """In lower case."""
    value: str
    line: int
    head: str
    """The tag as it was written."""
    parts: list[str] = field(default_factory=list)
    """What follows it, as far as the next tag."""
    damage: str | None = None
    follows_a_gap: bool = False
    offset: int = 0

    @property
    def text(self) -> str:
        return self.head + "".join(self.parts)

    def words(self) -> Iterator[tuple[int, str]]:
        """Each with its line. A comment is one word."""
        body, line, done = "".join(self.parts), self.line, 0
        for found in _WORD.finditer(body):
            line, done = line + body.count("\n", done, found.start()), found.start()
            yield line, found[0]


Board = list[Section]


def boards(lines: Iterable[str]) -> Iterator[Board]:
    """People leave out the blank lines between boards, or add some, so repeated tags part them."""
    board, names, earlier = Board(), set[str](), dict[str, Section]()
    for section in _sections(lines):
        is_repeated = section.name in names and section.name != "note"
        if is_repeated and (section.follows_a_gap or section.name in _ONCE):
            dealt = next((at for at, x in enumerate(board) if x.name == "deal"), len(board))
            gaps = (at for at, x in enumerate([*board, section]) if x.follows_a_gap and at > dealt)
            end = max(gaps, default=len(board))
            yield _inherited(board[:end], earlier)
            board = board[end:]
            names = {each.name for each in board}
        board.append(section)
        names.add(section.name)
    if board:
        yield _inherited(board, earlier)


def _inherited(board: Board, earlier: dict[str, Section]) -> Board:
    """`#` stands for the last board's value, and `##` gives one to all the boards that follow."""
    for section in board:
        if section.value == "#" or section.value.startswith("##"):
            last = earlier.get(section.name)
            value = section.value[2:] or (last.value if last else "")
            section.head = tag(re.findall(r"\w+", section.head)[0], value).rstrip()
            if section.value != "#":
                earlier[f"##{section.name}"] = section
            section.value = value
        earlier[section.name] = section
    names = {each.name for each in board}
    lasting = (x for name, x in earlier.items() if name.startswith("##") and x.name not in names)
    return [*board, *(Section(x.name, x.value, x.line, x.head, ["\n"]) for x in lasting)]


def _sections(lines: Iterable[str]) -> Iterator[Section]:
    """Text before the first tag is passed over."""
    section, offset, opened, is_gap = Section("", "", 0, ""), 0, 0, False
    for number, line in enumerate(lines, 1):
        if opened and _OPENING.match(line):
            section.damage, opened = f"line {opened}: the comment is never closed.", 0
        start = 0
        if opened or line.startswith("%"):
            start = (opened and line.find("}") + 1) or len(line)
            opened *= "}" not in line
        else:
            is_gap |= not line.strip()
        section.parts.append(line[:start])
        for piece in _PIECE.finditer(line, start):
            if name := piece[1] or ((section.name or piece[4]) and piece[3]):
                yield from [section] * bool(section.name)
                value = re.sub(r'\\(["\\])', r"\1", piece[2] or piece[4] or "").strip()
                head = tag(name, value).rstrip() if piece[4] else piece[0]
                section = Section(name.lower(), value, number, head, follows_a_gap=is_gap)
                section.damage = None if piece[1] or piece[4] else _BAD_TAG.format(number)
                section.offset, is_gap = offset + piece.start(), False
                continue
            section.parts.append(piece[0])
            if piece[0] == "[" and section.name:
                section.damage = _BAD_TAG.format(number)
            elif piece[0].startswith("{") and not piece[0].endswith("}"):
                opened = number
        section.parts.append("\n")
        offset += len(line) + 1
        if offset - section.offset > MAX_BOARD_LENGTH and section.name:
            section.parts.clear()
            section.damage = f"line {section.line}: over 1 MiB of text follows this tag."
    if opened:
        section.damage = f"line {opened}: the comment is never closed."
    yield from [section] * bool(section.name)


def tag(name: str, value: object) -> str:
    text = " ".join(str(value).split())
    return f'[{name} "' + re.sub(r'"|\\(?!\d)', r"\\\g<0>", text) + '"]\n'


def comment(text: str) -> str:
    return "{" + "\n ".join(text.replace("}", ")").replace("[", "(").splitlines()) + "}"


def written(sections: Iterable[str]) -> str:
    return "".join(text.rstrip() + "\n" for text in sections) + "\n"
