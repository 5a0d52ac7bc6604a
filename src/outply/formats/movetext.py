"""The tokens of PGN and PDN, as programs and annotators write them."""

import re
from collections.abc import Mapping

_DRAWS = ("1/2-1/2", "1/2", "½-½", "½:½", "0.5-0.5")
RESULTS = {"1-0": "1-0", "1:0": "1-0", "0-1": "0-1", "0:1": "0-1"}
RESULTS |= dict.fromkeys(_DRAWS, _DRAWS[0])
PDN_RESULTS = RESULTS | {"2-0": "1-0", "0-2": "0-1", "1-1": "1/2-1/2", "0-0": "*"}
"""Each spelling, and the standard one."""

_GLYPHS = {
    1: "!",
    2: "?",
    3: "!! ‼",
    4: "?? ⁇",
    5: "!? ⁉",
    6: "?! ⁈",
    7: "□",
    10: "=",
    13: "∞ ~",
    14: "+= +/= \u2a72",
    15: "=+ =/+ \u2a71",
    16: "+/- ±",
    17: "-/+ ∓",
    18: "+-",
    19: "-+",
    20: "+--",
    21: "--+",
    146: "N TN",
}
NAGS = {mark: f"${number}" for number, marks in _GLYPHS.items() for mark in marks.split()}
FORCED = "$7"

SPELLING = str.maketrans("\u2010\u2011\u2013\u2014\u2212\\,", "-----  ")
"""Word processors change dashes, and forums add backslashes. It keeps a line's length."""

# The standard form comes first. In the other, quotes and backslashes were never escaped.
TAG = re.compile(r'\s*+\[\s*+([\w+#=:-]++)\s*+"((?:[^"\\]|\\.)*+|.*?)"\s*+\]')

_TOKEN = r"""\s*+(?:
        (?P<star>{star})
      | (?P<result>(?:{results})(?![\w/-])|\*)
      | (?P<null>--|Z0|@@@@|0000)(?![\w/+-])
      | (?P<number>\d++(?:\s*+[.…])++|(?!00)\d++(?=\s|$){bare_number}|[.…]++)
      | (?P<check>e\.p\.|(?:ep|ch|mate|[+#†‡]++)(?![\w/=-]))
      | (?P<mark>\$\d++|[!?]++|(?:T?N|RR|Δ|(?:[-+=/~]|[^\w\s\0-\x7f♔-♟…])++)(?!\w))
      | (?P<remark>[;{remark}])
      | (?P<sign>[{{()])
      | (?P<move>{move})
      | (?P<word>[^\s{{;()$!?{remark}]++|\S)
    )"""
# A move that is written as usual ends where its marks begin. Any other is a whole word.
_ALGEBRAIC_MOVE = r"""(?:
        [Pa-h][a-h1-8x:×-]{0,4}(?<=[a-h])[18](?:[=/]?[QRBNqrbn]|\([QRBN]\))
      | [\w♔-♟:×-]{0,5}[a-h][1-8]
      | [Oo0](?:-?[Oo0]){1,2}+
    )(?:\#|\+(?![-=/]))*+(?=T?N(?!\w)|\W|$)"""
_NUMERIC_MOVE = r"\d++(?:\s*+[-xX]\s*+\d++)++(?!\w)"

PROSE = re.compile(
    r"(?:by|red|(?!(?:[kqrbn]?[a-h]?x?[a-h].?|.x.|o+)\.?$)[^\W\d_]{2,})\.?", re.IGNORECASE
)
"""A plain word, and not a mistyped move such as Nf, Qhl or PxP."""


def _token(results: Mapping[str, str], **parts: str) -> re.Pattern[str]:
    return re.compile(_TOKEN.format(results="|".join(map(re.escape, results)), **parts), re.VERBOSE)


PGN_TOKEN = _token(RESULTS, star="(?!)", bare_number="", remark="", move=_ALGEBRAIC_MOVE)
PDN_TOKEN = _token(
    PDN_RESULTS,
    star=r"(?<=[\d!?])\*",
    bare_number=r"(?!\s*+[-xX]\s*+\d)",
    remark="%",
    move=_NUMERIC_MOVE,
)
