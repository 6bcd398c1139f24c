"""Counting the n-grams of text files, in bounded memory and resumably."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays, cached_arrays
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.data.text_files import read_lines
from qiaopin.lm.ngram.backoff import MAX_ORDER, WORD_BITS, Ngrams, last_words, run_starts
from qiaopin.lm.ngram.vocabulary import END, START, Cutter, cut

CHUNK_CHARACTERS = 8_000_000
MAX_DISTINCT = 30_000_000  # trigrams held at once, 16 bytes each; past it the rarest are dropped


class Counts(NamedTuple):
    ngrams: Ngrams  # sorted and distinct
    times: NDArray[np.int64]


def tally(ngrams: Ngrams, count: NDArray[np.int64] | None = None) -> Counts:
    """Add up equal n-grams. Each counts once unless `count` says otherwise."""
    if count is None:
        ordered = np.sort(ngrams)
        starts = run_starts(ordered)
        return Counts(ordered[starts], np.diff(starts, append=len(ordered)))
    order = np.argsort(ngrams, kind="stable")  # merges sorted runs in linear time
    ordered = ngrams[order]
    starts = run_starts(ordered)
    return Counts(ordered[starts], np.add.reduceat(count[order], starts))


def trigrams_of(words: NDArray[np.int32]) -> Ngrams:
    """Each word with the two before it. A sentence starts after two STARTs and ends with END."""
    current = words.astype(np.int64)
    previous = np.concatenate([[START], current])[:-1]
    previous[previous == END] = START
    earlier = np.concatenate([[START], previous])[:-1]
    earlier[previous == START] = START
    trigrams: Ngrams = (earlier << WORD_BITS | previous) << WORD_BITS | current
    return np.compress((previous != START) | (current != END), trigrams)


def counts_by_order(trigrams: Counts, order: int) -> list[Counts]:
    """The counts of each order from 1 up. A sentence's first word is in no trigram."""
    lower = [
        tally(last_words(trigrams.ngrams, size), trigrams.times) for size in range(1, MAX_ORDER)
    ]
    full = trigrams.ngrams >> WORD_BITS != START << WORD_BITS | START
    return [*lower, Counts(trigrams.ngrams[full], trigrams.times[full])][:order]


def chunks_of(lines: Iterable[str]) -> Iterator[str]:
    chunk: list[str] = []
    size = 0
    for line in lines:
        for start in range(0, len(line), CHUNK_CHARACTERS):
            chunk.append(line[start : start + CHUNK_CHARACTERS])
            size += len(chunk[-1])
            if size >= CHUNK_CHARACTERS:
                yield "\n".join([*chunk, ""])
                chunk, size = [], 0
    if chunk:
        yield "\n".join([*chunk, ""])


def count_files(
    files: Sequence[Path], cutter: Cutter, checkpoints: Path, progress: Progress = silent
) -> Counts:
    """The trigrams of `files`. A chunk that was counted into `checkpoints` is not counted again."""
    vocabulary = hashlib.sha256(cutter.word.tobytes() + cutter.cost.tobytes()).hexdigest()
    total = Counts(np.empty(0, np.int64), np.empty(0, np.int64))
    characters = 0
    for chunk in chunks_of(line for file in files for line in read_lines(file)):

        def count_chunk(chunk: str = chunk) -> Arrays:
            return tally(trigrams_of(cut(cutter, chunk)[0]))._asdict()

        name = hashlib.sha256(chunk.encode("utf-8", "surrogatepass")).hexdigest()
        counts = Counts(**cached_arrays(checkpoints / name, vocabulary, count_chunk))
        if len(counts.ngrams):
            total = _bounded(tally(*map(np.concatenate, zip(total, counts, strict=True))))
        characters += len(chunk)
        progress(_("Counting characters"), characters, 0)
    return total


def _bounded(counts: Counts) -> Counts:
    if len(counts.times) <= MAX_DISTINCT:
        return counts
    kept = counts.times > np.partition(counts.times, -MAX_DISTINCT)[-MAX_DISTINCT]
    return Counts(counts.ngrams[kept], counts.times[kept])
