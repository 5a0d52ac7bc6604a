"""A game against the engine, in the terminal."""

import random
import sys
from collections.abc import Callable
from pathlib import Path

import outply
from outply import Game, IllegalMoveError, OptionError, Result
from outply.analysis import refutations
from outply.cli.console import Progress, on_interrupt, say
from outply.cli.searching import Searcher
from outply.core import hooks
from outply.core.game import defines, has_secrets, is_multiplayer
from outply.engine import adjudication, descriptions, narration
from outply.engine.options import Options
from outply.errors import LoadError, excerpt, joined, suggestion
from outply.interop.records.saved_games import SavedGame, require_unused
from outply.runtime import chance
from outply.runtime.options import LEVELS

TOP_LEVEL = len(LEVELS)
_HELP = """Type a move, or:
  moves       list the legal moves
  hint        ask for a good move
  undo        take back your last move
  why         see why the engine played its last move
  level N     change its strength, from 1 to 10
  save FILE   keep this game in a file, after every move
  resign
  quit"""
_ALIASES = {"?": "moves", "": "moves", "why?": "why", "exit": "quit", "q": "quit", "back": "undo"}


def side_of(state: Game, text: str) -> int:
    """The turn on which the person moves."""
    count, first = hooks.player_count(state), max(state.turn, 0)
    ordinals = ("first", "second", "third", "fourth")[:count]
    sides = {word: (first + place) % count for place, word in enumerate(ordinals)}
    is_many = is_multiplayer(state)
    sides |= {str(turn + 1): turn for turn in range(count)} if is_many else {"max": 0, "min": 1}
    sides |= {name.casefold(): turn for turn, name in enumerate(hooks.player_names(state))}
    if text.strip().casefold() not in sides:
        names = joined(hooks.player_names(state), "or")
        raise OptionError(f"--side takes {', '.join(ordinals)}, {names}, not {text!r}.")
    return sides[text.strip().casefold()]


