"""The running text of the user's documents: plain text, Markdown and Word's .docx."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.parsers import expat

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import read_lines

MAX_XML = 512 << 20  # bytes of a .docx's text and markup, unpacked

_MARKDOWN = (".md", ".markdown", ".mdx")
_SUFFIXES = (".txt", ".text", ".docx", *_MARKDOWN)
_FENCE = re.compile(r"[\s>]*(`{3,}(?!.*`)|~{3,})")
_LINE_MARKS = re.compile(r"^(?:\s*(?:#{1,6}\s|>|[-*+]\s|\d+[.)]\s|\[[ xX]\]))+")
_NOT_PROSE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|(?<=\])\([^()]*\)|<[!/a-zA-Z][^<>]*>|[*_\[\]]|~~")
_CODE = re.compile(r"`[^`]+`")


def document_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named itself rather than found in a folder."""
    for path in paths:
        if not path.is_dir():
            yield path, True
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                file = Path(folder, name)
                is_scratch = name.startswith((".", "~$"))  # Word keeps a lock beside an open file
                if file.suffix.lower() in _SUFFIXES and not is_scratch and file.is_file():
                    yield file, False


def paragraphs(file: Path) -> Iterable[str]:
    suffix = file.suffix.lower()
    if suffix == ".docx":
        return _docx_paragraphs(file)
    if suffix in (".doc", ".wps", ".pdf", ".rtf", ".odt"):
        message = _("Cannot read {suffix} files such as {file}. Save it as .docx or .txt.")
        raise QiaopinError(message.format(suffix=suffix, file=file))
    return _markdown_paragraphs(read_lines(file)) if suffix in _MARKDOWN else read_lines(file)


def _markdown_paragraphs(lines: Iterable[str]) -> Iterator[str]:
    fence = ""  # what ends the code or front matter that we are in
    for number, line in enumerate(lines):
        opening = _FENCE.match(line)
        if fence:
            fence = "" if line.lstrip(" \t>").startswith(fence) else fence
        elif opening or (number == 0 and line.strip() == "---"):
            fence = opening[1] if opening else "---"
        else:
            yield from _NOT_PROSE.sub("", _CODE.sub("x", _LINE_MARKS.sub("", line))).split("|")


def _docx_paragraphs(file: Path) -> list[str]:
    pieces: list[str] = []
    is_text = False

    def start(name: str, attributes: object) -> None:
        nonlocal is_text
        is_text = name.endswith("main t")
        if name.endswith(("main p", "main br", "main tab")):
            pieces.append("\n")

    def end(name: str) -> None:
        nonlocal is_text
        is_text = False

    def refuse(*declaration: object) -> None:
        raise ValueError("DOCTYPE")  # Word writes none, and its entities could expand without end

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: pieces.append(text) if is_text else None
    parser.StartDoctypeDeclHandler = refuse
    with file.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as package:
                # Word on the web calls it document2.xml.
                part = min(
                    filter(re.compile(r"word/document\d*\.xml").fullmatch, package.namelist())
                )
                if package.getinfo(part).file_size > MAX_XML:
                    message = _("{file} unpacks to more than {size} MB.")
                    raise QiaopinError(message.format(file=file, size=MAX_XML >> 20))
                with package.open(part) as xml:
                    parser.ParseFile(xml)
        except (
            zipfile.BadZipFile, zlib.error, expat.ExpatError,
            EOFError, OSError, RuntimeError, LookupError, ValueError,
        ) as error:  # fmt: skip
            message = _("{file} is damaged, locked with a password or not a Word document.")
            raise QiaopinError(message.format(file=file)) from error
    return "".join(pieces).split("\n")
