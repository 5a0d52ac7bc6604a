"""Names the slip behind a failure."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from outply.core.game import CHANCE
from outply.grader.cases import Branch, Case
from outply.grader.departures import (
    LEFT_OUT,
    MISSED_CUT,
    SWAPPED,
    WRONG_SIDE,
    Comparison,
    Departure,
    show,
)
from outply.grader.judging import Fault, Judge, Trial
from outply.grader.reference import reference_of
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.record import Record

_IN_PLACE = Departure(
    "a state changed in place",
    "It changes the position that it is given, so the later moves start from the wrong "
    "place. Leave it as it is, and search a copy, such as the one that `after` gives.",
)
_OFF_BY_ONE = "a depth off by one"
_Twist = Callable[[Case], Case]


def _deeper(change: Callable[[int], int]) -> _Twist:
    return lambda case: case._replace(depth=case.depth and change(case.depth))


def _with_turns(new: dict[int, int]) -> _Twist:
    return lambda case: case._replace(turns=tuple(new.get(turn, turn) for turn in case.turns))


def _from_movers_side(case: Case) -> Case:
    def signed(node: Branch, ply: int) -> Branch:
        is_flipped = case.turn_at(ply) == 1 and bool(node.children or not case.depth)
        below = tuple(signed(child, ply + 1) for child in node.children)
        return Branch(-node.value if is_flipped else node.value, below, node.weight)

    return case._replace(tree=signed(case.tree, 0))


def _beyond_zero(case: Case, side: int) -> Case:
    values = (node.value for _, node in case.tree.walk() if case.depth or not node.children)
    shift = side * (1 - min(side * value for value in values))
    return case.with_values(lambda value: value + shift)


_swapped = _with_turns({0: 1, 1: 0})
# A function may give the right answers to another question.
_OTHER_QUESTIONS: list[tuple[_Twist, str, str]] = [
    (_deeper(lambda x: x + 1), _OFF_BY_ONE, "It searches one move deeper than it is told."),
    (_deeper(lambda x: x - 1), _OFF_BY_ONE, "It stops one move short of its depth."),
    (_deeper(lambda x: 2 * x), "a depth counted in pairs", "Each player's move should count."),
    (_deeper(lambda _: 99), "a depth that is ignored", "It always searches to the end."),
    (_swapped, "MAX and MIN swapped", "It takes the least for MAX and the greatest for MIN."),
    (_from_movers_side, "a wrong sign", "It reads values from the mover's side, and not MAX's."),
    (_with_turns({1: 0}), "MIN taken for MAX", "It takes the greatest value at every node."),
    (_with_turns({0: 1}), "MAX taken for MIN", "It takes the least value at every node."),
    (_with_turns({CHANCE: 0}), "chance taken for MAX", "Chance takes the weighted sum."),
    (_with_turns({CHANCE: 1}), "chance taken for MIN", "Chance takes the weighted sum."),
    (
        lambda case: _swapped(case) if case.turns[0] else case,
        "MAX assumed at the root",
        "It is right only when MAX is to move. Ask the state whose turn it is.",
    ),
    (
        lambda case: case._replace(tree=case.tree.mapped(lambda node: node._replace(weight=1))),
        "an average without its odds",
        "Multiply each child of a chance node by its probability.",
    ),
]


@dataclass
class Diagnosis:
    judge: Judge
    trials: list[Trial]
    failure: Trial
    """On the smallest tree, and watched."""
    retry: Callable[[Case], Trial]
    is_negamax: bool

    def __post_init__(self) -> None:
        judge, failure = self.judge, self.failure
        self._right, self._read = judge.reference(failure.case), judge.leaves_read(failure)
        self.record = self._record()
        self._steps = Comparison(
            failure, self._read, self._right, self.record, is_negamax=self.is_negamax
        )

    def _record(self) -> Record:
        """The right search that is most like its own."""
        judge, order = self.judge, self._read if self.judge.right_to_left is None else []
        rules = Convention(right_to_left=bool(judge.right_to_left))
        if CHANCE in self.failure.case.turns:
            return self._right.record(replace(rules, algorithm="expectiminimax"), ())
        if not judge.must_prune:
            return self._right.record(replace(rules, algorithm="minimax"), order)
        loose, strict = (
            any(x <= y for x, y in judge.compared(self.failure, z)) for z in (False, True)
        )
        return self._right.record(replace(rules, strict=strict and not loose), order)

    def found(self) -> Departure:
        fault = self.judge.fault(self.failure)
        is_misled = self.failure.plays_in_place and fault is not Fault.NEEDLESS_READ
        if fault is Fault.CHANGE or is_misled:
            return _IN_PLACE
        if fault is Fault.ERROR:
            return Departure("an error", f"It fails: {self.failure.error}")
        if self.failure.case.is_shared:
            return Departure("a bound stored as a value", f"{self._answer()} {self._about_table()}")
        first = next(self._steps.departures(), Departure(None, ""))
        if fault is Fault.NEEDLESS_READ:
            slip, words = self._about_cuts(first)
            return Departure(slip, f"Its answer is right, but it reads too much. {words}")
        slip, advice = next(self._known_slips(first), (first.slip, ""))
        told = "" if slip == _OFF_BY_ONE else first.words
        return Departure(slip, " ".join(filter(None, (self._answer(), told, advice))))

    def _answer(self) -> str:
        judge, right = self.judge, self._right
        value, (_, move, text) = (
            self.failure.part(judge.value_place),
            self.failure.part(judge.move_place),
        )
        if not replace(judge, move_place=None).is_answer(self.failure, right):
            given = value[2] if value[0] is None else show(value[0])
            return f"It returns {given}, but the value is {show(right.values[''])}."

        def told(node: Node) -> str:
            worth = show(right.values[right.paths[node.id]])
            return f"{node.name}, which is worth {worth}" if node.name else f"the leaf of {worth}"

        best = f"{self.record.root.player}'s best move goes to {told(self.record.line[1])}."
        if move is None:
            return f"It returns {text}, which is not a move. {best}"
        return f"It chooses {told(right.nodes[right.ids[str(move)]])}, but {best}"

    def _about_table(self) -> str:
        pairs = self.failure.case.transpositions().items()
        again, first = next((x for x in pairs if x[0] in self._right.ids), ("", ""))
        names = (self._right.nodes[self._right.ids[path]].name for path in (first, again))
        return (
            "Here {} and {} are one position, reached by two ways. A search that was cut gives "
            "only a bound, so a table must note that, and use it only where it settles the window."
        ).format(*names)

    def _known_slips(self, first: Departure) -> Iterator[Departure]:
        yield from self._other_question()
        move = self.failure.part(self.judge.move_place)[1]
        if move is not None and not self._right.is_best(move):
            step = self.record.last_steps.get(self._right.ids[str(move)])
            bound = self._steps.returned(str(move))
            if (step and step.value if bound is None else bound) == self._right.values[""]:
                yield Departure(
                    "a bound taken for a tie",
                    f"Its search of that move gives {show(self._right.values[''])}, but only as a "
                    "bound. Change the best move only for a value that is strictly better.",
                )
        if first.slip != SWAPPED:
            yield from self._about_zero()
        places = {place for trial in self.trials for path, _ in trial.reads for place in path}
        if first.slip == WRONG_SIDE and len(places) == 1:
            yield Departure(
                f"{WRONG_SIDE}, or a return inside the loop", "It never tries a second move."
            )
        elif first.slip == WRONG_SIDE and len(places) < 4:
            yield Departure(LEFT_OUT, f"On no tree does it try more than {len(places)} moves.")
        elif first.slip is None and self.judge.is_answer(self.failure, self._right, -1):
            if self.judge.value_place is not None:
                yield Departure("a wrong sign", "Negamax must negate each child's value.")

    def _other_question(self) -> Iterator[Departure]:
        judge = self.judge

        def fits(other: Judge, twist: _Twist = lambda case: case, is_mover: bool = False) -> bool:
            def is_answer(trial: Trial) -> bool:
                case = twist(trial.case)
                right = reference_of(case, other.plies(case))
                return other.is_answer(trial, right, -1 if is_mover and case.turns[0] else 1)

            return all(map(is_answer, self.trials))

        if judge.move_place is None and fits(replace(judge, value_place=None, move_place=0)):
            yield Departure("a move in place of a value", "If that is meant, use returns=move.")
        if fits(judge, is_mover=True):
            yield Departure("a wrong sign", "Its value is the mover's, and should be MAX's.")
        for twist, slip, advice in _OTHER_QUESTIONS:
            if twist(self.failure.case).turns[0] != CHANCE and fits(judge, twist):
                yield Departure(slip, advice)

    def _about_zero(self) -> Iterator[Departure]:
        """Such a slip goes away when all the values are moved to one side of 0."""
        case, given = self.failure.case, self.failure.part(self.judge.value_place)[0]
        leaves = [self._right.values[path] for path in self._right.leaves]
        wrong = [case, *(x.case for x in self.trials if self.judge.fault(x) is Fault.ANSWER)]
        wrong = wrong[: 1 if self.judge.value_place is not None else 6]  # A move may fit by luck.
        moved = ([_beyond_zero(each, side) for each in wrong] for side in (1, -1))
        cures = [Fault.ANSWER not in map(self.judge.fault, map(self.retry, x)) for x in moved]
        if all(cures) and 0 in leaves:
            yield Departure(
                "0 taken for no value", "Test for None with `is`, since 0 is false too."
            )
        elif any(cures) and (not given or abs(given) not in map(abs, leaves)):
            start = (
                show(given)
                if given and CHANCE not in case.turns and abs(given) < sys.maxsize
                else 0
            )
            yield Departure(
                f"a best value that starts at {start}",
                "MAX's best value and α must start at −∞, and MIN's best value and β at +∞.",
            )

    def _about_cuts(self, first: Departure) -> Departure:
        cutters = set()
        for trial in self.trials:
            read = self.judge.leaves_read(trial)
            seen = {path[:end] for path in read for end in range(len(path) + 1)}
            skipped = (x for x in self.judge.reference(trial.case).paths if x not in seen)
            cutters |= {trial.case.turn_at(len(x) - 1) for x in skipped if x[:-1] in seen}
        if not cutters:
            slip = "no cut at all" if first.slip in (MISSED_CUT, None) else first.slip
            return Departure(slip, f"{first.words} It makes no cut at all, on any tree.")
        if len(cutters) == 1 and first.slip == MISSED_CUT:
            player, test = ("MAX", "≥ β") if 1 in cutters else ("MIN", "≤ α")
            advice = f"{player} must cut once its best value is {test}. Is that test missing?"
            return Departure(f"no cut at {player}'s nodes", f"{first.words} {advice}")
        return first
