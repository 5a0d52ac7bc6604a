"""The public names are those on record, and a user's annotated game passes mypy."""

import surface

ANNOTATED = """
    from collections.abc import Iterator

    import outply


    class Nim(outply.Game):
        heaps: list[int] = [3, 4, 5]
        seen: outply.History = outply.History()
        player_names = ("Ann", "Bob")
        feature_weights = {"stones": 0.5}

        def moves(self) -> Iterator[tuple[int, int]]:
            for heap, size in enumerate(self.heaps):
                yield from ((heap, taken) for taken in range(1, size + 1))

        def play(self, move: tuple[int, int]) -> None:
            self.heaps[move[0]] -= move[1]
            self.turn = 1 - self.turn

        def is_over(self) -> bool:
            return not any(self.heaps)

        def utility(self) -> int:
            return 1 if self.turn else -1

        def features(self) -> list[int]:
            return [sum(self.heaps)]

        def table_key(self) -> tuple[int, ...]:
            return tuple(self.heaps)

        def move_name(self, move: tuple[int, int]) -> str:
            return f"{move[1]} from {move[0]}"


    result: outply.Result = outply.Engine(level=3).search(Nim(), seconds=0.1)
    later: Nim = Nim(heaps=[1, 2]).after(result.move)
    share: float = outply.match(later, "random", {"depth": 2}, games=2).score
    outply.solve(later, second=1)
"""


def test_the_public_surface_is_the_recorded_one():
    """A line may gain an optional part, but a released name must stay: see docs/contributing.md."""
    assert surface.lines() == surface.RECORD.read_text(encoding="utf-8").splitlines()


def test_mypy_passes_an_annotated_game_and_catches_its_one_slip(write, python):
    done = python("-m", "mypy", "--strict", write("my_game.py", ANNOTATED))
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 1 and 'Unexpected keyword argument "second"' in errors[0], done.stdout
