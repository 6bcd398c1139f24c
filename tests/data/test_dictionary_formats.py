import gzip
import random
from contextlib import suppress

import pytest
from dictionary_files import bdict, qpyd, scel, write_docx

from qiaopin.data.dictionaries.codes import BadEntryError, reading_for
from qiaopin.data.dictionaries.formats import read_dictionary
from qiaopin.data.errors import QiaopinError
from qiaopin.data.prose import document_files, paragraphs

TULOU = ("福建土楼", [("f", "u"), ("j", "ian"), ("t", "u"), ("l", "ou")])
BINARY = {
    "a.scel": scel(
        ["ce", "lue", "xu"],
        [([0, 1], ["策略", "侧掠"]), ([413 + 19, 2], ["T恤"])],
        [([0, 1], "测略"), ([0], "测试版"), ("qjsn", "奇迹少女")],
        ["屏蔽"],
    ),
    "a.bdict": bdict([TULOU, ("A股", [(None, "A"), ("f", "u")])], ["Python"], [("T恤", "txu")]),
    "a.qpyd": qpyd([("阿保之功", "a'bao'zhi'gong"), ("绿", "lv")]),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="words.txt"):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dictionary(file)

    return read


def readings(contents):
    return [row[:2] for row in contents.words]


def test_scel_gives_words_and_phrases_but_never_its_block_list(read):
    contents = read(BINARY["a.scel"], "named.wrongly")
    assert readings(contents) == [
        *[("策略", "ce lve"), ("侧掠", "ce lve"), ("T恤", "t xu"), ("测略", "ce lve")],
        *[("测试版", ""), ("奇迹少女", "")],
    ]
    assert [phrase[:2] for phrase in contents.phrases] == [("ce", "测试版"), ("qjsn", "奇迹少女")]


@pytest.mark.parametrize("mark", [b"DCS\1", b"ECS\1", b"\xd2mS\1"])
def test_scel_without_a_table_uses_the_standard_one(read, mark):
    data = scel(groups=[([0, 412], ["阿座"])], mark=mark) + "DELTBL".encode("utf-16-le")
    assert readings(read(data)) == [("阿座", "a zuo")]


def test_scel_emoji_are_spelt_out(read):
    data = scel(phrases=[("wsj", r"万圣节$\ue445|\U0001f383"), ("hj", r"霍金$\ud83d\udd6f")])
    assert [phrase.text for phrase in read(data).phrases] == ["万圣节🎃", "霍金🕯"]


def test_bdict_has_three_sections(read):
    assert read(BINARY["a.bdict"]).words == [
        ("福建土楼", "fu jian tu lou", 7, ""),
        ("A股", "a fu", 7, ""),
        ("Python", "", 0, ""),
        ("T恤", "t xu", 0, ""),
    ]
    assert len(read(bdict([TULOU], ["a"], has_offsets=False)).words) == 2


def test_qpyd(read):
    assert readings(read(BINARY["a.qpyd"])) == [("阿保之功", "a bao zhi gong"), ("绿", "lv")]


@pytest.mark.parametrize(
    ("claimed", "cause"), [(100, "damaged"), (1 << 31, "unpacks to more than")]
)
def test_qpyd_unpacks_no_more_than_it_should(read, claimed, cause):
    with pytest.raises(QiaopinError, match=cause):
        read(qpyd([("绿", "lv")], padding=1 << 22, claimed_size=claimed))


@pytest.mark.parametrize("name", BINARY)
def test_a_cut_file_is_refused_by_name(read, name):
    data = BINARY[name]
    for size in {0, 3, 12, 0x50, *range(max(len(data) - 150, 0), len(data))}:
        with pytest.raises(QiaopinError, match=f"{name}.* cut short"):
            read(data[:size], name)


@pytest.mark.parametrize("name", BINARY)
def test_fuzzed_files_are_read_or_refused_in_one_line(read, name):
    chance, data, refused = random.Random(name), BINARY[name], 0
    places = [place for place, byte in enumerate(data) if byte or any(data[place - 3 : place])]
    for _ in range(600):
        changed = bytearray(data)
        for place in chance.choices(places, k=chance.randint(1, 4)):
            changed[place] = chance.choice([0, 1, 0xFF, 0xD8, chance.randrange(256)])
        try:
            assert all(row[0].encode() for row in read(bytes(changed), name).words)
        except QiaopinError as error:
            assert name in str(error) and "\n" not in str(error)
            refused += 1
    assert 0 < refused < 600


