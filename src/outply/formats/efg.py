"""The text of Gambit's .efg and .nfg files. Nothing recurses, so a tree may be of any depth."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from outply.core import fields
from outply.core.game import CHANCE
from outply.errors import LoadError, UnsuitableGameError, excerpt, printable

MAX_NODES = 2_000_000
_TOKEN = re.compile(r"""[\s,]*+(?:"((?:[^"\\]++|\\.)*+)"|([{}]|[^\s,{}"]++|")|$)""", re.DOTALL)
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,99}/[1-9][0-9]{0,99}|(?:[0-9]{1,99}\.?[0-9]{0,99}|\.[0-9]{1,99})(?:[eE][-+]?[0-9]{1,2})?)"
)
_ROUNDING = Fraction(1, 1000)

Payoffs = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class InfoSet:
    player: int
    number: int
    name: str
    actions: tuple[str, ...]
    odds: tuple[Fraction, ...]


@dataclass(slots=True, eq=False)
class Node:
    line: int
    name: str
    infoset: InfoSet | None
    payoffs: Payoffs
    """With those of all the nodes above."""
    children: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Extensive(fields.Constant):
    title: str
    players: tuple[str, str]
    nodes: list[Node]
    text: str
    has_chance: bool
    total: Fraction
    """What the two payoffs add up to at every end."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Extensive) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


def is_gambit(text: str) -> bool:
    return bool(re.match(r"[\s\ufeff]*+[EN]FG\s++[0-9]", text, re.IGNORECASE))


def read(text: str) -> Extensive:
    return _Reader(re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))).game()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._start, self._line = text, 0, 0, 1
        self._sets: dict[tuple[int, int], InfoSet] = {}
        self._outcomes: dict[int, Payoffs] = {0: (Fraction(0), Fraction(0))}
        self._advance()

    def _advance(self) -> None:
        found = _TOKEN.match(self._text, self._at)
        assert found is not None
        self._string, self._word, self._at = found[1], found[2], found.end()
        start = found.start(found.lastindex) if found.lastindex else self._start
        self._line, self._start = self._line + self._text.count("\n", self._start, start), start

    def _error(self, wanted: str) -> LoadError:
        found = "the end" if self._string is self._word else excerpt(self._word or self._string)
        found = "a quote that is never closed" if self._word == '"' else found
        return LoadError(f"Line {self._line}: expected {wanted}, but found {found}.")

    def _take(self, pattern: str | re.Pattern[str], wanted: str) -> str:
        word = self._word
        if word is None or not re.fullmatch(pattern, word):
            raise self._error(wanted)
        self._advance()
        return word

    def _quoted(self, wanted: str = "") -> str:
        """It may be missing, unless it is `wanted`."""
        if self._string is None and wanted:
            raise self._error(f"{wanted} in quotes")
        text = self._string or ""
        if self._string is not None:
            self._advance()
        return printable(re.sub(r"\\([\\\"])", r"\1", text))

    def game(self) -> Extensive:
        is_table = self._take("(?i)[EN]FG", "EFG or NFG").upper() == "NFG"
        version = "1" if is_table else "2"
        self._take(version, f"version {version}")
        self._take("[RDrd]", "R")
        title, players = self._quoted("a title"), []
        self._take(r"\{", "{ before the players")
        while self._word != "}":
            players.append(self._quoted("a player's name"))
        if len(players) != 2:
            raise UnsuitableGameError(
                f"Line {self._line}: the game has {len(players)} players, and outply takes two."
            )
        self._advance()
        self._quoted()
        nodes = self._table() if is_table else self._tree()
        if self._string is not self._word:
            raise self._error(f"the end, since the {'table' if is_table else 'tree'} is complete")
        names = players[0] or "Player 1", players[1] or "Player 2"
        has_chance = any(player == CHANCE for player, _ in self._sets)
        return Extensive(title, names, nodes, self._text, has_chance, _constant_sum(nodes))

    def _table(self) -> list[Node]:
        """As a tree, in which player 2 chooses without seeing what player 1 chose."""
        line = self._line
        self._take(r"\{", "{ before the strategies")
        rows, columns = (InfoSet(player, 1, "", self._strategies(), ()) for player in (0, 1))
        self._take(r"\}", "} after two players' strategies")
        self._quoted()
        height, width = len(rows.actions), len(columns.actions)
        if 1 + height + height * width > MAX_NODES:
            raise LoadError(f"Line {line}: a game has at most {MAX_NODES:,} nodes.")
        cell = self._listed_outcome if self._list_outcomes() else self._payoffs
        cells = [(self._line, cell()) for _ in range(height * width)]
        nodes = [Node(line, "", rows, self._outcomes[0])]
        for row, name in enumerate(rows.actions):
            nodes[0].children.append(len(nodes))
            children = list(range(len(nodes) + 1, len(nodes) + 1 + width))
            nodes.append(Node(line, "", columns, self._outcomes[0], children))
            # Player 1's strategy changes fastest in the file.
            for reply, (place, payoffs) in zip(columns.actions, cells[row::height], strict=True):
                nodes.append(Node(place, f"{name}, {reply}", None, payoffs))
        return nodes

    def _strategies(self) -> tuple[str, ...]:
        if self._word != "{":
            count = self._take("[1-9][0-9]{0,5}", "a number of strategies, or { and their names")
            return _distinct([""] * int(count))
        self._advance()
        names = list[str]()
        while self._word != "}" or not names:
            names.append(self._quoted("a strategy's name"))
        self._advance()
        return _distinct(names)

    def _list_outcomes(self) -> bool:
        """False if the table gives its payoffs in place."""
        if self._word != "{":
            return False
        self._advance()
        while self._word != "}":
            self._take(r"\{", "{ and an outcome, or }")
            self._quoted()
            self._outcomes[len(self._outcomes)] = self._payoffs()
            self._take(r"\}", "} after two payoffs")
        self._advance()
        return True

    def _listed_outcome(self) -> Payoffs:
        wanted = f"an outcome's number, from 0 to {len(self._outcomes) - 1}"
        word = self._word or ""
        if not re.fullmatch("[0-9]{1,18}", word) or int(word) not in self._outcomes:
            raise self._error(wanted)
        self._advance()
        return self._outcomes[int(word)]

    def _payoffs(self) -> Payoffs:
        one, other = (Fraction(self._take(_NUMBER, "a payoff for each player")) for _ in range(2))
        return one, other

    def _tree(self) -> list[Node]:
        nodes, waiting = list[Node](), list[tuple[Node, InfoSet]]()
        while waiting or not nodes:
            if len(nodes) == MAX_NODES:
                raise LoadError(f"Line {self._line}: a game has at most {MAX_NODES:,} nodes.")
            node = self._node(waiting[-1][0].payoffs if waiting else self._outcomes[0])
            if waiting:
                parent, infoset = waiting[-1]
                parent.children.append(len(nodes))
                if len(parent.children) == len(infoset.actions):
                    waiting.pop()
            nodes.append(node)
            waiting += [(node, node.infoset)] if node.infoset else []
        return nodes

    def _node(self, above: Payoffs) -> Node:
        line, kind = self._line, self._take("[cptCPT]", "a node: c, p or t").lower()
        name, infoset = self._quoted("the node's name"), None
        if kind != "t":
            player = int(self._take("[12]", "player 1 or 2")) - 1 if kind == "p" else CHANCE
            infoset = self._infoset(player, line)
        own = self._outcome(line)
        return Node(line, name, infoset, (above[0] + own[0], above[1] + own[1]))

    def _infoset(self, player: int, line: int) -> InfoSet:
        number = int(self._take("[0-9]{1,18}", "an information set's number"))
        name, known = self._quoted(), self._sets.get((player, number))
        if self._word != "{" and known:
            return known
        self._take(r"\{", "{ and the actions of this new information set")
        actions, odds = list[str](), list[Fraction]()
        while self._word != "}" or not actions:
            actions.append(self._quoted("an action"))
            if player == CHANCE:
                odds.append(Fraction(self._take(_NUMBER, "its probability")))
        self._advance()
        if odds and (min(odds) < 0 or abs(sum(odds, Fraction(-1))) > _ROUNDING * len(odds)):
            raise LoadError(f"Line {line}: the probabilities must be 0 or more, and sum to 1.")
        if known and (len(actions) != len(known.actions) or tuple(odds) != known.odds):
            raise LoadError(f"Line {line}: information set {number} had other actions before.")
        infoset = InfoSet(player, number, name, _distinct(actions), tuple(odds))
        return self._sets.setdefault((player, number), infoset)

    def _outcome(self, line: int) -> Payoffs:
        number = int(self._take("[0-9]{1,18}", "an outcome's number, or 0"))
        self._quoted()
        if self._word != "{" and number in self._outcomes:
            return self._outcomes[number]
        self._take(r"\{", "{ and the payoffs of this new outcome")
        payoffs = self._payoffs()
        self._take(r"\}", "} after two payoffs")
        if self._outcomes.setdefault(number, payoffs) != payoffs:
            raise LoadError(f"Line {line}: outcome {number} had other payoffs before.")
        return payoffs


def _distinct(names: list[str]) -> tuple[str, ...]:
    """Numbers stand in for names that do not tell the actions apart."""
    is_distinct = all(map(str.strip, names)) and len(set(names)) == len(names)
    return tuple(names if is_distinct else map(str, range(1, len(names) + 1)))


def _constant_sum(nodes: list[Node]) -> Fraction:
    """Of sums that differ only by rounding, the simplest is the one that was meant."""
    first, *others = (node for node in nodes if not node.infoset)
    totals = {first.payoffs[0] + first.payoffs[1]}
    for node in others:
        gap = sum(map(float, node.payoffs)) - sum(map(float, first.payoffs))
        if abs(gap) > 1e-9 * max(abs(float(node.payoffs[0])), abs(float(first.payoffs[0])), 1):
            one, other = (
                f"{sum(end.payoffs)} at the end on line {end.line}"
                + f" ({excerpt(end.name)})" * bool(end.name)
                for end in (first, node)
            )
            raise UnsuitableGameError(
                f"The game is not constant-sum: the payoffs add up to {one}, and to {other}."
            )
        totals.add(node.payoffs[0] + node.payoffs[1])
    return min(totals, key=lambda total: (total.denominator, abs(total)))
