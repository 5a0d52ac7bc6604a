"""The linear training loop: rounds of self-play and fitting, each with the last one's weights."""

import functools
import json
import math
import statistics
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from outply.cluster import Pool
from outply.core import files, hooks, random_play, sources
from outply.core.game import Game, defines, has_secrets
from outply.core.identity import Identity, identity_of
from outply.core.weights import weights_of
from outply.engine.engine import search
from outply.errors import LimitError, LoadError, OptionError
from outply.formats import journal
from outply.learn.linear import fitting
from outply.learn.linear.fitting import Examples, Floats
from outply.learn.linear.greedy_play import GreedyPlay
from outply.learn.linear.selfplay import RoundSetup, SelfPlay
from outply.learn.plans import LinearPlan, Settings, output_exists
from outply.nn import attachment, weight_files
from outply.runtime import validation

FORMAT = "outply training"
VERSION = 1
_MOST_RANDOM_PLIES = 10
_MOST_TERMS = 40_000_000
"""Of all the positions that are kept, at six bytes each."""
_DIGITS = 4


class Training:
    _kept: Any = Examples
    _batch_games = 8

    def __init__(self, state: Game, plan: LinearPlan, settings: Settings) -> None:
        state = attachment.with_features(state)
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
        self._weights, self._rounds_done = self._anchor, 0
        self._recent: list[Any] = []
        """The positions of the last few rounds."""

    def run(self, pool: Pool) -> Game:
        saved = self._output and self._output.with_name(self._output.name + ".resume")
        identity = identity_of(self._start)
        if saved and saved.exists():
            self._resume(saved, identity)
        elif self._output and self._output.exists():
            raise output_exists(self._output)
        resuming = f"carrying on after round {self._rounds_done}: " if self._rounds_done else ""
        self._progress(f"{resuming}compiling {type(self._start).__name__}")
        if not has_secrets(self._start):
            search(self._start, nodes=1, interpret=self._interpret)
        first_round = self._rounds_done
        while True:
            state = self._weighted(self._weights) if self._rounds_done else self._start
            if saved and self._output:
                self._save(saved, identity)
                if self._rounds_done:
                    training = self._plan.as_json() | {"rounds done": self._rounds_done}
                    weight_files.write(self._output, state, training)
            is_late = self._rounds_done > first_round and time.perf_counter() >= self._deadline
            if self._rounds_done == self._plan.rounds or is_late:
                break
            self._next_round(pool, state)
        if saved:
            saved.unlink()
        return state

    def _save(self, path: Path, identity: Identity) -> None:
        """The checkpoint is NumPy arrays in one file, never pickled."""
        counts = {"rounds": self._rounds_done, "kept": len(self._recent)}
        header = {"format": FORMAT, "version": VERSION, "job": self._job, **counts}
        header["identity"] = identity.digest
        arrays: dict[str, Any] = {"header": np.array(json.dumps(header)), "weights": self._weights}
        for number, examples in enumerate(self._recent):
            arrays |= {f"{name}{number}": column for name, column in examples._asdict().items()}
        with files.replacing(path) as file:
            np.savez(file, **arrays)

    def _resume(self, path: Path, identity: Identity) -> None:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                header = json.loads(str(arrays["header"]))
                if (header["format"], header["version"]) != (FORMAT, VERSION):
                    raise ValueError
                self._recent = [
                    self._kept(*(arrays[f"{name}{number}"] for name in self._kept._fields))
                    for number in range(header["kept"])
                ]
                self._weights, self._rounds_done = arrays["weights"], header["rounds"]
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

    def _next_round(self, pool: Pool, state: Game) -> None:
        out_of = f" of {self._plan.rounds}" if self._plan.rounds else ""
        title = f"round {self._rounds_done + 1}{out_of}"
        episodes = self._play(pool, state, self._rounds_done, title)
        self._rounds_done += 1
        self._weights = self._learn(
            episodes,
            state,
            lambda count: self._progress(f"{title}: fitting to {count:,} positions"),
        )

    def _with_recent(self, examples: Any) -> Any:
        self._recent.append(examples)
        del self._recent[: -(self._rounds_done // 2 + 1)]
        while self._recent[1:] and sum(len(each.places) for each in self._recent) > _MOST_TERMS:
            del self._recent[0]
        return fitting.joined(self._recent)

    def _job_for(self, state: Game) -> Any:
        return GreedyPlay if has_secrets(state) else SelfPlay

    def _learn(self, games: list[Any], state: Game, report: Callable[[int], None]) -> Floats:
        wide = fitting.margins_scale(games, state.evaluation_unit)
        scale = wide or fitting.scale_of(games, state.evaluation_unit)
        examples = self._with_recent(fitting.examples_from(games, scale, by_margins=bool(wide)))
        if not np.isfinite(examples.amounts).all():
            raise OptionError(f"{type(state).__name__}.features gave an amount that is not finite.")
        tick = functools.partial(report, len(examples.targets))
        fitted = fitting.fit(examples, self._weights, self._anchor, scale, tick)
        return fitted if wide else fitting.in_units_of(self._anchor, fitted, examples)

    def _play(self, pool: Pool, state: Game, number: int, title: str) -> list[Any]:
        first, end = self._plan.games_before(number), self._plan.games_before(number + 1)
        seeds = [f"{self._plan.seed} {game}" for game in range(first, end)]
        lengths = random_play.lengths(self._start, 9, 4 * _MOST_RANDOM_PLIES)
        random_plies = max(int(statistics.median(lengths)) // 4, 2)
        setup = RoundSetup(state, self._plan.nodes, random_plies, self._interpret)
        size = self._batch_games
        pieces = [seeds[at : at + size] for at in range(0, len(seeds), size)]
        batches: dict[int, list[Any]] = {}

        def report() -> None:
            played = first + sum(map(len, batches.values()))
            self._progress(f"{title}: {played:,} of {self._plan.games or end:,} games played")

        for place, batch in pool.run(self._job_for(state), setup, pieces, report):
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
