"""What typing teaches, as a typist sees it: through a real session on the tiny model."""

import random
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from itertools import islice

import numpy as np
import pytest

from qiaopin.data.errors import QiaopinError
from qiaopin.data.syllables import SYLLABLES
from qiaopin.data.user_store import UserStore, learning
from qiaopin.decoder.habit_counts import TALLY, HabitCounts
from qiaopin.decoder.lexicon import (
    build_lexicon,
    empty_lexicon,
    entries_of,
    entry_text,
    pack_readings,
)
from qiaopin.decoder.model import load_model
from qiaopin.decoder.user_layer import PAIR
from qiaopin.ime.backend import Backend
from qiaopin.ime.candidates import Word
from qiaopin.ime.offers import offer
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ime.personal.entries import with_entry
from qiaopin.ime.personal.memory import Choice, Memory
from qiaopin.ime.personal.templates import filled
from qiaopin.ime.session.key_scripts import replay
from qiaopin.ime.session.session import Session
from qiaopin.ime.settings import Settings
from qiaopin.lm.trie import pack_texts

MAKE_NAME = "nidemen{Pick:妮}{Pick:德}{Pick:门}"


class Typist:
    def __init__(self, model):
        self.backend = Backend(model, Settings(neural_scorer=False, emoji=False))

    def type(self, script):
        return replay(Session(self.backend), script).committed

    def page(self, keys, context="", size=5):
        self.backend.refresh()
        return [c.text for c in islice(offer(self.backend, keys, context, False).candidates, size)]

    def first(self, keys, context=""):
        return self.page(keys, context)[0]

    def candidate(self, keys, text):
        return next(c for c in offer(self.backend, keys, "", False).candidates if c.text == text)


@pytest.fixture(scope="module")
def model(tiny_store):
    return load_model(tiny_store)


@pytest.fixture
def start(model):
    """Starts the program again, after the others have written what they learned."""
    started = []

    def start():
        for typist in started:
            typist.backend.memory.flush()
        started.append(Typist(model))
        return started[-1]

    yield start
    for typist in started:
        typist.backend.close()


@pytest.fixture
def typist(start):
    return start()


@pytest.fixture
def dictionary(model):
    return UserDictionary(model)


CORRECTIONS = {  # keys: picks, and the text that they give
    "shijian": ("{Pick:实践}", "实践"),
    "wodeshijianhenhao": ("{Pick:我}{Pick:的}{Pick:实践}{Pick:很}{Pick:号}", "我的实践很号"),
    "womenxianzaiqubeijingdaxue": ("{Pick:我们}{Pick:先}{Pick:再}{Space}", "我们先再去北京大学"),
    "xian": ("{Pick:先}", "先"),
    "sj": ("{Pick:实践}", "实践"),
}


@pytest.mark.parametrize("keys", CORRECTIONS)
def test_a_correction_is_right_the_next_time_and_after_a_restart(typist, start, keys):
    picks, text = CORRECTIONS[keys]
    assert typist.first(keys) != text
    assert typist.type(keys + picks) == text
    assert typist.first(keys) == start().first(keys) == text


def test_a_correction_may_cut_the_keys_elsewhere(typist, start):
    words = [Word("西", ("xi",), 0, 2), Word("啊", ("a",), 2, 3), Word("嗯", ("n",), 3, 4)]
    first = typist.candidate("xian", "先")
    typist.backend.memory.learn("", "xian", [Choice(words, True)], first.words())
    assert next(start().backend.memory.arrange("xian", "", [first])).text == "西啊嗯"


def test_the_latest_correction_holds(typist, start):
    typist.type("shi{Pick:市}")
    typist.type("shi{Pick:事}")
    assert typist.first("shi") == start().first("shi") == "事"


def test_no_rescorer_overrules_a_correction(typist):
    class Contrary:
        def rescore(self, decoder, paths, context):
            rescored = [path._replace(cost=path.cost - 9 * ("实践" in path.text)) for path in paths]
            return sorted(rescored, key=lambda path: path.cost)

    typist.backend.converter.rescorer = Contrary()
    assert typist.first("shijian") == "实践"
    typist.type("shijian{Pick:时间}")  # the n-grams' own first choice
    assert typist.first("shijian") == "时间"


