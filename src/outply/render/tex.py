"""LaTeX: text that stays text, and our SVG pictures as TikZ."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from outply.errors import LimitError, printable
from outply.render.svg import COLOURS, MONOSPACE

MAX_SHAPES = 8000
"""A picture must fit in TeX's memory."""
_MOST_POINTS, _POINTS_PER_PIXEL = (480, 560), 0.7
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_LETTERS = dict(zip("ßæÆœŒøØłŁ\u0131", ["ss", "ae", "AE", "oe", "OE", *"oOlLi"], strict=True))
_MATHEMATICS = {
    "α": r"\alpha",
    "β": r"\beta",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "−": "-",
    "×": r"\times",
    "✂": r"\times",
    "·": r"\cdot",
    "…": r"\ldots",
    "±": r"\pm",
    "√": r"\surd",
    "▲": r"\bigtriangleup",
    "▼": r"\bigtriangledown",
    "<": "<",
    ">": ">",
    "|": "|",
    "\\": r"\backslash",
    "{": r"\{",
    "}": r"\}",
    "~": r"\sim",
}
_SPELLINGS = {
    **{letter: rf"\{letter}" for letter in "#%&_"},
    **{letter: rf"\{name}{{}}" for letter, name in _LETTERS.items()},
    **{letter: rf"\ensuremath{{{{{name}}}}}" for letter, name in _MATHEMATICS.items()},
    # Braces keep these from joining into a dash or a quote, or from being read as an option.
    **{letter: f"{{{letter}}}" for letter in "-[]`'*"},
    "^": r"\^{}",
    "$": r"\symbol{36}",
    '"': r"\texttt{\symbol{34}}",
    "\u2019": "{'}",
    " ": r"\ ",
}


def escaped(text: str) -> str:
    return "".join(map(_spelled, unicodedata.normalize("NFC", printable(text))))


def _spelled(letter: str) -> str:
    if letter in _SPELLINGS or letter.isascii():
        return _SPELLINGS.get(letter, letter)
    parts = unicodedata.normalize("NFD", letter)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    # pdfLaTeX has no font for it, and would stop. XeLaTeX and LuaLaTeX may have one.
    simpler = unicodedata.normalize("NFC", parts[:-1]) or {"đ": "d", "Đ": "D"}.get(letter, "")
    nearest = _spelled(simpler) if len(simpler) == 1 else ""
    nearest = nearest if "U+" not in nearest and nearest else f"[U+{ord(letter):04X}]"
    return rf"\ifdefined\Umathchar {letter}\else{{{nearest}}}\fi{{}}"


def document(body: Iterable[str]) -> str:
    head = r"""\documentclass{article}
\usepackage[a4paper,margin=20mm]{geometry}
\usepackage{tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\pagestyle{empty}
\begin{document}"""
    return "\n\n".join([head, *body, r"\end{document}"])


class _Frame(NamedTuple):
    """Where an element's own origin lies on the page, in points, and how it is drawn there."""

    x: float
    y: float
    scale: float
    opacity: float

    def point(self, x: float | str, y: float | str) -> str:
        return f"({self.x + float(x) * self.scale:.2f},{-self.y - float(y) * self.scale:.2f})"

    def length(self, pixels: float | str) -> str:
        return f"{float(pixels) * self.scale:.2f}pt"

    def inside(self, element: ElementTree.Element) -> "_Frame":
        x, y, scale = self.x, self.y, self.scale
        for name, first, second in re.findall(
            r"(\w+)\((\S+) ?(\S*)\)", element.get("transform", "")
        ):
            if name == "scale":
                scale *= float(first)
            else:
                x, y = x + float(first) * scale, y + float(second) * scale
        return _Frame(x, y, scale, self.opacity * float(element.get("opacity", 1)))

    def colour(self, code: str | None) -> str:
        name = next((name for name, known in COLOURS.items() if known == code), None)
        share = f"!{round(100 * self.opacity)}" * (self.opacity < 1)
        return f"outply{name}{share}" if name else "none"


def picture(svg: str, most_height: float = _MOST_POINTS[1]) -> str:
    """It is made smaller if it would not fit on a page."""
    root = ElementTree.fromstring(svg)
    if sum(1 for _ in root.iter()) > MAX_SHAPES:
        raise LimitError(f"A TikZ picture holds {MAX_SHAPES:,} shapes. Fold this one, or use svg.")
    wide, high = float(root.attrib["width"]), float(root.attrib["height"])
    frame = _Frame(0, 0, min(_POINTS_PER_PIXEL, _MOST_POINTS[0] / wide, most_height / high), 1)
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=1pt, inner sep=0pt, font=\normalfont\sffamily"
        r"\fontsize{10}{10}\selectfont]",
        *(rf"\definecolor{{outply{x}}}{{HTML}}{{{y[1:].upper()}}}" for x, y in COLOURS.items()),
        rf"\useasboundingbox (0,0) rectangle {frame.point(wide, high)};",
        *(line for element in root[2:] for line in _commands(element, frame)),  # Not its paper.
    ]
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _commands(element: ElementTree.Element, outer: _Frame) -> Iterator[str]:
    frame, tag, get = outer.inside(element), element.tag.partition("}")[2], element.get
    if tag == "g":
        yield from (line for child in element for line in _commands(child, frame))
    elif tag == "text":
        anchor = "base west" if get("text-anchor") == "start" else "base"
        size = float(get("font-size", 10)) * frame.scale / 10
        face = r"\bfseries " * bool(get("font-weight")) + r"\slshape " * bool(get("font-style"))
        face = r"\ttfamily " if get("font-family") == MONOSPACE else face
        looks = f"anchor={anchor}, scale={size:.3f}, text={frame.colour(get('fill'))}"
        place = frame.point(get("x", 0), get("y", 0))
        yield rf"\node[{looks}] at {place} {{{face}{escaped(element.text or '')}}};"
    else:
        looks = f"fill={frame.colour(get('fill'))}, draw={frame.colour(get('stroke'))}"
        looks += f", line width={frame.length(get('stroke-width', 1))}"
        if dashes := get("stroke-dasharray"):
            looks += ", dash pattern=on {} off {}".format(*map(frame.length, dashes.split()))
        if radius := get("rx"):
            looks += f", rounded corners={frame.length(radius)}"
        yield rf"\path[{looks}] {_outline(tag, element, frame)};"


def _outline(tag: str, element: ElementTree.Element, frame: _Frame) -> str:
    get = element.get
    if tag == "circle":
        centre = frame.point(get("cx", 0), get("cy", 0))
        return f"{centre} circle[radius={frame.length(get('r', 0))}]"
    if tag == "rect":
        x, y, wide, high = (float(get(name, 0)) for name in ("x", "y", "width", "height"))
        return f"{frame.point(x, y)} rectangle {frame.point(x + wide, y + high)}"
    parts, x, y = [], 0.0, 0.0
    for command, text in re.findall(r"([MLHVhvQZ])([^MLHVhvQZ]*)", get("d", "")):
        *bend, last = [0.0, *map(float, text.split())]
        moves = {"H": (last, y), "V": (x, last), "h": (x + last, y), "v": (x, y + last)}
        x, y = moves.get(command) or (bend[-1] if bend else 0, last)
        joint = f".. controls {frame.point(*bend[1:3])} .. " if command == "Q" else "-- "
        parts.append("-- cycle" if command == "Z" else joint * (command != "M") + frame.point(x, y))
    return " ".join(parts)
