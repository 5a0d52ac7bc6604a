"""The names of the features, and the place of the first in each family.

Squares are named as White sees them, and mirrored onto the files a to d.
"""

from collections.abc import Iterable

NAMES: list[str] = []
_PIECES = ("pawn", "knight", "bishop", "rook", "queen", "king")
_RANKS = range(2, 8)


def _family(pattern: str, members: Iterable[object] = ("",)) -> int:
    first = len(NAMES)
    NAMES.extend(pattern.format(member) for member in members)
    return first


MATERIAL = _family("{}", _PIECES[:5])
PAWN_SQUARE = _family("pawn on {}", (f"{file}{rank}" for rank in _RANKS for file in "abcd"))
RANK = _family("{}", (f"{piece} on rank {rank}" for piece in _PIECES[1:] for rank in range(1, 9)))
FILE = _family("{}", (f"{piece} on file {file}" for piece in _PIECES[1:] for file in "abcd"))
"""A piece's square counts by its rank and by its file, so that few games can teach it."""
MOBILITY = _family("{}'s mobility", _PIECES[1:5])
TEMPO = _family("the move")
BISHOP_PAIR = _family("two bishops")
BISHOP_PAWNS = _family("own pawn on a bishop's colour")
OUTPOST = _family("{} on an outpost", _PIECES[1:3])
BEHIND_PAWN = _family("minor piece behind a pawn")
OPEN_FILE = _family("rook on {} file", ("a half-open", "an open"))

ISOLATED = _family("isolated pawn")
DOUBLED = _family("doubled pawn")
BACKWARD = _family("backward pawn")
DEFENDED = _family("defended pawn on rank {}", _RANKS)
ABREAST = _family("pawn beside another on rank {}", _RANKS)
PASSED = _family("passed pawn on rank {}", _RANKS)
PASSED_FREE = _family("passed pawn that can advance, on rank {}", _RANKS)
PASSED_OWN_KING = _family("own king's distance from a passed pawn on rank {}", _RANKS)
PASSED_ENEMY_KING = _family("enemy king's distance from a passed pawn on rank {}", _RANKS)
UNSTOPPABLE = _family("pawn that the king cannot catch")

KING_ATTACK = _family("{}'s attack beside the enemy king", _PIECES[1:5])
KING_PRESSURE = _family("attackers times attacks beside the enemy king")
KING_DANGER = _family("a queen's whole attack on the enemy king, squared")
KING_WEAKNESS = _family("ill-defended square beside the enemy king")
SAFE_CHECK = _family("safe check by a {}", _PIECES[1:5])
SHELTER = _family("pawn {} in front of its king", ("one rank", "two ranks"))
STORM = _family("enemy pawn near the king's front")
KING_OPEN_FILE = _family("file without an own pawn at the king")
KING_EXPOSURE = _family("open square on the king's lines")

PAWN_THREAT = _family("piece attacked by a pawn")
PUSH_THREAT = _family("piece that a pawn's advance can attack")
MINOR_THREAT = _family("{} attacked by a minor piece", ("minor piece", "rook", "queen"))
ROOK_THREAT = _family("queen attacked by a rook")
HANGING = _family("undefended {} under attack", ("pawn", "piece"))

BARE_KING_EDGE = _family("bare king's distance from the centre")
BARE_KING_NEAR = _family("nearness to a bare king")
BARE_KING_CORNER = _family("bare king's nearness to the bishop's corner")
PAWNLESS_LEAD = _family("small lead without pawns")
OPPOSITE_BISHOPS = _family("lead with bishops of opposite colours")
STALE_LEAD = _family("lead, as fifty moves run out")

WORTH = (1, 3, 3, 5, 9)
MATERIAL_ONLY = dict(zip(_PIECES, WORTH, strict=False))
UNTRAINED = MATERIAL_ONLY | dict.fromkeys(NAMES[BARE_KING_EDGE : BARE_KING_CORNER + 1], 0.2)
"""Where training starts. Without a push towards mate, self-play would draw its won games."""