def test_a_stray_pick_spoils_no_other_sentence(typist):
    others = [("wodeshijian", ""), ("shijianhenhao", ""), ("womendexuexiao", ""), ("tahenhao", "")]
    before = [typist.first(*other) for other in others]
    for script in ("shijian{Pick:实践}", "mende{Pick:门}{Pick:德}", "ta{Pick:她}"):
        typist.type(script)
    assert [typist.first(*other) for other in others] == before
    assert typist.first("shijian", "我的") == "时间"


def test_repeated_picks_carry_over_to_other_sentences(typist):
    assert typist.first("shijianwomen") == "时间我们"
    for keys in ("zai", "de", "he", "ma", "xian", "qu", "a"):
        typist.type(f"shijian{keys}{{Pick:实践}}{{Space}}")
    assert typist.first("shijianwomen") == "实践我们"


def test_several_picks_make_a_word_that_its_initials_find(typist, start, dictionary):
    typist.type(MAKE_NAME)
    assert "妮德门" in typist.page("ndm", size=3) and "妮德门" in start().page("ndm", size=3)
    assert [row[:2] for row in dictionary.search()] == [("妮德门", "ni de men")]


def test_a_sentence_is_never_stored_but_a_name_in_it_is(typist, home, dictionary):
    picks = "{Pick:我们}{Pick:现在}{Pick:妮}{Pick:德}{Pick:北京}{Space}"
    typist.type(f"womenxianzainidebeijingdaxuehenhao{picks}")
    typist.backend.memory.flush()
    assert [row.text for row in dictionary.search()] == ["妮德"]
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert "现在妮德北京".encode() not in stored and b"womenxianzainide" not in stored


def test_backspace_takes_all_the_learning_back(typist, start, dictionary):
    typist.type("shi{Pick:市}")
    before = [typist.page(keys) for keys in ("nidemen", "ndm", "shi")]
    typist.type(MAKE_NAME + "{Backspace}")
    typist.type("shi{Pick:事}{Backspace}")
    for one in (typist, start()):
        assert [one.page(keys) for keys in ("nidemen", "ndm", "shi")] == before
    assert dictionary.search() == []
    assert [use[:3] for use in UserStore().read(learning.since).uses] == [("市", "shi", 1)]


def test_a_forgotten_word_leaves_the_disk_and_its_homophone_stays(typist, home):
    typist.type("nidemen{Pick:泥}{Pick:德}{Pick:门}")
    typist.type(MAKE_NAME + "henhao{Space}")
    typist.type("nidemen{Ctrl+Delete}{Esc}")
    typist.backend.memory.flush()
    assert "泥德门" in typist.page("nidemen", size=9)
    assert "妮德门" not in typist.page("nidemen", size=50) + typist.page("ndm", size=50)
    assert not any("妮德门".encode() in file.read_bytes() for file in home.iterdir())


def test_forgetting_a_corrected_sentence_drops_the_correction(typist):
    keys = "womenxianzaiqubeijingdaxue"
    before = typist.first(keys)
    typist.type(keys + "{Pick:我们}{Pick:现在}{Pick:去}{Pick:北京}{Space}")
    typist.type("zhegefanganhenhaoma{Pick:这个}{Pick:反感}{Space}")
    typist.type("zhegefanganhenhaoma{Ctrl+Delete}{Esc}")
    assert typist.first(keys) == before and "方案" in typist.first("zhegefanganhenhaoma")


def test_pin_hide_and_restore(typist, start):
    memory, before = typist.backend.memory, typist.page("shijian")
    memory.pin("shi", typist.candidate("shi", "事"))
    memory.hide(typist.candidate("shijian", "时间"))
    typist.type("shi{Pick:市}")
    for one in (typist, start()):
        assert one.page("shi")[:2] == ["事", "市"]
        assert "时间" not in "".join(one.page("shijian", size=99) + one.page("wodeshijian"))
    memory.restore("shi", "事")
    memory.restore("shijian", "时间")
    assert typist.first("shi") == "市" and typist.page("shijian")[:2] == before[:2]


