"""SVG elements, colours and text metrics.

Slide programs ignore style sheets, so looks are attributes. Classes are for the page's dark theme.
"""

import functools
import textwrap
from html import escape

FONT = "'Segoe UI', 'Helvetica Neue', Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
MONOSPACE = "Consolas, Menlo, 'DejaVu Sans Mono', monospace"
BOLD = 'font-weight="bold"'
COLOURS = {
    "ink": "#1c2330",
    "soft": "#566072",
    "rule": "#8b94a3",
    "paper": "#ffffff",
    "tint": "#f2f4f7",
    "max": "#cfe3fb",
    "min": "#fde0c2",
    "best": "#0b6e4f",
    "cut": "#c0262d",
    "first": "#1659b5",
    "second": "#b35400",
}
_NARROW, _WIDE = " .,:;'|!il[]()", "\u2212+×≤≥=<>∞#%@&~^mwMW"


@functools.lru_cache(maxsize=8192)
def width(text: str, size: float) -> float:
    """At least the width of bold text in the usual fonts. Which one a viewer has is not known."""

    def ems(letter: str) -> float:
        if letter in _NARROW:
            return 0.36
        if letter.isascii() and letter not in _WIDE:
            return 0.62 if letter.isdigit() or letter.islower() else 0.8
        return 0.8 if letter in "\u2212+×≤≥∞αβ" else 1.15

    return round(size * sum(map(ems, text)))


def wrapped(text: str, size: float, room: float) -> list[str]:
    return textwrap.wrap(text, max(int(len(text) * room / max(width(text, size), 1)), 20))


def paint(fill: str | None = None, stroke: str | None = None, role: str = "") -> str:
    classes = [role, fill and f"f-{fill}", stroke and f"s-{stroke}"]
    outline = f' stroke="{COLOURS[stroke]}"' if stroke else ""
    filling = COLOURS[fill] if fill else "none"
    return f'class="{" ".join(filter(None, classes))}" fill="{filling}"{outline}'


def text(
    content: str,
    x: float,
    y: float,
    size: float,
    colour: str = "ink",
    extra: str = "",
    role: str = "",
) -> str:
    """Text whose line is centred on y. It is centred on x too, unless `extra` says otherwise."""
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" {paint(colour, role=role)}'
        f"{' ' * bool(extra)}{extra}>{escape(content, quote=False)}</text>"
    )


def box(top: float, wide: float, high: float, looks: str, radius: float = 4) -> str:
    """A rectangle centred on x = 0."""
    return (
        f'<rect x="{-wide / 2:g}" y="{top:g}" width="{wide:g}" height="{high:g}" rx="{radius:g}" '
        f"{looks}/>"
    )


def path(outline: str, looks: str) -> str:
    return f'<path d="{outline}" {looks}/>'


def moved(x: float, y: float, content: str, extra: str = "") -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})"{" " * bool(extra)}{extra}>{content}</g>'


def document(wide: float, high: float, title: str, content: list[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide:.0f}" height="{high:.0f}" '
        f'viewBox="0 0 {wide:.0f} {high:.0f}" font-family="{FONT}" text-anchor="middle" role="img">'
    )
    paper = f'<rect width="100%" height="100%" {paint("paper")}/>'
    return "\n".join([opening, f"<title>{escape(title)}</title>", paper, *content, "</svg>"])
