import sqlite3
from contextlib import closing

import numpy as np
import pytest
from scipy.special import log_softmax
from tiny_model import DICTIONARY

from qiaopin import QiaopinError, Settings, load_backend
from qiaopin.decoder.model import load_model
from qiaopin.decoder.neural import load_neural_model
from qiaopin.ime.explanation import explain
from qiaopin.lm.neural.descent import Design, slopes
from qiaopin.lm.neural.network import Network, windows_before
from qiaopin.lm.neural.training import train_neural
from qiaopin.lm.ngram.training import Part, Recipe
from qiaopin.lm.ngram.vocabulary import END, START, cut
from qiaopin.lm.ngram.word_list import words_of_dictionary

# The pronoun hangs on the third word back, which a trigram cannot see.
TEXT = """
哥哥很好，他在北京。哥哥很好，他在南京。妹妹很好，她在北京。哥哥很好，他去南京。妹妹很好，她去北京。
我想去南京大学。我想去北京大学。我用代码。我写代码。
"""
SMALL = Design(window=4, epochs=2, dimensions=12, hidden_units=24)


def train(folder, *parts):
    (folder / "words.txt").write_text(DICTIONARY.replace("|", "\n"), encoding="utf-8")
    for number, (text, _share) in enumerate(parts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    recipe = Recipe([Part([folder / f"{n}.txt"], share) for n, (_, share) in enumerate(parts)])
    train_neural(folder / "store", words_of_dictionary(folder / "words.txt", False), recipe, SMALL)
    return folder / "store"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return train(tmp_path_factory.mktemp("neural"), (TEXT * 40, 1))


def test_the_slopes_are_those_of_the_loss():
    chance = np.random.default_rng(0)
    shapes = (6, 3), (6, 4), (4,), (6, 4), (6,)
    network = Network(np.arange(5), *(chance.normal(size=shape) for shape in shapes))
    contexts, targets = chance.integers(6, size=(7, 2)), chance.choice([0, 2, 5], 7)
    choices, correction = np.array([0, 2, 3, 5]), chance.normal(size=4)
    dropout = 2.0 * chance.integers(2, size=(7, 4))

    def loss():
        inputs = network.embeddings[contexts].reshape(7, 6)
        hidden = np.tanh(inputs @ network.hidden + network.hidden_bias) * dropout
        logits = (hidden @ network.output.T + network.output_bias)[:, choices] - correction
        return -log_softmax(logits, 1)[range(7), np.searchsorted(choices, targets)].sum()

    found = slopes(network, contexts, targets, choices, correction, dropout)
    for array, slope in zip(network[1:], found, strict=True):
        gradient, before = np.zeros_like(array), loss()
        gradient[slope.rows] = slope.values
        for place in np.ndindex(array.shape):
            array[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[place], abs=1e-3)
            array[place] -= 1e-6


def test_a_window_stops_at_the_start_of_its_sentence():
    windows = windows_before(np.array([10, 11, END, 12, 13]), np.arange(5), 2).tolist()
    assert windows == [[START, START], [10, START], [11, 10], [START, START], [12, START]]


def test_the_whole_vocabulary_sums_to_one(store):
    model = load_model(store)
    neural, before = load_neural_model(store, model), cut(model.cutter, "我想去")[0]
    chances = [neural.probabilities(np.append(before, word))[-1] for word in range(model.size)]
    assert sum(chances) == pytest.approx(1, abs=1e-5)
    assert min(chances) > 0


def test_words_that_are_used_alike_lie_near(store):
    neural = load_neural_model(store, load_model(store))
    assert neural.nearest("北京", 1)[0][0] == "南京"
    with pytest.raises(QiaopinError, match="机场 is not among"):
        neural.nearest("机场", 1)


@pytest.mark.parametrize(("keys", "context"), [("ta", "妹妹很好，"), ("tazai", "再见。妹妹很好，")])
def test_the_network_corrects_the_trigrams_unless_it_is_switched_off(store, keys, context):
    def convert(neural_scorer):
        backend = load_backend(
            Settings(neural_scorer=neural_scorer), model_file=store, will_learn=False
        )
        return backend.converter.convert(keys, context), backend.converter.decoder

    assert convert(False)[0].paths[0].text[0] == "他"
    best = explain(*convert(True)).paths[0]
    assert best.text[0] == "她"
    assert best.edges[0].costs.neural < 0


def test_parts_keep_their_shares(tmp_path):
    store = train(tmp_path, ("我想去北京。" * 400, 0.1), ("我想去南京。" * 40, 0.9))
    model = load_model(store)
    chance = load_neural_model(store, model).probabilities(cut(model.cutter, "我想去南京")[0])[-1]
    assert chance == pytest.approx(0.9, abs=0.08)


def test_text_without_chinese_is_refused_and_leaves_nothing(tmp_path):
    with pytest.raises(QiaopinError, match="no Chinese text"):
        train(tmp_path, ("hello\n", 1))
    assert not list(tmp_path.glob("store*"))


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM network WHERE name = 'hidden'",
        "UPDATE network SET npy = substr(npy, 1, 150)",
        "UPDATE network SET npy = (SELECT npy FROM network WHERE name = 'hidden_bias')",
    ],
)
def test_a_damaged_network_is_refused(store, tmp_path, damage):
    (tmp_path / "copy").write_bytes(store.read_bytes())
    with closing(sqlite3.connect(tmp_path / "copy")) as connection, connection:
        connection.execute(damage)
    with pytest.raises(QiaopinError, match="damaged"):
        load_neural_model(tmp_path / "copy", load_model(store))
