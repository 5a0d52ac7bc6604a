"""The public files of the crossword game, for tests and benchmarks."""

import csv
import lzma


def write_enable(data, path):
    """Each line of the packed list tells how many letters it shares with the word before."""
    word, words = "", []
    with lzma.open(data / "crossword" / "enable1.fc.xz", "rt") as file:
        for line in file.read().splitlines():
            words.append(word := word[: ord(line[0]) - 48] + line[1:])
    path.write_text("\n".join(words))
    return path


def move_counts(data):
    """Each position, with the number of its placements, their total score and the best."""
    with (data / "crossword" / "enable_move_counts.tsv").open(newline="") as file:
        for position, *figures in list(csv.reader(file, delimiter="\t"))[1:]:
            yield position, tuple(map(int, figures))
