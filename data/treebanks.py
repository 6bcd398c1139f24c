"""Sentences with their words and tags: CoNLL-U, `word<TAB>tag` rows, or `word/tag` lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import read_lines, unquoted

Sentence = list[tuple[str, str]]  # (word, tag); never empty

MAX_SIZE = 1 << 30  # bytes on disk, and characters once unpacked
MAX_LINES = 30_000_000

_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){3,}")
_SLASHED_WORD = re.compile(r"(.+)/([^/]+)")
# People's Daily brackets a compound: [中央/n 电视台/n]nt. Only its words count.
_COMPOUND = re.compile(r"(?<!\S)\[([^\s/][^\[\]]*/[A-Za-z]+)\]/?[A-Za-z]+(?!\S)")
_COLUMN_TITLES = {"word", "token", "form", "text", "词", "词语"}
_LINES_TO_TELL_FORMAT = 200


def read_treebanks(files: Iterable[Path], encoding: str | None = None) -> list[Sentence]:
    return [sentence for file in files for sentence in read_treebank(file, encoding)]


def read_treebank(file: Path, encoding: str | None = None) -> list[Sentence]:
    """The sentences of one file, whose format is told from its first lines."""
    lines = _stripped_lines(file, encoding)
    head = list(islice(filter(None, lines), _LINES_TO_TELL_FORMAT))
    if any(_CONLLU_ROW.fullmatch(line) for line in head):
        rows = _conllu_rows(lines, file)
    elif 2 * sum(bool(_SLASHED_WORD.fullmatch(line.split()[-1])) for line in head) > len(head):
        rows = _slashed_rows(lines, file)
    else:
        rows = _column_rows(lines, file)
    sentences: list[Sentence] = [[]]
    for row in rows:
        if row:
            sentences[-1].append(row)
        elif sentences[-1]:
            sentences.append([])
    if not sentences[0]:
        raise QiaopinError(_("{file} holds no tagged sentences.").format(file=file))
    pairs = list(islice(chain.from_iterable(sentences), _LINES_TO_TELL_FORMAT))
    if 2 * sum(word.isascii() and not tag.isascii() for word, tag in pairs) > len(pairs):
        message = _("{file} seems to put the tag first. The word must come before its tag.")
        raise QiaopinError(message.format(file=file))
    return [sentence for sentence in sentences if sentence]


def _stripped_lines(file: Path, encoding: str | None) -> list[str]:
    message = _("{file} is too large: a treebank has at most {lines:,} lines and {size} MB.")
    too_large = QiaopinError(message.format(file=file, lines=MAX_LINES, size=MAX_SIZE >> 20))
    if file.stat().st_size > MAX_SIZE:
        raise too_large
    lines, size = [], 0
    for line in read_lines(file, encoding):
        lines.append(line.strip())
        if (size := size + len(line)) > MAX_SIZE or len(lines) > MAX_LINES:
            raise too_large
    return lines


# Each of these yields a (word, tag), or None between sentences.
_Rows = Iterator[tuple[str, str] | None]


def _conllu_rows(lines: list[str], file: Path) -> _Rows:
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#"):
            yield None
            continue
        if not _CONLLU_ROW.fullmatch(line):
            raise _malformed(file, number, line, _("a CoNLL-U row"))
        place, word, _lemma, *tags = (cell.strip() for cell in line.split("\t")[:5])
        if place.isdigit():  # ranges and empty nodes are not words
            if not word:
                raise _malformed(file, number, line, _("a CoNLL-U row"))
            yield word, next((tag for tag in tags if tag not in ("", "_")), "_")


def _slashed_rows(lines: list[str], file: Path) -> _Rows:
    for number, line in enumerate(lines, 1):
        for piece in _COMPOUND.sub(r"\1", line).split():
            if not (match := _SLASHED_WORD.fullmatch(piece)):
                raise _malformed(file, number, piece, "word/tag")
            yield match[1], match[2]
        yield None


def _column_rows(lines: list[str], file: Path) -> _Rows:
    separator = "\t" if any("\t" in line for line in lines[:_LINES_TO_TELL_FORMAT]) else None
    started = False
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.split(separator)]
        if all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):  # by a spreadsheet
            cells = list(map(unquoted, cells))
        if not line or (line.startswith("# ") and len(cells) != 2):
            yield None
        elif len(cells) != 2:
            raise _malformed(file, number, line, "word<TAB>tag")
        else:
            if started or cells[0].lower() not in _COLUMN_TITLES:
                yield cells[0], cells[1]
            started = True


def _malformed(file: Path, line: int, found: str, wanted: str) -> QiaopinError:
    message = _("{file}:{line}: expected {wanted}, but found {found!r}.")
    return QiaopinError(message.format(file=file, line=line, wanted=wanted, found=found[:40]))
