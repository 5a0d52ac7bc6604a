"""Results in words, and as JSON."""

import dataclasses
import math
from typing import Any

from outply import games
from outply.core import hooks, multiplayer
from outply.core.game import Game, defines, has_secrets, is_multiplayer
from outply.core.multiplayer import even_utility
from outply.engine.result import Result
from outply.errors import joined
from outply.interop.tree import Tree

_LINE_SHOWN = 52
_PROVERS = "alphabeta", "partition"


def picture(state: Game) -> str:
    """A game that has no `__str__` is still shown with its lists as rows and grids."""
    return str(state) if defines(type(state), "__str__") else hooks.diagram(state)


def board(state: Game) -> str:
    if state.is_over():
        return picture(state)
    is_private = has_secrets(state) and _is_player(state, state.turn)
    shown = hooks.view_text(state, state.turn) if is_private else picture(state)
    return f"{shown}\n{player(state, state.turn)} to move."


def player(state: Game, turn: int) -> str:
    return hooks.player_names(state)[turn] if _is_player(state, turn) else "Chance"


def _is_player(state: Game, turn: int) -> bool:
    return turn in range(hooks.player_count(state))


def for_each(state: Game, values: Any, digits: int = 6) -> str:
    """A value for each player, as in `2 for Red and -1 for Blue`."""
    pairs = zip(values, hooks.player_names(state), strict=True)
    return joined((f"{value + 0:.{digits}g} for {name}" for value, name in pairs), "and")


def _ending_of_many(state: Game, values: Any, person: int | None) -> str:
    if len(values := tuple(values)) == 1:
        return f"The game is over, with a result of {values[0]:g}"
    names = ["you" if x == person else player(state, x) for x in multiplayer.winners_of(values)]
    verb = "have" if names[1:] or names == ["you"] else "has"
    said = f"{joined(names, 'and')} {verb} won" if names else "The game is drawn"
    return f"{said[0].upper()}{said[1:]}, with {for_each(state, values)}"


def _verdict_for_many(state: Game, result: Result) -> str:
    if len(result.value) == 1 and result.plies is not None:
        kind = "The best result" if result.exact else "The best result found"
        return f"{kind} is {result.value[0]:g}, in {counted(result.plies, 'move')}"
    if result.algorithm == "paranoid" and result.exact and _is_player(state, state.turn):
        mover, own = player(state, state.turn), result.value[state.turn]
        return f"{mover} can be sure of {own:.6g}, whatever the others do"
    if result.exact:
        return f"Best play gives {for_each(state, result.value)}"
    how = f" at depth {result.depth}" * (result.policy is None and result.algorithm != "rollouts")
    return f"Estimate {for_each(state, result.value, 3)}{how}"


def ending(state: Game, utility: Any, person: int | None = None) -> str:
    """`person` is the side of one who plays against the engine."""
    if is_multiplayer(state):
        return _ending_of_many(state, utility, person)
    if own := games.spec_of(state).conventions.worth(state, utility):
        return own
    lead = utility - even_utility(state)
    said = f"{player(state, int(lead < 0))} has won"
    if person is not None:
        said = "You have won" if person == (lead < 0) else "The engine has won"
    said = said if lead else "The game is drawn"
    return said + _payoffs(state, utility)


def _payoffs(state: Game, utility: float) -> str:
    """Both payoffs, if one is not the negative of the other."""
    if not (even := even_utility(state)):
        return ""
    one, other = hooks.player_names(state)
    return f", with a payoff of {utility:.12g} for {one} and {2 * even - utility:.12g} for {other}"


def _share(state: Game, result: Result) -> str:
    """The search takes a payoff above 0 for a win, so here its distances tell nothing."""
    even, value = even_utility(state), result.value
    if result.exact:
        said = f"{player(state, int(value < even))} wins" if value != even else "A draw"
        return said + _payoffs(state, value)
    least = value if value > 0 else 2 * even - value
    return f"{player(state, int(value < 0))} can get {least:.12g} or more, of {2 * even:.12g}"


