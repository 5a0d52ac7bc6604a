"""The CFR solver of one game. It can be stopped, read, and carried on with."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from outply.algorithms.cfr import external_sampling, record, tree_walk
from outply.algorithms.cfr.record import Regrets
from outply.algorithms.cfr.sequence_form import NEVER, Floats, Ints, SequenceForm, choices_of
from outply.algorithms.cfr.strategy_table import Entry
from outply.algorithms.common import infosets
from outply.core import hooks, views
from outply.core.game import Game
from outply.errors import RulesError, UnsuitableGameError
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rng, rule_errors
from outply.runtime.budget import Budget, Exhausted, share_of
from outply.runtime.runner import Halted, TooDeep
from outply.runtime.table_memory import table_words
from outply.runtime.tree_runner import TreeRunner

_NEGLIGIBLE = (1e-2, 1e-3, 1e-4)
"""Probabilities below these are dropped, if that does no harm."""
_FIRST_BYTES = 1 << 20
_SUBTREES_PER_THREAD = 64
_ENDS_AT_ONCE = 3_000_000
"""Iterations over so many take a few milliseconds, during which no limit is looked at."""

_TABLE = "sets", "choices", "table", "bucket_count", "counters"


class ImperfectRecall(UnsuitableGameError):
    """The game lacks perfect recall."""


def program_for(game: type[Game]) -> Program:
    sampling = external_sampling.sample, external_sampling.play_games
    kernels = (tree_walk.flatten, *sampling, record.find_root)
    traits = (("has_partners", has_partners(game)),)
    return Program(kernels, Regrets, infosets.METHODS, traits, numbers_moves=True)


def has_partners(game: type[Game]) -> bool:
    """Such a game is the two-sided form of one with teams, and has a `seat` and their `sides`."""
    return getattr(game, "_has_partners", False)


_TABLE = "sets", "choices", "table", "bucket_count", "counters"


class Equilibrium:
    def __init__(self, backend: Backend, first: Game) -> None:
        self.first, self.compiled = first, backend.compiled
        self._runner = TreeRunner[Regrets](backend, Budget(None, None))
        self._work = self._runner.leader
        self.thread_count = 1
        self._new_table(0, 1)
        self.form: SequenceForm | None = None
        self.value, self.exploitability = math.nan, math.inf
        self.is_done = False
        self.history: list[tuple[int, float]] = []

    def close(self) -> None:
        self._runner.close()

    def _new_table(self, memory_bytes: float, thread_count: int) -> None:
        words = infosets.new_table(memory_bytes, self._work)
        self._runner.configure(**{name: getattr(self._work, name) for name in _TABLE})
        self._runner.configure(routes=table_words(words), ends=table_words(words))
        blank = dict.fromkeys(("rounds", "ticket", "next_end", "last_end", "ends_kept"), 0)
        subtrees = _SUBTREES_PER_THREAD * (thread_count - 1)
        self._runner.configure(drawn=new_words(1), subtrees=subtrees, **blank)

    def _run(
        self, kernel: Any, state: Game, budget: Budget, thread_count: int = 1, **settings: Any
    ) -> None:
        runner = self._runner
        runner.serve(budget)
        runner.set_root(state)
        runner.configure(**settings)
        runner.thread_count = thread_count
        try:
            runner.run_together(kernel)
        except Halted as halted:
            raise self._fault(halted) from None

    def flatten(self, budget: Budget, memory_bytes: float) -> bool:
        """False if the tree does not fit. Most fit in a little memory, which is far sooner had."""
        for room in sorted({min(_FIRST_BYTES, memory_bytes), memory_bytes}):
            count = self.thread_count if room == memory_bytes else 1
            self._new_table(room, count)
            with contextlib.suppress(Halted, TooDeep):
                self._run(tree_walk.flatten, self.first, budget, count)
                ends = self._rows("ends", infosets.ENDS, tree_walk.END_WORDS)
                self.form = SequenceForm(self._sets(), ends, len(self._choices()))
                self._judge(0)
                return True
        return False

    def _rows(self, name: str, counter: int, width: int) -> Ints:
        count = self._work.counters[counter]
        return np.asarray(getattr(self._work, name))[: count * width].reshape(count, width)

    def _sets(self) -> Ints:
        return self._rows("sets", infosets.SETS, infosets.SET_WORDS)

    def _choices(self) -> Ints:
        return self._rows("choices", infosets.CHOICES, infosets.CHOICE_WORDS)

    @property
    def iterations(self) -> int:
        return self.form.iterations if self.form else sum(x.rounds for x in self._runner.records)

    def converge(self, budget: Budget, tolerance: float, limit: float) -> None:
        form = self.form
        assert form is not None
        tolerance *= min(form.range, 1) or 1  # Else any strategy would do for small payoffs.
        if self.exploitability < tolerance and self.is_done:
            return
        limit, form.thread_count = limit + form.iterations, self.thread_count
        while self.exploitability >= tolerance and form.iterations < limit and not budget.is_spent:
            until = min(form.iterations + 1 + form.iterations // 16, limit)
            while form.iterations < until and not budget.is_spent:
                form.iterate(int(min(until - form.iterations, _ENDS_AT_ONCE // form.end_count + 1)))
            self._judge(0)
        self.is_done = self.exploitability < tolerance
        allowed = max(self.exploitability, tolerance * 0.999)
        harmless = (x for x in _NEGLIGIBLE if form.judge(form.average(x))[1] <= allowed)
        self._judge(next(harmless, 0))

    def _judge(self, least: float) -> None:
        assert self.form is not None
        profile = self.form.average(least)
        self.value, self.exploitability = self.form.judge(profile)
        self._profile = profile
        earlier = [point for point in self.history if point[0] < self.iterations]
        self.history = [*earlier, (self.iterations, self.exploitability)]

    def proved_value(self) -> float | None:
        """None unless it is within the tolerance, with infinite utilities at their true worth."""
        if self.form is None or not self.is_done:
            return None
        if self.form.has_infinity:
            return self.form.true_value(self._profile, self.value)
        return self.value

    def begin_sampling(self, memory_bytes: float, seed: int) -> None:
        self._new_table(memory_bytes, 1)
        self._seed = seed
        if has_partners(type(self.first)):
            sides = vars(self.first)["sides"]
            bits = sum(side << seat for seat, side in enumerate(sides))
            self._runner.configure(seats=len(sides), min_seats=bits)

    def sample(self, budget: Budget, limit: float) -> None:
        for work in (team := self._runner.team(self.thread_count)):
            work.rng_state = work.rng_state or rng.seeded(self._seed, work.thread)
            work.limit = work.rounds + share_of(limit, work.thread, len(team))
        with contextlib.suppress(Exhausted):
            self._run(external_sampling.sample, self.first, budget, len(team))

    def estimate_value(self, games: int) -> None:
        """Of a sampled strategy, by self-play."""
        self._run(external_sampling.play_games, self.first, Budget(None, None), limit=games)
        self.value = self._work.mean_result

    def _probabilities(self) -> Floats:
        """Of each of the table's choices."""
        if self.form is not None:
            return np.where(self._profile < NEVER, 0, self._profile)[self.form.numbers]
        sets, shares = self._sets(), np.ones(len(self._choices()))
        choices = choices_of(sets := sets[sets[:, infosets.FIRST] > 0])
        owners = np.repeat(np.arange(len(sets)), sets[:, infosets.COUNT])
        weights = self._choices()[choices, infosets.WEIGHT].view(np.float64) + 1e-300
        shares[choices] = weights / np.bincount(owners, weights)[owners]
        return shares

    def advice(self, state: Game) -> list[tuple[Any, float, float]] | None:
        """The moves of a player's state, each with its probability and its value, if known."""
        self._run(record.find_root, state, Budget(None, None), player=state.turn)
        index = self._work.found
        if index == infosets.NONE or not self._sets()[index, infosets.FIRST]:
            return None
        first, count = self._sets()[index, infosets.FIRST : infosets.COUNT + 1]
        shares, values = self._probabilities()[first : first + count], np.full(count, math.nan)
        if self.form is not None:
            numbers = self.form.numbers[first : first + count]
            values = self.form.values(self._profile)[numbers]
        member = self._member(index)[0]
        return list(zip(member.moves(), shares.tolist(), values.tolist(), strict=True))

    def _places(self, index: int) -> list[int]:
        start, plies = (
            infosets.fact(self._work, index, x) for x in (infosets.ROUTE, infosets.PLIES)
        )
        return [self._work.routes[at] for at in range(start, start + plies)]

    def _member(self, index: int) -> tuple[Game, list[Any]]:
        return rule_errors.follow(self.first, self._places(index))

    def entries(self) -> Callable[[], Iterator[Entry]]:
        """The average strategy as it is now. It is spelled out only when this is called."""
        return functools.partial(self._entries, len(self._sets()), self._probabilities())

    def _entries(self, count: int, shares: Floats) -> Iterator[Entry]:
        """Sets that were found one after another share most of their route."""
        line, last = [(self.first, list(self.first.moves()))], list[int]()
        spans = self._sets()[:count, infosets.FIRST : infosets.COUNT + 1].tolist()
        for index, (first, size) in enumerate(spans):
            if not 0 < first < len(shares):
                continue
            places, same = self._places(index), 0
            while same < min(len(places), len(last)) and places[same] == last[same]:
                same += 1
            del line[same + 1 :]
            for place in places[same:]:
                state = hooks.copy(line[-1][0])
                state.play(line[-1][1][place])
                line.append((state, list(state.moves())))
            (state, moves), last = line[-1], places
            names = map(hooks.move_name.of(state), moves)
            own = dict(zip(names, shares[first : first + size].tolist(), strict=True))
            yield state.turn, views.text_of(hooks.view(state, state.turn)), own

    def _fault(self, halted: Halted) -> Exception:
        if halted.status == infosets.FULL:
            return halted
        work = next(each for each in self._runner.records if each.status == halted.status)
        one, route = self._member(work.found)
        other = rule_errors.reached(self.first, other_route := self._runner.locate(work)[1])
        name, player = type(one).__name__, hooks.player_names(one)[one.turn]
        shown = "".join(
            f"\n  after {rule_errors.names_of(self.first, moves) or 'no move'}: {state!r}, "
            + "with moves "
            + " ".join(map(hooks.move_name.of(state), state.moves()))
            for state, moves in ((one, route), (other, other_route))
        )
        view = views.text_of(hooks.view(one, one.turn))
        same = f"{player} has the view {view} in two states{shown}\n"
        if halted.status == infosets.OTHER_MOVES:
            return RulesError(f"{name}: {same}One view must have one set of moves.")
        return ImperfectRecall(
            f"{name} lacks perfect recall, which cfr needs. {same}On the way to them it saw or did "
            "different things. Put that in view(), or use ismcts."
        )
