"""A short run of `random_programs`, and that it would tell of a fault."""

import contextlib

import random_programs
from random_source import HEADER


def test_random_programs_agree_with_python():
    counts, _, faulty = random_programs.run(range(1, 13))
    assert not faulty
    assert counts["agreed"] > 0.7 * counts["cases"]


def test_what_they_have_found():
    bodies = [
        "return len((Colour.WHITE, [m])[n % 2])",
        "return len(list(copy.deepcopy(repeated((m, 2), n))))",
        "row = np.arange(3); return row in [row]",
    ]
    with contextlib.closing(random_programs.Judge()) as judge:
        for body in bodies:
            verdicts = judge(f"{HEADER}def compute(n, m): {body}")
            assert {each.kind for each in verdicts} <= {"agreed", "trapped"}, body


def test_a_crash_is_survived_and_a_difference_is_seen():
    # The list grows after Python has run the program, and before it is compiled.
    changing = "calls = []\ndef compute(n, m):\n return len(calls)\n"
    changing += "import harness\nown = harness.compiled\n"
    changing += "harness.compiled = lambda *given: calls.append(1) or own(*given)"
    with contextlib.closing(random_programs.Judge()) as judge:
        assert [each.kind for each in judge("import os\nos._exit(1)")] == ["crashed"]
        assert {each.kind for each in judge(HEADER + changing)} == {"differed"}
