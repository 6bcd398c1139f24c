"""Reading a dictionary file of any format. The content tells the format, not the name."""

import re
from itertools import islice
from pathlib import Path

from qiaopin.data.dictionaries import fcitx, lists, rime, tables
from qiaopin.data.dictionaries.binary import binary_reader
from qiaopin.data.dictionaries.contents import MAX_BYTES, MAX_ENTRIES, Contents, too_large
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import open_bytes, read_blocks, split_lines

_SAMPLE = 2000  # lines that settle a text file's format
_BINARY_SUFFIXES = (".scel", ".qcel", ".bdict", ".bcd", ".qpyd")
_MARKUP = re.compile(r"""<([!?]|html|svg)|\{\s*(["\\]|$)|\[\s*(["{\[]|$)|%pdf""")


def read_dictionary(file: Path) -> Contents:
    contents = Contents(file)
    if file.stat().st_size > MAX_BYTES:
        raise too_large(file)
    if file.is_file() and (read := binary_reader(head_of(file))):
        read(file.read_bytes(), contents)
    elif file.suffix.lower() in _BINARY_SUFFIXES:
        message = _("{file} is empty, cut short or not a {suffix} dictionary.")
        raise QiaopinError(message.format(file=file, suffix=file.suffix))
    else:
        _read_text(lines_of(file), contents)
    taken = len(contents.words) + len(contents.phrases)
    if taken > MAX_ENTRIES:
        raise too_large(file)
    is_mostly_skipped = contents.format == lists.WORD_LIST and len(contents.skipped) > taken
    if contents.skipped and (not taken or is_mostly_skipped):
        message = _("{file} is not a dictionary that qiaopin can read ({place}: {reason}).")
        raise QiaopinError(message.format(file=file, **contents.skipped[0]._asdict()))
    if not taken:
        raise QiaopinError(_("{file} holds no words.").format(file=file))
    return contents


def head_of(file: Path, size: int = 8) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def lines_of(file: Path) -> list[str]:
    size = 0

    def counted(block: str) -> str:
        nonlocal size
        if (size := size + len(block)) > MAX_BYTES:
            raise too_large(file)
        return block

    with open_bytes(file) as stream:
        blocks = map(counted, read_blocks(stream, str(file)))
        lines = list(islice(split_lines(blocks, str(file)), 3 * MAX_ENTRIES))
    if len(lines) == 3 * MAX_ENTRIES:
        raise too_large(file)
    return lines


def _read_text(lines: list[str], contents: Contents) -> None:
    name = contents.file.name.lower()
    filled = list(islice(filter(None, map(str.strip, lines)), _SAMPLE))
    title = filled[0].lower() if filled else ""
    sample = [line for line in filled if not lists.is_comment(line) and line[0] != ";"]
    if _MARKUP.match(title):
        message = _("{file} is a web page, JSON or the like, not a dictionary.")
        raise QiaopinError(message.format(file=contents.file))
    if rime.is_dictionary(contents.file, lines):
        rime.read_dictionary(lines, contents, lines_of)
    elif title.startswith("# rime user dictionary export"):
        rime.read_export(lines, contents)
    elif sample and re.search(r"\tc=-?\d", sample[0]):
        rime.read_snapshot(lines, contents)
    elif any(map(fcitx.PHRASE.fullmatch, sample[:5])):
        fcitx.read_phrases(lines, contents)
    elif title.startswith("# rime table") or name.startswith("custom_phrase"):
        rime.read_phrases(lines, contents)
    elif not lists.has_spaced_fields(sample) and (
        delimiter := tables.delimiter_of(sample, ".csv" in name)
    ):
        tables.read_table(lines, contents, delimiter)
    else:
        lists.read_list(lines, contents, sample)
