"""Input past its limit, and surroundings that fail, end a real process with one line at most."""

import gzip
import json
import lzma
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from qiaopin.data import model_store
from qiaopin.data.errors import QiaopinError
from qiaopin.decoder.model import load_model
from qiaopin.lm.scorer.runtime import load_scorer

QIAOPIN = [sys.executable, "-m", "qiaopin.ui"]
MEMORY_CAP = 1 << 30  # bytes
CPU_CAP = 20  # seconds


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def refusal(line, **environment):
    result = subprocess.run(
        [*QIAOPIN, *line.split()],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"OMP_NUM_THREADS": "1"} | environment,
        preexec_fn=capped,
    )
    assert result.returncode in (1, 2), result.stderr
    (message,) = result.stderr.splitlines()
    return message


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("你好，世界。\n", encoding="utf-8")


@pytest.fixture
def store(tiny_store, monkeypatch):
    monkeypatch.setenv("QIAOPIN_CACHE", "cache")
    return Path(shutil.copy(tiny_store, "copy.sqlite"))


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("dict import huge.toml", "512 MB"),
        ("train tagger --output out huge.toml", "1024 MB"),
        ("convert --scheme huge.toml nihao", "1 MB"),
    ],
)
def test_a_huge_file_is_refused_unread(line, wanted):
    with Path("huge.toml").open("wb") as stream:
        stream.truncate(3 << 30)
    assert wanted in refusal(line)


def test_a_packed_line_without_end_is_refused():
    Path("line.gz").write_bytes(gzip.compress(b"a" * (1 << 20)) * 4096)
    assert "a line of more than" in refusal("train lm --output out --lexicon line.gz text.txt")


def test_a_long_dictionary_entry_is_refused():
    assert "64 characters" in refusal("dict add " + "好" * 65)


def test_a_block_that_unpacks_too_far_is_refused(store):
    packed = lzma.compress(bytes(model_store.MAX_BLOCK + 1), preset=0)
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("UPDATE blocks SET packed = ?", [packed])
    assert "> 67,108,864" in refusal(f"convert --model {store} nihao")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("word_gaps", lambda gaps: gaps + 1000),
        ("word_gaps", lambda gaps: gaps - 1000),
        ("word_gaps", lambda gaps: gaps[:-1]),
        ("costs", lambda costs: costs[:1]),
        ("followers", lambda followers: followers * 10_000_000),
        ("followers", lambda followers: -followers),
        ("followers", lambda followers: followers[: followers.nonzero()[0][-1] + 1][:-1]),
        ("followers", lambda followers: followers[::-1]),
        ("unigram_costs", lambda costs: costs[:-1]),
        ("frequency_costs", lambda costs: costs[:0]),
    ],
)
def test_blocks_that_point_outside_the_model_are_refused(store, name, change):
    blocks = model_store.read_blocks(store)
    blocks[name] = change(blocks[name])
    model_store.write_store(store, model_store.read_words(store), blocks)
    with pytest.raises(QiaopinError, match="damaged"):
        load_model(store)


@pytest.mark.parametrize(
    "change",
    [
        {"id": 1 << 24},
        {"id": -1},
        {"text": ""},
        {"text": "好" * 65, "reading": " ".join(["hao"] * 65)},
        {"text": "你好吗", "reading": "ni  hao"},
        {"reading": "ni hao"},
        {"reading_cost": float("inf")},
    ],
)
def test_a_word_out_of_range_is_refused(store, change):
    extra = model_store.WordRow(20, "好", "hao", 0.0)._replace(**change)
    rows = [*model_store.read_words(store), extra]
    model_store.write_store(store, rows, model_store.read_blocks(store))
    with pytest.raises(QiaopinError, match="damaged"):
        load_model(store)


@pytest.mark.parametrize(("stated", "wanted"), [(10, "!= 10 bytes"), (1 << 32, "1024 MB")])
def test_a_scorer_that_unpacks_too_far_is_refused(stated, wanted, monkeypatch):
    monkeypatch.setenv("QIAOPIN_CACHE", "cache")
    with zipfile.ZipFile("scorer.zip", "w") as archive:
        archive.writestr("about.json", json.dumps({"format": 1, "sizes": {"scorer.onnx": stated}}))
        archive.writestr("scorer.onnx.gz", gzip.compress(bytes(1 << 20)) * 4096)
    with pytest.raises(QiaopinError, match=wanted):
        load_scorer(Path("scorer.zip"))
    assert not list(Path("cache").glob("*/*"))


@pytest.mark.parametrize("model", ["lm", "tagger", "scorer", "tables"])
def test_a_missing_output_folder_is_refused_before_training(model):
    assert "the folder absent" in refusal(f"train {model} --output absent/out text.txt")


@pytest.mark.parametrize("variable", ["QIAOPIN_HOME", "QIAOPIN_CACHE"])
def test_an_unwritable_folder_is_named(variable):
    assert "text.txt/inside" in refusal("convert nihao", **{variable: "text.txt/inside"})


def started(command):
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("line", ["segment", "convert --fast"])
def test_a_closed_pipe_ends_a_command_silently(line):
    with started([*QIAOPIN, *line.split()]) as process:
        process.stdout.close()
        assert process.communicate(b"nihao\n" * 3)[1] == b""


def test_ctrl_c_keeps_what_was_learned(home):
    with started([*QIAOPIN, "type", "--fast", "-"]) as process:
        process.stdin.write(b"shijie2\n")
        process.stdin.flush()
        picked = process.stdout.readline().decode().strip()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    with closing(sqlite3.connect(home / "user.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert picked in "".join(connection.iterdump())


MISHANDLED = """
import ctypes, signal, time
from qiaopin.ui.cli.main import cli, main

def press():
    signal.raise_signal(signal.SIGINT)

@cli.command()
def swallowed():
    ctypes.CFUNCTYPE(None)(press)()  # as in the compiler's callbacks
    for _ in range(1000):
        time.sleep(0.01)

@cli.command()
def disguised():
    try:
        press()
    except KeyboardInterrupt as error:
        raise SystemError from error  # as compiled code does

main()
"""


@pytest.mark.parametrize("command", ["swallowed", "disguised"])
def test_ctrl_c_ends_a_command_whatever_a_library_makes_of_it(command):
    with started([sys.executable, "-c", MISHANDLED, command]) as process:
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)
