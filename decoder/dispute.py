"""Where the best paths disagree, put as a question for the neural scorer."""

from collections.abc import Sequence
from typing import NamedTuple

from qiaopin.data.syllables import SYLLABLES
from qiaopin.decoder.decoder import Path
from qiaopin.lm.scorer.question import ANY_SOUND, FIRST_LETTER_SOUND, Question, Slot, plain_context

PATH_MARGIN = 3.5  # a path further behind the best almost never wins
WINDOW = 26  # characters that the scorer reads; its time grows with them
_LEAST_CONTEXT = 4  # characters of the window that are never disputed
_BELIEF = 0.6  # softens the n-grams' probabilities, which are too sure of themselves


class Dispute(NamedTuple):
    question: Question
    rivals: list[Path]  # the best path, and those that differ from it only in the slots
    choices: list[list[int]]  # per rival and slot; a place among all the slots' choices


def find_dispute(paths: Sequence[Path], context: str, window: int = WINDOW) -> Dispute | None:
    best = paths[0].text
    settled = max(len(best) - (window - _LEAST_CONTEXT), 0)
    rivals = [p for p in paths if len(p.text) == len(best) and p.text[:settled] == best[:settled]]
    if len(rivals) < 2:
        return None
    before = plain_context(context[-4 * window :])
    text = (before + best)[-window:]
    shift = len(text) - len(best)
    beliefs = [10 ** (_BELIEF * (rivals[0].cost - path.cost)) for path in rivals]
    total = sum(beliefs)
    syllables = [_syllables(path) for path in rivals]
    slots: list[Slot] = []
    columns = []
    taken = 0
    for place, characters in enumerate(zip(*(path.text for path in rivals), strict=True)):
        if len(shares := dict.fromkeys(characters, 0.0)) == 1:
            continue
        for character, belief in zip(characters, beliefs, strict=True):
            shares[character] += belief / total
        choices = "".join(shares)
        sound = _sound({row[place] for row in syllables})
        slots.append(Slot(place + shift, sound, choices, tuple(shares.values())))
        columns.append([taken + choices.index(character) for character in characters])
        taken += len(choices)
    return Dispute(
        Question(text, tuple(slots)), rivals, list(map(list, zip(*columns, strict=True)))
    )


def _syllables(path: Path) -> list[int]:
    """One for each character; -1 where a word's characters and syllables do not pair off."""
    syllables: list[int] = path.pieces["syllable"].tolist()
    if len(syllables) == len(path.text):
        return syllables
    by_word: dict[tuple[int, int], list[int]] = {}
    for syllable, start, end in path.pieces[["syllable", "text_start", "text_end"]].tolist():
        by_word.setdefault((start, end), []).append(syllable)
    return [
        syllable
        for (start, end), own in by_word.items()
        for syllable in (own if len(own) == end - start else [-1] * (end - start))
    ]


def _sound(syllables: set[int]) -> int:
    if -1 in syllables:
        return ANY_SOUND
    if len(syllables) == 1:
        return syllables.pop()
    letters = {SYLLABLES[syllable][0] for syllable in syllables}
    return FIRST_LETTER_SOUND[letters.pop()] if len(letters) == 1 else ANY_SOUND
