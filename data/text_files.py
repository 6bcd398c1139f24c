"""Text files as people save them: UTF-8, GBK or UTF-16, with any line ends, maybe compressed."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _

MAX_LINE = 1 << 27  # characters

_BLOCK_BYTES = 1 << 20
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
_PLAIN_ASCII = bytes(range(1, 128))
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")


def read_lines(file: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a plain or compressed text file, without their ends."""
    with open_bytes(file) as stream:
        yield from split_lines(read_blocks(stream, str(file), encoding), str(file))


def open_bytes(file: Path) -> io.BufferedIOBase:
    """The file's content, unpacked if its name ends in .xz, .gz or .bz2."""
    stream: io.BufferedIOBase = _OPENERS.get(file.suffix.lower(), open)(file, "rb")
    return stream


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    begun: list[str] = []
    for block in blocks:
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join(begun) + lines[0]
            begun = []
            yield from lines
        begun.append(rest)
        if len(begun) > 1 and sum(map(len, begun)) > MAX_LINE:
            message = _("{file} has a line of more than {limit:,} characters.")
            raise QiaopinError(message.format(file=name, limit=MAX_LINE))
    if last := "".join(begun):
        yield last


def read_blocks(stream: io.BufferedIOBase, name: str, encoding: str | None = None) -> Iterator[str]:
    """A stream's text as soon as it arrives, with every line end made a line feed.

    A block may end inside a line. `name` stands for the stream in messages.
    """
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = _decoder(encoding) if encoding else None
    line, at_start = 1, True
    while True:
        block = _read(stream.read1, name)
        # ASCII reads alike in UTF-8 and GBK, so the choice waits for the first other byte.
        if decoder is None and (not block.isascii() or b"\0" in block):
            if not block.endswith((b"\n", b"\n\0")):
                block += _read(stream.readline, name)
            encoding = encoding_of(block, name)
            decoder = _decoder(encoding)
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            message = _("{file}:{line}: not valid {encoding} text. Check the file's encoding.")
            raise QiaopinError(message.format(file=name, line=line, encoding=encoding)) from error
        text = line_ends.decode(text, final=not block)
        if text:
            # Files joined with `cat` carry a byte order mark at the start of each part.
            text = text.replace("\n\ufeff", "\n")
            yield text.removeprefix("\ufeff") if at_start else text
            line, at_start = line + text.count("\n"), text.endswith("\n")
        if not block:
            return


def _read(read: Callable[[int], bytes], name: str) -> bytes:
    try:
        return read(_BLOCK_BYTES)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        message = _("Cannot read {file}: {cause}.")
        raise QiaopinError(message.format(file=name, cause=error)) from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as base64
    except (LookupError, ValueError) as error:
        message = _("{encoding!r} is not an encoding like 'utf-8', 'gbk' or 'big5'.")
        raise QiaopinError(message.format(encoding=encoding)) from error
    return codecs.getincrementaldecoder(encoding)()


def encoding_of(sample: bytes, name: str) -> str:
    # chardet, because charset-normalizer misreads one in a hundred short lines of UTF-8 Chinese.
    import chardet

    # It looks only so far, and a head of ASCII tells nothing. An even cut keeps UTF-16 in step.
    sample = sample[(len(sample) - len(sample.lstrip(_PLAIN_ASCII))) & ~1 :]
    found = chardet.detect(
        sample,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if found["encoding"] is None:
        raise QiaopinError(_("{file} is not a text file.").format(file=name))
    return found["encoding"].removesuffix("-sig")  # callers see to the byte order mark


def unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet put round it."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
