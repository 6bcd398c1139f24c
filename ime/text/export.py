"""A text's tokens as text, CSV, CoNLL-U or JSON lines, in constant memory."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.ime.text.layouts import heading_of
from qiaopin.ime.text.passages import passages
from qiaopin.ime.text.tokens import Depth
from qiaopin.ime.text.tool import TextTool
from qiaopin.ime.text.writer import written

FORMATS = {"text": ".txt", "csv": ".csv", "conllu": ".conllu", "jsonl": ".jsonl"}  # with suffixes

_MAX_THREADS = 4  # past this, reading and writing set the pace
_BLOCK = 1 << 18  # characters between two reports of progress


def export_blocks(
    tool: TextTool, blocks: Iterable[str], name: str, depth: Depth
) -> Iterator[bytes]:
    """UTF-8 for all the whole lines of each block. The blocks' line ends must be line feeds."""
    if name not in FORMATS:
        message = _("{name!r} is not one of the formats: {formats}.")
        raise QiaopinError(message.format(name=name, formats=", ".join(FORMATS)))

    def export_passage(job: tuple[str, int, int]) -> bytes:
        passage, line, column = job
        if name == "conllu" and not passage.endswith("\n"):
            passage += "\n"
        return written(tool.analyse(passage, depth), name, depth, line, column)

    heading = heading_of(name, depth).encode()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        for jobs in _placed_passages(blocks):
            yield heading + b"".join((pool.map if len(jobs) > 1 else map)(export_passage, jobs))
            heading = b""


def _placed_passages(blocks: Iterable[str]) -> Iterator[list[tuple[str, int, int]]]:
    """For each block, its passages, each with the line and column at which it starts."""
    rest, line, column = "", 1, 0
    for block in blocks:
        jobs, text, done = [], rest + block, 0
        for passage in passages(text, is_whole=False):
            jobs.append((passage, line, column))
            done, line = done + len(passage), line + passage.count("\n")
            column = 0 if passage.endswith("\n") else column + len(passage)
        rest = text[done:]
        yield jobs
    yield [(rest + "\n", line, column)] if rest or column else []


def export_text(
    tool: TextTool, text: str, name: str, depth: Depth, progress: Progress = silent
) -> str:
    """For the clipboard."""
    return b"".join(export_blocks(tool, _blocks_of(text, progress), name, depth)).decode()


def export_file(
    tool: TextTool, text: str, name: str, depth: Depth, file: Path, progress: Progress = silent
) -> None:
    try:
        with replacing(file) as stream:
            if name == "csv":
                stream.write("\ufeff".encode())  # or Excel takes the file for GBK
            stream.writelines(export_blocks(tool, _blocks_of(text, progress), name, depth))
    except OSError as error:
        message = _("Cannot write {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error.strerror)) from error


def _blocks_of(text: str, progress: Progress) -> Iterator[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for start in range(0, len(text), _BLOCK):
        progress(_("Exporting"), start, len(text))
        yield text[start : start + _BLOCK]
