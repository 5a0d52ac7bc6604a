"""The first step of most calls: whether an endgame table has the answer."""

from outply.algorithms.common.call import Call, Finding
from outply.core.game import is_selective
from outply.tablebases import folders


def probe(call: Call) -> Finding | None:
    """A depth without selective hooks promises plain minimax, so it reads no table."""
    settings, is_plain = call.settings, not call.known.of_class(is_selective)
    choice = not (is_plain and settings.depth) and settings.tables
    if choice is False or (choice is True and not folders.may_have_any(call.state)):
        return None
    from outply.tablebases import driver  # It imports NumPy, which most calls do without.

    return driver.read_tables(call, None if choice is True else choice)
