"""`solve --positions`: many positions, one on each line."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outply import Game, wording
from outply.cli import searching
from outply.cli.console import complain, say
from outply.errors import OptionError, OutplyError
from outply.files import to_json
from outply.journal import Format, Journal
from outply.sources import decode_text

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
    if as_json:
        sys.stdout.write('{"results": [')
    try:
        for number, text in positions:
            try:
                record = journal.get(text) if journal else None
                record = record or _solve(searcher, load(text), text, number, every_move)
            except OutplyError as error:
                complain(f"Error: {_name(source)}, line {number}: {error}")
                all_read, record = False, {"position": text, "error": str(error)}
            else:
                if journal and record["exact"]:
                    journal.add(record)
                if not as_json:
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


def _solve(
    searcher: searching.Searcher, state: Game, text: str, number: int, every_move: bool
) -> Any:
    result, each = searching.analyse(searcher, state, every_move, f"line {number}: ")
    move = f"; best move {state.move_name(result.move)}" if result.line else ""
    unproved = "" if result.exact else " (not proved)"
    summary = [
        f"{text}: {wording.verdict(state, result)}{unproved}{move}",
        *searching.move_table(state, each),
    ]
    record = {
        "position": text,
        **searching.as_object(state, result, each),
        "summary": "\n".join(summary),
    }
    return json.loads(to_json(record))
