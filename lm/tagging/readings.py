"""Builds the table of toned readings, for characters and for the words that depart from them."""

import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

from pypinyin.contrib.tone_convert import to_tone
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import standard_syllable
from qiaopin.lm.sequence.string_table import Symbols
from qiaopin.lm.tagging.dictionaries import CedictEntry, cedict_entries, libime_readings
from qiaopin.lm.tagging.model_files import from_lines
from qiaopin.lm.tagging.vocabulary import MAX_STRING, in_units

# Where the dictionaries' first choice is not the everyday one.
_CHARACTERS = """
    长cháng 長cháng 地dì 著zhù 谁shéi 誰shéi 嗯èn 似sì 哦ò 卜bǔ 咯lo 呗bei 唄bei 嘞lei 喽lou 子zǐ
    佛fó 勒lè 咋zǎ 粘zhān 夹jiā 俩liǎ 匙chí 茜qiàn 熨yùn 颈jǐng 罢bà 场chǎng 吁xū 绩jì 迹jì
"""
_WORDS = """
    得了 dé le, 到了 dào le, 地方 dì fang, 东西 dōng xi, 好吃 hǎo chī, 好玩 hǎo wán, 好事 hǎo shì,
    大意 dà yì, 大夫 dài fu, 多少 duō shao, 说法 shuō fǎ, 一行 yī háng, 同行 tóng háng,
    都会 dōu huì, 人家 rén jia, 便宜 pián yi, 当时 dāng shí, 当年 dāng nián, 当天 dàng tiān,
    地下 dì xià, 结果 jié guǒ, 开通 kāi tōng, 转向 zhuǎn xiàng, 转动 zhuàn dòng, 朝阳 cháo yáng,
    重点 zhòng diǎn, 出处 chū chù, 分子 fēn zǐ, 看着 kàn zhe, 睡着 shuì zháo, 为人 wéi rén,
    精神 jīng shén, 过去 guò qù, 起来 qǐ lái, 出来 chū lái, 告诉 gào su, 为了 wèi le,
    还是 hái shi, 不了 bù liǎo, 的话 de huà, 中的 zhōng de, 都是 dōu shì, 长得 zhǎng de,
    不着 bù zháo
"""
_WITHOUT_SANDHI = {("一", "yí"): "yī", ("一", "yì"): "yī", ("不", "bú"): "bù"}


def build_readings(characters: Symbols, libime_dictionary: Path) -> Arrays:
    choices = {
        chr(code): [name for name in names.split(",") if standard_syllable(name)]
        for code, names in pinyin_dict.items()
    }
    for row in _CHARACTERS.split():
        choices[row[0]] = list(dict.fromkeys([row[1:], *choices[row[0]]]))
    choices = {character: names for character, names in choices.items() if names}

    words = _word_readings(choices, libime_readings(libime_dictionary))
    folded = dict(zip(in_units(words, characters), words.values(), strict=True))
    folded |= {
        word: words[word] for word in folded.keys() & words.keys()
    }  # over a traditional twin
    folded = {word: reading for word, reading in folded.items() if set(word) <= choices.keys()}
    varying = {
        character
        for word, reading in folded.items()
        for character, name in zip(word, reading, strict=True)
        if name != choices[character][0]
    }
    # "-" is the character's first reading. A word of steady characters needs no row.
    rows = [
        " ".join([word, *("-" if name == choices[character][0] else name
                          for character, name in zip(word, reading, strict=True))])
        for word, reading in sorted(folded.items())
        if not varying.isdisjoint(word)
    ]  # fmt: skip
    return {
        "characters": from_lines(" ".join([key, *names]) for key, names in sorted(choices.items())),
        "words": from_lines(rows),
    }


def _word_readings(
    choices: dict[str, list[str]], toneless: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Later sources overrule earlier ones: libime, pypinyin, CC-CEDICT, then the list above."""
    toned = {word: [names[0] for names in reading] for word, reading in phrases_dict.items()}
    for entry in sorted(cedict_entries(), key=lambda entry: _merit(entry, toneless)):
        toned[entry.word] = [_toned(syllable) for syllable in entry.syllables]
    uses = Counter(pair for word, names in toned.items() for pair in zip(word, names, strict=False))

    @cache
    def with_tone(character: str, syllable: str) -> str:
        """The usual reading if it fits, else the fitting one that most words use."""
        usual = choices[character][0]
        names = [name for name in choices[character] if standard_syllable(name) == syllable]
        return max(names, key=lambda name: (name == usual, uses[character, name]), default=usual)

    words = {}
    for word, syllables in toneless.items():
        # Longer ones are left to the words inside them, whose tones are known.
        if len(word) == len(syllables) <= 3 and all(character in choices for character in word):
            reading = list(map(with_tone, word, syllables))
            if reading != [choices[character][0] for character in word]:
                words[word] = reading
    words |= toned
    words |= {word: reading for word, *reading in map(str.split, _WORDS.split(","))}
    return {
        word: [_WITHOUT_SANDHI.get(pair, pair[1]) for pair in zip(word, reading, strict=True)]
        for word, reading in words.items()
        if 1 < len(word) == len(reading) <= MAX_STRING
        and all(character in choices for character in word)
        and all(map(standard_syllable, reading))
    }


def _merit(entry: CedictEntry, toneless: dict[str, list[str]]) -> tuple[bool, bool, int]:
    """Of a word's entries, prefer the one that is typed, then a common word, then the fullest."""
    is_typed = [standard_syllable(name) for name in entry.syllables] == toneless.get(entry.word)
    return is_typed, entry.syllables[0].islower(), len(entry.senses)


def _toned(numbered: str) -> str:
    name = numbered.lower().replace("u:", "ü")
    toned = "er" if name == "r5" else name[:-1] if name.endswith("5") else to_tone(name)
    return unicodedata.normalize("NFC", toned)
