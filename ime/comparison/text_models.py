"""Segmenters and taggers, each trained on the same sentences and scored on the same others."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.progress import Progress, silent
from qiaopin.data.treebanks import Sentence
from qiaopin.decoder.text.methods import COUNTING_METHODS, counting_segmenter
from qiaopin.decoder.text.models import LoadedModel, load_model, shipped_model
from qiaopin.ime.comparison.results import Failure, Outcome, Result, named
from qiaopin.ime.comparison.split import TaggedSplit, text_of
from qiaopin.ime.text.tool import TextTool
from qiaopin.lm.tagging.methods import KERNEL_METHODS, count_words, train_by
from qiaopin.lm.tagging.model_files import save_arrays
from qiaopin.lm.tagging.training import shipped_lexicon
from qiaopin.lm.tagging.vocabulary import Vocabulary

_TIMING_SECONDS = 0.2


class TextComparison:
    """Models are kept in `folder`. Kernel SVMs see only `kernel_sentences`, evenly spaced."""

    def __init__(
        self,
        split: TaggedSplit,
        folder: Path,
        kernel_sentences: int,
        progress: Progress = silent,
        lexicon: Vocabulary | None = None,
    ) -> None:
        self._split, self._folder, self._progress = split, folder, progress
        self._kernel_sentences, self._given_lexicon = kernel_sentences, lexicon
        self._text = "\n".join(map(text_of, split.test))
        self._seconds: dict[str, float] = {}

    @cached_property
    def _lexicon(self) -> Vocabulary:
        return self._given_lexicon or shipped_lexicon()

    def segmenters(self, methods: Sequence[str]) -> Iterator[Outcome]:
        for method in methods:
            if method in COUNTING_METHODS:
                model, seconds, file = self._counted(method)
            else:
                model, seconds, file = self._trained(method, self._split.train)
            tool = TextTool(model, lambda: None)
            found = [[(word, "") for word in tool.segment(text)] for text in self._lines]
            measures, size = (f1(self._split.test, found, with_tags=False),), file.stat().st_size
            yield Result("segmenter", method, measures, seconds, self._speed(tool.segment), size)

    def taggers(self, methods: Sequence[str]) -> Iterator[Outcome]:
        for method in methods:
            name, sentences = method, self._split.train
            if method in KERNEL_METHODS and len(sentences) > (count := self._kernel_sentences):
                sentences = [sentences[place * len(sentences) // count] for place in range(count)]
                name = f"{method}, {count} sentences"
            try:
                model, seconds, file = self._trained(method, sentences)
            except QiaopinError as error:
                yield Failure("tagger", name, str(error))
                continue
            tool = TextTool(model, lambda: None)
            found: list[Sentence] = [[]]
            for token in tool.tag(self._text):
                if token.text == "\n":
                    found.append([])
                else:
                    found[-1].append((token.text, token.tag or ""))
            measures = tuple(f1(self._split.test, found, with_tags=tags) for tags in (False, True))
            size = file.stat().st_size
            yield Result("tagger", name, measures, seconds, self._speed(tool.tag), size)

    @property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def _counted(self, method: str) -> tuple[LoadedModel, float, Path]:
        counting_segmenter(method, count_words(self._split.train[:1], self._lexicon))  # compiles
        start, file = time.process_time(), self._folder / "counts"
        counted = count_words(self._split.train, self._lexicon)
        segmenter, seconds = counting_segmenter(method, counted), time.process_time() - start
        save_arrays(file, counted.to_arrays())
        return shipped_model()._replace(segmenter=segmenter), seconds, file

    def _trained(self, method: str, sentences: list[Sentence]) -> tuple[LoadedModel, float, Path]:
        file, lexicon = self._folder / method, self._lexicon
        if method not in self._seconds:
            unknown = lexicon.word_classes[:1]
            no_words = Vocabulary(lexicon.characters, [], unknown, unknown)
            train_by(method, sentences[:10], silent, no_words)
            start = time.process_time()  # now that the method's code is compiled
            arrays = train_by(method, sentences, named(self._progress, method), lexicon)
            self._seconds[method] = time.process_time() - start
            save_arrays(file, arrays)
        return load_model(file), self._seconds[method], file

    def _speed(self, run: Callable[[str], object]) -> float:
        start, characters = time.process_time(), 0
        while (seconds := time.process_time() - start) < _TIMING_SECONDS:
            run(self._text)
            characters += len(self._text)
        return characters / seconds


def f1(gold: Sequence[Sentence], found: Sequence[Sentence], *, with_tags: bool) -> float:
    """In percent. A word is right if its span is, and `with_tags`, its tag too."""

    def spans(sentence: Sentence) -> set[tuple[tuple[int, int], str]]:
        ends = accumulate((len("".join(word.split())) for word, _tag in sentence), initial=0)
        tags = (tag if with_tags else "" for _word, tag in sentence)
        return set(zip(pairwise(ends), tags, strict=True))

    pairs = list(zip(gold, found, strict=True))
    right = sum(len(spans(one) & spans(other)) for one, other in pairs)
    return 200 * right / sum(len(one) + len(other) for one, other in pairs)
