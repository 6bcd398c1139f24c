"""Where English words, symbols and dates go among the decoder's candidates."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice
from operator import itemgetter

from qiaopin.decoder.spelling_table import Kind
from qiaopin.ime.candidates import Candidate, Word
from qiaopin.ime.converter import Conversion
from qiaopin.ime.sources.dates import dates
from qiaopin.ime.sources.english import English, is_pinyin

# Places in the list, from 0.
NEAR = 2  # after the best two readings of the keys
ASIDE = 4  # the last on a usual first page
LATER = 9

Placed = list[tuple[int, Candidate]]


def merged(candidates: Iterator[Candidate], placed: Placed) -> Iterator[Candidate]:
    given = 0
    for place, candidate in sorted(placed, key=itemgetter(0)):
        yield from islice(candidates, max(place - given, 0))
        yield candidate
        given = max(place, given) + 1
    yield from candidates


def latin(text: str, end: int) -> Candidate:
    return Candidate(text, end, lambda: (Word(text, (), 0, end),))


def english_words(english: English, keys: str, kinds: list[int]) -> Placed:
    """The less the keys look like pinyin, the further forward a word goes.

    `kinds` say how the best path reads each syllable.
    """
    flaws = sum(kind > Kind.FUZZY for kind in kinds[:-1]) + (kinds[-1] >= Kind.SLIP)
    if max(kinds) <= Kind.FUZZY:
        place = ASIDE if len(kinds) > 1 else LATER
    elif len(keys) == 2:
        place = ASIDE
    elif len(keys) == 3 or not flaws:
        place = NEAR
    else:
        place = 0 if flaws > 1 and len(keys) > 5 else 1
    word = english.word(keys, common=place >= NEAR)
    placed = [(place, latin(word, len(keys)))] if word and (len(keys) > 2 or flaws) else []
    if flaws and len(keys) > 2:
        longer = enumerate(english.completions(keys), NEAR if len(keys) > 3 else ASIDE)
        placed += [(place, latin(text, len(keys))) for place, text in longer]
    return placed


def english_parts(english: English, conversion: Conversion, flawed: bool) -> Placed:
    """English that the best path took for pinyin: `zhegebug` may be 这个bug, `bugtaiduo` bug…"""
    keys = conversion.keys
    first_words = english.first_words(keys)
    placed = [(ASIDE if flawed else LATER, latin(text, end)) for end, text in first_words]
    if last := english.last_word(keys):
        start, text = last
        words = [word for word in conversion.words(conversion.paths[0]) if word.end <= start]
        if words and words[-1].end == start:
            words.append(Word(text, (), start, len(keys)))
            sentence = "".join(word.text for word in words)
            placed.append((NEAR, Candidate(sentence, len(keys), lambda: tuple(words))))
    return placed


def names(english: English | None, keys: str, best: Candidate) -> Placed:
    """Zhangsan is a name as typed; Pythonhenhao and Bzhan are not."""
    if not keys.istitle():
        return []
    first = next((word.text for word in best.words()), "")
    is_mixed = len(best.text) == 2 or (english is not None and english.is_not_pinyin(first))
    return [(int(is_mixed and not is_pinyin(keys.lower())), latin(keys, len(keys)))]


def today(keys: str, may_be_syllable: bool) -> Placed:
    places = range(ASIDE, LATER) if may_be_syllable else (NEAR, ASIDE, ASIDE + 1)
    texts = dates(keys, datetime.now())
    return [(place, Candidate(text, len(keys))) for place, text in zip(places, texts, strict=False)]


def symbols_named(symbols: Mapping[str, str], whole: list[Candidate]) -> Placed:
    """Only the best word's first symbol may push a homophone off the first page."""
    placed = [
        (LATER, Candidate(symbol, name.end))
        for name in whole
        for symbol in symbols.get(name.text, "").split()
    ]
    if placed and (len(whole) < ASIDE or (len(whole[0].text) > 1 and whole[0].text in symbols)):
        placed[0] = (len(whole), placed[0][1])
    return placed
