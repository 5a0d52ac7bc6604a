import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    bridge,
    chance,
    checkers,
    chess,
    connect4,
    crossword,
    explaining,
    exporting,
    grading,
    hidden,
    hidden_army,
    learning,
    long_solves,
    multiplayer,
    newcomers,
    nnue,
    opponents,
    ordinary_python,
    overheads,
    plain_game,
    serving,
    simulating,
    threads,
)
from benchmarks.measuring import ROOT, print_rows

SECTIONS = {
    "exactness": connect4.exactness,
    "connect4": connect4.speed,
    "perft": plain_game.perft,
    "depth": plain_game.fixed_depth,
    "start": overheads.start_up,
    "calls": overheads.calls,
    "interpreter": overheads.interpreter,
    "threads": threads.gain,
    "thread-overhead": threads.overhead,
    "memory": overheads.memory,
    "overrun": overheads.overrun,
    "explain": explaining.speed,
    "grade": grading.speed,
    "dozen": newcomers.dozen,
    "styles": ordinary_python.styles,
    "easyai": ordinary_python.easyai,
    "easyai-connect4": newcomers.adapted_connect4,
    "othello": newcomers.othello,
    "forecast": newcomers.forecasts,
    "levels": opponents.levels,
    "tutorial": opponents.tutorial,
    "chess-perft": chess.perft,
    "chess-start": chess.cold_start,
    "chess-suites": chess.suites,
    "chess-strength": chess.strength,
    "chess-glaurung": chess.glaurung,
    "chess-ratings": chess.ratings,
    "chess-nodes": nnue.node_rate,
    "chess-mate": nnue.bishop_and_knight,
    "nnue": nnue.shipped,
    "nnue-hookless": nnue.hookless,
    "nnue-release": nnue.against_release,
    "techniques": chess.techniques,
    "training": chess.training,
    "checkers-tables": checkers.tables,
    "checkers-strength": checkers.strength,
    "mcts": simulating.speed,
    "mcts-match": simulating.connect4,
    "go9": simulating.go9,
    "go19": simulating.go19,
    "pig": chance.pig,
    "pruning": chance.pruning,
    "cfr": hidden.cfr,
    "battleship": hidden.battleship,
    "bridge-exactness": bridge.exactness,
    "bridge-speed": bridge.speed,
    "bridge-play": bridge.play,
    "hearts": bridge.hearts,
    "pimc": bridge.against_ismcts,
    "crossword-static": crossword.static,
    "crossword-simulation": crossword.simulation,
    "army-random": hidden_army.against_random,
    "army-peternlewis": hidden_army.against_peternlewis,
    "army-inference": hidden_army.inference,
    "multiplayer": multiplayer.speed,
    "landlord-landings": multiplayer.landings,
    "landlord": multiplayer.strength,
    "backgammon": learning.backgammon,
    "learn-connect4": learning.connect4,
    "learn-go7": learning.go7,
    "learn-example": learning.example,
    "cluster": learning.cluster,
    "cluster-solve": long_solves.cluster,
    "web": serving.web,
    "export-exactness": exporting.exactness,
    "export-speed": exporting.speed,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Speed beside the peers.")
parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)}; all by default")
parser.add_argument(
    "--data",
    type=Path,
    default=os.environ.get("OUTPLY_DATA", ROOT.parent / "shared" / "data"),
    help="the folder of public test files; see docs/reference/benchmarks.md",
)
parser.add_argument("--hard", type=int, default=50, help="positions of the hard set to time")
parser.add_argument("--each", type=int, default=1000, help="the most to check of each set")
parser.add_argument("--openings", type=int, default=5, help="openings of each length to time")
parser.add_argument("--levels", type=int, nargs="+", default=range(2, 11), help="levels to try")
parser.add_argument("--gaps", type=int, nargs="+", default=(1, 2), help="levels between opponents")
parser.add_argument("--elos", type=int, nargs="+", default=(2500, 2850), help="Stockfish's ratings")
parser.add_argument("--techniques", nargs="+", help="those to try doing without; all by default")
parser.add_argument(
    "--games", type=int, default=200, help="games of each match in chess or by an NNUE"
)
parser.add_argument("--nodes", type=int, default=5000, help="nodes a move in `techniques`")
parser.add_argument("--tables", type=Path, help="a folder in which to keep the checkers tables")
parser.add_argument("--networks", type=Path, help="a folder in which to keep trained networks")
parser.add_argument("--magpie", type=Path, help="MAGPIE's folder, with ENABLE as TWLENABLE")
parser.add_argument("--peternlewis", type=Path, help="that Stratego program")
parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="games of a match at once")
options = parser.parse_args()
chosen = options.sections or list(SECTIONS)
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"no section {min(unknown)!r}")
needs_data = {"exactness", "connect4", "othello", "techniques", "training", "threads"}
needs_data |= {"thread-overhead", "landlord-landings", "bridge-exactness"}
needs_data |= {"crossword-static", "crossword-simulation"}
needs_data |= {"chess-glaurung", "chess-ratings", "nnue"}
needs_data |= {"chess-perft", "chess-suites", "chess-strength", "checkers-tables", "backgammon"}
if needs_data & set(chosen) and not (options.data / "connect4").is_dir():
    parser.error(
        f"there is no folder {options.data / 'connect4'}; give --data, or name other sections"
    )
if {"styles", "export-exactness"} & set(chosen) and not ordinary_python.styles_folder(
    options
).is_dir():
    parser.error(
        f"there is no folder {ordinary_python.styles_folder(options)}; give --data, or name other "
        "sections"
    )

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
all_met = True
with tempfile.TemporaryDirectory() as cache:
    os.environ["OUTPLY_CACHE_DIR"] = os.environ["OUTPLY_TABLES_DIR"] = cache
    options.networks = options.networks or Path(cache)
    for section in chosen:
        all_met &= print_rows(section, SECTIONS[section](options))
sys.exit(0 if all_met else 1)
