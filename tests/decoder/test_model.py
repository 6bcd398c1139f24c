import shutil
import sqlite3
from contextlib import closing

import pytest
from pypinyin_dict.pinyin_data import kmandarin_8105

from qiaopin.data.errors import QiaopinError
from qiaopin.data.model_store import SHIPPED_STORE, read_words
from qiaopin.decoder.model import load_model
from qiaopin.lm.ngram.word_list import HANZI

GBK = "".join(map(chr, range(0x3000, 0xFB00))).encode("gbk", "ignore").decode("gbk")


@pytest.fixture
def store(tiny_store, tmp_path, monkeypatch):
    monkeypatch.setenv("QIAOPIN_CACHE", str(tmp_path / "cache"))
    return shutil.copy(tiny_store, tmp_path / "copy.sqlite")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("UPDATE about SET value = '99' WHERE key = 'format'", "format 99"),
        ("UPDATE blocks SET packed = x'00' WHERE name = 'costs'", "damaged"),
        ("DELETE FROM blocks WHERE name = 'followers'", "damaged"),
        ("DELETE FROM words WHERE text = '你'", "damaged"),
        ("UPDATE words SET reading = 'xyz' WHERE text = '你'", "damaged"),
    ],
)
def test_a_changed_store_is_refused(store, damage, message):
    load_model(store)
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute(damage)
    with pytest.raises(QiaopinError, match=message):
        load_model(store)


def test_a_cut_or_missing_store_is_named(store):
    store.write_bytes(store.read_bytes()[:5000])
    with pytest.raises(QiaopinError, match=r"copy\.sqlite is damaged"):
        load_model(store)
    store.unlink()
    with pytest.raises(QiaopinError, match=r"copy\.sqlite is missing"):
        load_model(store)


def test_a_cut_cache_rebuilds_itself(store, tmp_path):
    size = load_model(store).size
    (cache,) = (tmp_path / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:-100])
    assert load_model(store).size == size


def test_the_shipped_lexicon_is_complete():
    readings = {}
    for row in read_words(SHIPPED_STORE):
        readings.setdefault(row.text, set()).add(row.reading)
    gbk = set(filter(HANZI.fullmatch, map(chr, range(0x10000)))) & set(GBK)
    assert len(readings) > 300_000
    assert set(map(chr, kmandarin_8105.pinyin_dict)) <= readings.keys()
    assert len(gbk) > 20_900
    assert gbk <= readings.keys()
    assert readings["重庆"] == {"chong qing"}
    assert readings["银行"] == {"yin hang"}
    assert {"de", "dei"} <= readings["得"]
