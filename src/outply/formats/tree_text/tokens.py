"""The tokenizer of tree text, with errors that point at a token."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from outply.errors import TreeError, excerpt, printable
from outply.formats.tree_text.graph import USE_RULES

MAX_CHARACTERS = 8_000_000
_MAX_DIGITS = 100
_SHOWN = 70

# What word processors, PDFs and East Asian keyboards put in place of plain characters.
_LOOKALIKES = str.maketrans(
    "\u2212\u2010\u2011\u2012\u2013\u2014\uff0d\uff0b\uff0c\uff1a\uff08\uff09\uff3b\uff3d"
    "\u2018\u2019\u201c\u201d\u200b\x1a",
    "-------+,:()[]''\"\"  ",
)
_COMMENT = r"""
    \#[^\n]* | //[^\n]* | /\*.*?(?:\*/|\Z) | \"\"\".*?\"\"\" | ```[^\n]*
  | ^import[ ]+[^\W\d][\w.]*+(?:[ ]+as[ ]+\w+|,[^\n]*)?[ ]*(?=[\n;\#]|\Z);?
  | ^from[ ][\w.]+[ ]import[ ][^\n]*
"""
_STRING = r""" "(?!"")(?:[^"\\\n]|\\.)*+" | (?<!\w)'(?:[^'\\\n]|\\.)*+' """
_NUMBER = r"""
    [-+]?(?:
        (?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?(?:/[0-9]++)?
      | (?:(?:math|np|numpy)\.)?(?:inf(?:inity)?|nan) | \u221e
      | float\([ ]*["'][-+]?(?:inf(?:inity)?|nan)["'][ ]*\)
    )(?![\w.]|[-+][\w.])
"""
_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
_HIDDEN = re.compile(f"({_STRING})|{_COMMENT}", _FLAGS)
_TOKEN = re.compile(
    rf"(?P<number>(?i:{_NUMBER})) | (?P<string>{_STRING}) | (?P<word>[-+]?[\w.](?:[\w.']|-(?!>))*+)"
    r"| (?P<mark>->|\S)",
    _FLAGS,
)
_DEFINES = re.compile(r" *(?::|=|->)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t"}


class Token(NamedTuple):
    kind: str
    """number, name, end, or the mark itself."""
    text: str
    at: int


class Text:
    def __init__(self, written: str) -> None:
        if len(written) > MAX_CHARACTERS:
            limit = f"A tree may be {MAX_CHARACTERS:,} characters long at most."
            raise TreeError(f"{limit} {USE_RULES}.")
        self._written = re.sub("\r\n?|[\x85\u2028]", "\n", written.replace("\ufeff", ""))
        self.plain = _HIDDEN.sub(_blanked, self._written.translate(_LOOKALIKES))
        """The same length as what was written, with spaces in place of comments."""
        if not self.plain.strip():
            raise self.blame(0, "there is no tree. Expected one such as [[3, 12, 8], [2, 4, 6]]")

    def comments(self) -> Iterator[tuple[int, str]]:
        """Each with its place."""
        found = _HIDDEN.finditer(self._written.translate(_LOOKALIKES))
        return ((x.start(), self._written[x.start() : x.end()]) for x in found if not x[1])

    def tokens(self, start: int = 0, end: int | None = None) -> Iterator[Token]:
        """Every token, and then the end for ever."""
        end = len(self.plain) if end is None else end
        last = start
        for found in _TOKEN.finditer(self.plain, start, end):
            text, last = found[0], found.end()
            if found.lastgroup == "string":
                yield Token("name", self._unquoted(found.start(), last), found.start())
            elif found.lastgroup == "word":
                if re.match(r"[-+.0-9]", text):
                    raise self.blame(found.start(), f"expected a number, but found {excerpt(text)}")
                yield Token("name", text, found.start())
            elif text.isalpha() and _DEFINES.match(self.plain, last, end):
                yield Token("name", text, found.start())  # Such as a node that is called inf.
            else:
                yield Token("number" if found.lastgroup == "number" else text, text, found.start())
        while True:
            yield Token("end", "", last)

    def _unquoted(self, start: int, end: int) -> str:
        def meaning(found: re.Match[str]) -> str:
            code = found[1]
            return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)

        text = _ESCAPE.sub(meaning, self._written[start + 1 : end - 1])
        # JSON writes a character beyond 16 bits as two escapes.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def number(self, token: Token) -> float:
        text = token.text.lower()
        if "nan" in text:
            raise self.blame(
                token.at,
                "NaN is neither above nor below a value. Expected a number, or a name in quotes",
            )
        if "inf" in text or "\u221e" in text:
            return -math.inf if text.count("-") == 1 else math.inf
        if len(text) > _MAX_DIGITS:
            raise self.blame(token.at, f"expected a number of {_MAX_DIGITS} digits at most")
        if re.fullmatch("0[0-9]{2}", text):
            raise self.blame(token.at, "expected a number without a comma between its thousands")
        top, _, bottom = text.partition("/")
        if bottom and not int(bottom):
            raise self.blame(token.at, "expected a number, but this divides by zero")
        value = int(top) if top.lstrip("+-").isdigit() else float(top)
        return value / int(bottom) if bottom else value

    def unexpected(self, token: Token, wanted: str) -> TreeError:
        found = "the end" if token.kind == "end" else excerpt(token.text)
        if token.kind in ("'", '"'):
            found = "a quote that is not closed"
        return self.blame(token.at, f"expected {wanted}, but found {found}")

    def where(self, at: int) -> tuple[int, int]:
        return self._written.count("\n", 0, at) + 1, at - self._written.rfind("\n", 0, at)

    def blame(self, at: int, problem: str) -> TreeError:
        line, column = self.where(at)
        start = at - min(column - 1, _SHOWN // 2)
        shown = self._written[start : start + _SHOWN].partition("\n")[0].replace("\t", " ")
        caret = " " * len(printable(shown[: at - start])) + "^"
        stop = "" if problem.endswith(("?", ".")) else "."
        quoted = f"\n    {printable(shown)}\n    {caret}" if shown.strip() else ""
        return TreeError(f"Line {line}, column {column}: {problem}{stop}{quoted}")


def _blanked(found: re.Match[str]) -> str:
    return found[0] if found[1] else re.sub(r"[^\n]", " ", found[0])
