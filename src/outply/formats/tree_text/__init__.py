"""The syntax of game trees as people write them. Text is parsed, and never evaluated."""
