"""The initial network and the bounds for self-play, chosen from some random games."""

import itertools
import math
import random
import statistics
from dataclasses import dataclass
from typing import Any

import numpy as np

from outply.core import fields, hooks
from outply.core.game import CHANCE, ENDLESS_PLIES, REQUIRED_METHODS, Game, defines, is_multiplayer
from outply.errors import LimitError, RulesError, UnsuitableGameError
from outply.native.reachability import RulesAnalysis
from outply.nn import encoding
from outply.nn.attachment import setting_of
from outply.nn.encoding import Encoding, Term
from outply.nn.network import FIRST_MOVE, MAX_INPUTS, MAX_WIDTH, Network, require_side, terms_of
from outply.runtime import chance, rule_errors

_SAMPLED_PLIES, _FEWEST_GAMES = 6000, 8
_LONGEST_SAMPLE = ENDLESS_PLIES // 2
_MIRRORED_GAMES = 4
_SHORTEST_LIMIT = 200
_MOST_RANDOM_PLIES = 10
_RAW_PLAYOUT_SHARE, _HOOKED_PLAYOUT_SHARE = 0.5, 0.3
"""A small network misses tactics, most of all in raw fields. Short playouts make up for that."""
_LONGEST_USEFUL_PLAYOUT = 150


@dataclass(frozen=True)
class Extent:
    longest: int
    """A game of self-play is drawn after so many plies."""
    widest: int
    symmetries: int
    random_plies: int
    """The most that open a game, for variety."""


@dataclass
class _Game:
    states: list[Game]
    moves: list[Any]


