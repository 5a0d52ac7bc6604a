site_name: outply
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
hooks:
  - docs/site.py
exclude_docs: |
  *.py
  __pycache__
validation:
  anchors: warn
  omitted_files: warn
markdown_extensions:
  - toc:
      permalink: true
nav:
  - index.md
  - Tutorial:
      - tutorial/your-own-game.md
      - tutorial/lesson.md
      - tutorial/a-week.md
  - Guides:
      - guides/writing-a-game.md
      - guides/checking.md
      - guides/adapting.md
      - guides/searching.md
      - guides/playing.md
      - guides/exporting.md
      - guides/explaining.md
      - guides/grading.md
      - guides/selective.md
      - guides/partition.md
      - guides/mcts.md
      - guides/chance.md
      - guides/hidden.md
      - guides/simulation.md
      - guides/multiplayer.md
      - guides/tables.md
      - guides/training.md
      - guides/nnue.md
      - guides/matches.md
      - guides/analysis.md
      - guides/cluster.md
  - Games:
      - games/built-in.md
      - games/chess.md
      - games/checkers.md
      - games/go.md
      - games/backgammon.md
      - games/bridge.md
      - games/crossword.md
      - games/hidden-army.md
      - games/landlord.md
  - Reference:
      - reference/interface.md
      - reference/api.md
      - reference/compiling.md
      - reference/identity.md
      - reference/benchmarks.md
      - reference/architecture.md
      - reference/contributing.md
