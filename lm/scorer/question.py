"""What the scorer is asked, and how that becomes numbers. Training and typing share this."""

import re
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.syllables import SYLLABLES

# A slot's sound is a syllable's id, or one of these where the paths read it differently.
FIRST_LETTER_SOUND = {letter: len(SYLLABLES) + n for n, letter in enumerate(ascii_lowercase)}
ANY_SOUND = len(SYLLABLES) + len(FIRST_LETTER_SOUND)
NO_SOUND = ANY_SOUND + 1  # of every position that is not a slot

SPECIAL_TOKENS = ("[UNK]", "[CLS]", "[SEP]", "[MASK]")
_UNKNOWN, _FIRST, _LAST, _MASK = range(len(SPECIAL_TOKENS))

_RUNS = re.compile(r"([0-9][0-9.,]*[0-9])|([A-Za-z]{2,})|\s+")
# BERT knows no curly quotes, dashes or ellipses.
_LOOK_ALIKES = str.maketrans("“”‘’—…", "「」「」-。")


class Slot(NamedTuple):
    """A disputed position."""

    position: int
    sound: int
    choices: str  # the characters that the paths have here
    shares: tuple[float, ...]  # of the n-grams' belief, for each choice


class Question(NamedTuple):
    text: str  # the context, then the best path
    slots: tuple[Slot, ...]


def plain_context(context: str) -> str:
    """A number or a Latin word takes one token, so that the window holds more Chinese."""
    shortened = _RUNS.sub(lambda run: "5" if run[1] else "x" if run[2] else "", context)
    return shortened.translate(_LOOK_ALIKES)


def token_ids(characters: str) -> dict[str, int]:
    return {character: n for n, character in enumerate(characters, len(SPECIAL_TOKENS))}


def encode(question: Question, ids: dict[str, int]) -> dict[str, NDArray[Any]]:
    """The network's inputs. It answers with a logit for each choice of each slot, in order."""
    tokens = [_FIRST, *(ids.get(c, _UNKNOWN) for c in question.text.lower()), _LAST]
    sounds = [NO_SOUND] * len(tokens)
    choices: list[int] = []
    owners: list[int] = []
    hints = np.zeros((len(tokens), sum(len(slot.choices) for slot in question.slots)), np.float32)
    for number, (position, sound, characters, shares) in enumerate(question.slots):
        tokens[position + 1], sounds[position + 1] = _MASK, sound
        hints[position + 1, len(choices) : len(choices) + len(shares)] = shares
        choices += [ids.get(character, _UNKNOWN) for character in characters]
        owners += [number] * len(characters)
    return {
        "tokens": np.array(tokens, np.int64),
        "sounds": np.array(sounds, np.int64),
        "hints": hints,
        "slots": np.array([slot.position + 1 for slot in question.slots], np.int64),
        "choices": np.array(choices, np.int64),
        "owners": np.array(owners, np.int64),
    }
