"""The words of a new model, with their readings."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import read_blocks, read_words
from qiaopin.data.syllables import INTERJECTIONS, standard_syllable
from qiaopin.data.text_files import read_lines
from qiaopin.lm.ngram.backoff import WORD_MASK
from qiaopin.lm.ngram.blocks import from_blocks
from qiaopin.lm.ngram.vocabulary import LONGEST_WORD, MARKERS

HANZI = re.compile("[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
_AS_SPACES = str.maketrans("'’‘\"", "    ")  # between syllables, or a spreadsheet's quotes
_RARE_READING_COST = 3.0  # of a reading that only a character dictionary gives
_INTERJECTION_COST = 1.5  # 嗯 is typed `en`; `ng` is mostly 那个
_PLAIN_WORD_COST = 7.0  # of a word whose frequency nothing tells
# Characters of GBK that pypinyin cannot read. A sign for a unit (兙 shíkè) is typed by its first
# syllable; the others, mostly Japanese, by their phonetic part, as a typist would guess.
_UNREAD = {
    ord(entry[0]): entry[1:]
    for entry in (
        *("兙shi", "兡bai", "嗧jia", "瓧shi", "瓰fen", "瓱mao", "瓼li", "甅li", "烪zhen", "桛ka"),
        *("\ufa0eshuang", "\ufa0fgu", "\ufa11qi", "\ufa13ta", "\ufa14ju", "\ufa1fla"),
        *("\ufa21shi", "\ufa23jiu", "\ufa24ji", "\ufa27ya", "\ufa28bing", "\ufa29dao"),
    )
}

Readings = dict[str, dict[str, float]]  # text -> reading -> its cost among the text's readings


class WordList(NamedTuple):
    words: list[str]  # by id; the markers come first
    readings: Readings
    costs: NDArray[np.float32]  # by id; a first guess at frequency, to cut text with


def words_of_store(file: Path) -> WordList:
    rows = read_words(file)
    _table, costs = from_blocks(read_blocks(file))
    words = [""] * len(costs)
    readings: Readings = {}
    for row in rows:
        words[row.id] = row.text
        if row.reading:
            readings.setdefault(row.text, {})[row.reading] = row.reading_cost
    return WordList(words, readings, costs)


def words_of_dictionary(file: Path, complete: bool) -> WordList:
    """From lines of `word pin'yin [log10 share]`. `complete` adds pypinyin-dict's entries."""
    readings: Readings = {}
    for number, line in enumerate(read_lines(file), 1):
        if not (fields := line.translate(_AS_SPACES).split()):
            continue
        try:
            text, *written = fields
            share = [written.pop()] if written and not written[-1][0].isalpha() else []
            cost = -float(share[0]) if share else 0.0
            is_run_together = len(written) == 1 < len(text) and HANZI.fullmatch(text)
            if not written or is_run_together or not math.isfinite(cost):
                raise ValueError(line)
        except ValueError:
            message = _("{file}:{line}: expected a word and its reading, such as 你好 ni'hao.")
            raise QiaopinError(message.format(file=file, line=number)) from None
        _add(readings, text, written, max(cost, 0.0))
        if len(readings) > WORD_MASK:
            break
    if complete:
        _add_characters(readings)
        _add_phrases(readings)
    words = [*MARKERS, *readings]
    if not readings or len(words) > WORD_MASK:
        message = _("{file} must hold between 1 and {limit:,} words of hanzi with readings.")
        raise QiaopinError(message.format(file=file, limit=WORD_MASK - len(MARKERS)))
    return WordList(words, readings, np.full(len(words), _PLAIN_WORD_COST, np.float32))


def _add(readings: Readings, text: str, written: Sequence[str], cost: float) -> None:
    syllables = [name for name in map(_syllable, written) if name]
    if len(syllables) == len(written) == len(text) <= LONGEST_WORD and HANZI.fullmatch(text):
        cost += 0.0 if INTERJECTIONS.isdisjoint(syllables) else _INTERJECTION_COST
        readings.setdefault(text, {}).setdefault(" ".join(syllables), round(cost, 2))


_syllable = cache(standard_syllable)


def _add_characters(readings: Readings) -> None:
    """Every character of 通用规范汉字表 and GBK, and each standard reading of those."""
    from pypinyin.pinyin_dict import pinyin_dict

    standard = _table("pinyin_data.ktghz2013", "pinyin_dict")
    common = _table("pinyin_data.kmandarin_8105", "pinyin_dict")
    # GBK holds a few characters twice, the second time in Unicode's compatibility block.
    twins = {point: ord(normalize("NFC", chr(point))) for point in range(0xF900, 0xFB00)}
    twin_readings = {point: pinyin_dict[of] for point, of in twins.items() if of in pinyin_dict}
    for point, listed in (_UNREAD | twin_readings | pinyin_dict).items():
        character = chr(point)
        if character in readings:
            written: Iterable[str] = standard[point].split(",") if point in standard else ()
        elif point in common or character.encode("gbk", "ignore"):
            written = listed.split(",")
        else:
            continue
        for name in written:
            _add(readings, character, [name], _RARE_READING_COST if character in readings else 0.0)


def _add_phrases(readings: Readings) -> None:
    """CC-CEDICT's words in simplified characters, which hold many names."""
    common = {chr(point) for point in _table("pinyin_data.kmandarin_8105", "pinyin_dict")}
    for text, choices in _table("phrase_pinyin_data.cc_cedict", "phrases_dict").items():
        if text not in readings and common.issuperset(text):
            _add(readings, text, [names[0] for names in choices], 0.0)


def _table(module: str, name: str) -> Any:
    try:
        return getattr(import_module(f"pypinyin_dict.{module}"), name)
    except ImportError:
        raise QiaopinError(_("This needs the `train` extra: pip install '.[train]'.")) from None
