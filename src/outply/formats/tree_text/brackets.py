"""The parser of nested lists and dicts, as in JSON, Python or Lisp, and of a row of leaves."""

import re

from outply.errors import TreeError
from outply.formats.tree_text import descriptions, graph, odds
from outply.formats.tree_text.graph import Draft
from outply.formats.tree_text.tokens import Text, Token

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_ASSIGNMENT = re.compile(r"(?:(?:const|let|var) +)?(\w++) *+(?::[^=\n]*+)?=\s*+(?=[\[({])")

_CALL = re.compile(r"\w++\((?!(?:m(?:ax|in)|chance)\w*\)|h *=)", re.IGNORECASE)


def suits(text: Text) -> bool:
    start = len(text.plain) - len(text.plain.lstrip())
    named = _ASSIGNMENT.match(text.plain, start) or _CALL.match(text.plain, start)
    return text.plain[start] in _CLOSERS or bool(named)


def read(text: Text) -> list[Draft]:
    """The definitions. Of several assignments, each dict adds its nodes and each list is one."""
    found: list[tuple[str, Draft, bool]] = []
    reader = Reader(text)
    while not found or _ASSIGNMENT.match(text.plain, reader.next.at):
        if assignment := _ASSIGNMENT.match(text.plain, reader.next.at):
            reader.move_to(assignment.end())
        top = reader.item()
        found.append((assignment[1] if assignment else "", top, top is reader.last_dict))
        if reader.next.kind == ";":
            reader.take()
    if reader.next.kind != "end":
        hint = ""
        if reader.next.kind in (",", *_CLOSERS):
            hint = " (give one tree at a time, with one pair of brackets around all of it)"
        raise text.unexpected(reader.next, f"the end of the tree{hint}")
    tops: list[Draft] = []
    for name, top, is_dict in found:
        if is_dict and top.children:
            tops += top.children
        else:
            tops.append(top.named(name, top.place) if name and len(found) > 1 else top)
    below = (child for top in tops for child in top.children or ())
    if len(found) > 1 and not any(child.is_reference for child in below):
        raise text.blame(found[1][1].place, "expected one tree, but this is a second")
    return _with_estimates(tops)


def _with_estimates(tops: list[Draft]) -> list[Draft]:
    """One dict may give the nodes' children, and another their values."""
    parents = {top.name: top for top in tops if top.children and top.name}
    kept = []
    for top in tops:
        parent = parents.get(top.name or "")
        if top.children is None and parent is not None and parent.value is None:
            parent.value = top.value
        else:
            kept.append(top)
    return kept


def read_row(text: Text) -> list[Draft] | None:
    """The leaves, if the text starts with a number."""
    if not re.match(r"\s*+(?:[-+]?[.0-9\u221e]|[-+]?(?:inf|infinity|nan)\b)", text.plain, re.I):
        return None
    return Reader(text).items("end", leaves_only=True)


