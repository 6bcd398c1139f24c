"""Examples for the neural scorer: text is typed again, and the decoder's doubts are kept."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.syllables import SYLLABLES
from qiaopin.data.text_files import read_lines
from qiaopin.decoder.decoder import MAX_PATHS, Decoder
from qiaopin.decoder.dispute import PATH_MARGIN, find_dispute
from qiaopin.decoder.lexicon import entries_of, entry_text
from qiaopin.decoder.model import Model
from qiaopin.ime.clauses import STYLES, Clause, clauses_of
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.training import Part
from qiaopin.lm.scorer.example import Example

_STYLE_SHARES = {"full": 0.8, "mixed": 0.12, "typo": 0.04, "initials": 0.04}
_WINDOWS = (18, 24, 30)  # around the one that typing uses; short ones train faster
_UNFINISHED_SHARE = 0.08  # of clauses, cut short as they are while being typed
_EASY_LEAD, _EASY_SHARE = 1.0, 0.3  # most clauses that the n-grams get by this lead are dropped
_LINES_PER_FILE = 40_000
_LONGEST_LINE = 400  # characters; longer ones are taken in parts
_LEAST_USAGE = 4e-7  # a character's uses for each word of running text
_PATIENCE = 2000  # clauses in a row without a dispute, before giving up


class ExampleSource:
    def __init__(self, model: Model, parts: Sequence[Part]) -> None:
        self._decoder = Decoder(model, spelling_table())
        self._lines: list[str] = []
        weights: list[float] = []
        for part in parts:
            samples = [_sample(read_lines(file)) for file in part.files]
            # By the root of its size, so that a part's large files do not drown its small ones.
            sizes = [sum(map(len, lines)) for lines in samples]
            scale = part.weight / max(sum(size**0.5 for size in sizes), 1)
            for lines, size in zip(samples, sizes, strict=True):
                self._lines += lines
                weights += [scale * len(line) / size**0.5 for line in lines]
        self._weights = list(accumulate(weights))

    def examples(self, seed: int) -> Iterator[Example]:
        """An endless stream, the same for the same seed."""
        chance = random.Random(seed)
        failures = 0
        while self._lines and failures < _PATIENCE:
            line = chance.choices(self._lines, cum_weights=self._weights)
            clauses = list(clauses_of(self._decoder.model, line))
            example = self._example(chance.choice(clauses), chance) if clauses else None
            failures = 0 if example else failures + 1
            if example:
                yield example
        raise QiaopinError(_("There is too little Chinese text to train on."))

    def _example(self, clause: Clause, chance: random.Random) -> Example | None:
        length = len(clause.text)
        if chance.random() < _UNFINISHED_SHARE:
            length = chance.randint(1, length)
        style = chance.choices(list(_STYLE_SHARES), list(_STYLE_SHARES.values()))[0]
        self._decoder.search(STYLES[style](clause.reading[:length], chance), clause.context)
        paths = self._decoder.paths(MAX_PATHS, PATH_MARGIN)
        if not paths or len(paths[0].text) != length:
            return None
        dispute = find_dispute(paths, clause.context, chance.choice(_WINDOWS))
        if dispute is None:
            return None
        question, rivals, choices = dispute
        costs = [path.cost - rivals[0].cost for path in rivals]
        errors = [sum(map(str.__ne__, path.text, clause.text)) for path in rivals]
        if not errors[0] and costs[1] > _EASY_LEAD and chance.random() > _EASY_SHARE:
            return None
        meant = "".join(
            clause.text[s.position - len(question.text) + length] for s in question.slots
        )
        return Example(question, meant, choices, costs, errors)


def _sample(lines: Iterator[str]) -> list[str]:
    chance = random.Random(0)
    kept: list[str] = []
    parts = (
        line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line), _LONGEST_LINE)
    )
    for seen, part in enumerate(parts):
        if seen < _LINES_PER_FILE:
            kept.append(part)
        elif (place := chance.randint(0, seen)) < _LINES_PER_FILE:
            kept[place] = part
    return kept


def homophones(model: Model) -> dict[str, dict[str, float]]:
    """Each syllable's characters and their frequencies, without the ones that are hardly used."""
    usage = np.bincount(
        model.words.symbols, np.repeat(10.0**-model.frequency_cost, np.diff(model.words.first))
    )
    table: dict[str, dict[str, float]] = {}
    for syllable in SYLLABLES:
        for entry in entries_of(model.lexicon, [syllable]):
            character = entry_text(model.lexicon, entry)
            if len(character) == 1 and usage[ord(character)] > _LEAST_USAGE:
                share = usage[ord(character)] * 10.0 ** -entry["cost"]
                table.setdefault(syllable, {})[character] = float(share)
    return table
