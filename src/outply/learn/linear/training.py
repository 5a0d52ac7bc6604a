"""The linear training loop: rounds of self-play and fitting, each with the last one's weights."""

import json
import math
import statistics
import time
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from outply.cluster import Pool
from outply.core import files, hooks, random_play, sources
from outply.core.errors import LimitError, LoadError, OptionError
from outply.core.game import Game, defines
from outply.core.identity import Identity, identity_of
from outply.core.weights import weights_of
from outply.engine.engine import search
from outply.formats import journal
from outply.learn.linear import fitting
from outply.learn.linear.fitting import Examples, Floats
from outply.learn.linear.selfplay import Episode, Lesson, SelfPlay
from outply.learn.plans import LinearPlan, Settings, output_exists
from outply.nn import attachment, weight_files
from outply.runtime import validation

FORMAT = "outply training"
VERSION = 1
_BATCH_GAMES = 8
_MOST_RANDOM_PLIES = 10
_MOST_TERMS = 40_000_000
"""Of all the positions that are kept, at six bytes each."""
_DIGITS = 4


@dataclass
class _Checkpoint:
    """It is stored as NumPy arrays in one file, and never pickled."""

    weights: Floats
    rounds_done: int = 0
    recent: list[Examples] = field(default_factory=list)
    """The positions of the last few rounds."""


class Training:
    def __init__(self, state: Game, plan: LinearPlan, settings: Settings) -> None:
        state = attachment.without_network(state)
        weight_files.require_weighted(state)
        validation.require_weights(state)
        self._start, self._plan = hooks.copy(state), plan
        self._output, self._interpret, self._progress = settings
        self._deadline = time.perf_counter() + 60 * (plan.minutes or math.inf)
        lanes = 2 if defines(type(state), "phase") else 1
        self._anchor: Floats = np.array(weights_of(state).pairs).T[:lanes]
        if not 0 < self._anchor.size <= fitting.MAX_WEIGHTS:
            raise LimitError(
                f"train fits from 1 to {fitting.MAX_WEIGHTS:,} weights, not {self._anchor.size:,}."
            )
        self._job = {
            **plan.as_json(),
            "game": type(state).__name__,
            "source": sources.digest_of(type(state)),
            "position": hooks.position(state),
            "start": self._anchor.tolist(),
        }

    def run(self, pool: Pool) -> Game:
        saved = self._output and self._output.with_name(self._output.name + ".resume")
        done, identity = _Checkpoint(self._anchor), identity_of(self._start)
        if saved and saved.exists():
            done = self._resumed(saved, identity)
        elif self._output and self._output.exists():
            raise output_exists(self._output)
        self._progress(f"compiling {type(self._start).__name__}")
        search(self._start, nodes=1, interpret=self._interpret)
        first_round = done.rounds_done
        while True:
            state = self._weighted(done.weights) if done.rounds_done else self._start
            if saved and self._output:
                self._save(done, saved, identity)
                if done.rounds_done:
                    training = self._plan.as_json() | {"rounds done": done.rounds_done}
                    weight_files.write(self._output, state, training)
            is_late = done.rounds_done > first_round and time.perf_counter() >= self._deadline
            if done.rounds_done == self._plan.rounds or is_late:
                break
            self._next_round(pool, state, done)
        if saved:
            saved.unlink()
        return state

    def _save(self, done: _Checkpoint, path: Path, identity: Identity) -> None:
        counts = {"rounds": done.rounds_done, "kept": len(done.recent)}
        header = {"format": FORMAT, "version": VERSION, "job": self._job, **counts}
        header["identity"] = identity.digest
        arrays: dict[str, Any] = {"header": np.array(json.dumps(header)), "weights": done.weights}
        for number, examples in enumerate(done.recent):
            arrays |= {f"{name}{number}": column for name, column in examples._asdict().items()}
        with files.replacing(path) as file:
            np.savez(file, **arrays)

    def _resumed(self, path: Path, identity: Identity) -> _Checkpoint:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                header = json.loads(str(arrays["header"]))
                if (header["format"], header["version"]) != (FORMAT, VERSION):
                    raise ValueError
                recent = [
                    Examples(*(arrays[f"{name}{number}"] for name in Examples._fields))
                    for number in range(header["kept"])
                ]
                found = _Checkpoint(arrays["weights"], header["rounds"], recent)
        except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile):
            problem = "is damaged, or is not what `outply train` keeps"
            raise LoadError(f"{path} {problem}. Delete it.") from None
        if journal.differences(header.get("job"), self._job, has_digest="identity" in header):
            raise OptionError(
                f"{path} belongs to a run with other rules or options. Repeat that run's command, "
                "or choose another output."
            )
        # Weights are estimates, so a run that left no digest is carried on from.
        identity.require(header.get("identity"), path, lambda: True)
        return found

    def _next_round(self, pool: Pool, state: Game, done: _Checkpoint) -> None:
        out_of = f" of {self._plan.rounds}" if self._plan.rounds else ""
        title = f"round {done.rounds_done + 1}{out_of}"
        episodes = self._play(pool, state, done.rounds_done, title)
        scale = fitting.scale_of(episodes, state.evaluation_unit)
        done.rounds_done += 1
        done.recent.append(fitting.examples_from(episodes, scale))
        del done.recent[: -(done.rounds_done // 2 + 1)]
        while done.recent[1:] and sum(len(each.places) for each in done.recent) > _MOST_TERMS:
            del done.recent[0]
        examples = Examples.joined(done.recent)
        if not np.isfinite(examples.amounts).all():
            raise OptionError(f"{type(state).__name__}.features gave an amount that is not finite.")
        text = f"{title}: fitting to {len(examples.targets):,} positions"
        done.weights = fitting.fit(
            examples, done.weights, self._anchor, scale, lambda: self._progress(text)
        )

    def _play(self, pool: Pool, state: Game, number: int, title: str) -> list[Episode]:
        first, end = self._plan.games_before(number), self._plan.games_before(number + 1)
        seeds = [f"{self._plan.seed} {game}" for game in range(first, end)]
        lengths = random_play.lengths(self._start, 9, 4 * _MOST_RANDOM_PLIES)
        random_plies = max(int(statistics.median(lengths)) // 4, 2)
        lesson = Lesson(state, self._plan.nodes, random_plies, self._interpret)
        pieces = [seeds[at : at + _BATCH_GAMES] for at in range(0, len(seeds), _BATCH_GAMES)]
        batches: dict[int, list[Episode]] = {}

        def report() -> None:
            played = first + sum(map(len, batches.values()))
            self._progress(f"{title}: {played:,} of {self._plan.games or end:,} games played")

        for place, batch in pool.run(SelfPlay, lesson, pieces, report):
            batches[place] = batch
            if time.perf_counter() >= self._deadline:
                break
        return [episode for place in sorted(batches) for episode in batches[place]]

    def _weighted(self, weights: Floats) -> Game:
        """Rounded, so that the file holds just what was played with."""
        digits = _DIGITS - math.floor(math.log10(max(np.abs(weights).max(), 1e-300)))
        rounded = (weights.T.round(digits) + 0.0).tolist()
        rows = [tuple(row) if row[1:] else row[0] for row in rounded]
        names = self._start.feature_weights
        return weight_files.with_weights(self._start, dict(zip(names, rows, strict=True)))
