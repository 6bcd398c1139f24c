"""The words likeliest to come next."""

from collections.abc import Iterator

import numpy as np

from qiaopin.decoder.decoder import Decoder
from qiaopin.ime.sources.rudeness import is_rude
from qiaopin.lm.ngram.table import NO_PAIR, entry_costs, entry_words, step
from qiaopin.lm.ngram.vocabulary import MARKERS

_CONSIDERED = 24  # from each history


def next_words(decoder: Decoder, context: str) -> Iterator[str]:
    """Nothing after punctuation, where anything may come."""
    last, pair = decoder.history(context)
    if last < len(MARKERS):
        return
    ngrams = decoder.model.ngrams
    words: set[int] = set()
    for history in {last, pair} - {NO_PAIR}:
        start, end = ngrams.first[history : history + 2]
        best = np.argsort(entry_costs(ngrams, start, end))[:_CONSIDERED]
        words.update(entry_words(ngrams, start, end)[best].tolist())
    for word in sorted(words, key=lambda word: step(ngrams, last, pair, word)[0]):
        text = decoder.model.word_text(word)
        if word >= len(MARKERS) and not is_rude(text, context):
            yield text
