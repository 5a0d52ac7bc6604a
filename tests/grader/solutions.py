"""Students' searches: right ones in many styles, and wrong ones with one slip each."""

import textwrap

HEAD = "import copy, functools, math, random\nimport outply\nINF = math.inf\n"

ALPHABETA = """
def search(state, alpha=-INF, beta=INF):
    if state.is_over():
        return state.utility()
    if state.turn == 0:
        best = -INF
        for move in state.moves():
            best = max(best, search(state.after(move), alpha, beta))
            alpha = max(alpha, best)
            if best >= beta:
                break
        return best
    least = INF
    for move in state.moves():
        child = state.after(move)
        least = min(least, search(child, alpha, beta))
        beta = min(beta, least)
        if least <= alpha:
            break
    return least
"""
NEGAMAX = """
def negamax(state, alpha, beta):
    if state.is_over():
        return state.utility() * (1 - 2 * state.turn)
    best = -INF
    for move in state.moves():
        best = max(best, -negamax(state.after(move), -beta, -alpha))
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best

def search(state):
    return negamax(state, -INF, INF) * (1 - 2 * state.turn)
"""
PVS = NEGAMAX.replace(
    "        best = max(best, -negamax(state.after(move), -beta, -alpha))",
    """        child = state.after(move)
        value = -negamax(child, -alpha - 1, -alpha) if best > -INF else None
        if value is None or alpha < value < beta:
            value = -negamax(child, -beta, -alpha)
        best = max(best, value)""",
)
CHOOSING = (
    ALPHABETA.replace("search", "value")
    + """
def search(state):
    alpha, beta, choice = -INF, INF, None
    for move in state.moves():
        worth = value(state.after(move), alpha, beta)
        if state.turn == 0 and worth > alpha:
            alpha, choice = worth, move
        if state.turn == 1 and worth < beta:
            beta, choice = worth, move
    return choice
"""
)
LIMITED = (
    ALPHABETA.replace("(state, alpha", "(state, depth, alpha")
    .replace("), alpha, beta", "), depth - 1, alpha, beta")
    .replace("child, alpha", "child, depth - 1, alpha")
    .replace(
        "    if state.turn == 0",
        "    if depth == 0:\n        return state.evaluate()\n    if state.turn == 0",
    )
)
MINIMAX = """
def search(state):
    if state.is_over():
        return state.utility()
    values = [search(state.after(move)) for move in state.moves()]
    return min(values) if state.turn == 1 else max(values)
"""
EXPECTING = MINIMAX.replace(
    "    return min",
    "    if state.turn == outply.CHANCE:\n"
    "        return sum(state.odds(x) * y for x, y in zip(state.moves(), values))\n    return min",
)
LISTS = """
def search(node, maximizing=True, a=-INF, b=INF):
    if isinstance(node, int):
        return node
    best = -INF if maximizing else INF
    for child in node:
        value = search(child, not maximizing, a, b)
        if maximizing:
            best = max(value, best)
            a = max(best, a)
        else:
            best = min(value, best)
            b = min(best, b)
        if b <= a:
            break
    return best
"""
AIMA = """
def search(state, game):
    me = game.to_move(state)

    def worth(state, alpha, beta, is_mine):
        if game.terminal_test(state):
            return game.utility(state, me), None
        best, choice = -INF if is_mine else INF, None
        for action in game.actions(state):
            value = worth(game.result(state, action), alpha, beta, not is_mine)[0]
            if value > best if is_mine else value < best:
                best, choice = value, action
            if best >= beta if is_mine else best <= alpha:
                break
            alpha, beta = (max(alpha, best), beta) if is_mine else (alpha, min(beta, best))
        return best, choice

    return worth(state, -INF, INF, True)[1]
"""
CS50 = """
X, O = "X", "O"
def initial_state():
    return [[None] * 3 for _ in range(3)]
def player(board): raise NotImplementedError
def worth(board):
    if terminal(board):
        return utility(board)
    best = -2 if player(board) == X else 2
    for action in actions(board):
        best = (max if player(board) == X else min)(best, worth(result(board, action)))
    return best
def search(board):
    if board == initial_state():
        return 1, 1
    pick = max if player(board) == X else min
    return pick(actions(board), key=lambda action: worth(result(copy.deepcopy(board), action)))
"""
GLIMPSE = """
def guess(state):
    while not state.is_over():
        state = state.after(state.moves()[0])
    return state.utility()
"""


