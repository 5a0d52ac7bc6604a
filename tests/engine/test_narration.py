"""What a player is told of each move."""

import random

import pytest

import outply
from outply.engine.narration import tell
from outply.games import BUILT_IN
from outply.games.backgammon import plays
from outply.games.pig import Pig


def story(game, moves, player=0, **parameters):
    state, told = outply.load(game, **parameters), []
    for name in moves.split():
        told.append(tell(state, move := state.parse_move(name), player))
        state = state.after(move)
    return " ".join(x.text for x in told if x.text), [x.name for x in told if x.name]


def test_a_call_of_liar_shows_the_dice():
    assert story("liars_dice", "3 6 2x3 liar") == (
        "You threw a 3. You bid 2x3. The engine called liar on 2x3. "
        "You had 3, and the engine had 6. "
        "The 3s came to 2, with 6s wild, so the bid was true.",
        ["3", "2x3", "liar"],
    )


def test_poker_says_why_the_pot_went_where_it_did():
    text, names = story("leduc", "Js Kh bet raise call Jh check check", 1)
    assert text == (
        "You were dealt the king of hearts. The engine bet 2. You raised by 2. The engine called. "
        "The shared card is the jack of hearts. The engine checked. You checked. "
        "The engine showed the jack of spades, and you the king of hearts. "
        "The engine took the pot of 10 with a pair of jacks."
    )
    assert names == ["Kh", "bet", "raise", "call", "Jh", "check", "check"]
    assert story("kuhn", "J K bet fold", 1)[0].endswith("took the pot of 3 without showing a card.")


def test_shots_miss_hit_and_sink():
    assert story("battleship", "A1-B1 A2-B2 C1 A1 A2 B1", width=3, height=2, ships=[2]) == (
        "You placed a ship of 2 on A1-B1. The engine placed its fleet. You fired at C1 and missed. "
        "The engine fired at A1 and hit. You fired at A2 and hit. "
        "The engine fired at B1 and sank your ship of 2.",
        ["A1-B1", "C1", "A1", "A2", "B1"],
    )


def test_a_lost_turn_and_a_gammon():
    assert story("pig", "roll 5 roll 1", 1)[0].endswith("and lost the turn and its 5 points.")
    state = outply.load("backgammon")
    for side, points in enumerate(([1] + [0] * 14, [6] * 15)):
        checkers = outply.load("backgammon").checkers(0)
        start = [24] * 2 + [13] * 5 + [8] * 3 + [6] * 5
        for source, target in zip(start, points, strict=True):
            checkers = plays.moved(checkers, source, target)
        state.place(side, checkers)
    state = state.after(21)
    assert tell(state, state.moves()[0], 1).text == (
        "The engine played 24/off. That is a gammon, since you had borne off nothing."
    )


@pytest.mark.parametrize("game", ["kuhn", "leduc", "liars_dice", "battleship", "matrix"])
def test_until_the_end_a_player_is_told_only_what_their_views_hold(game):
    small = {"width": 3, "height": 2, "ships": (2,)} if game == "battleship" else {}
    rng, seen = random.Random(0), {}
    for _ in range(100):
        state, plies = outply.load(game, **small), 0
        while not (later := state.after(move := rng.choice(list(state.moves())))).is_over():
            for side in (0, 1):
                told = tell(state, move, side)
                assert seen.setdefault((side, later.view(side), plies), told) == told
            state, plies = later, plies + 1


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_game_says_what_each_side_did(game):
    rng, state, texts = random.Random(2), outply.load(game), []
    while len(texts) < 130 and not state.is_over():
        texts.append(tell(state, move := rng.choice(list(state.moves())), 0).text)
        state = state.after(move)
    text = " ".join(texts)
    names = ("North ", "West ") if game in ("bridge", "double_dummy") else ("You ", "The engine ")
    assert all(name in text for name in names) and "{" not in text


class Discard(outply.Game):
    """The other player sees a bet, but only the colour of a card."""

    done: tuple[str, ...] = ()

    def moves(self):
        return ["bet", "red ace", "black two"]

    def play(self, move):
        self.done += (move,)

    def is_over(self):
        return False

    def utility(self):
        return 0

    def view(self, player):
        return tuple(each.split()[0] for each in self.done)


def test_without_the_hook_a_move_is_named_only_if_the_view_holds_it():
    assert tell(Discard(), "bet", 1) == ("The engine played bet.", "bet")
    assert tell(Discard(), "red ace", 1) == ("The engine made a move that you cannot see.", None)


def test_an_inherited_story_does_not_tell_a_subclasss_secrets():
    class Secret(Pig):
        def view(self, player):
            return self.scores[player]

    assert tell(Secret().after("roll"), 5, 1) == ("", None)
