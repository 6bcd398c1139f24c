"""The decoder's user layer, kept up to date in place so that a commit costs next to nothing."""

from collections.abc import Collection, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.user_store import Kind
from qiaopin.data.user_store.learning import CountRow
from qiaopin.decoder.habit_counts import TALLY, HabitCounts
from qiaopin.decoder.lexicon import (
    Lexicon,
    build_lexicon,
    empty_lexicon,
    entries_of,
    entry_text,
    pack_readings,
)
from qiaopin.decoder.model import Model
from qiaopin.decoder.user_layer import PAIR, UserLayer, no_habits
from qiaopin.ime.personal.entries import is_pinyin, model_ids, priced, with_entry
from qiaopin.lm.ngram.vocabulary import MARKERS, UNKNOWN
from qiaopin.lm.trie import pack_texts

# What a word of the user's costs before any use of it is counted.
OWN_COSTS = {Kind.OWN: 5.0, Kind.LEARNED: 6.5, Kind.RETRAINED: 7.0}
_FAVOURED = -1.0  # a built-in word that gains more needs an entry that the pruning lets through
_STALE = 0.5  # an entry whose estimate is further out is replaced
_FEW = 24  # entries; for more changes than this, building anew is quicker

Key = tuple[str, str]  # a word's text and reading


class Style(NamedTuple):
    """The counts from the user's documents."""

    own_words: list[str]  # whose ids follow the model's
    tallies: NDArray[np.void]
    pairs: NDArray[np.void]


class _Entry(NamedTuple):
    word: int
    cost: float
    plain_estimate: float