class PlaySession:
    """One game, from its first position. `record` is kept up to date."""

    def __init__(self, start: Game, record: SavedGame, options: Options, path: Path | None) -> None:
        self.interrupted = self._has_resigned = False
        self._states = [start]
        self._record = record
        self._options = options
        self._path, self._dice = path, random.Random(options.get("seed"))
        self._choices: dict[int, Result] = {}
        """What the engine found, by ply."""
        self._commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: say(_HELP),
            "moves": self._list_moves,
            "hint": self._hint,
            "undo": self._undo,
            "why": self._why,
            "level": self._set_level,
            "save": self._save,
        }
        self._searcher = self._new_searcher(record.level)
        if record.person >= hooks.player_count(start):
            raise LoadError(f"{path} lacks a valid 'person'.")
        for number, name in enumerate(record.moves, 1):
            try:
                self._states.append(hooks.after(self._state, hooks.parse_move(self._state, name)))
            except IllegalMoveError as error:
                raise LoadError(f"Move {number} of {path}: {error}") from None

    @property
    def _state(self) -> Game:
        return self._states[-1]

    @property
    def _is_secret(self) -> bool:
        """The person then learns of the others' moves only through their own view."""
        return has_secrets(self._state) and not self._state.is_over()

    def _new_searcher(self, level: int) -> Searcher:
        return Searcher({**self._options, "level": level}, exact=False)

    def play(self) -> None:
        person, level = self._record.person, self._record.level
        self._keep()
        name = descriptions.player(self._state, person)
        say(f"You are {name}, against level {level}. Type a move, or help.")
        while True:
            if not self._state.is_over() and self._state.turn == outply.CHANCE:
                move = chance.random_move(self._state, self._dice)
                if not self._is_secret:
                    self._tell(move, f"Chance gives {hooks.move_name(self._state, move)}.")
                self._make(move)
                continue
            if not self._state.is_over() and self._state.turn != person:
                self._reply()
                if self.interrupted or self._has_resigned:
                    return
                continue
            if has_secrets(self._state):
                say(f"\n{hooks.view_text(self._state, person)}")
            if not self._is_secret:
                say(f"\n{descriptions.picture(self._state)}")
            if self._state.is_over():
                say(f"{adjudication.outcome(self._state)}.")
                if self._states[1:] and all(x.turn != person for x in self._states[:-1]):
                    say(f"{name} had no move to make in this game. Try another --side.")
            if (self._state.is_over() and not sys.stdin.isatty()) or not self._converse():
                return

    def _tell(self, move: object, usual: str) -> None:
        """At a table of several, the game's own words make it easier to follow."""
        state = self._state
        is_told = is_multiplayer(state) and defines(type(state), "narrate")
        if text := narration.tell(state, move, self._record.person).text if is_told else usual:
            say(text)

    def _reply(self) -> None:
        state = self._state
        if is_multiplayer(state) and len(legal := list(state.moves())) == 1:
            if not self._is_secret:
                mover = descriptions.player(state, state.turn)
                self._tell(legal[0], f"{mover} plays {hooks.move_name(state, legal[0])}.")
            self._make(legal[0])
            return
        moves = adjudication.fitting_moves(state, clean_up=False)
        result = self._choices[len(self._states)] = self._searcher.best(
            state, moves=moves, is_quiet=self._is_secret
        )
        self.interrupted = self._searcher.interrupted
        self._has_resigned = adjudication.should_resign(state, result)
        if self._has_resigned:
            say(f"{descriptions.player(state, state.turn)} resigns.")
        elif self._is_secret and not self.interrupted:
            self._make(result.move)
        elif not self.interrupted:
            proved = (
                f" {descriptions.verdict(state, result)}."
                if result.exact
                and self._record.level == TOP_LEVEL
                and not adjudication.adjudicator(state)
                else ""
            )
            name = hooks.move_name(state, result.move)
            mover = descriptions.player(state, state.turn)
            self._tell(result.move, f"{mover} plays {name}.{proved}")
            self._make(result.move)

    def _make(self, move: object) -> None:
        self._record.moves.append(hooks.move_name(self._state, move))
        self._states.append(hooks.after(self._state, move))
        self._keep()

    def _keep(self) -> None:
        if self._path is not None:
            self._record.write(self._path)

    def _converse(self) -> bool:
        """Take commands until the position changes. False if the person leaves."""
        position = self._state
        while self._state is position:
            try:
                text = input("undo, why or quit: " if position.is_over() else "Your move: ").strip()
            except EOFError:
                say()
                return False
            if not sys.stdin.isatty():
                say(text)  # As a terminal would have echoed it.
            word, _, rest = text.partition(" ")
            word = _ALIASES.get(word.casefold(), word.casefold())
            try:
                move = hooks.parse_move(position, text)
                hooks.after(position, move)  # A game's own parse_move may check nothing.
            except (ValueError, LookupError) as error:
                if word == "resign" and not position.is_over():
                    say(f"{descriptions.player(position, position.turn)} resigns.")
                if word in ("quit", "resign"):
                    return False
                if word not in self._commands:
                    say(f"{error}{suggestion(word, self._commands) * (len(word) > 2)}")
                    continue
            else:
                self._make(move)
                continue
            try:
                self._commands[word](rest.strip())
            except (OptionError, LoadError) as error:
                say(str(error))
        return True

    def _list_moves(self, _: str) -> None:
        state = self._state
        moves = [] if state.is_over() else state.moves()
        names = list(map(hooks.move_name.of(state), moves))
        gap = " | " if any(" " in name for name in names) else " "
        say(f"Moves: {gap.join(names) or 'none'}")

    def _hint(self, _: str) -> None:
        if self._state.is_over():
            raise OptionError("The game is over.")
        result = self._new_searcher(TOP_LEVEL).best(self._state)
        name = hooks.move_name(self._state, result.move)
        say(f"Try {name}. {descriptions.verdict(self._state, result)}.")

    def _undo(self, _: str) -> None:
        own = [
            ply for ply, state in enumerate(self._states[:-1]) if state.turn == self._record.person
        ]
        if not own:
            raise OptionError("You have no move to take back.")
        del self._states[own[-1] + 1 :], self._record.moves[own[-1] :]
        self._keep()

    def _why(self, _: str) -> None:
        if self._is_secret:
            raise OptionError(
                "That would give the engine's secrets away. Ask when the game is over."
            )
        engines = [
            ply
            for ply, state in enumerate(self._states[:-1], 1)
            if state.turn not in (self._record.person, outply.CHANCE)
            and (ply in self._choices or not is_multiplayer(state))
        ]
        if not engines or engines[-1] not in self._choices:
            raise OptionError("The engine has not chosen a move yet. Try hint.")
        options: Options = {**self._options, "level": self._record.level}
        inquiry = refutations.RefutationSearch(outply.Engine(), options)
        with Progress("weighing every move"), on_interrupt(inquiry.stop):
            found = inquiry.run(self._states[engines[-1] - 1], self._choices[engines[-1]])
        say(str(found))

    def _set_level(self, text: str) -> None:
        if text not in map(str, range(1, TOP_LEVEL + 1)):
            raise OptionError(f"A level is a number from 1 to {TOP_LEVEL}, not {excerpt(text)}.")
        self._record.level = int(text)
        self._searcher = self._new_searcher(self._record.level)
        self._keep()
        say(f"The engine now plays at level {text}.")

    def _save(self, text: str) -> None:
        path = Path(text.strip("\"'")).expanduser() if text else self._path
        if path is None:
            raise OptionError("Name a file, as in: save game.json")
        if self._path is None or path.resolve() != self._path.resolve():
            require_unused(path)
        self._record.write(path)
        self._path = path
        say(f'Saved, and will be after every move. To carry on another day, add: --resume "{path}"')