def test_phrases_come_at_their_positions(typist, dictionary):
    dictionary.add_phrase("shi", "两\n行", 2)
    dictionary.add_phrase("dz", "北京市")
    assert (typist.page("shi")[1], typist.first("dz")) == ("两\n行", "北京市")
    dictionary.remove_phrase("dz")
    assert "北京市" not in typist.page("dz")


def test_templates():
    now = datetime(2027, 1, 3, 15, 20, 7)
    assert filled("#$year-${month_mm}-$day $fullhour:$second $x", now) == "2027-01-3 15:07 $x"
    assert filled("#${year_cn}年${minute_cn}分周$weekday_cn", now) == "二〇二七年二十分周日"
    assert filled("#话题$5", now) == "#话题$5"


def test_words_with_latin_letters(typist, dictionary):
    for text, code in [("卡拉OK", "ka la OK"), ("T恤", "t xu"), ("WOMEN", "")]:
        dictionary.add(text, code)
    assert [typist.first(keys) for keys in ("kalaok", "txu")] == ["卡拉OK", "T恤"]
    assert typist.first("womendekalaokhenhao") == "我们的卡拉OK很好"
    assert typist.page("women")[:2] == ["我们", "WOMEN"]


def test_each_process_sees_what_the_other_learns_and_forgets(typist, start, dictionary):
    other = start()
    typist.type(MAKE_NAME)
    typist.backend.memory.flush()
    assert other.first("nidemen") == "妮德门"
    dictionary.remove("妮德门")
    assert "妮德门" not in other.page("nidemen") + typist.page("nidemen")


def test_counts_kept_in_step_equal_those_read_afresh(model, start):
    chance, typists = random.Random(0), [start(), start()]
    for _ in range(60):
        keys = "".join(chance.choices(["shi", "jian", "ni", "de", "hao", "ta"], k=3))
        typist = chance.choice(typists)
        picks = "".join(chance.choices("123", k=3))
        typist.type(keys + picks + chance.choice(["", "{Backspace}"]))
        typist.backend.memory.flush()
    memories = [typist.backend.memory for typist in (*typists, start())]
    for memory in memories:
        memory.refresh()
    for field in ("typed", "picks", "followed", "kept"):
        *kept, fresh = (m._mirror._layer.counts.tallies[field][: model.size] for m in memories)
        assert fresh.sum() > 0 and np.allclose(kept, fresh, atol=1e-3)


def test_old_habits_fade(typist, start):
    store = UserStore()
    typist.type("shijian{Pick:实践}")
    typist.backend.memory.flush()

    def grow_older(half_lives):
        words = half_lives * learning.HALF_LIFE * learning.ERA
        store.write(lambda c: c.execute("UPDATE state SET typed = typed + ?", (words,)))
        store.write(learning.drop_faded)
        learned = store.read(learning.since)
        return [use[2] for use in learned.as_of(learned.era)[0]]

    assert grow_older(1) == [0.5] and start().first("shijian") == "实践"
    assert grow_older(2) == [] and start().first("shijian") == "时间"


def test_a_commit_does_not_wait_for_another_writer(typist, dictionary):
    dictionary.add("词库", "ci ku")

    def while_locked(connection):
        assert typist.type(MAKE_NAME) == typist.first("nidemen") == "妮德门"

    dictionary.store.write(while_locked)
    typist.backend.memory.flush()
    assert dictionary.count("妮德门") == 1


def test_typing_goes_on_beside_a_newer_store(model, dictionary):
    dictionary.add("词库", "ci ku")
    dictionary.store.write(lambda connection: connection.execute("PRAGMA user_version = 99"))
    dictionary.store.close()
    typist = Typist(model)
    assert typist.type("shijian{Pick:实践}") == typist.first("shijian") == "实践"
    assert "newer" in typist.backend.memory.take_notice()
    with pytest.raises(QiaopinError, match="newer"):
        typist.backend.close()


