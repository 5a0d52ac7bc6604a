"""The contract between a game and the algorithms, and what all layers share."""
