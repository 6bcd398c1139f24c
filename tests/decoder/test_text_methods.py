import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qiaopin import HMM, QiaopinError, TextTool
from qiaopin.decoder.text.methods import counting_segmenter
from qiaopin.decoder.text.models import shipped_model
from qiaopin.ime.comparison.results import FAMILIES
from qiaopin.ime.text.corrections import remember_word
from qiaopin.ime.text.methods import SEGMENTER_TITLES, tool_for
from qiaopin.ime.text.tokens import Depth
from qiaopin.lm.tagging.methods import train_by
from qiaopin.lm.tagging.model_files import save_arrays
from qiaopin.lm.tagging.vocabulary import Vocabulary
from qiaopin.lm.tagging.word_counts import WordCounts, boundary_hmm
from qiaopin.ui.cli.text_commands import SEGMENTERS

SENTENCES = 3 * [
    [tuple(piece.split("/")) for piece in line.split()]
    for line in [
        "我们/代 研究/动 生命/名 。/点",
        "研究生/名 爱/动 我们/代 的/助 研究/名 。/点",
        "他们/代 爱/动 北京大学/名 的/助 秋天/名 。/点",
        "3/数 个/量 Python/名 程序/名",
    ]
]
TAGGERS = FAMILIES["tagger"].methods
DICTIONARIES = st.dictionaries(
    st.text("甲乙丙", min_size=1, max_size=3), st.integers(1, 99), min_size=1
)
TEXTS = st.text("甲乙丙", min_size=1, max_size=8)


def cut(method, counts, text):
    segmenter = counting_segmenter(method, WordCounts.of(counts, shipped_model().characters))
    return TextTool(shipped_model()._replace(segmenter=segmenter), lambda: None).segment(text)


def every_cut(text):
    for cuts in product((False, True), repeat=len(text) - 1):
        offsets = [0, *(offset for offset, is_cut in enumerate(cuts, 1) if is_cut), len(text)]
        yield [text[start:end] for start, end in pairwise(offsets)]


@settings(max_examples=60)
@given(DICTIONARIES, TEXTS)
def test_the_dictionary_segmenters_agree_with_trying_every_cut(counts, text):
    def cost(words):
        return -sum(math.log10(counts.get(word, 0.5) / sum(counts.values())) for word in words)

    cuts = [words for words in every_cut(text) if all(w in counts or len(w) == 1 for w in words)]
    forward, backward = cut("forward", counts, text), cut("backward", counts, text)
    assert forward == max(cuts, key=lambda words: list(map(len, words)))
    assert backward == max(cuts, key=lambda words: list(map(len, reversed(words))))
    assert cut("two-way", counts, text) in cuts
    assert len(cut("two-way", counts, text)) <= min(len(forward), len(backward))
    assert len(cut("fewest", counts, text)) == min(map(len, cuts))
    assert cost(cut("probable", counts, text)) == pytest.approx(min(map(cost, cuts)), abs=0.01)


def test_two_way_matching_settles_each_dispute_by_itself():
    words = dict.fromkeys(["研究", "研究生", "生命", "大学生", "生活", "上海", "海边儿"], 1)
    words |= dict.fromkeys(["动中心", "活动", "中心", "北京市", "市长", "长江", "江"], 1)
    assert cut("two-way", words, "研究生命") == ["研究", "生命"]  # fewer lone characters
    assert cut("two-way", words, "北京市研究生命") == ["北京市", "研究", "生命"]
    assert cut("two-way", {"甲乙丙": 1, "丙丁": 1}, "甲乙丙丁") == ["甲乙丙", "丁"]  # fewer words
    assert cut("two-way", {"甲乙": 1, "乙丙": 1}, "甲乙丙") == ["甲", "乙丙"]  # a tie


@settings(max_examples=40)
@given(DICTIONARIES, TEXTS)
def test_the_hmm_segmenter_agrees_with_trying_every_cut(counts, text):
    hmm = boundary_hmm(WordCounts.of(counts, shipped_model().characters))
    columns = [hmm.symbols.index(ord(c)) if ord(c) in hmm.symbols else -1 for c in text]

    def chance(words):
        labels = [n for w in words for n in ([3] if len(w) == 1 else [0, *[1] * (len(w) - 2), 2])]
        moves = hmm.start[labels[0]] * hmm.transitions[labels[:-1], labels[1:]].prod()
        return math.log(moves * hmm.emissions[labels, columns].prod())

    assert chance(cut("hmm", counts, text)) == pytest.approx(max(map(chance, every_cut(text))))