class Sample:
    def __init__(self, start: Game) -> None:
        self._start, self._games, self._legal = start, list[_Game](), list[list[Any]]()
        chooser, plies = random.Random(0), 0
        while plies < _SAMPLED_PLIES or len(self._games) < _FEWEST_GAMES:
            self._games.append(game := self._play(chooser))
            plies += len(game.moves)
        self.states = [state for game in self._games for state in game.states[:-1]]
        self._usual_plies = statistics.median(len(game.moves) for game in self._games)

    def _play(self, chooser: random.Random) -> _Game:
        start, game = self._start, _Game([self._start], [])
        with rule_errors.blamed(start, game.moves):
            while not (state := game.states[-1]).is_over() and len(game.moves) < _LONGEST_SAMPLE:
                if state.turn == CHANCE:
                    move = chance.random_move(state, chooser, start, game.moves)
                else:
                    self._legal.append(rule_errors.legal_moves(state, start, game.moves))
                    move = chooser.choice(self._legal[-1])
                game.moves.append(move)
                game.states.append(hooks.copy(state))
                game.states[-1].play(move)
        return game

    def extent(self) -> Extent:
        longest = min(max(int(3 * self._usual_plies), _SHORTEST_LIMIT), ENDLESS_PLIES)
        widest, opening = max(map(len, self._legal), default=1), int(self._usual_plies) // 2
        return Extent(longest, widest, self._symmetries(), min(opening, _MOST_RANDOM_PLIES))

    def _symmetries(self) -> int:
        """None of them hold in a position that is not symmetric itself."""
        start, games = self._start, self._games[:_MIRRORED_GAMES]
        if not defines(type(start), "symmetries") or not games[0].moves:
            return 0
        with rule_errors.blamed(start):
            count = len(hooks.symmetries(start, games[0].moves[0]))
            for symmetry, game in itertools.product(range(count), games):
                if not self._mirrors(game, symmetry):
                    if self._is_set_up():
                        return 0
                    raise RulesError(
                        f"{type(start).__name__}.symmetries is wrong: with each move replaced by "
                        f"its image number {symmetry}, a game is not played the same way. "
                        f"Its moves are {game.moves!r:.300}"
                    )
        return count

    def _is_set_up(self) -> bool:
        try:
            return bool(
                fields.freeze(vars(type(self._start)())) != fields.freeze(vars(self._start))
            )
        except Exception:
            return True

    def _mirrors(self, game: _Game, symmetry: int) -> bool:
        twin = hooks.copy(self._start)
        for state, move in zip(game.states, game.moves, strict=False):
            if twin.is_over() or twin.turn != state.turn:
                return False
            images = [hooks.symmetries(twin, each)[symmetry] for each in state.moves()]
            if sorted(map(repr, images)) != sorted(map(repr, twin.moves())):
                return False
            twin.play(hooks.symmetries(twin, move)[symmetry])
        last = game.states[-1]
        return not last.is_over() or (bool(twin.is_over()) and twin.utility() == last.utility())

    def terms(self, code: Encoding, step: int) -> list[list[Term]]:
        """Of every state, or of one in `step` if they come from fields, which is slow."""
        if code.fields:
            return [terms_of(state, code) for state in self.states[::step]]
        found = []
        for game in self._games:
            with rule_errors.blamed(self._start, route := list[Any]()):
                for state, move in zip(game.states, game.moves, strict=False):
                    require_side(state)
                    found.append(terms_of(state, code))
                    route.append(move)
        return found

    def network(self, hidden: tuple[int, ...], seed: int, *, has_policy: bool) -> Network:
        """It knows nothing: every value is 0, and all moves are alike."""
        game = type(self._start)
        with rule_errors.blamed(self._start):
            has_moves = has_policy and not defines(game, "network_output")
            moves = itertools.chain.from_iterable(self._legal if has_moves else ())
            code = Encoding(self._fields(), encoding.commonest_moves(moves, MAX_WIDTH - 2))
            terms = self.terms(code, 10)
            ends = [each.states[-1] for each in self._games if each.states[-1].is_over()]
            results = [hooks.playout_score(end) if has_policy else end.utility() for end in ends]
            players = hooks.player_count(self._start) * is_multiplayer(game)
            if players:
                results = [x for end in ends for x in rule_errors.utility(end, (), end)]
        inputs = max(code.inputs, 1 + max((place for x in terms for place, _ in x), default=0))
        outputs = players or FIRST_MOVE + has_policy * (len(code.moves) + 1)
        energy = statistics.fmean(sum(amount**2 for _, amount in each) for each in terms)
        if not math.isfinite(energy):
            raise RulesError(f"{game.__name__} gives its network an amount that is not finite.")
        chooser, layers = np.random.default_rng(seed % (1 << 64)), list[Any]()
        for rows, width in itertools.pairwise((inputs, *hidden)):
            spread = math.sqrt(2 / rows if layers else 0.5 / max(energy, 1))
            weights = chooser.normal(0, spread, (rows, width)).astype(np.float32)
            layers.append((weights, np.zeros(width, np.float32)))
        layers.append((np.zeros((hidden[-1], outputs), np.float32), np.zeros(outputs, np.float32)))
        is_helped = has_policy and self._usual_plies <= _LONGEST_USEFUL_PLAYOUT
        share = _RAW_PLAYOUT_SHARE if code.fields else _HOOKED_PLAYOUT_SHARE
        return Network(
            game=game.__name__,
            settings=self._settings(),
            encoding=code,
            scale=float(max(filter(math.isfinite, map(abs, results)), default=0) or 1),
            layers=tuple(layers),
            players=players,
            playout_share=share if is_helped else 0.0,
        )

    def _fields(self) -> tuple[encoding.Field, ...]:
        name = type(self._start).__name__
        if defines(type(self._start), "network_inputs"):
            return ()
        found = (
            encoding.field_of(field, [vars(state).get(field) for state in self.states])
            for field, _ in self._start._fields()
        )
        usable = tuple(filter(None, found))
        if all(field.name == "turn" for field in usable):
            raise UnsuitableGameError(
                f"{name} has no field of numbers, strings or lists of them that play changes, so "
                "a network would see nothing. Give it a network_inputs()."
            )
        if Encoding(usable).inputs > MAX_INPUTS:
            raise LimitError(
                f"The fields of {name} make {Encoding(usable).inputs:,} inputs, and a network has "
                f"at most {MAX_INPUTS:,}. Give it a network_inputs()."
            )
        return usable

    def _settings(self) -> dict[str, Any]:
        assigned = RulesAnalysis(self._start, REQUIRED_METHODS).assigned
        found = {name: setting_of(value) for name, value in self._start._fields()}
        return {
            name: setting
            for name, setting in found.items()
            if setting is not None
            and (isinstance(setting, list) or name not in assigned)
            and all(setting_of(vars(state).get(name)) == setting for state in self.states)
        }
