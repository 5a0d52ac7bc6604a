"""The syntax of the Smart Game Format. Nothing recurses, so any nesting reads and writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from outply.core.files import decode_text
from outply.errors import LoadError, excerpt

MAX_BYTES = 16 << 20
_START = re.compile(r"\(\s*+;")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]++)|\[((?:[^\\\]]++|\\.)*+)\]|(.)|$)", re.DOTALL)
_CHARSET = re.compile(rb"CA\s*\[\s*([\w.:-]{1,40})\s*\]")


@dataclass(eq=False, repr=False)
class Node:
    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    line: int = 0

    def text(self, name: str) -> str:
        return " ".join(self.properties.get(name, [""])[0].split())

    def main_line(self) -> Iterator["Node"]:
        node = self
        yield node
        while node.children:
            node = node.children[0]
            yield node


def is_sgf(text: str) -> bool:
    return text.lstrip("\ufeff \t\r\n").startswith("(")


def decode(data: bytes) -> str:
    """In the character set that the file names, unless it has since been saved as UTF-8."""
    named = _CHARSET.search(data)
    return decode_text(data, named[1].decode() if named else None)


def in_utf8(text: str) -> str:
    """One game's text, with a CA that is true of it once it is saved as UTF-8."""
    if text.isascii():
        return text
    text, count = re.subn(r"(?<![A-Z])CA\s*\[[^\]]*\]", "CA[UTF-8]", text, count=1)
    return text if count else _START.sub("(;CA[UTF-8]", text, count=1)


def parse(text: str) -> Iterator[tuple[int, Node | LoadError]]:
    """Each game's offset and root. A damaged one gives an error instead, and the next is read."""
    text, at, line = re.sub(r"\r\n?", "\n", text), 0, 1
    while start := _START.search(text, at):
        line += text.count("\n", at, start.start())
        game, at = _game(text, start.start(), line)
        yield start.start(), game
        if isinstance(game, LoadError):
            following = re.compile(r"\(\s*+;\s*+(?:GM|FF|CA|SZ|AP)\[").search(text, at)
            at = following.start() if following else len(text)
        line += text.count("\n", start.start(), at)


def first_game(text: str) -> Node:
    _, root = next(parse(text), (0, LoadError("line 1: no game starts here with (;.")))
    if isinstance(root, LoadError):
        raise root
    return root


def _game(text: str, at: int, line: int) -> tuple[Node | LoadError, int]:
    top = node = Node()
    forks: list[Node] = []
    name, last, counted = "", "", at
    while True:
        token = _TOKEN.match(text, at)
        assert token is not None
        sign, word, value, stray = token.groups()
        start = token.start(token.lastindex) - (value is not None) if token.lastindex else len(text)
        line, counted, at = line + text.count("\n", counted, start), start, token.end()
        kind = sign or ("name" if word else "value" if value is not None else stray or "end")
        if problem := _problem(last, kind, name, is_stray=bool(stray)):
            column = start - text.rfind("\n", 0, start)
            return LoadError(f"line {line}, column {column}: {problem}."), max(start, at - 1)
        if kind == "(":
            forks.append(node)
        elif kind == ")":
            node = forks.pop()
            if not forks:
                return top.children[0], at
        elif kind == ";":
            node.children.append(Node(line=line))
            node = node.children[-1]
        elif word:  # Old files spell names out, and only the capitals count.
            name = word.upper() if word.islower() else re.sub("[a-z]", "", word)
        else:
            plain = re.sub(r"\\(?:\n|(.))", r"\1", value, flags=re.DOTALL)
            node.properties.setdefault(name, []).append(plain)
        last = kind


def _problem(last: str, kind: str, name: str, *, is_stray: bool) -> str:
    if is_stray:
        return "this [ is never closed" if kind == "[" else f"{excerpt(kind)} does not belong here"
    if kind == "end":
        return "the file ends before the game's last )"
    if last == "name" and kind != "value":
        return f"{excerpt(name)} has no value in [ ]"
    if kind == "value" and last not in ("name", "value"):
        return "this value has no name"
    if (last == "(" and kind != ";") or (last == ")" and kind not in "()"):
        return "a variation must start with (;"
    return ""


def write(root: Node) -> str:
    parts, waiting = [], list[Node | str]([")", root, "("])
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        parts.append(";" if parts[-1].endswith("(") else "\n;")
        for name, values in node.properties.items():
            parts += [name, *("[" + re.sub(r"[\\\]]", r"\\\g<0>", each) + "]" for each in values)]
        for child in reversed(node.children):
            waiting += [")", child, "\n("] if node.children[1:] else [child]
    return "".join(parts) + "\n"
