"""Keys for compiled games without `table_key`: the whole state, packed without loss.

Each field starts with a few bits for each of its words. A state that does not fit stops the
search, which widens the field and carries on, so that a key never stands for two states.
"""

from typing import Any

from outply.core.game import Game
from outply.native.layout import Layout
from outply.native.primitives import States, Words
from outply.native.record import new_words

_LIST_BITS, _NUMBER_BITS = 2, 16


def pack(plan: Words, source: Words, count: int, keys: Words, at: int) -> bool:
    """The kernel's side. A plan has `count` biases, shifts and masks, then each key word's end."""
    spilled = 0
    start = 0
    end_at = 3 * count
    while start < count:
        word = 0
        end = plan[end_at]
        for index in range(start, end):
            value = source[index] + plan[index]
            word |= value << (plan[count + index] & 63)
            spilled |= value & plan[2 * count + index]
        keys[at] = word
        at += 1
        end_at += 1
        start = end
    return spilled == 0


class PackedKeys:
    """The plan that `pack` follows. With `hook_words`, the game writes its own keys."""

    def __init__(self, layout: Layout, state: Game, hook_words: int) -> None:
        self._layout = layout
        self._fields = {name: slot for name, slot in layout.slots.items() if not slot.shared}
        self._bits = {
            name: _LIST_BITS if name == "turn" or slot.shape.rank else _NUMBER_BITS
            for name, slot in self._fields.items()
        }
        self.words = new_words(4 * layout.own_words)
        self.size = hook_words
        if not hook_words:
            self._fit(layout.pack(state))

    def write(self, state: Game, keys: Words, at: int) -> bool:
        raise NotImplementedError("only compiled code writes these keys")

    def widen(self, states: States, slot: int) -> None:
        array: Any = states
        start = slot * self._layout.state_words
        self._fit(array.words[start : start + self._layout.own_words].tolist())

    def _fit(self, state_words: list[int]) -> None:
        count = self._layout.own_words
        used = 0
        self.size = 1
        for name, slot in self._fields.items():
            indexes = range(slot.offset, slot.offset + slot.shape.words)
            bits = self._bits[name]
            while bits < 64 and any((state_words[i] + _bias(bits)) >> bits for i in indexes):
                bits *= 2
            self._bits[name] = bits
            for index in indexes:
                if used + bits > 64:
                    self.size += 1
                    used = 0
                self.words[index] = _bias(bits)
                self.words[count + index] = used
                self.words[2 * count + index] = -1 << bits if bits < 64 else 0
                self.words[3 * count + self.size - 1] = index + 1
                used += bits


def _bias(bits: int) -> int:
    """A quarter of the range goes to negative numbers, so that two bits hold -1 to 2."""
    return 1 << (bits - 2) if bits < 64 else 0
