"""Dispatch: a pure function from a game's facts and the options to a plan."""

from dataclasses import dataclass

from outply.algorithms.registry import ALGORITHMS, CHANCE, HIDDEN, MANY, MANY_HIDDEN, PLAIN, PUZZLE
from outply.core.game_info import GameInfo
from outply.core.hooks import Group
from outply.errors import OptionError, UnsuitableGameError, suggestion
from outply.runtime.options import Settings


@dataclass(frozen=True)
class Plan:
    """How a call will be answered. It prints as a sentence."""

    algorithm: str
    reason: str
    steps: tuple[str, ...]
    """They run in turn, until one of them answers."""

    def __str__(self) -> str:
        return f"{self.algorithm}, because {self.reason}."


def require_known(algorithm: str) -> None:
    if algorithm not in (names := ("auto", *ALGORITHMS)):
        raise OptionError(
            f"There is no algorithm {algorithm!r}.{suggestion(str(algorithm), names)} "
            f"Choose from: {', '.join(names)}."
        )


def dispatch(game: GameInfo, settings: Settings, *, exact: bool) -> Plan:
    """The plan of `solve` if `exact`, and else of `search`."""
    kind = HIDDEN if game.has_secrets else CHANCE if game.has_chance else PLAIN
    if game.players is not None:
        is_puzzle = game.players == 1 and kind == PLAIN
        kind = MANY_HIDDEN if game.has_secrets else PUZZLE if is_puzzle else MANY
    if settings.strategy is not None:
        _require_suitable("cfr", game, kind)
    if settings.algorithm == "auto" and game.is_open:
        # Alpha-beta ranks any loss below every estimate, which is wrong where both are in points.
        is_in_points = game.has_evaluation and not (exact or game.has_playout_score)
        name = "maxn" if game.players else "expectiminimax" if is_in_points else "alphabeta"
        plan = Plan(name, "nothing is hidden any more", ("open.lay_open", f"{name}.run"))
    elif settings.algorithm == "auto" and game.is_simulated and not exact:
        plan = _usual("rollouts", "the game is Simulated")
    elif settings.algorithm == "auto":
        plan = (_choose_for_many if game.players else _choose)(game, settings, exact)
    elif settings.algorithm in ("maxn", "paranoid") and kind in (PLAIN, CHANCE):
        plan = _usual(_FIRST[kind], f"with two sides, {settings.algorithm} is minimax")
    else:
        _require_suitable(settings.algorithm, game, kind)
        plan = _usual(settings.algorithm, "it was asked for")
        if game.players and plan.algorithm == "mcts":
            plan = Plan("mcts", plan.reason, ("mcts.run",))
    if game.is_over:
        return Plan(plan.algorithm if settings.algorithm != "auto" else _FIRST[kind], _OVER, ())
    if settings.cluster is not None:
        if plan.algorithm != "alphabeta" or settings.depth is not None:
            raise UnsuitableGameError(
                "A cluster shares one solve only by alphabeta, with no depth, in a game without "
                "chance or hidden information. It can share a batch of any positions."
            )
        return Plan("alphabeta", "a cluster shares its tests", ("tablebases.probe", "cluster.run"))
    if settings.resume is not None:
        if plan.algorithm != "alphabeta":
            raise UnsuitableGameError(
                "One solve resumes only by alphabeta, in a game without chance or hidden "
                "information. Endgame tables and batches of any positions resume too."
            )
        return Plan("alphabeta", "its proof is kept in a file", ("tablebases.probe", "journal.run"))
    if settings.strategy is not None:
        plan = Plan("cfr", "a strategy was given", ("strategy.run", "ismcts.run"))
    algorithm = ALGORITHMS[plan.algorithm]
    if (exact and not algorithm.solves) or (settings.has_own_depth and not algorithm.takes_depth):
        use = "takes" if algorithm.solves else "is for search, with"
        is_plain = algorithm.solves or not exact or kind == MANY_HIDDEN
        others = "" if is_plain else f" To solve, use {_FIRST[kind]}."
        if algorithm.takes_depth:
            raise OptionError(f"{plan.algorithm} is for search.{others}")
        raise OptionError(
            f"{plan.algorithm} {use} a limit in seconds or nodes, not a depth.{others}"
        )
    return plan


_FIRST = {PLAIN: "alphabeta", CHANCE: "expectiminimax", HIDDEN: "cfr"}
_FIRST |= {MANY: "maxn", MANY_HIDDEN: "ismcts", PUZZLE: "breadth_first"}
_OVER = "the game is over, and nothing is left to search"


def _usual(algorithm: str, reason: str) -> Plan:
    return Plan(algorithm, reason, ALGORITHMS[algorithm].steps)


