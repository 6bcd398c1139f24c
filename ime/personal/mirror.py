"""A copy in memory of the user store, as typing needs it, kept in step with other processes."""

from collections.abc import Sequence
from functools import partial
from operator import itemgetter

from qiaopin.data.user_store import Kind, Revisions, UserStore, learning, marks, style, words
from qiaopin.data.user_store.learning import Count, Lesson
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.edge_cost import text_cost
from qiaopin.decoder.lexicon import empty_lexicon
from qiaopin.decoder.model import Model
from qiaopin.decoder.user_layer import empty_layer, no_habits
from qiaopin.ime.personal.corrections import Corrections, anywhere
from qiaopin.ime.personal.entries import is_pinyin
from qiaopin.ime.personal.imported import load_imported
from qiaopin.ime.personal.layer import OWN_COSTS, Key, Layer, no_style
from qiaopin.ime.personal.shortlist import Shortlist
from qiaopin.ime.personal.style import load_style
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.vocabulary import cut

_NOTHING = Revisions(*[0] * len(Revisions._fields))
_FADE_EVERY = 32  # eras
_RECENT = 100  # eras for which a word that was typed is kept near the top for its initials


class Mirror:
    def __init__(self, model: Model, store: UserStore) -> None:
        self._model = model
        self._store = store
        self._seen = _NOTHING
        self.user_layer = empty_layer()
        self._clear()

    def warm_up(self) -> None:
        """Run the kernels that a first lesson needs, on a layer that is thrown away."""
        word, pair = Count("巧拼", "qiao pin", 1, 1), Count("巧拼", "巧拼", 1, 1)
        scratch = Layer(self._model, no_style(self._model), self.user_layer.dictionary)
        scratch.add_words({word[:2]: OWN_COSTS[Kind.OWN]})
        scratch.count([word], [pair])
        decoder = Decoder(self._model, spelling_table())
        decoder.use_layer(scratch.settle())
        decoder.search("qiaopin")
        decoder.paths(1, 0.0)
        text_cost(self._model.ngrams, no_habits(), cut(self._model.cutter, "巧拼")[0])
        self._settle()

    def refresh(self) -> None:
        if (now := self._store.revisions()) != self._seen:
            self._catch_up(now)

    def skip(self, before: Revisions, after: Revisions) -> None:
        """A write of ours took the store from `before` to `after`, and need not be read back."""
        parts = zip(self._seen, before, after, strict=True)
        self._seen = Revisions(*(new if seen == old else seen for seen, old, new in parts))

    def count(self, lesson: Lesson) -> None:
        self._set_words(added={entry[:2]: OWN_COSTS[Kind.LEARNED] for entry in lesson.new_words})
        self._needed_layer().count(lesson.uses, lesson.pairs)
        self.shortlist.add_words(use[:2] for use in lesson.uses if use[:2] in self.own)
        self._typed += len(lesson.uses)
        self._settle()

    def take_back(self, lesson: Lesson) -> None:
        self._set_words(removed=[entry[:2] for entry in lesson.new_words])
        self._needed_layer().count(_negated(lesson.uses), _negated(lesson.pairs))
        self._settle()

    def _clear(self) -> None:
        self._layer: Layer | None = None
        self.own: dict[Key, float] = {}  # the cost of each word that was not imported
        self.corrections = Corrections(self._model)
        self.shortlist = Shortlist()
        self._read_era = 0  # the store's rows from before it have all been read
        self._faded_era = self._typed = 0  # the counts are as of this era, and the clock

    def _needed_layer(self) -> Layer:
        """Someone with no data does without one, until the first commit."""
        if self._layer is None:
            self._layer = Layer(self._model, no_style(self._model), empty_lexicon())
        return self._layer

    def _read_layer(self) -> None:
        model, store = self._model, self._store
        imported = load_imported(model, store)
        layer = Layer(model, load_style(model, store), imported.lexicon)
        if mix := style.mix(store):
            layer.counts.weights = layer.counts.weights._replace(mix=mix)
        self._clear()
        self._layer = layer
        self.shortlist.add_words(imported.spelt)
        self.corrections.add(anywhere(imported.spelt))

    def _catch_up(self, now: Revisions) -> None:
        seen = self._seen
        # Until the end we stand nowhere, so that after a failure the next try starts afresh.
        self._seen = seen._replace(erased=~now.erased)
        if (now.imported, now.style, now.erased) != (seen.imported, seen.style, seen.erased):
            self._read_layer()
            seen = _NOTHING
        layer = self._needed_layer()
        if now.own != seen.own:
            self._read_words()
        if now.learning != seen.learning:
            self._read_learning(layer)
        if now.marks != seen.marks:
            store, hidden = self._store, marks.hidden(self._store)
            self.shortlist.set_marks(marks.pins(store), hidden, marks.phrases(store))
            layer.hide(hidden)
        self._seen = now
        self._settle()

    def _read_words(self) -> None:
        own = {
            entry[:2]: cost
            for kind, cost in reversed(OWN_COSTS.items())
            for entry in words.of_kinds(self._store, kind)
        }
        added = {key: cost for key, cost in own.items() if self.own.get(key) != cost}
        self._set_words(added, list(self.own.keys() - own.keys()))

    def _set_words(
        self, added: dict[Key, float] | None = None, removed: Sequence[Key] = ()
    ) -> None:
        layer = self._needed_layer()
        if removed:
            layer.remove_words(removed)
            self.shortlist.remove_words(removed)
            self.corrections.remove(anywhere(removed))
            for key in removed:
                self.own.pop(key, None)
        if added:
            layer.add_words(added)
            # The others are too many to go ahead of ordinary words, unless they are in use.
            chosen = [key for key, cost in added.items() if cost == OWN_COSTS[Kind.OWN]]
            self.shortlist.add_words(chosen, by_hand=True)
            self.shortlist.add_words(key for key in added if not is_pinyin(key[1]))
            self.corrections.add(anywhere(added))
            self.own |= added

    def _read_learning(self, layer: Layer) -> None:
        learned = self._store.read(partial(learning.since, era=self._read_era))
        if not self._read_era:
            self._faded_era = learned.era
        self._read_era, self._typed = learned.era, learned.era * learning.ERA
        layer.count(*learned.as_of(self._faded_era), replace=True)
        self.corrections.add(learned.corrections)
        recent = [row for row in learned.uses if row[-1] > learned.era - _RECENT]
        recent.sort(key=itemgetter(-1, 2))
        self.shortlist.add_words(row[:2] for row in recent if row[:2] in self.own)

    def _settle(self) -> None:
        layer = self._needed_layer()
        if (eras := self._typed // learning.ERA - self._faded_era) >= _FADE_EVERY:
            layer.fade(learning.fading(eras))
            self._faded_era += eras
        self.user_layer = layer.settle()


def _negated(counts: Sequence[Count]) -> list[Count]:
    return [Count(first, second, -times, -picks) for first, second, times, picks in counts]
