"""Language models, each trained on the same text and scored on the same other text."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.decoder.model import Model, load_model
from qiaopin.decoder.neural import load_neural_model
from qiaopin.ime.clauses import Clause, character_error, clauses_of
from qiaopin.ime.comparison.results import Failure, Outcome, Result, named
from qiaopin.ime.comparison.split import TextSplit
from qiaopin.ime.converter import Converter
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.neural.descent import Design
from qiaopin.lm.neural.training import train_neural
from qiaopin.lm.ngram.backoff import MAX_ORDER, WORD_MASK
from qiaopin.lm.ngram.character_hmm import train_character_hmm
from qiaopin.lm.ngram.counting import count_files, counts_by_order, trigrams_of
from qiaopin.lm.ngram.smoothing import SMOOTHINGS
from qiaopin.lm.ngram.table import ngram_costs
from qiaopin.lm.ngram.training import Part, Recipe, train_ngrams
from qiaopin.lm.ngram.vocabulary import MARKERS, UNKNOWN, build_cutter, cut, find_word
from qiaopin.lm.ngram.word_list import WordList, words_of_store

MAX_CLAUSES = 1000


class TypingComparison:
    """`store` gives the words and their readings. Models are kept in `folder`.

    Each model's lexicon is the training text's words and every single character.
    """

    def __init__(
        self, split: TextSplit, folder: Path, store: Path, progress: Progress = silent
    ) -> None:
        self._folder, self._progress, self._parts = folder, progress, [Part([split.train], 1.0)]
        clauses = clauses_of(load_model(store), split.test)
        self._clauses = [clause for clause in clauses if len("".join(clause.reading)) <= MAX_KEYS]
        self._clauses = self._clauses[:: 1 + len(self._clauses) // MAX_CLAUSES]
        if not self._clauses:
            raise QiaopinError(_("There is no Chinese text to test on."))
        self._word_list = _words_in(split.train, words_of_store(store), folder)
        words, _readings, costs = self._word_list
        text = "".join(f"{line}\n" for line in split.test)
        # The last word of each trigram: this leaves out empty sentences, as training does.
        self._test = trigrams_of(cut(build_cutter(words, costs), text)[0]) & WORD_MASK
        self._spellings = spelling_table(slips=False)

    def models(self, methods: Sequence[str], orders: Sequence[int]) -> Iterator[Outcome]:
        """Each smoothing is tried at each of `orders`."""
        warm_up = self._folder / "warm-up"  # so that no method's time includes compiling
        warm_up.write_text(self._clauses[0].text, encoding="utf-8")
        train_ngrams(warm_up, self._word_list, Recipe([Part([warm_up], 1.0)]))
        for method in methods:
            for order in orders if method in SMOOTHINGS else [2 if method == "hmm" else MAX_ORDER]:
                name = f"{method} {order}-gram" if method in SMOOTHINGS else method
                file, start = self._folder / f"{method}-{order}.sqlite", time.process_time()
                try:
                    self._train(file, method, order, named(self._progress, name))
                except QiaopinError as error:
                    yield Failure("lm", name, str(error))
                else:
                    yield self._scored(name, file, time.process_time() - start)

    def _train(self, file: Path, method: str, order: int, progress: Progress) -> None:
        recipe = Recipe(self._parts, order)
        if method == "neural":
            train_neural(file, self._word_list, recipe, Design(), progress)
        elif method == "hmm":
            train_character_hmm(file, self._word_list, recipe, progress)
        else:
            recipe = recipe._replace(smoothing=SMOOTHINGS[method])
            train_ngrams(file, self._word_list, recipe, progress)

    def _scored(self, name: str, file: Path, seconds: float) -> Result:
        model = load_model(file, cache=self._folder)  # so that its arrays go when it does
        neural, words = load_neural_model(file, model), self._test_words(model)
        costs = ngram_costs(model.ngrams, trigrams_of(words), MAX_ORDER)
        total = (neural.mixed_costs(words, costs) if neural else costs).sum(dtype=float)
        texts = self._word_list.words
        characters = sum(len(texts[w]) if w >= len(MARKERS) else 1 for w in self._test.tolist())
        converter = Converter(Decoder(model, self._spellings), neural)

        def convert(clause: Clause) -> str:
            conversion = converter.convert("".join(clause.reading), clause.context)
            return next(conversion.candidates()).text

        convert(self._clauses[-1])
        start = time.process_time()
        error = character_error(self._clauses, convert)
        typed = sum(len(clause.text) for clause in self._clauses)
        speed = typed / max(time.process_time() - start, 1e-6)
        measures = 10 ** (total / characters), 100 * error
        return Result("lm", name, measures, seconds, speed, file.stat().st_size)

    def _test_words(self, model: Model) -> NDArray[np.int32]:
        """In the model's own ids, cut alike for all models. One of characters spells each word."""
        spelt = {marker: [marker] for marker in range(len(MARKERS))}
        for word in set(self._test.tolist()) - set(spelt):
            text = self._word_list.words[word]
            own = find_word(model.cutter, text)
            spelt[word] = [own] if own else [find_word(model.cutter, c) or UNKNOWN for c in text]
        return np.array([own for word in self._test.tolist() for own in spelt[word]], np.int32)


def _words_in(file: Path, word_list: WordList, folder: Path) -> WordList:
    words, readings, costs = word_list
    [unigrams] = counts_by_order(count_files([file], build_cutter(words, costs), folder), 1)
    is_kept = np.array([len(word) == 1 for word in words])
    is_kept[: len(MARKERS)] = is_kept[unigrams.ngrams] = True
    kept = [words[word] for word in np.flatnonzero(is_kept).tolist()]
    return WordList(kept, {text: readings[text] for text in kept[len(MARKERS) :]}, costs[is_kept])
