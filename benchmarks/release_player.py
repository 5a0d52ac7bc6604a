"""The peer of a `PipedMatch`: whichever outply it imports, with a game and its seconds a move."""

import sys

import outply

start = outply.load(sys.argv[1])
engine = outply.Engine(seconds=float(sys.argv[2]), threads=1, memory_mb=32, tables=False)
engine.search(start, nodes=1)
for line in sys.stdin:
    state = start
    for name in line.split():
        state = state.after(state.parse_move(name))
    print(state.move_name(engine.search(state).move), flush=True)