TEXTS = {  # each holds 词库 and 策略, with these weights
    "rime": ("# Rime\n---\nname: a\n...\n\n# note\n词库\tci ku\t5\n策略\tce lue\n", 5),
    "rime columns": (
        "---\nname: a\ncolumns: [code, weight, text]\n...\nci ku\t5\t词库\nce lve\t\t策略\n",
        5,
    ),
    "rime export": ("# Rime user dictionary export\n词库\tci ku\t5\n策略\tce lve\t0\n", 5),
    "rime snapshot": ("#@/db_type\tuserdb\nci ku \t词库\tc=5 d=1.2 t=9\nce lve \t策略\tc=0\n", 5),
    "libime": ("词库 ci'ku 0\n策略  ce'lve -1.5\n", 0),
    "libime with tabs": ("词库\tci'ku\t0\n策略\tce'lve\t-1.5\n", 0),
    "libpinyin": ("词库 ci'ku 5\n策略\tce'lue\n", 5),
    "spaced": ("词库 ci ku\n策略 cè lüè\n", 0),
    "sogou": ("'ci'ku 词库\n'ce'lue 策略\n", 0),
    "qq": ("ci'ku 词库 5, c'k 1 ci'k 2\nce'lue 策略 0, c'l 1\n", 5),
    "baidu": ("词库\tci'ku'\t5\n策略\tce'lve'\t0\n", 5),
    "csv": ("词库,ci ku,5\n策略,celve,\n", 5),
    "csv from a spreadsheet": ('我的词;;\n;;\n词频;拼音;词语\n5;"Ci Ku";词库\n;ce4 lve4;策略\n', 5),
    "csv with pinyin first": ("ci'ku,词库,5\nce'lve,策略,0\n", 5),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(read, name, encoding):
    text, weight = TEXTS[name]
    contents = read(text.replace("\n", "\r\n").encode(encoding))
    assert contents.words == [("词库", "ci ku", weight, ""), ("策略", "ce lve", 0, "")]
    assert not contents.skipped


def test_the_whole_file_settles_what_a_last_field_is(read):
    assert read("词 n\nBlue Sky计划 100 nz\n台中\neasy 3 eng\n").words == [
        ("词", "", 0, "n"),
        ("Blue Sky计划", "", 100, "nz"),
        ("台中", "", 0, ""),
        ("easy", "", 3, "eng"),
    ]
    assert readings(read("俄 e\n词库 ci'ku\n")) == [("俄", "e"), ("词库", "ci ku")]
    assert readings(read("Blue sky\n词库\n#话题#\n# a note\n")) == [
        *[("Blue sky", ""), ("词库", ""), ("#话题#", "")]
    ]
    assert readings(read("\"Blue Sky计划\" blue'sky'ji'hua 0\n")) == [
        ("Blue Sky计划", "blue sky ji hua")
    ]


def test_a_title_above_a_table_without_headings_is_no_word(read):
    contents = read("我的词库\n\n词库\tci ku\n策略\tce lve\n世界\tshi jie\n")
    assert len(contents.words) == 3 and contents.skipped == [
        ("words.txt:1", "it looks like a title")
    ]


def test_baidu_english_rows(read):
    assert read("词库\tci'ku'\t5\nPython\t3\nRust\t2\n").words[1] == ("Python", "", 3, "")


def test_skipped_lines_are_named_with_their_reasons(read):
    contents = read(
        f"词库 ci'ku\n策略 ce'lxe\n你好 ni\n世界 shi'jie\n{'长' * 65} chang\n时间 shi'jian\n"
    )
    assert len(contents.words) == 3
    assert [(place, reason[:14]) for place, reason in contents.skipped] == [
        ("words.txt:2", "'lxe' is not a"),
        ("words.txt:3", "你好 needs 2 syl"),
        ("words.txt:5", "a word has at "),
    ]


def test_rime_skips_deleted_words_and_keeps_words_with_other_codes(read):
    snapshot = read("ci ku \t词库\tc=-1 d=0 t=1\nce lve \t策略\tc=2 d=0 t=1\n")
    assert (readings(snapshot), len(snapshot.skipped)) == ([("策略", "ce lve")], 1)
    wubi = read("---\nname: a\n...\n词库\tynyl\n# no comment\n#话题\n")
    assert (readings(wubi), wubi.other_codes) == ([("词库", ""), ("#话题", "")], 1)


def test_rime_imports_tables_once_and_only_from_its_folder(read, tmp_path):
    (tmp_path / "cn").mkdir()
    (tmp_path / "cn/b.dict.yaml").write_text("name: b\nimport_tables: [a]\n...\n词库\n", "utf-8")
    head = "---\nname: a\nimport_tables:\n - cn/b  # note\n - cn/b\n - gone\n - ../a\n...\n"
    contents = read(head, "a.dict.yaml")
    assert (readings(contents), len(contents.skipped)) == ([("词库", "")], 2)


@pytest.mark.parametrize("title", ["# Rime table\n", ""])
def test_rime_phrases_are_placed_by_weight(read, title):
    contents = read(f"{title}又\tyy\t2\n有\tyy\t3\n一个\tig\nme@example.com\tyx\n")
    assert contents.phrases[:3] == [("yy", "有", 1), ("yy", "又", 2), ("ig", "一个", 1)]
    assert not contents.words


def test_fcitx_phrases(read):
    text = '; note\ndz,2=北京, 海淀\nq,-1="a\\n\\"b\\""\nshi,1=\n床前\n\n明月光\nrq,1=#$year\n'
    assert read(text).phrases == [
        ("dz", "北京, 海淀", 2),
        ("q", 'a\n"b"', -1),
        ("shi", "床前\n\n明月光", 1),
        ("rq", "#$year", 1),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        ("<!DOCTYPE html>\n<p>词库</p>", "web page"),
        ('{\n"words": ["词库"]\n}', "JSON"),
        ("今天天气很好。\n我们去北京，好吗？\n", "sentence"),
        ("---\nname: [\n...\n词库\n", "Rime head"),
    ],
)
def test_a_foreign_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(QiaopinError, match=f"words.txt.*{cause}"):
        read(content)


