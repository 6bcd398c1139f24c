"""`qiaopin segment`, `tag` and `annotate`."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import click

from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.quick_start import quick_imports

SEGMENTERS = ("forward", "backward", "two-way", "fewest", "probable", "hmm", "crf")

_QUIET_BYTES = 4 << 20  # a shorter input is done before a bar could be read

encoding_option = click.option("--encoding", help="Needed only if not UTF-8, GBK or UTF-16.")


def _text_options(command: Callable[..., None]) -> Callable[..., None]:
    options: list[Callable[..., Any]] = [
        click.argument(
            "file", default="-", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path)
        ),
        click.option(
            "--format",
            "format_name",
            type=click.Choice(["text", "csv", "conllu", "jsonl"], case_sensitive=False),
            default="text",
            show_default=True,
        ),
        click.option(
            "--model",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="A model made by `qiaopin train tagger`.",
        ),
        encoding_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@_text_options
@click.option(
    "--method",
    type=click.Choice(SEGMENTERS, case_sensitive=False),
    help="How to find the words.  [default: crf, or as --model was trained]",
)
def segment(**options: Any) -> None:
    """Cut each line of FILE, or of stdin, into words.

    Example: echo 上海浦东开发 | qiaopin segment
    """
    _run("WORDS", **options)


@click.command()
@_text_options
def tag(**options: Any) -> None:
    """Give each word of FILE, or of stdin, its part of speech.

    Example: qiaopin tag news.txt --format csv
    """
    _run("TAGS", **options)


@click.command()
@_text_options
def annotate(**options: Any) -> None:
    """Give each word of FILE, or of stdin, its pinyin with tones.

    Example: echo 这位行长很高兴 | qiaopin annotate
    """
    _run("PINYIN", **options)


def _run(
    depth: str,
    file: Path,
    format_name: str,
    model: Path | None,
    encoding: str | None,
    method: str | None = None,
) -> None:
    with quick_imports():
        from qiaopin.data.text_files import open_bytes
        from qiaopin.ime.text.export import export_blocks
        from qiaopin.ime.text.tokens import Depth
        from qiaopin.ime.text.tool import TextTool

        if method:
            from qiaopin.ime.text.methods import tool_for

    tool = tool_for(method, model) if method else TextTool(model)
    # Compile here, where Ctrl+C is heard, rather than on the threads that a long input gets.
    list(export_blocks(tool, ["你好。\n"], format_name, Depth[depth]))
    is_stdin = str(file) == "-"
    with cast(io.BufferedIOBase, sys.stdin.buffer) if is_stdin else open_bytes(file) as stream:
        blocks = _with_progress(stream, "stdin" if is_stdin else str(file), encoding)
        for output in export_blocks(tool, blocks, format_name, Depth[depth]):
            sys.stdout.buffer.write(output)
            sys.stdout.buffer.flush()


def _with_progress(stream: io.BufferedIOBase, name: str, encoding: str | None) -> Iterator[str]:
    from qiaopin.data.text_files import read_blocks

    size, done = os.fstat(stream.fileno()).st_size, 0  # the size of a pipe is 0
    with progress_bar() as progress:
        for block in read_blocks(stream, name, encoding):
            yield block
            done = os.lseek(stream.fileno(), 0, os.SEEK_CUR) if size else done + len(block)
            if max(size, done) > _QUIET_BYTES and not sys.stdout.isatty():
                progress(_("Reading the text"), done, size)
