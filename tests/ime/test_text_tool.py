import csv
import io
import json
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiaopin
from qiaopin import QiaopinError, Token
from qiaopin.data.treebanks import read_treebank
from qiaopin.ime.text.export import export_blocks, export_file, export_text
from qiaopin.ime.text.passages import MAX_PASSAGE
from qiaopin.ime.text.tokens import Depth
from qiaopin.ime.text.tool import default_tool
from qiaopin.ime.text.word_table import count_words, tag_name, word_table

PIECES = [
    *'上海浦东的行长得 \t\r\n。，,.:/@-+%"\\=a1é\0\u200d\u2028\ud800👍𠀀',
    "http://",
    "\r\n",
    "🇨🇳",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)
NEWS = "国务院总理昨天在北京会见了来访的外国客人，双方就经济合作交换了意见。"


@given(TEXTS)
def test_tokens_give_back_the_text_and_every_call_cuts_alike(text):
    tokens = default_tool().tokens(text, Depth.PINYIN, confidence=True)
    assert "".join(token.text for token in tokens) == text
    assert all(token.text == text[token.start : token.end] != "" for token in tokens)
    assert all(0 <= token.confidence <= 1 + 1e-9 for token in tokens)
    assert [token.text for token in tokens] == qiaopin.segment(text)
    assert [token[:4] for token in tokens] == [token[:4] for token in qiaopin.tag(text)]


@given(st.lists(TEXTS, max_size=4))
def test_lines_do_not_affect_each_other(texts):
    lines = [text.replace("\r", "") + "\n" for text in texts]
    apart = [(t.text, t.tag, t.pinyin) for line in lines for t in qiaopin.annotate(line)]
    assert [(t.text, t.tag, t.pinyin) for t in qiaopin.annotate("".join(lines))] == apart


def test_words_and_tags():
    assert qiaopin.segment("上海浦东开发与法制建设同步") == [
        "上海",
        "浦东",
        "开发",
        "与",
        "法制",
        "建设",
        "同步",
    ]
    assert qiaopin.tag("我爱北京") == [
        Token("我", 0, 1, "r"),
        Token("爱", 1, 2, "v"),
        Token("北京", 2, 4, "ns"),
    ]


WHOLE = """1,250 12.5% 3.14 ２０２４ 2024-01-15 2024/1/15 12:30:45 -5 iPhone15 C++ don't
    COVID-19 café
    https://example.com/a_(b).html?x=1&y=2
    www.example.com/a t.cn/A6x li.ming+x@mail.example.com
    👨‍👩‍👧‍👦 👍🏽 🇨🇳 1️⃣ ❤️ 🏳️‍🌈 ……"""


@pytest.mark.parametrize("run", WHOLE.split())
@pytest.mark.parametrize("frame", ["他说{}很好", "({}).", "{}"])
def test_runs_stay_whole(run, frame):
    assert run in qiaopin.segment(frame.format(run))


@pytest.mark.parametrize("words", ["2019 , 2020", "3 月 - 5 月", "🇨🇳 🇯🇵 👍 👍", "公司 CFO 出席"])
def test_runs_end_where_they_should(words):
    assert qiaopin.segment(words.replace(" ", "")) == words.split()


def test_traditional_text_is_cut_and_tagged_like_simplified():
    traditional = "國務院總理昨天在北京會見了來訪的外國客人，雙方就經濟合作交換了意見。"
    assert [t[1:] for t in qiaopin.annotate(traditional)] == [t[1:] for t in qiaopin.annotate(NEWS)]


READINGS = """
    这位行长说这条路很长 háng zhǎng shuō; 这条路很长 cháng; 孩子长得很快 zhǎng de; 树长高了 zhǎng;
    请重新称一下重量 chóng xīn chēng yī xià zhòng liàng; 箱子很重 zhòng; 这样不行 xíng; 第三行 háng;
    她高兴地说 xìng de; 这块地很大 dì; 他跑得很快 de; 我明天得去医院 děi; 她得了冠军 dé le;
    他还没还钱 hái méi huán; 把书还给他 huán; 曾先生来了 zēng; 他曾去过北京 céng; 他姓单 shàn;
    单田芳说 shàn; 重慶的銀行 chóng qìng de yín háng; 頭髮很長 tóu fa hěn cháng; 他看著我 zhe;
    著名作家 zhù; 一只猫 zhī; 我睡不着 zháo; 受不了 liǎo; 他成为医生 wéi; 为人民服务 wèi; 绿色 lǜ;
    头发太长了 cháng; 这活不好干 gàn; 天气很干 gān
"""


@pytest.mark.parametrize("row", [row.strip() for row in READINGS.split(";")])
def test_readings(row):
    text, wanted = row.split(" ", 1)
    assert f" {wanted} " in f" {' '.join(token.pinyin for token in qiaopin.annotate(text))} "


