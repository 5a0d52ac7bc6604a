"""Monte Carlo tree search, against minimax; and how `auto` chooses."""

import dataclasses
import math

import oracles
import pytest
from graphs import Graph, random_graph, tree, true_outcomes

import outply


def mcts(state, **options):
    return outply.search(state, algorithm="mcts", **options)


@pytest.mark.parametrize(("position", "move"), [("XX..O....", 2), ("X...X.O..", 8)])
def test_it_takes_each_players_view_and_prefers_a_draw_to_a_loss(position, move, interpret):
    state = outply.load("tictactoe", position)
    for seed in range(5):
        assert mcts(state, nodes=400, seed=seed, interpret=interpret).move == move


@pytest.mark.parametrize("threads", [1, 2])
def test_it_converges_to_a_minimax_move_and_proves_it(interpret, threads):
    for seed in range(15 if interpret else 60):
        game = random_graph(seed, cycles=False)
        outcomes = true_outcomes(game)
        result = mcts(
            game, nodes=3000 if interpret else 200_000, threads=threads, interpret=interpret
        )
        worth, best = outcomes[game.after(result.move).node][0], outcomes[0][0]
        scale = max(map(abs, game.utilities))
        assert worth == pytest.approx(best, abs=1e-12 * scale), seed
        if result.exact:
            assert (result.value, result.plies) == oracles.value_and_plies(outcomes[0])
        assert sum(result.policy.values()) == pytest.approx(1)
        assert list(result.policy) == game.moves()


def test_what_it_proves_is_true_even_with_cycles_and_a_full_memory():
    proofs = 0
    for seed in range(60):
        game = random_graph(seed, cycles=True)
        outcomes = true_outcomes(game)
        result = mcts(game, nodes=300, memory_mb=0.002 if seed % 2 else 4)
        proofs += result.exact
        if result.exact:
            assert (result.value, result.plies) == oracles.value_and_plies(outcomes[0])
            assert oracles.one_ply_earlier(outcomes[game.after(result.move).node]) == outcomes[0]
        elif result.plies is not None:
            assert result.value * outcomes[0][0] > 0
    assert proofs > 10


def test_the_scale_of_the_utilities_does_not_matter():
    game = random_graph(7, cycles=False)
    scaled = Graph(**{**vars(game), "utilities": [1024 * each for each in game.utilities]})
    assert mcts(game, nodes=60).policy == pytest.approx(mcts(scaled, nodes=60).policy, abs=0.1)


def test_an_extra_turn_is_not_the_opponents(interpret):
    assert mcts(tree([(0, [-1, 5]), [2, 3]]), nodes=200, interpret=interpret).move == 0


class Endless(outply.Game):
    steps: int = 0

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.steps += move
        self.turn = 1 - self.turn

    def is_over(self):
        return False

    def utility(self):
        return 1


def test_an_endless_playout_counts_as_a_draw(interpret):
    result = mcts(Endless(), nodes=10, interpret=interpret)
    assert (result.value, result.exact, result.nodes) == (0, False, 10)


def test_both_ways_of_running_give_one_answer():
    state = outply.load("connect4", "44")
    one, other = (mcts(state, nodes=300, seed=3, interpret=each) for each in (False, True))
    assert one.compiled and not other.compiled
    assert (one.policy, one.line) == (other.policy, other.line)


def test_it_keeps_searching_when_memory_is_full():
    result = mcts(outply.load("connect4", "4455"), nodes=50_000, memory_mb=0.001)
    assert result.move in (3, 6)
    assert mcts(outply.load("connect4"), nodes=50_000, memory_mb=0.01).nodes == 50_000


def test_the_subtree_is_kept():
    engine, state = outply.Engine(algorithm="mcts"), outply.load("connect4")
    first = engine.search(state, nodes=50_000)
    later = state.after(first.line[0]).after(first.line[1])
    assert min(engine.search(later, nodes=1).policy.values()) > 0
    engine.clear()
    assert min(engine.search(later, nodes=1).policy.values()) == 0


