"""Unsaved text, written down as it changes so that closing or a kill loses none of it.

A draft is a file of JSON lines: a heading, the paragraphs, then one line for each change.
"""

import json
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from qiaopin.data.documents import Document
from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.folders import home_folder
from qiaopin.data.language import _

VERSION = 1

_SPARE_BYTES = 4 << 20  # of changes, beyond the text's own size, before the draft is rewritten


class Change(NamedTuple):
    """`removed` paragraphs from `first` on gave way to `added`, which include their line feeds."""

    first: int
    removed: int
    added: list[str]

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + self.removed)


class Recovered(NamedTuple):
    document: Document
    text: str
    is_modified: bool


class Draft:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._stream: BinaryIO | None = None
        self._limit = 0

    @property
    def needs_rewrite(self) -> bool:
        """True before the first `rewrite`, after a failed write, and once the changes pile up."""
        return self._stream is None or self._stream.tell() > self._limit

    def rewrite(self, document: Document, paragraphs: list[str], is_modified: bool) -> None:
        self.close()
        fields = document._asdict() | {"file": document.file and str(document.file)}
        heading = {"version": VERSION, "is_modified": is_modified, "document": fields}
        with replacing(self.file) as stream:
            stream.write(_line(heading) + _line(paragraphs))
        self._stream = self.file.open("ab", buffering=0)
        self._limit = 2 * self._stream.tell() + _SPARE_BYTES

    def record(self, change: Change) -> None:
        assert self._stream is not None
        line = _line(change)
        try:
            while line:
                line = line[self._stream.write(line) :]
        except OSError:
            self.close()  # later changes would make no sense without this one
            raise

    def sync(self) -> None:
        """Guard against a power cut too. This is slow, and any thread may call it."""
        with suppress(FileNotFoundError), self.file.open("r+b") as stream:
            os.fsync(stream.fileno())

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def discard(self) -> None:
        self.close()
        self.file.unlink(missing_ok=True)

    def read(self) -> Recovered:
        try:
            # What follows the last line feed is a change that was cut short.
            heading, paragraphs, *changes = map(_parsed, self.file.read_bytes().split(b"\n")[:-1])
            if heading["version"] != VERSION:
                raise ValueError(heading["version"])
            for first, removed, added in changes:
                paragraphs[first : first + removed] = added
            fields = heading["document"]
            document = Document(**fields | {"file": fields["file"] and Path(fields["file"])})
            return Recovered(document, "".join(paragraphs), heading["is_modified"] or bool(changes))
        except (ValueError, LookupError, TypeError) as error:
            aside = self.file.replace(self.file.with_suffix(".unreadable"))
            message = _("Unsaved text could not be restored. It is kept in {file}.")
            raise QiaopinError(message.format(file=aside)) from error


def new_draft() -> Draft:
    return Draft(_folder() / f"{uuid.uuid4().hex}.jsonl")


def stored_drafts() -> list[Draft]:
    """Newest first. Some may belong to windows that are still open."""
    files = sorted(_folder().glob("*.jsonl"), key=lambda file: -file.stat().st_mtime_ns)
    return [Draft(file) for file in files]


def _folder() -> Path:
    folder = home_folder() / "drafts"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass") + b"\n"


def _parsed(line: bytes) -> Any:
    return json.loads(line.decode(errors="surrogatepass"))
