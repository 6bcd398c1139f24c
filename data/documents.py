"""The editor's files, which are saved in the encoding and with the line ends that they came in."""

import codecs
import os
import re
import stat
from collections import Counter, defaultdict, deque
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.language import _
from qiaopin.data.text_files import encoding_of

MAX_BYTES = 64 << 20

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp932": "Shift JIS",
    "cp1252": "Windows-1252",
}
LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}

# The last three end a paragraph in Qt's editors, which would not give them back.
LINE_END = re.compile("(\r\n|[\n\r\u2029\ufdd0\ufdd1])")
_MARK = "\ufeff"


class Document(NamedTuple):
    """Where a text lives, and how it is written there."""

    file: Path | None = None
    encoding: str = "utf-8"
    has_mark: bool = False  # of byte order
    line_end: str = os.linesep  # for new lines
    has_mixed_ends: bool = False
    stamp: str = ""  # of the file, when it was last read or written

    def is_changed_on_disk(self) -> bool:
        return self.file is not None and self.file.exists() and _stamp(self.file) != self.stamp


class UnknownEncodingError(QiaopinError):
    """The file may still be text, in an encoding that the user can name."""


class UnwritableTextError(QiaopinError):
    """The text has a character that the file's encoding lacks."""


def open_document(file: Path, encoding: str | None = None) -> tuple[Document, str]:
    """The file's text comes with line feeds alone."""
    try:
        stamp = _stamp(file)
        if not file.is_file():
            raise QiaopinError(_("{file} is not a text file.").format(file=file))
        if file.stat().st_size > MAX_BYTES:
            message = _("{file} is larger than the {limit} MB that the editor opens.")
            raise QiaopinError(message.format(file=file, limit=MAX_BYTES >> 20))
        content = file.read_bytes()
    except OSError as error:
        message = _("Cannot read {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error.strerror)) from error
    try:
        encoding = encoding or encoding_of(content, str(file))
    except QiaopinError as error:
        message = _("{file} is not a text file in UTF-8, GBK or UTF-16.")
        raise UnknownEncodingError(message.format(file=file)) from error
    if encoding == "utf-16":
        encoding = "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        message = _("{file} is not valid {encoding} text.")
        name = ENCODINGS[encoding]
        raise UnknownEncodingError(message.format(file=file, encoding=name)) from error
    ends = Counter(LINE_END.findall(text))
    usual = max([os.linesep, *LINE_ENDS], key=ends.__getitem__)
    is_mixed = ends[usual] < ends.total()
    document = Document(file, encoding, text.startswith(_MARK), usual, is_mixed, stamp)
    return document, LINE_END.sub("\n", text.removeprefix(_MARK))


def save_document(document: Document, text: str, file: Path) -> Document:
    """The older file stays as it is unless the new one is whole."""
    try:
        content = (_MARK * document.has_mark + _with_ends(document, text)).encode(document.encoding)
        target = file.resolve()  # a link stays a link
        is_new = not target.exists()
        target.open("ab").close()  # refuses a read-only file, and gives a new one the usual mode
        try:
            mode = stat.S_IMODE(target.stat().st_mode)
            with replacing(target) as stream:
                stream.write(content)
        except OSError:
            if is_new:
                target.unlink()
            raise
        target.chmod(mode)
        return document._replace(file=file, stamp=_stamp(file))
    except UnicodeEncodeError as error:
        message = _("Not saved: {encoding} has no character {character}.")
        name, character = ENCODINGS[document.encoding], error.object[error.start]
        raise UnwritableTextError(message.format(encoding=name, character=character)) from error
    except OSError as error:
        message = _("Cannot write {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error.strerror)) from error


def _with_ends(document: Document, text: str) -> str:
    """In a file of mixed line ends, each line that is still there keeps its own."""
    if not (document.has_mixed_ends and document.file and document.file.is_file()):
        return text.replace("\n", document.line_end)
    old = document.file.read_bytes().decode(document.encoding, "replace").removeprefix(_MARK)
    parts = LINE_END.split(old)
    ends: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(parts[::2], parts[1::2], strict=False):
        ends[line].append(end)
    *lines, last = text.split("\n")
    written = [""]
    for line in lines:
        end = ends[line].popleft() if ends.get(line) else document.line_end
        # An empty line's line feed would join a carriage return before it, and the line be lost.
        written.append("\r" if written[-1].endswith("\r") and line + end == "\n" else line + end)
    return "".join(written) + last


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
