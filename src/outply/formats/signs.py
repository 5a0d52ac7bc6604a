"""The formats that one line gives away."""

import re

PRAGMAS = (
    "#character-encoding ",
    "#title ",
    "#description ",
    "#id ",
    "#lexicon ",
    "#player",
    "#cgp ",
)
"""GCG begins with one of these, which is no comment."""
_SIGNS = {
    "PBN": r"\[\s*deal\b",
    "GCG": r"#player[12]\s|>[^:\n]{1,99}:.{1,99}[-+]\d+\s+-?\d+[ \t]*$",
}


def format_of(text: str) -> str | None:
    flags = re.IGNORECASE | re.MULTILINE
    return next(
        (x for x, sign in _SIGNS.items() if re.search(rf"^[ \t]*+(?:{sign})", text, flags)), None
    )
