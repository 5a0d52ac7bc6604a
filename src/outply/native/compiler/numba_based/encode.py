"""The compiled twin of `networks.encoding`: it walks the table that `network_words` makes."""

from typing import Any

from outply.native import network_words as table
from outply.native import primitives
from outply.nn.network import MAX_WIDTH


def write_terms(state: Any, cells: Any, terms: Any) -> int:
    count = 0
    for cell in range(cells[table.CELLS]):
        at = table.FIRST_CELL + cell * table.CELL_WORDS
        guard = cells[at + table.GUARD]
        if count <= MAX_WIDTH and (guard < 0 or state[guard] > cells[at + table.INDEX]):
            count = _write_cell(state[cells[at + table.OFFSET]], cells, at, terms, count)
    return count


def _write_cell(word: int, cells: Any, at: int, terms: Any, count: int) -> int:
    kind, width, place = cells[at + table.KIND], cells[at + table.WIDTH], cells[at + table.PLACE]
    if width < 64:
        word = word >> cells[at + table.SHIFT] & (1 << width) - 1
        if kind == table.SIGNED and word >> width - 1:
            word -= 1 << width
    for choice in range(cells[at + table.CHOICES]):
        if cells[cells[at + table.CHOICES_AT] + choice] == word:
            count = _write(terms, count, place + choice, 1.0)
    if kind == table.MIXED and word & 1:
        return count
    place += cells[at + table.CHOICES]
    whole = word // 2 if kind == table.MIXED else word
    number = primitives.bits_to_float(word) if kind == table.FLOAT else float(whole)
    if cells[at + table.SIZE] and number:
        count = _write(
            terms, count, place, number * primitives.bits_to_float(cells[at + table.SIZE])
        )
    for bit in range(cells[at + table.BITS]):
        if whole >> bit & 1:
            count = _write(terms, count, place + 1 + bit, 1.0)
    return count


def _write(terms: Any, count: int, place: int, amount: float) -> int:
    if count < MAX_WIDTH:
        terms[2 * count] = place
        terms[2 * count + 1] = primitives.float_to_bits(amount)
    return count + 1


def output_of(cells: Any, moves: Any, slot: int, move_words: int) -> int:
    wanted = table.hash_of(moves, slot * move_words, move_words)
    first, low, high = cells[table.MOVES_AT], 0, cells[table.MOVES]
    while low < high:
        middle = (low + high) // 2
        if cells[first + 2 * middle] == wanted:
            return int(cells[first + 2 * middle + 1])
        if cells[first + 2 * middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return 0
