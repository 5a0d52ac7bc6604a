"""The record that the alpha-beta family shares."""

from outply.algorithms.common.move_ordering import Ordering
from outply.algorithms.common.principal_variation import Variations
from outply.algorithms.common.repetition import Repetitions
from outply.core.game import Game, defines, has_network
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime.workspace import fixed


class Search(Ordering, Variations, Repetitions):
    has_candidates: Trait
    has_bounds: Trait
    has_latest: Trait
    has_endgames: Trait
    has_estimates: Trait
    has_network: Trait

    # See `root_search`.
    root: Words
    lines: Moves
    line_count: int
    width: int
    """How many of the root's moves get an exact score."""
    breaks_ties: int
    """Whether of equal moves the one given first wins, and not the one searched first."""
    last_depth: int
    pause_nodes: int

    depth: int
    plain_minimax: int
    # The answer of a kernel that tests one move. A score is two members.
    score_utility: float
    score_tiebreak: float
    tablebase: Words = fixed(1)  # It has no slices, until it is replaced.


def traits_of(game: type[Game]) -> dict[str, bool]:
    return {
        "has_priorities": defines(game, "move_priority"),
        "has_candidates": defines(game, "candidate_moves"),
        "has_bounds": defines(game, "value_bounds"),
        "has_latest": defines(game, "latest_win"),
        "has_endgames": defines(game, "endgame_index"),
        "has_estimates": defines(game, "evaluate"),
        "has_network": has_network(game),
        "may_cycle": not defines(game, "max_plies_left"),
    }
