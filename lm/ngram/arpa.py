"""ARPA files: the standard text form of back-off models, and open-gram's dialect of it."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import read_lines
from qiaopin.lm.ngram.backoff import (
    MAX_ORDER,
    NEVER,
    WORD_BITS,
    WORD_MASK,
    BackoffModel,
    Level,
    cost_of,
    find,
    history_of,
    probability_of,
    run_starts,
)
from qiaopin.lm.ngram.vocabulary import END, START

# `\2-grams:` is standard. open-gram's `\2-gram\COUNT` puts linear probabilities after the words.
_SECTION = re.compile(r"\\(\d+)-gram(s:|\\\d+)", re.IGNORECASE)
# Models without sentence markers have these in their place.
_AS_HISTORY = {"。": START}
_AS_LAST_WORD = {"。": END, "？": END, "！": END}


def is_arpa(file: Path) -> bool:
    return ".arpa" in [suffix.lower() for suffix in file.suffixes]


def read_arpa(file: Path, words: Sequence[str]) -> BackoffModel:
    """The n-grams up to trigrams whose words are all in `words`. Other unigrams cost NEVER."""
    ids = {word: number for number, word in enumerate(words)}
    history_ids, last_ids = ids | _AS_HISTORY, ids | _AS_LAST_WORD
    columns = [(array("q"), array("f"), array("f")) for _order in range(MAX_ORDER)]

    def add(history: list[str], last: int | None, cost: float, backoff: float) -> None:
        if last is None:
            return
        ngram = 0
        for word in history:
            number = history_ids.get(word)
            if number is None:
                return
            ngram = ngram << WORD_BITS | number
        ngrams, costs, backoffs = columns[len(history)]
        ngrams.append(ngram << WORD_BITS | last)
        costs.append(cost)
        backoffs.append(backoff)

    for (*history, last), cost, backoff in _rows(file):
        add(history, last_ids.get(last), cost, 0.0 if last in _AS_LAST_WORD else backoff)
        if not history and last in _AS_HISTORY:
            add([], _AS_HISTORY[last], NEVER, backoff)
    if not columns[0][0]:
        raise QiaopinError(_("{file} holds no ARPA n-grams of known words.").format(file=file))
    for number in range(len(words)):
        add([], number, NEVER, 0.0)
    model: BackoffModel = []
    for column in columns:
        level = Level(*map(np.asarray, column))
        if model:
            has_history = find(model[-1].ngrams, history_of(level.ngrams))[1]
            level = level.only(has_history)
        if not len(level.ngrams):
            break
        model.append(_merged(level))
    return model


def _merged(level: Level) -> Level:
    order = np.argsort(level.ngrams)
    starts = run_starts(level.ngrams[order])
    return Level(
        level.ngrams[order][starts],
        cost_of(np.add.reduceat(probability_of(level.cost[order]), starts)),
        np.add.reduceat(level.backoff[order], starts),
    )


def _rows(file: Path) -> Iterator[tuple[list[str], float, float]]:
    order, linear = 0, False
    for number, line in enumerate(read_lines(file), 1):
        fields = line.split()
        if fields and fields[0].startswith("\\"):
            section = _SECTION.fullmatch(fields[0])
            order, linear = (int(section[1]), section[2][0] == "\\") if section else (0, False)
        elif fields and 0 < order <= MAX_ORDER:
            try:
                if linear:
                    words, values = fields[:order], [math.log10(float(n)) for n in fields[order:]]
                else:
                    words, values = fields[1 : order + 1], [float(fields[0])]
                    values += map(float, fields[order + 1 :])
                if len(words) != order or not 0 < len(values) <= 2 or math.isnan(sum(values)):
                    raise ValueError(line)
            except ValueError:
                message = _("{file}:{line}: expected a probability and {order} words.")
                raise QiaopinError(message.format(file=file, line=number, order=order)) from None
            yield words, min(-values[0], NEVER), -sum(values[1:])


def write_arpa(file: Path, model: BackoffModel, words: Sequence[str]) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("\\data\\\n")
        for order, level in enumerate(model, 1):
            stream.write(f"ngram {order}={len(level.ngrams)}\n")
        for order, level in enumerate(model, 1):
            stream.write(f"\n\\{order}-grams:\n")
            shifts = range(WORD_BITS * (order - 1), -1, -WORD_BITS)
            for ngram, cost, backoff in zip(*(values.data for values in level), strict=True):
                text = " ".join([words[ngram >> shift & WORD_MASK] for shift in shifts])
                tail = f"\t{-backoff:.4f}" if backoff else ""
                stream.write(f"{-cost:.4f}\t{text}{tail}\n")
        stream.write("\n\\end\\\n")
