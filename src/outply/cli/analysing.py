"""The `analyze` command."""

import contextlib
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

import outply
from outply import games
from outply.cli import arguments as a
from outply.cli.console import INTERRUPTED, Progress, complain, say
from outply.core import files
from outply.errors import OptionError

if TYPE_CHECKING:
    from outply.analysis.findings import Finding

app = typer.Typer()


@app.command()
@a.search_flags(only=("depth", "nodes", "threads", "memory_mb", "tables"))
def analyze(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="PGN, EPD, PDN, SGF, PBN, GCG, or a match's record."),
    ],
    game: Annotated[
        str | None, typer.Option(metavar="GAME", help="The rules, for a match of your own game.")
    ] = None,
    output: Annotated[Path | None, a.output("Write the record, with annotations.")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plot each game as SVG: FILE, FILE-2 and so on."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep answers here, and skip those it has.")
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(help="For each position: 0.1 in a game and 1 in a suite, by default."),
    ] = None,
    parameters: a.Parameters = None,
    as_json: a.Json = False,
) -> None:
    """Give each move's value and mark the blunders, or score a suite of test positions."""
    named = [path.resolve() for path in (file, output, plot, resume) if path]
    if len(set(named)) < len(named):
        raise OptionError("The file to read, --output, --plot and --resume must all differ.")
    if plot and plot.suffix.lower() != ".svg":
        raise OptionError(f"--plot writes SVG, so name the file {plot.with_suffix('.svg')}.")
    if parameters and not game:
        game = (games.spec_for_suffix(file.suffix) or games.spec_using("PGN")).name
    state = a.load_state(game, None, None, parameters) if game else None
    answers, is_complete = sys.stdout, False
    with contextlib.ExitStack() as stack:
        annotated = stack.enter_context(files.replacing(output)) if output else None
        report = _Report(annotated, plot, as_json=as_json)
        with Progress("reading") as progress, contextlib.suppress(KeyboardInterrupt):
            options: dict[str, Any] = {
                name: each for name, each in a.search_options(context).items() if each is not None
            }
            for finding in outply.analyze(
                file, state, resume=resume, progress=progress.show, **options
            ):
                with contextlib.redirect_stdout(answers):
                    report.add(finding)
            is_complete = True
        report.finish(is_complete=is_complete)
        if not is_complete and not report.games:
            raise typer.Exit(INTERRUPTED)  # Leaves an earlier --output as it was.
        if output and not report.games:
            raise OptionError(f"No game was analysed, so {output} was not written.")
    raise typer.Exit(INTERRUPTED if not is_complete else 2 if report.errors else 0)


class _Report:
    """Each finding is written out as it comes, and none is kept."""

    def __init__(self, annotated: IO[bytes] | None, plot: Path | None, *, as_json: bool) -> None:
        self._annotated, self._plot, self._as_json = annotated, plot, as_json
        self.games = self.errors = self._count = self._asked = self._solved = 0

    def add(self, finding: "Finding") -> None:
        from outply.analysis.findings import GameAnalysis, Unreadable

        if isinstance(finding, Unreadable):
            self.errors += 1
            complain(f"Error: {finding}")
        elif isinstance(finding, GameAnalysis | games.Review):
            self.games += 1
            if self._annotated is not None:
                self._annotated.write(finding.annotated().encode("utf-8", "backslashreplace"))
            if self._plot is not None:
                if not isinstance(finding, GameAnalysis):
                    raise OptionError("This file's games have no course for --plot to draw.")
                suffix = f"-{finding.number}" if finding.number > 1 else ""
                files.write_text(self._plot.with_stem(self._plot.stem + suffix), finding.svg())
        elif self._annotated is not None or self._plot is not None:
            raise OptionError(
                "--output and --plot are for games, and this is a suite of positions."
            )
        elif finding.solved is not None:
            self._asked, self._solved = self._asked + 1, self._solved + finding.solved
        if self._as_json:
            print(
                ", " if self._count else '{"results": [',
                finding.json(),
                sep="",
                end="",
            )
        elif not isinstance(finding, Unreadable):
            say(
                f"{finding}\n" if isinstance(finding, games.Review | GameAnalysis) else str(finding)
            )
        self._count += 1

    def finish(self, *, is_complete: bool) -> None:
        if self._as_json:
            rest = files.to_json(
                {"solved": self._solved, "asked": self._asked, "complete": is_complete}
            )
            say(("" if self._count else '{"results": [') + "], " + rest[1:])
        elif self._asked:
            say(f"Solved {self._solved} of {self._asked} ({self._solved / self._asked:.1%}).")
        if self.errors and self.games and self._annotated is not None:
            complain(f"The output leaves out what could not be read: {self.errors} of the games.")
        if not is_complete:
            complain("Stopped. With --resume FILE, an analysis can carry on.")
