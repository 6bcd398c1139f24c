"""All that typing knows of the user, in memory and in step with the user store."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from sqlite3 import Connection

from qiaopin.data.errors import QiaopinError
from qiaopin.data.user_store import Kind, Revisions, UserStore, learning, marks, style, words
from qiaopin.data.user_store.learning import Count, Lesson
from qiaopin.data.user_store.marks import Phrase, Pin
from qiaopin.data.user_store.store import T, Work
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.edge_cost import text_cost
from qiaopin.decoder.lexicon import empty_lexicon, entries_of
from qiaopin.decoder.model import Model
from qiaopin.decoder.user_layer import UserLayer, empty_layer, no_habits
from qiaopin.ime.candidates import Candidate, Word
from qiaopin.ime.personal.corrections import ANYWHERE, Corrections, Match, anywhere
from qiaopin.ime.personal.entries import is_pinyin
from qiaopin.ime.personal.imported import load_imported
from qiaopin.ime.personal.layer import OWN_COSTS, Key, Layer, no_style
from qiaopin.ime.personal.lessons import Choice, Commit, joined, lesson_of
from qiaopin.ime.personal.shortlist import Shortlist
from qiaopin.ime.personal.style import load_style
from qiaopin.ime.personal.writer import Writer
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.vocabulary import cut, find_word

__all__ = ["Choice", "Lesson", "Memory", "Phrase"]

_NOTHING = Revisions(*[0] * len(Revisions._fields))
_FADE_EVERY = 32  # eras
_RECENT = 100  # eras for which a word that was typed is kept near the top for its initials


class Memory:
    """Use it from one thread at a time. If the store is unusable, typing goes on without it."""

    def __init__(self, model: Model, store: UserStore | None = None) -> None:
        self.scheme = "full"  # corrections are remembered by their keys, and so for one scheme
        self._model = model
        self._store = store or UserStore()
        self._writer = Writer(self._store)
        self._told: set[str] = set()
        self._problem: QiaopinError | None = None
        self._seen = _NOTHING
        self._user_layer = empty_layer()
        self._clear()
        self.refresh()

    def warm_up(self) -> None:
        """Do now the slow things that the first commit would have to, such as compiling."""
        word, pair = Count("巧拼", "qiao pin", 1, 1), Count("巧拼", "巧拼", 1, 1)
        scratch = Layer(self._model, no_style(self._model), self._user_layer.dictionary)
        scratch.add_words({word[:2]: OWN_COSTS[Kind.OWN]})
        scratch.count([word], [pair])
        decoder = Decoder(self._model, spelling_table())
        decoder.use_layer(scratch.settle())
        decoder.search("qiaopin")
        decoder.paths(1, 0.0)
        text_cost(self._model.ngrams, no_habits(), cut(self._model.cutter, "巧拼")[0])
        self._settle()

    def refresh(self) -> UserLayer:
        """The layer for `Decoder.use_layer`, with what other processes have changed."""
        if self._writer.is_busy:
            return self._user_layer  # the store is behind us
        while self._writer.changes:
            before, after = self._writer.changes.popleft()
            parts = zip(self._seen, before, after, strict=True)
            self._seen = Revisions(*(new if seen == old else seen for seen, old, new in parts))
        try:
            if (now := self._store.revisions()) != self._seen:
                self._catch_up(now)
        except QiaopinError as error:
            self._problem = error
        return self._user_layer

    def arrange(
        self, keys: str, context: str, candidates: Iterable[Candidate]
    ) -> Iterator[Candidate]:
        """The candidates with the user's corrections, pins and phrases, less the hidden ones."""
        placed = self._shortlist.placed(keys)
        if matches := self._corrections.matches(self.scheme, keys):
            candidates = iter(candidates)
            if first := next(candidates, None):
                candidates = chain([first], candidates)
                if corrected := self._corrected(matches, keys, context, first):
                    # A pin or a phrase is set by hand, and outranks what was learned.
                    by_hand = len(self._shortlist.pins.get(keys, ())) + len(self.phrases(keys))
                    placed.insert(by_hand, (1, corrected))
        if not placed and not self._shortlist.hidden:
            return iter(candidates)
        return self._shortlist.merged(placed, candidates)

    def phrases(self, code: str) -> list[Phrase]:
        return self._shortlist.phrases(code)

    def learn(
        self, context: str, keys: str, choices: Sequence[Choice], offered: Sequence[Word] = ()
    ) -> Lesson:
        """`offered` is the first candidate for all the keys, as it was before any pick."""
        commit = Commit(context, keys, choices, offered)
        lesson = lesson_of(self._model, commit, self.scheme, self._is_known)
        if not lesson.uses and not lesson.corrections:
            return lesson
        committed = [word for choice in choices for word in choice.words]
        # A correction that was of use again stays fresh.
        spans = {(word.text, word.start) for word in committed}
        upheld = [
            match.correction
            for match in sorted(self._corrections.matches(self.scheme, keys))
            if (match.correction.text, match.start) in spans and match.correction.scheme != ANYWHERE
        ]
        corrections = list(dict.fromkeys([*upheld, *lesson.corrections]))
        replaced = self._corrections.add(corrections)
        lesson = lesson._replace(corrections=corrections, replaced=replaced)
        self._set_words(added={entry[:2]: OWN_COSTS[Kind.LEARNED] for entry in lesson.new_words})
        self._needed_layer().count(lesson.uses, lesson.pairs)
        self._shortlist.add_words(use[:2] for use in lesson.uses if use[:2] in self._own)
        self._typed += len(lesson.uses)
        self._settle()
        self._writer.submit(lambda connection: learning.record(connection, lesson))
        return lesson

    def unlearn(self, lesson: Lesson) -> None:
        """Take back what `learn` has just returned."""
        if not lesson.uses and not lesson.corrections:
            return
        self._corrections.remove(lesson.corrections)
        self._corrections.add(lesson.replaced)
        self._set_words(removed=[entry[:2] for entry in lesson.new_words])
        self._needed_layer().count(_negated(lesson.uses), _negated(lesson.pairs))
        self._settle()
        self._writer.submit(lambda connection: learning.take_back(connection, lesson))
        if lesson.new_words:
            self._writer.tidy()

    def forget(self, keys: str, candidate: Candidate) -> bool:
        """Erase a word. Of a sentence, erase the user's words and the corrections in it."""
        parts = candidate.words()
        own = [word.text for word in parts if not self._is_built_in(word.text, word.reading)]
        corrections = [
            match.correction
            for match in self._corrections.matches(self.scheme, keys)
            if match.correction.text in candidate.text
        ]

        def erase(connection: Connection) -> bool:
            is_built_in = len(parts) == 1 and not own
            if words.erase(connection, candidate.text, keep_style=is_built_in):
                return True
            erased = [words.erase(connection, text) for text in own]
            return learning.drop_corrections(connection, corrections) or any(erased)

        self.flush()
        found = self._store.file.exists() and self._change(erase)
        if found:
            self._writer.tidy()
        return found

    def is_pinned(self, keys: str, text: str) -> bool:
        return any(pin.text == text for pin in self._shortlist.pins.get(keys, ()))

    def pin(self, keys: str, candidate: Candidate) -> None:
        # As one word with a reading, a pinned sentence would be learned as a word.
        reading = _reading(candidate) if len(candidate.words()) == 1 else ""
        self._change(partial(marks.pin, pin=Pin(keys, candidate.text, reading, candidate.end)))

    def hide(self, candidate: Candidate) -> None:
        self._change(partial(marks.hide, text=candidate.text, reading=_reading(candidate)))

    def restore(self, keys: str, text: str) -> None:
        """Unpin and unhide."""
        self._change(partial(marks.restore, text=text, keys=keys))

    def take_notice(self) -> str | None:
        """A line that the user should see, once."""
        try:
            if notice := self._store.take_notice():
                return notice
        except QiaopinError as error:
            self._problem = error
        problems = {str(problem) for problem in (self._problem, self._writer.problem) if problem}
        for problem in problems - self._told:
            self._told.add(problem)
            return problem
        return None

    def flush(self) -> None:
        """Wait until all that was learned is on disk."""
        self._writer.flush()

    def close(self) -> None:
        try:
            self._writer.close()
        finally:
            self._store.close()

    def _change(self, work: Work[T]) -> T:
        self.flush()
        result = self._store.write(work)
        self.refresh()
        return result

    def _clear(self) -> None:
        self._layer: Layer | None = None
        self._own: dict[Key, float] = {}  # the cost of each word that was not imported
        self._corrections = Corrections(self._model)
        self._shortlist = Shortlist()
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
        self._shortlist.add_words(imported.spelt)
        self._corrections.add(anywhere(imported.spelt))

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
            self._shortlist.set_marks(marks.pins(store), hidden, marks.phrases(store))
            layer.hide(hidden)
        self._seen = now
        self._settle()

    def _read_words(self) -> None:
        own = {
            entry[:2]: cost
            for kind, cost in reversed(OWN_COSTS.items())
            for entry in words.of_kinds(self._store, kind)
        }
        added = {key: cost for key, cost in own.items() if self._own.get(key) != cost}
        self._set_words(added, list(self._own.keys() - own.keys()))

    def _set_words(
        self, added: dict[Key, float] | None = None, removed: Sequence[Key] = ()
    ) -> None:
        layer = self._needed_layer()
        if removed:
            layer.remove_words(removed)
            self._shortlist.remove_words(removed)
            self._corrections.remove(anywhere(removed))
            for key in removed:
                self._own.pop(key, None)
        if added:
            layer.add_words(added)
            # The others are too many to go ahead of ordinary words, unless they are in use.
            chosen = [key for key, cost in added.items() if cost == OWN_COSTS[Kind.OWN]]
            self._shortlist.add_words(chosen, by_hand=True)
            self._shortlist.add_words(key for key in added if not is_pinyin(key[1]))
            self._corrections.add(anywhere(added))
            self._own |= added

    def _read_learning(self, layer: Layer) -> None:
        learned = self._store.read(partial(learning.since, era=self._read_era))
        if not self._read_era:
            self._faded_era = learned.era
        self._read_era, self._typed = learned.era, learned.era * learning.ERA
        layer.count(*learned.as_of(self._faded_era), replace=True)
        self._corrections.add(learned.corrections)
        recent = [row for row in learned.uses if row[-1] > learned.era - _RECENT]
        recent.sort(key=itemgetter(-1, 2))
        self._shortlist.add_words(row[:2] for row in recent if row[:2] in self._own)

    def _settle(self) -> None:
        layer = self._needed_layer()
        if (eras := self._typed // learning.ERA - self._faded_era) >= _FADE_EVERY:
            layer.fade(learning.fading(eras))
            self._faded_era += eras
        self._user_layer = layer.settle()

    def _corrected(
        self, matches: list[Match], keys: str, context: str, first: Candidate
    ) -> Candidate | None:
        matches = [m for m in matches if m.correction.text not in self._shortlist.hidden]
        offered = first.words() or [Word(first.text, (), 0, first.end)]
        corrected = self._corrections.apply(matches, keys, context, offered)
        if not corrected:
            return None
        text = joined(corrected).text
        if text == first.text:
            return first
        return Candidate(text, len(keys), partial(tuple, corrected))

    def _is_known(self, text: str, reading: str) -> bool:
        return (text, reading) in self._own or self._is_built_in(text, reading.split())

    def _is_built_in(self, text: str, reading: Sequence[str]) -> bool:
        if not is_pinyin(" ".join(reading)):
            return False
        lexicon = self._model.lexicon
        word = find_word(self._model.cutter, text)
        return word is not None and word in entries_of(lexicon, reading)["word"]


def _reading(candidate: Candidate) -> str:
    return " ".join(syllable for word in candidate.words() for syllable in word.reading)


def _negated(counts: Sequence[Count]) -> list[Count]:
    return [Count(first, second, -times, -picks) for first, second, times, picks in counts]
