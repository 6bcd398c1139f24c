"""The decoders that go with each method."""

from qiaopin.data.array_files import Arrays
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.decoder.text.matching import SEARCHES, WordSegmenter
from qiaopin.decoder.text.scored import hmm_segmenter, kernel_decoders, memm_decoders
from qiaopin.decoder.text.segmenter import ChainSegmenter, Segmenter
from qiaopin.decoder.text.tagger import ChainTagger, Tagger
from qiaopin.lm.tagging.methods import KERNEL_METHODS
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.word_counts import WordCounts

COUNTING_METHODS = (*SEARCHES, "hmm")  # the segmenters that learn from word counts alone


def counting_segmenter(method: str, counted: WordCounts) -> Segmenter:
    return hmm_segmenter(counted) if method == "hmm" else WordSegmenter(counted, SEARCHES[method])


def choose_decoders(
    model: TextModel, stored: Arrays, decoding: Arrays, method: str | None
) -> tuple[Segmenter, Tagger]:
    """`stored` is the model's file, and `decoding` what the chain decoders make of its weights."""
    segmenter, tagger = _own_decoders(model, stored, decoding)
    if method is None or method == model.method:
        return segmenter, tagger
    if method not in COUNTING_METHODS:
        message = _("This model was trained by {trained}, so it cannot segment by {method}.")
        raise QiaopinError(message.format(trained=model.method, method=method))
    return counting_segmenter(method, WordCounts.from_arrays(stored)), tagger


def _own_decoders(model: TextModel, stored: Arrays, decoding: Arrays) -> tuple[Segmenter, Tagger]:
    if model.method == "memm":
        return memm_decoders(decoding)
    if model.method in KERNEL_METHODS:
        return kernel_decoders(KERNEL_METHODS[model.method], model, stored, decoding)
    if model.method == "hmm":
        return hmm_segmenter(WordCounts.from_arrays(stored)), ChainTagger(decoding)
    return ChainSegmenter(decoding), ChainTagger(decoding)
