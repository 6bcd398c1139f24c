"""Loads a model file into a segmenter and a tagger."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.array_files import Arrays
from qiaopin.decoder.text.segmenter import ChainSegmenter, Segmenter
from qiaopin.decoder.text.tagger import ChainTagger, Tagger
from qiaopin.decoder.text.user_words import KnownWords
from qiaopin.lm.sequence.string_table import Symbols
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.model_files import SHIPPED_TAGGER, load_arrays, not_a_model, prepared


class LoadedModel(NamedTuple):
    characters: Symbols
    lexicon: KnownWords
    segmenter: Segmenter
    tagger: Tagger


@cache
def shipped_model() -> LoadedModel:
    return _assemble(prepared(SHIPPED_TAGGER, _prepare))


def load_model(file: Path, segmenter: str | None = None) -> LoadedModel:
    """`segmenter` names another than the model's own, which then uses the model's word counts."""
    from qiaopin.decoder.text.methods import choose_decoders  # the shipped model starts without

    stored = load_arrays(file)
    try:
        model = TextModel.from_arrays(stored)
        decoding = _for_decoding(model)
        chosen, tagger = choose_decoders(model, stored, decoding, segmenter)
    except (KeyError, IndexError, ValueError, TypeError) as error:
        raise not_a_model(file) from error
    return _assemble(decoding)._replace(segmenter=chosen, tagger=tagger)


def ready(model: TextModel) -> LoadedModel:
    """A model that was just trained, with no file in between."""
    return _assemble(_for_decoding(model))


def _prepare(arrays: Arrays) -> Arrays:
    return _for_decoding(TextModel.from_arrays(arrays))


def _for_decoding(model: TextModel) -> Arrays:
    return {
        "characters": model.vocabulary.characters,
        "word_classes": model.vocabulary.word_classes,
        **ChainSegmenter.prepare(model),
        **ChainTagger.prepare(model),
    }


def _assemble(arrays: Arrays) -> LoadedModel:
    lexicon = KnownWords(arrays["entries"], arrays["word_classes"])
    return LoadedModel(arrays["characters"], lexicon, ChainSegmenter(arrays), ChainTagger(arrays))
