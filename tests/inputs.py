"""Games, positions and names that tests in several folders use."""

from conftest import ROOT

import outply

NIM = """
    import outply

    class Nim(outply.Game):
        heaps: list[int] = [3, 4, 5]

        def moves(self):
            return [(h, n) for h in range(3) for n in range(1, self.heaps[h] + 1)]

        def play(self, move):
            h, n = move
            self.heaps[h] -= n
            self.turn = 1 - self.turn

        def is_over(self):
            return sum(self.heaps) == 0

        def utility(self):
            return 1 if self.turn == 1 else -1
"""
DOZEN = [
    f"{path}:Losing" if path.stem == "inherited_gomoku" else str(path)
    for path in sorted((ROOT / "tests" / "dozen").glob("*.py"))
]
NAMES = ["<script>", "[bold]x[/]", "</script><b>", 'q"&\\N', "{{script}}", "\x1b[31mred", "漢字"]
HOSTILE = {"root": NAMES, **{name: [1, 2] for name in NAMES}}
KO = "B2 C2 C1 D1 C3 D3 pass E2 D2"
WALLS = "B=E1,E2,E3,E4,E5,E6,E7,E8,E9,D2,D5,D8,B2,B5,B8,J5"
WALLS += " W=F1,F2,F3,F4,F5,F6,F7,F8,F9,H2,H4,H5,H6,H8,A9"


def go(position=None, **parameters):
    return outply.load("go", position, **parameters)