@pytest.mark.parametrize("method", SEGMENTERS)
def test_every_segmenter_keeps_runs_whole_and_follows_the_user(method):
    tool, text = tool_for(method), "在a@b.cn花了3.5元 ，Python😀\r\n臺灣"
    words = tool.segment(text)
    assert "".join(words) == text
    assert {"a@b.cn", " ", "，", "Python", "😀", "\r\n", "臺灣"} <= set(words)
    assert tool.segment("") == []
    remember_word("蓝瘦香菇")
    tokens = tool.tokens("我蓝瘦香菇了", Depth.PINYIN, confidence=True)
    assert "蓝瘦香菇" in [token.text for token in tokens]
    assert all(0 <= token.confidence <= 1 for token in tokens)


def test_the_lists_of_segmenters_agree():
    assert set(SEGMENTER_TITLES) == set(SEGMENTERS) == set(FAMILIES["segmenter"].methods)
    with pytest.raises(QiaopinError, match="'best' is not one of the methods"):
        tool_for("best")


@pytest.fixture
def trained(tmp_path):
    def train(method, sentences=SENTENCES, **changes):
        unknown = np.zeros(1, np.uint8)
        lexicon = Vocabulary(shipped_model().characters, [], unknown, unknown)
        save_arrays(tmp_path / "model", train_by(method, sentences, lexicon=lexicon) | changes)
        return tmp_path / "model"

    return train


@pytest.mark.parametrize("method", TAGGERS)
def test_every_tagger_learns_words_and_tags(trained, method):
    tool = TextTool(trained(method))
    lines = ["".join(word for word, _tag in sentence) for sentence in SENTENCES[1:4]]
    tokens = tool.tokens("\n".join(lines), Depth.TAGS, confidence=True)
    found = [(token.text, token.tag) for token in tokens if token.text != "\n"]
    assert found == [pair for sentence in SENTENCES[1:4] for pair in sentence]
    assert all(0.2 < token.confidence <= 1 for token in tokens)
    assert tool.tag("") == []
    assert [token.text for token in tool.tag(" \n")] == [" ", "\n"]


@pytest.mark.parametrize("method", TAGGERS)
def test_one_word_is_enough_to_train_on(trained, method):
    tokens = TextTool(trained(method, [[("好", "A")]])).tokens("好不", Depth.TAGS, confidence=True)
    assert {token.tag for token in tokens} == {"A"}
    assert all(0 < token.confidence <= 1 for token in tokens)


def test_the_hmm_tagger_agrees_with_the_hmm_class(trained):
    source = HMM(
        [0.9, 0.1], [[0.2, 0.8], [0.7, 0.3]], [[0.6, 0.3, 0.1], [0.1, 0.35, 0.55]], "AB", "甲乙丙"
    )
    sentences = [source.sample(6, seed) for seed in range(400)]
    tool, peer = TextTool(trained("hmm", sentences)), HMM.from_labelled(sentences)
    for text in map("".join, product("甲乙丙", repeat=3)):
        tokens = tool.tokens(text, Depth.TAGS, confidence=True)
        assert [token.tag for token in tokens] == peer.viterbi(text).states
        rows = zip(peer.posteriors(text), tokens, strict=True)
        wanted = [row[peer.states.index(token.tag)] for row, token in rows]
        assert [token.confidence for token in tokens] == pytest.approx(wanted, abs=0.03)


def test_the_hmm_tags_an_unseen_word_by_its_last_character(trained):
    words = [(first + last, tag) for first in "甲乙丙丁" for last, tag in ("市地", "化动")]
    tool = TextTool(trained("hmm", [[pair] for pair in words]))
    assert Counter(token.tag for token in tool.tag("戊市\n戊化\n己化")) == {
        "地": 1,
        "动": 2,
        "w": 2,
    }


def test_a_trained_model_lends_its_words_to_other_segmenters(trained):
    file = trained("memm")
    assert tool_for("forward", file).segment("研究生命上海") == ["研究生", "命", "上", "海"]
    assert tool_for("backward", file).segment("研究生命") == ["研究", "生命"]
    with pytest.raises(QiaopinError, match="trained by memm, so it cannot segment by crf"):
        tool_for("crf", file)


@pytest.mark.parametrize(
    ("method", "damage"),
    [("hmm", {"word_counts": np.ones(2, int)}), ("svm-rbf", {"tag_svm_keys": np.arange(2)})],
)
def test_a_damaged_model_is_refused(trained, method, damage):
    with pytest.raises(QiaopinError, match="damaged"):
        TextTool(trained(method, **damage))
