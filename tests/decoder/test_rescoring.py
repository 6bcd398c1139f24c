from itertools import islice

import pytest

from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.dispute import WINDOW, find_dispute
from qiaopin.decoder.model import load_model
from qiaopin.decoder.rescoring import MaskedRescorer
from qiaopin.ime.converter import Converter
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.scorer.runtime import load_scorer


class Partisan:
    """A scorer that likes one character."""

    def __init__(self, character):
        self.character = character
        self.questions = []

    def __call__(self, question):
        self.questions.append(question)
        return [20.0 * (c == self.character) for slot in question.slots for c in slot.choices]


@pytest.fixture
def decoder(tiny_store):
    return Decoder(load_model(tiny_store), spelling_table())


@pytest.fixture(scope="module")
def shipped():
    return Converter(Decoder(load_model(), spelling_table()), MaskedRescorer(load_scorer().logits))


def first(converter, keys, context=""):
    return next(converter.convert(keys, context).candidates()).text


def test_the_question_masks_just_the_disputed_characters(decoder):
    decoder.search("tahenhao", "哥哥，")
    paths = [path for path in decoder.paths(16, 9.0) if path.text in ("他很好", "她很好")]
    question, _, choices = find_dispute(paths, "很久" * 40 + "2027 年，")
    (slot,) = question.slots
    assert len(question.text) == WINDOW
    assert question.text.endswith("5年，他很好")
    assert (question.text[slot.position], slot.choices, choices) == ("他", "他她", [[0], [1]])
    assert sum(slot.shares) == pytest.approx(1)


def test_a_verdict_stands_while_the_next_syllable_is_typed(decoder):
    scorer = Partisan("她")
    converter = Converter(decoder, MaskedRescorer(scorer))
    assert first(Converter(decoder), "tahen") == "他很"
    assert first(converter, "tahen") == "她很"
    assert {first(converter, "tahen" + keys)[:2] for keys in ("z", "zh", "zho")} == {"她很"}
    assert len(scorer.questions) == 1


def test_the_scorer_is_not_asked_when_it_would_see_only_masks(decoder):
    scorer = Partisan("她")
    converter = Converter(decoder, MaskedRescorer(scorer))
    assert first(converter, "ta") == "他"
    assert scorer.questions == []
    assert first(converter, "ta", "妹妹，") == "她"


@pytest.mark.parametrize(
    ("context", "keys", "text"),
    [
        ("我妹妹很聪明，", "ta", "她"),
        ("我弟弟很聪明，", "ta", "他"),
        ("我妈妈是医生。每天晚上，", "tadouhenmang", "她都很忙"),
        ("", "nihaoshijie", "你好世界"),
        ("", "tapaodehenkuai", "他跑得很快"),
        ("孩子们", "gaoxingdetiaoleqilai", "高兴地跳了起来"),
        ("今天太晚了，", "mingtianzaishuoba", "明天再说吧"),
        ("别吵，", "babazaikaihui", "爸爸在开会"),
    ],
)
def test_the_shipped_scorer_reads_the_context(shipped, context, keys, text):
    assert first(shipped, keys, context) == text


def test_the_same_keys_give_the_same_candidates_however_they_came(shipped):
    keys = "tazaigongsidegongzuohenchuse"
    for length in range(1, len(keys)):
        shipped.convert(keys[:length], "我姐姐")
    typed = list(islice(shipped.convert(keys, "我姐姐").candidates(), 9))
    fresh = Converter(Decoder(load_model(), spelling_table()), MaskedRescorer(load_scorer().logits))
    assert list(islice(fresh.convert(keys, "我姐姐").candidates(), 9)) == typed
