"""Writes the source of a random function or game. A seed gives the same one in every process."""

import functools
import itertools
import random
import re
import textwrap

import random_grammar as grammar

HEADER = """import collections, copy, dataclasses, functools, itertools, math, operator
import numpy as np
import outply
from random_prelude import *
"""
GAME = """class Random(outply.Game):
 def __init__(self):
  n, m, log = 1, 2, []
  self.plies = 0
{fields}
 def digest(self):
  return ({digest}) % 1009
 def moves(self):
  m = self.plies
  return [(n, {detail}) for n in range(3 - (self.digest() % 4 == 1))]
 def play(self, move):
  (n, detail), m, log, fuel = move, self.plies, [], 3
  self.plies += 1
  self.turn = 1 - self.turn
{body}
 def is_over(self):
  return self.plies == 6 or self.plies > 2 and self.digest() % 11 == 10
 def utility(self):
  return self.digest() * 389 % 1009 - 500
"""
_HOLE = re.compile(r"([$@?])([A-Za-z_]+)('?)|#|^( +)(\.\.\.|LOOP)$", re.MULTILINE)
_PARTS = {"list_T": "[$index]", "box_T": ".value", "dict_K_T": "[$K]", "deque_T": "[$index]"}
_SPENT = "if (fuel := fuel - 1) < 0:\n break\n"
_CAUGHT = "try:\n{}\nexcept LookupError:\n log.append(-1)\nexcept Exception:\n log.append(-2)"


class NoPlace(Exception):
    """No variable has the type that a template needs."""


def _split(text):
    return [each.strip() for each in re.split("[;\n]", text) if each.strip()]


@functools.cache
def _matched(pattern, kind):
    """What T and K stand for, or None."""
    keys = "|".join(grammar.KEYS)
    found = re.fullmatch(pattern.replace("T", "(?P<T>.+)").replace("K", f"(?P<K>{keys})"), kind)
    return found and found.groupdict()


def _bound(pattern, given):
    return "_".join(given.get(word, word) for word in pattern.split("_"))


def _indented(text, depth=1):
    return textwrap.indent(text, " " * depth)


