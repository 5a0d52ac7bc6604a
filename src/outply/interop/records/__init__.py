"""Games and positions in files: PGN, EPD and the records of matches. All are read as streams."""
