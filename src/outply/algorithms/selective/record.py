"""The selective search's record. The solver runs on it too."""

from typing import Any

from outply.algorithms.solver.null_window import Proof
from outply.native.primitives import Words
from outply.native.record import Trait, new_words
from outply.runtime.options import MAX_DEPTH
from outply.runtime.table_memory import MAX_BUCKETS, table_words
from outply.runtime.workspace import fixed

BUCKET_WORDS = 8
HISTORY_WORDS = 1 << 18
CORRECTIONS = 1 << 16
"""The histories are those of single moves, the corrections, and from half way those of pairs."""
CACHE_WORDS = 1 << 17
"""After the histories lie pairs of a hash, inverted so that it is never 0, and its estimate."""
_MATE_TABLE_BYTES = 1 << 20


class Selective(Proof):
    has_gains: Trait
    has_losses: Trait
    has_rough_key: Trait
    has_structures: Trait

    techniques: int
    points_per_value: float
    value_per_point: float
    largest_utility: float
    last_pass: int
    """The ply of the line's last null move. A repetition across it is no draw."""

    lossy_table: Words
    lossy_buckets: int
    histories: Words
    leaders_histories: Words
    corrected: Words = fixed(2 * MAX_DEPTH)
    """See `estimates`."""
    best_gains: int
    """Whether the best move of the position just searched has a gain."""
    estimates: Words = fixed(MAX_DEPTH)
    codes: Words = fixed(MAX_DEPTH)
    """Of the move made at each ply."""

    @staticmethod
    def kept_fields() -> dict[str, Any]:
        return {"histories": new_words(HISTORY_WORDS + CACHE_WORDS)}

    @staticmethod
    def other_tables(budget_bytes: int, is_exact: bool) -> tuple[int, dict[str, Any]]:
        left, buckets = divide(budget_bytes, is_exact)
        return left, {"lossy_table": table_words(buckets * BUCKET_WORDS), "lossy_buckets": buckets}


def divide(budget_bytes: int, is_exact: bool) -> tuple[int, int]:
    """The solver's bytes, and our buckets. In play it needs little, as it only confirms mates."""
    left = budget_bytes // 2 if is_exact else min(budget_bytes // 16, _MATE_TABLE_BYTES)
    return left, max(1, min((budget_bytes - left) // 8 // BUCKET_WORDS, MAX_BUCKETS))
