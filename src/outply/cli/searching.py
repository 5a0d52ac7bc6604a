"""`best` and `solve` on one position."""

import contextlib
import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import outply
from outply import Game, Result
from outply.cli.console import Progress, complain, on_interrupt, say
from outply.core import hooks
from outply.core.files import to_json
from outply.core.game import has_secrets, title_of
from outply.engine import descriptions
from outply.engine.options import Options
from outply.runtime.options import DEFAULT_SECONDS

_VIEWS_SHOWN = 60


class Searcher:
    """An engine that shows its progress, and answers at once on Ctrl-C."""

    def __init__(self, options: Options, *, exact: bool, has_terminal: bool = True) -> None:
        self._has_terminal = has_terminal
        self.interrupted = self._is_quiet = False
        self.exact = exact
        self.options = options
        self._engine = outply.Engine(**options)

    def best(
        self,
        state: Game,
        label: str = "",
        moves: list[Any] | None = None,
        *,
        is_quiet: bool = False,
    ) -> Result:
        """A quiet search shows that it is at work, but not what it finds."""
        self._is_quiet = is_quiet
        with self._watched(state, label) as progress:
            return self._run(state, progress, label, {"moves": moves})

    def every_move(self, state: Game, label: str = "") -> list[Result]:
        """A result for each move, the best first. The moves share the time and the nodes."""
        moves = list(state.moves())
        seconds, nodes = self.options.get("seconds"), self.options.get("nodes")
        if not self.exact and (seconds, nodes, self.options.get("depth")) == (None, None, None):
            seconds = DEFAULT_SECONDS
        results, seed = [], self.options.get("seed")
        seed = seed or 0 if has_secrets(state) else seed  # All moves then meet the same guesses.
        with self._watched(state, label) as progress:
            for move in moves:
                share: Options = {
                    "moves": [move],
                    "seed": seed,
                    "seconds": seconds and seconds / len(moves),
                    "nodes": nodes and max(nodes // len(moves), 1),
                }
                results.append(
                    self._run(state, progress, f"{label}{hooks.move_name(state, move)}: ", share)
                )
                if self.interrupted:
                    break
        return sorted(results, key=lambda result: descriptions.merit(state, result), reverse=True)

    @contextlib.contextmanager
    def _watched(self, state: Game, label: str) -> Iterator[Progress]:
        progress = Progress(f"{label}compiling {title_of(state)}")
        with contextlib.ExitStack() as stack:
            if self._has_terminal:
                stack.enter_context(progress)
                stack.enter_context(on_interrupt(self.stop))
            yield progress

    def _run(self, state: Game, progress: Progress, label: str, options: Options) -> Result:
        def show(result: Result) -> None:
            progress.show(
                "thinking" if self._is_quiet else label + descriptions.so_far(state, result)
            )
            if self.interrupted:
                self._engine.stop()

        run = self._engine.solve if self.exact else self._engine.search
        options["progress"] = show
        return run(state, **options)

    def stop(self) -> None:
        self.interrupted = True
        self._engine.stop()


def analyse(
    searcher: Searcher, state: Game, every_move: bool, label: str = ""
) -> tuple[Result, list[Result]]:
    """The answer, and with `every_move` a result for each move."""
    if not every_move or state.is_over() or state.turn == outply.CHANCE or not list(state.moves()):
        return searcher.best(state, label), []
    results = searcher.every_move(state, label)
    overall = dataclasses.replace(
        results[0],
        exact=len(results) == len(list(state.moves())) and all(each.exact for each in results),
        nodes=sum(each.nodes for each in results),
        seconds=sum(each.seconds for each in results),
    )
    return overall, results


def as_object(state: Game, result: Result, each: list[Result]) -> dict[str, Any]:
    moves = {"moves": [descriptions.as_object(state, one) for one in each]} if each else {}
    return {**descriptions.as_object(state, result), **moves}


def move_table(state: Game, each: list[Result]) -> list[str]:
    names = [hooks.move_name(state, result.move) for result in each]
    width = max(map(len, names), default=0)
    return [
        f"  {name:>{width}}  {descriptions.verdict(state, result)}"
        for name, result in zip(names, each, strict=True)
    ]


def answer(searcher: Searcher, state: Game, *, every_move: bool, as_json: bool) -> Result:
    if not as_json:
        say(descriptions.board(state) + "\n")
    result, each = analyse(searcher, state, every_move)
    if as_json:
        say(to_json(as_object(state, result, each)))
        return result
    if not result.exact and (searcher.exact or searcher.interrupted):
        why = "Stopped" if searcher.interrupted else "The limit ran out"
        say(f"{why} before the answer was proved. This is the best so far.")
    say(f"{descriptions.verdict(state, result)}.")
    if result.line:
        is_drawn = result.algorithm == "cfr"
        say(f"{'Drawn:    ' if is_drawn else 'Best move:'} {hooks.move_name(state, result.move)}")
        if not is_drawn:
            say(f"Value:     {result.value}{' (exact)' if result.exact else ''}")
            say(f"Line:      {descriptions.line(state, result)}")
        if result.policy:
            say(f"{'Mix:   ' if is_drawn else 'Visits:'}    {descriptions.shares(state, result)}")
        for rank, other in enumerate(result.alternatives, 2):
            title, verdict = f"Line {rank}:", descriptions.verdict(state, other)
            say(f"{title:<10} {descriptions.line(state, other)} ({verdict})")
    if not state.is_over():
        say(f"Searched:  {descriptions.effort(result)}")
    if each:
        say("\n".join(["", "Every move:", *move_table(state, each)]))
    return result


def show_strategy(result: Result, paths: list[Path], *, as_json: bool) -> None:
    strategy = result.strategy
    if strategy is None:
        if paths:
            complain("There is no strategy, so nothing was written.")
        return
    with Progress("listing the strategy"):
        for path in paths:
            strategy.save(path)
            complain(f"Wrote {path}")
        is_shown = not (as_json or paths) and result.exploitability is not None
        size = len(strategy) if is_shown else 0
    if 0 < size <= _VIEWS_SHOWN:
        say(f"\n{strategy}")
    elif not (as_json or paths):
        say("Add -o FILE.txt for the strategy as a table, or -o FILE.json to keep it.")
