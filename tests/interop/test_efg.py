"""Gambit's files and payoff matrices, against a linear programme that has its own reader."""

import collections
import random
import re
from fractions import Fraction

import numpy as np
import pytest
from conftest import oracle

import outply
from outply.analysis import analyzer
from outply.engine import descriptions
from outply.interop.records.replay import Record, replay


def payoffs_of(text):
    """The sequence form of a tidy file: payoffs by pairs of sequences, and each set's sequences."""
    lines = re.findall(r'^\s*([cpt]) "[^"]*"(.*)', text, re.MULTILINE)[::-1]
    payoffs, sets, outcomes = collections.Counter(), [{}, {}], {0: 0}

    def visit(lasts, chance, gained):
        kind, rest = lines.pop()
        head, *lists = re.split(r"[{}]", re.sub(r'"[^"]*"', " name ", rest).replace(",", " "))
        actions, outcome = ([], [head, *lists]) if kind == "t" else (lists[0].split(), lists[1:])
        number = int(outcome[0].split()[0])
        gained += outcomes.setdefault(number, Fraction(outcome[1].split()[0]) if outcome[1:] else 0)
        if kind == "t":
            payoffs[lasts] += chance * gained
        for odds in actions[1::2] if kind == "c" else ():
            visit(lasts, chance * Fraction(odds), gained)
        for place in range(len(actions) * (kind == "p")):
            side, name = int(head.split()[0]) - 1, head.split()[1]
            assert sets[side].setdefault(name, (lasts[side], len(actions)))[0] == lasts[side], (
                "recall"
            )
            visit((lasts[0], (name, place)) if side else ((name, place), lasts[1]), chance, gained)

    visit((None, None), 1, 0)
    return payoffs, sets


def programmed_value(text):
    """Koller, Megiddo and von Stengel (1994)."""
    (payoffs, sets), numbers, rules = payoffs_of(text), [], []
    for own in sets:
        names = [None, *((name, x) for name, (_, count) in own.items() for x in range(count))]
        numbers.append({name: place for place, name in enumerate(names)})
        rules.append(np.eye(1 + len(own), len(names)) * (np.arange(len(names)) == 0))
        for row, (name, (before, count)) in enumerate(own.items(), 1):
            rules[-1][row, numbers[-1][before]] = -1
            rules[-1][row, [numbers[-1][name, x] for x in range(count)]] = 1
    matrix = np.zeros([len(each) for each in numbers])
    for (one, other), payoff in payoffs.items():
        matrix[numbers[0][one], numbers[1][other]] = payoff
    size, duals = len(matrix), len(rules[1])
    return (
        -oracle("scipy.optimize")
        .linprog(
            -np.eye(size + duals)[size],
            np.hstack([-matrix.T, rules[1].T]),
            np.zeros(matrix.shape[1]),
            np.hstack([rules[0], np.zeros((len(rules[0]), duals))]),
            np.eye(len(rules[0]))[0],
            [(0, None)] * size + [(None, None)] * duals,
        )
        .fun
    )


def test_public_files_have_the_programmes_value(data):
    paths = sorted((data / "efg").glob("*.efg"))
    assert len(paths) == 10
    for path in paths:
        result = outply.solve(outply.load(path), tolerance=1e-4)
        assert result.value == pytest.approx(programmed_value(path.read_text()), abs=2e-4), path


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("kuhn", {}),
        ("liars_dice", {"sides": 2}),
        ("battleship", {"width": 2, "height": 2, "ships": [1]}),
        ("nim", {"heaps": [2, 3]}),
        ("[4, chance(1/3: 9, 2/3: [3, 6])]", {}),
    ],
)
def test_an_exported_game_keeps_its_value(name, parameters, write):
    state = outply.load(name, **parameters)
    text = outply.to_efg(state)
    for each in (state, outply.load(write("game.efg", text))):
        found = outply.solve(each, interpret=True).value
        assert found == pytest.approx(programmed_value(text), abs=2e-3)


def test_matrices_have_the_programmes_value():
    rng = random.Random(0)
    for _ in range(12):
        width = rng.randint(1, 5)
        rows = [[rng.randint(-5, 5) for _ in range(width)] for _ in range(rng.randint(1, 5))]
        state = outply.load("matrix", payoffs=rows)
        result, value = outply.solve(state), programmed_value(outply.to_efg(state))
        assert result.value == pytest.approx(value, abs=2e-3)
        assert min(np.array(list(result.policy.values())) @ rows) > value - 2e-3


HEAD = 'EFG 2 R "t" { "A" "B" }\n'
PENNIES = (
    HEAD
    + """p "" 1 1 "" { "H" "T" } 1 "fee" { 1, 1 }
p "" 2 1 "" { "h" "t" } 0
t "" 2 "" { 3, 1 }
t "" 3 "" { 0 4 }
p "" 2 1 0
t "" 3
t "" 2
"""
)


def test_a_constant_sum_inner_payoffs_and_what_was_said_before(write):
    assert outply.solve(outply.load(write("a.efg", PENNIES))).value == pytest.approx(2.5, abs=2e-3)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("{ 0 4 }", "{ 0 5 }", "not constant-sum.*line 4.*line 5"),
        ('"B" }', '"B" "C" }', "3 players"),
        ('t "" 2\n', "", "Line 7: expected a node"),
        ('p "" 2 1 0', 'p "" 2 9 0', "Line 6: expected . and the actions"),
        ("{ 3, 1 }", "{ 3, x }", "Line 4: expected a payoff"),
        ('p "" 2 1 0', 'c "" 1 "" { "a" 1/2 "b" 1/3 } 0', "Line 6: the probabilities"),
        ('p "" 2 1 "" { "h" "t" } 0', 'p "" 1 1 0\nt "" 0\nt "" 0 junk', "Line 5"),
    ],
)
def test_bad_files(write, old, new, problem):
    with pytest.raises(outply.OutplyError, match=problem):
        outply.load(write("bad.efg", PENNIES.replace(old, new)))