def test_confidence_is_lower_for_a_made_up_name():
    tokens = default_tool().tokens("我们在墨鲤氪创。", Depth.TAGS, confidence=True)
    assert tokens[0].confidence > 0.95 > tokens[2].confidence


def test_tokens_are_ordinary_values_and_leak_nothing():
    tokens = qiaopin.annotate(NEWS)
    assert set(pickle.loads(pickle.dumps(tokens))) == set(tokens)
    before = (
        sys.getallocatedblocks(),
        sys.getrefcount(tokens[0].tag),
        sys.getrefcount(tokens[0].text),
    )
    for _ in range(500):
        default_tool().tokens(NEWS * 10 + "x" * 50, Depth.PINYIN, confidence=True)
        qiaopin.segment(NEWS + "x" * 50)
    after = (
        sys.getallocatedblocks(),
        sys.getrefcount(tokens[0].tag),
        sys.getrefcount(tokens[0].text),
    )
    assert all(abs(one - other) < 300 for one, other in zip(before, after, strict=True))


@pytest.mark.parametrize("piece", [NEWS, "哈", "a", "1.", " ", "a@", "\r\n"])
def test_a_line_longer_than_a_passage(piece):
    text = piece * (3 * MAX_PASSAGE // len(piece))
    assert "".join(text[token.start : token.end] for token in qiaopin.annotate(text)) == text
    if piece == NEWS:
        assert qiaopin.segment(text) == qiaopin.segment(NEWS) * text.count("。")


def exported(text, name, depth=Depth.PINYIN):
    return export_text(default_tool(), text, name, depth)


def test_the_text_format():
    assert [exported(" 上海 浦东，\r\n\n", "text", depth) for depth in Depth] == [
        "上海 浦东 ，\n\n",
        "上海/ns 浦东/ns ，/w\n\n",
        "上海(shàng hǎi) 浦东(pǔ dōng) ，\n\n",
    ]


@given(TEXTS, st.sampled_from(Depth))
def test_json_lines_hold_the_tokens(text, depth):
    text = text.replace("\r", "")
    fields = Token._fields[: 3 + depth]
    assert [
        json.loads(line)["tokens"] for line in exported(text + "\n", "jsonl", depth).splitlines()
    ] == [
        [dict(zip(fields, token, strict=False)) for token in default_tool().tokens(line, depth)]
        for line in text.split("\n")
    ]


@pytest.mark.parametrize("size", [1, 1000, MAX_PASSAGE, 100_000])
def test_a_stream_gives_the_same_however_it_arrives(size):
    line = NEWS * 300
    text = f"好\n{line}\n\n好"
    blocks = [text[start : start + size] for start in range(0, len(text), size)]
    lines = b"".join(export_blocks(default_tool(), blocks, "jsonl", Depth.TAGS)).splitlines()
    assert len(lines) == 4
    assert [Token(**token) for token in json.loads(lines[1])["tokens"]] == qiaopin.tag(line)


def test_a_csv_cell_is_never_a_formula(tmp_path):
    export_file(default_tool(), '好\n= @ -5 " ,', "csv", Depth.TAGS, tmp_path / "a.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    assert [row["text"] for row in rows] == ["好", "'=", "'@", "'-5", '"', ","]
    assert rows[3] == {"line": "2", "start": "4", "end": "6", "text": "'-5", "tag": "m"}
    with pytest.raises(QiaopinError, match="Cannot write"):
        export_file(default_tool(), "好", "csv", Depth.TAGS, tmp_path / "no" / "a.csv")


def test_conllu_has_ten_columns_and_can_be_trained_on(tmp_path):
    text = exported("我爱 北京\n\n上海", "conllu")
    assert text.startswith("# text = 我爱 北京\n1\t我\t_\t_\tr\t_\t_\t_\t_\tSpaceAfter=No|")
    assert {line.count("\t") for line in text.splitlines() if line[:1].isdigit()} == {9}
    (tmp_path / "a").write_text(text, "utf-8")
    assert read_treebank(tmp_path / "a") == [
        [("我", "r"), ("爱", "v"), ("北京", "ns")],
        [("上海", "ns")],
    ]


def test_keywords_come_before_common_words():
    rows = word_table(count_words(qiaopin.tag("熊猫的家，熊猫的竹子，我的书，他的书是2024年的。")))
    assert rows[0][:3] == ("熊猫", "n", 2)
    assert max(rows, key=lambda row: row.occurrences).text == "的"
    assert "，" not in {row.text for row in rows}
    assert word_table({}) == []
    assert (tag_name("ns"), tag_name("NOUN")) == ("place", "NOUN")
