"""The board as text."""

from outply.games.chess.fen import letter_at
from outply.games.chess.rules import Rules


def rows(state: Rules) -> list[str]:
    """From the eighth rank down."""
    ranks = reversed(range(8))
    return [" ".join(letter_at(state, 8 * rank + file) for file in range(8)) for rank in ranks]


def text(state: Rules) -> str:
    labelled = (f"{8 - place}  {row}" for place, row in enumerate(rows(state)))
    return "\n".join([*labelled, "   a b c d e f g h"])