class Reader:
    def __init__(self, text: Text) -> None:
        self.last_dict: Draft | None = None
        self._was_dict = False
        self._text = text
        self._count = 0
        self._depth = 0
        self._tokens = text.tokens()
        self._next: Token | None = None

    def move_to(self, start: int, end: int | None = None) -> None:
        self._tokens, self._next = self._text.tokens(start, end), None

    @property
    def next(self) -> Token:
        if self._next is None:
            self._next = next(self._tokens)
        return self._next

    def take(self) -> Token:
        token, self._next = self.next, None
        return token

    def item(self, *, is_in_dict: bool = False) -> Draft:
        token = self.take()
        self._count += 1
        if self._count > 2 * graph.MAX_NODES:  # A node may be named once and defined once.
            raise self._text.blame(token.at, graph.TOO_LARGE)
        if token.kind == "number":
            is_key = is_in_dict and token.text.isdecimal()
            if self.next.kind == "%" or (self.next.kind == ":" and not is_key):
                return self._with_odds(token)
            return Draft(token.at, value=self._text.number(token))
        if token.kind == "name":
            if self.next.kind == "(" and _CALL.match(self._text.plain, token.at):
                return self.item().named(token.text, token.at)
            return Draft(token.at, token.text)
        if token.kind not in _CLOSERS:
            raise self._text.unexpected(token, "a number, a name or '['")
        self._depth += 1
        if self._depth > graph.MAX_DEPTH + 1:
            raise self._text.blame(token.at, graph.TOO_DEEP)
        children = self.items(_CLOSERS[token.kind], token)
        self._depth -= 1
        draft = Draft(token.at, children=children, is_tuple=token.kind == "(")
        if self._was_dict:
            entries = {child.label or child.name: child for child in children}
            if descriptions.is_description({x: y.children is not None for x, y in entries.items()}):
                return _described(token.at, entries)
            self.last_dict = draft
        return draft

    def _with_odds(self, token: Token) -> Draft:
        """As in `1/3: 6` or `25%: [1, 2]`."""
        share = odds.read(token.text + (self.take().text if self.next.kind == "%" else ""))
        if share is None or self.next.kind != ":":
            raise self._text.blame(token.at, "expected odds and a colon, as in 1/3: 6")
        self.take()
        if self.next.kind == "number":
            leaf = self.take()
            return Draft(leaf.at, value=self._text.number(leaf), odds=share)
        return self.item().with_odds(share)

    def items(
        self, closer: str, opener: Token | None = None, *, leaves_only: bool = False
    ) -> list[Draft]:
        """What stands before the closer, with commas between all of it or none."""
        found: list[Draft] = []
        has_commas: bool | None = None
        is_dict = False
        while self.next.kind != closer:
            if self.next.kind in ("end", *_CLOSERS.values()):
                raise self._unexpected(self._closing(closer, opener))
            if leaves_only and self.next.kind != "number":
                raise self._unexpected("a number (only leaves are numbers, so give a node a name)")
            draft = self.item(is_in_dict=closer == "}")
            is_dict = is_dict if found else closer == "}" and self.next.kind == ":"
            found.append(self._entry(draft) if is_dict else draft)
            if self.next.kind == "," and has_commas is not False:
                has_commas = True
                self.take()
            elif self.next.kind not in (closer, "end", *_CLOSERS.values()):
                if self.next.kind not in ("number", "name", ",", *_CLOSERS):
                    raise self._unexpected(f"',' or {self._closing(closer, opener)}")
                if self._starts_line():
                    continue
                if has_commas or self.next.kind == ",":
                    wanted = "commas between all the items or none (decimals take a point)"
                    raise self._unexpected(wanted)
                has_commas = False
        self.take()
        self._was_dict = is_dict
        if is_dict:
            graph.require_distinct(found, self._text.blame)
        return found

    def _starts_line(self) -> bool:
        at = self.next.at
        while at and self._text.plain[at - 1] in " \t":
            at -= 1
        return self._text.plain[at - 1] == "\n" and self.next.kind != ","

    def _entry(self, key: Draft) -> Draft:
        if not key.is_reference or not (key.name or "").strip():
            raise self._text.blame(key.place, "expected a node's name (a number needs quotes here)")
        if self.next.kind != ":":
            raise self._unexpected("':' after the name")
        self.take()
        return self.item().named(key.name or "", key.place)

    def _unexpected(self, wanted: str) -> TreeError:
        return self._text.unexpected(self.next, wanted)

    def _closing(self, closer: str, opener: Token | None) -> str:
        if opener is None:
            return "the end of the row"
        line, column = self._text.where(opener.at)
        return f"{closer!r} to close the {opener.text!r} at line {line}, column {column}"


def _described(at: int, entries: dict[str | None, Draft]) -> Draft:
    words = {key: each.name if each.is_reference else each.value for key, each in entries.items()}
    keys = "children", descriptions.value_key(words)
    children, value = (entries.get(key, Draft(at)) for key in keys)
    return descriptions.described(at, children, value, words)
