"""An HMM whose hidden states are characters and whose observations are syllables.

It is written as a typing store, so the one decoder searches it: the transitions are the n-grams of
a lexicon of single characters, and the emissions are their readings' costs.
"""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.ngram.arpa import is_arpa
from qiaopin.lm.ngram.counting import count_files, counts_by_order
from qiaopin.lm.ngram.training import Recipe, train_ngrams
from qiaopin.lm.ngram.vocabulary import MARKERS, build_cutter
from qiaopin.lm.ngram.word_list import WordList

_UNSEEN_COUNT = 0.1  # for each reading that the lexicon gives a character by itself


def train_character_hmm(
    output: Path, word_list: WordList, recipe: Recipe, progress: Progress = silent
) -> None:
    """The text's syllables are those of the words that it is cut into."""
    files = [file for part in recipe.parts for file in part.files]
    if any(map(is_arpa, files)):
        raise QiaopinError(_("The character HMM is trained on text, not on ARPA models."))
    checkpoints = output.with_name(output.name + ".counts") / "words"
    checkpoints.parent.mkdir(exist_ok=True)
    checkpoints.mkdir(exist_ok=True)
    cutter = build_cutter(word_list.words, word_list.costs)
    [(words, counts)] = counts_by_order(count_files(files, cutter, checkpoints, progress), 1)
    counted = {word_list.words[w]: n for w, n in zip(words.tolist(), counts.tolist(), strict=True)}
    train_ngrams(output, _characters(word_list, counted), recipe, progress)


def _characters(word_list: WordList, counted: dict[str, int]) -> WordList:
    emitted: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for text, readings in word_list.readings.items():
        if count := counted.get(text, 0) + _UNSEEN_COUNT * (len(text) == 1):
            for reading, cost in readings.items():
                for character, syllable in zip(text, reading.split(), strict=True):
                    emitted[character][syllable] += count * 10**-cost
    # Characters that the text lacks tie, and the decoder then takes the first.
    rank = {text: word for word, text in enumerate(word_list.words) if len(text) == 1}
    words = [*MARKERS, *sorted(emitted, key=lambda text: rank.get(text, len(word_list.words)))]
    costs = {
        character: {name: math.log10(sum(row.values()) / count) for name, count in row.items()}
        for character, row in emitted.items()
    }
    return WordList(words, costs, np.ones(len(words), np.float32))
