from itertools import product

import numpy as np
import pytest

from qiaopin import HMM
from qiaopin.data.model_store import read_words
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import load_model
from qiaopin.decoder.readout import Ending
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.backoff import WORD_BITS, probability_of
from qiaopin.lm.ngram.character_hmm import train_character_hmm
from qiaopin.lm.ngram.table import ngram_costs
from qiaopin.lm.ngram.training import Part, Recipe
from qiaopin.lm.ngram.vocabulary import START
from qiaopin.lm.ngram.word_list import words_of_dictionary

DICTIONARY = (
    "银行 yin'hang|行人 xing'ren|行 xing|星 xing|航 hang|音 yin|人 ren|认 ren|机场 ji'chang"
)
SYLLABLES = ["yin", "hang", "xing", "ren"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hmm")
    (folder / "words").write_text(DICTIONARY.replace("|", "\n"), encoding="utf-8")
    (folder / "text").write_text("银行。银行认人。银行星。行人。星星音。航。人人", encoding="utf-8")
    recipe = Recipe([Part([folder / "text"], 1)], order=2)
    train_character_hmm(folder / "store", words_of_dictionary(folder / "words", False), recipe)
    assert {file.name for file in folder.iterdir()} == {"words", "text", "store"}
    return folder / "store"


def test_emissions_are_counted_through_the_words(store):
    rows = [row for row in read_words(store) if row.reading]
    assert {row.text for row in rows} == set("银行人星航音认")
    shares = {row.reading: 10**-row.reading_cost for row in rows if row.text == "行"}
    assert shares == pytest.approx({"hang": 3 / 4.1, "xing": 1.1 / 4.1})


def test_the_decoder_finds_the_hmms_viterbi_path(store):
    model = load_model(store)
    emissions = np.zeros((model.size, len(SYLLABLES) + 1))
    for row in read_words(store):
        emissions[row.id, [*SYLLABLES, ""].index(row.reading)] = 10**-row.reading_cost
    pairs = np.arange(model.size)[:, None] << WORD_BITS | np.arange(model.size)
    moves = probability_of(ngram_costs(model.ngrams, pairs.ravel(), 2)).reshape(pairs.shape)
    hmm = HMM.from_counts(moves[START], moves, emissions, symbols=[*SYLLABLES, ""])
    decoder = Decoder(model, spelling_table(slips=False))
    decoder.ending = Ending(weight=0)
    for syllables in product(SYLLABLES, repeat=3):
        decoder.search("'".join(syllables))
        [path] = decoder.paths(1, 0)
        states, columns = path.pieces["word"], list(map(SYLLABLES.index, syllables))
        moves = hmm.start[states[0]] * hmm.transitions[states[:-1], states[1:]].prod()
        chance = moves * hmm.emissions[states, columns].prod()
        # The store's costs are rounded, so of two paths that nearly tie either may win.
        assert np.log10(chance) == pytest.approx(
            hmm.viterbi(syllables).log_probability / np.log(10), abs=0.05
        )