class Writer:
    """A scope is a dict from each variable to its type."""

    def __init__(self, seed, without=()):
        self.random = random.Random(seed)
        self.numbers = itertools.count(1)
        self.without = [x for x in grammar.FEATURES if self.random.random() < 0.6 or x in without]
        self.depth = self.random.choice([1, 2, 2, 3])
        # A few types, so that values often meet.
        self.kinds = [self.new_kind(self.random.choice([0, 1, 1, 2, 2, 3])) for _ in range(3)]

    def allowed(self, options):
        return [each for each in options if not any(word in each for word in self.without)]

    def choice(self, options):
        return self.random.choice(self.allowed(options) or options)

    def new_kind(self, depth):
        key = {"K": self.choice(grammar.KEYS)}
        if not depth:
            return _bound(self.choice([*grammar.PLAIN, "set_K"]), key)
        return _bound(f"{self.choice(grammar.CONTAINERS)}_{self.new_kind(depth - 1)}", key)

    def some_kind(self):
        """One of the program's types, or a part of one."""
        kind = self.random.choice([*self.kinds, "int"])
        while "_" in kind and self.random.random() < 0.5:
            kind = kind.split("_", 1 + kind.startswith("dict"))[-1]
        return kind

    def places(self, scope):
        for name, kind in scope.items():
            while kind:
                yield name, kind
                inner = ((part, _matched(pattern, kind)) for pattern, part in _PARTS.items())
                part, given = next((each for each in inner if each[1]), ("", {}))
                name, kind = name + part.replace("K", given.get("K", "")), given.get("T")

    def expression(self, kind, scope, depth):
        if kind == "slice":
            return self.filled(self.choice(_split(grammar.SLICES)), {}, scope, 0)
        if kind in ("small", "index"):
            return self.choice(_split(grammar.LEAVES[kind]))
        places = [name for name, own in self.places(scope) if own == kind]
        if places and self.random.random() < (0.35 if depth > 0 else 0.75):
            return self.filled(self.random.choice(places), {}, {}, 0)
        table = grammar.EXPRESSIONS if depth > 0 and self.random.random() < 0.8 else grammar.LEAVES
        groups = [
            (templates, given)
            for pattern, text in table.items()
            if (given := _matched(pattern, kind)) is not None
            and (templates := self.allowed(_split(text)))
        ]
        if not groups:
            pattern = next(x for x in grammar.LEAVES if _matched(x, kind) is not None)
            groups = [(_split(grammar.LEAVES[pattern]), _matched(pattern, kind))]
        templates, given = self.random.choice(groups)
        template = self.random.choice(templates)
        if re.search("array|grid", kind) and re.search(r"\$T (or|and) |_T or ", template):
            template = "$T"  # An array has no truth.
        return self.filled(template, given, scope, depth - 1)

    def filled(self, template, given, scope, depth, exits=()):
        """`exits` are the statements that may end a block early."""
        given, names = dict(given), {}
        for pattern in re.findall(r"@(\w+)", template):
            found = [
                _matched(_bound(pattern, given).replace("U", "T"), x) for x in self._kinds(scope)
            ]
            if not (found := [each for each in found if each is not None]):
                raise NoPlace
            chosen = self.random.choice(found)
            given |= {"U": chosen["T"]} if "U" in pattern and chosen else chosen
        given = {
            "T": self.some_kind(),
            "U": self.some_kind(),
            "K": self.choice(grammar.KEYS),
        } | given
        for pattern in re.findall(r"\?(\w+)", template):
            names.setdefault(pattern, f"x{next(self.numbers)}")
        inner = scope | {name: _bound(pattern, given) for pattern, name in names.items()}

        def fill(hole):
            sign, pattern, is_inner, indent, block = hole.groups()
            if block == "LOOP":
                body = self.block(inner, depth - 1, (*exits, "break", "continue"))
                return _indented(_SPENT + body, len(indent))
            if block:
                return _indented(self.block(inner, depth - 1, exits), len(indent))
            if sign == "?":
                return names[pattern]
            if sign is None:
                return str(next(self.numbers))
            kind = _bound(pattern, given)
            if sign == "@":
                places = [name for name, own in self.places(scope) if own == kind]
                return self.filled(self.random.choice(places), {}, {}, 0)
            text = self.expression(kind, inner if is_inner else scope, depth)
            return text if kind == "slice" or text.isidentifier() else f"({text})"

        return _HOLE.sub(fill, template)

    def _kinds(self, scope):
        return [kind for _, kind in self.places(scope)]

    def statement(self, scope, depth, exits):
        roll = self.random.random()
        if exits and roll < 0.08:
            return self.filled(f"if $bool:\n {self.random.choice(exits)}", {}, scope, 1)
        if depth > 0 and roll < 0.45:
            return self.filled(self.choice(grammar.COMPOUNDS), {}, scope, depth, exits)
        while True:
            try:
                return self.filled(self.choice(_split(grammar.STATEMENTS)), {}, scope, self.depth)
            except NoPlace:
                scope = scope if scope else {"m": "int"}

    def block(self, scope, depth, exits):
        count = self.random.randint(1, 2)
        return "\n".join(self.statement(scope, depth, exits) for _ in range(count))

    def body(self, scope, count, leave):
        """Most exceptions are caught, so that they do not hide all that has been worked out."""
        lines, is_bold = [], self.random.random() < 0.3 and leave != "return"
        for _ in range(count):
            line = self.statement(scope, 2, (leave,))
            lines.append(line if is_bold else _CAUGHT.format(_indented(line)))
        return "\n".join(lines)

    def definition(self, name, kind, scope):
        """Of a variable. It may be a closure or a generator, which changes the others."""
        for pattern, template in grammar.DEFINITIONS.items():
            if (given := _matched(pattern, kind)) and self.random.random() < 0.6:
                own = {x: each for x, each in scope.items() if not each.startswith(("fn", "gen"))}
                text = self.filled(template, given, own, 1)
                return text.replace("NAME", name).replace("SHARED", f"nonlocal {', '.join(own)}")
        return f"{name} = {self.expression(kind, scope, 0)}"

    def function(self):
        scope, lines = {}, ["log, fuel = [], 6"]
        kinds = [*self.kinds, self.some_kind(), self.some_kind()]
        shown = ", ".join(f"v{at}" for at in range(len(kinds)))
        kinds += [f"{x}_{self.some_kind()}" for x in ("fn", "gen") if self.random.random() < 0.3]
        for at, kind in enumerate(kinds):
            lines.append(self.definition(f"v{at}", kind, scope))
            scope[f"v{at}"] = kind
        leave = f"return log, {shown}"
        lines += [self.body(scope, self.random.randint(2, 5), leave), leave]
        return "def compute(n, m):\n" + _indented("\n".join(lines))

    def digest(self, value, kind):
        pattern = next(x for x in grammar.DIGESTS if _matched(x, kind) is not None)
        number = next(self.numbers)
        inner = {x: self.digest(f"x{number}", y) for x, y in _matched(pattern, kind).items()}
        names = {"V": value, "I": f"i{number}", "X": f"x{number}"}
        text = re.sub(r"\b[VIX]\b", lambda found: names[found[0]], grammar.DIGESTS[pattern])
        return f"({text.format(**inner)})"

    def change(self, place, kind):
        pattern = next(x for x in grammar.CHANGES if _matched(x, kind) is not None)
        given = _matched(pattern, kind)
        template = re.sub(r"\bV\b", place, self.random.choice(_split(grammar.CHANGES[pattern])))
        if template.startswith("INTO "):
            return self.change(template.removeprefix("INTO "), given["T"])
        return self.filled(template, given, {}, 0)

    def game(self):
        scope, fields = {}, []
        for at, kind in enumerate([*self.kinds[: self.random.randint(1, 3)], self.some_kind()]):
            while True:  # The first state must be made without an exception.
                line = f"self.v{at} = {self.expression(kind, scope, 0)}"
                if "[" not in line.partition("self.v")[2].partition("self.v")[2]:
                    break
            fields.append(line)
            scope[f"self.v{at}"] = kind
        detail = self.choice([*grammar.KEYS, "colour", "tuple_int", "opt_cell"])
        # Each field changes at some plies only, so that some states differ in that one alone.
        body = [
            f"if m % {len(scope)} == {at} or n == 2:\n"
            + _indented(_CAUGHT.format(_indented(self.change(*field))))
            for at, field in enumerate(scope.items())
        ]
        rest = self.body(scope | {"detail": detail}, self.random.randint(1, 3), "return")
        body.append(f"if (n + m) % 3 == 1:\n{_indented(rest)}")
        return GAME.format(
            fields=_indented("\n".join(fields), 2),
            digest=" + ".join(
                f"{at + 2} * {self.digest(*x)}" for at, x in enumerate(scope.items())
            ),
            detail=self.expression(detail, {}, 0),
            body=_indented("\n".join(body), 2),
        )


def source_of(seed, without=()):
    """Every fifth is a game."""
    writer = Writer(seed, without)
    return HEADER + (writer.function() if seed % 5 else writer.game()) + "\n"