TYPING = """
import resource, sys
from pathlib import Path
from qiaopin.decoder.model import load_model
from qiaopin.ime.candidates import Word
from qiaopin.ime.personal.memory import Choice, Memory
memory = Memory(load_model(Path(sys.argv[1])))
def commit(number):
    text = sys.argv[2] + chr(0x4E00 + number)
    memory.refresh()
    memory.learn("", "ciku", [Choice([Word(text, ("ci", "ku"), 0, 4)], True)])
    return text
"""


def typing_process(store, prefix, script):
    command = [sys.executable, "-X", "utf8", "-c", TYPING + script, str(store), prefix]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def test_typing_processes_that_are_killed_lose_no_confirmed_word(tiny_store, model, dictionary):
    script = "for n in range(9999): text = commit(n); memory.flush(); print(text, flush=True)"
    processes = [typing_process(tiny_store, prefix, script) for prefix in "甲乙"]
    confirmed = set()
    for number in range(20):
        confirmed |= {process.stdout.readline().strip() for process in processes}
        confirmed.add(dictionary.add(f"丙{chr(0x4E00 + number)}", "ci ku").text)
    for process in processes:
        process.kill()
        confirmed |= set(process.communicate()[0].split())
    assert confirmed <= {row.text for row in dictionary.search()}


def test_what_is_learned_on_a_full_disk_is_written_once_there_is_room(
    tiny_store, model, dictionary
):
    script = """
commit(0); memory.flush()
room = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (1, room[1]))
commit(1); commit(2)
try: memory.flush()
except Exception as error: print(memory.take_notice() == str(error))
resource.setrlimit(resource.RLIMIT_FSIZE, room)
memory.close()
"""
    process = typing_process(tiny_store, "甲", script)
    assert (process.communicate()[0], process.returncode) == ("True\n", 0)
    assert dictionary.count() == 3


def test_text_without_a_reading_is_not_learned(model):
    with closing(Memory(model)) as memory:
        memory.learn("", "hunter2", [Choice([Word("hunter2", (), 0, 7)], True)])
    assert not UserStore().file.exists()


def test_a_lexicon_changed_word_by_word_equals_one_built_at_once():
    chance, lexicon, entries = random.Random(0), empty_lexicon(), {}
    readings = [" ".join(chance.choices(SYLLABLES[:4], k=chance.randint(1, 4))) for _ in range(40)]
    for _ in range(300):
        reading, word = chance.choice(readings), chance.randrange(3)
        entries[reading, word] = chance.choice([np.inf, chance.random(), chance.random()])
        lexicon = with_entry(lexicon, f"词{word}", reading, word, 0.0, entries[reading, word])
    kept = [(*key, estimate) for key, estimate in entries.items() if estimate < np.inf]
    names, words, estimates = zip(*kept, strict=True)
    texts = pack_texts([f"词{word}" for word in words])
    built = build_lexicon(texts, pack_readings(names), words, 0.0, np.array(estimates))

    def listed(lexicon, reading):
        found = entries_of(lexicon, reading.split())
        return [(entry_text(lexicon, entry), entry["estimate"]) for entry in found]

    assert all(listed(lexicon, reading) == listed(built, reading) for reading in readings)


def test_the_table_of_pairs_counts_like_a_dictionary():
    chance, expected = np.random.default_rng(0), np.zeros((120, 120))
    counts = HabitCounts(np.zeros(120, TALLY), np.zeros(1, PAIR))
    for size in (1, 5, 3000, 2, 9000):
        rows = np.zeros(size, PAIR)
        rows["first"], rows["second"], rows["typed"] = chance.integers(1, 120, (3, size))
        np.add.at(expected, (rows["first"], rows["second"]), rows["typed"])
        counts.count_pairs(rows)
    counts.fade(0.5)
    pairs, found = counts.habits.pairs, np.zeros_like(expected)
    found[pairs["first"], pairs["second"]] = pairs["typed"]
    assert np.array_equal(found, expected / 2)
    assert np.allclose(counts.tallies["followed"], expected.sum(1) / 2)
