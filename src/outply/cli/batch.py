"""`solve --positions`: many positions, one on each line."""

import contextlib
import json
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

from outply import Game
from outply.cli import searching
from outply.cli.console import Progress, complain, say
from outply.core import hooks
from outply.core.files import decode_text, to_json
from outply.engine import descriptions
from outply.engine.options import Options
from outply.errors import OptionError, OutplyError
from outply.formats.journal import Format, Journal

Record = dict[str, Any]

MAX_FILE_BYTES = 64 << 20
_MEMBERS = {"position": str, "summary": str, "exact": bool}
FORMAT = Format("outply solved positions", 1, "position", _MEMBERS, "--resume")


def read_positions(source: str) -> list[tuple[int, str]]:
    """Each line's number and text, without blank lines and `#` comments."""
    try:
        if source == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(source).expanduser().open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise OptionError(f"Cannot read {source}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise OptionError(
            f"{_name(source)} is over the limit of {MAX_FILE_BYTES >> 20} MiB. Split it."
        )
    # Files joined together keep their byte-order marks, and DOS ended its files with Ctrl-Z.
    lines = decode_text(data).replace("\ufeff", "").rstrip("\x1a").splitlines()
    numbered = ((number, line.strip()) for number, line in enumerate(lines, 1))
    positions = [(number, text) for number, text in numbered if text and not text.startswith("#")]
    if not positions:
        raise OptionError(f"There is no position in {_name(source)}.")
    return positions


def _name(source: str) -> str:
    return "standard input" if source == "-" else source


def solve_all(
    searcher: searching.Searcher,
    source: str,
    load: Callable[[str], Game],
    journal: Journal | None,
    *,
    every_move: bool,
    as_json: bool,
) -> bool:
    """Print each answer as it comes. A bad line is reported and skipped; False if there was one."""
    positions = read_positions(source)
    all_read, separator = True, ""
    known = {text: record for _, text in positions if journal and (record := journal.get(text))}
    wanted = [(number, text) for number, text in positions if text not in known]
    solve = _here if searcher.options.get("cluster") is None else _on_cluster
    with contextlib.closing(solve(searcher, wanted, load, every_move, journal)) as records:
        if as_json:
            sys.stdout.write('{"results": [')
        try:
            for number, text in positions:
                record = known.get(text) or next(records)
                if "error" in record:
                    complain(f"Error: {_name(source)}, line {number}: {record['error']}")
                    all_read = False
                elif not as_json:
                    say(record["summary"])
                if as_json:
                    shown = {name: value for name, value in record.items() if name != "summary"}
                    sys.stdout.write(f"{separator}\n{to_json(shown)}")
                    separator = ","
                if searcher.interrupted:
                    break
        finally:
            if as_json:
                say("\n]}")
    return all_read


def _here(
    searcher: searching.Searcher,
    positions: list[tuple[int, str]],
    load: Callable[[str], Game],
    every_move: bool,
    journal: Journal | None,
) -> Generator[Record, None, None]:
    for number, text in positions:
        again = journal.get(text) if journal else None
        yield again or _kept(
            _solve(searcher, _tried(load, text), text, number, every_move), journal
        )


def _on_cluster(
    searcher: searching.Searcher,
    positions: list[tuple[int, str]],
    load: Callable[[str], Game],
    every_move: bool,
    journal: Journal | None,
) -> Generator[Record, None, None]:
    """In order, though each is kept as soon as it is known."""
    from outply.cluster import open_cluster

    options, early, given = searcher.options.copy(), dict[int, Record](), 0
    address, count = options.pop("cluster") or "", options.pop("threads", None)
    pieces = ((_tried(load, text), text, number) for number, text in positions)
    with (
        open_cluster(address, count) as workers,
        contextlib.closing(workers.run(_Line, (options, every_move), pieces, lambda: None)) as ends,
    ):
        while given < len(positions):
            with Progress(f"{given + len(early):,} of {len(positions):,} positions"):
                while given not in early:
                    place, record = next(ends)
                    early[place] = _kept(record, journal)
            yield early.pop(given)
            given += 1


class _Line:
    """One position, on a worker."""

    def __init__(self, shared: tuple[Options, bool], piece: tuple[Game | str, str, int]) -> None:
        self._searcher = searching.Searcher(shared[0], exact=True, has_terminal=False)
        self._every_move, self._piece = shared[1], piece

    def run(self) -> Record:
        return _solve(self._searcher, *self._piece, self._every_move)

    def stop(self) -> None:
        self._searcher.stop()


def _tried(load: Callable[[str], Game], text: str) -> Game | str:
    """The state, or why there is none."""
    try:
        return load(text)
    except OutplyError as error:
        return str(error)


def _kept(record: Record, journal: Journal | None) -> Record:
    if journal and record.get("exact"):
        journal.add(record)
    return record


def _solve(
    searcher: searching.Searcher, state: Game | str, text: str, number: int, every_move: bool
) -> Record:
    if isinstance(state, str):
        return {"position": text, "error": state}
    try:
        result, each = searching.analyse(searcher, state, every_move, f"line {number}: ")
    except OutplyError as error:
        return {"position": text, "error": str(error)}
    move = f"; best move {hooks.move_name(state, result.move)}" if result.line else ""
    unproved = "" if result.exact else " (not proved)"
    summary = [
        f"{text}: {descriptions.verdict(state, result)}{unproved}{move}",
        *searching.move_table(state, each),
    ]
    record = {
        "position": text,
        **searching.as_object(state, result, each),
        "summary": "\n".join(summary),
    }
    return dict(json.loads(to_json(record)))
