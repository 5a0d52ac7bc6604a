"""What the runs of all networks share: their limits, and the output as the checkpoint."""

import dataclasses
import json
import math
import time
from typing import Any

from outply.core import files, hooks, sources
from outply.core.game import Game
from outply.core.identity import identity_of
from outply.errors import LoadError, OptionError, TrainingError
from outply.formats import journal
from outply.learn.neural import curve
from outply.learn.neural.curve import Point
from outply.learn.plans import Limits, NetworkPlan, Settings, output_exists
from outply.nn import attachment, storage, weight_files
from outply.nn.network import Network

_SAVING_SECONDS = 10
_DIFFERENCES = {
    "effort": "other `nodes` or another `depth`",
    "source": "other rules: the game's file has changed",
    "start": "other weights to start from",
}


class Run:
    curve_title: str

    def __init__(self, start: Game, plan: NetworkPlan, limits: Limits, settings: Settings) -> None:
        self._began = time.perf_counter()
        self._start, self._plan, self._limits = hooks.copy(start), plan, limits
        self._output, self._interpret, self._progress = settings
        given = weight_files.weights_in(start)
        self._given = given if isinstance(given, Network) else None
        job = dataclasses.asdict(plan) | {
            "source": sources.digest_of(type(start)),
            "position": hooks.position(start),
            "start": self._given and self._given.fingerprint,
        }
        self._job, self._identity = json.loads(json.dumps(job)), identity_of(start)
        self._rules: dict[str, Any] = {}
        self._limit = [x if math.isfinite(x) else None for x in (limits.seconds, limits.games)]
        self._games, self._curve = 0, list[Point]()
        self._saved_at = 0.0

    @property
    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def _games_learned(self) -> int:
        """Those that a run which carries on has no more work on."""
        return self._games

    def _resumed(self) -> Network | None:
        if self._output is None or not self._output.exists():
            return None
        network = storage.read(self._output) if storage.is_network(self._output) else None
        if network is None or not isinstance(job := network.training.get("job"), dict):
            raise output_exists(self._output)
        if others := journal.differences(job, self._job, has_digest="identity" in network.training):
            raise OptionError(
                f"{self._output} exists already, from a run with "
                f"{_DIFFERENCES.get(others[0], f'another `{others[0]}`')}. Delete it, or choose "
                "another output. To start from its weights, also add: --set weights=FILE"
            )
        # Weights are estimates, so a run that left no digest is carried on from.
        self._identity.require(network.training.get("identity"), self._output, lambda: True)
        attachment.require_fit(self._start, network, str(self._output))
        try:
            self._began -= float(network.training["seconds"])
            self._games = int(network.training["games"])
            self._curve = [Point(**point) for point in network.training["curve"]]
        except (LookupError, TypeError, ValueError):
            raise LoadError(f"{self._output} has a damaged record of its training.") from None
        is_done = self._limits.share_done(self._seconds, self._games_learned()) >= 1
        if is_done or network.training.get("reached") == self._limit:
            raise OptionError(
                f"{self._output} has had {network.training['seconds'] / 60:.3g} minutes and "
                f"{self._games:,} games already. Raise the limit to train it further."
            )
        return network

    def _save(self, network: Network, is_last: bool = False, **more: Any) -> Network:
        training: dict[str, Any] = {
            "job": self._job,
            "identity": self._identity.digest,
            "rules": self._rules,
            "seconds": round(self._seconds, 1),
            "games": self._games,
            "reached": self._limit if is_last else None,
            "curve": [dataclasses.asdict(point) for point in self._curve],
            **more,
        }
        network, self._saved_at = dataclasses.replace(network, training=training), self._seconds
        if self._output is not None:
            storage.write(self._output, network)
            if self._curve:
                files.write_text(
                    curve.path_beside(self._output), curve.draw(self._curve, self.curve_title)
                )
        return network

    def _save_if_due(self, network: Network) -> None:
        if self._seconds > self._saved_at + _SAVING_SECONDS:
            self._save(network)

    def _diverged(self) -> TrainingError:
        kept = f" {self._output} holds the last good weights." if self._output else ""
        return TrainingError(
            f"The loss turned NaN after {self._games:,} games. Check that every input's amount "
            f"is finite, and not far above 1.{kept}"
        )
