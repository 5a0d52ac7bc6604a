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
  - Start:
      - tutorial.md
      - lesson.md
      - web.md
  - Your game:
      - games.md
      - checking.md
      - compiling.md
      - adapting.md
  - Searching:
      - searching.md
      - opponents.md
      - explaining.md
      - selective.md
      - mcts.md
      - chance.md
      - hidden.md
      - tables.md
      - identity.md
  - Getting stronger:
      - training.md
      - networks.md
      - matches.md
      - analysis.md
      - cluster.md
  - Built-in games:
      - chess.md
      - checkers.md
      - go.md
      - backgammon.md
  - Look-up:
      - reference.md
      - command-line.md
      - api.md
      - benchmarks.md
  - Working on it:
      - contributing.md
      - architecture.md
