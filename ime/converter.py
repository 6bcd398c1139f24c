"""Conversion: the candidates for some keys after some context. It keeps no typing state."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from qiaopin.data.syllables import SYLLABLES
from qiaopin.decoder.decoder import MAX_PATHS, Decoder, Path
from qiaopin.decoder.dispute import PATH_MARGIN
from qiaopin.decoder.rescoring import Rescorer
from qiaopin.decoder.spelling_table import Kind
from qiaopin.decoder.syllable_graph import SEPARATOR, column_offset
from qiaopin.ime.candidates import Candidate, Word

_SENTENCES = 3  # at most, ahead of the words that correct a sentence's start
_SENTENCE_MARGIN = 1.2
_SPELT_FIELDS = ["syllable", "column", "kind"]


class Spelt(NamedTuple):
    """How the keys `[start, end)` were read. They include the separators after them."""

    start: int
    end: int
    syllable: str  # empty for a literal
    kind: Kind


class Conversion:
    def __init__(self, decoder: Decoder, keys: str, context: str, paths: list[Path]) -> None:
        self._decoder = decoder
        self.keys = keys
        self.context = context
        self.paths = paths  # best first

    def candidates(self) -> Iterator[Candidate]:
        """Whole sentences, then words for the start of the keys; made as they are asked for.

        The first covers all the keys, and no text comes twice.
        """
        seen = set()
        for path in self.paths[:_SENTENCES]:
            if path.cost <= self.paths[0].cost + _SENTENCE_MARGIN:
                seen.add(path.text)
                yield Candidate(path.text, len(self.keys), partial(self.words, path))
        if not self.paths:
            yield Candidate(self.keys, len(self.keys))
            return
        self._decoder.search(self.keys, self.context)
        for text, reading, end in self._decoder.leading_words(self.paths[0]):
            if text not in seen:
                seen.add(text)
                end = self._past_separators(end)
                yield Candidate(text, end, partial(tuple, [Word(text, reading, 0, end)]))
                self._decoder.search(self.keys, self.context)  # it may have served others since

    def spelt(self, path: Path | None = None) -> list[Spelt]:
        """The keys as `path` cuts them; by default, as the best path does."""
        if not self.paths:
            return [Spelt(0, len(self.keys), "", Kind.LITERAL)]
        parts, start = [], 0
        for syllable, column, kind in (path or self.paths[0]).pieces[_SPELT_FIELDS].tolist():
            end = self._past_separators(column_offset(column))
            parts.append(
                Spelt(start, end, SYLLABLES[syllable] if syllable >= 0 else "", Kind(kind))
            )
            start = end
        return parts

    def words(self, path: Path) -> tuple[Word, ...]:
        spans = path.pieces[["text_start", "text_end"]].tolist()
        parts: dict[tuple[int, int], list[Spelt]] = {}
        for span, part in zip(spans, self.spelt(path), strict=True):
            parts.setdefault(span, []).append(part)
        origin = spans[0][0]
        return tuple(
            Word(
                path.text[start - origin : end - origin],
                tuple(part.syllable for part in own if part.syllable),
                own[0].start,
                own[-1].end,
            )
            for (start, end), own in parts.items()
        )

    def _past_separators(self, end: int) -> int:
        while self.keys.startswith(SEPARATOR, end):
            end += 1
        return end


class Converter:
    def __init__(self, decoder: Decoder, rescorer: Rescorer | None = None) -> None:
        self.decoder = decoder
        self.rescorer = rescorer

    def convert(self, keys: str, context: str = "") -> Conversion:
        """At most MAX_KEYS keys. Letters are lower case where they are pinyin; `ü` is `v`."""
        decoder = self.decoder
        decoder.search(keys, context)
        if self.rescorer is None:
            paths = decoder.paths(_SENTENCES, _SENTENCE_MARGIN)
        else:
            paths = self.rescorer.rescore(decoder, decoder.paths(MAX_PATHS, PATH_MARGIN), context)
        return Conversion(decoder, keys, context, decoder.uncorrected(paths))
