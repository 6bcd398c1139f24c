from collections import Counter

import numpy as np
import pytest
from nltk import FreqDist, SimpleGoodTuringProbDist, ngrams
from nltk.lm import Lidstone, Vocabulary

from qiaopin import QiaopinError
from qiaopin.lm.ngram.backoff import WORD_BITS
from qiaopin.lm.ngram.counting import counts_by_order, tally, trigrams_of
from qiaopin.lm.ngram.smoothing import SMOOTHINGS, additive_by
from qiaopin.lm.ngram.table import ngram_costs, pack_model
from qiaopin.lm.ngram.vocabulary import END, MARKERS, START

SIZE = 4000
WORDS = [word for word in range(SIZE) if word != START]


def zipf_sentences(count):
    chance = np.random.default_rng(1)
    rows = (len(MARKERS) + chance.zipf(1.3, chance.integers(1, 9)) for _ in range(count))
    return [[*row[row < SIZE].tolist(), END] for row in rows if (row < SIZE).any()]


SENTENCES = zipf_sentences(2500)
HISTORIES = [(START,), (START, 10), (10, 10), (10, 11), (25, 10), (10, SIZE - 1), (0, 0), (0, 10)]


def trained(smoothing, order, sentences=SENTENCES, size=SIZE):
    counts = counts_by_order(tally(trigrams_of(np.concatenate(sentences))), order)
    return smoothing(counts, size)


def key_of(words):
    return sum(word << WORD_BITS * place for place, word in enumerate(reversed(words)))


def reader(model):
    """Each word's probability after a history, by the definition of a back-off model."""
    rows = {
        (order, key): row
        for order, level in enumerate(model, 1)
        for key, *row in zip(*(column.tolist() for column in level), strict=True)
    }

    def cost(words):
        if row := rows.get((len(words), key_of(words))):
            return row[0]
        return rows.get((len(words) - 1, key_of(words[:-1])), (0, 0))[1] + cost(words[1:])

    return lambda history, words=WORDS: np.array([10 ** -cost((*history, w)) for w in words])


@pytest.mark.parametrize("name", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 2, 3])
def test_every_distribution_sums_to_one(name, order):
    model = trained(SMOOTHINGS[name], order)
    after, table = reader(model), pack_model(model)
    for history in HISTORIES:
        chances = after(history)
        # Kneser-Ney reads its lower orders from the packed table, whose costs are rounded.
        assert chances.sum() == pytest.approx(1, abs=5e-3 if name == "kneser-ney" else 1e-5)
        assert chances.min() > 1e-14
        keys = (key_of(history) << WORD_BITS) + np.array(WORDS)
        packed = ngram_costs(table, keys, len(history) + 1)
        np.testing.assert_allclose(packed, -np.log10(chances), atol=0.01)


@pytest.mark.parametrize("delta", [1, 0.05])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_additive_smoothing_agrees_with_nltk(delta, order):
    # NLTK adds an unknown word of its own to the vocabulary, so it is given one word fewer.
    peer = Lidstone(delta, order, vocabulary=Vocabulary(list(map(str, WORDS[1:]))))
    padded = [[str(word) for word in [START] * (order - 1) + row] for row in SENTENCES]
    peer.counts.update(ngrams(row, order) for row in padded)
    after = reader(trained(additive_by(delta), order))
    for history in HISTORIES:
        context = tuple(map(str, (START, START, *history)))[len(history) + 3 - order :]
        wanted = [peer.unmasked_score(str(word), context) for word in WORDS[:60]]
        np.testing.assert_allclose(after(history, WORDS[:60]), wanted, rtol=1e-4)


def test_good_turing_agrees_with_nltk():
    counts = FreqDist(word for row in SENTENCES for word in row)
    peer = SimpleGoodTuringProbDist(counts, len(WORDS))
    found = reader(trained(SMOOTHINGS["good-turing"], 1))(())
    np.testing.assert_allclose(found, list(map(peer.prob, WORDS)), rtol=1e-4)


def test_katz_follows_its_definition():
    pairs = Counter(pair for row in SENTENCES for pair in ngrams([START, *row], 2))
    times, after = Counter(pairs.values()), reader(trained(SMOOTHINGS["katz"], 2))
    common = 6 * times[6] / times[1]
    share = {
        r: ((r + 1) * times[r + 1] / r / times[r] - common) / (1 - common) for r in range(1, 6)
    }
    unigram = dict(zip(WORDS, after(()), strict=True))
    for history in START, 10, 30:
        seen = {word: count for (first, word), count in pairs.items() if first == history}
        listed = {word: share.get(n, 1) * n / sum(seen.values()) for word, n in seen.items()}
        backoff = (1 - sum(listed.values())) / (1 - sum(unigram[word] for word in seen))
        wanted = [listed.get(word, backoff * unigram[word]) for word in WORDS]
        np.testing.assert_allclose(after((history,)), wanted, rtol=1e-4)


@pytest.mark.parametrize("name", ["good-turing", "katz"])
def test_a_history_with_only_high_counts_keeps_something_for_other_words(name):
    sentences = SENTENCES + [[3, 4, END]] * 900
    chances = reader(trained(SMOOTHINGS[name], 3, sentences))((3, 4))
    assert chances.sum() == pytest.approx(1, abs=1e-5)
    assert chances.min() > 1e-14


def test_a_history_followed_by_every_word_sums_to_one():
    sentences = [[3, word, END] for word in (0, 3)] + [[3, END]]
    after = reader(trained(SMOOTHINGS["laplace"], 2, sentences, size=4))
    assert after((3,), [0, END, 3]) == pytest.approx([2 / 7, 3 / 7, 2 / 7])


@pytest.mark.parametrize("name", ["good-turing", "katz"])
@pytest.mark.parametrize("repeats", [1, 7])
def test_counts_that_are_too_sparse_are_refused(name, repeats):
    with pytest.raises(QiaopinError, match="too sparse"):
        trained(SMOOTHINGS[name], 3, [[10, 11, 12, END]] * repeats)


@pytest.mark.parametrize("delta", [0, -1, float("nan"), float("inf")])
def test_a_senseless_delta_is_refused(delta):
    with pytest.raises(QiaopinError, match="adds between"):
        additive_by(delta)
