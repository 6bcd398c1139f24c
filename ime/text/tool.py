"""The text tool that the panels, the commands and the Python functions share."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.text.models import LoadedModel, load_model, shipped_model
from qiaopin.decoder.text.reader import shipped_reader
from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.decoder.text.user_words import UserWords
from qiaopin.ime.text.own_words import stored_words
from qiaopin.ime.text.passages import MAX_PASSAGE, passages
from qiaopin.ime.text.tokens import NO_CONFIDENCE, NO_PINYIN, Analysis, Depth, Token, words_of
from qiaopin.lm.sequence.string_table import Strings, Symbols, code_points
from qiaopin.lm.tagging.tag_set import TAGS
from qiaopin.lm.tagging.units import plain_forms


class TextTool:
    """Safe to share between threads. Each line is analysed apart from the others.

    `model` is a file from `qiaopin train tagger`. `user_words` is asked before each passage, so
    that changes show at once; by default it gives those of the user's dictionary.
    """

    def __init__(
        self,
        model: Path | str | LoadedModel | None = None,
        user_words: Callable[[], UserWords | None] = stored_words,
    ) -> None:
        if not isinstance(model, LoadedModel):
            model = load_model(Path(model)) if model else shipped_model()
        self.model = model
        self._user_words = user_words
        # The rules for readings speak of the shipped tags.
        self._has_shipped_tags = set(model.tagger.tags) == set(TAGS)

    def segment(self, text: str) -> list[str]:
        """The tokens' texts, which join to give `text`."""
        if len(_checked(text)) <= MAX_PASSAGE:
            return self._words(text)
        words = []
        for passage in passages(text):
            words += self._words(passage)
        return words

    def tag(self, text: str) -> list[Token]:
        return self.tokens(text, Depth.TAGS)

    def annotate(self, text: str) -> list[Token]:
        return self.tokens(text, Depth.PINYIN)

    def tokens(self, text: str, depth: Depth, *, confidence: bool = False) -> list[Token]:
        if len(_checked(text)) <= MAX_PASSAGE:
            return self.analyse(text, depth, confidence=confidence).tokens()
        tokens, offset = [], 0
        for passage in passages(text):
            tokens += self.analyse(passage, depth, confidence=confidence).tokens(offset)
            offset += len(passage)
        return tokens

    def analyse(self, passage: str, depth: Depth, *, confidence: bool = False) -> Analysis:
        """The work on one of `passages`. Nearly all of it leaves other threads free to run."""
        codes, own = code_points(passage), self._user_words()
        plain = plain_forms(codes, self.model.characters)
        ends = self._cut(plain, own)
        chances = self._span_chances(plain, ends) if confidence else NO_CONFIDENCE
        if depth == Depth.WORDS:
            return Analysis(codes, plain, ends, confidence=chances)
        tagger = self.model.tagger
        tags, labels = tagger.tags, tagger.label(plain, ends)
        if confidence:
            chances *= tagger.label_chances(plain, ends, labels)
        entries = None
        if own:
            entries = own.entries(plain, ends)
            is_tagged = own.tag_places[entries] >= 0
            labels[is_tagged] = len(tags) + own.tag_places[entries[is_tagged]]
            tags += own.tags
            if confidence:
                chances[is_tagged] = 1
        analysis = Analysis(codes, plain, ends, tags, labels, NO_PINYIN, chances)
        if depth == Depth.TAGS:
            return analysis
        pinyin = self._pinyin(analysis, own, entries)
        return Analysis(codes, plain, ends, tags, labels, pinyin, chances)

    def _words(self, passage: str) -> list[str]:
        codes = code_points(passage)
        plain = plain_forms(codes, self.model.characters)
        return words_of(codes, self._cut(plain, self._user_words()))

    def _cut(self, plain: Symbols, own: UserWords | None) -> Offsets:
        segmenter = self.model.segmenter
        return own.cut(plain, segmenter, self.model.lexicon) if own else segmenter.cut(plain)

    def _span_chances(self, plain: Symbols, ends: Offsets) -> NDArray[np.float64]:
        """A span is as sure as the least sure of the choices to cut at its ends and not within."""
        cut = self.model.segmenter.cut_chances(plain)
        agreeing = 1 - cut
        agreeing[ends], agreeing[0] = cut[ends], 1
        starts = np.concatenate(([0], ends))[:-1]
        return np.minimum(np.minimum.reduceat(agreeing, starts), agreeing[ends]).clip(0, 1)

    def _pinyin(
        self,
        analysis: Analysis,
        own: UserWords | None,
        entries: NDArray[np.int64] | None,
    ) -> Strings:
        reader = shipped_reader()
        codes, plain, ends, tags, labels, *_rest = analysis
        if not self._has_shipped_tags:
            tags, labels = shipped_model().tagger.tags, shipped_model().tagger.label(plain, ends)
        sounds = reader.sounds(codes, plain, ends, labels, tags)
        if own and entries is not None:
            reader.impose(own, entries, codes, ends, sounds)
        return reader.pinyin(sounds, ends)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return text


@cache
def default_tool() -> TextTool:
    return TextTool()


def segment(text: str) -> list[str]:
    """The words of `text`, with its punctuation and whitespace: they join to give it back."""
    return default_tool().segment(text)


def tag(text: str) -> list[Token]:
    """The tokens of `text`, each with its offsets and tag."""
    return default_tool().tokens(text, Depth.TAGS)


def annotate(text: str) -> list[Token]:
    """The tokens of `text`, each with its offsets, tag and toned pinyin."""
    return default_tool().tokens(text, Depth.PINYIN)
