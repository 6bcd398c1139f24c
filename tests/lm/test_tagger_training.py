from itertools import pairwise

import numpy as np
import pytest

from qiaopin import QiaopinError, TextTool
from qiaopin.decoder.text.models import ready, shipped_model
from qiaopin.decoder.text.segmenter import label_marginals
from qiaopin.lm.sequence.packed_scores import STEPS_PER_NAT
from qiaopin.lm.sequence.viterbi import viterbi
from qiaopin.lm.tagging import model_files
from qiaopin.lm.tagging.boundary_features import END, SINGLE
from qiaopin.lm.tagging.model_files import save_arrays
from qiaopin.lm.tagging.teaching_text import teaching_rounds
from qiaopin.lm.tagging.training import boundary_examples, tag_examples, tagged_text, train_model
from qiaopin.lm.tagging.units import EDGE
from qiaopin.lm.tagging.vocabulary import Vocabulary

SENTENCES = [
    [tuple(piece.split("/")) for piece in line.split()]
    for line in [
        "中华人民共和国/名 成立/动 了/助",
        "我/代 爱/动 北京天安门/名",
        "他们/代 爱/动 北京/名 的/助 秋天/名",
        "第3/数 个/量 Python/名 程序/名 成立/动",
    ]
]


@pytest.fixture(scope="module")
def lexicon():
    classes = np.array([0, 1, 2, 1], np.uint8)
    return Vocabulary(shipped_model().characters, ["中华人民", "北京", "秋天"], classes, classes)


@pytest.fixture(scope="module")
def model(lexicon):
    return train_model(SENTENCES, lexicon=lexicon)


def test_a_saved_model_keeps_its_own_words_and_tags(model, tmp_path):
    save_arrays(tmp_path / "model", model.to_arrays())
    tool = TextTool(tmp_path / "model")
    for sentence in SENTENCES:
        tokens = tool.tag("".join(word for word, _ in sentence))
        assert [(token.text, token.tag) for token in tokens] == sentence
    assert tool.annotate("他们爱北京")[0].pinyin == "tā men"


def scores_by_feature(examples, keys, weights):
    known = dict(zip(weights.keys.tolist(), weights.steps / STEPS_PER_NAT, strict=True))
    rows = np.array([known.get(key, np.zeros(examples.label_count)) for key in keys.tolist()])
    return np.add.reduceat(rows[examples.features.ids], examples.features.first[:-1])


def test_merged_weights_decode_as_the_features_do(model, lexicon):
    text = tagged_text(SENTENCES, lexicon)
    scores = scores_by_feature(*boundary_examples(text), model.boundaries)
    scores[(text.units == EDGE) | (text.units & 0xFFFF == ord("a")), :SINGLE] = -np.inf
    allowed = np.array([[0, 1, 1, 0], [0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1]], bool)
    marginals = label_marginals(scores, np.where(allowed, model.boundaries.transitions, -np.inf))
    chances = ready(model).segmenter.cut_chances(text.plain)
    np.testing.assert_allclose(chances[text.unit_ends], marginals[:, END] + marginals[:, SINGLE])


def test_skipping_sure_words_gives_the_best_path_through_them(model, lexicon):
    text, chance = tagged_text(SENTENCES, lexicon), np.random.default_rng(0)
    width = len(model.tags)
    sure = np.zeros_like(model.sure_labels)
    sure[text.vocabulary.strings.index("爱") + 1] = 1
    tagging = model.tagging._replace(transitions=4 * chance.normal(size=(width, width)))
    examples, keys = tag_examples(text)
    scores, wanted = scores_by_feature(examples, keys, tagging), np.empty_like(examples.labels)
    scores[[word == "爱" for sentence in SENTENCES for word, _ in sentence], 1:] = -np.inf
    for first, end in pairwise(examples.first_position):
        viterbi(scores[first:end], tagging.transitions, width, wanted[first:end], None)
    labels = ready(model._replace(tagging=tagging, sure_labels=sure)).tagger.label(
        text.plain, text.ends
    )
    assert labels[labels < width].tolist() == wanted.tolist()


def test_one_word_with_one_tag_trains(lexicon):
    tool = TextTool(ready(train_model([[("好", "A")]], lexicon=lexicon)))
    assert {token.tag for token in tool.tag("好不好")} == {"A"}


def test_a_damaged_foreign_or_newer_model_is_refused(model, tmp_path, monkeypatch):
    file = tmp_path / "model"
    save_arrays(file, model.to_arrays() | {"sure_labels": np.full(3, 99, np.uint8)})
    with pytest.raises(QiaopinError, match="is not a model"):
        TextTool(file)
    monkeypatch.setattr(model_files, "FORMAT", 0)
    with pytest.raises(QiaopinError, match="another version"):
        TextTool(file)
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(QiaopinError, match="is not a model"):
        TextTool(file)


@pytest.mark.parametrize(
    "characters",
    [
        np.zeros((0x1000, 1), np.uint32),
        np.zeros(0x110000, np.int64),
        np.full(0x110000, 0xFF000000, np.uint32),
        np.full(0x110000, 0x00F00000, np.uint32),
    ],
    ids=["shape", "type", "kinds", "symbols"],
)
def test_a_damaged_character_table_is_refused(model, tmp_path, characters):
    save_arrays(tmp_path / "model", model.to_arrays() | {"characters": characters})
    with pytest.raises(QiaopinError, match="is not a model"):
        TextTool(tmp_path / "model")


def test_the_teacher_is_spared_repeats(tmp_path):
    (tmp_path / "news-a.txt").write_text(
        "今天天气很好。我们去公园！\n" * 9 + "only English\n", "utf-8"
    )
    [chosen] = teaching_rounds([tmp_path / "news-a.txt"])
    assert sorted(chosen) == 2 * ["今天天气很好。"] + 2 * ["我们去公园！"]
