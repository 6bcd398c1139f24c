"""Which text trains, and which tests."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import read_lines
from qiaopin.data.treebanks import Sentence, read_treebanks

MAX_TEST_CHARACTERS = 100_000  # of plain text; more would only add time

_HELD_OUT_ONE_IN = 10


class TaggedSplit(NamedTuple):
    train: list[Sentence]
    test: list[Sentence]


class TextSplit(NamedTuple):
    train: Path
    test: list[str]  # lines


def split_treebanks(
    files: Sequence[Path], test_files: Sequence[Path], encoding: str | None = None
) -> TaggedSplit:
    """With no test files, about a tenth of the sentences are held out."""
    train, test = read_treebanks(files, encoding), read_treebanks(test_files, encoding)
    if not test_files:
        test = [sentence for sentence in train if _is_held_out(text_of(sentence))]
        train = [sentence for sentence in train if not _is_held_out(text_of(sentence))]
    if not train or not test:
        raise _too_little()
    return TaggedSplit(train, test)


def split_text(files: Sequence[Path], folder: Path, encoding: str | None = None) -> TextSplit:
    """About a tenth of the lines are held out, and an even sample of those is the test."""
    held: list[str] = []
    lines = (line for file in files for line in read_lines(file, encoding) if line.strip())
    with (folder / "train.txt").open("w", encoding="utf-8") as stream:
        for line in lines:
            if _is_held_out(line):
                held.append(line)
            else:
                print(line, file=stream)
        if not held or not stream.tell():
            raise _too_little()
    return TextSplit(folder / "train.txt", _sample(held))


def treebank_text(split: TaggedSplit, folder: Path) -> TextSplit:
    (folder / "train.txt").write_text("\n".join(map(text_of, split.train)), encoding="utf-8")
    return TextSplit(folder / "train.txt", _sample(map(text_of, split.test)))


def text_of(sentence: Sentence) -> str:
    return "".join("".join(word for word, _tag in sentence).split())


def _sample(lines: Iterable[str]) -> list[str]:
    cut_short = [line[:MAX_TEST_CHARACTERS] for line in lines]
    return cut_short[:: 1 + sum(map(len, cut_short)) // MAX_TEST_CHARACTERS]


def _is_held_out(text: str) -> bool:
    """By its content, so that a repeated line is never on both sides."""
    return zlib.crc32(text.strip().encode()) % _HELD_OUT_ONE_IN == 0


def _too_little() -> QiaopinError:
    return QiaopinError(_("There is too little text to hold a tenth of it out for testing."))
