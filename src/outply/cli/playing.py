"""`play`: a game against the engine, in the terminal."""

import sys

from outply import Game, IllegalMoveError, OptionError, wording
from outply.cli.console import say
from outply.cli.searching import Searcher

_QUIT = ("quit", "exit", "q")
_HELP = ("?", "help", "moves")


def side_of(state: Game, text: str) -> int:
    """The turn on which the person moves."""
    sides = {"first": state.turn, "second": 1 - state.turn, "max": 0, "min": 1}
    sides |= {name.casefold(): turn for turn, name in enumerate(state.player_names)}
    if text.strip().casefold() not in sides:
        names = " or ".join(state.player_names)
        raise OptionError(f"--side takes first, second, {names}, not {text!r}.")
    return sides[text.strip().casefold()]


def play(searcher: Searcher, state: Game, person: int) -> None:
    say(f"You are {wording.player(state, person)}. Type a move, ? to list the moves, or quit.")
    while not state.is_over():
        if state.turn == person:
            say(f"\n{state}")
            later = _ask(state)
            if later is None:
                return
            state = later
        else:
            result = searcher.best(state)
            if searcher.interrupted:
                return
            name, verdict = state.move_name(result.move), wording.verdict(state, result)
            say(f"{wording.player(state, state.turn)} plays {name}. {verdict}.")
            state = state.after(result.move)
    say(f"\n{state}\n{wording.ending(state, state.utility())}.")


def _ask(state: Game) -> Game | None:
    """The state after the person's move, or None if they leave."""
    while True:
        try:
            text = input("Your move: ").strip()
            if not sys.stdin.isatty():
                say(text)  # As a terminal would have echoed it.
        except EOFError:
            say()
            return None
        try:
            return state.after(state.parse_move(text))
        except IllegalMoveError as error:
            if text.casefold() in _QUIT:
                return None
            names = " ".join(state.move_name(move) for move in state.moves())
            say(f"Moves: {names}" if not text or text.casefold() in _HELP else str(error))
