"""A clickable board as a picture that stands alone, for a notebook or a file."""

from html import escape
from typing import Any

from outply.render import svg
from outply.render.board import Board

_FILLS = {
    "light": "#e6edf2",
    "dark": "#8fa8bd",
    "alarm": "#e8837d",
    "wood": "#e3c48a",
    "tray": "#b69d6e",
    "odd": "#9c6233",
    "even": "#c4a068",
    "white": "#ffffff",
    "black": "#232934",
}
"""As in the web app's board.css. Slide programs ignore style sheets, so looks are attributes."""
_STROKES = {"white": "#14181f", "black": "#14181f", "rule": "#3b2f1a"}


def picture(board: Board[Any], title: str, caption: str = "") -> str:
    drawing = board.drawing([], [])
    wide, high = drawing["width"], drawing["height"]
    parts = [_element(**shape) for shape in drawing["shapes"]]
    parts += (
        f'<circle cx="{cell["x"]:g}" cy="{cell["y"]:g}" r="8" fill="#f28c05"/>'
        for cell in drawing["cells"]
        if cell["id"] in drawing["last"]
    )
    if caption:
        parts.append(svg.text(caption, wide / 2, high + 12, 13))
    return svg.document(wide, high + 24 * bool(caption), title, parts)


def _element(tag: str, attributes: dict[str, Any], text: str) -> str:
    look = attributes["class"].split()[0]
    fill = _FILLS["white"] if look == "on-black" else _FILLS.get(look, _FILLS["black"])
    attributes = attributes | {"fill": fill, "stroke": _STROKES.get(look, "none")}
    if tag == "text":
        attributes["dy"] = "0.35em"  # Centres the line on y.
    written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"<{tag} {written}>{escape(text)}</{tag}>"