def verdict(state: Game, result: Result) -> str:
    """The value as a sentence, without its full stop."""
    if isinstance(state, Tree) and result.exact:
        return f"The value is {result.value:g}"
    if state.is_over():
        return ending(state, result.value)
    if is_multiplayer(state):
        return _verdict_for_many(state, result)
    if result.algorithm == "cfr":
        gap = result.exploitability
        how = "a sampled strategy" if gap is None else f"an exploitability of {gap:.2g}"
        return f"Worth {round(result.value, 12) + 0:+.5g} for {player(state, 0)}, with {how}"
    if result.exact and (own := games.spec_of(state).conventions.worth(state, result.value)):
        return own
    is_zero = result.exact and not result.value and result.algorithm != "expectiminimax"
    if even_utility(state) and (_is_won(result) or is_zero):
        return _share(state, result)
    if not _is_won(result):
        if result.exact and (result.value or result.algorithm == "expectiminimax"):
            return f"The expected value is {result.value:+.6g} for {player(state, 0)}"
        if result.exact:
            return "A draw with best play"
        if result.algorithm.endswith(("mcts", "pimc", "rollouts")):
            return f"Estimate {result.value:+.3g} for {player(state, 0)}, a mean of simulations"
        digits = 4 if abs(result.value) < 1000 else 6
        how = f" at depth {result.depth}" * (result.algorithm != "partition")
        return f"Estimate {result.value:+.{digits}g} for {player(state, 0)}{how}"
    winner = int(result.value < 0)
    margin = f", by {abs(result.value):g}" if abs(result.value) != 1 else ""
    if judge := games.spec_of(state).adjudicator:
        margin += f" {judge.caveat}"
    if result.plies is None:
        return f"{player(state, winner)} wins{margin}"
    turns = [turn for turn, _ in _steps(state, result)]
    distance = counted(result.plies, "ply", "plies")
    if len(turns) == result.plies and winner in turns:
        distance = f"{counted(turns.count(winner), 'move')} ({distance})"
    return f"{player(state, winner)} wins {'in' if result.exact else 'within'} {distance}{margin}"


def _is_won(result: Result) -> bool:
    """Whether either side is proved to win, though perhaps not how soon."""
    is_outcome = result.exact and result.value != 0 and result.algorithm in _PROVERS
    return result.plies is not None or is_outcome


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _steps(state: Game, result: Result) -> list[tuple[int, str]]:
    """Who makes each move of the line, and its name."""
    state, steps = hooks.copy(state), []
    for move in result.line:
        steps.append((state.turn, hooks.move_name(state, move)))
        state.play(move)
    return steps


def merit(state: Game, result: Result) -> tuple[float, float]:
    """Sorts results as the player to move ranks them."""
    if is_multiplayer(state):
        is_raced = len(result.value) == 1 or result.algorithm == "alphabeta"
        is_ahead = len(result.value) == 1 or multiplayer.lead_of(result.value, state.turn) > 0
        plies = math.inf if result.plies is None else result.plies
        return result.value[state.turn], (-plies if is_ahead else plies) if is_raced else 0
    value = -result.value if state.turn == 1 else result.value
    if not _is_won(result) or isinstance(state, Tree):
        return 0, value
    if even_utility(state) or result.plies is None:
        return value, 0
    return value, -result.plies if value > 0 else result.plies


def line_names(state: Game, result: Result) -> list[str]:
    return [name for _, name in _steps(state, result)]


def line(state: Game, result: Result) -> str:
    names = line_names(state, result)
    return " ".join(names[:_LINE_SHOWN]) + (" ..." if len(names) > _LINE_SHOWN else "")


def speed(nodes: int, seconds: float, noun: str = "node") -> str:
    rate = nodes / max(seconds, 1e-9)
    per_second = f"{rate / 1e6:.1f} million" if rate >= 1e6 else f"{rate:,.0f}"
    return f"{counted(nodes, noun)} in {seconds:.2f} s, {per_second} a second"


def so_far(state: Game, result: Result) -> str:
    best = f"best {hooks.move_name(state, result.move)}. " if result.line else ""
    return f"{best}{verdict(state, result)}. {_speed_of(result)}"


def _speed_of(result: Result) -> str:
    noun = "simulation" if result.algorithm.endswith(("mcts", "rollouts", "pimc")) else "node"
    return speed(result.nodes, result.seconds, "iteration" if result.algorithm == "cfr" else noun)


def effort(result: Result) -> str:
    if result.algorithm == "retrograde":
        if not result.nodes:
            return "nothing; the answer is in the endgame tables"
        return f"{counted(result.nodes, 'position')} in {result.seconds:.2f} s, backwards"
    return f"{_speed_of(result)}, {'compiled' if result.compiled else 'interpreted'}"


def shares(state: Game, result: Result, most: int = 8) -> str:
    ranked = sorted((result.policy or {}).items(), key=lambda item: -item[1])
    shown = [f"{hooks.move_name(state, move)} {share:.1%}" for move, share in ranked[:most]]
    return ", ".join(shown + ["..."] * (len(ranked) > most))


def as_object(state: Game, result: Result) -> dict[str, Any]:
    values = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    values["alternatives"] = [as_object(state, each) for each in result.alternatives]
    if result.strategy is not None:
        values["strategy"] = result.strategy.entries()
    if result.policy is not None:
        values["policy"] = {hooks.move_name(state, x): share for x, share in result.policy.items()}
    return {**values, "move_name": hooks.move_name(state, result.move) if result.line else None}
