"""The pseudocode that the page shows, and the lines that each step runs."""

from outply.textbook.convention import Convention
from outply.textbook.record import Record
from outply.textbook.recorder import Step

Line = tuple[str, str]
"""Its text, and the key of the steps that run it."""
_SIDES = {"max": ("α", "β", "\u2212∞", "≥>"), "min": ("β", "α", "+∞", "≤<")}
_AVERAGE = [
    ("", ""),
    ("function Average(node)", ""),
    ("  v ← 0", "chance-enter"),
    ("  for each child", ""),
    ("    v ← v + odds × Expectiminimax(child)", "chance-update"),
    ("  return v", "chance-return"),
]
_MIXED = [
    ("function Value(node)", ""),
    ("  if leaf: return its value", "read"),
    ("  v ← 0", "chance-enter"),
    ("  for each child", ""),
    ("    p ← its odds, or the strategy's for this set", "chance-update"),
    ("    v ← v + p × Value(child)", "chance-update"),
    ("  return v", "chance-return"),
]
_MAXN = [
    ("function Maxn(node)", ""),
    ("  if leaf: return its payoffs", "read"),
    ("  if chance moves: return the weighted sums", "chance-return"),
    ("  p ← the player to move", "max-enter"),
    ("  for each child", ""),
    ("    v ← Maxn(child)", "max-update"),
    ("    if it is the first, or v[p] > best[p]: best ← v", "max-update"),
    ("  return best", "max-return"),
]
_MCTS = [
    ("repeat", ""),
    ("  node ← root", ""),
    ("  while node has tried all of its moves", "select"),
    ("    node ← the child with the greatest UCB", "select"),
    ("  node ← a new child, for an untried move", "expand"),
    ("  result ← play on at random to the end", "playout"),
    ("  for node and each node above it", "backup"),
    ("    n ← n + 1; total ← total + result", "backup"),
    ("return the move with the most visits", "return"),
    ("", ""),
    ("UCB = ±total / n + c × √(ln N / n)", "select"),
]


def key_of(record: Record, step: Step) -> str:
    if step.kind == "read" or record.subject.simulations:
        return step.kind
    if record.nodes[step.node].shares is not None:
        return f"chance-{step.kind}"
    side = "max" if record.words.maximises(record.nodes[step.node]) else "min"
    return f"{side}-{'cut' if step.cut else step.kind}"


def lines(rules: Convention) -> list[Line]:
    if own := {"mcts": _MCTS, "cfr": _MIXED, "maxn": _MAXN}.get(rules.algorithm):
        return own
    window = ", α, β" if rules.prunes() else ""
    if rules.negamax:
        call = "-Negamax(child, -β, -α)" if rules.prunes() else "-Negamax(child)"
        return [
            (f"function Negamax(node{window})", ""),
            ("  if leaf: return its value for the mover", "read"),
            *_loop(rules, "max", call),
            ("  # no signs change if a side moves twice", ""),
        ]
    name = "AlphaBeta" if rules.prunes() else rules.algorithm.capitalize()
    has_chance = rules.algorithm == "expectiminimax"
    found = [
        (f"function {name}(node{window})", ""),
        ("  if leaf: return its value", "read"),
        *[("  if chance moves: return Average(node)", "")] * has_chance,
        (f"  if MAX moves: return MaxValue(node{window})", ""),
        (f"  else: return MinValue(node{window})", ""),
    ]
    for side in ("max", "min"):
        found += [("", ""), (f"function {side.title()}Value(node{window})", "")]
        found += _loop(rules, side, f"{name}(child{window})")
    return found + _AVERAGE * has_chance


def _loop(rules: Convention, side: str, call: str) -> list[Line]:
    own, other, worst, beats = _SIDES[side]
    is_hard = rules.fail_hard and rules.prunes()
    found = [
        (f"  v ← {own if is_hard else worst}", f"{side}-enter"),
        (f"  for each child{', from the right' if rules.right_to_left else ''}", ""),
        (f"    v ← {side}(v, {call})", f"{side}-update"),
    ]
    if rules.prunes():
        cut = f"    if v {beats[rules.strict]} {other}: return {other if is_hard else 'v'}"
        ending = [(f"    {own} ← {side}({own}, v)", f"{side}-update"), (cut, f"{side}-cut")]
        found += ending[::-1] if rules.cut_before_narrowing else ending
    return [*found, ("  return v", f"{side}-return")]
