"""Nothing is lost: real processes are killed, run out of room and write at once."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from qiaopin.data.errors import QiaopinError
from qiaopin.data.user_store import Kind, UserStore, cuts, learning, marks, style, words
from qiaopin.data.user_store.schema import FORMAT
from qiaopin.ime.personal.dictionary import UserDictionary

STORED = Path(__file__).parent / "user_stores"
START = """
import itertools, os, resource, signal, sys
from pathlib import Path
from qiaopin.data.errors import QiaopinError
from qiaopin.ime.personal.dictionary import UserDictionary
dictionary = UserDictionary()
def add(number):
    text = sys.argv[1] + chr(0x4E00 + number)
    dictionary.add(text, "ci ku")
    print(text, flush=True)
"""


def start(script, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", START + script, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def texts(dictionary):
    return {row.text for row in dictionary.search()}


def files_holding(folder, text):
    forms = [text.encode(encoding) for encoding in ("utf-8", "utf-32-le")]
    return [file.name for file in folder.iterdir() if any(map(file.read_bytes().count, forms))]


@pytest.fixture
def dictionary():
    dictionary = UserDictionary()
    yield dictionary
    dictionary.store.close()


@pytest.fixture
def large_file(tmp_path):
    file = tmp_path / "large.txt"
    pairs = (f"{chr(0x4E00 + n // 500)}{chr(0x5E00 + n % 500)} ci'ku\n" for n in range(15_000))
    file.write_text("".join(pairs), "utf-8")
    return file


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_copy_of_each_format_opens(home, dictionary, version):
    shutil.copyfile(STORED / f"format-{version}.sqlite", home / "user.sqlite")
    store = dictionary.store
    assert dictionary.search() == [
        ("芸杉智链", "yun shan zhi lian", "nt", "own", Kind.OWN),
        ("淋蘑炫", "lin mo xuan", "", "learned", Kind.LEARNED),
        ("福建土楼", "fu jian tu lou", "", "travel.txt", Kind.IMPORTED),
        ("墨鲤", "mo li", "", "retraining", Kind.RETRAINED),
    ]
    learned = store.read(learning.since)
    assert (learned.uses[0][:3], learned.corrections[0].keys) == (
        ("淋蘑炫", "lin mo xuan", 1),
        "lmx",
    )
    assert (style.pairs(store), style.mix(store)) == ([("<s>", "墨鲤", 3)], 0.2)
    assert (dictionary.hidden(), marks.pins(store)[0].text) == (["尸检"], "实践")
    assert dictionary.phrases() == [("dz", "北京市", 2)]
    assert cuts.remembered(store) == {"结婚的": [("结婚", "v"), ("的", "")]}
    dictionary.add("词库", "ci ku")
    assert dictionary.count() == 5 and dictionary.take_notice() is None


def test_reading_makes_no_file_and_writing_makes_private_ones(home, dictionary):
    assert dictionary.search() == [] and not list(home.iterdir())
    dictionary.add("词库", "ci ku")
    assert {file.stat().st_mode & 0o077 for file in [home, *home.iterdir()]} == {0}


def test_a_removed_word_is_gone_from_every_file(home, dictionary, large_file):
    dictionary.add("淋蘑炫", "lin mo xuan")
    dictionary.import_files([large_file])
    cuts.remember(dictionary.store, "叫淋蘑炫", [("叫", ""), ("淋蘑炫", "nr")])
    other = UserStore()  # an open connection keeps the log file alive
    assert other.revisions().own and files_holding(home, "淋蘑炫")
    dictionary.remove("淋蘑炫")
    assert files_holding(home, "淋蘑炫") == []
    other.close()


def test_a_newer_store_is_refused_and_left_untouched(home, dictionary):
    dictionary.add("词库", "ci ku")
    dictionary.store.close()
    with closing(sqlite3.connect(home / "user.sqlite")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = {file.name: file.read_bytes() for file in home.iterdir()}
    for action in (dictionary.search, lambda: dictionary.add("策略", "ce lve")):
        with pytest.raises(QiaopinError, match="newer"):
            action()
    assert {file.name: file.read_bytes() for file in home.iterdir()} == before


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[:5000],
    "overwritten": lambda data: random.Random(0).randbytes(len(data)),
    "pages zeroed": lambda data: data[:8192] + bytes(len(data) - 8192),
    "text garbled": lambda data: data.replace("词库".encode(), b"\xff" * 6),
    "column renamed": lambda data: data.replace(b"tag TEXT", b"tzg TEXT"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_store_is_set_aside_for_its_backup(home, dictionary, name):
    dictionary.add("词库", "ci ku")
    dictionary.store.close()
    damaged = DAMAGE[name]((home / "user.sqlite").read_bytes())
    (home / "user.sqlite").write_bytes(damaged)
    assert texts(dictionary) == {"词库"}
    [aside] = home.glob("user.damaged-*.sqlite")
    assert aside.read_bytes() == damaged
    assert f"backup took its place. It is now {aside}" in dictionary.take_notice()
    assert dictionary.take_notice() is None


def test_a_damaged_backup_is_kept_too(home, dictionary):
    dictionary.add("词库", "ci ku")
    dictionary.store.close()
    for name in ("user.sqlite", "user.backup.sqlite"):
        (home / name).write_bytes(b"ruined" * 1000)
    dictionary.add("策略", "ce lve")
    assert texts(dictionary) == {"策略"} and "no backup" in dictionary.take_notice()
    assert len(list(home.glob("user.damaged-*.sqlite"))) == 2


def test_a_kill_at_any_moment_loses_no_confirmed_word(dictionary):
    chance, confirmed = random.Random(0), set()
    for prefix in "甲乙丙丁戊己":
        with start("for number in itertools.count(): add(number)", prefix) as process:
            confirmed |= {process.stdout.readline().strip() for _ in range(chance.randint(1, 6))}
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0, 0.02))
            process.kill()
            confirmed |= set(process.stdout.read().split())
    assert confirmed <= texts(dictionary) and dictionary.take_notice() is None


def test_a_killed_import_leaves_nothing(dictionary, large_file):
    script = """
