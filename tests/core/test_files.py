"""Bytes becoming text, pipes, and saving."""

import os
import stat
import subprocess
import sys
import threading

import pytest

import outply
from outply.core import files, sources

NAMES = {
    "cp1252": ["Ré", "Müller", "Høi, Carsten", "Ibáñez", "½-½", "±", "£100", "Città di Forlì"],
    "cp1251": ["Таль", "Карпов, Анатолий", "Іванчук", "Белые стоят лучше"],
    "cp1250": ["Bílý má lepší pozici, střelec je silnější"],
    "koi8-r": ["Белые стоят лучше"],
    "gbk": ["第三届春兰杯世界围棋锦标赛", "聂卫平"],
    "shift_jis": ["本因坊秀策", "黒の中押し勝ちです"],
    "euc_kr": ["이세돌"],
    **dict.fromkeys(
        ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"], ("a", "Ré", "Таль", "聂卫平")
    ),
}
FORMS = ['[White "{}"]\n\n1. e4 e5 *', "(;GM[1]SZ[19]PB[{}];B[pd];W[dp])", "root\n  {} 3\n  b 5"]
needs_pipes = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")


@pytest.mark.parametrize("encoding", NAMES)
def test_short_files_read_as_they_were_written(tmp_path, encoding):
    for text in (form.format(name) for name in NAMES[encoding] for form in FORMS):
        (path := tmp_path / "file").write_bytes(text.encode(encoding))
        assert files.read_text(path, 1000) == text
        assert list(files.stream_lines(path)) == text.split("\n")


def test_a_declared_encoding_counts_unless_it_cannot_be_true():
    assert files.decode_text("Ελλάδα".encode("cp1253"), "windows-1253") == "Ελλάδα"
    assert files.decode_text("常昊 堃".encode("gbk"), "GB2312") == "常昊 堃"
    assert files.decode_text("Ré".encode(), "ISO-8859-1") == "Ré"
    for name in ["UTF-8", "utf-16", "ascii", "nonsense", "hex", "unicode_escape", "idna", "cp037"]:
        assert files.decode_text("Müller \\n".encode("cp1252"), name) == "Müller \\n"


def test_a_collection_joined_from_files_in_two_encodings(tmp_path):
    lines = ["Ян", "Карпов, Анатолий", *["1. e4 e5"] * 50_000, "Спасский, Борис"]
    (path := tmp_path / "all.pgn").write_bytes(
        "Réti\r\n".encode("utf-8-sig") + "\r\n".join(lines).encode("cp1251")
    )
    assert list(files.stream_lines(path)) == ["Réti", *lines]


def test_binary_input_is_refused_under_the_name_given(tmp_path):
    (path := tmp_path / "copy").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(outply.LoadError, match=r"^the pipe, line 1: this is not text"):
        list(files.stream_lines(path, "the pipe"))


@needs_pipes
def test_a_pipe_is_spooled_to_be_read_twice(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "games.pdn")
    threading.Thread(target=pipe.write_text, args=["11-15"], daemon=True).start()
    with files.spooled(pipe) as copy, files.spooled(copy) as same:
        assert copy.read_text() == copy.read_text() == "11-15"
        assert copy.name == pipe.name and same == copy
    assert not copy.exists()
    monkeypatch.setattr(files, "MAX_PIPED_BYTES", 4)
    threading.Thread(target=pipe.write_text, args=["11-15"], daemon=True).start()
    with pytest.raises(outply.LoadError, match="limit"), files.spooled(pipe):
        pass


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_saving_keeps_the_mode_and_the_link(tmp_path, mode):
    (path := tmp_path / "private").touch()
    path.chmod(mode)
    (link := tmp_path / "link").symlink_to(path)
    with files.replacing(link) as file:
        assert not os.fstat(file.fileno()).st_mode & 0o077
        file.write(b"new")
    assert link.is_symlink() and path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_saving_syncs_before_it_replaces_and_a_failure_loses_nothing(tmp_path, monkeypatch):
    def fail(descriptor):
        assert os.fstat(descriptor).st_size == 3
        raise OSError(28, "No space left on device")

    (path := tmp_path / "kept").write_text("older")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(outply.OptionError, match="No space left"):
        files.write_text(path, "new")
    assert path.read_text() == "older" and list(tmp_path.iterdir()) == [path]


@needs_pipes
def test_saving_writes_into_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "out")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    files.write_text(pipe, "text")
    assert os.read(reader, 99) == b"text" and pipe.is_fifo()
    os.close(reader)
    code = "from outply.core import files; files.write_text('/dev/stdout', 'text')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout == b"text"


@needs_pipes
def test_saving_to_standard_output_keeps_what_its_file_held(tmp_path):
    (log := tmp_path / "log").write_text("earlier ")
    code = (
        "from outply.core import files; files.write_text('/dev/stdout', 'saved '); print('later')"
    )
    with log.open("a") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert log.read_text() == "earlier saved later\n"


def test_redirected_output_is_utf8_whatever_the_code_page(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "α-cut" in cli("explain", "[[3,12],[2,4]]").stdout
    assert "Таль" in cli("solve", "Таль").stderr


def test_a_python_file_is_read_in_the_encoding_that_it_names(tmp_path):
    text = "#!/usr/bin/env python\r\n# -*- coding: cp1253 -*-\r\nNAME = 'ά'\r\n"
    (path := tmp_path / "greek.py").write_bytes(text.encode("cp1253"))
    assert sources.import_file(path).NAME == "ά"
