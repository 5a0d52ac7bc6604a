"""The syntax of the files that outply reads and writes. Nothing here plays a game."""