def test_a_player_who_forgets_is_refused_with_the_lines(write):
    with pytest.raises(outply.UnsuitableGameError, match=r"(?s)recall.*line 3.*line 6"):
        outply.solve(outply.load(write("a.efg", PENNIES.replace('"" 2 1', '"" 1 2'))))


def test_both_forms_of_nfg_have_the_value_of_their_matrix(write):
    rng = random.Random(1)
    for height, width in [(1, 3), (3, 1), (2, 3), (4, 2)]:
        rows = [[rng.randint(-5, 5) for _ in range(width)] for _ in range(height)]
        value = programmed_value(outply.to_efg(outply.load("matrix", payoffs=rows)))
        cells = [row[column] for column in range(width) for row in rows]
        kinds = [0, *(set(cells) - {0})]
        names = ("{" + " ".join(f'"s{x}"' for x in range(count)) + "}" for count in (height, width))
        outcomes = "\n".join(f'{{ "" {x}, {-x} }}' for x in kinds[1:])
        numbers = " ".join(str(kinds.index(x)) for x in cells)
        for body in (
            f"{{ {height} {width} }}\n" + " ".join(f"{2 * x}/2 {10 - x}" for x in cells),
            f'{{ {" ".join(names)} }}\n"A comment"\n{{\n{outcomes}\n}}\n{numbers}\n',
        ):
            state = outply.load(write("table.txt", f'NFG 1 R "t" {{ "A" "B" }} {body}'))
            assert outply.solve(state).value == pytest.approx(value, abs=2e-3)
            assert len(state.moves()) == height
        assert state.after(height - 1).after(0).utility() == rows[-1][0]
        assert state.after(0).move_name(width - 1) == f"s{width - 1}"


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("{ 2 2 }\n3 3 5 0 0 5 1 1", r"not constant-sum.*6 .*'1, 1'.*5 .*'1, 2'"),
        ("{ 2 2 }\n1 -1 1", "Line 2: expected a payoff"),
        ("{ 1 1 }\n1 -1 1", "Line 2: expected the end"),
        ('{ 1 1 }\n{ { "" 1 -1 } }\n2', "Line 3: expected an outcome's number, from 0 to 1"),
        ("{ 0 1 }", "expected a number of strategies"),
        ("{ 99999 99999 }", "at most 2,000,000 nodes"),
    ],
)
def test_bad_nfg_files(write, body, problem):
    with pytest.raises(outply.OutplyError, match=problem):
        outply.load(write("bad.nfg", f'NFG 1 R "t" {{ "A" "B" }} {body}'))


def choice(total, *payoffs):
    actions = " ".join(f'"{chr(97 + x)}"' for x in range(len(payoffs)))
    ends = (f't "" {number} "" {{ {x}, {total - x} }}\n' for number, x in enumerate(payoffs, 1))
    return f'{HEAD}p "" 1 1 "" {{ {actions} }} 0\n{"".join(ends)}'


@pytest.mark.parametrize(
    ("total", "payoffs", "said", "ending"),
    [
        (10, (1, 2), "B wins", "B has won"),
        (10, (1, 5), "A draw", "The game is drawn"),
        (10, (6, 5), "A wins", "A has won"),
        (1, (0, 0), "B wins", "B has won"),
        (-10, (-9, -2), "A wins", "A has won"),
        (-10, (-9, 0), "A wins", "A has won"),
    ],
)
def test_a_constant_sum_names_whoever_gets_more(write, total, payoffs, said, ending):
    state, best = outply.load(write("a.efg", choice(total, *payoffs))), max(payoffs)
    for each in (state, outply.load(write("b.efg", outply.to_efg(state)))):
        found = outply.why(each)
        assert found.result.value == best
        shares = f", with a payoff of {best} for A and {total - best} for B"
        assert found.moves[0].reason.startswith(said + shares)
        assert descriptions.verdict(each.after(found.result.move), found.result) == ending + shares


def test_a_payoff_in_sight_is_no_win_and_zero_is_not_ranked_apart(write):
    text = choice(10, 1, 2).replace('t "" 2', 'p "" 2 1 "" { "x" } 0\nt "" 2')
    state = outply.load(write("a.efg", text))
    found = outply.search(state, depth=1, algorithm="alphabeta")
    assert descriptions.verdict(state, found) == "A can get 1 or more, of 10"
    found = outply.why(outply.load(write("a.efg", choice(-4, 3, -1, 0, 2))))
    assert [move.value for move in found.moves] == [3, 2, 0, -1]


def test_every_command_knows_who_won_a_constant_sum_game(write, cli):
    state = outply.load(path := write("a.efg", choice(10, 0, 2, 5, 7)))
    counts = outply.count(state)
    assert (counts.max_wins, counts.min_wins, counts.draws) == (1, 2, 1)
    reasons = " ".join(step.reason for step in outply.explain(state).steps)
    assert "won" not in reasons and "drawn" not in reasons
    played = cli("play", path, stdin=b"b\n").stdout
    assert played.endswith("B has won, with a payoff of 2 for A and 8 for B.\n")
    found = analyzer.Analyzer(outply.Engine(), None, lambda _: None).game(
        1, Record(0), replay(Record(0, moves=["b"]), state)
    )
    assert found.course == (1, -1) and found.moves[0].after.value == 2
