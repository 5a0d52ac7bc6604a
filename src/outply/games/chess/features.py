"""The names of the features, and the place of the first in each family.

Squares are named as White sees them, and mirrored onto the files a to d.
"""

from outply.games.feature_names import FeatureNames

NAMES = FeatureNames()
_PIECES = ("pawn", "knight", "bishop", "rook", "queen", "king")
_RANKS = range(2, 8)


MATERIAL = NAMES.add("{}", _PIECES[:5])
PAWN_SQUARE = NAMES.add("pawn on {}", (f"{file}{rank}" for rank in _RANKS for file in "abcd"))
RANK = NAMES.add("{}", (f"{piece} on rank {rank}" for piece in _PIECES[1:] for rank in range(1, 9)))
FILE = NAMES.add("{}", (f"{piece} on file {file}" for piece in _PIECES[1:] for file in "abcd"))
"""A piece's square counts by its rank and by its file, so that few games can teach it."""
MOBILITY = NAMES.add("{}'s mobility", _PIECES[1:5])
TEMPO = NAMES.add("the move")
BISHOP_PAIR = NAMES.add("two bishops")
BISHOP_PAWNS = NAMES.add("own pawn on a bishop's colour")
OUTPOST = NAMES.add("{} on an outpost", _PIECES[1:3])
BEHIND_PAWN = NAMES.add("minor piece behind a pawn")
OPEN_FILE = NAMES.add("rook on {} file", ("a half-open", "an open"))

ISOLATED = NAMES.add("isolated pawn")
DOUBLED = NAMES.add("doubled pawn")
BACKWARD = NAMES.add("backward pawn")
DEFENDED = NAMES.add("defended pawn on rank {}", _RANKS)
ABREAST = NAMES.add("pawn beside another on rank {}", _RANKS)
PASSED = NAMES.add("passed pawn on rank {}", _RANKS)
PASSED_FREE = NAMES.add("passed pawn that can advance, on rank {}", _RANKS)
PASSED_OWN_KING = NAMES.add("own king's distance from a passed pawn on rank {}", _RANKS)
PASSED_ENEMY_KING = NAMES.add("enemy king's distance from a passed pawn on rank {}", _RANKS)
UNSTOPPABLE = NAMES.add("pawn that the king cannot catch")

KING_ATTACK = NAMES.add("{}'s attack beside the enemy king", _PIECES[1:5])
KING_PRESSURE = NAMES.add("attackers times attacks beside the enemy king")
KING_DANGER = NAMES.add("a queen's whole attack on the enemy king, squared")
KING_WEAKNESS = NAMES.add("ill-defended square beside the enemy king")
SAFE_CHECK = NAMES.add("safe check by a {}", _PIECES[1:5])
SHELTER = NAMES.add("pawn {} in front of its king", ("one rank", "two ranks"))
STORM = NAMES.add("enemy pawn near the king's front")
KING_OPEN_FILE = NAMES.add("file without an own pawn at the king")
KING_EXPOSURE = NAMES.add("open square on the king's lines")

PAWN_THREAT = NAMES.add("piece attacked by a pawn")
PUSH_THREAT = NAMES.add("piece that a pawn's advance can attack")
MINOR_THREAT = NAMES.add("{} attacked by a minor piece", ("minor piece", "rook", "queen"))
ROOK_THREAT = NAMES.add("queen attacked by a rook")
HANGING = NAMES.add("undefended {} under attack", ("pawn", "piece"))

BARE_KING_EDGE = NAMES.add("bare king's distance from the centre")
BARE_KING_NEAR = NAMES.add("nearness to a bare king")
BARE_KING_CORNER = NAMES.add("bare king's nearness to the bishop's corner")
PAWNLESS_LEAD = NAMES.add("small lead without pawns")
OPPOSITE_BISHOPS = NAMES.add("lead with bishops of opposite colours")
STALE_LEAD = NAMES.add("lead, as fifty moves run out")

WORTH = (1, 3, 3, 5, 9)
MATERIAL_ONLY = dict(zip(_PIECES, WORTH, strict=False))
UNTRAINED = MATERIAL_ONLY | dict.fromkeys(NAMES[BARE_KING_EDGE : BARE_KING_CORNER + 1], 0.2)
"""Where training starts. Without a push towards mate, self-play would draw its won games."""
