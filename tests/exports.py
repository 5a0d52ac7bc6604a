"""Holds an exported engine, in Node, against the same game in Python. Benchmarks use it too."""

import contextlib
import dataclasses
import enum
import functools
import http.server
import json
import math
import random
import subprocess
import threading

import outply
from outply.runtime.chance import random_move

_REPLAY = """
const game = await load(), seen = [];
for (const steps of given) {
  game.reset();
  for (const { move, searches } of steps) {
    const found = { turn: game.turn(), moves: game.moves(), fields: game.fields() };
    found.utility = game.isOver() ? game.utility() : null;
    found.results = searches.map((limits) => game.search(limits));
    seen.push(found);
    if (move !== undefined) game.play(move);
  }
}
return seen;
"""


@contextlib.contextmanager
def hosted(folder):
    """The address of a static host for it."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def in_node(folder, body, given=None):
    """What some JavaScript returns. It may use `load` and `given`."""
    script = f"""
    import {{ load }} from {json.dumps((folder / "engine.mjs").as_uri())};
    import {{ readFileSync }} from "node:fs";
    const given = JSON.parse(readFileSync(0, "utf8"));
    const found = await (async () => {{ {body} }})();
    console.log(JSON.stringify(found, (_, x) => (Math.abs(x) === Infinity ? String(x) : x)));
    """
    command = ["node", "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def as_json(value, within=()):
    """As the guide says that values are written. Sets are left as sets, to match in any order."""
    if id(value) in within:
        return None
    within = (*within, id(value))
    if isinstance(value, enum.Enum):
        return value.name
    if hasattr(value, "tolist"):
        return as_json(value.tolist(), within)
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else "-" * (value < 0) + "Infinity"
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, set | frozenset):
        return AnyOrder(as_json(each, within) for each in value)
    if isinstance(value, dict) and all(isinstance(key, int | str) for key in value):
        return {str(key): as_json(each, within) for key, each in value.items()}
    if isinstance(value, dict):
        return as_json(list(value.items()), within)
    if hasattr(value, "__iter__"):
        return [as_json(each, within) for each in value]
    if isinstance(value, outply.Game):
        return as_json(dict(value._fields()), within)
    if dataclasses.is_dataclass(value):
        return as_json({x.name: getattr(value, x.name) for x in dataclasses.fields(value)}, within)
    return as_json(vars(value), within)


class AnyOrder(list):
    def __eq__(self, other):
        return sorted(map(repr, self)) == sorted(map(repr, other))


def compare(start, folder, searches, *, games=2, plies=60, every=15, **options):
    """Returns the numbers of positions and of searches that agreed."""
    rng, lines, states = random.Random(1), [], []
    for _ in range(games):
        state, bare, steps, turns = start, start, [], 0
        while not state.is_over() and len(steps) < plies:
            move = random_move(state, rng)
            is_searched = state.turn != outply.CHANCE and (turns := turns + 1) % every == 2
            steps.append({"move": as_json(move), "searches": searches if is_searched else []})
            states.append((state, bare))
            state = state.after(move)
            bare = bare.copy()  # A game's own `after` may keep notes, and an export only plays.
            bare.play(move)
        lines.append([*steps, {"searches": searches[:1] * state.is_over()}])
        states.append((state, bare))
    steps, count = [step for line in lines for step in line], 0
    for (state, bare), step, found in zip(
        states, steps, in_node(folder, _REPLAY, lines), strict=True
    ):
        is_over, results = state.is_over(), found.pop("results")
        wanted = {"turn": state.turn, "moves": [] if is_over else as_json(list(state.moves()))}
        wanted |= {
            "fields": as_json(bare),
            "utility": as_json(state.utility()) if is_over else None,
        }
        for name in wanted:
            assert wanted[name] == found[name], (name, wanted[name], found[name])
        for limits, result in zip(step["searches"], results, strict=True):
            own = outply.search(state, tables=False, **limits, **options)
            is_same = (
                _is_close(as_json(own.value), result["value"]) and own.exact == result["exact"]
            )
            assert is_same and as_json(own.move) == result["move"], (state, limits, own, result)
            count += 1
    return len(states), count


def _is_close(one, other):
    """JavaScript's exp and log may round their last bit otherwise."""
    if isinstance(one, list):
        return len(one) == len(other) and all(map(_is_close, one, other))
    return one == other or math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)
