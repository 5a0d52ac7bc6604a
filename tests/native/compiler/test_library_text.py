"""Strings, and values as text."""

import dataclasses
import enum
from typing import NamedTuple

import pytest
from harness import Trapped, compiled, each_agrees

TEXTS = ["", "x", "xO.", " a b  ", "1234567", "xo.xo.xo", "a,b,,c, Long\nline\n", "é♞", "♞x♞xxxxxé"]
PAIRS = [(text, part) for text in TEXTS for part in ["", "x", ",", "xo.", "♞", "xo.xo.xo"]]
PLAIN = [(each,) for each in [*TEXTS[:-2], "-12", "+7", " 42 ", "AB", "ab1", "it's a b-c", "\t "]]


class Colour(enum.Enum):
    WHITE = "w"
    BLACK = "b"


class Cell(NamedTuple):
    row: int
    column: int


@dataclasses.dataclass
class Move:
    to: Cell
    colour: Colour


class Piece:
    def __init__(self, rank):
        self.rank = rank

    def __str__(self):
        return "PNBRQK"[self.rank % 6]


def test_operators():
    text = """
        s + t; s == t; s != t; s < t; s <= t; s > t; s >= t; t in s; len(s); bool(s); s * 3; -1 * s
        s[0]; s[-1]; s[7]; s[1:]; s[:-1]; s[::-1]; s[1::3]; s[1:] == t; s[:3] == 'xo.'; list(s)
        list(reversed(s)); sorted(s); max(s); [ord(x) for x in s]; [chr(ord(x) + 1) for x in s]
        s[:1] + t + s[2:]; s == 1; s in ('x', 'xo.xo.xo'); 'xo.'[len(t)]; 'x♞'[len(t)]
    """
    each_agrees("s, t", text, *PAIRS)


def test_searching():
    text = """
        s.find(t); s.find(t, 2); s.find(t, -4, -1); s.find(t, 8); s.rfind(t); s.rfind(t, 1, 5)
        s.index(t); s.rindex(t); s.count(t); s.count(t, 1, 7); s.startswith(t); s.startswith(t, 3)
        s.endswith(t); s.startswith((t, 'a')); s.endswith((t, '7')); s.removeprefix(t)
        s.removesuffix(t); s.startswith(t, 0, 2); s.endswith(t, 0, 3)
    """
    each_agrees("s, t", text, *PAIRS)


def test_splitting_and_joining():
    text = """
        s.split(t); s.split(t, 1); s.split(); s.split(None, 1); s.partition(t); s.rpartition(t)
        s.rsplit(t, 1); s.rsplit(t); t.join(s); t.join([s, s]); t.join(()); t.join(x * 2 for x in s)
        s.replace(t, '--'); s.replace('x', t, 1); s.replace(t, 'y'); s.strip(); s.strip(t)
        s.lstrip(t); s.rstrip(t); s.ljust(9); s.rjust(9, '.'); s.center(9, '♞'); s.center(8)
    """
    each_agrees("s, t", text, *PAIRS)


def test_kinds_of_letter():
    text = """
        s.upper(); s.lower(); s.swapcase(); s.casefold(); s.capitalize(); s.title(); s.isalpha()
        s.isdigit(); s.isalnum(); s.isspace(); s.isupper(); s.islower(); s.splitlines(); s.zfill(5)
        int(s); int(s, 16); s.isascii(); 'Ab'.upper(); 'ab'.isalpha(); ''.isdigit()
    """
    each_agrees("s", text, *PLAIN)


def test_formats():
    text = """
        str(n); repr(s); str(n > 0); str(None); str([n, (s, None), (n,), {s: [n]}]); str(float(n))
        bin(n); oct(n); hex(n); f'{n}{s}'; f'{n:4}|{s:4}|{n:<4}|{s:>4}|{n:*^7}'; f'{n:05}{n:08b}'
        f'{n:x}{n:X}{n:+d}{n:+04}'; f'{s!r}{n!s:4}'; f'{s:>{n % 5 + 1}}'; format(n, '3d')
        '%d' % n; '%s|%-4s|%4s|%03d|%r|%%|%x' % (n, s, s, n, s, n); '{} {}'.format(n, s)
        '{1}{0:3}{name!r}'.format(n, s, name=s); f'{n > 0}{n > 0:d}{n > 0:5}'; f'{[n]}'
    """
    each_agrees("n, s", text, (0, ""), (7, "ab"), (-1234, "x.o.x.o.x"), (255, "Q"))


def test_objects_as_text():
    text = """
        str(Piece(n)); f'{Piece(n)}'; '%s' % Piece(n); str(c); repr(c); f'{c}'; c.name + c.value
        str(Cell(n, 1)); str(Move(Cell(n, 1), c)); str([c]); str(2**70 + n)
    """
    each_agrees("n, c", text, (0, Colour.WHITE), (-3, Colour.BLACK))


@pytest.mark.parametrize(
    ("function", "value"),
    [(str.upper, "é"), (int, "1_0"), (lambda x: hash(x), "a"), (lambda x: str(x), 0.1)],
)
def test_what_is_left_to_python(function, value):
    with pytest.raises(Trapped):
        compiled(function, (value,))(value)
