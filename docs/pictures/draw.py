"""Draws the manual's pictures, into this folder or the one that is named."""

import sys
from pathlib import Path

import outply

folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
tree = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
pictures = {
    "minimax": outply.explain(tree, algorithm="minimax"),
    "alphabeta": outply.explain(tree),
    "deep-cut": outply.explain([5, [[[2, 9], 7], 8]]),
    "best-order": outply.explain(tree, order="best"),
    "costs": outply.costs("tictactoe", depth=6),
    "tictactoe": outply.explain(outply.load("tictactoe", "XO..O...X"), depth=2, order="best"),
}
for name, picture in pictures.items():
    picture.save(folder / f"{name}.svg")
