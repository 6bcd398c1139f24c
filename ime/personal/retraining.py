"""Retraining: new words and style from the user's documents, tried on a part that is held out."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.data.syllables import SYLLABLES
from qiaopin.data.user_store import Entry, Kind, UserStore, style, words
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.edge_cost import text_cost
from qiaopin.decoder.lexicon import empty_lexicon
from qiaopin.decoder.model import Model
from qiaopin.decoder.spelling_table import Kind as SpellingKind
from qiaopin.decoder.spelling_table import Spelling, SpellingTable, build_table
from qiaopin.decoder.user_layer import UserLayer, empty_layer
from qiaopin.ime.clauses import Clause, character_error, clauses_of
from qiaopin.ime.personal.layer import OWN_COSTS, Layer
from qiaopin.ime.personal.readings import readings_of
from qiaopin.ime.personal.style import load_style, style_of
from qiaopin.ime.personal.writings import Tokens, count_pairs, gather, tokens_of
from qiaopin.lm.ngram.vocabulary import cut

MIXES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
_BLOCKS = 100  # neighbouring paragraphs share their rare words, so they are held out together
_HELD_OUT_EVERY = 10  # blocks
_TRIAL_CHARACTERS = 8000  # that are typed, before and after
_WEIGHING_CHARACTERS = 50_000  # on which the mix is chosen
_WORDS_SHOWN = 60


@dataclass(frozen=True)
class RetrainReport:
    characters: int  # that were counted
    repeated: int  # characters that had been counted before
    skipped: Sequence[str]  # why files were left out
    new_words: Sequence[Entry] = ()  # commonest first; the weight is the count
    mix: float = 0.0
    # Wrong characters for each one typed; None if the text was too short to hold any out.
    error_before: float | None = None
    error_after: float | None = None
    tried: int = 0  # held-out characters on which those were measured

    def lines(self) -> list[str]:
        lines = [_("Skipped: {reason}").format(reason=reason) for reason in self.skipped]
        if self.repeated:
            lines.append(
                _("{count:,} characters had been counted before.").format(count=self.repeated)
            )
        if not self.characters:
            return [*lines, _("There was nothing new to learn.")]
        message = _("Learned from {count:,} characters, and found {words} new words.")
        lines.append(message.format(count=self.characters, words=len(self.new_words)))
        lines += [f"  {word.text}\t{word.reading}" for word in self.new_words[:_WORDS_SHOWN]]
        if len(self.new_words) > _WORDS_SHOWN:
            lines.append(_("And {count} more.").format(count=len(self.new_words) - _WORDS_SHOWN))
        if self.error_before is None:
            return [*lines, _("The text is too short to measure the error on a part of it.")]
        message = _(
            "Error on {tried:,} held-out characters: {error_before:.1%} before,"
            " {error_after:.1%} after (mixing weight {mix})."
        )
        return [*lines, message.format(**vars(self))]


class _Trial(NamedTuple):
    mix: float
    error_before: float | None = None
    error_after: float | None = None
    tried: int = 0


def retrain(
    model: Model, store: UserStore, paths: Sequence[Path], progress: Progress
) -> RetrainReport:
    """Nothing is written until the last step."""
    digested, repeated, skipped = gather(paths, style.digests(store), progress)
    pieces = list(digested.values())
    if not pieces:
        if not repeated:
            message = _("Found no Chinese text in {files}.").format(
                files=", ".join(map(str, paths))
            )
            raise QiaopinError(" ".join([message, *skipped[:1]]))
        return RetrainReport(0, repeated, skipped)
    trial = _try_out(model, store, pieces, progress)
    progress(_("Finding new words"), 0, 0)
    everything = np.ones(len(pieces), bool)
    tokens = tokens_of(model, pieces, everything)
    found, pairs = _found_words(model, tokens), count_pairs(model, tokens, everything)
    progress(_("Storing"), 0, 0)

    def write(connection: Connection) -> list[Entry]:
        if not style.digests(store).isdisjoint(digested):
            raise QiaopinError(_("Another retraining has just counted some of this text."))
        new_words = [word for word in found if not words.has(connection, word.text)]
        name = _("retraining {date}").format(date=date.today())
        dictionary = words.create_dictionary(connection, name, Kind.RETRAINED)
        words.add(connection, dictionary, _as_the_user_reads(connection, found))
        style.add(connection, dictionary, pairs, trial.mix, b"".join(sorted(digested)))
        return new_words

    new_words = store.write(write)
    return RetrainReport(sum(map(len, pieces)), repeated, skipped, new_words, *trial)


def _as_the_user_reads(connection: Connection, found: list[Entry]) -> list[Entry]:
    return [
        word._replace(reading=words.reading_of(connection, word.text) or word.reading)
        for word in found
    ]


def _found_words(model: Model, tokens: Tokens) -> list[Entry]:
    counts = np.bincount(tokens.words[tokens.words >= model.size] - model.size).tolist()
    found = map(Entry, tokens.own_words, readings_of(model, tokens.own_words), counts)
    return sorted(found, key=lambda word: -word.weight)


def _try_out(model: Model, store: UserStore, pieces: list[str], progress: Progress) -> _Trial:
    """The best mix, and the error before and after, for text that this trial has not seen."""
    blocks = np.arange(len(pieces)) * min(_BLOCKS, len(pieces)) // len(pieces)
    is_held = blocks % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2
    held = list(compress(pieces, is_held))
    random.Random(0).shuffle(held)
    clauses = list(clauses_of(model, _first(held, _TRIAL_CHARACTERS)))
    if not clauses:
        return _Trial(style.mix(store) or MIXES[2])
    progress(_("Counting words"), 0, 0)
    known = words.of_kinds(store, Kind.RETRAINED)
    tokens = tokens_of(model, pieces, ~is_held)
    pairs = style.pairs(store) + count_pairs(model, tokens, ~is_held)
    after = _with_words(
        Layer(model, style_of(model, pairs), empty_lexicon()), known + _found_words(model, tokens)
    )
    sample = cut(model.cutter, "\n".join(_first(held, _WEIGHING_CHARACTERS)))[0]
    mix = min(MIXES, key=lambda mix: text_cost(model.ngrams, after.mixed(mix).habits, sample))
    before = empty_layer()
    if earlier_mix := style.mix(store):
        before = _with_words(Layer(model, load_style(model, store), empty_lexicon()), known).mixed(
            earlier_mix
        )
    decoder = Decoder(model, _whole_syllables())
    typed = iter(range(2 * len(clauses)))

    def convert(clause: Clause) -> str:
        progress(_("Measuring the error"), next(typed), 2 * len(clauses))
        decoder.search("".join(clause.reading), clause.context)
        return next((path.text for path in decoder.paths(1, 0.0)), "")

    def error(layer: UserLayer) -> float:
        decoder.use_layer(layer)
        return character_error(clauses, convert)

    tried = sum(len(clause.text) for clause in clauses)
    return _Trial(mix, error(before), error(after.mixed(mix)), tried)


def _whole_syllables() -> SpellingTable:
    """The trial types full pinyin, so it need not search among abbreviations and slips."""
    return build_table([Spelling(name, name, 0.0, SpellingKind.EXACT) for name in SYLLABLES])


def _first(pieces: list[str], characters: int) -> list[str]:
    return pieces[: np.cumsum(list(map(len, pieces))).searchsorted(characters) + 1]


def _with_words(layer: Layer, found: Iterable[Entry]) -> Layer:
    layer.add_words({word[:2]: OWN_COSTS[Kind.RETRAINED] for word in found})
    return layer