def test_a_compressed_file_is_bounded(read, monkeypatch):
    assert readings(read(gzip.compress("词库\n".encode()), "a.gz")) == [("词库", "")]
    monkeypatch.setattr("qiaopin.data.dictionaries.formats.MAX_BYTES", 10_000)
    with pytest.raises(QiaopinError, match="too large"):
        read(gzip.compress("词库\n".encode() * 10_000), "a.gz")


def test_shuffled_pieces_of_text_formats_never_crash(read):
    chance = random.Random(0)
    pieces = [
        *"\t\n\n ,;'\"#=-\\",
        "词库",
        "ci",
        "ku",
        "5",
        "nan",
        "²",
        "1e999",
        "...",
        "a,1=",
        "词频",
    ]
    starts = [text for text, _ in TEXTS.values()] + ["# Rime table\n", ""]
    taken = 0
    for _ in range(1500):
        with suppress(QiaopinError):
            contents = read(chance.choice(starts) + "".join(chance.choices(pieces, k=12)))
            assert all(text and 0 <= weight <= 1e12 for text, _, weight, _ in contents.words)
            taken += 1
    assert taken > 500


@pytest.mark.parametrize(
    ("text", "code", "reading"),
    [
        ("女孩", "Nǚ hái", "nv hai"),
        ("女孩", "nv3hai2", "nv hai"),
        ("西安", "xian", "xi an"),
        ("银行家", "yinhang jia", "yin hang jia"),
        ("方案", "fangan", ""),
        ("卡拉OK", "ka'la'O'K", "ka la ok"),
        ("卡拉OK", "ka la ou kei", "ka la ou kei"),
        ("3D打印", "d da yin", "d da yin"),
        ("[狗头]", "gou tou", "gou tou"),
        ("😀", "xiao lian", "xiao lian"),
    ],
)
def test_codes(text, code, reading):
    assert reading_for(text, code) == reading


@pytest.mark.parametrize("code", ["ni", "ni hao ma", "ni hxo", "你好"])
def test_codes_that_are_not_the_reading(code):
    with pytest.raises(BadEntryError):
        reading_for("你好", code)


def test_docx_joins_runs_and_leaves_out_deleted_text(tmp_path):
    body = (
        "<w:p><w:r><w:t>芸杉</w:t></w:r><w:del><w:r><w:delText>删</w:delText></w:r></w:del>"
        "<w:r><w:t>智链</w:t></w:r></w:p><w:tbl><w:p><w:r><w:t>表格</w:t></w:r></w:p></w:tbl>"
    )
    assert list(filter(None, paragraphs(write_docx(tmp_path / "a.docx", body)))) == [
        "芸杉智链",
        "表格",
    ]


def test_a_broken_docx_is_refused(tmp_path):
    file = write_docx(tmp_path / "a.docx", "<w:t>&a;</w:t>", '<!DOCTYPE d [<!ENTITY a "b">]>')
    with pytest.raises(QiaopinError, match=r"a\.docx is damaged"):
        paragraphs(file)
    data, chance = write_docx(file, "<w:p><w:t>词</w:t></w:p>").read_bytes(), random.Random(0)
    for _ in range(300):
        place = chance.randrange(len(data))
        file.write_bytes(data[:place] + chance.randbytes(1) + data[place + 1 :])
        with suppress(QiaopinError):
            assert paragraphs(file) == ["", "词"]


def test_markdown_gives_its_prose_only(tmp_path):
    file = tmp_path / "a.md"
    text = (
        "---\ntitle: 题\n---\n# 标题\n```py\n代码\n```\n- **芸杉**智链[官网](http://a/中)![图](b)\n"
    )
    file.write_text(text, "utf-8")
    assert list(paragraphs(file)) == ["标题", "芸杉智链官网"]


def test_a_folder_gives_its_documents_only(tmp_path):
    for name in ("a.txt", "b/c.MD", "b/~$d.docx", ".git/e.txt", "f.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [file.name for file, _ in document_files([tmp_path])] == ["a.txt", "c.MD"]


@pytest.mark.parametrize(("last", "is_word"), [('Total,,"1,503"', False), ("合计,,7", True)])
def test_a_spreadsheets_total_is_not_a_word(read, last, is_word):
    contents = read(f"词语,拼音,词频\n巧拼,qiao pin,1500\n双拼,,3\n{last}\n,,\n", "a.csv")
    assert (len(contents.words), len(contents.skipped)) == ((3, 0) if is_word else (2, 1))
