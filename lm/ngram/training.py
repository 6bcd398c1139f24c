"""From text files and ARPA models to a typing model's store."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import WordRow, read_blocks, write_store
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.ngram.arpa import is_arpa, read_arpa, write_arpa
from qiaopin.lm.ngram.backoff import (
    MAX_ORDER,
    NEVER,
    WORD_BITS,
    WORD_MASK,
    BackoffModel,
    cost_of,
)
from qiaopin.lm.ngram.blocks import from_blocks, to_blocks
from qiaopin.lm.ngram.counting import Counts, count_files, counts_by_order
from qiaopin.lm.ngram.kneser_ney import kneser_ney
from qiaopin.lm.ngram.mixing import Source, mix, prune, word_frequencies
from qiaopin.lm.ngram.table import pack_model, unpack_model
from qiaopin.lm.ngram.vocabulary import MARKERS, START, build_cutter
from qiaopin.lm.ngram.word_list import WordList, words_of_store

Smoothing = Callable[[list[Counts], int], BackoffModel]  # counts by order, vocabulary size

_WORST_UNIGRAM_COST = 9.5  # so that the rarest character still wins when nothing else fits


class Part(NamedTuple):
    """Files with a share of the model. Its text files are counted together."""

    files: Sequence[Path]
    weight: float


class Recipe(NamedTuple):
    parts: Sequence[Part]
    order: int = MAX_ORDER
    smoothing: Smoothing = kneser_ney
    max_ngrams: int = 10_000_000


def train_ngrams(
    output: Path, word_list: WordList, recipe: Recipe, progress: Progress = silent
) -> None:
    """Write the store `output`. A run that is cut short resumes from the folder beside it."""
    checkpoints = output.with_name(output.name + ".counts")
    checkpoints.mkdir(exist_ok=True)
    sources = load_sources(word_list, recipe, checkpoints, progress)
    progress(_("Mixing, pruning and saving"), 0, 3)
    model = mix(sources, word_list.words) if len(sources) > 1 else sources[0].model
    progress(_("Mixing, pruning and saving"), 1, 3)
    model = prune(model, recipe.max_ngrams)
    progress(_("Mixing, pruning and saving"), 2, 3)
    save_model(output, word_list, model)
    progress(_("Mixing, pruning and saving"), 3, 3)
    shutil.rmtree(checkpoints)


def load_sources(
    word_list: WordList, recipe: Recipe, checkpoints: Path, progress: Progress = silent
) -> list[Source]:
    words, _readings, costs = word_list
    sources = []
    parts = [single for part in recipe.parts for single in _by_kind(part)]
    published = [part for part in parts if is_arpa(part.files[0])]
    for done, part in enumerate(published):
        progress(_("Reading ARPA models"), done, len(published))
        model = read_arpa(part.files[0], words)[: recipe.order]
        known = model[0].cost < NEVER - 1
        known[START] = True
        sources.append(Source(model, known, part.weight))
    if sources:
        # Text is cut as the first published model would cut it, so that their n-grams meet.
        costs = np.minimum(cost_of(word_frequencies(sources[0].model)), costs)
    cutter = build_cutter(words, costs)
    for part in parts:
        if part in published:
            continue
        counts = counts_by_order(
            count_files(part.files, cutter, checkpoints, progress), recipe.order
        )
        known = np.zeros(len(words), np.bool_)
        known[counts[0].ngrams] = known[START] = True
        if not known[len(MARKERS) :].any():
            raise QiaopinError(_("There is no Chinese text in {file}.").format(file=part.files[0]))
        sources.append(Source(recipe.smoothing(counts, len(words)), known, part.weight))
    return sources


def _by_kind(part: Part) -> list[Part]:
    """Each ARPA model alone and the text together, with equal shares."""
    text = [file for file in part.files if not is_arpa(file)]
    groups = [[file] for file in part.files if is_arpa(file)] + ([text] if text else [])
    return [Part(files, part.weight / len(groups)) for files in groups]


def export_arpa(store: Path, output: Path) -> None:
    table, _frequency_cost = from_blocks(read_blocks(store))
    write_arpa(output, unpack_model(table), words_of_store(store).words)


def save_model(output: Path, word_list: WordList, model: BackoffModel) -> None:
    frequency_cost = np.minimum(cost_of(word_frequencies(model)), _WORST_UNIGRAM_COST)
    # Common words get small ids, which shrinks the gaps that the store holds.
    ranked = np.argsort(frequency_cost[len(MARKERS) :], kind="stable") + len(MARKERS)
    old_ids = np.concatenate([np.arange(len(MARKERS)), ranked])
    new_ids = np.argsort(old_ids)
    renumbered = []
    for order, level in enumerate(model, 1):
        shifts = range(0, WORD_BITS * order, WORD_BITS)
        ngrams = np.sum([new_ids[level.ngrams >> s & WORD_MASK] << s for s in shifts], axis=0)
        renumbered.append(level._replace(ngrams=ngrams).only(np.argsort(ngrams)))
    unigram = renumbered[0].cost[len(MARKERS) :]
    np.minimum(unigram, _WORST_UNIGRAM_COST, out=unigram)
    rows = [
        WordRow(number, text, reading, cost)
        for number, text in zip(new_ids.tolist(), word_list.words, strict=True)
        for reading, cost in word_list.readings.get(text, {"": 0.0}).items()
    ]
    rows.sort(key=lambda row: row.reading)
    write_store(output, rows, to_blocks(pack_model(renumbered), frequency_cost[old_ids]))
