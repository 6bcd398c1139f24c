"""Importing, exporting and retraining, and what they do to typing."""

import random
from itertools import islice

import pytest
from dictionary_files import write_docx

from qiaopin.data.errors import QiaopinError
from qiaopin.data.user_store import UserStore, cuts, style
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import load_model
from qiaopin.ime.candidates import Word
from qiaopin.ime.converter import Converter
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ime.personal.memory import Choice, Memory
from qiaopin.ime.personal.readings import readings_of
from qiaopin.ime.spellings import spelling_table


@pytest.fixture(scope="module")
def model(tiny_store):
    return load_model(tiny_store)


@pytest.fixture
def dictionary(model):
    return UserDictionary(model)


@pytest.fixture
def page(model):
    converter = Converter(Decoder(model, spelling_table()))

    def page(keys, context="", store=None):
        memory = Memory(model, store)
        converter.decoder.use_layer(memory.refresh())
        candidates = memory.arrange(keys, context, converter.convert(keys, context).candidates())
        return [candidate.text for candidate in islice(candidates, 20)]

    return page


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def elsewhere(model, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return UserDictionary(model, UserStore(tmp_path / "elsewhere"))


@pytest.fixture
def document(write):
    chance = random.Random(0)
    starts = "我们 他 妹妹 哥哥 今天 现在 那个 中国 北京 学校".split()  # noqa: SIM905
    middles = ["妮德门", "的实践", "实践", "很好", "和平", "世界", "代码", "资源", "发展", "方案"]
    lines = [chance.choice(starts) + "".join(chance.sample(middles, 2)) + "。" for _ in range(400)]
    return write("diary.txt", "\n".join(lines))


def test_missing_readings_are_filled_in(model):
    texts = ["世界和平", "卡拉OK", "Blue Sky计划", "[狗头]", "3D打印", "曾好", "★", "犇"]
    assert readings_of(model, texts) == [
        *["shi jie he ping", "ka la ok", "blue sky ji hua", "gou tou", "d da yin", "zeng hao", ""],
        "ben",
    ]


def test_add_edit_and_remove(dictionary, page):
    dictionary.add("妮德门")
    assert page("nidemen")[0] == "妮德门"
    dictionary.edit(dictionary.search()[0], "妮德门", "ni dei men", "nr")
    assert [row[:3] for row in dictionary.search()] == [("妮德门", "ni dei men", "nr")]
    assert "妮德门" not in page("nidemen") and page("nideimen")[0] == "妮德门"
    dictionary.remove("妮德门")
    with pytest.raises(QiaopinError, match="not in your dictionary"):
        dictionary.remove("妮德门")


@pytest.mark.parametrize("word", [(" ", ""), ("a\tb", ""), ("你好", "ni"), ("好" * 65, "")])
def test_a_bad_word_is_refused(dictionary, word):
    with pytest.raises(QiaopinError, match="Cannot add it"):
        dictionary.add(*word)


def test_an_imported_dictionary_is_switched_and_removed_as_a_whole(dictionary, page, write, home):
    file = write("names.txt", "妮德门\n泥门德 ni'men'de\n坏 xx\n")
    report = dictionary.import_files([file])[0]
    assert (report.words, [skip.place for skip in report.skipped]) == (2, ["names.txt:3"])
    dictionary.import_files([file])
    assert dictionary.count() == 2 and "妮德门" in page("nidemen")
    dictionary.switch("names.txt", False)
    assert "妮德门" not in page("nidemen")
    dictionary.switch("names.txt", True)
    dictionary.hide("泥门德")
    assert "妮德门" in page("nidemen") and "泥门德" not in "".join(page("wonimende"))
    dictionary.drop("names.txt")
    assert dictionary.count() == 0 and "妮德门" not in page("nidemen")
    forms = ["妮德门".encode(encoding) for encoding in ("utf-8", "utf-32-le")]
    assert not any(form in file.read_bytes() for file in home.iterdir() for form in forms)


@pytest.mark.parametrize("text", ["时间", "实践", "市", "的", "我们", "她"])
def test_importing_a_known_word_never_makes_it_harder_to_get(model, dictionary, page, write, text):
    keys = readings_of(model, [text])[0].replace(" ", "")
    before = [page(keys, context).index(text) for context in ("", "我的", "妹妹，")]
    dictionary.import_files([write("known.txt", f"{text} 1\n妮德门 99999999\n")])
    after = [page(keys, context).index(text) for context in ("", "我的", "妹妹，")]
    assert all(new <= old for new, old in zip(after, before, strict=True))


def test_several_files_are_imported_together_or_not_at_all(dictionary, write):
    with pytest.raises(QiaopinError, match=r"cut\.scel"):
        dictionary.import_files([write("good.txt", "妮德门\n"), write("cut.scel", "@")])
    assert dictionary.count() == 0


def test_a_traditional_rime_dictionary_is_simplified(dictionary, write):
    file = write("a.dict.yaml", "name: a\n...\n頭髮\ttou fa\n發展\tfa zhan\n和平\the ping\n")
    assert dictionary.import_files([file])[0].was_traditional
    assert {row.text for row in dictionary.search()} == {"头发", "发展", "和平"}


@pytest.mark.parametrize(("name", "format"), [("my.dict.yaml", "rime"), ("my.txt", "fcitx5")])
def test_exports_for_other_programs_read_back(dictionary, elsewhere, tmp_path, name, format):
    for text in ("妮德门", "策略", "#话题", "Blue Sky计划", "T恤"):
        dictionary.add(text)
    dictionary.export(tmp_path / name, format)
    assert not elsewhere.import_files([tmp_path / name])[0].skipped
    assert [row[:2] for row in elsewhere.search()] == [row[:2] for row in dictionary.search()]


@pytest.fixture
def exported(model, dictionary, write, document, tmp_path):
    dictionary.add("墨鲤", tag="nt")
    dictionary.import_files([write("off.txt", "泥门德\n")])
    dictionary.switch("off.txt", False)
    dictionary.retrain([document])
    dictionary.add_phrase("dz", "两\n行", 2)
    dictionary.pin("shi", "事")
    dictionary.hide("师姐")
    cuts.remember(dictionary.store, "他的", [("他", "r"), ("的", "")])
    memory = Memory(model)
    memory.learn("", "ni", [Choice([Word("腻", ("ni",), 0, 2)], True)])
    memory.close()
    dictionary.export(tmp_path / "all.qiaopin")
    return tmp_path / "all.qiaopin"


def test_our_own_export_carries_everything_and_merges_once(exported, elsewhere, page, tmp_path):
    for _ in range(2):
        elsewhere.import_files([exported])
        elsewhere.export(tmp_path / "again.qiaopin")
        assert (tmp_path / "again.qiaopin").read_bytes() == exported.read_bytes()
    elsewhere.add("卡拉OK")
    elsewhere.import_files([exported])
    assert page("kalaok", store=elsewhere.store)[0] == "卡拉OK"
    assert page("ni", store=elsewhere.store)[0] == "腻"


def test_a_damaged_export_is_refused_or_harmless(exported, elsewhere, page, write):
    lines, chance = exported.read_text("utf-8").splitlines(), random.Random(0)
    with pytest.raises(QiaopinError, match="cut short"):
        elsewhere.import_files([write("cut", "\n".join(lines[:-1]))])
    with pytest.raises(QiaopinError, match="newer"):
        elsewhere.import_files([write("new", "\n".join([lines[0].replace("1", "2"), *lines[1:]]))])
    lines = list({line[:6] * (line[2] != "d") or line: line for line in lines}.values())
    for _ in range(60):
        number = chance.randrange(1, len(lines) - 1)
        cells = lines[number][1:-1].split(", ")
        cells[chance.randrange(len(cells))] = chance.choice(
            ['""', "-1", "NaN", "[]", '"x\\ny"', "9"]
        )
        changed = [*lines[:number], f"[{', '.join(cells)}]", *lines[number + 1 :]]
        try:
            elsewhere.import_files([write("changed", "\n".join(changed))])
        except QiaopinError as error:
            assert "damaged" in str(error)
    assert page("nihao", store=elsewhere.store)[0] == "你好"


def test_retraining_finds_words_lowers_the_error_and_is_undone(dictionary, document, page):
    before = page("tadeshijian")
    report = dictionary.retrain([document])
    assert [word[:2] for word in report.new_words] == [("妮德门", "ni de men")]
    assert report.error_after < report.error_before
    assert (before[0], page("tadeshijian", "妮德门实践。")[0]) == ("他的时间", "他的实践")
    assert page("nidemen")[0] == "妮德门"
    dictionary.undo_retraining()
    assert page("tadeshijian") == before and dictionary.count() == 0
    assert not dictionary.can_undo_retraining()


def test_text_is_counted_once_in_whatever_file_it_comes(dictionary, document, tmp_path, write):
    dictionary.retrain([document, document])
    counted = style.pairs(dictionary.store)
    lines = document.read_text("utf-8").splitlines()
    folder = tmp_path / "copies"
    folder.mkdir()
    write_docx(folder / "a.docx", "".join(f"<w:p><w:t>{line}</w:t></w:p>" for line in lines))
    write("copies/b.md", "\n".join(f"- **{line}**" for line in lines))
    write("copies/broken.docx", "PK")
    report = dictionary.retrain([document, folder])
    assert (report.characters, len(report.skipped)) == (0, 1)
    assert style.pairs(dictionary.store) == counted
    write("copies/b.md", "\n".join([*lines, "你好吗"]))
    assert dictionary.retrain([folder]).characters == 3


def test_retraining_stores_no_sentence(dictionary, document, home):
    dictionary.retrain([document])
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert not any(line.encode() in stored for line in document.read_text("utf-8").splitlines())


def test_a_cancelled_retraining_changes_nothing(dictionary, document):
    stages = []
    dictionary.retrain([document], lambda stage, done, total: stages.append(stage))
    dictionary.undo_retraining()
    before = dictionary.revision()
    for last_stage in dict.fromkeys(stages):

        def cancel(stage, done, total, last_stage=last_stage):
            if stage == last_stage:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            dictionary.retrain([document], cancel)
        assert dictionary.revision() == before


def test_retraining_needs_chinese_text(dictionary, write):
    with pytest.raises(QiaopinError, match="no Chinese text"):
        dictionary.retrain([write("a.txt", "hello\n")])
