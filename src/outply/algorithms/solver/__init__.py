"""The exact solver: null-window searches that close in on the true score."""
