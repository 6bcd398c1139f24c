"""Training a segmenter and a tagger by any method."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from qiaopin.data.array_files import Arrays
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.data.treebanks import Sentence
from qiaopin.lm.sequence.crf import train_crf
from qiaopin.lm.sequence.maxent import train_by_scaling, train_maxent, train_memm
from qiaopin.lm.sequence.svm import KERNELS, train_kernel_svm, train_linear_svm
from qiaopin.lm.tagging.boundary_features import LABEL_COUNT
from qiaopin.lm.tagging.hmm_tagger import train_hmm_tagger
from qiaopin.lm.tagging.model import TextModel, Weights
from qiaopin.lm.tagging.training import (
    TaggedText,
    Trainer,
    boundary_examples,
    shipped_lexicon,
    tag_examples,
    tagged_text,
    tagged_words,
    train_model,
)
from qiaopin.lm.tagging.vocabulary import Vocabulary
from qiaopin.lm.tagging.word_counts import WordCounts

_TRAINERS: dict[str, Trainer] = {
    "maxent-gis": partial(train_by_scaling, improved=False),
    "maxent-iis": partial(train_by_scaling, improved=True),
    "maxent": train_maxent,
    "memm": train_memm,
    "svm": train_linear_svm,
    "crf": train_crf,
}
KERNEL_METHODS = {f"svm-{kernel}": kernel for kernel in KERNELS}


def train_by(
    method: str,
    sentences: Sequence[Sentence],
    progress: Progress = silent,
    lexicon: Vocabulary | None = None,
) -> Arrays:
    """A model file's arrays. Each holds word counts too, for the segmenters that need them."""
    lexicon = lexicon or shipped_lexicon()
    if trainer := _TRAINERS.get(method):
        model = train_model(sentences, progress, method=method, trainer=trainer, lexicon=lexicon)
        arrays = model.to_arrays()
    else:
        progress(_("Finding features"), 0, 0)
        text = tagged_text(sentences, lexicon)
        arrays = _hmm(text) if method == "hmm" else _kernel_svms(method, text, progress)
    return arrays | count_words(sentences, lexicon).to_arrays()


def count_words(sentences: Sequence[Sentence], lexicon: Vocabulary) -> WordCounts:
    counts = Counter(word for sentence in sentences for word, _tag in sentence)
    return WordCounts.of(counts, lexicon.characters)


def _hmm(text: TaggedText) -> Arrays:
    words = tagged_words(text)
    tagging = train_hmm_tagger(words, text.labels[words.tokens], len(text.tags))
    return _without_weights("hmm", text)._replace(tagging=tagging).to_arrays()


def _kernel_svms(method: str, text: TaggedText, progress: Progress) -> Arrays:
    arrays = _without_weights(method, text).to_arrays()
    for name, examples_of in ("boundary_svm", boundary_examples), ("tag_svm", tag_examples):
        examples, arrays[f"{name}_keys"] = examples_of(text)
        arrays |= train_kernel_svm(examples, KERNEL_METHODS[method], progress).to_arrays(name)
    return arrays


def _without_weights(method: str, text: TaggedText) -> TextModel:
    boundaries, tagging = (
        Weights(np.zeros(0, np.int64), np.zeros((0, width), np.int16), np.zeros((width, width)))
        for width in (LABEL_COUNT, len(text.tags))
    )
    no_sure_labels = np.zeros_like(text.vocabulary.word_classes)
    return TextModel(method, text.tags, text.vocabulary, boundaries, tagging, no_sure_labels)
