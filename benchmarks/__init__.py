"""Speed beside the peers. Run `python -m benchmarks --help`, with nothing else running."""
