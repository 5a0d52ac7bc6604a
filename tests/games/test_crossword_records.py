"""The crossword game's records, in GCG."""

import re

import pytest
import test_crossword
from conftest import ROOT

import outply
from outply.games.crossword.gcg import GCG
from outply.interop.records.replay import replay

small = test_crossword.small
GAME = """#player1 ann Ann Lee
#player2 bob Bob
>ann: DINNVWY 8D WINDY +32 32
#note A fair start.
>bob: AEEISTZ 9G ZIT +50 50
>bob: AEEISTZ -- -50 0
>ann: AEINSTV -V +0 32
>bob: AEEISTZ F8 .EST +6 6
>bob: AEIZ (challenge) +5 11
"""


def events(text):
    return [line.split()[-2:] for line in text.splitlines() if line.startswith(">")]


def test_every_public_record_replays_to_its_scores_and_is_written_again(data, small):
    for path in (data / "crossword").glob("*.gcg"):
        text = path.read_text(encoding="utf-8")
        (record,) = GCG.read(text.splitlines(), small())
        game = replay(record, small())
        totals = {
            line.split(":")[0]: int(line.split()[-1]) for line in re.findall(r"(?m)^>.*", text)
        }
        assert game.states[-1].scores == list(totals.values())
        # The rules give every score but a challenge's.
        assert sum("/" in name for name in game.names) == text.count("(challenge)")
        start, nodes = GCG.tree(record, small())
        for node in nodes:
            node.name = node.move
        assert events(GCG.write(nodes, {}, start, None)) == events(text)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: "Club night\n\n" + x.replace("\n", "\r\n\r\n"),
        lambda x: x.replace(": ", ":\t").replace("8D", "8d").replace(">bob", ">Bob"),
        lambda x: x.replace(".EST", "NEST").replace("DINNVWY", "dinnvwy"),
    ],
)
def test_a_record_reads_as_people_write_it(small, change):
    (clean,), (messy,) = (GCG.read(x.splitlines(), small()) for x in (GAME, change(GAME)))
    assert (messy.damage, messy.moves) == (None, clean.moves)
    assert clean.moves[1:] == ["AEEISTZ: 9G ZIT --", "AEINSTV: -V", "AEEISTZ: F8 NEST +5/+0"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("DINNVWY", "DINNVWA", "line 12: '8D WINDY' cannot be played: the rack ADINNVW has no Y"),
        ("AEINSTV -V", "AEINZZV -V", "line 16: The rack AEINZZV has more tiles"),
        (">ann: AEINSTV", ">cy: AEINSTV", "line 16: 'cy' would be a third player"),
        (" +0 32", "", "line 16: A move is written as"),
    ],
)
def test_a_bad_game_is_named_and_the_others_are_analysed(small, write, old, new, message):
    path = write("club.gcg", GAME + GAME.replace(old, new) + GAME)
    first, second, third = outply.analyze(path, small(), depth=1)
    assert message in second.error and len(first.moves) == len(third.moves) == 4


def test_a_record_is_analysed_from_each_movers_view(small, write):
    (found,) = outply.analyze(write("x.txt", GAME), small(), depth=1)
    assert found.tags["First"] == "Ann Lee" and found.moves[1].mark is None
    (weak,) = outply.analyze(write("x.gcg", ">ann: DINNVWY 8G IN +4 4"), small(), depth=1)
    assert weak.moves[0].mark and weak.moves[0].better[0].endswith("WINDY")
    (again,) = GCG.read(found.annotated().splitlines(), small())
    assert again.notes[1][0] == "A fair start." and again.notes[1][1].startswith("Value ")


def test_a_match_is_kept_in_gcg_and_resumes(small, tmp_path):
    path, seen = tmp_path / "m.gcg", []
    outply.match(small(), "random", "depth=1", games=2, output=path, threads=1)
    whole = path.read_text()
    path.write_text(whole[:-60])
    options = {"output": path, "threads": 1, "progress": seen.append}
    outply.match(small(), "random", "depth=1", games=2, **options)
    assert [each.games for each in seen] == [1, 2]
    for record in GCG.read(path.read_text().splitlines(), small()):
        assert replay(record, small()).states[-1].utility() == record.utility


def test_version_1_of_a_match_opens(small):
    games = list(outply.analyze(ROOT / "tests" / "samples" / "match-1.gcg", small(), depth=1))
    assert [game.tags["Round"] for game in games] == ["1", "2"]