from qiaopin.ime.personal import importing
importing._BATCH = 5000
def progress(stage, done, total):
    if done >= 10_000:
        os.kill(os.getpid(), signal.SIGKILL)
dictionary.import_files([Path(sys.argv[1])], progress)
"""
    dictionary.add("词库", "ci ku")
    with start(script, str(large_file)) as process:
        assert process.wait() == -9
    assert texts(dictionary) == {"词库"} and len(dictionary.dictionaries()) == 2


def test_a_full_disk_fails_in_one_line_and_loses_nothing(dictionary, large_file):
    script = """
add(0)
resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))
try:
    dictionary.import_files([Path(sys.argv[2])])
except QiaopinError:
    try:
        for number in range(1, 1000): add(number)
    except QiaopinError as error:
        sys.exit(7 if "user.sqlite" in str(error) else 1)
"""
    with start(script, "甲", str(large_file)) as process:
        confirmed = set(process.stdout.read().split())
        assert process.wait() == 7
    assert texts(dictionary) == confirmed and dictionary.take_notice() is None


def test_writers_at_once_lose_nothing(dictionary, large_file):
    adding = "for number in range(25): add(number)\ndictionary.remove(sys.argv[1] + '一')"
    processes = [start(adding, prefix) for prefix in "甲乙丙"]
    processes.append(start("dictionary.import_files([Path(sys.argv[1])])", str(large_file)))
    printed = {text for process in processes for text in process.communicate()[0].split()}
    assert [process.returncode for process in processes] == [0] * 4
    own = {entry.text for entry in words.of_kinds(dictionary.store, Kind.OWN)}
    assert own == printed - {"甲一", "乙一", "丙一"} and dictionary.count() == 72 + 15_000


def test_search_pages_and_takes_any_text_literally(dictionary):
    for text, code in [("词库", "ci ku"), ("100%词", "ci"), ("T恤", "t xu"), ("测'试", "ce shi")]:
        dictionary.add(text, code)
    found = {
        query: [row.text for row in dictionary.search(query)]
        for query in ("词", "%", "_", "ci'k", "T", "测'", "*")
    }
    assert found == {
        **{"词": ["100%词", "词库"], "%": ["100%词"], "_": [], "ci'k": ["词库"]},
        **{"T": ["T恤"], "测'": ["测'试"], "*": []},
    }
    assert dictionary.search("", 1, 2) == dictionary.search()[1:3]
    assert dictionary.count("ci") == 2
