"""The referee of one game: it keeps the clocks, checks each move and gives the result."""

import collections
import random
import threading
import time
from collections.abc import Hashable
from typing import Any

from outply import games
from outply.arena.player import CLOCK_GRACE_SECONDS, Cancelled, Forfeit, Player, Resignation, Turn
from outply.arena.time_control import Control
from outply.core import fields, hooks, multiplayer
from outply.core.game import CHANCE, Game, has_secrets, is_multiplayer
from outply.engine import adjudication
from outply.errors import OutplyError
from outply.formats.record import RESIGNED, Outcome, Played, Replay
from outply.runtime import chance, rule_errors
from outply.runtime.time_management import Clock

CIRCLING_PLIES, MAX_PLIES = 1000, 100_000


class Referee:
    def __init__(
        self,
        numbers: tuple[int, int],
        seats: list[Player],
        opening: Replay,
        control: Control,
        seed: int,
    ) -> None:
        """The numbers are those of the game and of its opening."""
        self._seats, (number, dice) = seats, numbers
        self._number, self._control = number, control
        self._first, self._state = opening.states[0], opening.states[-1]
        self._moves, self._names = list(opening.moves), list(opening.names)
        self._opening_plies, self._spec = len(opening.moves), games.spec_of(self._first)
        self._clocks = [control.clock] * len(seats) if control.clock else []
        self._chooser = random.Random(f"{seed} game {number}")
        self._dice = random.Random(f"{seed} dice {dice}")
        self._cancelled = threading.Event()
        self._to_blame = 0
        self._recent = collections.deque[Hashable](maxlen=CIRCLING_PLIES)

    def stop(self) -> None:
        self._cancelled.set()
        for player in self._seats:
            player.stop()

    def run(self) -> Played:
        with rule_errors.blamed(self._first, self._moves):
            try:
                return self._play()
            except Forfeit as forfeit:
                reason = f"{self._seats[self._to_blame].name} {forfeit}"
                return self._ended(self._awarded(1), forfeit.termination, reason)
            except Resignation:
                reason = f"{self._seats[self._to_blame].name} {RESIGNED}"
                return self._ended(self._awarded(1), "normal", reason)

    def _awarded(self, stake: int) -> Any:
        """The team of the player who is to blame loses so much, and all others win it."""
        teams = multiplayer.teams_of(self._first)
        values = tuple(-stake if team == teams[self._to_blame] else stake for team in teams)
        return values if is_multiplayer(self._first) else values[0]

    def agrees_with(self, names: list[str], outcome: Outcome) -> bool:
        """Whether a recorded game is legal, ends as it says, and has each function's own moves."""
        try:
            for name in [*names[self._opening_plies :], *[None] * outcome.is_forfeit]:
                state = self._state
                move = name and hooks.parse_move(state, name)
                if state.turn != CHANCE and self._seats[state.turn].is_function:
                    chosen = self._choice_of(state)
                    if (chosen in state.moves()) if name is None else chosen != move:
                        return False
                if name is not None:
                    self._state = hooks.after(state, move)
        except OutplyError:
            return False
        if self._spec.adjudicator:  # It may have been resigned, or counted otherwise.
            return True
        if outcome.termination != "normal":
            return not self._state.is_over()
        end = self._state
        return bool(end.is_over() and rule_errors.utility(end, (), end) == outcome.utility)

    def _choice_of(self, state: Game) -> Any:
        try:
            return self._ask(state.turn)
        except Forfeit as forfeit:
            return forfeit

    def _play(self) -> Played:
        for self._to_blame, player in enumerate(self._seats):  # noqa: B020
            player.new_game()
        while not (state := self._state).is_over():
            if self._must_be_cut(state):
                reason = f"drawn after {len(self._moves)} plies"
                return self._ended(self._awarded(0), "adjudication", reason)
            legal = rule_errors.legal_moves(state, self._first, self._moves)
            if state.turn in range(len(self._seats)):
                move = self._ask(state.turn)
            else:
                move = chance.random_move(state, self._dice, self._first, self._moves)
            if move not in legal:
                raise Forfeit.illegal(str(move))
            self._moves.append(move := legal[legal.index(move)])
            self._names.append(hooks.move_name(state, move))
            self._state = hooks.after(state, move)
        is_expected = any(player.expects_adjudication for player in self._seats)
        if (judge := adjudication.adjudicator(state)) and (is_expected or judge.is_required()):
            return self._ended(judge.margin(), "normal", judge.method)
        reason = self._spec.conventions.ending(state) or "the end"
        return self._ended(rule_errors.utility(self._first, self._moves, state), "normal", reason)

    def _must_be_cut(self, state: Game) -> bool:
        """A game can last for ever if the players alone can bring a position back."""
        plies, limit = len(self._moves), self._control.max_plies
        if limit is not None or not CIRCLING_PLIES <= plies < MAX_PLIES:
            return plies >= (limit or MAX_PLIES)
        if state.turn == CHANCE:
            self._recent.clear()
            return False
        self._recent.append(key := fields.key_of(vars(state)))
        return self._recent.count(key) > 1

    def _ask(self, side: int) -> Any:
        self._to_blame = side
        clocks = tuple(self._clocks) or None
        seed, patience = self._chooser.getrandbits(32), self._control.patience
        state = self._state
        if self._seats[side].sees_only_its_view and has_secrets(state):
            from outply.algorithms.determinization.driver import guess

            state = guess(state, seed)
        turn = Turn(state, self._first, self._moves, clocks, seed, patience, self._cancelled)
        self._seats[side].warm_up(turn)
        started = time.perf_counter()
        move = self._seats[side].choose(turn)
        if self._cancelled.is_set():
            raise Cancelled
        if full := self._control.clock:
            self._clocks[side] = _charged(self._clocks[side], time.perf_counter() - started, full)
        return move

    def _ended(self, utility: Any, termination: str, reason: str) -> Played:
        players = tuple(player.name for player in self._seats)
        game = self._spec.conventions.position(self._first), self._names, self._opening_plies
        return Played(self._number, players, *game, utility, termination, reason)


def _charged(clock: Clock, spent: float, full: Clock) -> Clock:
    if spent > clock.seconds + CLOCK_GRACE_SECONDS:
        raise Forfeit("time forfeit", "ran out of time")
    left = max(clock.seconds - spent, 0) + clock.increment
    if clock.moves_to_go == 1:
        return full._replace(seconds=left + full.seconds)
    return Clock(left, clock.increment, clock.moves_to_go and clock.moves_to_go - 1)