def edited(source, *pairs):
    for old, new in pairs:
        assert old in source, old
        source = source.replace(old, new)
    return source


def ordered(key):
    order = f"sorted(state.moves(), key=lambda x: {key}, reverse=state.turn == 0):"
    return "state.moves():", order


STRICT = ("best >= beta", "best > beta"), ("least <= alpha", "least < alpha")
HARD = (
    ("best = -INF", "best = alpha"),
    ("least = INF", "least = beta"),
    (("return best", "return min(best, beta)")),
    ("return least", "return max(least, alpha)"),
)
MOVE, DEPTH, NESTED = {"returns": "move"}, {"depth": 4}, {"style": "lists"}
PLAIN, CHANCE = {"algorithm": "minimax"}, {"algorithm": "expectiminimax"}

RIGHT = {
    "plain": (ALPHABETA, {}, "fail-soft, left to right, equality cuts"),
    "negamax": (NEGAMAX, {}, "negamax values, fail-soft"),
    "fail-hard": (edited(ALPHABETA, *HARD), {}, "fail-hard"),
    "strict": (edited(ALPHABETA, *STRICT), {}, "equality does not cut"),
    "half strict": (edited(ALPHABETA, STRICT[0]), {}, "equality cuts at some nodes"),
    "right to left": (edited(ALPHABETA, ("moves():", "moves()[::-1]:")), {}, "right to left"),
    "by estimates": (edited(ALPHABETA, ordered("state.after(x).evaluate()")), {}, "of its own"),
    "by glimpses": (GLIMPSE + edited(ALPHABETA, ordered("guess(state.after(x))")), {}, "its own"),
    "shuffled": (edited(ALPHABETA, ordered("random.random()")), {}, "an order of its own"),
    "pvs": (PVS, {}, "negamax"),
    "cached": ("@functools.cache" + ALPHABETA, {}, "equality cuts"),
    "a big number for infinity": (edited(ALPHABETA, ("INF", "1000")), {}, "fail-soft"),
    "copy and play": (
        edited(ALPHABETA, ("child = state.after(move)", "child = state.copy(); child.play(move)")),
        {},
        "left to right",
    ),
    "a move": (CHOOSING, MOVE, "equality cuts"),
    "a depth": (LIMITED, DEPTH, "equality cuts"),
    "a depth and ordering": (edited(LIMITED, ordered("state.after(x).evaluate()")), DEPTH, "own"),
    "an unused depth": (LIMITED, {}, "equality cuts"),
    "minimax": (MINIMAX, PLAIN, "left to right"),
    "expectiminimax": (EXPECTING, CHANCE, "left to right"),
    "lists": (LISTS, NESTED, "fail-soft, left to right, equality cuts"),
    "lists by type": (
        edited(LISTS, ("isinstance(node, int)", "type(node) is int"), ("in node", "in node[::-1]")),
        NESTED,
        "right to left",
    ),
    "aima": (AIMA, {"style": "aima"}, "equality cuts"),
    "aima's newer order": (
        edited(AIMA, ("(state, game)", "(game, state)"), ("True)[1]", "True)")),
        {"style": "aima"},
        "equality cuts",
    ),
    "cs50": (CS50, {"style": "cs50", **PLAIN}, "left to right"),
}
_WRONG = [
    (ALPHABETA, "best = -INF", "best = 0", {}, "starts at 0"),
    (ALPHABETA, "least = INF", "least = 0", {}, "starts at 0"),
    (NEGAMAX, "best = -INF", "best = 0", {}, "starts at 0"),
    (ALPHABETA, "alpha=-INF", "alpha=0", {}, "starts at 0"),
    (ALPHABETA, "best = -INF", "best = -1", {}, "starts at −1"),
    (CHOOSING, "choice = -INF,", "choice = 0,", MOVE, "starts at 0"),
    (LISTS, "best = -INF if", "best = 0 if", NESTED, "starts at 0"),
    (ALPHABETA, ", alpha, beta))", "))", {}, "not passed down"),
    (ALPHABETA, "child, alpha, beta", "child, -INF, beta", {}, "not passed down"),
    (ALPHABETA, "alpha = max(alpha, best)", "pass", {}, "not passed down"),
    (
        CHOOSING,
        "worth = value(state.after(move), alpha, beta)",
        "worth = value(state.after(move))",
        MOVE,
        "not passed down",
    ),
    (ALPHABETA, "child, alpha, beta", "child, beta, alpha", {}, "swapped"),
    (NEGAMAX, "-beta, -alpha", "-alpha, -beta", {}, "swapped"),
    (NEGAMAX, "-beta, -alpha", "alpha, beta", {}, "swapped"),
    (LISTS, "not maximizing, a, b", "not maximizing, b, a", NESTED, "swapped"),
    (ALPHABETA, "best >= beta", "best >= alpha", {}, "wrong side"),
    (ALPHABETA, "least <= alpha", "least <= beta", {}, "wrong side"),
    (ALPHABETA, "best >= beta", "best <= beta", {}, "wrong side"),
    (AIMA, "else best <= alpha", "else best >= alpha", {"style": "aima"}, "wrong side"),
    (ALPHABETA, "beta = min(beta, least)", "beta = max(alpha, least)", {}, "narrowed wrongly"),
    (ALPHABETA, "break", "pass", {}, "no cut at all"),
    (MINIMAX, "search", "search", {}, "no cut at all"),
    (LISTS, "break", "continue", NESTED, "no cut at all"),
    (edited(ALPHABETA, ordered("state.after(x).evaluate()")), "break", "pass", {}, "no cut at all"),
    (ALPHABETA, "least <= alpha", "False", {}, "no cut at MIN's nodes"),
    (LIMITED, "depth == 0", "depth == 1", DEPTH, "off by one"),
    (LIMITED, "depth == 0", "depth < 0", DEPTH, "off by one"),
    (LIMITED, "depth - 1", "depth", DEPTH, "ignored"),
    (ALPHABETA, "child = state.after(move)", "child = state; child.play(move)", {}, "in place"),
    (
        ALPHABETA,
        "child = state.after(move)",
        "child = copy.copy(state); child.play(move)",
        {},
        "in place",
    ),
    (
        LISTS,
        "for child in node:",
        "while node and (child := node.pop(0)) is not None:",
        NESTED,
        "in place",
    ),
    (CHOOSING, "child = state.after(move)", "child = state; child.play(move)", MOVE, "in place"),
    (CHOOSING, "worth > alpha", "worth >= alpha", MOVE, "taken for a tie"),
    (edited(CHOOSING, *HARD), "worth < beta", "worth <= beta", MOVE, "taken for a tie"),
    (AIMA, "value > best if", "value >= best if", {"style": "aima"}, "taken for a tie"),
    (NEGAMAX, "INF) * (1 - 2 * state.turn)", "INF)", {}, "sign"),
    (MINIMAX, "turn == 1", "turn == 0", PLAIN, "MAX and MIN swapped"),
    (MINIMAX, "in state.moves()", "in state.moves()[:3]", PLAIN, "left out"),
    (
        CS50,
        "pick = max if player(board) == X else min",
        "pick = max",
        {"style": "cs50", **PLAIN},
        "a wrong answer",
    ),
    (EXPECTING, "state.odds(x) * y", "y / len(values)", CHANCE, "without its odds"),
    (EXPECTING, "state.odds(x) * y", "y", CHANCE, "a wrong answer"),
    (MINIMAX, "search", "search", CHANCE, "chance taken for MAX"),
    (ALPHABETA, "    return least", "", {}, "an error"),
    (ALPHABETA, "search(child,", "search(state,", {}, "an error"),
    (ALPHABETA, "least = INF", "while True: least = INF", {}, "an error"),
]
WRONG = [(edited(source, (old, new)), *rest) for source, old, new, *rest in _WRONG]


def module(source):
    return HEAD + textwrap.dedent(source)