def test_chosen_moves_and_several_lines():
    state = outply.load("connect4", "112233")
    result = mcts(state, nodes=2000, moves=[1, 7], lines=2)
    assert {result.move, result.alternatives[0].move} == set(result.policy) == {1, 7}
    assert mcts(state, nodes=2000).move == 4


@pytest.mark.parametrize("call", [outply.solve, lambda *a, **k: outply.search(*a, depth=2, **k)])
def test_it_neither_solves_nor_takes_a_depth(call):
    with pytest.raises(outply.OptionError, match="mcts is for search"):
        call(outply.load("tictactoe"), algorithm="mcts")


class Hinted(Endless):
    def moves(self):
        return [1, 2, 3]

    def is_over(self):
        return self.steps > 60

    def utility(self):
        return 0

    def move_prior(self, move):
        return 50 if move == 2 else 0


class Misled(Hinted):
    def move_prior(self, move):
        return math.nan


def test_priors_draw_the_first_visits():
    assert mcts(Hinted(), nodes=10, interpret=True).policy[2] > 0.7
    with pytest.raises(outply.RulesError, match="move_prior"):
        mcts(Misled(), nodes=10, interpret=True)


@dataclasses.dataclass
class Race(outply.Game):
    """It has no evaluation. The first to bring the total to the goal wins."""

    total: int = 0
    key: int = 0

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        self.total += move
        self.key = (self.key * 31 + move) % 1_000_000_007
        self.turn = 1 - self.turn

    def is_over(self):
        return self.total >= 200

    def utility(self):
        return 1 if self.turn else -1


def test_auto_is_exact_near_the_end_and_simulates_far_from_it():
    near, far = (outply.search(Race(total), nodes=20_000) for total in (190, 0))
    assert (near.exact, near.move, near.plies, near.algorithm) == (True, 2, 5, "alphabeta")
    assert (far.exact, far.algorithm) == (False, "mcts")
    assert outply.search(Race(), depth=3).algorithm == "alphabeta"


def test_levels_buy_simulations():
    counts = [outply.search(Race(), level=level).nodes for level in (1, 5, 9)]
    assert counts == sorted(set(counts))
    assert all(outply.search(Race(197), level=level).move == 3 for level in (1, 5, 10))


def test_the_textbooks_numbers_add_up(tmp_path):
    trace = outply.explain(outply.load("tictactoe", "XO..O...X"), algorithm="mcts", nodes=60)
    assert trace.move == 7
    visits, totals, path = {0: 0}, {0: 0}, [0]
    for step in trace.steps[:-1]:
        if step.kind == "select":
            bonus = math.sqrt(2 * math.log(visits[path[-1]]) / visits[step.node])
            assert (step.value, step.bonus) == pytest.approx(
                (totals[step.node] / step.visits, bonus)
            )
        if step.kind in ("select", "expand"):
            path.append(step.node)
        elif step.kind == "playout":
            result = int(step.reason.split()[-1].rstrip(".").replace("\u2212", "-"))
        else:
            for node in path:
                visits[node], totals[node] = visits.get(node, 0) + 1, totals.get(node, 0) + result
            path = [0]
    assert trace.value == pytest.approx(totals[0] / 60)
    trace.save(tmp_path / "trace.json")
    assert outply.explain(tmp_path / "trace.json").text(fold=False) == trace.text(fold=False)
    assert "n=60" in trace.svg() and "n=60" in trace.dot()


def test_the_textbook_converges_on_a_written_tree():
    trace = outply.explain(
        [[3, 12, 8], [2, 4, 6], [14, 5, 2]], algorithm="mcts", nodes=500, exploration=10
    )
    assert trace.move == 0


@pytest.mark.parametrize(
    "options",
    [{"algorithm": "mcts", "depth": 2}, {"algorithm": "mcts", "strict": True}, {"nodes": 5}],
)
def test_options_of_another_algorithm_are_refused(options):
    with pytest.raises(outply.OptionError, match="mcts"):
        outply.explain("tictactoe", **options)
