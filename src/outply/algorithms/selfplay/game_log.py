"""The log of self-play games, and the kernel that makes training examples of one of them.

A position's target is TD(λ): a mean of what the search thought of it and of the positions after it,
and at last of the result. Under a symmetry, the game is played again with the moves' images.
"""

from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.native.primitives import TERM_WORDS, Moves, States, Words
from outply.runtime.workspace import Record, real, set_real

TARGET, TRUST, FIRST_OPTION, OPTIONS = range(4)
NOTE_WORDS = 4
"""Of each ply. Until the game ends, TARGET is the search's value, and TRUST is λ."""
FIRST_TARGET = 2
"""An example is how many inputs, how many moves, and then its targets."""
AS_PLAYED = -1


class Log(Record):
    longest: int
    """The plies that each game has room for."""
    played: Moves
    notes: Words
    lengths: Words
    vectors: Words
    vector_size: int
    """In a `MultiplayerGame`, each ply has a value for each player here. Otherwise it is 0."""
    options: Moves
    """The legal moves of each searched position. The last slot is for working in."""
    option_shares: Words
    option_count: int
    option_room: int

    game: int
    symmetry: int
    keeps_all: int
    """Otherwise only the positions that a player's move has made, as a cut-off meets them."""
    copies: States
    """The first is the start."""
    written_ply: int
    examples: Words
    inputs: Words
    outputs: Words
    """Each move's output, and the share that it should get."""
    example_count: int
    input_count: int
    output_count: int
    room: int
    """The words in each of those three."""


def note(work: Log, game: int, value: float, trust: float) -> int:
    """Add a ply, whose value is for MAX. Returns the slot for its move."""
    slot = game * work.longest + work.lengths[game]
    set_real(work.notes, slot * NOTE_WORDS + TARGET, value)
    set_real(work.notes, slot * NOTE_WORDS + TRUST, trust)
    work.notes[slot * NOTE_WORDS + FIRST_OPTION] = work.option_count
    work.notes[slot * NOTE_WORDS + OPTIONS] = 0
    work.lengths[game] += 1
    return slot


def add_option(work: Log, slot: int, share: float) -> int:
    """Returns the slot for its move."""
    set_real(work.option_shares, work.option_count, share)
    work.notes[slot * NOTE_WORDS + OPTIONS] += 1
    work.option_count += 1
    return work.option_count - 1


def finish(work: Log, game: int, result: float) -> None:
    blend(work, game, result, work.notes, NOTE_WORDS, TARGET)


def blend(work: Log, game: int, result: float, values: Words, stride: int, word: int) -> None:
    """Replace the search's value at each ply, which is one word of its row, with the target."""
    for ply in range(work.lengths[game] - 1, -1, -1):
        slot = game * work.longest + ply
        trust = real(work.notes, slot * NOTE_WORDS + TRUST)
        result = trust * result + (1 - trust) * real(values, slot * stride + word)
        set_real(values, slot * stride + word, result)


def write_examples(work: Log) -> None:
    """The kernel. It leaves out the end of a game for which there is no room."""
    state, copy, last_turn = primitives.copy_state(work.copies, 0, 1), 1, 0
    for ply in range(work.lengths[work.game]):
        slot, work.written_ply = work.game * work.longest + ply, ply
        most = max(work.input_count, work.output_count + work.notes[slot * NOTE_WORDS + OPTIONS])
        if max(2 * most, example_words(work) * work.example_count) + TERM_WORDS > work.room:
            return
        if work.keeps_all or last_turn != CHANCE:
            _write_example(work, state, slot)
        if primitives.has_long_past(state):
            state, copy = primitives.copy_state(work.copies, copy, copy + 1), copy + 1
        last_turn, work.options[work.option_room] = int(state.turn), work.played[slot]
        _reflect(work, state)
        state.play(work.options[work.option_room])


def example_words(work: Log) -> int:
    return FIRST_TARGET + max(work.vector_size, 1)


def _reflect(work: Log, state: Game) -> None:
    if work.symmetry != AS_PLAYED:
        primitives.write_image(state, work.options, work.option_room, work.symmetry)


def _write_example(work: Log, state: Game, slot: int) -> None:
    inputs = primitives.write_inputs(state, work.inputs, 2 * work.input_count)
    first = work.notes[slot * NOTE_WORDS + FIRST_OPTION]
    count = work.notes[slot * NOTE_WORDS + OPTIONS]
    for option in range(first, first + count):
        work.options[work.option_room] = work.options[option]
        _reflect(work, state)
        at = 2 * (work.output_count + option - first)
        work.outputs[at] = primitives.output_of(state, work.options, work.option_room)
        work.outputs[at + 1] = work.option_shares[option]
    target = real(work.notes, slot * NOTE_WORDS + TARGET)
    at, side = example_words(work) * work.example_count, int(hooks.network_side(state))
    work.examples[at], work.examples[at + 1] = inputs, count
    set_real(work.examples, at + FIRST_TARGET, -target if side == 1 else target)
    for place in range(work.vector_size):
        player = (side + place) % work.vector_size
        work.examples[at + FIRST_TARGET + place] = work.vectors[slot * work.vector_size + player]
    work.example_count += 1
    work.input_count += inputs
    work.output_count += count
