"""A tournament's cross table: each pair's score, and each player's rating with its range."""

import dataclasses
import os
from collections.abc import Callable
from dataclasses import dataclass

from outply.arena import ratings
from outply.arena.seating import Seating
from outply.arena.standings import Standings, Tally, expected_score
from outply.core import files
from outply.errors import printable
from outply.formats import spreadsheet
from outply.formats.record import Outcome

_MOST_COLUMNS = 16
"""For more players, the printed table leaves out the scores of the pairs."""


@dataclass(frozen=True, kw_only=True)
class Row:
    rank: int
    name: str
    rating: float
    """In Elo, above the mean of all the players."""
    rating_range: tuple[float, float]
    points: float
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    first_forfeit: str | None
    """What it did."""
    against: list[float | None]
    """Its points against each player, in the order of the rows."""


class CrossTable:
    """It prints as a table, with the best player first."""

    def __init__(
        self,
        names: list[str],
        unfit: list[tuple[str, str]],
        planned: int,
        tally_for: Callable[[tuple[str, str]], Tally],
        seating: Seating,
    ) -> None:
        self._seating = seating
        self.names, self.planned, self.games = names, planned, 0
        self.absent = dict(unfit)
        """The agents that could not be loaded, each with the reason."""
        self._tally_for = tally_for
        self._tallies: dict[tuple[int, int], Tally] = {}
        self._first_forfeits: dict[int, tuple[tuple[int, ...], str]] = {}

    def add(self, places: tuple[int, ...], number: int, outcome: Outcome) -> None:
        self.games += 1
        self._tally((places[0], places[1])).add(number, outcome)
        if outcome.is_forfeit:
            loser = places[self._seating.culprit(number, outcome.utility)]
            what = outcome.reason.removeprefix(f"{self.names[loser]} ") or outcome.termination
            forfeit = (number, *places), what
            self._first_forfeits[loser] = min(self._first_forfeits.get(loser, forfeit), forfeit)

    def _tally(self, places: tuple[int, int]) -> Tally:
        if places not in self._tallies:
            rivals = " and ".join(self.names[places[1] : places[1] + self._seating.rivals])
            self._tallies[places] = self._tally_for((self.names[places[0]], rivals))
        return self._tallies[places]

    def between(self, one: int, other: int) -> Standings:
        """Of two players, by their places in `names`, the lesser first."""
        return self._tally((one, other)).standings()

    @property
    def rows(self) -> list[Row]:
        count = len(self.names)
        records: list[dict[int, tuple[int, ...]]] = [{} for _ in range(count)]
        meetings = []
        for one, other in sorted(self._tallies):
            if (pair := self.between(one, other)).games:
                records[one][other] = pair.wins, pair.draws, pair.losses, pair.forfeits[0]
                records[other][one] = pair.losses, pair.draws, pair.wins, pair.forfeits[1]
                meetings.append(ratings.Meeting(one, other, pair.games, expected_score(pair.elo)))
        rated = [(round(x, 1) + 0.0, round(y, 1)) for x, y in ratings.fit(count, meetings)]
        order = sorted(range(count), key=lambda place: -rated[place][0])

        def row(place: int) -> Row:
            (rating, doubt), own = rated[place], records[place]
            wins, draws, losses, forfeits = map(sum, zip((0, 0, 0, 0), *own.values(), strict=True))
            return Row(
                rank=1 + sum(other > rating for other, _ in rated),
                name=self.names[place],
                rating=rating,
                rating_range=(round(rating - doubt, 1), round(rating + doubt, 1)),
                points=wins + draws / 2,
                games=wins + draws + losses,
                wins=wins,
                draws=draws,
                losses=losses,
                forfeits=forfeits,
                first_forfeit=self._first_forfeits.get(place, (None, None))[1],
                against=[own[x][0] + own[x][1] / 2 if x in own else None for x in order],
            )

        return list(map(row, order))

    def __str__(self) -> str:
        rows = self.rows
        shown = range(len(rows) if len(rows) <= _MOST_COLUMNS else 0)
        table = [["", "Player", "Elo", "95%", "Points", "Games", *(str(x + 1) for x in shown)]]
        for place, row in enumerate(rows, 1):
            doubt = f"{row.rating_range[0]:+.0f} to {row.rating_range[1]:+.0f}"
            cells = ("." if row.against[x] is None else f"{row.against[x]:g}" for x in shown)
            score = f"{row.rating:+.0f}", doubt, f"{row.points:g}", str(row.games)
            table.append([str(place), printable(row.name), *score, *cells])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join(
                x.ljust(widths[at]) if at == 1 else x.rjust(widths[at])
                for at, x in enumerate(cells)
            )
            for cells in table
        ]
        notes = [
            f"{row.name} forfeited {row.forfeits}. The first time, it {row.first_forfeit}"
            for row in rows
            if row.forfeits
        ]
        notes += (
            f"{name} did not play. {' '.join(why.split())}" for name, why in self.absent.items()
        )
        return "\n".join([*lines, *[""] * bool(notes), *map(printable, notes)])

    __repr__ = __str__

    def json(self) -> str:
        players = [dataclasses.asdict(row) for row in self.rows]
        progress = {"games": self.games, "complete": self.games >= self.planned}
        return files.to_json({"players": players, "absent": self.absent, **progress})

    def csv(self) -> str:
        rows, counts = self.rows, ("points", "games", "wins", "draws", "losses", "forfeits")
        headings = "rank", "name", "rating", "low", "high", *counts, "note"
        table: list[list[object]] = [[*headings, *(row.name for row in rows)]]
        for row in rows:
            score = row.rating, *row.rating_range, *(getattr(row, name) for name in counts)
            table.append([row.rank, row.name, *score, row.first_forfeit, *row.against])
        table += ([None, name, *[None] * 9, why] for name, why in self.absent.items())
        return spreadsheet.to_csv(table)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to .csv, .json or .txt."""
        text: str = getattr(self, method_for(path))()
        files.write_text(path, text if text.endswith("\n") else text + "\n")


def method_for(path: str | os.PathLike[str]) -> str:
    methods = {".csv": "csv", ".json": "json", ".txt": "__str__"}
    return methods[files.suffix_among(path, *methods)]
