import math
from functools import cache
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qiaopin.data.model_store import read_words
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.lattice import MAX_KEYS, Beam
from qiaopin.decoder.model import load_model
from qiaopin.decoder.readout import Ending
from qiaopin.decoder.spelling_table import Kind, Spelling, build_table
from qiaopin.decoder.syllable_graph import ABBREVIATING_ON
from qiaopin.ime.converter import Converter
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.backoff import WORD_BITS
from qiaopin.lm.ngram.table import unpack_model
from qiaopin.lm.ngram.vocabulary import START

NO_BEAM = Beam(512, 99.0, 9999, 99.0, 128, 99.0, 8, 99.0)
SYLLABLES = "ni hao xi an xian fang fan gan shi jie jian de ta wo men zai a".split()  # noqa: SIM905
SPELLINGS = [Spelling(name, name, 0.0, Kind.EXACT) for name in SYLLABLES] + [
    Spelling(name[0], name, 1.5, Kind.ABBREVIATED) for name in ("hao", "shi", "jie", "jian", "ni")
]


@pytest.fixture(scope="module")
def model(tiny_store):
    return load_model(tiny_store)


@pytest.fixture(scope="module")
def converter(model):
    return Converter(Decoder(model, spelling_table()))


def every_text(keys, rows, levels):
    """Each text's lowest cost, by trying every path, with the textbook back-off rule."""

    def ngram_cost(words):
        ngram = sum(word << WORD_BITS * place for place, word in enumerate(reversed(words)))
        if ngram in levels[len(words) - 1]:
            return levels[len(words) - 1][ngram][0]
        return levels[len(words) - 2].get(ngram >> WORD_BITS, (0, 0))[1] + ngram_cost(words[1:])

    def ways(start, reading):
        if not reading:
            return [(start, 0.0)]
        kinds = {spelling.kind for spelling in SPELLINGS if keys[:start].endswith(spelling.keys)}
        abbreviating = kinds == {Kind.ABBREVIATED}
        return [
            (end, spelling.cost + cost + ABBREVIATING_ON * (abbreviating and spelling.cost > 0))
            for spelling in SPELLINGS
            if spelling.syllable == reading[0] and keys.startswith(spelling.keys, start)
            for end, cost in ways(start + len(spelling.keys), reading[1:])
        ]

    @cache
    def edges(start):
        return [(row, *way) for row in rows for way in ways(start, row.reading.split())]

    best = {}

    def walk(start, words, text, cost):
        if start == len(keys):
            best[text] = min(cost, best.get(text, math.inf))
        for row, end, spelling_cost in edges(start):
            longer = [*words, row.id]
            own = spelling_cost + row.reading_cost + ngram_cost(longer[-3:])
            walk(end, longer, text + row.text, cost + own)

    walk(0, [START], "", 0.0)
    return best


def test_search_equals_brute_force(model, tiny_store):
    rows = [row for row in read_words(tiny_store) if row.reading]
    levels = [
        {ngram: costs for ngram, *costs in zip(*(a.tolist() for a in level), strict=True)}
        for level in unpack_model(model.ngrams)
    ]
    decoder = Decoder(model, build_table(SPELLINGS), beam=NO_BEAM)
    decoder.ending = Ending(weight=0.0, abbreviation=0.0)

    @given(st.lists(st.sampled_from([s.keys for s in SPELLINGS]), min_size=1, max_size=4))
    def check(parts):
        keys = "".join(parts)
        expected = every_text(keys, rows, levels)
        decoder.search(keys)
        found = [p for p in decoder.paths(8, 99.0) if (p.pieces["kind"] != Kind.LITERAL).all()]
        assert found or not expected
        lowest = sorted(expected.values())[: len(found)]
        assert [path.cost for path in found] == pytest.approx(lowest, abs=1e-3)
        assert [expected[path.text] for path in found] == pytest.approx(lowest, abs=1e-3)

    check()


def test_reusing_the_lattice_changes_nothing(model, converter):
    fresh = Converter(Decoder(model, spelling_table()))
    requests = st.tuples(st.integers(0, 9), st.text("nihaoxgswj'v1", max_size=7), st.booleans())

    def shown(conversion):
        return list(islice(conversion.candidates(), 12)), conversion.spelt()

    @given(st.lists(requests, max_size=5))
    @settings(max_examples=60)
    def check(edits):
        keys = ""
        for kept, added, after_comma in edits:
            keys = keys[:kept] + added or "a"
            context = "妹妹，" if after_comma else ""
            fresh.convert("", "他")
            assert shown(converter.convert(keys, context)) == shown(fresh.convert(keys, context))

    check()


def test_any_keys_have_a_first_candidate_that_covers_them(converter):
    @given(st.text("abcdeghinouvxz'A;1", min_size=1, max_size=40).filter(lambda k: k.strip("'")))
    def check(keys):
        conversion = converter.convert(keys)
        first = next(conversion.candidates())
        words = first.words()
        assert first.end == words[-1].end == conversion.spelt()[-1].end == len(keys)
        assert "".join(word.text for word in words) == first.text
        assert [word.start for word in words] == [0] + [word.end for word in words[:-1]]

    check()


@pytest.mark.parametrize(
    ("keys", "context", "text"),
    [
        ("woxiangquxian", "", "我想去西安"),
        ("woxianqu", "", "我先去"),
        ("xi'an", "", "西安"),
        ("zhegefanganhenhao", "", "这个方案很好"),
        ("lingrenfangan", "", "令人反感"),
        ("celue", "", "策略"),
        ("celve", "", "策略"),
        ("zhongguoren", "我们是", "中国人"),
        ("beijingdaxu", "", "北京大学"),
        ("tahenhao", "妹妹，", "她很好"),
        ("tahenhao", "哥哥，", "他很好"),
        ("bjdx", "", "北京大学"),
        ("zhognguo", "", "中国"),
        ("nihap", "", "你好"),
        ("nhiao", "", "你好"),
        ("nihhao", "", "你好"),
        ("beijng", "", "北京"),
        ("iiuv", "", "iiuv"),
    ],
)
def test_best_conversion(converter, keys, context, text):
    assert next(converter.convert(keys, context).candidates()).text == text


def test_valid_pinyin_is_not_corrected(converter):
    valid = st.lists(
        st.sampled_from(["ni", "hao", "gan", "zai", "guo", "men", "de", "ma"]), min_size=1
    )

    @given(valid)
    def check(syllables):
        assert Kind.SLIP not in [
            part.kind for part in converter.convert("".join(syllables)).spelt()
        ]

    check()


def test_words_follow_the_sentences_longest_first(converter):
    candidates = list(converter.convert("xianjichang").candidates())
    ends = [candidate.end for candidate in candidates]
    assert ends == sorted(ends, reverse=True)
    assert {("西安", 4), ("先", 4), ("西", 2)} <= {(c.text, c.end) for c in candidates}


def test_a_doubtful_cut_does_not_bury_the_others():
    candidates = Converter(Decoder(load_model(), spelling_table())).convert("qinajian").candidates()
    texts = [candidate.text for candidate in candidates]
    assert max(texts.index("起"), texts.index("亲")) < texts.index("骎") // 3


def test_the_lattice_holds_its_limit_and_refuses_more(converter):
    keys = "nihao" * (MAX_KEYS // 5)
    assert next(converter.convert(keys).candidates()).text == "你好" * (MAX_KEYS // 5)
    with pytest.raises(ValueError, match="keys"):
        converter.convert("a" * (MAX_KEYS + 1))
