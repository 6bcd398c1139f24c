"""`qiaopin convert` and `qiaopin type`."""

import io
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.quick_start import quick_imports

if TYPE_CHECKING:
    from qiaopin.ime.backend import Backend

_FILE = click.Path(path_type=Path)
_OPTIONS = [
    click.option(
        "-n", "count", type=click.IntRange(1, 1 << 20), help="How many candidates to give."
    ),
    click.option("--context", default="", metavar="TEXT", help="The text before the keys."),
    click.option("--fast", is_flag=True, help="Do without the neural scorer."),
    click.option(
        "--scheme",
        metavar="NAME",
        help="pinyin, xiaohe, ziranma, microsoft, sogou, abc, ziguang, or a .toml layout.",
    ),
    click.option("--fuzzy", metavar="PAIRS", help="Such as z-zh,n-l,an-ang; or all."),
    click.option("--traditional", is_flag=True, help="Give traditional characters."),
    click.option("--model", type=_FILE, metavar="STORE", help="A model from `qiaopin train lm`."),
    click.option("--scorer", type=_FILE, help="A scorer from `qiaopin train scorer`."),
]


def _typing_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("keys", nargs=-1)
@_typing_options
@click.option(
    "--keystrokes",
    is_flag=True,
    help="Type each line of stdin (KEYS, a tab, context) key by key; print its page and times.",
)
def convert(
    keys: tuple[str, ...], count: int | None, context: str, keystrokes: bool, **options: Any
) -> None:
    """Print the candidates for KEYS, best first. With no KEYS, convert each line of stdin.

    Nothing is learned. Example: qiaopin convert nihaoshijie -n 3
    """
    if keys and keystrokes:
        raise QiaopinError(_("--keystrokes reads its keys from stdin."))
    with _backend(will_learn=False, **options) as backend:
        from qiaopin.ime.line_conversion import convert_line

        if keystrokes:
            _answer_keystrokes(backend, context)
        elif keys and keys != ("-",):
            for text in convert_line(backend, " ".join(keys), context, count or 5):
                click.echo(text)
        else:
            for line in _input_lines():
                click.echo(_one_line("".join(convert_line(backend, line, context, 1))))


@click.command("type")
@click.argument("script")
@_typing_options
@click.option("--json", "as_json", is_flag=True, help="Print the text, preedit and candidates.")
def type_keys(script: str, count: int | None, context: str, as_json: bool, **options: Any) -> None:
    """Replay keys, learn from them, and print the text that an application would hold.

    Named keys go in braces, as in {Space}, {Ctrl+Delete} or {Pick:你好}. With - for SCRIPT, each
    line of stdin is one. Example: qiaopin type 'nihao{Space},shijie1'
    """
    if count:
        options["page_size"] = min(count, 9)
    with _backend(will_learn=True, **options) as backend:
        from qiaopin.ime.session.key_scripts import replay
        from qiaopin.ime.session.session import Session

        for line in _input_lines() if script == "-" else [script]:
            session = Session(backend)
            session.set_context(context)
            shown = replay(session, line)
            backend.memory.flush()
            if as_json:
                click.echo(json.dumps(shown._asdict(), ensure_ascii=False))
            else:
                click.echo(_one_line(shown.committed) if script == "-" else shown.committed)


def _answer_keystrokes(backend: "Backend", context: str) -> None:
    from qiaopin.ime.session.session import Session
    from qiaopin.ime.session.timing import timed_keys

    session = Session(backend)
    session.switch(private=True)
    for line in _input_lines("utf-8"):
        keys, tab, own_context = line.partition("\t")
        page: list[str] = []
        micros: list[int] = []
        if re.fullmatch("[a-z';]+" if backend.scheme.uses_semicolon else "[a-z']+", keys):
            page, micros = timed_keys(session, keys, own_context if tab else context)
        click.echo(_one_line(" ".join(page)) + "\t" + ",".join(map(str, micros)))


@contextmanager
def _backend(
    will_learn: bool,
    fast: bool,
    scheme: str | None,
    fuzzy: str | None,
    traditional: bool,
    model: Path | None,
    scorer: Path | None,
    **changes: Any,
) -> Iterator["Backend"]:
    """Loaded with the user's settings, as the options change them."""
    from dataclasses import replace

    with quick_imports():
        from qiaopin.ime.backend import load_backend
        from qiaopin.ime.settings import checked_value, read_settings
        from qiaopin.ime.spellings import FUZZY_PAIRS

    settings, problems = read_settings()
    if problems:
        raise QiaopinError(problems[0])
    if fast or scorer:
        changes["neural_scorer"] = not fast
    if traditional:
        changes["traditional"] = True
    if scheme is not None:
        is_here = scheme.lower().endswith(".toml") and Path(scheme).exists()
        changes["scheme"] = checked_value("scheme", Path(scheme).resolve() if is_here else scheme)
    if fuzzy is not None:
        pairs = FUZZY_PAIRS if fuzzy == "all" else fuzzy.replace(",", " ").split()
        changes["fuzzy"] = checked_value("fuzzy", pairs)
    with progress_bar() as progress:
        settings = replace(settings, **changes)
        backend = load_backend(settings, _when_slow(progress), model, scorer, will_learn=will_learn)
    with closing(backend):
        _show_notices(backend)
        yield backend
        _show_notices(backend)


def _when_slow(progress: Progress) -> Progress:
    """Only the first ever start is long enough for a bar."""
    deadline = time.monotonic() + 1

    def report(stage: str, done: int, total: int) -> None:
        if time.monotonic() > deadline:
            progress(stage, done, total)

    return report


def _show_notices(backend: "Backend") -> None:
    for notice in backend.take_notices():
        click.echo(f"qiaopin: {notice}", err=True)


def _input_lines(encoding: str | None = None) -> Iterator[str]:
    from qiaopin.data.text_files import read_blocks, split_lines

    stream = cast(io.BufferedIOBase, sys.stdin.buffer)
    return split_lines(read_blocks(stream, "stdin", encoding), "stdin")


def _one_line(text: str) -> str:
    """So that each line in is answered by one line out."""
    return text.replace("\n", "\\n")
