"""The counts from the user's documents, made ready for the user layer."""

from collections.abc import Sequence

import numpy as np

from qiaopin.data.array_files import Arrays
from qiaopin.data.user_store import UserStore, style
from qiaopin.decoder.habit_counts import HabitCounts
from qiaopin.decoder.model import Model
from qiaopin.decoder.user_layer import PAIR
from qiaopin.ime.personal.caches import cached, pack_lines, unpack_lines
from qiaopin.ime.personal.entries import model_ids
from qiaopin.ime.personal.layer import Style, columns, no_style
from qiaopin.lm.ngram.vocabulary import MARKERS, UNKNOWN


def load_style(model: Model, store: UserStore) -> Style:
    if not store.revisions().style:
        return no_style(model)

    def build() -> Arrays:
        own_words, tallies, pairs = style_of(model, style.pairs(store))
        return {"own_words": pack_lines(own_words), "tallies": tallies, "pairs": pairs}

    arrays = cached(store, "style", model, build)
    return Style(unpack_lines(arrays["own_words"]), arrays["tallies"], arrays["pairs"])


def style_of(model: Model, pairs: Sequence[style.Pair]) -> Style:
    _, tallies, no_pairs = empty = no_style(model)
    if not pairs:
        return empty
    rows = np.zeros(len(pairs), PAIR)
    firsts, seconds, rows["written"] = columns(pairs)
    texts = sorted({*firsts, *seconds}.difference(MARKERS))
    ids = dict(zip(texts, model_ids(model, texts).tolist(), strict=True))
    own_words = [text for text, word in ids.items() if word == UNKNOWN]
    ids |= {text: word for word, text in [*enumerate(MARKERS), *enumerate(own_words, model.size)]}
    rows["first"], rows["second"] = (
        np.fromiter(map(ids.__getitem__, column), np.int32) for column in (firsts, seconds)
    )
    counts = HabitCounts(tallies, no_pairs)
    counts.reserve(model.size + len(own_words))
    counts.count_pairs(rows)
    counts.tallies["written"] = np.bincount(rows["second"], rows["written"], len(counts.tallies))
    counts.tallies["written"][: len(MARKERS)] = 0
    return Style(own_words, counts.tallies, counts.habits.pairs)