def columns(rows: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
    """As `zip(*rows)`, which makes an iterator for each row and is slow for very many."""
    return [list(map(itemgetter(place), rows)) for place in range(len(rows[0]))]


def no_style(model: Model) -> Style:
    tallies = np.zeros(model.size, TALLY)
    # Markers stand for whole kinds of text, which typing does not see.
    tallies["plain"][len(MARKERS) :] = 10.0 ** -model.frequency_cost[len(MARKERS) :]
    return Style([], tallies, np.zeros(1, PAIR))


class Layer:
    """Changes take effect with `settle`."""

    def __init__(self, model: Model, style: Style, dictionary: Lexicon) -> None:
        self.counts = HabitCounts(style.tallies, style.pairs)
        self._model = model
        self._dictionary = dictionary
        self._is_counted = len(style.pairs) > 1
        self._ids = {marker: word for word, marker in enumerate(MARKERS)}
        self._ids |= {text: word for word, text in enumerate(style.own_words, model.size)}
        self._next_id = model.size + len(style.own_words)
        self._uses: dict[Key, tuple[float, float]] = {}
        self._entries: dict[int, dict[Key, _Entry]] = {}  # the user's words, by id
        self._estimates: dict[Key, float] = {}  # of the entries in `_learned`
        self._learned = empty_lexicon()
        self._changed: set[int] | None = None  # ids; None for all
        self._removed: dict[Key, _Entry] = {}
        self._usual_cost = np.full(model.size, np.inf, np.float32)  # of each word's usual reading
        np.minimum.at(
            self._usual_cost, model.lexicon.entries["word"], model.lexicon.entries["cost"]
        )

    def ids(self, texts: Sequence[str]) -> NDArray[np.int32]:
        """A text that has no id yet gets one."""
        if new := sorted(set(texts).difference(self._ids)):
            words = model_ids(self._model, new)
            unknown = np.flatnonzero(words == UNKNOWN)
            words[unknown] = self._next_id + np.arange(len(unknown))
            self._next_id += len(unknown)
            self._ids.update(zip(new, words.tolist(), strict=True))
        self.counts.reserve(self._next_id)
        return np.fromiter(map(self._ids.__getitem__, texts), np.int32, len(texts))

    def add_words(self, costs: Mapping[Key, float]) -> None:
        """Add words of the user's, or change what they cost."""
        keys = [key for key in costs if is_pinyin(key[1])]
        if not keys:
            return
        texts = [text for text, _ in keys]
        entries = priced(
            self._model,
            pack_texts(texts),
            pack_readings(reading for _, reading in keys),
            np.array([costs[key] for key in keys], np.float32),
        )
        words = self.ids(texts)
        is_own = entries.word == UNKNOWN
        self.counts.tallies["plain"][words[is_own]] = 10.0 ** -entries.estimate[is_own]
        rows = zip(words.tolist(), entries.cost.tolist(), entries.estimate.tolist(), strict=True)
        for key, entry in zip(keys, map(_Entry._make, rows), strict=True):
            self._entries.setdefault(entry.word, {})[key] = entry
            self._estimates.pop(key, None)
        self._note(words)

    def remove_words(self, keys: Collection[Key]) -> None:
        words = self.ids([text for text, _ in keys])
        for key, word in zip(keys, words.tolist(), strict=True):
            if entry := self._entries.get(word, {}).pop(key, None):
                self._removed[key] = entry._replace(plain_estimate=np.inf)
                self._estimates.pop(key, None)
        self._note(words)

    def count(
        self, uses: Sequence[CountRow], pairs: Sequence[CountRow], replace: bool = False
    ) -> None:
        """Add to what was typed, or replace it."""
        changes = []
        for text, reading, times, picks in uses:
            old_times, old_picks = self._uses.get((text, reading), (0.0, 0.0))
            if not replace:
                times, picks = max(old_times + times, 0), max(old_picks + picks, 0)
            self._uses[text, reading] = times, picks
            changes.append((times - old_times, picks - old_picks))
        words = self.ids([use[0] for use in uses])
        self._is_counted |= bool(uses)
        self.counts.count_words(words, *np.array(changes, np.float32).reshape(-1, 2).T)
        self._note(words)
        if pairs:
            rows = np.zeros(len(pairs), PAIR)
            firsts, seconds, rows["typed"], rows["picks"] = columns(pairs)
            rows["first"], rows["second"] = self.ids(firsts), self.ids(seconds)
            self.counts.count_pairs(rows, replace)
            self._note(rows["first"])

    def fade(self, factor: float) -> None:
        self._uses = {key: (n * factor, picks * factor) for key, (n, picks) in self._uses.items()}
        self.counts.fade(factor)

    def hide(self, hidden: Mapping[str, str]) -> None:
        """Hide these texts, and no others. Each maps to the reading under which it was hidden."""
        words = self.ids(list(hidden))
        flags = self.counts.tallies["hidden"]
        self._note(np.concatenate([flags.nonzero()[0], words]).astype(np.int32))
        flags[:], flags[words] = False, True
        self._is_counted |= bool(hidden)
        for (text, reading), word in zip(hidden.items(), words.tolist(), strict=True):
            # An imported word has no id until it needs one.
            entries = entries_of(self._dictionary, reading.split() if is_pinyin(reading) else ())
            entries["word"][[entry_text(self._dictionary, entry) == text for entry in entries]] = (
                word
            )

    def settle(self) -> UserLayer:
        changed, self._changed = self._changed, set()
        self.counts.weigh(None if changed is None else np.fromiter(changed, np.int32))
        if changed is None or not self._patch_lexicon(changed):
            self._build_lexicon()
        self._removed.clear()
        habits = self.counts.habits
        if not self._is_counted:  # then the search need not look at them
            habits = no_habits()
        return UserLayer(self._dictionary, self._learned, habits)

    def mixed(self, mix: float) -> UserLayer:
        """Settle, with this weight for the user's bigram model."""
        self.counts.weights = self.counts.weights._replace(mix=mix)
        self.counts.weigh()
        return self.settle()

    def _note(self, words: NDArray[np.int32]) -> None:
        if self._changed is not None:
            self._changed.update(words.tolist())

    def _gains(self, words: NDArray[np.integer]) -> NDArray[np.float32]:
        habits = self.counts.habits.words
        return np.asarray(np.minimum(habits["shift"][words] + habits["picked"][words], 0))

    def _wanted(self, words: NDArray[np.integer]) -> dict[Key, tuple[int, float, float]]:
        """The id, cost and estimate of each entry that these words should have."""
        wanted = {}
        model = self._model
        for word, gain in zip(words.tolist(), self._gains(words).tolist(), strict=True):
            if gain < _FAVOURED and len(MARKERS) <= word < model.size:
                key = model.word_text(word), " ".join(model.word_reading(word))
                cost = float(self._usual_cost[word])
                if key[1]:
                    wanted[key] = word, cost, cost + float(model.frequency_cost[word]) + gain
            for key, entry in self._entries.get(word, {}).items():
                wanted[key] = word, entry.cost, entry.plain_estimate + gain
        return wanted

    def _patch_lexicon(self, changed: set[int]) -> bool:
        changes: dict[Key, tuple[int, float, float]] = dict(self._removed)
        for key, entry in self._wanted(np.fromiter(changed, np.int32)).items():
            if entry[2] < self._estimates.get(key, np.inf) - _STALE:
                changes[key] = entry
        if len(changes) > _FEW:
            return False
        for key, entry in changes.items():
            self._learned = with_entry(self._learned, key[0], key[1], *entry)
            self._estimates[key] = entry[2]
        return True

    def _build_lexicon(self) -> None:
        favoured = np.flatnonzero(self._gains(np.arange(self._model.size)) < _FAVOURED)
        wanted = self._wanted(np.union1d(favoured, np.fromiter(self._entries, np.int32)))
        words, costs, estimates = np.array(list(wanted.values())).reshape(-1, 3).T
        self._estimates = dict(zip(wanted, estimates.tolist(), strict=True))
        self._learned = build_lexicon(
            pack_texts([text for text, _ in wanted]),
            pack_readings(reading for _, reading in wanted),
            words.astype(np.int32),
            costs,
            estimates,
        )
