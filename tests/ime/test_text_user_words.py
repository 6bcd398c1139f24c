import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiaopin
from qiaopin import QiaopinError, TextTool
from qiaopin.decoder.text.models import shipped_model
from qiaopin.decoder.text.user_words import OwnWord, UserWords, prepare_layer
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ime.text.corrections import forget, remember_split, remember_word


def tool_with(*layers):
    words = UserWords([prepare_layer(layer, shipped_model().characters) for layer in layers])
    return TextTool(user_words=lambda: words)


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("Blue Sky计划", "我们启动了Blue Sky计划"),
        ("*ST星河", "今天*ST星河涨了"),
        ("[狗头]", "好的[狗头]"),
        ("A/B测试", "做了A/B测试"),
        ("芸杉智链", "他在芸杉智链上班"),
        ("机器学习", "机器学习很有趣"),
    ],
)
def test_a_user_word_stays_whole_with_its_tag(word, text):
    tokens = tool_with([OwnWord(word, "mine")]).tag(text)
    assert (word, "mine") in [(token.text, token.tag) for token in tokens]


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("和服", "产品和服务"),
        ("大学", "他是大学生"),
        ("AI", "MAIL"),
        ("们的", "我们的学校"),
        ("行", "银行"),
    ],
)
def test_a_user_word_yields_to_better_words(word, text):
    assert tool_with([OwnWord(word)]).segment(text) == qiaopin.segment(text)


def test_a_later_layer_prevails_and_a_reading_gets_its_tones():
    tool = tool_with(
        [OwnWord("乐芸行", "a"), OwnWord("上班", "b")], [OwnWord("乐芸行", "c", "yue yun hang")]
    )
    assert [token[3:5] for token in tool.annotate("樂芸行上班")] == [
        ("c", "yuè yún háng"),
        ("b", "shàng bān"),
    ]


WORDS = st.text("上海北京的a1- ", min_size=1, max_size=4)


@given(st.lists(WORDS), st.lists(st.lists(WORDS, min_size=1, max_size=2)), st.lists(WORDS))
def test_any_words_and_corrections_leave_the_text_whole(words, corrections, parts):
    own = [OwnWord("".join(pieces), pieces=tuple(pieces)) for pieces in corrections]
    text = "".join(parts + words + [word.text for word in own])
    tokens = tool_with([OwnWord(word, "x", "a") for word in words], own).annotate(text)
    assert "".join(token.text for token in tokens) == text
    assert all(token.text for token in tokens)


def test_corrections_show_at_once_and_build_on_each_other():
    assert qiaopin.segment("他是大学生") == ["他", "是", "大学生"]
    remember_split(["大学", "生"])
    assert qiaopin.segment("他是大学生") == ["他", "是", "大学", "生"]
    remember_word("是大学", "zz")
    assert qiaopin.tag("他是大学生")[1][:4] == ("是大学", 1, 4, "zz")
    forget("是大学")
    remember_split(["大", "学"])
    assert qiaopin.segment("他是大学生") == ["他", "是", "大", "学", "生"]
    with pytest.raises(QiaopinError, match="on one line"):
        remember_word("他\n是")


def test_the_dictionary_is_followed(tmp_path, home):
    text = "墨鲤氪创的芸杉智链"
    plain = qiaopin.tag(text)
    assert not list(home.iterdir())
    dictionary = UserDictionary()
    (tmp_path / "words.txt").write_text("墨鲤氪创 5 nt\n", "utf-8")
    dictionary.import_files([tmp_path / "words.txt"], lambda *_: None)
    dictionary.add("芸杉智链", tag="nz")
    assert [(t.text, t.tag) for t in qiaopin.tag(text)[::2]] == [
        ("墨鲤氪创", "nt"),
        ("芸杉智链", "nz"),
    ]
    dictionary.remove("墨鲤氪创")
    dictionary.remove("芸杉智链")
    assert qiaopin.tag(text) == plain
