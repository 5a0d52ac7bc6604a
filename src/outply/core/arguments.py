"""Validation of the arguments of public calls."""

import math
import numbers
from typing import Any

from outply.errors import OptionError


def whole_number(name: str, value: Any, least: float, most: float) -> int:
    """The value as an int. `1e6` counts as one."""
    is_whole = isinstance(value, int | numbers.Integral) or (
        isinstance(value, float) and value.is_integer()
    )
    if not is_whole or isinstance(value, bool):
        raise OptionError(f"{name} must be a whole number, not {value!r}.")
    if not least <= value <= most:
        wanted = f"from {least} to {most:,}" if math.isfinite(most) else f"at least {least}"
        raise OptionError(f"{name} must be {wanted}, not {value!r}.")
    return int(value)
