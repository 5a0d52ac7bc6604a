"""The file from which a solve resumes: its greatest lemmas, each with the moves that lead there."""

import array
import contextlib
import itertools
import math
import operator
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outply.algorithms.solver.lemma_prover import Lemma, Log
from outply.core import hooks, sources
from outply.core.game import Game
from outply.core.identity import identity_of
from outply.errors import OptionError
from outply.formats import journal
from outply.native.primitives import float_to_bits
from outply.runtime import rule_errors
from outply.runtime import transposition_table as table

_MEMBERS = {"number": int, "moves": list, "bound": str, "score": list, "nodes": int}
FORMAT = journal.Format("outply proof", 1, "number", _MEMBERS, "solve")
LEAST_NODES = {True: 1 << 15, False: 1 << 9}
"""A proof of fewer, compiled or not, is sooner made again than written down."""
_PARTS = 2000
_BOUNDS = {"at least": table.LOWER, "at most": table.UPPER, "exactly": table.EXACT}
_NAMES = {bound: name for name, bound in _BOUNDS.items()}


class ProofJournal:
    """Without a path it keeps the lemmas in memory alone."""

    def __init__(self, state: Game, path: Path | None, *, compiled: bool) -> None:
        self._state, self._path, self._least = state, path, LEAST_NODES[compiled]
        self._earlier_nodes, self._file = 0, None
        self.logs: list[Log] = []
        """All the lemmas that it has."""
        if path is not None:
            job = {"game": type(state).__name__, "source": sources.digest_of(type(state))}
            job["position"] = hooks.position(state)
            self._file = journal.Journal(path, FORMAT, job, identity_of(state))
            self.logs += filter(None, [self._read(list(self._file.records.values()))])

    def threshold(self, nodes: int) -> int:
        """It rises with the work done, so that the file of a long solve stays small."""
        return max(self._least, (self._earlier_nodes + nodes) // _PARTS)

    def add(self, log: Log, nodes: int) -> None:
        """Keep a test's own result, and the greatest of the lemmas on the way."""
        least = self.threshold(nodes) // 2
        for lemma in log.lemmas(lambda ply, facts: ply == 1 or table.nodes_of(facts) >= least):
            start = rule_errors.reached(self._state, log.route)
            route = [*log.route, *rule_errors.with_forced_moves(start, lemma.steps)]
            facts = _facts(lemma.facts & table.EXACT, max(table.nodes_of(lemma.facts), least))
            words = _steps(0, len(route), facts, lemma.score)
            self.logs.append(Log((), array.array("q", words), route))
            if self._file is not None:
                self._write(self._file, route, lemma)

    def _write(self, file: journal.Journal, route: list[Any], lemma: Lemma) -> None:
        state, names = hooks.copy(self._state), []
        with rule_errors.blamed(self._state, route):
            for move in route:
                names.append(hooks.move_name(state, move))
                state.play(move)
        number = next(reversed(file.records), 0) + 1
        bound, nodes = _NAMES[lemma.facts & table.EXACT], table.nodes_of(lemma.facts)
        file.add(
            {"number": number, "moves": names, "bound": bound, "score": lemma.score, "nodes": nodes}
        )

    def _read(self, records: list[dict[str, Any]]) -> Log | None:
        """Lemmas that were proved one after another share most of their route."""
        words, moves, line, last = array.array("q"), [], [self._state], list[str]()
        for record in records:
            names, score = record["moves"], record["score"]
            is_score = len(score) == 2 and all(type(x) in (int, float) for x in score)
            if not (names and is_score and record["bound"] in _BOUNDS) or math.isnan(
                sum(map(abs, score))
            ):
                raise self._damaged(record)
            same = sum(itertools.takewhile(bool, map(operator.eq, last, names[:-1])))
            del line[same + 1 :]
            with rule_errors.blamed(self._state):
                for name in names[same:]:
                    legal = [] if line[-1].is_over() else line[-1].moves()
                    named = [move for move in legal if hooks.move_name(line[-1], move) == name]
                    if len(named) != 1:  # A game may give two moves one name, or no lasting name.
                        break
                    line.append(hooks.copy(line[-1]))
                    line[-1].play(named[0])
                    moves += named
            last, self._earlier_nodes = (
                names[: len(line) - 1],
                max(self._earlier_nodes, record["nodes"]),
            )
            facts = _facts(_BOUNDS[record["bound"]], max(record["nodes"], self._least))
            words.extend(_steps(same, len(last), facts if last == names else 0, score))
        return Log((), words, moves) if moves else None

    def _damaged(self, record: dict[str, Any]) -> OptionError:
        return OptionError(f"{self._path}: record {record['number']} is not what solve writes.")


def _facts(bound: int, nodes: int) -> int:
    return bound | table.details(table.NO_MOVE, 0, min(nodes, 1 << 62))


def _steps(start: int, end: int, facts: int, score: Any) -> list[int]:
    """Those of a log from one ply to another, of which the last has a bound."""
    words = [word for ply in range(start, end) for word in (ply + 1, 0, 0, 0, 0)]
    words[-3:] = [facts, *map(float_to_bits, score)] if words else []
    return words


@contextlib.contextmanager
def opened(
    state: Game, name: str | os.PathLike[str] | None, *, compiled: bool
) -> Iterator[ProofJournal]:
    with journal.claimed(path := None if name is None else Path(name).expanduser()):
        yield ProofJournal(state, path, compiled=compiled)
