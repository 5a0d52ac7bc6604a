"""Games in files: replays, the records of matches, and saved games."""
