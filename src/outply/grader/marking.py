"""Marks one function: it runs the trials in the student's process, and shrinks any failure."""

import contextlib
import functools
import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from outply.core.game import CHANCE
from outply.errors import OptionError, OutplyError
from outply.grader import cases, reference, student_side
from outply.grader.cases import Branch, Case, Syllabus
from outply.grader.judging import HORIZONS, Judge, Trial, judge_for
from outply.grader.marks import Mark
from outply.grader.slips import Diagnosis
from outply.isolation.process import LOADING_SECONDS, Cause, Failure, Process
from outply.isolation.submissions import Submission

MEMORY_MB, TREE_SECONDS = 1024, 1.0
_PICTURE_WIDTH = 78


@dataclass(frozen=True)
class Assignment:
    function: str
    algorithm: str
    style: str
    returns: str | None
    """None leaves it to what the function returns."""
    depth: int | None
    may_min_start: bool
    seed: int


class Marking:
    def __init__(self, assignment: Assignment, work: Submission | Callable[..., Any]) -> None:
        self._assignment, self._work = assignment, work
        self._name = work.name if isinstance(work, Submission) else assignment.function
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()

    def run(self) -> Mark:
        with contextlib.closing(Process(MEMORY_MB)) as self._process:
            try:
                may_min_start = self._load()
            except Failure as failure:
                told = str(failure) if failure.cause is Cause.RAISED else f"It {failure}."
                return self._mark(correct=False, slip="it cannot be loaded", explanation=told)
            return self._judged(may_min_start and self._assignment.may_min_start)

    def _mark(self, **facts: Any) -> Mark:
        return Mark(name=self._name, algorithm=self._assignment.algorithm, **facts)

    def _load(self) -> bool:
        work, given = self._work, self._assignment
        how = given.style, given.depth is not None
        if not isinstance(work, Submission):
            from outply.cluster import serialization

            try:
                call = serialization.dumps(
                    functools.partial(student_side.take_function, work, *how)
                )
            except OutplyError as error:
                raise OptionError(f"Put {self._name} in a file. {error}") from None
        elif work.problem:
            raise Failure(Cause.RAISED, work.problem)
        else:
            own = str(work.path), given.function
            call = pickle.dumps(functools.partial(student_side.take_file, *own, *how))
        return bool(self._process.call(call, LOADING_SECONDS, self._stopped))

    def _try(self, case: Case, is_watched: bool = False) -> Trial:
        call = pickle.dumps(functools.partial(student_side.try_on, case, is_watched))
        try:
            return Trial(
                case, **self._process.call(call, TREE_SECONDS, self._stopped, is_lenient=True)
            )
        except Failure as failure:
            return Trial(
                case, error=str(failure) if failure.cause is Cause.RAISED else f"it {failure}."
            )

    def _judged(self, may_min_start: bool) -> Mark:
        given, trials = self._assignment, list[Trial]()
        is_cs50, is_aima = given.style == "cs50", given.style == "aima"
        syllabus = Syllabus(given.algorithm, given.depth, may_min_start, is_cs50, not is_aima)
        for case in cases.cases_for(syllabus, given.seed):
            trials.append(self._try(case))
            if trials[-1].error or not trials[-1].is_intact:
                break
        judge = judge_for(
            trials, given.returns or _returned(trials), given.algorithm == "alphabeta"
        )
        faults = [(fault, at) for at, each in enumerate(trials) if (fault := judge.fault(each))]
        for case in () if faults else cases.shared_cases_for(syllabus, given.seed):
            if found := judge.fault(trial := self._try(case)):
                faults, trials = [(found, len(trials))], [*trials, trial]
                break
        if not faults:
            return self._mark(correct=True, convention=self._convention(judge, trials, syllabus))
        fault, failure = min(faults)[0], trials[min(faults)[1]]

        def fails(case: Case) -> bool:
            nonlocal failure
            is_alike = self._process.is_alive and judge.fault(trial := self._try(case)) is fault
            failure = trial if is_alike else failure
            return is_alike

        cases.shrunk(failure.case, syllabus, fails)
        if (
            self._process.is_alive
            and judge.fault(watched := self._try(failure.case, True)) is fault
        ):
            failure = watched
        is_negamax = self._process.is_alive and self._probed(syllabus, 1).get("0") == -1
        return self._failed(Diagnosis(judge, trials, failure, self._try, is_negamax))

    def _failed(self, diagnosis: Diagnosis) -> Mark:
        from outply.textbook.pictures import terminal

        (slip, words), case, record = diagnosis.found(), diagnosis.failure.case, diagnosis.record
        lines = [
            f"{record.heading}.",
            *record.remarks,
            "",
            *terminal.tree_lines(record, _PICTURE_WIDTH),
        ]
        return self._mark(
            correct=False,
            slip=slip or "a wrong answer",
            explanation=words,
            tree=reference.written(case),
            root=record.root.player.lower(),
            depth=case.depth,
            leaves=len(case.tree.leaves),
            picture="\n".join(lines),
        )

    def _probed(self, syllabus: Syllabus, *leaves: int) -> dict[str, float]:
        """What it returns for MIN's nodes, each of which has one leaf."""
        if CHANCE in syllabus.turns:
            return {}
        tree = Branch(0, tuple(Branch(leaf, (Branch(leaf),)) for leaf in leaves))
        return self._try(Case(tree, syllabus.turns, syllabus.depth and 2), True).returns

    def _convention(self, judge: Judge, trials: list[Trial], syllabus: Syllabus) -> str:
        parts = ["negamax values"] * (self._probed(syllabus, 1).get("0") == -1)
        has_cut = any(
            set(judge.leaves_read(each)) < judge.reference(each.case).leaves for each in trials
        )
        if has_cut and CHANCE not in syllabus.turns:
            high, low = (0, -1) if syllabus.is_win_or_lose else (5, 2)
            returned = self._probed(syllabus, high, low, high).get("1")
            kinds = {high: ["fail-hard"], abs(low): ["fail-soft"]}
            parts += [] if returned is None else kinds.get(abs(returned), [])  # type: ignore[call-overload]
        orders = {
            False: "left to right",
            True: "right to left",
            None: "moves in an order of its own",
        }
        parts.append(orders[judge.right_to_left])
        if has_cut and CHANCE not in syllabus.turns:
            parts.append(_about_equality(replace(judge, must_prune=True), trials))
        if syllabus.depth and CHANCE in syllabus.turns and judge.horizon != HORIZONS[0]:
            is_plies = judge.horizon == HORIZONS[1]
            parts.append("a depth that counts chance" if is_plies else "estimates after chance")
        return ", ".join(parts)


def _about_equality(judge: Judge, trials: list[Trial]) -> str:
    pairs = [(judge.compared(x, False)[0], judge.compared(x, True)[0]) for x in trials]
    if all(own == most for _, (own, most) in pairs):
        return "equality does not cut"
    if all(own == least for (own, least), _ in pairs):
        return "equality cuts"
    is_between = all(least <= own for (own, least), _ in pairs)
    return "equality cuts at some nodes" if is_between else "cuts of its own"


def _returned(trials: list[Trial]) -> str:
    """In the styles whose moves are no numbers."""
    parts = [part for trial in trials for part in trial.parts]
    has_value, has_move = (any(part[at] is not None for part in parts) for at in (0, 1))
    return "both" if has_value and has_move else "value" if has_value else "move"
