"""The catalogue of games on offer. A request can choose among them, and name nothing else."""

import inspect
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from outply import games
from outply.core import hooks, sources
from outply.core.annotations import signature_of
from outply.core.game import Game, has_secrets, title_of
from outply.engine.loading import load
from outply.errors import OutplyError, excerpt
from outply.runtime import validation
from outply.web.error_responses import ApiError, blaming
from outply.web.schemas.playing import GameFacts

MAX_NUMBER, MAX_NUMBERS = 10_000, 400
"""In a game's parameters."""


class Catalogue:
    """Those that were named come first, and then the other built-in games."""

    def __init__(self, wanted: Sequence[str], parameters: Mapping[str, Any]) -> None:
        """The parameters are for the games that were named."""
        self._sources, self._given = dict[str, str](), dict[str, Mapping[str, Any]]()
        for source in dict.fromkeys(wanted):
            validation.require_rules(load(source, **parameters))
            name = source.strip().lower()
            name = name if name in games.BUILT_IN else self._free_name(source)
            self._sources[name], self._given[name] = source, parameters
        self._sources |= {name: name for name in games.BUILT_IN}
        self._built_in = {name: self._facts(name) for name in games.BUILT_IN}

    def _free_name(self, source: str) -> str:
        name = re.sub(r"\W+", "_", Path(source).name.replace(".py", "")).strip("_").lower()
        while name in self._sources or name in games.BUILT_IN or not name:
            name = f"my_{name}"
        return name

    def listing(self) -> list[GameFacts]:
        return [self._built_in.get(name) or self._facts(name) for name in self._sources]

    def _facts(self, name: str) -> GameFacts:
        try:
            state = self._load(name)
        except OutplyError as error:
            problem = str(error)
            return GameFacts(name=name, title=name, hidden=True, revision=problem, error=problem)
        title = title_of(state)
        if name in games.BUILT_IN:
            title = games.spec_named(name).title
            title = title[0].upper() + title[1:]
        return GameFacts(
            name=name,
            title=title,
            description=inspect.cleandoc(type(state).__doc__ or "").partition("\n")[0],
            players=list(hooks.player_names(state)),
            parameters={
                x: self._given.get(name, {}).get(x, y) for x, y in _defaults(state).items()
            },
            choices=_choices_of(state),
            hidden=has_secrets(state),
            revision=self.revision(name, state),
        )

    def revision(self, name: str, state: Game) -> str | None:
        """It changes with a user's files."""
        if name in games.BUILT_IN:
            return None
        path = Path(self._sources[name]).expanduser()
        digest = sources.digest_of(type(state))
        return digest or (str(path.stat().st_mtime_ns) if path.is_file() else "")

    def start(self, name: str, parameters: Mapping[str, Any], position: str | None) -> Game:
        if name not in self._sources:
            known = self._sources
            offer = f"{games.suggested(name, known)} This server has: {', '.join(known)}"
            raise ApiError(f"There is no game {excerpt(name)}.{offer}.", "game", 404)
        with blaming("game"):
            state = self._load(name)
        if parameters:
            _require_plain(parameters, state)
            with blaming("parameters"):
                state = self._load(name, None, parameters)
        if position is None:
            return state
        with blaming("position"):
            return self._load(name, position, parameters)

    def _load(
        self, name: str, position: str | None = None, parameters: Mapping[str, Any] = {}
    ) -> Game:
        state = load(self._sources[name], position, **{**self._given.get(name, {}), **parameters})
        validation.require_rules(state)
        return state


def _choices_of(state: Game) -> dict[str, list[str]]:
    """Of each parameter that is annotated as one of a few words."""
    accepted = signature_of(type(state).__init__).parameters.values()
    literals = ((x.name, x.annotation) for x in accepted if get_origin(x.annotation) is Literal)
    found = {name: list(get_args(annotation)) for name, annotation in literals}
    return {name: words for name, words in found.items() if all(type(x) is str for x in words)}


def _defaults(state: Game) -> dict[str, Any]:
    """No other text is taken, since a game may take it for a path."""
    accepted, choices = signature_of(type(state).__init__).parameters.values(), _choices_of(state)
    return {
        each.name: each.default
        for each in accepted
        if each.name not in ("position", "weights")
        and (_numbers_in(each.default) or each.default in choices.get(each.name, ()))
    }


def _numbers_in(value: Any, depth: int = 2) -> list[float] | None:
    if isinstance(value, int | float):
        return [value]
    if not isinstance(value, list | tuple) or not depth:
        return None
    parts = [_numbers_in(each, depth - 1) for each in value]
    return None if None in parts else [number for part in parts for number in part or ()]


def _require_plain(parameters: Mapping[str, Any], state: Game) -> None:
    known, choices = _defaults(state), _choices_of(state)
    for name, value in parameters.items():
        if name not in known:
            offer = f"This game has: {', '.join(known) or 'none'}."
            raise ApiError(f"There is no parameter {excerpt(name)}. {offer}", "parameters")
        if name in choices:
            if value not in choices[name]:
                raise ApiError(f"{name} is one of: {', '.join(choices[name])}.", "parameters")
            continue
        numbers = _numbers_in(value) or []
        if not 0 < len(numbers) <= MAX_NUMBERS or not all(abs(x) <= MAX_NUMBER for x in numbers):
            wanted = f"a number up to {MAX_NUMBER:,}, or a list of up to {MAX_NUMBERS}"
            raise ApiError(f"{name} must be {wanted}.", "parameters")
