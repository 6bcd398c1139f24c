"""A text's words by count and by TF-IDF, and its tags in plain words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from qiaopin.data.array_files import Arrays
from qiaopin.data.language import _
from qiaopin.decoder.text.models import shipped_model
from qiaopin.ime.text.tokens import Token
from qiaopin.lm.sequence.string_table import code_points, text_of
from qiaopin.lm.tagging.model_files import SHIPPED_FREQUENCIES, from_lines, load_arrays, to_lines
from qiaopin.lm.tagging.tag_set import TAG_NAMES

_MIN_DOCUMENTS = 3
_STEPS_PER_DOUBLING = 8  # counts are stored by their logarithm, in a byte
_NUMBER = re.compile(r"[-+]?\d[\d.,:/%-]*")
_WORDLIKE = re.compile(r"[^\W_]")


class WordRow(NamedTuple):
    text: str
    tag: str  # its commonest in this text
    occurrences: int
    tf_idf: float


class Frequencies(NamedTuple):
    """Of the corpus's words, spelt as `general_forms` gives them."""

    counts: dict[str, float]
    idf: dict[str, float]
    rarest_idf: float  # for a word that it lacks


def tag_name(tag: str) -> str:
    """A shipped tag in plain words and the user's language; any other tag as it is."""
    return _(TAG_NAMES[tag]) if tag in TAG_NAMES else tag


def count_words(tokens: Iterable[Token]) -> Counter[tuple[str, str]]:
    """How often each (text, tag) occurs. The counts of paragraphs can be added and subtracted."""
    return Counter((token.text, token.tag or "") for token in tokens)


def word_table(counts: Mapping[tuple[str, str], int]) -> list[WordRow]:
    """A row for each word, highest TF-IDF first: the keywords. Punctuation has no row."""
    tags: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for (text, tag), count in sorted(counts.items(), key=lambda item: item[1]):
        if count > 0 and _WORDLIKE.search(text):
            tags[text] = tag
            totals[text] += count
    corpus, total = corpus_frequencies(), totals.total()
    rows = [
        WordRow(text, tags[text], count, count / total * corpus.idf.get(form, corpus.rarest_idf))
        for (text, count), form in zip(totals.items(), general_forms(totals), strict=True)
    ]
    return sorted(rows, key=lambda row: (-row.tf_idf, row.text))


def general_forms(words: Iterable[str]) -> list[str]:
    """Words in simplified script and capitals, with every number written 0."""
    text = "".join(f"{word}\n" for word in words)
    plain = text_of(shipped_model().characters[code_points(text)])
    return _NUMBER.sub("0", plain).split("\n")[:-1]


@cache
def corpus_frequencies() -> Frequencies:
    arrays = load_arrays(SHIPPED_FREQUENCIES)
    words, total = to_lines(arrays["words"]), float(arrays["document_total"])
    counts, documents = (
        2 ** (arrays[name] / _STEPS_PER_DOUBLING) for name in ("counts", "documents")
    )
    return Frequencies(
        dict(zip(words, counts.tolist(), strict=True)),
        dict(zip(words, np.log(total / documents).clip(0).tolist(), strict=True)),
        math.log(total / (_MIN_DOCUMENTS - 1)),
    )


def build_frequencies(documents: Iterable[list[str]]) -> Arrays:
    """From each document's words."""
    counts: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    total = 0
    for words in documents:
        forms = general_forms(filter(_WORDLIKE.search, words))
        counts.update(forms)
        holders.update(set(forms))
        total += 1
    words = sorted(word for word, count in holders.items() if count >= _MIN_DOCUMENTS)
    arrays: Arrays = {"words": from_lines(words), "document_total": np.array(total)}
    for name, counter in ("counts", counts), ("documents", holders):
        steps = _STEPS_PER_DOUBLING * np.log2([counter[word] for word in words])
        arrays[name] = np.rint(steps).astype(np.uint8)
    return arrays
