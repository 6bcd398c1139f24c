import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiaopin.data.errors import QiaopinError
from qiaopin.lm.ngram import counting
from qiaopin.lm.ngram.arpa import read_arpa, write_arpa
from qiaopin.lm.ngram.backoff import WORD_BITS, probability_of
from qiaopin.lm.ngram.blocks import from_blocks, to_blocks
from qiaopin.lm.ngram.kneser_ney import kneser_ney
from qiaopin.lm.ngram.mixing import Source, mix, prune
from qiaopin.lm.ngram.table import ngram_costs, pack_model, unpack_model
from qiaopin.lm.ngram.vocabulary import END, MARKERS, NUMBER, PAUSE, START, build_cutter, cut
from qiaopin.lm.trie import build_trie, pack_texts

WORDS = [*MARKERS, *"甲乙丙丁戊己", "甲乙", "丙丁戊"]
CUTTER = build_cutter(WORDS, np.ones(len(WORDS), np.float32))
EVERY_TRIGRAM = np.array(
    [
        (a << WORD_BITS | b) << WORD_BITS | c
        for a in range(len(WORDS))
        for b in range(len(WORDS))
        for c in range(len(WORDS))
    ]
)


def random_text(seed, characters="甲乙丙丁戊己，。"):
    chance = random.Random(seed)
    weights = [chance.random() ** 2 for _ in characters]
    return "".join(chance.choices(characters, weights, k=1500)) + "\n"


def source(text, weight=1.0):
    counts = counting.counts_by_order(counting.tally(counting.trigrams_of(cut(CUTTER, text)[0])), 3)
    known = np.isin(np.arange(len(WORDS)), [START, *counts[0].ngrams])
    return Source(kneser_ney(counts, len(WORDS)), known, weight)


def distributions(model):
    return probability_of(ngram_costs(pack_model(model), EVERY_TRIGRAM, 3)).reshape(-1, len(WORDS))


@given(st.lists(st.text("abc", max_size=4), max_size=20))
def test_a_trie_spells_each_text_and_shares_prefixes(texts):
    trie = build_trie(pack_texts(texts))
    for text, node in zip(texts, trie.node_of, strict=True):
        for character in reversed(text):
            parent = trie.parent[node]
            assert trie.symbol[node] == ord(character)
            assert trie.first_child[parent] <= node < trie.first_child[parent + 1]
            node = parent
        assert node == 0
    assert len(trie.symbol) == len({""} | {t[: n + 1] for t in texts for n in range(len(t))})


def test_text_is_cut_into_words_and_markers():
    words, ends = cut(CUTTER, "甲乙丙，12.5 丙丁戊！！\n")
    ids = [WORDS.index(word) for word in ("甲乙", "丙", "丙丁戊")]
    assert words.tolist() == [ids[0], ids[1], PAUSE, NUMBER, ids[2], END]
    assert ends.tolist() == [2, 3, 4, 8, 12, 15]


def test_counts_equal_a_plain_tally():
    words = cut(CUTTER, random_text(1))[0]
    expected, sentence = [Counter(), Counter(), Counter()], [START]
    for word in words.tolist():
        if word != END or len(sentence) > 1:
            sentence.append(word)
            for order in range(1, min(len(sentence), 3) + 1):
                ngram = sum(w << WORD_BITS * n for n, w in enumerate(sentence[: -order - 1 : -1]))
                expected[order - 1][ngram] += 1
        sentence = [START] if word == END else sentence
    counts = counting.counts_by_order(counting.tally(counting.trigrams_of(words)), 3)
    assert [dict(zip(*(a.tolist() for a in c), strict=True)) for c in counts] == expected


def test_counting_resumes_without_cutting_again(tmp_path, monkeypatch):
    file = tmp_path / "text.txt"
    file.write_text("".join(random_text(seed) for seed in range(4)), encoding="utf-8")
    whole = counting.count_files([file], CUTTER, tmp_path)
    monkeypatch.setattr(counting, "CHUNK_CHARACTERS", 1500)
    first = counting.count_files([file], CUTTER, tmp_path)
    monkeypatch.delattr(counting, "cut")
    resumed = counting.count_files([file], CUTTER, tmp_path)
    for counts in (first, resumed):
        assert np.array_equal(counts, whole)


def test_counting_drops_the_rarest_past_its_bound(tmp_path, monkeypatch):
    file = tmp_path / "text.txt"
    file.write_text(random_text(0), encoding="utf-8")
    whole = counting.count_files([file], CUTTER, tmp_path)
    monkeypatch.setattr(counting, "MAX_DISTINCT", 40)
    bounded = counting.count_files([file], CUTTER, tmp_path)
    assert 0 < len(bounded.times) <= 40
    assert sorted(bounded.times) == sorted(whole.times)[-len(bounded.times) :]


@pytest.mark.parametrize("limit", [10_000, 120, 15])
def test_mixed_and_pruned_models_sum_to_one(limit):
    sources = [source(random_text(2), 0.7), source(random_text(3, "甲丙丁戊己。"), 0.3)]
    model = prune(mix(sources, WORDS), limit)
    assert sum(len(level.ngrams) for level in model[1:]) <= limit
    assert distributions(model).sum(axis=1) == pytest.approx(1, abs=0.02)


def test_a_mix_is_the_weighted_mean_where_it_lists_a_word():
    a, b = (
        source(random_text(4) + "甲乙丙丁戊\n", 0.75),
        source(random_text(5) + "甲乙丙丁戊\n", 0.25),
    )
    assert (a.known == b.known).all()
    trigrams = mix([a, b], WORDS)[2]
    expected = sum(
        s.weight * probability_of(ngram_costs(pack_model(s.model), trigrams.ngrams, 3))
        for s in (a, b)
    )
    assert probability_of(trigrams.cost) == pytest.approx(expected, rel=0.01)


def test_a_model_survives_the_store_and_an_arpa_file(tmp_path):
    model = source(random_text(6)).model
    table, _ = from_blocks(to_blocks(pack_model(model), model[0].cost))
    stored = unpack_model(table)
    write_arpa(tmp_path / "model.arpa", stored, WORDS)
    read = read_arpa(tmp_path / "model.arpa", WORDS)
    assert distributions(stored) == pytest.approx(distributions(model), rel=0.3)
    assert distributions(read) == pytest.approx(distributions(stored), rel=0.01)


def test_open_grams_dialect_is_read_and_a_full_stop_marks_sentences(tmp_path):
    file = tmp_path / "linear.arpa"
    rows = ["\\1-gram\\2", "。 0.5 0.1", "甲 0.5 1", "\\2-gram\\2", "。 甲 0.9 1", "甲 。 0.01 1"]
    file.write_text("\n".join(rows), encoding="utf-8")
    unigrams, bigrams = read_arpa(file, WORDS)
    word = WORDS.index("甲")
    assert bigrams.ngrams.tolist() == [START << WORD_BITS | word, word << WORD_BITS | END]
    assert probability_of(bigrams.cost) == pytest.approx([0.9, 0.01])
    assert unigrams.backoff[START] == pytest.approx(1)


@pytest.mark.parametrize("row", ["甲", "-1", "nan 甲", "-1 甲 x", "-1 甲 0 0"])
def test_a_bad_arpa_line_is_named(tmp_path, row):
    file = tmp_path / "bad.arpa"
    file.write_text(f"\\data\\\n\\1-grams:\n{row}\n", encoding="utf-8")
    with pytest.raises(QiaopinError, match=r"bad\.arpa:3"):
        read_arpa(file, WORDS)
