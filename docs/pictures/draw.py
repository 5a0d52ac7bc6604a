"""Draws the manual's pictures, into this folder or the one that is named."""

import sys
import tempfile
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
    "chance": outply.explain("[4, chance(1/4: 12, 3/4: [8, 2])]"),
    "kuhn": outply.explain(outply.load("kuhn", "Q")),
    "mcts": outply.explain(outply.load("tictactoe", "XO..O...X"), algorithm="mcts", nodes=12),
}
for name, picture in pictures.items():
    picture.save(folder / f"{name}.svg")

# Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
OPERA = """e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5
Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8# 1-0"""
with tempfile.TemporaryDirectory() as scratch:
    path = Path(scratch) / "opera.pgn"
    path.write_text(f'[White "Morphy"]\n[Black "Allies"]\n\n{OPERA}')
    (game,) = outply.analyze(path, nodes=20_000)
(folder / "course.svg").write_text(game.svg() + "\n", encoding="utf-8")
