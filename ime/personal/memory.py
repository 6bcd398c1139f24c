"""What typing asks about the user, and what it teaches: corrections, words, pins and phrases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from sqlite3 import Connection

from qiaopin.data.errors import QiaopinError
from qiaopin.data.user_store import UserStore, learning, marks, words
from qiaopin.data.user_store.learning import Lesson
from qiaopin.data.user_store.marks import Phrase, Pin
from qiaopin.data.user_store.store import T, Work
from qiaopin.decoder.lexicon import entries_of
from qiaopin.decoder.model import Model
from qiaopin.decoder.user_layer import UserLayer
from qiaopin.ime.candidates import Candidate, Word
from qiaopin.ime.personal.corrections import ANYWHERE, Match
from qiaopin.ime.personal.entries import is_pinyin
from qiaopin.ime.personal.lessons import Choice, Commit, joined, lesson_of
from qiaopin.ime.personal.mirror import Mirror
from qiaopin.ime.personal.writer import Writer
from qiaopin.lm.ngram.vocabulary import find_word

__all__ = ["Choice", "Lesson", "Memory", "Phrase"]


class Memory:
    """Use it from one thread at a time. If the store is unusable, typing goes on without it."""

    def __init__(self, model: Model, store: UserStore | None = None) -> None:
        self.scheme = "full"  # corrections are remembered by their keys, and so for one scheme
        self._model = model
        self._store = store or UserStore()
        self._writer = Writer(self._store)
        self._told: set[str] = set()
        self._problem: QiaopinError | None = None
        self._mirror = Mirror(model, self._store)
        self.refresh()

    def warm_up(self) -> None:
        """Do now the slow things that the first commit would have to, such as compiling."""
        self._mirror.warm_up()
        self._is_built_in("拼音", ["pin", "yin"])

    def refresh(self) -> UserLayer:
        """The layer for `Decoder.use_layer`, with what other processes have changed."""
        if self._writer.is_busy:
            return self._mirror.user_layer  # the store is behind us
        while self._writer.changes:
            self._mirror.skip(*self._writer.changes.popleft())
        try:
            self._mirror.refresh()
        except QiaopinError as error:
            self._problem = error
        return self._mirror.user_layer

    def arrange(
        self, keys: str, context: str, candidates: Iterable[Candidate]
    ) -> Iterator[Candidate]:
        """The candidates with the user's corrections, pins and phrases, less the hidden ones."""
        shortlist = self._mirror.shortlist
        placed = shortlist.placed(keys)
        if matches := self._mirror.corrections.matches(self.scheme, keys):
            candidates = iter(candidates)
            if first := next(candidates, None):
                candidates = chain([first], candidates)
                if corrected := self._corrected(matches, keys, context, first):
                    # A pin or a phrase is set by hand, and outranks what was learned.
                    by_hand = len(shortlist.pins.get(keys, ())) + len(self.phrases(keys))
                    placed.insert(by_hand, (1, corrected))
        if not placed and not shortlist.hidden:
            return iter(candidates)
        return shortlist.merged(placed, candidates)

    def phrases(self, code: str) -> list[Phrase]:
        return self._mirror.shortlist.phrases(code)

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
            for match in sorted(self._mirror.corrections.matches(self.scheme, keys))
            if (match.correction.text, match.start) in spans and match.correction.scheme != ANYWHERE
        ]
        corrections = list(dict.fromkeys([*upheld, *lesson.corrections]))
        replaced = self._mirror.corrections.add(corrections)
        lesson = lesson._replace(corrections=corrections, replaced=replaced)
        self._mirror.count(lesson)
        self._writer.submit(lambda connection: learning.record(connection, lesson))
        return lesson

    def unlearn(self, lesson: Lesson) -> None:
        """Take back what `learn` has just returned."""
        if not lesson.uses and not lesson.corrections:
            return
        self._mirror.corrections.remove(lesson.corrections)
        self._mirror.corrections.add(lesson.replaced)
        self._mirror.take_back(lesson)
        self._writer.submit(lambda connection: learning.take_back(connection, lesson))
        if lesson.new_words:
            self._writer.tidy()

    def forget(self, keys: str, candidate: Candidate) -> bool:
        """Erase a word. Of a sentence, erase the user's words and the corrections in it."""
        parts = candidate.words()
        own = [word.text for word in parts if not self._is_built_in(word.text, word.reading)]
        corrections = [
            match.correction
            for match in self._mirror.corrections.matches(self.scheme, keys)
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
        return any(pin.text == text for pin in self._mirror.shortlist.pins.get(keys, ()))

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

    def _corrected(
        self, matches: list[Match], keys: str, context: str, first: Candidate
    ) -> Candidate | None:
        matches = [m for m in matches if m.correction.text not in self._mirror.shortlist.hidden]
        offered = first.words() or [Word(first.text, (), 0, first.end)]
        corrected = self._mirror.corrections.apply(matches, keys, context, offered)
        if not corrected:
            return None
        text = joined(corrected).text
        if text == first.text:
            return first
        return Candidate(text, len(keys), partial(tuple, corrected))

    def _is_known(self, text: str, reading: str) -> bool:
        return (text, reading) in self._mirror.own or self._is_built_in(text, reading.split())

    def _is_built_in(self, text: str, reading: Sequence[str]) -> bool:
        if not is_pinyin(" ".join(reading)):
            return False
        lexicon = self._model.lexicon
        word = find_word(self._model.cutter, text)
        return word is not None and word in entries_of(lexicon, reading)["word"]


def _reading(candidate: Candidate) -> str:
    return " ".join(syllable for word in candidate.words() for syllable in word.reading)