def _require_suitable(algorithm: str, game: GameInfo, kind: str) -> None:
    suits = ALGORITHMS[algorithm].suits
    if algorithm == "rollouts" and not game.has_evaluation:
        problem = "has no evaluate(), which rollouts needs"
    elif algorithm == "partition" and kind == PLAIN and Group.PARTITION not in game.hook_groups:
        problem = "is not Partitioned with an outline(), as partition needs"
    elif kind in suits:
        return
    elif suits == (PUZZLE,):
        problem = f"is not a MultiplayerGame with {PUZZLE} or secrets, as {algorithm} needs"
    elif game.has_secrets:
        problem = (
            f"defines view(), so it has hidden information, and {algorithm} would look at what "
            "the player to move cannot see"
        )
    elif HIDDEN in suits:
        problem = "defines no view(), so it hides nothing and needs no mixed strategy"
    elif kind == CHANCE:
        problem = f"is a game of chance, and {algorithm} needs a player to move in every position"
    else:
        problem = f"has {kind}, which does not suit {algorithm}"
    usual = (x for x in ALGORITHMS if x not in ("rollouts", "partition"))
    others = " or ".join(x for x in usual if kind in ALGORITHMS[x].suits)
    raise UnsuitableGameError(f"{game.title} {problem}. Use {others}.")


def _choose(game: GameInfo, settings: Settings, exact: bool) -> Plan:
    """What `auto` stands for."""
    if game.has_secrets and exact:
        return _usual("cfr", "only an equilibrium solves a game with hidden information")
    if game.has_secrets:
        other = "pimc" if _solves_samples(game) else "ismcts"
        reason = f"the game has hidden information; {other} takes over if its tree is too large"
        return Plan("cfr", reason, ("cfr.run_if_small", *ALGORITHMS[other].steps))
    is_whole = (settings.depth, settings.cluster, settings.resume) == (None, None, None)
    if Group.PARTITION in game.hook_groups and is_whole and not game.has_chance:
        return _usual("partition", "the game tells which of its parts decide a result")
    is_selective = Group.SELECTIVE in game.hook_groups and not game.has_chance
    if exact:
        reason = "solve needs a proof"
    elif settings.has_own_depth:
        reason = "a depth was given"
    elif game.has_policy:
        return _simulation(game, "the game's network has a policy to guide it")
    elif game.has_evaluation or is_selective:
        reason = "the game has " + ("selective hooks" if is_selective else "an evaluate()")
    else:
        return _simulation(game, "the game has no evaluate(), so playouts must judge its positions")
    if game.has_chance:
        return _usual("expectiminimax", f"the game has chance, and {reason}")
    if exact and (settings.depth, settings.nodes) == (None, None):
        steps = "tablebases.probe", "tablebases.build_if_stuck", "alphabeta.run"
        return Plan("alphabeta", f"{reason}; retrograde takes over if cycles hold it up", steps)
    return _usual("alphabeta", reason)


def _solves_samples(game: GameInfo) -> bool:
    """Without these hooks a sample takes so long that ISMCTS plays better."""
    return not {Group.OPEN_GAME, Group.PARTITION}.isdisjoint(game.hook_groups)


def _choose_for_many(game: GameInfo, settings: Settings, exact: bool) -> Plan:
    if game.has_secrets and _solves_samples(game):
        return _usual("pimc", "the game has hidden information, and is quick to solve without it")
    if game.has_secrets:
        return _usual("ismcts", "the game has hidden information, and no two opposed sides")
    is_puzzle = game.players == 1 and not (game.has_chance or settings.depth or settings.lines > 1)
    if exact and is_puzzle:
        return _usual("breadth_first", "a lone player wants the shortest way to its best result")
    first = ("breadth_first.look_ahead",) * is_puzzle
    if exact or settings.has_own_depth:
        return _usual("maxn", "solve needs a proof" if exact else "a depth was given")
    if game.has_network and game.has_chance:
        return _usual("rollouts", "the game has chance and a learned evaluation")
    if game.has_evaluation:
        return Plan("maxn", "each player has an evaluation of its own", (*first, "maxn.run"))
    reason = "the game has no evaluate(), so playouts must judge its positions"
    return Plan("mcts", reason, (*(first or ["maxn.look_ahead"]), "mcts.run"))


def _simulation(game: GameInfo, reason: str) -> Plan:
    """MCTS misses short tactics, so an exact search looks first, unless hooks guide playouts."""
    looks = Group.PLAYOUTS not in game.hook_groups
    if game.has_chance:
        return Plan("mcts", reason, ("expectiminimax.look_ahead",) * looks + ("mcts.run",))
    first = ("tablebases.probe", "alphabeta.precompile") + ("alphabeta.look_ahead",) * looks
    return Plan("mcts", reason, (*first, "mcts.run", "alphabeta.finish_proof"))
