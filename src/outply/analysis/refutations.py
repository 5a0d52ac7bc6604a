"""`why`: each first move's value or bound, and the line that refutes it."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from outply.core import files, hooks
from outply.core.game import Game, has_secrets, is_multiplayer
from outply.engine import descriptions
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.engine.result import Result
from outply.errors import OptionError
from outply.runtime.options import Settings

_LINE_SHOWN = 12


@dataclass(frozen=True)
class Verdict:
    """One first move. Values are from MAX's side."""

    move: Any
    move_name: str
    value: Any
    bound: Literal["upper", "lower"] | None
    """Set if all that is known is that the move is no better than the best."""
    exact: bool
    plies: int | None
    line: tuple[Any, ...]
    """The move, the strongest reply that was found, and so on."""
    reason: str


@dataclass(frozen=True, repr=False)
class Verdicts:
    """It prints as a table."""

    result: Result
    moves: tuple[Verdict, ...]
    """The chosen move first, then the others from better to worse."""
    summary: str
    _best: dict[str, Any]

    def json(self) -> str:
        return files.to_json(self._best | {"moves": list(map(dataclasses.asdict, self.moves))})

    def __repr__(self) -> str:
        width = max((len(each.move_name) for each in self.moves), default=0)
        rows = [f"  {each.move_name:>{width}}  {each.reason}" for each in self.moves]
        return "\n".join([self.summary, *rows])


def why(state: Game, **options: Unpack[Options]) -> Verdicts:
    """Why the engine chooses its move: what each move is worth, and the reply that shows it.

    It takes the options of `search`. The choice gets the limit on time or nodes, and the other
    moves share as much again.
    """
    return RefutationSearch(Engine(), options).run(state)


class RefutationSearch:
    """`stop` makes it give what it has."""

    def __init__(self, engine: Engine, options: Options) -> None:
        settings = Settings().updated(options)
        if settings.moves is not None:
            raise OptionError("why weighs every move, so it takes no `moves`.")
        self._engine = engine
        self._settings = settings.for_search()
        self._options = options
        self.is_stopped = False

    def stop(self) -> None:
        self.is_stopped = True
        self._engine.stop()

    def run(self, state: Game, best: Result | None = None) -> Verdicts:
        """`best` is the choice, if a search has made it already."""
        best = best or self._search(state, 1, depth=self._settings.depth)
        if not best.line:
            summary = f"{descriptions.verdict(state, best)}."
            return Verdicts(best, (), summary, descriptions.as_object(state, best))
        others = [move for move in state.moves() if move != best.move]
        asked = self._settings.depth
        is_unlimited = (best.exact and asked is None) or best.policy is not None
        depth = None if is_unlimited else asked or max(best.depth, 1)
        results = [self._search(state, len(others), depth=depth, moves=[move]) for move in others]
        results.sort(key=lambda x: (not _is_unseen(x), descriptions.merit(state, x)), reverse=True)
        # A cut-off search that ran to its end has shown every other move to be no better.
        has_seen_all = best.exact or (best.depth == asked and not self._ran_out(best))
        verdicts = [verdict(state, each, best, has_seen_all) for each in (best, *results)]
        mover, name = descriptions.player(state, state.turn), verdicts[0].move_name
        extent = "The search is exact" if best.exact else f"The search reached depth {best.depth}"
        if best.algorithm == "cfr":
            extent = f"It is drawn from {descriptions.shares(state, best)}"
        elif best.policy is not None and not best.exact:
            count = descriptions.counted(best.nodes, "simulation")
            extent = f"It led after {count}. Each other move has had a search of its own since"
        side = "each player" if is_multiplayer(state) else descriptions.player(state, 0)
        summary = f"{mover} plays {name}. {extent}, and values are for {side}."
        return Verdicts(best, tuple(verdicts), summary, descriptions.as_object(state, best))

    def _ran_out(self, result: Result) -> bool:
        seconds, nodes = self._settings.seconds or math.inf, self._settings.nodes or math.inf
        return self.is_stopped or result.seconds >= seconds or result.nodes >= nodes

    def _search(self, state: Game, sharers: int, **limits: Unpack[Options]) -> Result:
        seconds, nodes = self._settings.seconds, self._settings.nodes
        share: Options = {
            "seconds": seconds and seconds / sharers,
            "nodes": 1 if self.is_stopped else nodes and max(nodes // sharers, 1),
        }
        if self.is_stopped:
            share["interpret"] = True  # Do not wait for the compiler.
        options: Options = {**self._options, **share, **limits}
        return self._engine.search(state, **options)


def verdict(state: Game, result: Result, best: Result, has_seen_all: bool) -> Verdict:
    is_proved = result.exact or result.plies is not None
    is_settled = is_proved or (not best.exact and result.depth >= best.depth)
    names = descriptions.line_names(state, result)
    value, plies = result.value, result.plies
    bound: Literal["upper", "lower"] | None = None
    reason = _worth(state, result)
    if result is not best and has_seen_all and not (is_settled or is_multiplayer(state)):
        value, plies, bound = best.value, best.plies, "lower" if state.turn else "upper"
        reason = f"No better than {hooks.move_name(state, best.move)}; {reason.lower()}"
    if has_secrets(state) or _is_unseen(result):
        lead = ""
    elif result is best:
        lead = "Chosen; the line is"
    elif bound or ((result.depth < best.depth or result.policy is not None) and not is_proved):
        lead = "The best line found is"
    elif descriptions.merit(state, result) >= descriptions.merit(state, best):
        lead = "As good; the line is"
    else:
        lead = "Refuted by" if len(names) > 1 else ""
        names = names[1:]
    shown = " ".join(names[:_LINE_SHOWN]) + (" ..." if len(names) > _LINE_SHOWN else "")
    reason += f". {lead} {shown}" if lead else ""
    name = hooks.move_name(state, result.move)
    return Verdict(result.move, name, value, bound, result.exact, plies, result.line, reason)


def _is_unseen(result: Result) -> bool:
    return result.algorithm.endswith("mcts") and not (result.nodes or result.plies or result.exact)


def _worth(state: Game, result: Result) -> str:
    if _is_unseen(result):
        return "No time was left for it"
    is_told = result.algorithm == "cfr" or is_multiplayer(state)
    if result.exact or result.plies is not None or is_told:
        return descriptions.verdict(state, result)
    if result.policy is not None:
        count = descriptions.counted(result.nodes, "simulation")
        return f"Estimate {result.value:+.3g} after {count}"
    return (
        f"Estimate {result.value:+.{4 if abs(result.value) < 1000 else 6}g} at depth {result.depth}"
    )
