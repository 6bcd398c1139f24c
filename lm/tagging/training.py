"""From tagged sentences to a segmenter and a tagger."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.data.treebanks import Sentence
from qiaopin.lm.sequence.crf import train_crf
from qiaopin.lm.sequence.features import Examples, LinearChain, number_features
from qiaopin.lm.sequence.string_table import SYMBOL_MASK, Symbols, code_points, text_of
from qiaopin.lm.tagging.boundary_features import LABEL_COUNT, boundary_features, boundary_labels
from qiaopin.lm.tagging.model import TextModel, Weights
from qiaopin.lm.tagging.model_files import SHIPPED_TAGGER, load_arrays
from qiaopin.lm.tagging.tag_features import TEMPLATE_COUNT, Words, tag_features
from qiaopin.lm.tagging.units import EDGE, plain_forms, read_units
from qiaopin.lm.tagging.vocabulary import MAX_STRING, Vocabulary, in_units

Trainer = Callable[[Examples, Progress], LinearChain]

MAX_TAGS = 200
MAX_CHARACTERS = 20_000_000  # training takes about 1 kB of memory for each

_LARGE_CORPUS = 500_000  # characters; from here on, what occurs only once is left out
_SURE_COUNT, _SURE_SHARE = 12, 0.985
_TRIPLE_RARITY = 3  # a run of three units must be this many times commoner than a pair


class TaggedText(NamedTuple):
    """Sentences as one text, each with a line break of its own on either side."""

    plain: Symbols
    units: Symbols
    unit_ends: NDArray[np.int32]
    ends: NDArray[np.int32]  # per token, the line breaks included
    tags: tuple[str, ...]
    labels: NDArray[np.int32]  # per token; its place in `tags`
    vocabulary: Vocabulary
    min_count: int


def shipped_lexicon() -> Vocabulary:
    return Vocabulary.from_arrays(load_arrays(SHIPPED_TAGGER))


def train_model(
    sentences: Sequence[Sentence],
    progress: Progress = silent,
    *,
    method: str = "crf",
    trainer: Trainer = train_crf,
    lexicon: Vocabulary | None = None,
    min_steps: int = 1,
) -> TextModel:
    """Weights below `min_steps` are dropped, which makes the file smaller."""
    progress(_("Finding features"), 0, 0)
    text = tagged_text(sentences, lexicon or shipped_lexicon())
    examples, keys = boundary_examples(text)
    boundaries = Weights.rounded(
        keys, trainer(examples, _renamed(progress, _("Learning words"))), min_steps
    )
    examples, keys = tag_examples(text)
    tagging = Weights.rounded(
        keys, trainer(examples, _renamed(progress, _("Learning tags"))), min_steps
    )
    return TextModel(method, text.tags, text.vocabulary, boundaries, tagging, sure_labels(text))


def _renamed(progress: Progress, stage: str) -> Progress:
    return lambda _stage, done, total: progress(stage, done, total)


def tagged_text(sentences: Sequence[Sentence], lexicon: Vocabulary) -> TaggedText:
    tags = tuple(sorted({tag for sentence in sentences for _word, tag in sentence}))
    if not tags:
        raise QiaopinError(_("There are no tagged sentences to train on."))
    if len(tags) > MAX_TAGS:
        message = _("The files hold {count} different tags; the limit is {limit}.")
        raise QiaopinError(message.format(count=len(tags), limit=MAX_TAGS))
    label_of = {tag: label for label, tag in enumerate(tags)}
    words, labels = [], []
    for sentence in sentences:
        words += ["\n", *("".join(word.split()) for word, _tag in sentence), "\n"]
        labels += [0, *(label_of[tag] for _word, tag in sentence), 0]
    ends = np.cumsum(np.fromiter(map(len, words), np.int64))
    if ends[-1] > MAX_CHARACTERS:
        message = _("The files hold {count:,} characters; the limit is {limit:,}.")
        raise QiaopinError(message.format(count=ends[-1], limit=MAX_CHARACTERS))
    plain = plain_forms(code_points("".join(words)), lexicon.characters)
    units, unit_ends = read_units(plain)
    min_count = 1 if ends[-1] < _LARGE_CORPUS else 2
    counts = Counter(words)
    frequent = in_units((word for word in counts if counts[word] >= min_count), lexicon.characters)
    strings = [word for word in frequent if 0 < len(word) <= MAX_STRING]
    for size, needed in ((1, 1), (2, min_count), (3, _TRIPLE_RARITY * min_count)):
        strings += _frequent_runs(units, size, needed)
    return TaggedText(
        plain,
        units,
        unit_ends,
        ends.astype(np.int32),
        tags,
        np.array(labels, np.int32),
        lexicon.with_strings(strings),
        min_count,
    )


def _frequent_runs(units: Symbols, size: int, min_count: int) -> list[str]:
    runs = np.lib.stride_tricks.sliding_window_view(units, size)
    runs = runs[(runs != EDGE).all(1)] & SYMBOL_MASK
    shifts = SYMBOL_MASK.bit_length() * np.arange(size)
    distinct, counts = np.unique((runs << shifts).sum(1), return_counts=True)
    text = text_of((distinct[counts >= min_count, None] >> shifts & SYMBOL_MASK).astype(np.uint32))
    return [text[start : start + size] for start in range(0, len(text), size)]


def boundary_examples(text: TaggedText) -> tuple[Examples, NDArray[np.int64]]:
    """The segmenter's examples, and the key of each feature."""
    features, keys = boundary_features(text.units, text.vocabulary, text.min_count)
    is_edge = text.units == EDGE
    labels = boundary_labels(np.isin(text.unit_ends, text.ends) | is_edge)
    first_position = np.flatnonzero(np.r_[True, is_edge[:-1] & is_edge[1:], True])
    importance = np.ones(len(first_position) - 1)
    return Examples(features, labels, LABEL_COUNT, first_position, importance), keys


def tagged_words(text: TaggedText) -> Words:
    table, hints = text.vocabulary.table, text.vocabulary.tag_hints
    return tag_features(text.plain, text.units, text.unit_ends, text.ends, table, hints)


def sure_labels(text: TaggedText) -> NDArray[np.uint8]:
    """Half of a text is words that always have one tag, and the tagger need not score them."""
    words, width = tagged_words(text), len(text.tags)
    cells = words.entries.astype(np.int64) * width + text.labels[words.tokens]
    cells, counts = np.unique(cells, return_counts=True)
    totals = np.bincount(words.entries)[cells // width]
    sure = cells[(counts >= _SURE_COUNT) & (counts >= _SURE_SHARE * totals) & (cells >= width)]
    labels = np.zeros(len(text.vocabulary.word_classes), np.uint8)
    labels[sure // width] = 1 + sure % width
    return labels


def tag_examples(text: TaggedText) -> tuple[Examples, NDArray[np.int64]]:
    """The tagger's examples, and the key of each feature."""
    words = tagged_words(text)
    count = len(words.tokens)
    positions = np.repeat(np.arange(count, dtype=np.int32), TEMPLATE_COUNT)
    features, keys = number_features(positions, words.keys.ravel(), count, text.min_count)
    labels, importance = text.labels[words.tokens], np.ones(len(words.first_word) - 1)
    return Examples(features, labels, len(text.tags), words.first_word, importance), keys
