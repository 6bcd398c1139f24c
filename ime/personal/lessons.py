"""What one commit teaches."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from qiaopin.data.user_store import Entry
from qiaopin.data.user_store.learning import Correction, Count, Lesson
from qiaopin.decoder.model import Model
from qiaopin.ime.candidates import Word
from qiaopin.ime.personal.corrections import context_end
from qiaopin.lm.ngram.vocabulary import END, LATIN, MARKERS, START, cut

# Syllables. Anything longer is a sentence, and sentences are never stored.
_LONGEST_PHRASE = 10  # when picked word by word
_LONGEST_LOOSE_PHRASE = 6  # when a pick held several words
_NEIGHBOUR_KEYS = 6  # that a correction remembers on each side
_CONTEXT_CHARACTERS = 12


class Choice(NamedTuple):
    """One candidate that went into a commit."""

    words: Sequence[Word]  # with offsets into the keys of the whole commit
    deliberate: bool  # it was not the first on offer


class Commit(NamedTuple):
    context: str
    keys: str
    choices: Sequence[Choice]
    offered: Sequence[Word]  # the first candidate for all the keys, before any pick


def lesson_of(
    model: Model, commit: Commit, scheme: str, is_known: Callable[[str, str], bool]
) -> Lesson:
    """`is_known` says whether typing already has a text under a reading."""
    is_corrected = any(choice.deliberate for choice in commit.choices)
    offered = {(word.text, word.start, word.end) for word in commit.offered}

    def is_pick(word: Word) -> bool:
        return is_corrected and (word.text, word.start, word.end) not in offered

    groups = list(_phrases([choice for choice in commit.choices if choice.words]))
    words = [joined(group) for group in groups]
    # A phrase's words count too, but not single characters: those only spelt it.
    parts = [word for group in groups if len(group) > 1 for word in group if len(word.text) > 1]
    uses = [
        Count(word.text, " ".join(word.reading), 1, is_pick(word))
        for word in words + parts
        if word.reading
    ]
    sequence = [(_last_word(model, commit.context), False)]
    sequence += [(word.text if word.reading else MARKERS[LATIN], is_pick(word)) for word in words]
    pairs = [
        Count(first, second, 1, first_is_pick or second_is_pick)
        for (first, first_is_pick), (second, second_is_pick) in pairwise(sequence)
        if second != MARKERS[LATIN]
    ]
    new_words = {Entry(use.first, use.second) for use in uses if not is_known(*use[:2])}
    corrections = [
        _correction(commit, scheme, words, place)
        for place, word in enumerate(words)
        if is_pick(word) and (word.reading or word.text.isalpha())
    ]
    return Lesson(uses, pairs, sorted(new_words), corrections)


def joined(words: Sequence[Word]) -> Word:
    reading = tuple(syllable for word in words for syllable in word.reading)
    return Word("".join(word.text for word in words), reading, words[0].start, words[-1].end)


def _phrases(choices: list[Choice]) -> Iterator[Sequence[Word]]:
    """The words in groups, each of which is to be one word from now on."""
    words = [word for choice in choices for word in choice.words]
    longest = _LONGEST_PHRASE if len(words) == len(choices) else _LONGEST_LOOSE_PHRASE
    if len(choices) > 1 and _can_join(words, longest):
        yield words
        return
    # Inside a sentence, a name is spelt by picking one character after another.
    for is_spelling, run in groupby(choices, lambda choice: len(joined(choice.words).text) == 1):
        words = [word for choice in run for word in choice.words]
        if is_spelling and _can_join(words, _LONGEST_LOOSE_PHRASE):
            yield words
        else:
            yield from ([word] for word in words)


def _can_join(words: Sequence[Word], longest: int) -> bool:
    return (
        all(word.reading for word in words)
        and all(first.end == second.start for first, second in pairwise(words))
        and sum(len(word.reading) for word in words) <= longest
    )


def _last_word(model: Model, context: str) -> str:
    """As the decoder will see it."""
    last = [START, *cut(model.cutter, context[-_CONTEXT_CHARACTERS:])[0].tolist()][-1]
    return model.word_text(START if last == END else last)


def _correction(commit: Commit, scheme: str, words: list[Word], place: int) -> Correction:
    word, keys = words[place], commit.keys
    start = words[place - 1].start if place else 0
    end = words[place + 1].end if place + 1 < len(words) else len(keys)
    return Correction(
        scheme,
        "" if word.start else context_end(commit.context),
        keys[start : word.start][-_NEIGHBOUR_KEYS:],
        keys[word.start : word.end],
        keys[word.end : end][:_NEIGHBOUR_KEYS],
        word.text,
        " ".join(word.reading),
    )
