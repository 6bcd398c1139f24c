"""One word a line, perhaps with more after spaces. The format is settled for the whole file."""

import re

from qiaopin.data.dictionaries.codes import HANZI, TAGS, is_reading
from qiaopin.data.dictionaries.contents import Contents
from qiaopin.data.dictionaries.fcitx import unquoted
from qiaopin.data.language import N_, _

WORD_LIST = N_("word list")

_LETTER = "A-Za-z\u00c0-\u01dc"
# 'ci'ku 词 (Sogou), and ci'ku 词 2, c'k 1 (QQ)
_CODE_FIRST = re.compile(r"'?([A-Za-z][A-Za-z']*)\s+(\S.*?)(?:\s+(\d+)(?:,.*)?)?")
# 词 ci'ku 0 (libime and ibus-libpinyin), and 词 ci ku
_CODE_AFTER = re.compile(
    rf"""("(?:[^"\\]|\\.)*"|\S+)\s+('?[{_LETTER}][{_LETTER}':1-5]*(?:\s+[{_LETTER}][{_LETTER}:1-5]*)*)"""
    r"(?:\s+(-?[\d.]+(?:e[-+]?\d+)?))?"
)
_JIEBA = re.compile(r"(.+?)(?:\s+(\d+))?(?:\s+([a-z]+))?")
_HANZI = re.compile(f"[{HANZI}]")
_NOT_A_WORD = re.compile(r"[。；]|[，！？].*[，！？]|[;{}]$|</|\s=\s")
_LONGEST_LINE = 1000


def read_list(lines: list[str], contents: Contents, sample: list[str]) -> None:
    sample = [line for line in sample if len(line.split()) > 1 and len(line) <= _LONGEST_LINE]
    first, after, jieba = (
        sum(map(fits, sample)) for fits in (_is_code_first, _is_code_after, _is_jieba)
    )
    if 2 * first > len(sample):
        contents.format, read = N_("Sogou or QQ text"), _read_code_first
    elif after and after >= jieba and 3 * after > len(sample):
        contents.format, read = N_("fcitx5 or ibus-libpinyin text"), _read_code_after
    elif jieba and 2 * jieba >= len(sample):
        contents.format, read = "jieba", _read_jieba
    else:
        contents.format, read = WORD_LIST, _read_word
    for number, line in enumerate(map(str.strip, lines), 1):
        if len(line) > _LONGEST_LINE:
            contents.word(number, line)  # which says why not
        elif line and not is_comment(line):
            read(number, line, contents)


def is_comment(line: str) -> bool:
    """`#话题#` is a word."""
    return line[0] == "#" and (len(line) < 2 or line[1] in " \t#@" or line[-1] != "#")


def has_spaced_fields(sample: list[str]) -> bool:
    """Whether spaces part the fields, though the lines also hold commas (QQ) or some tabs."""
    starts = [re.split(r"[\t,;|]", line[:_LONGEST_LINE])[0].strip() for line in sample]
    spaced = [start for start in starts if " " in start]
    is_coded = [_is_code_first(start) or _is_code_after(start) for start in spaced]
    return any(is_coded) or 2 * sum(map(_is_jieba, spaced)) > len(sample)


def _is_code_first(line: str) -> bool:
    match = _CODE_FIRST.fullmatch(line)
    return bool(match and _HANZI.search(match[2]) and is_reading(match[2], match[1]))


def _is_code_after(line: str) -> bool:
    match = _CODE_AFTER.fullmatch(line)
    if not match or not _HANZI.search(match[1]) or (match[2] in TAGS and not match[3]):
        return False
    return is_reading(unquoted(match[1]), match[2])


def _is_jieba(line: str) -> bool:
    match = _JIEBA.fullmatch(line)
    return bool(match and (match[2] or match[3] in TAGS))


def _read_code_first(number: int, line: str, contents: Contents) -> None:
    if match := _CODE_FIRST.fullmatch(line):
        contents.word(number, match[2], match[1], match[3])
    else:
        contents.skip(number, _("it is not like {example}").format(example="ci'ku 词库"))


def _read_code_after(number: int, line: str, contents: Contents) -> None:
    if match := _CODE_AFTER.fullmatch(line):
        count = match[3] if match[3] and match[3].isdigit() else ""  # libime's is a log score
        contents.word(number, unquoted(match[1]), match[2], count)
    elif len(line.split()) == 1:
        contents.word(number, line)
    else:
        contents.skip(number, _("it is not like {example}").format(example="词库 ci'ku"))


def _read_jieba(number: int, line: str, contents: Contents) -> None:
    if match := _JIEBA.fullmatch(line):
        contents.word(number, match[1], "", match[2], match[3] or "")


def _read_word(number: int, line: str, contents: Contents) -> None:
    if not line.isalpha() and _NOT_A_WORD.search(line):
        contents.skip(number, _("it is a sentence or code, not a word"))
    else:
        contents.word(number, line)
